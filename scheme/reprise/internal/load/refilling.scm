;;; Keeping the identity of a table, a vector or a record that a save makes anew, by moving
;;; the new one's contents into the old one.  That is sound only if nothing else has seen
;;; the new one, as when its definition does no more than call a constructor.

(define-module (reprise internal load refilling)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal load forms)
  #:use-module (reprise internal objects kinds)
  #:use-module (reprise internal objects patches)
  #:use-module (reprise internal objects paths)
  #:use-module (reprise internal records instances)
  #:use-module (reprise internal records types)
  #:use-module (reprise internal tracking variables)
  #:use-module (srfi srfi-1)
  #:export (container-ref
            record-finder
            refill!
            call-as-save))

(define constructors
  '(make-hash-table alist->hash-table alist->hashq-table alist->hashv-table
    make-vector vector list->vector make-q list make-list))

(define (container-ref form)
  "Return the `ref' that FORM defines as a new container, or #f if it is no such form."
  (define (used? name)
    (any (lambda (ref) (eq? (ref-name ref) name)) (form-refs form)))
  (match (form-outline form)
    ((or ('define ref ('call constructor . _))
         ('begin ('define ref ('call constructor . _)) . _)) ;as from `define-public'
     (match constructor
       (('ref _ name _)
        (and (memq name constructors)
             (not (ref-variable constructor))
             (not (used? (ref-name ref)))
             ref))
       (_ #f)))
    (_ #f)))

(define (record-finder forms)
  "Return a procedure that gives the `ref' that one of FORMS defines as a new record, of the
type that it has now; or else #f.  A procedure of FORMS that ends in a constructor is one."
  (define endings (make-hash-table))    ;a procedure's name → what it calls last
  (define (datum form) (syntax->datum (form-syntax form)))
  (define (makes? name type seen)
    (or (eq? name (car (layout-constructor (type-layout type))))
        (match (and (not (memq name seen)) (hashq-ref endings name))
          ((callee) (makes? callee type (cons name seen)))
          (_ #f))))
  (for-each (lambda (form)
              (match (datum form)
                (((or 'define 'define* 'define-public) (name . _) _ ... (callee . _))
                 (hashq-set! endings name (cons callee (hashq-ref endings name '()))))
                (_ #f)))
            (filter (lambda (form) (pair? (form-defines form))) forms))
  (lambda (form)
    (match (form-defines form)
      (((_ (and ref (= ref-variable (? variable? (? variable-bound? variable)))) . _))
       (let ((record (variable-ref variable)))
         (and (user-record? record)
              (match (datum form)
                (((or 'define 'define-public) (? symbol?) (callee . _))
                 (makes? callee (struct-vtable record) '()))
                (_ #f))
              ref)))
      (_ #f))))

(define (swap-records! a b)
  (for-each (lambda (slot)
              (let ((value (struct-ref a slot)))
                (struct-set! a slot (struct-ref b slot))
                (struct-set! b slot value)))
            (iota (+ (layout-size (type-layout (struct-vtable a))) 1))))

(define (swap-vectors! a b)
  (let ((contents (vector-copy a)))
    (vector-move-left! b 0 (vector-length b) a 0)
    (vector-move-left! contents 0 (vector-length b) b 0)))

(define (swap-pairs! a b)
  (match (list a b)
    (((a-head . a-tail) (b-head . b-tail))
     (set-car! a b-head)
     (set-cdr! a b-tail)
     (set-car! b a-head)
     (set-cdr! b a-tail))))

(define (swapper a b)
  "Return a procedure that exchanges the contents of A and B, or #f if none can."
  (cond ((eq? a b) #f)
        ((and (hash-table? a) (hash-table? b)) %swap-hash-tables!)
        ((and (vector? a) (vector? b) (= (vector-length a) (vector-length b)))
         swap-vectors!)
        ((and (pair? a) (pair? b)) swap-pairs!)
        ((and (user-record? a) (user-record? b) (eq? (struct-vtable a) (struct-vtable b))
              (not ((fluid-ref %played?) a)))
         swap-records!)
        (else #f)))

(define (refill! variable old)
  "Give VARIABLE its OLD container back, if that can take the contents of its new one."
  (let* ((new (variable-ref variable))
         (swap! (swapper old new)))
    (when swap!
      (cond ((object-changed? old)
             (fluid-set! %borrowed
                         (cons (list old new
                                     (call-in-initial-world (lambda () (object-slots old))))
                               (fluid-ref %borrowed)))
             (variable-set! %refilled (cons old (variable-ref %refilled))))
            (else (on-rollback (lambda () (swap! old new)))))
      (swap! old new)
      (variable-set! variable old))))

;; A container that is the world's has the new contents only while the save runs, and gets a
;; patch after.  Each of these is a list of one, of what has its contents meanwhile, and of
;; its initial slots.
(define %borrowed (make-fluid '()))

(define %played? (make-fluid #f))       ;the test, during a save

(define (played-test)
  "Return a predicate for the objects in which play has changed anything so far; or #f."
  (define played (make-hash-table))
  (define (played? object)
    (let ((index (make-index)))
      (index-add! index object #f #f)
      (any (lambda (entry) (hashq-ref played (entry-object entry)))
           (changed-entries index))))
  (when (> (%region-count) 0)
    (for-each (lambda (entry) (hashq-set! played (entry-object entry) #t))
              (filter differs-from-code? (changed-entries (code-index)))))
  (and (positive? (hash-count (const #t) played)) played?))

(define (played-values played?)
  "Return a thunk to call after a save.  Where that has given a new object to a variable
whose old one is PLAYED?, it leaves the new one for a restart."
  (define keep!
    (match-lambda
      ((variable . old)
       (let ((new (variable-ref variable)))
         (when (and (not (eq? new old)) (not (%changed? variable)) (played? old))
           (variable-set! variable old)
           (with-writer engine-writer (%touch! #f variable))
           (set-initial-value! variable new))))))
  (let ((before (map (lambda (variable) (cons variable (variable-ref variable)))
                     (filter variable-bound? (map global-variable (user-variables))))))
    (lambda () (for-each keep! before))))

(define (call-as-save thunk)
  "Call THUNK, which evaluates the forms of a save, so that it changes what a restart gives,
and in the present only what play has left alone."
  (define give-back!
    (match-lambda
      ((old new before)
       (add-patch! old (object-shape old) before (object-slots old))
       ((swapper old new) old new))))
  (let* ((played? (played-test))
         (keep-played! (if played? (played-values played?) (const #t)))
         (result (with-fluids ((%borrowed '()) (%played? (or played? (const #f))))
                   (unwind-protect (call-with-initial-values thunk)
                     (variable-set! %refilled '())
                     (for-each give-back! (fluid-ref %borrowed))))))
    (keep-played!)
    result))
