;;; The names that the user's top-level variables give to objects.  A variable that is the
;;; world's names what it starts with.

(define-module (reprise internal objects names)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal records types)
  #:use-module (reprise internal tracking closures)
  #:use-module (reprise internal tracking procedures)
  #:use-module (reprise internal tracking variables)
  #:export (object-key
            key->object
            key-named
            found-again?))

(define-record-type <names>
  (make-names stamp by-object by-name)
  names?
  (stamp names-stamp)
  (by-object names-by-object)
  (by-name names-by-name))

(define cache (make-names #f #f #f))

(define (names)
  (let ((stamp (cons (definition-count) (%edit-count))))
    (unless (equal? stamp (names-stamp cache))
      (let ((by-object (make-hash-table))
            (by-name (make-hash-table)))
        (for-each (lambda (global)
                    (hashq-create-handle! by-object (initial-value (global-variable global))
                                          (global-key global))
                    (hashq-create-handle! by-name (global-name global) (global-key global)))
                  (user-variables))
        (set! cache (make-names stamp by-object by-name))))
    cache))

(define (object-key object)
  "Return a list of the names of a module and of the first variable that has OBJECT, or #f."
  (or (procedure-key object) (hashq-ref (names-by-object (names)) object)))

(define (key->object key)
  (or (and=> (user-variable key) initial-value) (procedure-for-key key)))

(define (key-named name)
  "Return the key of the first variable that has NAME, in any of the user's modules; or #f."
  (hashq-ref (names-by-name (names)) name))

(define (found-again? part record)
  "Return true if a recording can hold PART of a value, which is a closure, a snapshot, a
fluid or something weak.  RECORD is the innermost that PART is in, or #f."
  (or (and record (not (type-layout (struct-vtable record)))) ;its library's affair
      (closure? part)
      (object-key part)))
