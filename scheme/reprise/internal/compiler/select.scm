;;; Instruction selection: choosing among the overloads of primitives.scm by the types of
;;; the operands, while compiling where those are known, and otherwise by tests at run time.

(define-module (reprise internal compiler select)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler calls)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler primitives)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal compiler values)
  #:use-module (srfi srfi-1)
  #:export (select!
            assume-generics!
            apply-primitive!))

;;; Patterns.  Each has the type that fits it; a procedure that makes its expression of a
;;; value of that type; and perhaps one for a further test of such a value.

(define (as-double value)
  (case (representation (value-type value))
    ((double) (value-code value))
    ((long) `(rp_double ,(value-code value)))
    (else `(rp_real_value ,(as-type value (type unboxed any))))))

(define (unless-fixnum test)
  "Return a further test, which only a fixnum can fail.  TEST takes one, and its bound."
  (lambda (value)
    (match (type-test value (type fixnum))
      (#f #t)
      (#t (test (value-code value) (value-bound value)))
      (fixnum? (match (test `(rp_fixnum_value ,(tag-of value)) (value-bound value))
                 (#t #t)
                 (test `(or (! ,fixnum?) ,test)))))))

(define (compared operator number)
  (unless-fixnum (lambda (code _)
                   (if (number? code)
                       (eq? (= code number) (eq? operator '==))
                       (list operator code number)))))

(define patterns
  `((int ,(type fixnum) ,value-code)
    (divisor ,(type fixnum) ,value-code ,(compared '!= 0))
    (float ,(type flonum) ,value-code)
    (positive ,(type flonum) ,value-code ,(compose zero? value-bound))
    (vec ,(type complex) ,value-code)
    (real ,(type fixnum flonum ratio) ,as-double)
    (nonzero ,(type fixnum flonum ratio) ,as-double ,(compared '!= 0)) ;0.0 will do
    (small ,(type fixnum flonum) ,as-double ;one that a double holds exactly
           ,(unless-fixnum (lambda (code bound)
                             (or (<= bound counter-bound) `(rp_is_small ,code)))))
    (pair ,(type cons) ,tag-of)
    (scratch-list ,(type scratch null) ,tag-of)
    (atom ,(type boolean fixnum null symbol) ,tag-of) ;for which `equal?' is `eq?'
    (unique ,(without (type any scratch) (type exact flonum complex)) ,tag-of)
    (word ,(type any ratio scratch) ,word!)
    (tag ,(type any ratio scratch) ,tag-of)))

