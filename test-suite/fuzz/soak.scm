;;; A long afternoon at the platformer, in real time: definitions, saved files, time travel,
;;; edits and clients, at random.  It fails if the game stops, or outgrows the bounds that
;;; the manual's Limits state.
;;;
;;; Usage: soak.scm [MINUTES [SEED]]

(use-modules (ice-9 format) (ice-9 ftw) (ice-9 match) (ice-9 regex) (ice-9 textual-ports)
             (reprise internal explore random) (srfi srfi-1) (support harness)
             (support process))

(define-values (minutes seed)
  (match (map string->number (cdr (command-line)))
    (() (values 30 1))
    ((minutes) (values minutes 1))
    ((minutes seed) (values minutes seed))))
(seed-explorer! seed)

(define timeline-megabytes 64)          ;which the motes fill in a quarter of a minute
(define base-megabytes 400)
(define kilobytes-a-form 30)
(define most-threads 40)
(define most-descriptors 40)

;;; The game.

(define folder (in-scratch "games/platformer"))
(define path (in-scratch "game.sock"))
(run "cp" "-r" "--no-preserve=mode" (in-source "games") (dirname folder))
(setenv "SDL_VIDEODRIVER" "offscreen")
(define game (start-game folder "--headless" "--socket" path))
(define client (connect-to path))

;; How many the game has compiled: those sent to it, and those of the files that were saved.
(define forms 0)

(define (tell . requests)
  (for-each (lambda (request)
              (set! forms (+ forms 1))
              (ask client request))
            requests))

(define (amount)
  (+ 1.0 (roll 1000)))

