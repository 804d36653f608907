;;; Named procedures: those that the user defines at the top level, and those of libraries
;;; that the user's code uses as values.  The world holds them, and a file names them.
;;;
;;; One that is redefined stays the same object and takes the new code.  So whatever has
;;; stored it follows, at no cost to its calls.

(define-module (reprise internal tracking procedures)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal tracking variables)
  #:export (defined-procedure
            note-imports!
            procedure-key
            procedure-for-key
            procedure-version))

;; A key is a list of the name of a module and of a variable in it.  These are weak for
;; their locks.
(define keys (make-weak-key-hash-table))
(define versions (make-weak-key-hash-table))
(define procedures (make-weak-value-hash-table))

(define (procedure-key procedure)
  (hashq-ref keys procedure))

(define (procedure-for-key key)
  (hash-ref procedures key))

(define (procedure-version procedure)
  "Return a variable whose value changes whenever the code of PROCEDURE does, or #f."
  (hashq-ref versions procedure))

(define (name! key procedure)
  (hashq-set! keys procedure key)
  (hash-set! procedures key procedure))

(define (exchange-code! old new)
  (and (%swap-code! old new)
       (let ((version (procedure-version old)))
         (variable-set! version (+ (variable-ref version) 1)))))

(define (defined-procedure key new)
  "Return what the variable of KEY is to hold, now that it is defined as the lambda NEW."
  (let ((old (procedure-for-key key)))
    (cond ((and old (procedure-version old) (exchange-code! old new))
           (undo-if-load-fails (lambda () (exchange-code! old new)))
           (defined-value key old))
          (else (when old
                  (undo-if-load-fails (lambda () (name! key old))))
                (name! key new)
                (hashq-set! versions new (make-variable 0))
                (defined-value key new)))))

(define (note-imports! keys)
  "Note that the user's code has as values the procedures of KEYS.  A file can name no other
procedure of a library, and so cannot make a game call one."
  (for-each (match-lambda
              ((and key (module name))
               (let ((procedure (module-ref (resolve-module module #f) name #f)))
                 (when (procedure? procedure)
                   (name! key procedure)))))
            keys))
