;;; Jumps and landings under a height rule and a hover rule, beside the same in CLIPS.
;;; A jump lands after 30 ticks.  One in 500 is too high, and one never lands.

(use-modules (ice-9 match) (ice-9 popen) (reprise) (support harness) (support timing))

(define jumps 50)
(define fired 0)

(define-event jump who height)
(define-event landing who)

(define-system play ()
  (do ((i 0 (+ i 1))) ((= i jumps))
    (let* ((who (+ (* (current-tick) jumps) i))
           (other (- who (* 30 jumps))))
      (emit! (jump #:who who #:height (if (= (modulo who 500) 0) 12 7)))
      (when (and (> (current-tick) 30) (not (= (modulo other 500) 1)))
        (emit! (landing #:who other))))))

(define-rule too-high
  (when (j jump (> j.height 9)))
  (then (set! fired (+ fired 1))))

(define-rule hovering
  (when (j jump)
        (not (l landing (eqv? l.who j.who) (after l j 0 120))))
  (then (set! fired (+ fired 1))))

(define (in-reprise ticks)
  "Return a list of the seconds that TICKS take, and how often the rules fire."
  (restart!)
  (set! fired 0)
  (let ((time (nanoseconds (lambda () (step! ticks)))))
    (list (/ time 1e9) fired)))

;; Another process starts CLIPS, since after a fork each page that this one wrote to would
;; fault.
(define launcher
  (open-pipe* OPEN_BOTH "sh" "-c" "while read -r _; do clips -f2 \"$0\" </dev/null; done"
              (in-scratch "events.bat")))

(define (in-clips ticks)
  (write-file "events.bat" `(load* ,(in-source "test-suite/bench/events.clp"))
              `(measure ,jumps ,ticks) '(exit))
  (newline launcher)
  (force-output launcher)
  (read launcher))

(define (rate ticks runs)
  (inexact->exact (round (/ (* jumps (- (* 2 ticks) 30)) (median (map car runs))))))

(define (compare label ticks)
  (for-each require-native '(play too-high hovering))
  (do ((i 0 (+ i 1))) ((= i 60)) (in-reprise ticks)) ;until memory is being used again
  (match (map-in-order (lambda (_) (list (in-reprise ticks) (in-clips ticks))) (iota 9))
    (((ours theirs) ...)
     (unless (equal? (map cdr ours) (map cdr theirs))
       (error "the rules fired differently" ours theirs))
     (row label "~10:d ~10:d ~7,2f x" (rate ticks ours) (rate ticks theirs)
          (/ (rate ticks ours) (rate ticks theirs))))))

(heading "Events a second under two rules")
(cond ((search-path (parse-path (getenv "PATH")) "clips")
       (row "" "~10@a ~10@a ~9@a" "Reprise" "CLIPS" "ratio")
       (compare "50 jumps a tick" 600)
       (set! jumps 500)
       (compare "500" 200)
       (set! jumps 50)
       (for-each (lambda (number)
                   (let ((event (string->symbol (format #f "event-~a" number)))
                         (rule (string->symbol (format #f "rule-~a" number))))
                     (eval `(begin (define-event ,event who)
                                   (define-rule ,rule (when (e ,event)) (then #t)))
                           (current-module))))
                 (iota 1000))
       (compare "50, with 1,000 other rules" 600)
       (for-each undefine! '(too-high hovering))
       (row "50, only emitted" "~10:d"
            (rate 600 (map-in-order (lambda (_) (in-reprise 600)) (iota 5)))))
      (else (row "skipped: clips is not installed" "")))
