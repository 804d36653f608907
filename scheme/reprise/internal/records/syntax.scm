;;; What `define-record-type' expands to in the user's code.
;;;
;;; As in Guile's SRFI 9, each procedure is a macro that puts its body where it is called.
;;; But the body cannot know where a field is kept, since that depends on the definitions
;;; that this process has seen, and on those to come.  So a definition also binds:
;;;
;;;   %GETTER-field   the <field> of types.scm that GETTER reads
;;;   %TYPE-shape     a hash of the definition, if its fields are simply the slots, or #f.
;;;                   Code that finds its own hash there uses the slots directly.

(define-module (reprise internal records syntax)
  #:use-module (ice-9 match)
  #:use-module (reprise internal records instances)
  #:use-module (reprise internal records types)
  #:use-module (srfi srfi-1)
  #:use-module (system base ck)
  #:use-module (system syntax)
  #:export (expand-record-definition))

(define-syntax-rule (refuse who object)
  (throw 'wrong-type-arg 'who "Wrong type argument: ~S" (list object) (list object)))

(define-syntax-rule (checking who record type body)
  (if (struct? record)                  ;with `and', Guile would make a closure to refuse
      (if (eq? (struct-vtable record) type) body (refuse who record))
      (refuse who record)))

;; A call in the tail would take the user's line off the stack, and so out of an error.
(define-syntax-rule (in-frame call)
  (values call))

;;; The transformers of the macros that a definition binds.  They build each body as they
;;; expand a call, which gives it the place of the call.

