;;; Copies of objects as they were when an index (paths.scm) was made of them.  Only what
;;; has changed since is copied, with what leads to that: the rest keeps its identity.

(define-module (reprise internal objects earlier)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal objects kinds)
  #:use-module (reprise internal objects paths)
  #:use-module (srfi srfi-1)
  #:export (as-indexed))

(define (changed? entry)
  (let ((shape (entry-shape entry)))
    (and shape (not (same-contents? (entry-contents entry)
                                    (object-contents (entry-object entry) shape))))))

(define (entries-to-copy object index known)
  "Return the entries that OBJECT leads to, and that lead to a change.  In the table KNOWN,
have the objects of the others stand for themselves."
  (define holders (make-hash-table))    ;object → the entries that hold it
  (define found '())
  (define (copy! entry)
    (let ((object (entry-object entry)))
      (when (eq? object (hashq-ref known object))
        (hashq-remove! known object)
        (set! found (cons entry found))
        (for-each copy! (hashq-ref holders object '())))))
  (let loop ((waiting (list (cons #f object))) (differing '()))
    (match waiting
      (() (for-each copy! differing)
          found)
      (((holder . object) . waiting)
       (when holder
         (hashq-set! holders object (cons holder (hashq-ref holders object '()))))
       (match (hashq-ref known object)
         (#f (let ((entry (index-ref index object)))
               (hashq-set! known object object)
               (for-each-link (lambda (_ child) (set! waiting (acons entry child waiting)))
                              (entry-shape entry) (entry-contents entry))
               (loop waiting (if (changed? entry) (cons entry differing) differing))))
         (old (loop waiting (if (eq? old object) differing (cons holder differing)))))))))

(define (as-indexed object index known)
  "Return OBJECT as INDEX has it.  KNOWN is a table of the answers so far, which this adds
to."
  (define (old-contents entry)
    (match (entry-contents entry)
      ((? pair? slots)
       (map (match-lambda ((edge . value) (cons (if (table? entry) (old edge) edge)
                                                (old value))))
            slots))
      (contents contents)))
  (define (table? entry) (eq? (car (entry-shape entry)) 'table))
  (define (old object)
    (cond ((scalar? object) object)
          ((hashq-ref known object))
          (else (let ((entry (index-ref index object)))
                  (hashq-set! known object
                              (or (assemble (entry-shape entry)
                                            (lambda () (old-contents entry)))
                                  (refuse entry)))))))
  (define (refuse entry)
    (hash-clear! known)
    (fail "`previous' cannot copy a ~a, and this one has changed in this tick; keep what \
the rule needs of it in a field" (car (entry-shape entry))))
  (define (blank! entry)
    (and=> (if (equal? (entry-shape entry) '(struct #f)) ;whose type has no name
               (make-struct/no-tail (struct-vtable (entry-object entry)))
               (make-blank (entry-shape entry)))
           (lambda (blank) (hashq-set! known (entry-object entry) blank))))
  (define (fill! entry)
    (fill-object! (old (entry-object entry)) (entry-shape entry) (old-contents entry)))
  (or (hashq-ref known object)
      (with-writer untracked-writer
        (let ((entries (filter blank! (entries-to-copy object index known))))
          (for-each fill! (remove table? entries))
          (for-each fill! (filter table? entries)) ;whose keys have to be whole
          (old object)))))
