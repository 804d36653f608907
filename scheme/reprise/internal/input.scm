;;; The keyboard, as a tick sees it.

(define-module (reprise internal input)
  #:use-module (ice-9 match)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:export (key-down?
            key-pressed?
            press-key!
            release-key!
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

(define (press-key! key)
  "Press KEY for the next tick, and hold it until `release-key!'."
  (%ledger-append! %queued-input (checked key) #t))

(define (release-key! key)
  "Let go of KEY for the next tick."
  (%ledger-append! %queued-input (checked key) #f))

(define (take-input!)
  "Make the input that is queued that of the tick now beginning."
  (%ledger-trim! %keys-pressed 0)
  (for-each (match-lambda
              ((key . down?)
               (when (and down? (not (%ledger-ref %keys-down key)))
                 (%ledger-put! %keys-pressed key #t))
               (%ledger-put! %keys-down key down?)))
            (%ledger-entries %queued-input #f))
  (%ledger-trim! %queued-input 0))
