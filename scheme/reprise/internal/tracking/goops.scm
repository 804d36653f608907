;;; The slots of GOOPS: write barriers for them, and reading and writing them all at once.
;;; This is loaded only for a game that uses GOOPS.

(define-module (reprise internal tracking goops)
  #:use-module (ice-9 match)
  #:use-module ((oop goops) #:hide (make-class))
  #:use-module (reprise internal base primitives)
  #:use-module (srfi srfi-1)
  #:use-module (system vm program)
  #:export (make-class
            touch-slot!
            class-variables
            instance-slots
            blank-instance
            set-instance-slots!
            goops-instance?))

;; The user's code calls this one, so that the method below is there first.
(define make-class (@ (oop goops) make-class))

(define (shared-variables slot)
  "Return the variable in which a class keeps SLOT, in a list; or else the empty list."
  (if (memq (slot-definition-allocation slot) '(#:class #:each-subclass))
      (filter variable?
              (program-free-variables ((@@ (oop goops) slot-definition-slot-set!) slot)))
      '()))

(define (touch-by-definition! site object slot)
  (match (shared-variables slot)
    (() (%touch! site object))
    (variables (for-each (lambda (variable) (%touch-variable! site variable)) variables))))

(define (touch-slot! site object name)
  (and=> (class-slot-definition (if (is-a? object <class>) object (class-of object)) name)
         (lambda (slot) (touch-by-definition! site object slot))))

;; This is how GOOPS finds the procedure that the getter or setter of a slot runs.
(define effective-method (@@ (oop goops) compute-specialized-effective-method))

(define-method (effective-method (generic <generic>) (method <accessor-method>)
                                 (types <vector>) next)
  (let ((access (next-method))
        (name (slot-definition-name (accessor-method-slot-definition method))))
    (match types
      (#(class _) (let ((slot (class-slot-definition class name)))
                    (lambda (object value)
                      (touch-by-definition! #f object slot)
                      (access object value))))
      (_ access))))

;;; For objects/kinds.scm.

(define (goops-instance? object)
  (instance? object))

(define (class-variables class)
  (append-map (lambda (slot)
                (map (lambda (variable) (cons (slot-definition-name slot) variable))
                     (shared-variables slot)))
              (class-slots class)))

(define (own-slot-names object)
  (filter-map (lambda (slot)
                (and (eq? (slot-definition-allocation slot) #:instance)
                     (slot-definition-name slot)))
              (class-slots (class-of object))))

(define (instance-slots object)
  (filter-map (lambda (name)
                (and (slot-bound? object name) (cons name (slot-ref object name))))
              (own-slot-names object)))

(define (blank-instance class)
  (and (is-a? class <class>) (allocate-instance class '())))

(define (set-instance-slots! object slots)
  (for-each (lambda (name)
              (and=> (assq name slots) (lambda (slot) (slot-set! object name (cdr slot)))))
            (own-slot-names object)))
