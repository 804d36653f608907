;;; The presses and releases of a brief freeze, such as a hit-stop.  Code in game time sees
;;; them in the first tick after it.
;;;
;;; The ledger `%time' has them as `kept-input': a list of (TICK HELD? PRESSED RELEASED),
;;; the oldest first.  HELD? says that `set-time-scale!' had frozen that tick, and the last
;;; two are the entries that the ledgers of input had in it.

(define-module (reprise internal gameplay kept-input)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions game-options)
  #:use-module (srfi srfi-1)
  #:export (kept-input
            keep-frozen-input!
            forget-kept-input!))

(define longest-freeze 1/2)             ;seconds; any longer is a pause

(define (stored)
  (or (%ledger-ref %time 'kept-input) '()))

(define (store! ticks)
  (%ledger-put! %time 'kept-input (and (pair? ticks) ticks)))

(define (forget-kept-input!)
  (store! '()))

(define (kept-input ledger)
  "Return the entries of LEDGER, that of presses or of releases, that the running code has
missed in a freeze."
  (let ((ticks (%ledger-ref %time 'kept-input)))
    (if (and ticks (eq? (current-phase) 'tick) (not (real-time?)) (not (frozen?)))
        (append-map (if (eqv? ledger %keys-pressed) third fourth) ticks)
        '())))

(define (keep-frozen-input!)
  "Keep this tick's input, if it is frozen.  `advance-clock!' forgets it once it is seen."
  (let ((before (%ledger-ref %time 'before-freeze)))
    (when before
      (keep-since! before))))

(define (keep-since! before)
  (define now (%world-tick #f))
  (define held? (eqv? (%ledger-ref %time 'scale) 0))
  ;; What was pressed as `set-time-scale!' ended a freeze may have been the cause of that.
  (define ended-freeze?
    (match-lambda ((tick was-held? . _) (and was-held? (not held?) (= tick (- now 1))))))
  (define (this-tick)
    (match (list (%ledger-entries %keys-pressed #f) (%ledger-entries %keys-released #f))
      ((() ()) '())
      (changes (list (cons* now held? changes)))))
  (store! (cond ((not (frozen?)) (remove ended-freeze? (stored)))
                ((or (eqv? (%ledger-ref %modes 'scale) 0)
                     (> (- now before) (seconds longest-freeze)))
                 '())
                (else (append (remove ended-freeze? (stored)) (this-tick))))))
