;;; Guile's random procedures and SRFI 27 draw from the world's generator, and seed it.

(use-modules (ice-9 match) (ice-9 threads) (reprise) (reprise internal base phase)
             (reprise profile) (srfi srfi-1) (srfi srfi-27) (srfi srfi-64) (support harness)
             (support process))

(test-begin "random")

(define-resource seen (all value '()))
(define (all-seen)
  (map (lambda (value) (if (vector? value) (vector-copy value) value))
       (resource-ref seen 'all)))

(define draw (const #f))
(define-system look ((s seen)) (set! s.all (cons (draw) s.all)))

(define (filling fill!)
  (lambda state
    (let ((vector (make-vector 3 0.0)))
      (apply fill! vector state)
      vector)))

;; Each takes a state, or none.
(define guile-draws
  `(("random" ,(lambda state (apply (@ (guile) random) 1000000 state)))
    ("random, of a large limit" ,(lambda state (apply random (expt 10 30) state)))
    ("random:uniform" ,random:uniform)
    ("random:normal" ,random:normal)
    ("random:exp" ,random:exp)
    ("random:normal-vector!" ,(filling random:normal-vector!))
    ("random:hollow-sphere!" ,(filling random:hollow-sphere!))
    ("random:solid-sphere!" ,(filling random:solid-sphere!))))

(define all-draws
  `(,@guile-draws
    ("random-integer" ,(lambda () (random-integer 1000000)))
    ("random-real" ,random-real)
    ("the default source's reals" ,(random-source-make-reals default-random-source))
    ("*random-state*" ,(lambda () (random:normal *random-state*)))))

(define (thrice thunk)
  (map-in-order (lambda (_) (thunk)) (iota 3)))

(define (replays? play)
  "Return true if what the thunk PLAY does comes out the same in a replay."
  (start-recording!)
  (play)
  (let ((hash (world-hash)))
    (replay! (stop-recording!))
    (while (eq? (recorder-state) 'replaying)
      (step!))
    (= hash (world-hash))))

(for-each (match-lambda
            ((name procedure)
             (set! draw procedure)
             (restart!)
             (step! 4)
             (let ((first-time (all-seen)))
               (test-equal (string-append name " varies, and rewinds")
                 (list 4 first-time)
                 (begin (seek! 1)
                        (step! 3)
                        (list (length (delete-duplicates first-time)) (all-seen)))))
             (test-assert (string-append name " is recorded between ticks")
               (replays? (lambda () (step!) (procedure) (step!))))
             (test-assert (string-append name " leaves the world alone in drawing")
               (let ((hash (world-hash)))
                 (with-phase 'draw (procedure))
                 (= hash (world-hash))))))
          all-draws)

(for-each (match-lambda
            ((name procedure)
             (let* ((copy (copy-random-state))
                    (read-back (datum->random-state (random-state->datum *random-state*)))
                    (numbers (thrice procedure)))
               (test-equal (string-append name " gives the same from a copy of the state")
                 (list numbers numbers (world-hash))
                 (list (thrice (lambda () (procedure copy)))
                       (thrice (lambda () (procedure read-back)))
                       (world-hash))))))
          guile-draws)

(test-equal "a state of Guile's own gives Guile's numbers"
  (run "guile" "-c" "(define s (seed->random-state 5))
                     (write (list (random 1000 s) (random:uniform s) (random:normal s)))")
  (let ((s (seed->random-state 5)))
    (list 0 (object->string (list (random 1000 s) (random:uniform s) (random:normal s))))))

(test-group "the distributions have their means and variances"
  (for-each (match-lambda
              ((procedure mean variance)
               (let* ((sample (call-with-fork
                               (lambda () (list-tabulate 10000 (lambda (_) (procedure))))))
                      (average (lambda (f) (/ (apply + (map f sample)) 10000))))
                 (test-approximate "mean" mean (average identity) 0.05)
                 (test-approximate "variance" variance
                                   (average (lambda (x) (expt (- x mean) 2))) 0.1))))
            `((,random:normal 0 1) (,random:exp 1 1))))

(test-equal "another thread draws without touching the world" (list 3 (world-hash))
  (let ((numbers (join-thread (begin-thread (thrice random:normal)))))
    (list (length (delete-duplicates numbers)) (world-hash))))

(test-group "seeding"
  (define (next) (thrice (lambda () (random 1000000))))
  (define (after seed!) (seed!) (next))
  (test-equal "SplitMix64's first word for the seed 0"
    (modulo #xe220a8397b1dcdaf (expt 2 60))
    (begin (reseed! 0) (random (expt 2 60))))
  (evaluate (define-game #:seed -7))
  (test-equal "reseed! does as #:seed does" (after restart!)
    (after (lambda () (reseed! -7))))
  (test-equal "and does not outlast a restart" (after restart!)
    (after (lambda () (reseed! 8) (restart!))))
  (for-each (match-lambda
              ((name seed!)
               (test-equal (string-append name " decides what comes next") '(#t #f)
                 (map (lambda (other)
                        (equal? (after (lambda () (seed! 1)))
                                (after (lambda () (seed! other)))))
                      '(1 2)))
               (set! draw random-real)
               (test-assert (string-append name " is recorded between ticks")
                 (replays? (lambda () (step!) (seed! 3) (step!))))))
            `(("reseed!" ,reseed!)
              ("setting *random-state*"
               ,(lambda (n) (set! *random-state* (seed->random-state n))))
              ("setting it by its module"
               ,(lambda (n) (set! (@ (guile) *random-state*) (seed->random-state n))))
              ("SRFI 27"
               ,(lambda (n) (random-source-pseudo-randomize! default-random-source n 0)))))
  (let* ((copy (copy-random-state))
         (datum (random-source-state-ref default-random-source))
         (numbers (next)))
    (test-equal "a copy puts the generator back" (list numbers numbers)
      (list (after (lambda () (set! *random-state* copy)))
            (after (lambda () (random-source-state-set! default-random-source datum))))))
  (set! draw (lambda ()
               (set! *random-state* (random-state-from-platform))
               (let ((number (random-real)))
                 (random-source-randomize! default-random-source)
                 (list number (random-real)))))
  (test-assert "a tick that seeds from the platform replays"
    (replays? (lambda () (step! 2))))
  (test-equal "drawing seeds only its own generator" (list #t (world-hash))
    (let ((stars (lambda () (set! *random-state* (seed->random-state 1)) (next))))
      (list (with-phase 'draw (equal? (stars) (stars))) (world-hash))))
  (test-refused "but cannot reseed!" "drawing cannot change the world"
    (with-phase 'draw (reseed! 1)))
  (test-refused "a seed is an integer" "random.scm:[0-9]+: `reseed!' takes an exact integer"
    (reseed! 1.5))
  (test-refused "a state is no number" "random.scm:[0-9]+: .*not 5; .*use `reseed!'"
    (set! *random-state* 5)))

(start-afresh!)
(define-component die (face f64))
(define-system roll ((d die))
  (when (> d.face 0.9)
    (set! *random-state* (seed->random-state (current-tick))))
  (set! d.face (+ (* 0.5 (random 1.0)) (if (< d.face 0.5) 0.5 (* 0.5 (random:uniform))))))

(test-equal "every tier draws and seeds alike" 1
  (length (delete-duplicates
           (map (lambda (tier)
                  (restart!)
                  (spawn-many! 20 die)
                  (with-tier tier (step! 5))
                  (list (world-hash) (random:uniform *random-state*)))
                tiers))))

(test-equal "a module's own *random-state* is only a variable" 2
  (module-ref (load-game (write-file "own.scm" '(define-module (own))
                                     '(define *random-state* 1) '(set! *random-state* 2)))
              '*random-state*))

(test-group "a game that seeds from the platform as it loads"
  (write-file "dice.scm" '(define-module (dice) #:export (throw-die))
              '(define throw-die random:uniform))
  (let* ((game (write-file "lucky.scm" '(use-modules (dice) (reprise))
                           '(set! *random-state* (random-state-from-platform))
                           '(define-system play ()
                              (write (throw-die))
                              (when (= (current-tick) 2) (restart!)))))
         (play (lambda options
                 (apply run "reprise" "run" game "--headless" "--ticks" "4" options)))
         (played (play "--record" (in-scratch "lucky.recording"))))
    (test-match "plays" "^(0\\.[0-9]+|[0-9.]+e-[0-9]+){4}$" (cadr played))
    (test-assert "differs from run to run" (not (equal? played (play))))
    (test-equal "replays in another process, through a restart" played
      (play "--replay" (in-scratch "lucky.recording")))))

(test-end)
