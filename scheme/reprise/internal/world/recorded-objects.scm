;;; Objects as a recording has them.  A replay makes its own, so those of its first world
;;; are a graph.  So is each of an operation's, with paths for the parts that were in the
;;; world.

(define-module (reprise internal world recorded-objects)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal objects graph)
  #:use-module (reprise internal objects kinds)
  #:use-module (reprise internal objects paths)
  #:use-module (reprise internal objects promises)
  #:use-module (reprise internal tracking variables)
  #:use-module (reprise internal world held)
  #:use-module (srfi srfi-1)
  #:export (unforced-promises
            contents-graph
            item-graphs
            describe-objects!
            as-recorded
            as-replayed))

;;; The first world.

(define most-parts 100000)

(define (unforced-promises)
  "Return a table from the world's and the code's promises that are unforced, to their
thunks.  No rewind unforces one, so a recording has to note them as it starts."
  (define thunks (make-hash-table))
  (define index (make-index))
  (define waiting
    (list (list->vector (append (%held-objects) (map global-variable (user-variables))))))
  (define (note! object)                ;once for each, as it is then in the index
    (when (promise-family object)
      (for-each (match-lambda
                  ((slot . content) (set! waiting (cons content waiting))
                                    (when (eq? slot 'thunk)
                                      (hashq-set! thunks object content))))
                (promise-slots object)))
    #f)
  (define (walk!)
    (match waiting
      (() #t)
      ((next . rest) (set! waiting rest)
                     (index-add! index next #f #f #:limit most-parts #:skip? note!)
                     (walk!))))
  (call-untimed (lambda () (catch 'too-many-objects walk! noop)))
  thunks)

(define (forced-promises code thunk-of)
  "Return the promises in CODE, an index, that a replay must find forced.  It can force
again one whose value cannot be saved, such as a font, unless play has changed that value."
  (define (to-be-saved? promise)
    (define played? #f)
    (define (locate object)
      (set! played? (or played? (object-changed? object)))
      (index-ref code object))
    (match (promise-slots promise)
      ((('value . value))
       (or (null? (graph-losses (objects->graph (list value) locate #:thunk-of thunk-of)))
           played?))
      (_ #f)))
  (filter (lambda (object)
            (and (promise-family object) (not (thunk-of object)) (to-be-saved? object)))
          (map entry-object (index-entries code))))

(define (contents-graph contents thunks)
  "Return the graph of the objects in CONTENTS, which are the world's, and of its changes to
the code's; or #f if there are none.  THUNKS is from `unforced-promises', or is #f."
  (define (thunk-of promise) (and thunks (hashq-ref thunks promise)))
  (let* ((objects (map %referent (references-in contents)))
         (code (code-index))
         (changed (append (map entry-object
                               (filter differs-from-code? (changed-entries code)))
                          (forced-promises code thunk-of))))
    (and (or (pair? objects) (pair? changed))
         (objects->graph objects (lambda (object) (index-ref code object)) #:changed changed
                         #:whole? #t #:thunk-of thunk-of #:holder holder-of))))

;;; Operations.

(define graphs (make-weak-key-hash-table)) ;by reference

(define* (describe-objects! operation #:optional (locate locate))
  "Note where the objects of OPERATION are, just before it is performed.  Return true if it
has any."
  (define (holder _)
    (simple-format #f "an edit after tick ~a" (%world-tick #f)))
  (let ((references (if (forked?) '() (references-in operation))))
    (for-each (lambda (reference)
                (hashq-set! graphs reference
                            (call-untimed
                             (lambda ()
                               (objects->graph (list (%referent reference)) locate
                                               #:holder holder)))))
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

(define (item-graphs item)
  "Return the graphs in ITEM, of a recording."
  (let search ((datum item) (found '()))
    (cond ((pair? datum) (search (cdr datum) (search (car datum) found)))
          ((and (not (scalar? datum)) (%reference? datum))
           (match (%referent datum)
             ((#:graph . graph) (cons graph found))
             (_ found)))
          (else found))))

(define (as-replayed item)
  "Return ITEM, of a recording, with objects of this world's in the place of its graphs."
  (map-references (lambda (reference)
                    (match (%referent reference)
                      ((#:graph . graph) (%shared (car (graph->objects graph find-root))))
                      (_ reference)))
                  item))
