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
            apply-folding
            refuse
            reverse-own!))

(define (refuse original . operands)
  "Have ORIGINAL raise its error for OPERANDS, which end in no list."
  (apply original (lambda _ (eq? original every)) operands)
  (error "not a list:" (last operands)))

;; In each clause, the parameter that PROCEDURE names must be one.
(define-syntax-rule (define-stand-in original helper procedure (formals body) ...)
  (define-helper helper
    (formals (if (procedure? procedure) body (in-place original . formals))) ...))

(define-syntax-rule (define-prelude table (original helper . rest) ...)
  (begin (define-stand-in original helper . rest) ...
         (define table (list (cons original helper) ...))))

(define-syntax-rule (in-place original operand ...)
  (call-original original (list operand ...)))

(define (call-original original operands)
  (apply original operands))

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
                ((eq? original filter-map) (reverse! done))
                (else (in-order done))))))

;; SRFI 1's stop at the end of the shorter list, which the core's take for an error.
(define-syntax-rule (over-both (original procedure as bs) body)
  (if (and (list? as) (list? bs)
           (or (eq? original map) (eq? original for-each) (= (length as) (length bs))))
      body
      (in-place original procedure as bs)))

(define-syntax-rule (visiting-both original visit as bs)
  (over-both (original visit as bs)
             (let next ((as as) (bs bs))
               (when (and (pair? as) (pair? bs))
                 (visit (car as) (car bs))
                 (next (cdr as) (cdr bs))))))

(define-syntax-rule (mapping-both original change as bs)
  (over-both (original change as bs)
             (let next ((as as) (bs bs) (done '()))
               (if (and (pair? as) (pair? bs))
                   (let ((done (cons (change (car as) (car bs)) done)))
                     (next (cdr as) (cdr bs) done))
                   (in-order done)))))

(define (reverse-own! items)
  "Reverse ITEMS, a list that has just been made.  Native code need check nothing."
  (reverse! items))

(define-helper (in-order done)
  (if (variable-ref reentrant) (reverse done) (reverse-own! done)))

;; It compares the same items as Guile's merge sort of lists, in the same order.
(define-helper (merge-sort items less?)
  (define all (list->vector items))
  (define spare (make-vector (vector-length all) #f))
  (define (merge! start middle end)
    (do ((i start (+ i 1))) ((= i middle))
      (vector-set! spare i (vector-ref all i)))
    (let next ((a start) (b middle))
      (when (< a middle)
        (let ((to (+ a (- b middle))))
          (if (and (< b end) (less? (vector-ref all b) (vector-ref spare a)))
              (begin (vector-set! all to (vector-ref all b)) (next a (+ b 1)))
              (begin (vector-set! all to (vector-ref spare a)) (next (+ a 1) b)))))))
  ;; OUTER has the ranges around this one, the innermost first.
  (let split ((start 0) (end (vector-length all)) (outer '()))
    (if (> (- end start) 1)
        (split start (+ start (quotient (- end start) 2)) (acons start end outer))
        (let join ((start start) (end end) (outer outer))
          (cond ((null? outer) (vector->list all))
                ((< end (cdar outer)) (split end (cdar outer) outer))
                (else (merge! (caar outer) start end)
                      (join (caar outer) end (cdr outer))))))))

(define-syntax-rule (sorting original items less?)
  (if (list? items) (merge-sort items less?) (in-place original items less?)))

(define-prelude higher-order
  ((@ (guile) for-each) core-for-each visit
   ((visit items) (visiting (@ (guile) for-each) visit items))
   ((visit as bs) (visiting-both (@ (guile) for-each) visit as bs)))
  (for-each for-each* visit
            ((visit items) (visiting for-each visit items))
            ((visit as bs) (visiting-both for-each visit as bs)))
  ((@ (guile) map) core-map change
   ((change items) (collecting ((@ (guile) map) items add) (add (change (car items)))))
   ((change as bs) (mapping-both (@ (guile) map) change as bs)))
  (map map* change
       ((change items) (collecting (map items add) (add (change (car items)))))
       ((change as bs) (mapping-both map change as bs)))
  (append-map append-map* change ((change items) (concatenate (map change items))))
  (filter filter* keep?
          ((keep? items)
           (collecting (filter items add) (and (keep? (car items)) (add (car items))))))
  (remove remove* drop?
          ((drop? items)
           (collecting (remove items add)
                       (and (not (drop? (car items))) (add (car items))))))
  (filter-map filter-map* change
              ((change items)
               (collecting (filter-map items add) (and=> (change (car items)) add))))
  (fold fold* combine
        ((combine seed items)
         (over (fold items seed)
               (let next ((seed seed) (items items))
                 (if (null? items) seed (next (combine (car items) seed) (cdr items)))))))
  (reduce reduce* combine
          ((combine default items)
           (over (reduce items default)
                 (if (null? items) default (fold combine (car items) (cdr items))))))
  (count count* wanted?
         ((wanted? items)
          (over (count items)
                (fold (lambda (item total) (if (wanted? item) (+ total 1) total)) 0 items))))
  (find find* wanted?
        ((wanted? items)
         (let next ((items items))
           (searching (find items item) #f (if (wanted? item) item (next (cdr items)))))))
  (find-tail find-tail* wanted?
             ((wanted? items)
              (let next ((items items))
                (searching (find-tail items item) #f
                           (if (wanted? item) items (next (cdr items)))))))
  (list-index list-index* wanted?
              ((wanted? items)
               (let next ((items items) (index 0))
                 (searching (list-index items item) #f
                            (if (wanted? item) index (next (cdr items) (+ index 1)))))))
  (take-while take-while* wanted?
              ((wanted? items)
               (let next ((items items) (done '()))
                 (searching (take-while items item) (in-order done)
                            (if (wanted? item)
                                (next (cdr items) (cons (car items) done))
                                (in-order done))))))
  (drop-while drop-while* drop?
              ((drop? items)
               (let next ((items items))
                 (searching (drop-while items item) '()
                            (if (drop? item) (next (cdr items)) items)))))
  (any any* test
       ((test items)
        (let next ((items items))
          (searching (any items item) #f (or (test item) (next (cdr items)))))))
  (every every* test
         ((test items)
          (let next ((items items) (last #t))
            (searching (every items item) last
                       (let ((last (test item))) (and last (next (cdr items) last)))))))
  (sort sort* less? ((items less?) (sorting sort items less?)))
  (stable-sort stable-sort* less? ((items less?) (sorting stable-sort items less?))))

(define-helper (identity* x) x)
(define-helper (and=>* x proceed) (and x (proceed x)))

(define-helper (last* items)
  (if (pair? items) (car (last-pair items)) (in-place last items)))

(define-helper (iota* count #:optional (start 0) (step 1))
  (if (and (exact-integer? count) (>= count 0) (number? start) (number? step))
      (let next ((n (- count 1)) (done '()))
        (if (< n 0) done (next (- n 1) (cons (+ start (* n step)) done))))
      (in-place iota count start step)))

(define-helper (apply-folding operator items)
  "Apply OPERATOR, which takes any number of operands from the left, to the list ITEMS."
  (if (and (list? items) (pair? items) (pair? (cdr items)))
      (fold (lambda (item result) (operator result item)) (car items) (cdr items))
      (call-original operator items)))

(define prelude
  `((,identity . ,identity*) (,and=> . ,and=>*) (,last . ,last*) (,iota . ,iota*)
    ,@higher-order))

(define (prelude-tree procedure)
  "Return Tree-IL for PROCEDURE, or #f."
  (and=> (assq-ref prelude procedure) kept-tree))
