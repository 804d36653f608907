;;; Futures: where an entity is going, found by running ahead on a fork.

(define-module (reprise internal futures)
  #:use-module (ice-9 match)
  #:use-module (reprise internal components)
  #:use-module (reprise internal core)
  #:use-module (reprise internal entities)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal faults)
  #:use-module (reprise internal guard)
  #:use-module (reprise internal journal)
  #:use-module (reprise internal mailbox)
  #:use-module (reprise internal time)
  #:use-module (srfi srfi-1)
  #:export (future-path
            show-future!
            hide-future!
            shown-future))

(define* (walk-future entity component ticks visit #:key recording (fields '(x y)))
  "Call VISIT on the FIELDS of ENTITY in each tick of its future that it has them."
  (define (look)
    (when (has? entity component)
      (visit (map (lambda (field) (field-ref entity component field)) fields))))
  (call-with-fork
   (lambda ()
     (when recording
       (replay! recording))
     (parameterize ((current-output-port (%make-void-port "w")))
       (do ((done 0 (+ done 1))) ((= done ticks))
         (step!)
         (look))))))

(define* (check-request entity component ticks #:key recording (fields '(x y)))
  (has? entity component)
  (for-each (lambda (field) (%default (component-schema component) field)) fields)
  (and=> recording recording-start)
  (check-ticks ticks))

(define (path-so-far request on-fault)
  (define path '())
  (match request
    ((entity component ticks . options)
     (call-catching (lambda ()
                      (apply walk-future entity component ticks
                             (lambda (point) (set! path (cons point path)))
                             options))
                    on-fault)))
  (reverse path))

(define* (future-path entity component ticks #:key recording (fields '(x y)) #:rest options)
  "Return a list of the FIELDS of ENTITY's COMPONENT after each of the next TICKS.  They
follow RECORDING from its start, or the replay under way, or the input now held."
  (apply check-request entity component ticks options)
  (path-so-far (cons* entity component ticks options) raise-fault))

;;; The overlay.

(define request #f)                     ;the arguments of `future-path'
(define path '())
(define seen #f)                        ;the hash of the world that PATH is from
(define next-look 0)

(define* (show-future! entity component #:optional (ticks 90) #:key recording (fields '(x y)))
  "Draw the `future-path' of ENTITY over the game, and keep it up to date."
  (let ((arguments (list entity component ticks #:recording recording #:fields fields)))
    (apply check-request arguments)
    (unless (and (= (length fields) 2)
                 (every (lambda (field) (memq (field-type component field) '(f64 f32 i32)))
                        fields))
      (fail "a path is drawn from two fields of numbers, not ~s" fields))
    (set! request arguments)
    (set! seen #f)))

(define (hide-future!)
  "Stop drawing the path of `show-future!'."
  (set! request #f))

(add-hook! code-hook (lambda () (set! seen #f)))

(define (refresh!)
  "Run ahead if anything has changed; in a running game, for a fifth of the time at most."
  (let ((start (now)))
    (when (or (paused?) (not seen) (>= start next-look))
      (let ((hash (list (world-hash) (waiting-input))))
        (unless (equal? hash seen)
          ;; A future that fails is drawn up to there.  The game may never get to it.
          (set! path (path-so-far request (const #f)))
          (set! seen hash)))
      (set! next-look (+ start (* 5 (- (now) start)))))))

(define (shown-future)
  "Return the path that is to be drawn in this frame."
  (cond (request (refresh!) path)
        (else '())))
