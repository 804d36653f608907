;;; What (reprise scripts) is to do, in the plainest way: on Guile's delimited
;;; continuations, with every script resumed in every tick.  It has one kind of event, and
;;; one field.

(define-module (support coroutines)
  #:use-module (ice-9 match)
  #:use-module (srfi srfi-1)
  #:export (reset-coroutines! step-coroutines!
            current-tick game-time set-time-scale! despawn! alive? emit! ping ping-n
            gauge level-now
            define-script start-script! wait wait-until wait-for race together tween!))

(define tick 0)
(define time 0)
(define scale 1)
(define scripts '())                    ;each is #(THUNK-OR-#f REAL-TIME? OWNER)
(define events '())
(define last-events '())
(define unseen '())                     ;by game time
(define level 0.0)
(define real-time? (make-parameter #f))

(define (reset-coroutines!)
  (set! tick 0)
  (set! time 0)
  (set! scale 1)
  (set! scripts '())
  (set! events '())
  (set! last-events '())
  (set! unseen '())
  (set! level 0.0))

(define (current-tick) tick)
(define (game-time) time)
(define (set-time-scale! new) (set! scale new))
(define (now) (if (real-time?) tick time))
(define (ping _ n) n)
(define ping-n identity)
(define (emit! event) (set! events (append events (list event))))
(define (gauge _ level) level)
(define (level-now) level)

(define (alive? script) (->bool (vector-ref script 0)))

(define (despawn! script)
  (vector-set! script 0 #f)
  (for-each (lambda (other) (when (eq? (vector-ref other 2) script) (despawn! other)))
            scripts))

(define tag (make-prompt-tag))
(define (yield) (abort-to-prompt tag))

(define (advance thunk)
  "Return a list of THUNK's value, or a thunk that goes on from its wait."
  (call-with-prompt tag (lambda () (thunk)) identity))

(define (boxed thunk) (lambda () (list (thunk))))

(define* (start thunk #:key owner (real? (real-time?) #:real-time?))
  (let ((script (vector (and (or (not owner) (alive? owner)) (boxed thunk)) real? owner)))
    (set! scripts (append scripts (list script)))
    script))

(define (step-coroutines!)
  (define frozen? (zero? scale))
  (set! tick (+ tick 1))
  (set! time (+ time scale))
  (set! unseen (append unseen last-events))
  (do ((index 0 (+ index 1))) ((= index (length scripts)))
    (match (list-ref scripts index)
      ((and script #(thunk real? _))
       (when (and thunk (or real? (not frozen?)))
         (match (parameterize ((real-time? real?)) (advance thunk))
           ((_) (despawn! script))
           (next (when (alive? script) (vector-set! script 0 next))))))))
  (unless frozen?
    (set! unseen '()))
  (set! last-events events)
  (set! events '()))

(define-syntax-rule (define-script name arguments body ...)
  (define (name . arguments) body ...))

(define-syntax-rule (start-script! expression option ...)
  (start (lambda () expression) option ...))

(define (wait ticks)
  (let ((deadline (+ (now) ticks)))
    (while (< (now) deadline)
      (yield))))

(define-syntax-rule (wait-until test)
  (let again () (or test (begin (yield) (again)))))

(define-syntax-rule (wait-for (variable _ guard ...) body ...)
  (let again ()
    (yield)
    (match (find (lambda (variable) (and guard ...)) (if (real-time?) last-events unseen))
      (#f (again))
      (variable body ...))))

(define (run-race states)
  (let next ((rest states) (waiting '()))
    (match rest
      (() (yield) (run-race (reverse waiting)))
      ((state . rest) (match (advance state)
                        ((value) value)
                        (state (next rest (cons state waiting))))))))

(define (run-together states)
  (let ((states (map-in-order (lambda (state) (if (pair? state) state (advance state)))
                              states)))
    (cond ((every pair? states) (map car states))
          (else (yield) (run-together states)))))

(define-syntax-rule (race expression ...)
  (run-race (list (boxed (lambda () expression)) ...)))

(define-syntax-rule (together expression ...)
  (run-together (list (boxed (lambda () expression)) ...)))

(define (tween! _ to ticks)
  (let ((from level) (start (now)) (to (exact->inexact to)))
    (while (< (- (now) start) ticks)
      (yield)
      (set! level (+ from (* (- to from) (/ (* 1.0 (- (now) start)) ticks)))))
    (set! level to)))