(define (pattern-for name value)
  (define t (value-type value))
  (match name
    ((? number?) (list (type fixnum) value-code (compared '== name)))
    ('object (list (if (overlaps? t (type object)) t (type)) tag-of)) ;its guard will tell
    ('boxed (pattern-for (if (memq (representation t) '(bool long word)) 'tag 'unique)
                         value))
    ('scratch-list (=> otherwise) (if (within? t (type scratch null)) (otherwise) '(0 #f)))
    (_ (assq-ref patterns name))))

(define (as-constant-float value name)
  "Return VALUE as a flonum, if it is a fraction that is wanted as one."
  (if (and (memq name '(real nonzero)) (known? value)
           (eqv? (value-type value) (type exact)))
      (known-value (exact->inexact (value-datum value)))
      value))

;;; Overloads.

(define (substitute expression operands)
  (match expression
    ('a (first operands))
    ('b (second operands))
    ('c (third operands))
    ('system-math? (let ((system? (variable-ref %system-math)))
                     (assume-value! (assumptions) %system-math system?)
                     system?))
    ((operation . rest)
     (cons operation (map (lambda (part) (substitute part operands)) rest)))
    (_ expression)))

(define* (select! overloads operands otherwise #:optional tried?)
  "Return the value of the first of OVERLOADS that OPERANDS fit, or else of OTHERWISE, which
is told whether any might have.  An overload is a list of patterns and a procedure.  That
takes the operands, narrowed, and their expressions; and returns a guard and a thunk for the
value."
  (match overloads
    (() (otherwise tried?))
    (((names prepare) . rest)
     (let* ((given (map as-constant-float operands names))
            (wanted (map pattern-for names given))
            (tests (map (lambda (value pattern) (type-test value (first pattern)))
                        given wanted)))
       (define (remaining)              ;if one test alone has failed, that is known
         (if (= (count pair? tests) 1)
             (map (lambda (value pattern test)
                    (if (pair? test)
                        (narrow! value (without (value-type value) (first pattern)))
                        value))
                  operands wanted tests)
             operands))
       (if (memq #f tests)
           (select! rest operands otherwise tried?)
           (try-overload (apply all-of tests) given wanted prepare
                         (lambda (type-failed?)
                           (select! rest (if type-failed? (remaining) operands) otherwise
                                    #t))))))))

(define (try-overload test operands wanted prepare go-on)
  "The guard needs the narrowed operands, so its failure jumps to the next overload."
  (define label (next-number!))
  (define guard-may-fail? #f)
  (define (unless-guard guard)
    (unless (eq? guard #t)
      (set! guard-may-fail? #t))
    (branch guard (const unspecified) (lambda () (emit! 'goto label) (dead-end!))))
  (define (fast)
    (let ((narrowed (map-in-order (lambda (value pattern) (narrow! value (first pattern)))
                                  operands wanted)))
      (unless-guard (apply all-of (map (match-lambda*
                                         ((value (_ _ test)) (test value))
                                         (_ #t))
                                       narrowed wanted)))
      (call-with-values
          (lambda ()
            (prepare narrowed
                     (map-in-order (lambda (value pattern) ((second pattern) value))
                                   narrowed wanted)))
        (lambda (guard finish)
          (unless-guard guard)
          (finish)))))
  (define (slow)
    (when (and (eq? test #t) (not guard-may-fail?))
      (dead-end!))
    (emit! 'label label)
    (go-on (not guard-may-fail?)))
  (branch (if (eq? test #t) 1 test) fast slow))

(define (table-overload overload)
  (match overload
    ((names result expression . guard)
     (list names
           (lambda (operands codes)
             (match (cond ((eq? result 'positive) (cons (type flonum) 0))
                          ((procedure? result) (apply result operands))
                          (else (cons result fixnum-bound)))
               ((t . bound)
                (values (or (null? guard)
                            (and (< bound fixnum-bound)
                                 (memq (caar guard) '(rp_fits rp_product_fits))
                                 #t)
                            (substitute (car guard) codes))
                        (lambda ()
                          (compute! t (substitute expression codes)
                                    (min bound fixnum-bound)))))))))))

;;; Calls.

(define all-modules (resolve-module '() #f))

(define generics (delq equal? (map car primitives)))

;; Whether GOOPS has given methods to any of those.
(define extended
  (polled-variable (lambda ()
                     (and (module-ref-submodule all-modules 'oop) ;which is quicker to ask
                          (%has-methods? generics)))))

(define (extended?) (variable-ref extended))

(define (assume-generics!)
  "Assume that GOOPS goes on extending Guile's primitives, or not extending them."
  (assume-value! (assumptions) extended (extended?)))

(define (test-type! value kinds maybe name)
  (match (type-test value kinds)
    (#t (known-value #t))
    (test (match (cons test (and (overlaps? (value-type value) maybe)
                                 (list name (tag-of (real! value)))))
            ((#f . #f) (known-value #f))
            ((or (#f . test) (test . #f)) (compute! (type boolean) test))
            ((a . b) (compute! (type boolean) `(or ,a ,b)))))))

(define (fold-constants procedure operands)
  (define (plain? value)
    (and (known? value)
         (or (number? (value-datum value)) (memq procedure (list eq? eqv?)))))
  (cond ((and (every plain? operands) (not (memq procedure (list cons expt ash))))
         (false-if-exception (known-value (apply procedure (map value-datum operands)))))
        ((and (memq procedure (list eq? eqv?))
              (match (map value-type operands)
                ((a b) (not (or (overlaps? a b) (overlaps? (logior a b)
                                                           (type ratio scratch)))))))
         (known-value #f))
        (else #f)))

(define (by-overloads! procedure slow operands promise overloads)
  (define (guile-type t)
    (logior (logand t (type any))
            (if (overlaps? t (type ratio)) (type exact) 0)
            (if (overlaps? t (type scratch)) (type pair) 0)))
  (when (or (mutator? procedure) (eq? procedure cons))
    (needs-routine!)
    (for-each (lambda (value)           ;which then cannot be in the scratch area
                (when (overlaps? (value-type value) (type scratch)) (word! value)))
              operands))
  (or (fold-constants procedure operands)
      (select! (map table-overload overloads) operands
               (lambda (tried?)
                 (unless tried?
                   (needs-routine!))
                 (slowly! (lambda () (call! (known-value slow) operands))
                          (if (extended?)
                              (type any)
                              (apply promise (map (compose guile-type value-type)
                                                  operands))))))))

(define (apply-primitive! procedure slow operands)
  "Return the value of PROCEDURE on OPERANDS, or #f if it is no primitive.  SLOW gives a
procedure that does the same on a number of operands, as bytecode would."
  (define count (length operands))
  (match (or (assq procedure predicates) (assq procedure primitives))
    (#f #f)
    ((_ (? integer? kinds) . rest)
     (and (= count 1)
          (apply test-type! (car operands) kinds (if (null? rest) '(0 #f) rest))))
    ((_ promise . overloads)
     (match (filter (lambda (overload) (= (length (car overload)) count)) overloads)
       (() (and (> count 2) (folding? procedure)
                (reduce (lambda (next result)
                          (apply-primitive! procedure slow (list result next)))
                        #f operands)))
       (overloads (by-overloads! procedure (slow count) (map-in-order real! operands)
                                 promise overloads))))))
