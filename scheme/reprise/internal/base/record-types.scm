;;; SRFI 9's `define-record-type', for the engine's own records.
;;;
;;; Guile's gives each accessor a macro of its own, with several kilobytes of syntax that
;;; have to be relocated when the module is loaded, and scanned by every collection.  Here
;;; the accessors are inlined just the same, by transformers that they all share.
;;;
;;; It is for the top level only.  `set-fields' needs Guile's own records.

(define-module (reprise internal base record-types)
  #:use-module ((srfi srfi-1) #:select (append-map))
  #:export (define-record-type))

(define (inliner name procedure)
  "Return a transformer that puts the `lambda' from the thunk PROCEDURE in place of NAME."
  (lambda (form)
    (syntax-case (cons form (procedure)) ()
      (((_ argument ...) . (lambda formals body))
       (if (= (length #'(argument ...)) (length #'formals))
           #'((lambda formals body) argument ...)
           (syntax-violation name "wrong number of arguments" form)))
      ((_ . (lambda formals body))
       #`(lambda formals #((name . #,(datum->syntax #'here name))) body)))))

(define (quoted datum)
  (datum->syntax #'here datum))

(define (constructor name type fields given)
  (inliner name
           (lambda ()
             (let ((formals (map cons given (generate-temporaries given))))
               #`(lambda #,(map cdr formals)
                   (make-struct/simple #,(quoted type)
                                       #,@(map (lambda (field) (assq-ref formals field))
                                               fields)))))))

(define (predicate name type)
  (inliner name
           (lambda ()
             #`(lambda (object)
                 (and (struct? object) (eq? (struct-vtable object) #,(quoted type)))))))

(define (checked name type record access)
  #`(if (eq? (struct-vtable #,record) #,(quoted type))
        #,access
        (throw 'wrong-type-arg '#,(quoted name) "Wrong type argument: ~S"
               (list #,record) (list #,record))))

(define (getter name type index)
  (inliner name
           (lambda ()
             #`(lambda (record)
                 #,(checked name type #'record #`(struct-ref record #,index))))))

(define (setter name type index)
  (inliner name
           (lambda ()
             #`(lambda (record value)
                 #,(checked name type #'record #`(struct-set! record #,index value))))))

(define-syntax define-record-type
  (lambda (form)
    (syntax-case form ()
      ((_ type (make given ...) type? (field . accessors) ...)
       (with-syntax ((reference (quoted `(@@ ,(module-name (current-module))
                                             ,(syntax->datum #'type)))))
         (define (define-accessors names index)
           (map (lambda (name transformer)
                  #`(define-syntax #,name (#,transformer '#,name 'reference #,index)))
                names (list-head (list #'getter #'setter) (length names))))
         (for-each (lambda (name)
                     (unless (memq (syntax->datum name) (syntax->datum #'(field ...)))
                       (syntax-violation 'define-record-type "no such field" form name)))
                   #'(given ...))
         #`(begin
             (define type (make-record-type 'type '(field ...)))
             (define-syntax make (constructor 'make 'reference '(field ...) '(given ...)))
             (define-syntax type? (predicate 'type? 'reference))
             #,@(append-map (lambda (names index)
                              (define-accessors (syntax-case names ()
                                                  ((name ...) #'(name ...)))
                                index))
                            #'(accessors ...) (iota (length #'(field ...))))))))))
