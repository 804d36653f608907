;;; The step of a tick in which scripts take their turns.  engine/guile/turns.c gives them,
;;; and calls on the procedures here for all that native code does not do.

(define-module (reprise internal scripts stage)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler tiers)
  #:use-module (reprise internal coroutines programs)
  #:use-module (reprise internal coroutines stacks)
  #:use-module (reprise internal coroutines suspensions)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal scripts native)
  #:use-module (reprise internal scripts restarting)
  #:use-module (reprise internal scripts sleepers)
  #:use-module (reprise internal scripts updates)
  #:use-module (reprise internal scripts waits)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (run-scripts!
            run-new-scripts!))

;;; One turn.

(define most-callers 5)

(define (turn-title key frames)
  "Return words for the script of KEY, and for those whose FRAMES have called it."
  (define (caller frame)
    (string-append (program-title (frame-key frame))
                   (match (program-place (find-program (frame-key frame))
                                         (frame-point frame))
                     (#f "")
                     (place (simple-format #f " at ~a:~a" (basename (place-file place))
                                           (place-line place))))))
  (define (outermost? frame)            ;of those of one call of a script
    (program-code (find-program (frame-key frame)) (frame-procedure frame)))
  (let* ((frames (take frames (min (length frames) 100)))
         (callers (delete-duplicates
                   (filter-map (lambda (frame inner)
                                 (and (or (not inner) (outermost? inner)) (caller frame)))
                               frames (cons #f frames)))))
    (string-join (cons (program-title key)
                       (take callers (min (length callers) most-callers)))
                 ", called by ")))

(define (call-in-turn entity otherwise proceed)
  "Call PROCEED on a new turn of the script ENTITY.  Until that is in a script, the thunk
OTHERWISE gives its title."
  (define turn (make-turn))
  (define (title)
    (receive (key frames) (turn-scripts turn)
      (if key (turn-title key frames) (otherwise))))
  (with-activity (make-activity title #f #:script entity)
    (proceed turn)))

(define (run! entity state)
  (define old (sleeper-suspension state))
  (define (run turn)
    (call-in-time (sleeper-real-time? state)
                  (lambda ()
                    (and=> (run-turn turn (load-suspension old))
                           (lambda (next) (store-suspension next old))))))
  (for-each note-bytecode! (all-frames old))
  (match (call-in-turn entity (const (program-title #f)) run)
    ((? (lambda (next) (and next (%alive? entity))) next)
     (note-maps! next)
     (update-sleeper! entity state next))
    (_ (end! entity))))

(define (end! entity)
  (and=> (find-sleeper entity) (lambda (state) (remove-sleeper! entity state)))
  (%despawn! entity #f))

;; What the tick is run without.
(define skipped (make-rare-parameter '()))

(define (take-turn! entity)
  (match (find-sleeper entity)
    (#f #t)
    (state (cond ((not (%alive? entity)) (retire-sleeper! entity state))
                 ((assv entity (skipped)) (end! entity))
                 (else (run! entity state))))))

;;; For a turn in native code.  Bytecode gets stand-ins for its frames, from their headers.

(define stand-in (list 'stand-in))

(define (headers->stack headers)
  (map (lambda (header) (if header (vector header stand-in) 'branch)) headers))

(define (stand-in? item)
  (match item (#(_ mark) (eq? mark stand-in)) (_ #f)))

(define (parse-arguments headers call)
  (first-frame (headers->stack headers) (car call) (cdr call)))

(define (go-on-in-bytecode headers stored call)
  "Do as `go-on' does for the plain suspension STORED.  If it waits, return how many of the
stand-ins are left since the last fork, paired with the rest as plain data."
  (define activity (current-activity))
  (define entity (activity-script activity))
  (define (run turn)
    (match (go-on turn (headers->stack headers) (and=> stored load-suspension) call)
      ((? vector? values) values)
      (suspension (receive (kept rest) (span stand-in? suspension)
                    (cons (length kept) (store-suspension rest stored))))))
  (for-each note-bytecode! (if stored (all-frames stored) (list (car call))))
  (call-in-turn entity (lambda () (activity-title activity)) run))

(define (note-change! entity old new)
  (note-maps! (sleeper-suspension new))
  (relist! entity old new))

(define services                        ;as engine/guile/script-runtime.h lists them
  (vector wait next-tick describe-point parse-arguments go-on-in-bytecode refuse-value
          take-turn! end! note-change!))

;;; Rounds of turns.

;; What C needs for a round.  One that has failed is left as it is, for its error.
(define-record-type <round>
  (%make-round trace turn activity)
  round?
  (trace round-trace)
  (turn round-turn)
  (activity round-activity))

(define (make-round)
  (define turn (%make-turn))
  (define (title)
    (match (%turn-calls turn)
      (((key . _) . callers) (turn-title key (filter vector? (headers->stack callers))))
      (() "the scripts")))
  (%make-round (%make-trace) turn
               (make-activity title #f #:script (lambda () (%turn-entity turn)))))

(define spare-round #f)

(define (take-turns! failures listeners schemas)
  (define round (or spare-round (make-round)))
  (define (take! native?)
    (with-fluids ((%real-time #f))
      (with-activity (round-activity round)
        (%take-turns! (round-trace round) (round-turn round) services
                      (and native? (programs-edition)) listeners schemas))))
  (set! spare-round #f)
  (poll-assumptions!)
  (let ((any? (if (eq? failures (skipped))
                  (take! (and (null? failures) (eq? (highest-tier) 'native)))
                  (parameterize ((skipped failures)) (take! #f)))))
    (set! spare-round round)
    any?))

(define (run-new-scripts! failures)
  "Give a first turn to each script that has had none, unless it is among FAILURES."
  (when (and (%new-sleepers?) (take-turns! failures '() #f))
    (run-new-scripts! failures)))

(define (listeners)
  "Return the serials of the scripts that an event wakes, in order."
  (define (in real-time?)
    (map car (call-in-time real-time? (lambda () (listening-sleepers real-time?)))))
  (if (listened-to?)
      (sort! (append! (in #t) (if (frozen?) '() (in #f))) <)
      '()))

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
  (take-turns! failures (listeners) (all-schemas))
  (run-new-scripts! failures))
