;;; Intrinsics for queries.  One whose components are known is a constant, and so are its
;;; parts.  Its loop, or its test of one entity, is then native, with the body inlined.

(define-module (reprise internal compiler queries)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler calls)
  #:use-module (reprise internal compiler fields)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal compiler values)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (query-value
            query-handlers))

(define (query-value roles owners)
  "Return the query of ROLES and the values OWNERS, or #f if it is not known."
  (and (every (lambda (owner) (or (not (value-datum owner)) (known-owner owner owner?)))
              owners)
       (false-if-exception (known-value (make-query roles (map value-datum owners))))))

(define (of-query procedure)
  (match-lambda*
    ((_ (= value-datum (? query? query)) (? known? operands) ...)
     (known-value (apply procedure query (map value-datum operands))))
    (_ #f)))

(define (components-of schemas)
  (map (lambda (schema)
         (find (lambda (handle) (eq? (schema-of handle) schema))
               (map definition-handle (definitions 'component))))
       (value-datum schemas)))

(define (for-each-match! invoke with without visit)
  (define loop (new-variable 'loop "rp_loop"))
  (define cursor (new-variable 'at "rp_cursor"))
  (define label (next-number!))
  (define (make-query) (%make-native-query (value-datum with) (value-datum without)))
  (emit! 'set loop `(rp_open_loop cx ,(linked make-query)))
  (emit! 'label label)
  (emit! 'do `(rp_poll cx ,(current-site)))
  (receive (statements _)
      (capture (lambda ()
                 (emit! 'set cursor `(rp_loop_cursor ,loop))
                 (let ((entity (compute! (type fixnum) `(rp_cursor_entity ,cursor))))
                   (invoke visit (list (with-cursor entity cursor)) 'effect))
                 (emit! 'goto label)))
    (emit! 'if `(rp_next cx (address ,loop)) statements '()))
  (emit! 'do `(rp_close_loop cx ,loop))
  unspecified)

(define (call-if-match! invoke entity with without visit)
  (define cursor (locate! entity))
  (define (lacks component)
    (match (has-test cursor component) (#t #f) (test `(! ,test))))
  (define (visit!)
    (invoke visit
            (list (with-cursor (narrow! entity (type fixnum)) cursor))
            'result))
  (define (visit-in-query!)
    (emit! 'do '(rp_open_query cx))
    (let ((result (visit!)))
      (emit! 'do '(rp_close_query cx))
      result))
  (branch (apply all-of
                 (and (overlaps? (value-type entity) (type fixnum))
                      (or (list? cursor) `(rp_is_alive ,cursor)))
                 (append (map (lambda (component) (has-test cursor component))
                              (components-of with))
                         (map lacks (components-of without))))
          (if (kernel?) visit! visit-in-query!)
          (const (known-value #f))))

(define query-handlers
  `((,make-query . ,(match-lambda*
                      ((_ (? known? roles) (= list-items (? list? owners)))
                       (query-value (value-datum roles) owners))
                      (_ #f)))
    (,struct? . ,(of-query struct?))
    (,struct-vtable . ,(of-query struct-vtable))
    (,struct-ref . ,(of-query struct-ref))
    (,%for-each-match . ,(match-lambda*
                           ((invoke (? known? with) (? known? without) visit)
                            (for-each-match! invoke with without visit))
                           (_ #f)))
    (,%call-if-match . ,(match-lambda*
                          ((invoke entity (? known? with) (? known? without) visit)
                           (call-if-match! invoke entity with without visit))
                          (_ #f)))))
