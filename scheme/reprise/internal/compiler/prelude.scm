;;; Scheme definitions of those of Guile's procedures that call another, so that they can be
;;; inlined as the game's own are.  Each is given its original, which it calls for the cases
;;; that it does not cover, and to raise its errors.

(define-module (reprise internal compiler prelude)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal base kept-trees)
  #:use-module ((reprise internal tracking variables) #:select (reentrant))
  #:use-module (srfi srfi-1)
  #:export (prelude-tree
            refuse))

(define (refuse original . operands)
  "Have ORIGINAL raise its error for OPERANDS, which end in no list."
  (apply original (lambda _ (eq? original every)) operands)
  (error "not a list:" (last operands)))

(define-syntax-rule (define-prelude table (original helper formals body) ...)
  (begin (define-helper (helper . formals) body) ...
         (define table (list (cons original helper) ...))))

(define-syntax-rule (over (original items operand ...) body)
  (if (list? items) body (refuse original operand ... items)))

(define-syntax-rule (searching (original items item) at-end body)
  (cond ((pair? items) (let ((item (car items))) body))
        ((null? items) at-end)
        (else (refuse original items))))

(define-syntax-rule (visiting original visit items)
  (over (original items)
        (let next ((items items))
          (unless (null? items)
            (visit (car items))
            (next (cdr items))))))

;; Like the originals, it takes the rest of the list after BODY, which may have changed it.
(define-syntax-rule (collecting (original items add) body)
  (over (original items)
        (let next ((items items) (done '()))
          (define (add value) (cons value done))
          (cond ((pair? items) (let ((done (or body done))) (next (cdr items) done)))
                ((and (variable-ref reentrant) (not (eq? original filter-map)))
                 (reverse done))
                (else (reverse! done))))))

(define-prelude prelude
  (identity identity* (x) x)
  (and=> and=>* (x proceed) (and x (proceed x)))
  ((@ (guile) for-each) core-for-each (visit items)
   (visiting (@ (guile) for-each) visit items))
  (for-each for-each* (visit items) (visiting for-each visit items))
  ((@ (guile) map) core-map (change items)
   (collecting ((@ (guile) map) items add) (add (change (car items)))))
  (map map* (change items) (collecting (map items add) (add (change (car items)))))
  (filter filter* (keep? items)
          (collecting (filter items add) (and (keep? (car items)) (add (car items)))))
  (remove remove* (drop? items)
          (collecting (remove items add) (and (not (drop? (car items))) (add (car items)))))
  (filter-map filter-map* (change items)
              (collecting (filter-map items add) (and=> (change (car items)) add)))
  (fold fold* (combine seed items)
        (over (fold items seed)
              (let next ((seed seed) (items items))
                (if (null? items) seed (next (combine (car items) seed) (cdr items))))))
  (reduce reduce* (combine default items)
          (over (reduce items default)
                (if (null? items) default (fold combine (car items) (cdr items)))))
  (count count* (wanted? items)
         (over (count items)
               (fold (lambda (item total) (if (wanted? item) (+ total 1) total)) 0 items)))
  (find find* (wanted? items)
        (let next ((items items))
          (searching (find items item) #f (if (wanted? item) item (next (cdr items))))))
  (any any* (test items)
       (let next ((items items))
         (searching (any items item) #f (or (test item) (next (cdr items))))))
  (every every* (test items)
         (let next ((items items) (last #t))
           (searching (every items item) last
                      (let ((last (test item))) (and last (next (cdr items) last)))))))

(define (prelude-tree procedure)
  "Return Tree-IL for PROCEDURE, or #f."
  (and=> (assq-ref prelude procedure) kept-tree))
