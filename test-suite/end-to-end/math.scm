;;; `sin' and its like give the same bits on any processor, and old recordings keep theirs.

(use-modules (ice-9 match) (srfi srfi-64) (support harness) (support process))

(test-begin "math")

;; Each step magnifies a difference in the last bit.
(define game
  (write-file "game.scm"
              '(use-modules (reprise))
              '(define-resource dot (x f64 0.3))
              '(define (stir x)
                 (let ((z (exp (make-rectangular (sin x) (tan (cos x))))))
                   (* 3 (cos (* 7.4 (+ (atan x (log (+ 2 (* x x)))) (expt 1.7 x) (tanh x)
                                       (magnitude z) (angle (sqrt z)) (asin (sin x))))))))
              '(define-system move ((d dot)) (set! d.x (stir d.x)))))

(define (played . settings)
  (apply run "env"
         (append settings
                 (list "reprise" "script"
                       (write-file "play.scm"
                                   `(define game (load-game ,game))
                                   '(simple-format #t "~a " (system-tier 'move))
                                   '(step! 3000)
                                   '(display (resource-ref (module-ref game 'dot) 'x)))))))

(define (outcome tier) (list 0 (string-append tier " 2.998930701624274")))

(test-equal "a result is the one that every machine gets" (outcome "native") (played))
(test-equal "also in bytecode" (outcome "bytecode") (played "REPRISE_NATIVE=0"))
(test-equal "and where the C library would choose other code" (outcome "native")
  (played "GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2"))

(define recording (in-scratch "plain.recording"))
(define (script name . forms)
  (apply write-file name '(use-modules (reprise)) `(load ,game)
         (append forms '((display (resource-ref dot 'x))))))

(test-equal "a recording made with the C library's replays with them"
  (run "guile" "--no-auto-compile"
       (script "record.scm" '(start-recording!) '(step! 3000)
               `(save-recording (stop-recording!) ,recording)))
  (run "reprise" "script"
       (script "replay.scm" '(system-tier move) `(replay! (load-recording ,recording))
               '(step! 3000))))

(test-end)
