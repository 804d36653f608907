;;; Escape analysis, on Tree-IL.  A lambda escapes if its closure may outlive the call that
;;; made it.  A local variable needs no write barrier unless such a lambda captures it.  Nor
;;; does a new object that only its maker changes.

(define-module (reprise internal tracking escapes)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (srfi srfi-1)
  #:export (analyze-escapes))

;; These call the procedures that they are given before they return, or never.
(define downward
  '(for-each map map-in-order append-map filter-map filter remove partition fold fold-right
    reduce find any every count list-index list-tabulate find-tail take-while drop-while span
    break delete-duplicates weighted-choice sort sort! stable-sort and-map
    or-map and=> apply call-with-values dynamic-wind catch with-exception-handler
    with-fluid* with-fluids* call-with-escape-continuation call/ec call-with-prompt
    call-with-output-string vector-for-each vector-map string-for-each hash-for-each
    hash-fold hash-map->list array-for-each
    run-query visit-entity for-each-past-event call-with-fork call-outside-world
    visit-row run-branches call-subroutine count-matches only-match nearest-match))

(define allocators
  '(list make-list vector make-vector vector-copy list->vector list-copy make-string
    string-copy make-bytevector bytevector-copy make-hash-table make-array make-typed-array
    make-f64vector make-f32vector make-s32vector make-u8vector make-q
    map map-in-order filter-map iota reverse vector->list hash-map->list
    entities entities-near entities-in))