(define (inliner procedure arity make-body)
  "Return a transformer that expands a bare name to PROCEDURE, and a call to what MAKE-BODY
returns for the name and a variable for each of the ARITY arguments."
  (lambda (form)
    (syntax-case form ()
      ((name argument ...)
       (let ((variables (generate-temporaries #'(argument ...))))
         (unless (= (length variables) arity)
           (syntax-violation (syntax->datum #'name) "Wrong number of arguments" form))
         #`((lambda #,variables #,(apply make-body #'name variables)) argument ...)))
      (name (identifier? #'name) procedure))))

(define (constructor-transformer procedure type shape hash specification names)
  (inliner procedure (length (cdr specification))
           (lambda (_ . variables)
             (let ((given (map cons (cdr specification) variables)))
               #`(if (eq? #,shape #,hash)
                     (make-struct/simple
                      #,type #,@(map (lambda (name) (assq-ref given name)) names) #f)
                     (construct #,type '#,(datum->syntax type specification)
                                #,@variables))))))

(define (predicate-transformer procedure type)
  (inliner procedure 1
           (lambda (_ object)
             #`(and (struct? #,object) (eq? (struct-vtable #,object) #,type)))))

(define (getter-transformer procedure type shape hash slot field copier)
  (define inline
    (inliner procedure 1
             (lambda (name record)
               #`(checking #,name #,record #,type
                           (if (eq? #,shape #,hash)
                               (struct-ref #,record #,slot)
                               (in-frame (instance-ref #,record #,field)))))))
  (lambda (form)
    (syntax-case form ()
      ((_ (on-error _) question stack)  ;what Guile's `set-fields' asks of a getter
       (eq? (syntax->datum #'on-error) '%%on-error)
       #`(ck stack '#,(match (syntax->datum #'question)
                        ('%%type type)
                        ('%%index #`(field-position #,field))
                        ('%%copier copier))))
      (_ (inline form)))))

(define (setter-transformer procedure type shape hash slot field)
  (inliner procedure 2
           (lambda (name record value)
             #`(checking #,name #,record #,type
                         (if (eq? #,shape #,hash)
                             (struct-set! #,record #,slot #,value)
                             (in-frame (instance-set! #,record #,field #,value)))))))

(define (functional-setter-transformer procedure getter copier)
  (inliner procedure 2
           (lambda (name record value) #`(#,copier #,name #,record (#,getter #,value)))))

(define (copier-transformer type shape hash getters fields)
  "Return the transformer by which `set-fields' copies a record with some fields changed."
  (lambda (form)
    (define (position getter)
      (or (list-index (lambda (other) (free-identifier=? getter other)) getters)
          (syntax-violation 'set-fields "unknown getter" form getter)))
    (syntax-case form ()
      ((_ who record (getter expression) ...) ;for WHO, `set-fields' gives #t
       (let* ((positions (map position #'(getter ...)))
              (variables (generate-temporaries positions))
              (changes (sort (zip positions variables #'(expression ...))
                             (lambda (a b) (< (car a) (car b))))))
         (define (initial slot)
           (match (assv slot changes)
             ((_ variable _) variable)
             (#f #`(struct-ref record #,slot))))
         #`(checking
            #,(if (identifier? #'who) #'who #'set-fields) record #,type
            (let #,(map cdr changes)
              (if (eq? #,shape #,hash)
                  (make-struct/simple #,type #,@(map initial (iota (length fields))) #f)
                  (in-frame
                   (copy-with record
                              (list #,@(map (lambda (at) (list-ref fields at)) positions))
                              (list #,@variables)))))))))))

;;; The definition.

(define-syntax type-named
  (lambda (form)
    "Expand to the type for the variable NAME, which is known by now to be local or not."
    (syntax-case form ()
      ((_ name fields constructor procedure)
       (call-with-values (lambda () (syntax-local-binding #'name))
         (match-lambda*
           (('global (symbol . module))
            #`(define-type! '#,(datum->syntax #'name (list module symbol))
                            'name fields constructor procedure print-record))
           (_ #'(make-local-type 'name fields constructor))))))))

(define (hidden name suffix)
  (datum->syntax name (symbol-append '% (syntax->datum name) '- suffix)))

(define (quoted identifier)
  #`(quote-syntax #,identifier))

(define (inlined name formals make-transformer . arguments)
  "Return the definitions of NAME, as the macro that MAKE-TRANSFORMER makes of ARGUMENTS,
and of the procedure that it stands for where it is not called."
  (let ((procedure (hidden name 'procedure)))
    #`((define-syntax #,name (#,make-transformer #,(quoted procedure) #,@arguments))
       (define (#,procedure #,@formals) (#,name #,@formals)))))

(define (definitions immutable? type constructor predicate specifications)
  (define names (map first specifications))
  (define getters (map second specifications))
  (define shape (hidden type 'shape))
  (define copier (hidden type 'copier))
  (define hash
    (string-hash (object->string (syntax->datum (cons constructor specifications)))
                 most-positive-fixnum))
  (define (field-of getter) (hidden getter 'field))
  (define slots (iota (length names)))
  (define (define-getter getter name slot)
    #`((define #,(field-of getter) (type-field #,type '#,name))
       #,@(inlined getter #'(record) #'getter-transformer
                   (quoted type) (quoted shape) hash slot (quoted (field-of getter))
                   (quoted copier))))
  (define (define-setter specification slot)
    (match specification
      ((_ getter) '())
      ((_ getter setter)
       (if immutable?
           (inlined setter #'(record value) #'functional-setter-transformer
                    (quoted getter) (quoted copier))
           (inlined setter #'(record value) #'setter-transformer
                    (quoted type) (quoted shape) hash slot (quoted (field-of getter)))))))
  #`(begin
      #,@(inlined (car constructor) (generate-temporaries (cdr constructor))
                  #'constructor-transformer
                  (quoted type) (quoted shape) hash #`'#,constructor #`'#,names)
      (define #,type
        (type-named #,type '#,names '#,constructor #,(hidden (car constructor) 'procedure)))
      (define #,shape (and (fields-in-first-slots? #,type) #,hash))
      #,@(inlined predicate #'(object) #'predicate-transformer (quoted type))
      #,@(append-map define-getter getters names slots)
      (define-syntax #,copier
        (copier-transformer #,(quoted type) #,(quoted shape) #,hash
                            (list #,@(map quoted getters))
                            (list #,@(map (compose quoted field-of) getters))))
      #,@(append-map define-setter specifications slots)))

(define (expand-record-definition form immutable?)
  "Return the expansion of FORM, a definition of a record type, or #f if it is malformed."
  (syntax-case form ()
    ((keyword type (constructor argument ...) predicate (name accessor ...) ...)
     (and (every identifier?
                 #'(type constructor argument ... predicate name ... accessor ... ...))
          (every (lambda (accessors) (<= 1 (length accessors) 2)) #'((accessor ...) ...))
          (lset<= eq? (syntax->datum #'(argument ...)) (syntax->datum #'(name ...))))
     (let ((check-distinct
            (lambda (names)
              (pair-for-each (match-lambda
                               ((name . rest)
                                (when (memq (syntax->datum name) (syntax->datum rest))
                                  (syntax-violation (syntax->datum #'keyword)
                                                    "duplicate field" form name))))
                             names))))
       (check-distinct #'(name ...))
       (check-distinct #'(argument ...))
       (definitions immutable? #'type #'(constructor argument ...) #'predicate
                    #'((name accessor ...) ...))))
    (_ #f)))
