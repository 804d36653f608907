;;; The state of the native pass (translate.scm), and the procedures that emit its
;;; statements.
;;;
;;; The pass makes the code for one row, that is, for one entity.  It is a list of
;;; statements:
;;;
;;;   (assign VARIABLE TREE)    (if TREE STATEMENTS STATEMENTS)    (label N)    (jump N)
;;;   (check TREE)              bail out unless TREE is true
;;;   (bail)                    bail out
;;;
;;; A row that bails out has had no effect, and generic code runs it again from its start.
;;; So whatever is rare, or an error, or beyond this pass, simply bails out.  All that has
;;; to be proved is that a row which runs to its end has done what Scheme would.

(define-module (reprise internal compiler native pass)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (language tree-il)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler native values)
  #:use-module (reprise internal compiler obstacles)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (make-pass
            current-pass
            current-site
            pass-code
            pass-roles
            pass-assumptions
            pass-variables
            pass-obstacles
            add-use!
            uses-of
            emit!
            capture
            splice!
            dead-end!
            bail!
            check!
            new-variable!
            compute!
            freeze!
            branch
            dispatch
            argument-name
            argument-kind
            argument-source
            argument-test
            same-argument?
            argument
            world-free-argument
            constant
            uniform?
            source-of-call))

(define-record-type <pass>
  (%make-pass code roles assumptions statements variables obstacles uses)
  pass?
  (code pass-code)
  (roles pass-roles)                    ;of the system's terms: `with', `not' and so on
  (assumptions pass-assumptions)
  (statements pass-statements set-pass-statements!) ;of the open block, the last first
  (variables pass-variables set-pass-variables!) ;each (tree kinds mutable?), likewise
  (obstacles pass-obstacles set-pass-obstacles!) ;likewise
  (uses pass-uses set-pass-uses!))      ;an alist; see `add-use!'

(define (make-pass code roles)
  (%make-pass code roles (make-assumptions) '() '() '() '()))

(define current-pass (make-parameter #f))

;; The innermost expression being translated that is in the system's own text.
(define current-site (make-parameter #f))

(define (add-use! key item)
  "Record that the row uses ITEM in the way KEY, a symbol."
  (set-pass-uses! (current-pass) (acons key item (pass-uses (current-pass)))))

(define* (uses-of key #:optional (pass (current-pass)))
  "Return the items that `add-use!' has recorded under KEY, in order."
  (fold (match-lambda*
          (((other . item) items) (if (eq? other key) (cons item items) items)))
        '() (pass-uses pass)))

;;; Blocks.

(define (emit! . statement)
  (set-pass-statements! (current-pass) (cons statement (pass-statements (current-pass)))))

(define block (make-prompt-tag))

(define (dead-end!)
  "Stop translating this block: control does not get any further in it."
  (abort-to-prompt block))

(define (capture thunk)
  "Return the statements that THUNK emits, and its result, or #f at a dead end."
  (let* ((pass (current-pass))
         (outer (pass-statements pass)))
    (set-pass-statements! pass '())
    (let* ((result (call-with-prompt block thunk (const #f)))
           (statements (reverse (pass-statements pass))))
      (set-pass-statements! pass outer)
      (values statements result))))

(define (splice! statements result)
  "Go on as if the thunk that `capture' gave STATEMENTS and RESULT for had been called."
  (for-each (lambda (statement) (apply emit! statement)) statements)
  (or result (dead-end!)))

(define (bail! template . arguments)
  "Emit a bailout and end the block.  TEMPLATE gives the reason, for `explain'."
  (let ((pass (current-pass))
        (reason (apply simple-format #f template arguments)))
    (set-pass-obstacles! pass (cons (make-obstacle (current-site) reason)
                                    (pass-obstacles pass)))
    (emit! 'bail)
    (dead-end!)))

(define (check! tree)
  (match tree
    (($ <const> _ #t) #t)
    (($ <const> _ #f) (bail! "it is an error"))
    (_ (emit! 'check tree))))

;;; Variables.

(define* (new-variable! name kinds #:key mutable?)
  (let ((pass (current-pass))
        (tree (make-lexical-ref #f name (gensym))))
    (set-pass-variables! pass (cons (list tree kinds mutable?) (pass-variables pass)))
    tree))

(define* (compute! value #:optional (name 't))
  "Emit an assignment of VALUE to a new variable, and return VALUE as that variable."
  (let ((variable (new-variable! name (value-kinds value))))
    (emit! 'assign variable (value-tree value))
    (with-tree value variable)))

(define* (freeze! value #:optional (name 't))
  "Return VALUE in a form that no later statement changes, and that is cheap to repeat."
  (match (value-tree value)
    ((or ($ <const>) ($ <primcall> _ (or 'argument 'self))) value)
    (tree (match (assq tree (pass-variables (current-pass)))
            ((_ _ #f) value)
            (_ (compute! value name))))))

;;; Choices.

(define (merge! test then-statements then else-statements else)
  (define (without-result value)
    (emit! 'if test then-statements else-statements)
    value)
  (cond ((not (and then else)) (or (without-result (or then else)) (dead-end!)))
        ((eq? then else) (without-result then))
        (#t (let* ((kinds (join (value-kinds then) (value-kinds else)))
                   (result (new-variable! 't kinds)))
              (define (giving statements value)
                `(,@statements (assign ,result ,(coerce value kinds))))
              (define (bound value)
                (if (memq 'integer (value-kinds value)) (value-bound value) 0))
              (emit! 'if test (giving then-statements then) (giving else-statements else))
              (make-value kinds result (max (bound then) (bound else)))))))

(define (branch test then else)
  "Return the value of the thunk THEN where the tree TEST is true, and otherwise of ELSE."
  (match test
    (($ <const> _ true?) (if true? (then) (else)))
    (_ (receive (then-statements then) (capture then)
         (receive (else-statements else) (capture else)
           (merge! test then-statements then else-statements else))))))

(define (dispatch value proceed)
  "Return what PROCEED makes of VALUE.  If VALUE is boxed, emit a branch for each kind that
it may have, and call PROCEED once for each, on the bare value."
  (define pass (current-pass))
  (if (value-kind value)
      (proceed value)
      (let* ((box (freeze! value))
             (obstacles (pass-obstacles pass))
             (result (let try ((kinds (value-kinds box)))
                       (match kinds
                         ((kind) (proceed (of-kind box kind)))
                         ((kind . rest) (branch (op 'box-of? kind (value-tree box))
                                                (lambda () (try (list kind)))
                                                (lambda () (try rest))))))))
        ;; If one kind works, the others' bailouts are mostly type errors, not worth
        ;; reporting.
        (set-pass-obstacles! pass obstacles)
        result)))

;;; Uniform values, which are the same in every row.  Scheme passes them as arguments.

(define-record-type <argument>
  (make-argument name kind bound source)
  argument?
  (name argument-name)                  ;a datum, for the reader of the C
  (kind argument-kind)
  (bound argument-bound)
  (source argument-source))

(define (argument-test argument)
  "Return a predicate for the values that C can take for ARGUMENT."
  (define bound (argument-bound argument))
  (case (argument-kind argument)
    ((bool) boolean?)
    ((float) (lambda (datum) (and (real? datum) (inexact? datum))))
    ((integer) (let ((least (- bound)))
                 (lambda (datum) (and (exact-integer? datum) (<= least datum bound)))))
    ((entity) (lambda (datum) (or (not datum) (exact-integer? datum))))
    ((symbol) (lambda (datum) (or (not datum) (eq? (datum-kind datum) 'symbol))))
    ((ratio) (lambda (datum) (eq? (datum-kind datum) 'ratio)))
    ((other) identity)))

(define* (argument name kind source #:optional (bound most-positive-fixnum))
  "Return a value of KIND that Scheme gets from SOURCE before the loop."
  (with-source (bare kind (op 'argument (make-argument name kind bound source)) bound)
               source))

(define (same-argument? a b)
  (define (alike? a b)
    (if (and (pair? a) (pair? b))
        (and (alike? (car a) (car b)) (alike? (cdr a) (cdr b)))
        (eqv? a b)))
  (and (eq? (argument-kind a) (argument-kind b))
       (eqv? (argument-bound a) (argument-bound b))
       (alike? (source-key (argument-source a)) (source-key (argument-source b)))))

(define (world-free-argument name source)
  "Return the value of SOURCE, which needs no world, as an argument of the kind that it has
now; or #f if C has no such kind."
  (define (value-now)
    (catch #t (source-thunk source) (const *unspecified*)))
  (define assumptions (pass-assumptions (current-pass)))
  (let* ((datum (value-now))
         (kind (datum-kind datum))
         (bound (datum-bound datum)))
    (assume-stable! assumptions (lambda ()
                                  (let ((datum (value-now)))
                                    (and (eq? (datum-kind datum) kind)
                                         (eqv? (datum-bound datum) bound)))))
    (and (not (eq? kind 'other))
         (argument name kind source bound))))

(define (constant datum)
  (let ((source (make-source (list 'quote datum) (lambda () datum) 'safe))
        (tree (make-const #f datum)))
    (with-source
     (with-datum (match (datum-kind datum)
                   ('bool (bare (if datum 'bool 'false) tree))
                   ('integer (bare 'integer tree (abs datum)))
                   ('symbol (argument datum 'symbol source))
                   ('other (if (null? datum) (bare 'list (make-const #f 0)) unspecified))
                   (kind (bare kind tree)))
                 datum)
     source)))

(define (uniform? value)
  (and (value-source value) #t))

(define* (source-of-call procedure operands #:key world-free?)
  "Return the source of a call of PROCEDURE on OPERANDS, which are uniform.  WORLD-FREE?
says that PROCEDURE needs no world."
  (let ((sources (map value-source operands)))
    (make-source (cons procedure (map source-key sources))
                 (match (map source-thunk sources)
                   (() procedure)
                   ((a) (lambda () (procedure (a))))
                   ((a b) (lambda () (procedure (a) (b))))
                   (thunks (lambda () (apply procedure (map (lambda (get) (get)) thunks)))))
                 (if (and world-free? (every source-world-free? sources))
                     'world-free
                     'needs-world))))
