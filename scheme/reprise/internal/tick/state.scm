;;; What the steps of one tick share.

(define-module (reprise internal tick state)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base record-types)
  #:export (make-tick
            tick-before
            tick-failures
            tick-after-stage
            tick-replayed?
            tick-first?
            set-tick-first!
            tick-level
            tick-jump
            tick-last-looks
            tick-answers
            set-tick-answers!
            tick-effects
            set-tick-effects!
            call-in-tick
            ask-for-level!
            ask-for-last-look!
            ask-for-jump!))

(define-record-type <tick>
  (%make-tick before replayed? failures after-stage first? level looks jump answers
              effects)
  tick?
  (before tick-before)                  ;a handle on the world that it began from
  (replayed? tick-replayed?)
  (failures tick-failures)              ;what it is run without: culprit → fault
  (after-stage tick-after-stage)        ;called on the activity of each stage; or #f
  (first? tick-first? set-tick-first!)  ;of its level
  (level tick-level set-tick-level!)    ;the file that it has asked to enter, or #f
  (looks tick-last-looks set-tick-last-looks!) ;thunks, for the world that it leaves
  (jump tick-jump set-tick-jump!)       ;the thunk that it has asked to jump by, or #f
  (answers tick-answers set-tick-answers!) ;operations, for the journal
  (effects tick-effects set-tick-effects!)) ;thunks

(define-inlinable (make-tick before replayed? failures after-stage)
  (%make-tick before replayed? failures after-stage #f #f '() #f '() '()))

(define %tick (make-fluid #f))

(define-inlinable (call-in-tick tick thunk)
  (with-fluids ((%tick tick))
    (with-phase 'tick (thunk))))

(define (ask-for-level! file) (set-tick-level! (fluid-ref %tick) file))

(define (ask-for-last-look! thunk)
  (let ((tick (fluid-ref %tick)))
    (set-tick-last-looks! tick (cons thunk (tick-last-looks tick)))))

(define (ask-for-jump! thunk) (set-tick-jump! (fluid-ref %tick) thunk))
