;;; Compiling a call in place, of a procedure that cannot be inlined: native code boxes the
;;; arguments, calls Guile, and goes on.  And the lists of arguments that calls need.

(define-module (reprise internal compiler calls)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal compiler values)
  #:use-module (srfi srfi-1)
  #:export (current-callee
            as-rare
            call!
            call-for-value!
            single!
            as-promised!
            slowly!
            linked
            make-list!
            virtual-list
            list-items))

;; What `explain' says of the call that is being lowered: see `site-callee'.
(define current-callee (make-parameter #f))

(define as-rare
  (match-lambda
    ((name source) (list 'rare name source))
    (other other)))

;; These count as primitives, but are the virtual machine's own, and have no C function.
(define builtins
  (list apply values call-with-values abort-to-prompt call-with-current-continuation))

(define (subr? procedure)
  (and (not (memq procedure builtins)) (%subr-function procedure)))

(define (call-subr! subr words)
  "Return an expression that calls the C function of SUBR, or #f if it cannot take WORDS."
  (match (procedure-minimum-arity subr)
    ((required optional rest?)
     (let ((fixed (+ required optional))
           (count (length words)))
       (and (>= count required)
            (or rest? (<= count fixed))
            `(subr ,(current-site) (constant ,(%subr-function subr))
                   ,@(take (append words (make-list optional '(rp_undefined))) fixed)
                   ,@(if rest?
                         (list (list-expression (drop words (min fixed count))))
                         '())))))))

(define (list-expression words)
  (fold-right (lambda (word rest) `(rp_cons cx ,word ,rest)) '(rp_null) words))

(define (raises? procedure)
  (memq procedure (list fail fail-at fail-on-field throw error scm-error)))

(define (call! operator operands)
  "Return the values of a call of OPERATOR on OPERANDS."
  (define (closure? value) (virtual-content value 'closure))
  (define (emit-call!)
    (let* ((procedure (word! operator))
           (words (map-in-order word! operands)))
      (compute! (type any values)
                (or (and (known? operator) (subr? (value-datum operator))
                         (not (any closure? operands)) ;which `explain' is to tell of
                         (call-subr! (value-datum operator) words))
                    `(rp_call cx ,(current-site (current-callee)) ,procedure
                              ,(length words) (words ,@words))))))
  (cond ((raises? (value-datum operator)) (slowly! emit-call! (type)))
        (else (needs-routine!) (emit-call!))))

(define (single! value)
  "Return the first of the values that VALUE stands for.  It is an error if there are none."
  (match (virtual-content value 'values)
    ((one . _) one)
    (_ (if (overlaps? (value-type value) (type values))
           (let ((value (real! value)))
             (compute! (type any) `(rp_single cx ,(current-site) ,(word! value))))
           value))))

(define (call-for-value! procedure . operands)
  "Call PROCEDURE, which is known to give one value."
  (make-value (type any) (value-code (call! (known-value procedure) operands))))

(define (as-promised! value promised)
  "Return VALUE, which Guile has given, as being of the type PROMISED."
  (define (mistaken!)
    (emit! 'do `(rp_mistaken cx ,(current-site) ,(value-code value)))
    (dead-end!))
  (define one (make-value (type any) (value-code value)))
  (cond ((zero? promised) (mistaken!))
        ((eq? (representation promised) 'word) (narrow! one promised))
        (else (branch (type-test one promised) (lambda () (narrow! one promised))
                      mistaken!))))

(define (slowly! call promised)
  "Return the value of the thunk CALL, which has Guile do a rare case of a primitive.  That
gives the type PROMISED, which is empty for an error.  A kernel bails out instead."
  (when (kernel?)
    (emit! 'bail)
    (dead-end!))
  (emit! 'rare)
  (as-promised! (parameterize ((current-callee (and (not (zero? promised))
                                                    (as-rare (current-callee)))))
                  (call-on-last-use call))
                promised))

(define (linked thunk)
  "Return an expression for what THUNK gives, which lasts until a definition changes."
  (needs-routine!)
  `(rp_memo cx ,(current-site) (memo ,thunk #t)))

;;; Lists, as `list' and rest parameters make them.  Most are only taken apart again.

(define (make-list! items)
  (if (null? items)
      (known-value '())
      (begin (needs-routine!)
             (compute! (type pair) (list-expression (map-in-order word! items))))))

(define (virtual-list items path)
  "Return a new list of ITEMS, which is made at PATH if anything comes to keep it."
  (if (or (null? items) (fact path 'escapes?))
      (make-list! items)
      (virtual (type pair) 'list (cons path items)
               (lambda ()
                 (call-on-last-use (const #t) (lambda () (learn! path 'escapes? #t)))
                 (make-list! items)))))

(define (list-items value)
  "Return the values in the list VALUE, or #f if they are not known."
  (match (virtual-content value 'list)
    ((_ . items) items)
    (#f (and (null? (value-datum value)) '()))))
