;;; Intrinsics for events.  One that is made only to be emitted is virtual.

(define-module (reprise internal compiler events)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler arguments)
  #:use-module (reprise internal compiler calls)
  #:use-module (reprise internal compiler fields)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal compiler values)
  #:use-module (reprise internal definitions handles)
  #:use-module ((reprise internal gameplay events)
                #:select (event-field-names (emit! . emit-in-game!)))
  #:use-module (reprise internal world xy)
  #:use-module (srfi srfi-1)
  #:export (make-event!
            event-handlers))

(define (make-event! event operands)
  "Return a virtual event of the type EVENT, whose content is that and an alist of its
fields; or #f if OPERANDS are not known to name those."
  (define path (current-path))
  (define (real-event)
    (as-promised! (call! (known-value event) operands) (type object)))
  (define (realize)
    (call-on-last-use (const #t) (lambda () (learn! path 'escapes? #t)))
    (real-event))
  (define spread
    (match-lambda
      ((#:xy . (? (lambda (value) (within? (value-type value) (type complex))) vector))
       (=> otherwise)
       (if (has-xy? (event-field-names event))
           (map (lambda (name operation)
                  (cons name (compute! (type flonum) (list operation (value-code vector)))))
                '(x y) '(rp_x rp_y))
           (otherwise)))
      ((keyword . value) (acons (keyword->symbol keyword) value '()))))
  (let ((fields (and (known-owner (known-value event) handle?)
                     (and=> (keyword-operands operands)
                            (lambda (given) (append-map spread given))))))
    (and fields
         (not (fact path 'escapes?))
         (lset<= eq? (map car fields) (event-field-names event))
         (= (length fields) (length (delete-duplicates (map car fields) eq?)))
         (virtual (type object) 'event (cons event fields) realize))))

(define (emit-event! event fields)
  (let* ((names (filter (lambda (name) (assq name fields)) (event-field-names event)))
         (site (linked (lambda () (%make-emit-site (handle-name event) names))))
         (anys (map-in-order (lambda (name) (kept-any! (assq-ref fields name))) names)))
    (emit! 'do `(rp_emit_event cx ,(current-site) ,site ,(length anys) (anys ,@anys)))
    unspecified))

(define event-handlers
  `((,emit-in-game!
     . ,(match-lambda*
          ((_ (= (lambda (value) (virtual-content value 'event)) (event . fields)))
           (and (not (read-only-pass?)) (emit-event! event fields)))
          (_ #f)))))
