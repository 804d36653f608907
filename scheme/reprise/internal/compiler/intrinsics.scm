;;; Intrinsics: procedures, such as `values' and `field-ref', whose calls the compiler
;;; replaces with code of its own.  Here are the handlers of those that make or use virtual
;;; values, and the list of the files that have the rest.
;;;
;;; A handler takes the operands, and before them INVOKE, by which it can call one of those.
;;; That takes a value, a list of values, and for what becomes of its own `tail', `effect',
;;; `result', `value' for the first alone, or `wound' for an effect in a dynamic extent.
;;; The handler returns a value; or #f, having done nothing, to have the procedure called.

(define-module (reprise internal compiler intrinsics)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler calls)
  #:use-module (reprise internal compiler events)
  #:use-module (reprise internal compiler fields)
  #:use-module (reprise internal compiler hints)
  #:use-module (reprise internal compiler inputs)
  #:use-module (reprise internal compiler instructions)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler prelude)
  #:use-module (reprise internal compiler primitives)
  #:use-module (reprise internal compiler queries)
  #:use-module (reprise internal compiler scripts)
  #:use-module (reprise internal compiler spatial)
  #:use-module (reprise internal compiler spawning)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal compiler values)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal world components)
  #:export (apply-intrinsic!))

(define (on-virtual-list proceed)
  (match-lambda*
    ((_ (= (lambda (value) (virtual-content value 'list)) (path . items)))
     (proceed path items))
    (_ #f)))

(define (allocate! kind operation items . leading)
  (needs-routine!)
  (let ((words (map-in-order word! (append leading items))))
    (compute! kind `(,operation cx ,(current-site) ,(length words) (words ,@words)))))

(define (touch-element! site vector index)
  (define (unless-logged index)
    (branch `(rp_is_logged cx ,(word! vector) ,(value-code index))
            (const unspecified)
            (lambda () (emit! 'rare) (call-for-value! %touch-page! site vector index))))
  (needs-routine!)
  (branch (type-test index (type fixnum)) ;or else the change itself is refused
          (lambda () (unless-logged (narrow! index (type fixnum))))
          (const unspecified)))

(define (with-draw-state primitive)
  "Return the handler for PRIMITIVE, which calls its last operand.  Given #f for that, it
leaves its dynamic extent open."
  (match-lambda*
    ((invoke operands ... (? (lambda (value) (virtual-content value 'closure)) thunk))
     (apply call-for-value! primitive (append operands (list (known-value #f))))
     (invoke thunk '() 'wound)
     (emit! 'do `(rp_unwind cx ,(current-site)))
     unspecified)
    (_ #f)))

;; In compiled code, `values' and `apply' are not the procedures that have those names.
(define intrinsics
  `((,(primitive-named 'values) . ,(lambda (_ . items) (tuple items)))
    (,list . ,(lambda (_ . items) (virtual-list items (current-path))))
    (,make-prompt-tag . ,(lambda (_ . stem)
                           (virtual-list (if (null? stem)
                                             (list (known-value "prompt"))
                                             stem)
                                         (current-path))))
    (,car . ,(on-virtual-list (lambda (path items) (car items))))
    (,cdr . ,(on-virtual-list (lambda (path items) (virtual-list (cdr items) path))))
    (,length . ,(on-virtual-list (lambda (path items) (known-value (length items)))))
    (,list? . ,(on-virtual-list (lambda (path items) (known-value #t))))
    (,(primitive-named 'apply)
     . ,(match-lambda*
          ((invoke operator items ... (= list-items (? list? more)))
           (invoke operator (append items more) 'tail))
          ((invoke (and operator (= value-datum (? folding?))) items)
           (invoke (known-value apply-folding) (list operator items) 'tail))
          (_ #f)))
    (,procedure? . ,(match-lambda*
                      ((_ value) (and (or (virtual-content value 'closure)
                                          (procedure? (value-datum value)))
                                      (known-value #t)))
                      (_ #f)))
    (,vector . ,(lambda (_ . items) (allocate! (type object) 'rp_new_vector items)))
    (,make-struct/simple . ,(match-lambda*
                              ((_ vtable . items)
                               (allocate! (type object) 'rp_struct items vtable))
                              (_ #f)))
    (,%touch-element! . ,(lambda (_ site vector number index)
                           (touch-element! site vector index)))
    ,@(map (lambda (primitive) (cons primitive (with-draw-state primitive)))
           (list %with-camera %with-transform %with-clip %with-blend %with-mask %with-shader
                 %with-target))
    (,reverse-own! . ,(lambda (_ items)
                        (needs-routine!)
                        (compute! (type pair null) `(rp_reverse_own ,(word! items)))))
    (,in-native-code? . ,(lambda (_) (known-value #t)))
    (,leave-kernel! . ,(lambda (_) (if (kernel?) (slowly! #f (type)) unspecified)))
    (,refuse . ,(lambda (_ . operands)
                  (slowly! (lambda () (call! (known-value refuse) operands)) (type))))))

(define tables
  (list intrinsics field-handlers query-handlers spawning-handlers spatial-handlers
        event-handlers script-handlers))

(define (apply-intrinsic! procedure invoke operands)
  "Return the values of PROCEDURE on OPERANDS, or #f."
  (match (or (or-map (lambda (table) (assq-ref table procedure)) tables)
             (reading-handler procedure))
    (#f (cond ((component? procedure) (make-part! procedure operands))
              ((handle-of? 'event procedure) (make-event! procedure operands))
              (else #f)))
    (handler (apply handler invoke operands))))
