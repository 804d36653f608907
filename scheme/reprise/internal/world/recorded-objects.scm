;;; The objects of operations, as the journal has them.  A replay makes its own objects, so
;;; each is a graph, with paths for the parts that were in the world.

(define-module (reprise internal world recorded-objects)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal objects graph)
  #:use-module (reprise internal objects kinds)
  #:use-module (reprise internal world held)
  #:use-module (srfi srfi-1)
  #:export (describe-objects!
            as-recorded
            as-replayed))

(define graphs (make-weak-key-hash-table)) ;by reference

(define* (describe-objects! operation #:optional (locate locate))
  "Note where the objects of OPERATION are, just before it is performed.  Return true if it
has any."
  (let ((references (if (forked?) '() (references-in operation))))
    (for-each (lambda (reference)
                (hashq-set! graphs reference
                            (call-untimed
                             (lambda ()
                               (objects->graph (list (%referent reference)) locate)))))
              references)
    (pair? references)))

(define (map-references procedure datum)
  (let convert ((datum datum))
    (cond ((pair? datum)
           (let loop ((rest datum) (items '()))
             (if (pair? rest)
                 (loop (cdr rest) (cons (convert (car rest)) items))
                 (append-reverse! items (convert rest)))))
          ((and (not (scalar? datum)) (%reference? datum)) (procedure datum))
          (else datum))))

(define (as-recorded item)
  "Return the journal's ITEM with graphs in the place of its objects."
  (if (null? (references-in item))
      item
      (map-references (lambda (reference)
                        (cond ((%written? reference) reference)
                              ((hashq-ref graphs reference)
                               => (lambda (graph) (%written (cons #:graph graph))))
                              (else (describe-objects! reference) (as-recorded reference))))
                      item)))

(define (as-replayed item)
  "Return ITEM, of a recording, with objects of this world's in the place of its graphs."
  (map-references (lambda (reference)
                    (match (%referent reference)
                      ((#:graph . graph) (%shared (car (graph->objects graph find-root))))
                      (_ reference)))
                  item))