(define (keeps-first-operand? name)
  "Return false if the procedure NAME only looks into its first argument, or changes it."
  (not (or (memq name '(car cdr length null? pair? q-empty?))
           (any (lambda (suffix) (string-suffix? suffix (symbol->string name)))
                '("-set!" "-ref" "-length" "-fill!" "-remove!" "->list" "enq!" "deq!")))))

(define (results-of tree)
  "Return the expressions whose values TREE may return."
  (match tree
    ((or ($ <seq> _ _ last) ($ <let> _ _ _ _ last) ($ <letrec> _ _ _ _ _ last))
     (results-of last))
    (($ <conditional> _ _ then else) (append (results-of then) (results-of else)))
    (_ (list tree))))

(define (analyze-escapes tree library-name)
  "Return three predicates: one for the lambdas in TREE that escape; one for the symbols of
the variables that those capture, if they are assigned or bound recursively; and one for the
expressions whose values are new objects that have not escaped.  LIBRARY-NAME gives the name
of an expression that refers to a procedure of Guile's or of the engine's, and otherwise
#f."
  (define recursive (make-hash-table))  ;the symbols that a `letrec' binds
  (define scopes (make-hash-table))     ;symbol → the lambdas around its binding
  (define uses (make-hash-table))       ;symbol → pairs of a use and the lambdas around that
  (define values-bound (make-hash-table)) ;symbol → expression
  (define contained (make-hash-table))  ;the expressions that are only called
  (define escaping (make-hash-table))   ;lambdas
  (define harmless (make-hash-table))   ;the uses of variables that pass nothing on
  (define (call-of? names tree)
    (and (call? tree) (memq (library-name (call-proc tree)) names)))
  (define (contain! tree) (hashq-set! contained tree #t))
  (define (bind! symbols lambdas)
    (for-each (lambda (symbol) (hashq-set! scopes symbol lambdas)) symbols))
  (define (enter tree lambdas)
    (match tree
      ((or ($ <let> _ _ symbols inits) ($ <letrec> _ _ _ symbols inits)
           ($ <fix> _ _ symbols inits))
       (bind! symbols lambdas)
       (when (any (lambda (init) (call-of? allocators init)) inits)
         (for-each (lambda (result)
                     (when (and (lexical-ref? result)
                                (memq (lexical-ref-gensym result) symbols))
                       (hashq-set! harmless result #t)))
                   (results-of tree)))
       (for-each (lambda (symbol init)
                   (hashq-set! recursive symbol (not (let? tree)))
                   (hashq-set! values-bound symbol init))
                 symbols inits))
      (($ <lambda-case> _ _ _ _ _ _ symbols) (bind! symbols lambdas))
      ((or ($ <lexical-ref> _ _ symbol) ($ <lexical-set> _ _ symbol))
       (hashq-set! uses symbol (acons tree lambdas (hashq-ref uses symbol '()))))
      (($ <call> _ operator operands)
       (contain! operator)
       (unless (or (null? operands)
                   (keeps-first-operand? (or (library-name operator) 'none)))
         (hashq-set! harmless (car operands) #t))
       (when (letrec? operator)         ;as named `let' has it
         (contain! (letrec-body operator)))
       (when (call-of? downward tree)
         (for-each contain!
                   (append-map results-of
                               (procedure-operands (library-name operator) operands)))))
      (_ #t))
    (if (lambda? tree)
        (begin (hashq-set! escaping tree #t) (cons tree lambdas))
        lambdas))
  (define (escapes-to? symbol use)
    "Return true if USE is in an escaping lambda that is inside the scope of SYMBOL."
    (let loop ((lambdas (cdr use)))
      (and (pair? lambdas)
           (not (eq? lambdas (hashq-ref scopes symbol)))
           (or (hashq-ref escaping (car lambdas)) (loop (cdr lambdas))))))
  (define (uses-of symbol) (hashq-ref uses symbol '()))
  (define (only-called? symbol)
    (every (lambda (use) (hashq-ref contained (car use))) (uses-of symbol)))
  (define (spread! helpers)
    "Mark those of HELPERS that escaping lambdas call, until there are no more."
    (call-with-values
        (lambda ()
          (partition (lambda (symbol)
                       (any (lambda (use) (escapes-to? symbol use)) (uses-of symbol)))
                     helpers))
      (lambda (found rest)
        (unless (null? found)
          (for-each (lambda (symbol)
                      (hashq-set! escaping (hashq-ref values-bound symbol) #t))
                    found)
          (spread! rest)))))
  (define boxed (make-hash-table))
  (define (note-if-boxed! symbol uses)
    (when (and (or (hashq-ref recursive symbol) (any (compose lexical-set? car) uses))
               (any (lambda (use) (escapes-to? symbol use)) uses))
      (hashq-set! boxed symbol #t)))
  (define (new? tree)
    (match tree
      (($ <lexical-ref> _ _ symbol)
       (and (call-of? allocators (hashq-ref values-bound symbol))
            (every (lambda (use)
                     (and (hashq-ref harmless (car use)) (not (escapes-to? symbol use))))
                   (uses-of symbol))))
      (_ (call-of? allocators tree))))

  (tree-il-fold enter (lambda (tree lambdas) (if (lambda? tree) (cdr lambdas) lambdas))
                '() tree)
  (let ((helpers (hash-fold (lambda (symbol init helpers)
                              (if (and (lambda? init) (only-called? symbol))
                                  (cons symbol helpers)
                                  helpers))
                            '() values-bound)))
    (hash-for-each (lambda (tree _) (hashq-remove! escaping tree)) contained)
    (for-each (lambda (symbol) (hashq-remove! escaping (hashq-ref values-bound symbol)))
              helpers)
    (spread! helpers))
  (hash-for-each note-if-boxed! uses)
  (values (lambda (tree) (hashq-ref escaping tree))
          (lambda (symbol) (hashq-ref boxed symbol))
          new?))

(define (procedure-operands name operands)
  "Return those of OPERANDS that the downward procedure NAME calls, and does not pass on."
  (case name
    ((apply fold fold-right reduce hash-fold)
     (if (null? operands) '() (list (car operands))))
    ((and=> with-fluid* with-fluids* run-query visit-entity visit-row) (last-pair operands))
    ((call-subroutine) (list (fourth operands)))
    (else operands)))
