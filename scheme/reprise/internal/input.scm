;;; The keyboard and the mouse, as a tick sees it.

(define-module (reprise internal input)
  #:use-module (ice-9 match)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal journal)
  #:use-module (reprise internal phase)
  #:export (key-down?
            key-pressed?
            press-key!
            release-key!
            mouse-position
            move-mouse!
            take-input!))

(define keys
  (let ((table (make-hash-table)))
    (for-each (lambda (key) (hashq-set! table key key)) (%key-names))
    table))

(define (checked key)
  (or (hashq-ref keys key)
      (fail "~s is not the name of a key~a" key (suggestion key (%key-names)))))

(define (key-down? key)
  "Return true if KEY, a symbol such as `space', is held in this tick."
  (%ledger-ref %keys-down (checked key)))

(define (key-pressed? key)
  "Return true if KEY went down for this tick, even if it has come up again."
  (%ledger-ref %keys-pressed (checked key)))

(define (mouse-position)
  "Return the x and the y of the mouse in this tick, as two values."
  (apply values (or (%ledger-ref %mouse 'position) '(0 0))))

(define (send! name value)
  (if (and (editing?) (not (forked?)) (or (replaying?) (pair? (waiting-input))))
      (queue-input! name value)
      (happen! (list 'input name value)))
  *unspecified*)

(define (press-key! key)
  "Press KEY for the next tick, and hold it until `release-key!'."
  (send! (checked key) #t))

(define (release-key! key)
  "Let go of KEY for the next tick."
  (send! (checked key) #f))

(define (move-mouse! x y)
  "Put the mouse at X, Y for the next tick."
  (unless (and (real? x) (real? y))
    (fail "the mouse is at two real numbers, not ~s and ~s" x y))
  (send! 'mouse (list x y)))

(define (take-input!)
  "Make the input that is queued that of the tick now beginning.  A key's value is #t,
#f, or `held' for one that is down but was pressed in some other time."
  (%ledger-trim! %keys-pressed 0)
  (for-each (match-lambda
              (('mouse . position) (%ledger-put! %mouse 'position position))
              ((key . state)
               (when (and (eq? state #t) (not (%ledger-ref %keys-down key)))
                 (%ledger-put! %keys-pressed key #t))
               (%ledger-put! %keys-down key (->bool state))))
            (%ledger-entries %queued-input #f))
  (%ledger-trim! %queued-input 0))
