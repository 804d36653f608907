;;; The stop: where the debugger is in the tick after the present.  The game's own world
;;; stays as that tick began, and the stop has a copy of the half-made one.

(define-module (reprise internal debug stops)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal debug breakpoints)
  #:use-module (reprise internal debug frames)
  #:use-module (reprise internal debug instrumentation)
  #:use-module (reprise internal debug on-screen)
  #:use-module (reprise internal debug past)
  #:use-module (reprise internal debug positions)
  #:use-module (reprise internal debug tracing)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal replay following)
  #:use-module (reprise internal systems release)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal tick holding)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal timeline state)
  #:use-module (srfi srfi-1)
  #:export (current-stop
            require-stop
            stop-hook
            stop-tick
            stop-cause
            stop-fault
            stop-runner
            stop-entity
            stop-frames
            stop-frame
            select-frame!
            call-in-stop
            close-stop!
            stop-at-error!
            debug-tick!
            move-stop!
            step-units))

(define-record-type <stop>
  (make-stop tick position cause fault row frame frames selected world)
  stop?
  (tick stop-tick)
  (position stop-position)
  (cause stop-cause)                    ;`breakpoint', `error' or `step'
  (fault stop-fault)                    ;of the tick, or of a breakpoint's condition; or #f
  (row stop-row)
  (frame stop-live-frame)               ;the innermost as instrumentation.scm has it, or #f
  (frames stop-frames)                  ;captured, the innermost first
  (selected stop-selected set-stop-selected!)
  (world stop-world))

(define (stop-title stop) (row-title (stop-row stop)))
(define (stop-runner stop) (running-title (stop-row stop) (stop-live-frame stop)))
(define (stop-entity stop) (row-entity (stop-row stop)))

(define (stop-frame stop)
  "Return the captured frame that the user has chosen, or #f if there are none."
  (and (pair? (stop-frames stop)) (list-ref (stop-frames stop) (stop-selected stop))))

(define (select-frame! stop number)
  (unless (and (exact-integer? number) (< -1 number (length (stop-frames stop))))
    (fail "there is no frame ~s" number))
  (set-stop-selected! stop number))

(define (call-in-stop stop thunk)
  "Call THUNK on a copy of the half-made world of STOP."
  (call-on-copy (stop-world stop) thunk))

