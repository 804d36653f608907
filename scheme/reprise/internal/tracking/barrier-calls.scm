;;; The calls of write barriers that pass.scm puts in the user's code.

(define-module (reprise internal tracking barrier-calls)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module ((reprise internal tracking barriers) #:select ()) ;which the code calls
  #:use-module (reprise internal tracking mutators)
  #:use-module (reprise internal tracking trees)
  #:use-module (srfi srfi-1)
  #:export (barrier-once
            treatment-finder
            barrier-calls
            as-value))

(define (site source who)
  "Return the site of a change that the procedure WHO makes: see engine/guile/changes.h."
  (constant (cons who (and=> (source->place source) place->string))))

(define (barrier source who name . operands)
  (apply call source (ours 'barriers name) (site source who) operands))

(define (barrier-once source who name object . operands)
  "Return a call of the barrier NAME, unless the tick has just made it: see
engine/guile/logged.h.  OBJECT is a thunk that makes the tree of its operand."
  (let ((number (modulo (%mix 0 (object->string source)) %logged-count)))
    (make-conditional #f
                      (call #f (guile 'eq?) (object)
                            (ours 'barriers
                                  (string->symbol (simple-format #f "%logged-~a" number))))
                      (make-void #f)
                      (apply barrier source who name (object) (constant number) operands))))

;;; Procedures that change objects.

(define (treatment-finder import-of)
  "Return a procedure that gives the entry of `known-procedures' for a reference, or #f."
  (define known (known-procedures))
  (lambda (reference)
    (match (import-of reference)
      (#f #f)
      ((home name value)
       (or (hashq-ref known value)
           (and (procedure? value)
                (string-suffix? "!" (symbol->string name))
                (not (eq? (car home) 'reprise))
                (not (equal? home '(srfi srfi-64))) ;a test's results are outside
                (list deep-barriers home name)))))))

(define (barrier-calls source who barriers arguments new)
  "Return calls of BARRIERS, for a call of WHO on ARGUMENTS, which are thunks that make
trees.  NEW has a true element for each argument that needs none."
  (define operand
    (match-lambda
      ('all (apply call #f (guile 'list) (map (lambda (argument) (argument)) arguments)))
      (('quote value) (constant value))
      (position ((list-ref arguments position)))))
  (define (given? operand)
    (or (not (integer? operand)) (< operand (length arguments))))
  (define needed?
    (match-lambda
      (((or '%touch! '%touch-elements! '%touch-entry! 'touch-sequence! 'touch-queue!)
        object . _)
       (not (list-ref new object)))
      (_ #t)))
  (define (instead barrier)
    (match barrier
      (('%touch-entry! table _ equality _)
       (call #f (ours 'barriers '%note-equality!) (operand table) (operand equality)))
      (_ #f)))
  (filter-map (lambda (each)
                (and (every given? (cdr each))
                     (if (needed? each)
                         (match each
                           (('%touch! position)
                            (barrier-once source who '%touch-once!
                                          (list-ref arguments position)))
                           (('%touch-elements! 0 1 ''1 ''8)
                            (barrier-once source who '%touch-element! (first arguments)
                                          (operand 1)))
                           ((name . operands)
                            (apply barrier source who name (map operand operands))))
                         (instead each))))
              barriers))

(define (as-value reference treatment)
  "Return what stands for REFERENCE, which has TREATMENT, where it is not called directly.
The user may yet define its name, so a substitute is only for Guile's own value."
  (define source (tree-il-src reference))
  (match treatment
    ((('@ module substitute) home name)
     (make-conditional #f (call #f (guile 'eq?) reference (make-module-ref #f home name #t))
                       (make-module-ref source module substitute #t)
                       reference))
    ((barriers _ who)
     (call source (ours 'barriers 'with-barriers) reference (constant barriers)
           (site source who)))))
