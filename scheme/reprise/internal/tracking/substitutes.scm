;;; What the user's code gets in place of those of Guile's procedures that make procedures
;;; or lists, whose changes no barrier before the call could see.

(define-module (reprise internal tracking substitutes)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal tracking barriers)
  #:use-module (reprise internal tracking closures)
  #:use-module (reprise internal tracking mutators)
  #:use-module ((srfi srfi-1) #:select (append-map))
  #:replace (make-parameter
             make-object-property
             record-modifier
             setter
             const
             negate
             compose)
  #:export (record-mutator
            random-source-make-integers
            random-source-make-reals
            append-map!
            closure-maker
            parameter-box))

;;; Parameters.  The value that no `parameterize' has replaced is in a variable, and the
;;; fluid then holds that variable.

(define boxes (make-weak-key-hash-table))

(define (parameter-box parameter)
  "Return the variable that has the outermost value of PARAMETER, if it is the user's."
  (hashq-ref boxes parameter))

(define* (make-parameter value #:optional (convert identity))
  (let* ((box (make-variable (convert value)))
         (fluid (make-fluid box))
         (ref (lambda ()
                (let ((value (fluid-ref fluid)))
                  (if (eq? value box) (variable-ref box) value))))
         (parameter (make-struct/no-tail
                     <parameter>
                     (case-lambda
                       (() (ref))
                       ((value) (let ((old (ref)) (new (convert value)))
                                  (cond ((eq? (fluid-ref fluid) box)
                                         (%touch-variable! #f box)
                                         (variable-set! box new))
                                        (else (fluid-set! fluid new)))
                                  old)))
                     fluid convert)))
    (hashq-set! boxes parameter box)
    parameter))

;;; Setters.

(define by-set! '(set! . #f))           ;a site

(define (make-object-property)
  (let ((property ((@ (guile) make-object-property))))
    (make-procedure-with-setter
     property
     (with-barriers ((@ (guile) setter) property) '((refuse-in-tick! '"a property"))
                    by-set!))))

(define (record-modifier type field)
  (with-barriers ((@ (guile) record-modifier) type field) '((%touch! 0)) #f))

(define (record-mutator type field)
  (with-barriers ((module-ref (resolve-interface '(rnrs records procedural))
                              'record-mutator)
                  type field)
                 '((%touch! 0)) #f))

(define known (delay (known-procedures)))

(define (nested-accessor? procedure)
  "Return true if PROCEDURE is one of SRFI 17's, such as `cadr', whose setter is its own."
  (match (procedure-name procedure)
    ((? symbol? (= symbol->string name))
     (and (string-prefix? "c" name) (string-suffix? "r" name) (> (string-length name) 3)
          (string-every (char-set #\a #\d) name 1 (- (string-length name) 1))))
    (_ #f)))

(define setters (make-weak-key-hash-table)) ;with their barriers, by the originals

(define (setter procedure)
  (let ((original ((@ (guile) setter) procedure)))
    (or (hashq-ref setters original)
        (match (hashq-ref (force known) original)
          ((barriers . _) (hashq-set! setters original
                                      (with-barriers original barriers by-set!)))
          (#f (if (nested-accessor? procedure)
                  (with-barriers original deep-barriers by-set!)
                  original))))))

;;; SRFI 27.

(define (drawing-from name)
  (lambda (source . options)
    (let* ((make-drawer (module-ref (resolve-interface '(srfi srfi-27)) name))
           (draw (apply make-drawer source options)))
      (lambda arguments
        (touch-random-state! #f (record-field source 'state))
        (apply draw arguments)))))

(define random-source-make-integers (drawing-from 'random-source-make-integers))
(define random-source-make-reals (drawing-from 'random-source-make-reals))

;;; Lists.

;; SRFI 1 allows this not to change the lists that its procedure returns.
(define append-map! append-map)

;;; Closures, with sites, so that they can be saved.

(define (closure-maker name maker)
  "Return a procedure that makes closures of one captured value, with MAKER."
  (let ((cell (list #f)))
    (define-sites! `((guile) ,name) `((,name () (value) 0)) (list cell) maker)
    (lambda (value) (make-closure cell (vector #f value)))))

(define-syntax-rule (define-maker maker name (value . arguments) body)
  (define maker
    (closure-maker 'name (lambda (environment)
                           (lambda arguments
                             (let ((value (vector-ref environment 1))) body))))))

(define-maker make-const const (results . _) (apply values results))
(define-maker negate negate (procedure . arguments) (not (apply procedure arguments)))
(define-maker make-composition compose (procedures . arguments)
  (apply (apply (@ (guile) compose) procedures) arguments))

(define (const . results) (make-const results))
(define (compose procedure . rest) (make-composition (cons procedure rest)))
