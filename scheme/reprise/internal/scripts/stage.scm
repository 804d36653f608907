;;; The step of a tick in which scripts take their turns, the oldest first.  The tweens of
;;; those that have no turn are stepped in the same order, in C.

(define-module (reprise internal scripts stage)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal coroutines programs)
  #:use-module (reprise internal coroutines stacks)
  #:use-module (reprise internal coroutines suspensions)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal scripts restarting)
  #:use-module (reprise internal scripts sleepers)
  #:use-module (reprise internal scripts updates)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (run-scripts!
            run-new-scripts!))

;;; One turn.

(define most-callers 5)

(define (turn-title turn)
  "Return words for the script that TURN is in, and for those that called it."
  (define (caller frame)
    (string-append (program-title (frame-key frame))
                   (match (program-place (find-program (frame-key frame))
                                         (frame-point frame))
                     (#f "")
                     (place (simple-format #f " at ~a:~a" (basename (place-file place))
                                           (place-line place))))))
  (define (outermost? frame)            ;of those of one call of a script
    (program-code (find-program (frame-key frame)) (frame-procedure frame)))
  (receive (key frames) (turn-scripts turn)
    (let* ((frames (take frames (min (length frames) 100)))
           (callers (delete-duplicates
                     (filter-map (lambda (frame inner)
                                   (and (or (not inner) (outermost? inner)) (caller frame)))
                                 frames (cons #f frames)))))
      (string-join (cons (program-title key)
                         (take callers (min (length callers) most-callers)))
                   ", called by "))))

(define (run! entity state)
  (let* ((turn (make-turn))
         (activity (make-activity (lambda () (turn-title turn)) #f #:script entity)))
    (define (run)
      (and=> (run-turn turn (load-suspension (sleeper-suspension state))) store-suspension))
    (match (with-activity activity (call-in-time (sleeper-real-time? state) run))
      ((? (lambda (next) (and next (%alive? entity))) next)
       (note-maps! next)
       (update-sleeper! entity state next))
      (_ (end! entity state)))))

(define (end! entity state)
  (remove-sleeper! entity state)
  (%despawn! entity #f))

(define (take-turn! entity failures)
  (match (find-sleeper entity)
    (#f #t)
    (state (cond ((not (%alive? entity)) (retire-sleeper! entity state))
                 ((assv entity failures) (end! entity state))
                 (else (run! entity state))))))

;;; The order of turns.  Those to come are an alist from serials to entities.

(define (in-order find)
  "Return what FIND does for real time and, unless that is frozen, for game time, in order."
  (sort! (append! (call-in-time #t (lambda () (find #t)))
                  (if (frozen?) '() (call-in-time #f (lambda () (find #f)))))
         (lambda (a b) (< (car a) (car b)))))

(define (due real-time?)
  (append! (due-sleepers real-time? (present-time))
           (listening-sleepers real-time?)))

(define (take-turns! turns failures)
  "Give TURNS, and one to each script whose tween is over, and step the other tweens."
  (let loop ((from 0) (turns turns) (moment #f))
    ;; A fork in a turn has had its own tweens loaded.
    (unless (eqv? moment (%moment))
      (%load-tweens! (all-schemas)))
    (match (or (%step-tweens! from (if (pair? turns) (caar turns) most-positive-fixnum))
               (and (pair? turns) (car turns)))
      (#f #t)
      ((serial . entity)
       (let ((moment (%moment)))
         (take-turn! entity failures)
         (loop (+ serial 1) (drop-while (lambda (turn) (= (car turn) serial)) turns)
               moment))))))

(define (run-new-scripts! failures)
  "Give a first turn to each script that has had none, unless it is among FAILURES."
  (match (in-order new-sleepers)
    (() #t)
    (turns (for-each (lambda (turn) (take-turn! (cdr turn) failures)) turns)
           (run-new-scripts! failures))))

(define (living-count)
  (if (lookup 'running-script 'component)
      (%count-matches (list (schema-named 'running-script)) '())
      0))

(define (run-scripts! failures)
  "Give their turns to the scripts that may go on.  Those among FAILURES end instead."
  (update-scripts!)
  (when (note 'revived?)
    (restore-revived!)
    (set-note! 'revived? #f))
  (restart-scripts!)
  (sweep-sleepers! (living-count))
  (take-turns! (in-order due) failures)
  (run-new-scripts! failures))
