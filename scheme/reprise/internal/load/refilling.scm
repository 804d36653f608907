;;; Keeping the identity of a table or a vector that a save makes anew, by moving the new
;;; one's contents into the old one.  That is sound only if nothing else has seen the new
;;; one, as when its definition does no more than call one of Guile's constructors.

(define-module (reprise internal load refilling)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal load forms)
  #:use-module (srfi srfi-1)
  #:export (container-ref
            refill!))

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
        (else #f)))

(define (refill! variable old)
  "Give VARIABLE its OLD container back, if that can take the contents of its new one."
  (let ((new (variable-ref variable)))
    (and=> (swapper old new)
           (lambda (swap!)
             (swap! old new)
             (on-rollback (lambda () (swap! old new)))
             (variable-set! variable old)))))
