;;; Undoing a fork's changes to code: the top-level variables that are not the world's, and
;;; the objects that they lead to.  engine/guile/loans.c keeps the old contents.

(define-module (reprise internal world loans)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal objects paths)
  #:export (call-lending))

;; The pairs that `hash-get-handle' gives are in no index.  This is #f, or a pair of the
;; index's count of updates and of a table of those pairs.
(define handles #f)

(define (table-handles index)
  (let ((found (make-hash-table)))
    (for-each (lambda (entry)
                (when (hash-table? (and (entry-shape entry) (entry-object entry)))
                  (hash-for-each-handle (lambda (handle) (hashq-set! found handle #t))
                                        (entry-object entry))))
              (index-entries index))
    found))

(define (handle-in? index updates pair)
  (unless (and handles (= (car handles) updates))
    (set! handles (cons updates (call-untimed (lambda () (table-handles index))))))
  (hashq-ref (cdr handles) pair))

(define (call-lending thunk)
  "Call THUNK, which makes a fork and leaves it, and then put back the code that it
changed."
  (define index #f)                     ;these are worked out before the first change
  (define was-code? #f)
  (define updates #f)
  (define (lendable? object top-level?)
    (unless was-code?
      (set! index (call-untimed code-index))
      (set! was-code? (member-so-far index))
      (set! updates (code-index-updates)))
    (or top-level? (was-code? object)
        (and (pair? object) (handle-in? index updates object))))
  (define (note-returned! loan)
    (match loan
      ((object . put-back?)
       ;; The index has seen nothing of the fork, unless it was brought up to date there.
       (set-stale! object (not (and put-back? (eqv? updates (code-index-updates))))))))
  (%open-loans! lendable?)
  (unwind-protect (thunk)
    (for-each note-returned! (%close-loans!))))