(define (motes)
  `(define-component mote (x f64) (y f64) (note value)
     ,@(if (chance? 1/2) `((extra ,(any-of '(f64 f32)))) '())))

(define (drift)
  `(define-system drift ((m mote))
     (set! m.x (+ m.x (* ,(amount) dt)))
     (set! m.y (helper m.x))))

(tell '(time-limit 60) `(timeline-budget ,timeline-megabytes) '(violation-log #f)
      (motes) '(define (helper x) x) (drift)
      '(define-template speck mote)
      '(define-event ping who)
      '(define-system sow ()
         (when (zero? (modulo (current-tick) 30))
           (let ((all (entities mote)))
             (if (< (length all) 5000)
                 (spawn-many! 1000 speck)
                 (for-each despawn! (list-head all 20)))
             (emit! (ping #:who (spawn! (mote #:note (list 'born (current-tick)))))))))
      '(switch-mode! 'playing))

;;; What is done to it.

(define (redefine!)
  (tell (any-of `(,(motes) ,(drift) ,(drift)
                  (define gravity ,(+ 500 (amount)))
                  (define (helper x) (+ x ,(amount)))
                  (define-template speck (mote #:y ,(amount)))
                  (define-rule echo
                    (when (a ping) (b ping (after b a 1 ,(+ 30 (roll 60)))))
                    (then #t))))))

(define (blunder!)
  (match (roll 3)
    (0 (tell '(car 1) '(field-ref 0 mote 'nothing)))
    (1 (tell '(define-system oops () (car (current-tick))))
       (usleep 50000)
       (tell '(undefine! 'oops)))
    (2 (tell '(define-system oops ((m mote)) m.nothing)))))

(define (travel!)
  (tell (any-of `((define kept (snapshot))
                  (start-recording!)
                  (call-with-fork (lambda () (step! 20)))
                  (begin (seek! ,(roll 10000)) (seek! 1000000) (rewind! ,(roll 60)))))))

(define (go-back!)
  (tell (any-of `((begin (restart!) (switch-mode! 'playing))
                  (restore! kept)
                  (let ((file ,(in-scratch "soak.recording")))
                    (save-recording (stop-recording!) file)
                    (replay! (load-recording file)))))))

(define (play!)
  (tell (any-of `((press-key! ',(any-of '(left right space)))
                  (release-key! ',(any-of '(left right space)))
                  (persisting (field-set! (named 'gold-1) position 'x ,(amount)))
                  (undo!)
                  (save-level!)))))

(define (look!)
  (tell `(save-screenshot ,(in-scratch "soak.png"))))

(define (save-file!)
  (match (any-of '(("main.scm" "gravity [0-9.]+" "gravity ~a")
                   ("main.scm" "\\(> c.speed [0-9.]+" "(> c.speed ~a")
                   ("levels/meadow.scm" "gold-2 gold \\(position #:x [0-9.]+"
                    "gold-2 gold (position #:x ~a")))
    ((name pattern template)
     (let* ((file (in-vicinity folder name))
            (text (regexp-substitute #f (string-match pattern (read-file file))
                                     'pre (simple-format #f template (amount)) 'post)))
       (when (string=? name "main.scm")
         (set! forms (+ forms (length (list-matches "\n\\(" text)))))
       (rename-file (write-file "draft" (string-trim-right text)) file)))))

(define (visit!)
  "Connect, and leave in one of the ways that clients do."
  (let ((visitor (connect-to path)))
    (set! forms (+ forms 1))
    (put-string visitor (any-of '("" ",q\n" "(current-tick)\n" ",query hero\n" "(define (half"
                                  "(display (make-string 100000))\n")))
    (close-port visitor)))

(define deeds
  `((8 ,redefine!) (1 ,blunder!) (6 ,travel!) (1/5 ,go-back!) (6 ,play!) (1/5 ,look!)
    (1/2 ,save-file!) (6 ,visit!)))

;;; Measuring.

(define (in-proc name)
  (simple-format #f "/proc/~a/~a" (process-id game) name))

(define (count-entries name)
  (- (length (scandir (in-proc name))) 2))

(define (megabytes-resident)
  (let ((status (read-file (in-proc "status"))))
    (/ (string->number (match:substring (string-match "VmRSS:[ \t]*([0-9]+)" status) 1))
       1024)))

(define (ticking?)
  (tell '(resume!))
  (let ((tick (value-of client '(current-tick))))
    (eventually "a tick" (lambda () (not (= tick (value-of client '(current-tick))))))))

(define (measure! minute done)
  "Print a row, and return true if all is within its bounds."
  (let ((resident (megabytes-resident))
        (bound (+ base-megabytes timeline-megabytes (/ (* forms kilobytes-a-form) 1024)))
        (threads (count-entries "task"))
        (descriptors (count-entries "fd")))
    (format #t "~{~10d~}~%"
            (list minute done forms (round resident) (round bound)
                  (value-of client '(ash (assq-ref (gc-stats) 'heap-size) -20))
                  (value-of client '(ash ((@ (reprise internal base primitives) %store-bytes)) -20))
                  (string-count (read-file (in-proc "maps")) #\newline)
                  threads descriptors))
    (force-output)
    (and (ticking?) (<= resident bound) (<= threads most-threads)
         (<= descriptors most-descriptors))))

(define (spend-a-minute!)
  "Return how many things were done."
  (let ((end (+ (current-time) 60)))
    (do ((done 0 (+ done 1))) ((>= (current-time) end) done)
      ((cadr (weighted-choice car deeds)))
      (usleep 250000))))

(format #t "~{~10@a~}~%"
        '("minute" "deeds" "forms" "MB" "bound" "heap MB" "world MB" "mappings" "threads"
          "files"))
(define sound?
  (catch #t
    (lambda ()
      (let loop ((minute 1) (done 0) (sound? #t))
        (if (> minute minutes)
            sound?
            (let ((done (+ done (spend-a-minute!))))
              (loop (+ minute 1) done (and (measure! minute done) sound?))))))
    (lambda (key . arguments)
      (print-exception (current-error-port) #f key arguments)
      #f)))

(match (stop game)
  ((status output)
   (unless (and sound? (eqv? status (- SIGTERM)))
     (format #t "The game ended with ~a, having said:~%~a" status
             (string-take-right output (min 4000 (string-length output))))
     (exit 1))))
