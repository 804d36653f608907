;;; Random programs that change Scheme's data, for objects/worlds-agree.scm.  They have a
;;; pool of objects of every kind, which come to hold each other, with sharing and cycles.

(define-module (support random-programs)
  #:use-module (ice-9 match)
  #:use-module (srfi srfi-1)
  #:export (prelude
            world-field
            plain-field
            action-name
            random-changes
            random-edit
            primitive-eval-in))

(define (primitive-eval-in module form)
  "Evaluate FORM as Guile does without the engine."
  ((module-ref the-root-module 'eval) form module))

(define prelude
  '((use-modules (ice-9 q) (oop goops) (rnrs bytevectors) (srfi srfi-1) (srfi srfi-9)
                 ((srfi srfi-69) #:prefix s69:) (srfi srfi-111))
    (define-record-type <node> (node left right) node?
      (left left set-left!) (right right set-right!))
    (define-class <thing> () (part #:init-value 0))
    (define (cell value) (case-lambda (() value) ((new) (set! value new))))
    (define (new kind)
      (case kind
        ((0) (cons 0 0)) ((1) (make-vector 40 0)) ((2) (node 0 0)) ((3) (make-hash-table))
        ((4) (box 0)) ((5) (cell 0)) ((6) (make <thing>)) ((7) (make-bytevector 300 0))
        ((8) (make-string 3 #\a)) ((9) (make-array 0 2 2)) (else (s69:make-hash-table))))
    (define pool (list->vector (map new (iota 11))))
    (define total 0)
    (define latest #f)
    (define sorted (list 5 3))
    (define queue (make-q))
    (define (put! object key value)
      (cond ((pair? object) ((if (even? key) set-car! set-cdr!) object value))
            ((vector? object) (vector-set! object (modulo key 40) value))
            ((node? object) ((if (even? key) set-left! set-right!) object value))
            ((hash-table? object)
             (if (hashv-ref object key)
                 (hashv-remove! object key)
                 (do ((more 0 (+ more 1))) ((> more (modulo key 20)))
                   (hashv-set! object (+ key more) value))))
            ((box? object) (set-box! object value))
            ((procedure? object) (object value))
            ((is-a? object <thing>) (slot-set! object 'part value))
            ((bytevector? object) (bytevector-u8-set! object (* 3 key) key))
            ((string? object) (string-set! object (modulo key 3) (integer->char (* 9 key))))
            ((array? object) (array-set! object value (modulo key 2) 1))
            ((s69:hash-table? object) (s69:hash-table-set! object key value))))
    (define (parts object)
      (define (by-key entries)
        (append-map (lambda (entry) (list (car entry) (cdr entry)))
                    (sort entries (lambda (a b) (< (car a) (car b))))))
      (cond ((pair? object) (list (car object) (cdr object)))
            ((node? object) (list (left object) (right object)))
            ((hash-table? object) (by-key (hash-map->list cons object)))
            ((box? object) (list (unbox object)))
            ((procedure? object) (list (object)))
            ((is-a? object <thing>) (list (slot-ref object 'part)))
            ((s69:hash-table? object) (by-key (s69:hash-table->alist object)))
            (else (array->list (array-contents object)))))
    (define (picture)
      (let ((numbers '()))
        (let walk ((object (vector total latest pool (field) sorted queue)))
          (cond ((or (number? object) (char? object) (null? object) (not object)) object)
                ((assq object numbers) => (lambda (seen) (list 'again (cdr seen))))
                (else (set! numbers (acons object (length numbers) numbers))
                      (map-in-order walk (parts object)))))))))

(define world-field
  '((define-resource holder (item value (make-vector 40 0)))
    (define (field) (resource-ref holder 'item))
    (define (set-field-to! value) (resource-set! holder 'item value))))

(define plain-field
  '((define item (make-vector 40 0))
    (define (field) item)
    (define (set-field-to! value) (set! item value))))

(define (action-name number)
  (symbol-append 'action- (string->symbol (number->string number))))

(define (random-changes dice)
  (define (roll sides) (random sides dice))
  (define (object)
    (match (roll 6)
      (0 '(field))
      (1 '(or latest (vector-ref pool 0)))
      (_ `(vector-ref pool ,(roll 11)))))
  (define (value)
    (match (roll 4) (0 `(new ,(roll 11))) (1 (object)) (_ 'total)))
  (define (change _)
    (match (roll 12)
      (0 `(vector-set! pool ,(roll 11) (new ,(roll 11))))
      (1 `(set! latest ,(object)))
      (2 `(set-field-to! ,(if (= (roll 2) 0) (object) `(new ,(roll 11)))))
      (3 '(set! sorted (sort! (cons (modulo total 7) sorted) <)))
      (4 `(if (< (q-length queue) 3) (enq! queue ,(value)) (deq! queue)))
      (_ `(put! ,(object) ,(roll 100) ,(value)))))
  `((set! total (+ total ,(+ 1 (roll 9)))) ,@(list-tabulate (+ 2 (roll 6)) change)))

(define (random-edit dice)
  "Return a change between ticks, of nothing but what is sure to be the world's."
  `(let ((made (new ,(random 11 dice))))
     (put! made 1 (field))
     (put! (field) ,(random 100 dice) made)
     (set-field-to! ,(if (= (random 2 dice) 0) 'made '(field)))))
