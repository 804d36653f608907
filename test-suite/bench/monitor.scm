;;; One monitor and its broker, with a hundred games that each have their own connection.

(use-modules (ice-9 match) (ice-9 regex) (reprise internal base primitives) (srfi srfi-1)
             (support harness) (support outside) (support process) (support timing))

(define rules
  (write-file "rules.scm"
    '(use-modules (reprise))
    '(define-event step who speed)
    '(define-event jump who)
    '(define-event landing who)
    '(define-event shot cannon)
    '(define-repair mend (tick))
    '(define-rule too-fast (when (s step (> s.speed 400)))
       (then (repair! mend (event-end s))))
    '(define-rule hovering
       (when (j jump) (not (l landing (eqv? l.who j.who) (after l j 0 (seconds 2)))))
       (then))
    '(define-rule rapid-fire
       (when (s shot)
             (n (count (o shot (eqv? o.cannon s.cannon)) #:within (seconds 1)))
             (test (> n 5)))
       (then))))

(define monitor (start-monitor rules "--port" "0"))
(define port
  (string->number (match:substring (await-output monitor "--broker 127.0.0.1:([0-9]+)") 1)))

(define numbers (iota 100))
(define names (map (lambda (number) (format #f "game~a" number)) numbers))
(define links (map (lambda (name) (open-client port name)) names))

;; Each game offends once in this many ticks.
(define period 20)

(define (events-in moment steps)
  "Return the events of MOMENT in a period: so many STEPS, and now and then another."
  (define (event name fields) (format #f "{\"name\":\"~a\",\"fields\":{~a}}" name fields))
  (append (map (lambda (who)
                 (event "step" (format #f "\"who\":~a,\"speed\":~a" who
                                       (if (= moment who 0) 512.5 115.25))))
               (iota steps))
          (case moment
            ((3) (list (event "jump" "\"who\":1")))
            ((9) (list (event "shot" "\"cannon\":2")))
            ((15) (list (event "landing" "\"who\":1")))
            (else '()))))

(define tick 0)
(define events-sent 0)
(define frame (/ 1e9 60))

(define (play ticks steps paced?)
  "Have each game report TICKS with STEPS each, all at the same instant.  If PACED?, do so
60 times a second, and else as fast as the monitor answers.  Return each repair's delay."
  (define events
    (list->vector (map (lambda (moment) (events-in moment steps)) (iota period))))
  (define awaited (make-hash-table))    ;when each was asked for, by its game and tick
  (define owed 0)
  (define delays '())
  (define (collect! link)
    (match (next-text link 0)
      (#f #t)
      ((name . text)
       (let ((then (match:substring (string-match "\\[([0-9]+)\\]" text) 1)))
         (match (hash-remove! awaited (cons name (string->number then)))
           (#f #t)
           ((_ . sent) (set! delays (cons (- (%nanoseconds) sent) delays))
                       (set! owed (- owed 1))))))))
  (define (collect-until done?)
    (for-each collect! links)
    (unless (done?)
      (usleep 500)
      (collect-until done?)))
  (define (report! link name number)
    (let ((moment (modulo (+ tick number) period)))
      (when (zero? moment)
        (hash-set! awaited (cons name tick) (%nanoseconds))
        (set! owed (+ owed 1)))
      (set! events-sent (+ events-sent (length (vector-ref events moment))))
      (send-report! link name tick (vector-ref events moment))))
  (define start (%nanoseconds))
  (define (owing-at-most count)
    (let ((patience (+ (%nanoseconds) 10e9))) ;after which the rest are taken to be lost
      (lambda ()
        (when (> (%nanoseconds) patience)
          (hash-clear! awaited)
          (set! owed 0))
        (<= owed count))))
  (do ((done 1 (+ done 1))) ((> done ticks))
    (set! tick (+ tick 1))
    (for-each report! links names numbers)
    (collect-until (if paced?
                       (lambda () (>= (%nanoseconds) (+ start (* done frame))))
                       (owing-at-most 25))))
  (collect-until (owing-at-most 0))
  delays)

(define (events-a-second thunk)
  (let* ((before events-sent)
         (time (nanoseconds thunk)))
    (round (/ (* 1e9 (- events-sent before)) time))))

(play 60 1 #f)                          ;while Guile compiles what is hot

(heading "A monitor, with 100 games at 60 ticks a second")
(define delays #f)
(row "events" "~8d a second"
     (inexact->exact (events-a-second (lambda () (set! delays (sort (play 600 2 #t) <))))))
(for-each (lambda (label delay)
            (row label "~8,1f ms, ~,2f frames" (/ delay 1e6) (/ delay frame)))
          '("median delay of a repair" "99th percentile")
          (list (median delays) (list-ref delays (quotient (* 99 (length delays)) 100))))
(row "flat out, 20 events a tick" "~8d events a second"
     (inexact->exact (events-a-second (lambda () (play 120 20 #f)))))

;; Once each game has had a repair for its last tick, the monitor has heard everything.
(set! tick (+ tick 1))
(for-each (lambda (link name) (send-report! link name tick (events-in 0 1))) links names)
(for-each next-text links)
(define summary
  (last (list-matches "([0-9]+) ticks, ([0-9]+) events, [^\n]*" (cadr (stop monitor)))))
(row "lost" "~8d of ~d events; ~a"
     (- (+ events-sent 100) (string->number (match:substring summary 2)))
     (+ events-sent 100)
     (match:substring (string-match "[0-9]+ gaps.*" (match:substring summary))))