(define (capturer cause fault)
  (lambda (row)
    (make-stop (%world-tick #f) (row-position row) cause fault row (row-frame row)
               (capture-frames row) 0 (%copy-world #f))))

(define (release! stop)
  (%release-world! (stop-world stop)))

;;; The one that is open.

(define stop #f)
(define moment #f)                      ;the jumps and the tick at which it was opened
(define history #f)                     ;the timeline's then, or #f if the code has changed

;; Run on a stop that has been opened by a tick, and not by a command.
(define stop-hook (make-hook 1))

(define (present-moment)
  (cons (timeline-jumps timeline) (%world-tick (own-world))))

(define (open! new)
  (and=> stop release!)
  (set! stop new)
  (set! moment (present-moment))
  (set! history (timeline-history timeline))
  new)

(define (close-stop!) (open! #f))

(define (holding?)
  (and stop (equal? moment (present-moment))))

(add-hook! code-hook
           (lambda ()
             (when (and stop (eq? (stop-cause stop) 'error)) ;this may be the fix
               (close-stop!))
             (set! history #f)))

(define (current-stop)
  "Return the stop, or #f.  After an edit or a change of code, its tick is run again."
  (cond ((or (not stop) (forked?)) stop)
        ((not (holding?)) (close-stop!))
        ((eq? history (timeline-history timeline)) stop)
        (else (open! (if (eq? (stop-cause stop) 'error) (error-stop) (stop-like stop))))))

(variable-set! held-world (lambda () (and=> (current-stop) stop-world)))

(define (require-stop)
  (or (current-stop) (fail "no tick is held; ,debug holds the next")))

;;; Making one.

(define start '(0 . 0))

(define* (stop-at position #:optional (cause 'step) fault)
  (and position (call-at-position position (capturer cause fault))))

(define (error-stop)
  "Return a stop at the error of the next tick, or #f if no row has one."
  (receive (rows fault) (survey-tick)
    (and fault (> (vector-length rows) 0)
         (call-at-error (- (vector-length rows) 1) (fault-runaway? fault)
                        (capturer 'error fault) release!))))

(define (stop-like old)
  "Return a stop in the next tick for the same entity and at the same line as OLD, or as
near to that as there is."
  (define rows (vector->list (survey-tick)))
  (define (same-title? row) (string=? (row-title row) (stop-title old)))
  (define (same-row? row) (and (same-title? row) (eqv? (row-entity row) (stop-entity old))))
  (define (line frame) (and frame (place-line (frame-place frame))))
  (let* ((number (match (or (find same-row? rows) (find same-title? rows))
                   (#f 0)
                   (row (row-number row))))
         (found (first-step (cons number 0)
                            (lambda (row)
                              (or (> (row-number row) number)
                                  (and (eqv? (line (row-frame row))
                                             (line (stop-live-frame old)))
                                       (= (frame-depth (row-frame row))
                                          (frame-depth (stop-live-frame old)))))))))
    (or (stop-at (if (and found (= (car found) number))
                     found
                     (first-step (cons number 0) (const #t))))
        (error-stop))))

(define (stop-at-error!)
  "The next tick has just failed.  Open a stop there, and return that or #f."
  (open! (error-stop)))

;;; Holding the game's own ticks.

(define hold-next? #f)
(define pass-next? #f)

(define (hit-after! position)
  (match (next-hit position)
    (#f (close-stop!))
    ((position . fault) (open! (stop-at position 'breakpoint fault)))))

(define (scout)
  (cond (hold-next? 'hold)
        ((or pass-next? (release-mode)) (set! pass-next? #f) 'pass)
        ((or (current-stop) (pair? (line-breakpoints)))
         (if (hit-after! (if stop (stop-position stop) start)) 'hold 'pass))
        (else #f)))

(define (on-hold cause)
  (pause!)
  (when (and (eq? cause 'breakpoint) (not (hit-after! start)))
    (set! pass-next? #t)
    (warn-user
     "tick ~a is held, at a `breakpoint' that is in no system, script or repair, or \
that it did not come to a second time" (+ (current-tick) 1)))
  (when (and stop (not hold-next?))
    (run-hook stop-hook stop)))

(attach-debugger! holding? scout on-hold)

(define (take-next-input!)
  "Give the present the input for its next tick, and pause."
  (check-not-forked "debugging")
  (follow-timeline!)
  (set! hold-next? #t)
  (unwind-protect (parameterize ((breakpoints-enabled? #t)) (step!))
    (set! hold-next? #f)))

(define* (debug-tick! #:key tick position entity)
  "Open a stop in TICK, or in the next: at POSITION, or in the first row of ENTITY, or else
at its error or its start."
  (when tick
    (seek-exactly! (- tick 1)))
  (take-next-input!)
  (or (open! (cond (position (stop-at position))
                   (entity (match (find (lambda (row) (eqv? (row-entity row) entity))
                                        (vector->list (survey-tick)))
                             (#f (fail "nothing runs for that entity in tick ~a"
                                       (+ (current-tick) 1)))
                             (row (stop-at (first-step (cons (row-number row) 0)
                                                       (const #t))))))
                   (else (or (error-stop) (stop-at (first-step start (const #t)))))))
      (fail "tick ~a runs none of the game's code there" (+ (current-tick) 1))))

;;; Moving.

(define step-units '(expression over out row system tick))

(define (arrival unit from)
  "Return a predicate for the rows that have moved by UNIT from the stop FROM, either way."
  (define frame (stop-live-frame from))
  (lambda (row)
    (or (not frame)
        (not (= (row-number row) (car (stop-position from))))
        (let ((deeper (- (frame-depth (row-frame row)) (frame-depth frame))))
          (case unit
            ((expression) #t)
            ((over) (and (<= deeper 0)
                         (not (expression-within? (frame-expression (row-frame row))
                                                  (frame-expression frame)))))
            ((out) (< deeper 0)))))))

(define (position-after unit from)
  (match (cons unit (stop-position from))
    (('row number . _) (first-step (cons (+ number 1) 0) (const #t)))
    (('system number . _)
     (and=> (find (lambda (row) (not (string=? (row-title row) (stop-title from))))
                  (drop (vector->list (survey-tick)) number))
            (lambda (row) (first-step (cons (row-number row) 0) (const #t)))))
    ((_ . position) (first-step position (arrival unit from)))))

(define (last-in rows before accept?)
  "Return the last position of ROWS, the latest first, that is short of BEFORE and
accepted."
  (any (lambda (row)
         (and (pair? (row-places row)) (last-step (row-number row) before accept?)))
       rows))

(define (position-before unit from)
  (define position (stop-position from))
  (define rows (reverse (take (vector->list (survey-tick)) (+ (car position) 1))))
  (define (first? row) (= (row-steps row) 1))
  (define (titled title) (lambda (row) (string=? (row-title row) title)))
  (case unit
    ((row) (last-in (cdr rows) position first?))
    ((system)
     (match (drop-while (lambda (row) (or ((titled (stop-title from)) row)
                                          (null? (row-places row))))
                        rows)
       (() #f)
       ((and earlier (latest . _))
        (first-step
         (cons (row-number (last (take-while (titled (row-title latest)) earlier))) 0)
                    (const #t)))))
    ;; An error comes after the last expression that was begun.
    (else (last-in rows (if (eq? (stop-cause from) 'error)
                            (cons (car position) (+ (cdr position) 1))
                            position)
                   (arrival unit from)))))

(define (finish-tick!)
  (close-stop!)
  (set! pass-next? #t)
  (follow-timeline!)
  (step!)
  (take-next-input!))

(define (go-back-a-tick! from)
  (when (= (stop-tick from) (+ (timeline-extent) 1))
    (fail "tick ~a is the first of the timeline" (stop-tick from)))
  (seek-exactly! (- (stop-tick from) 2))
  (take-next-input!))

(define (move-stop! unit way)
  "Move the stop by one of `step-units': forward if WAY is 1, and back if it is -1."
  (define from (require-stop))
  (define (forward)
    (when (eq? (stop-cause from) 'error)
      (fail "the tick fails here; mend the code, or step back"))
    (or (and (not (eq? unit 'tick)) (stop-at (position-after unit from)))
        (error-stop)
        (begin (finish-tick!)
               (if (eq? unit 'tick)
                   (stop-like from)
                   (stop-at (first-step start (const #t)))))))
  (define (backward)
    (or (and (not (eq? unit 'tick)) (stop-at (position-before unit from)))
        (begin (go-back-a-tick! from)
               (if (eq? unit 'tick)
                   (stop-like from)
                   (stop-at (last-in (reverse (vector->list (survey-tick)))
                                     (cons most-positive-fixnum 0) (const #t)))))))
  (unless (memq unit step-units)
    (fail "a step is by ~a, not by ~s" (string-join (map symbol->string step-units) ", ")
          unit))
  (or (open! (if (= way 1) (forward) (backward)))
      (fail "tick ~a runs none of the game's code" (+ (current-tick) 1))))
