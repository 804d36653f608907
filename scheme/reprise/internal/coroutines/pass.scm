;;; The pass that makes scripts resumable.  It runs before that of tracking/.
;;;
;;; The macros of (reprise scripts) leave a script's code as (resumable NAME WORDS LAMBDA),
;;; where NAME is #f for the expression of a `start-script!', and WORDS are the symbols in
;;; its text.  A named script becomes its program.  An unnamed one is moved to the program
;;; of the form around it, and takes the variables that it uses from there as arguments.
;;; In (with-check CHECK EXPRESSION), CHECK is moved to before the top-level form.

(define-module (reprise internal coroutines pass)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal coroutines builder)
  #:use-module (reprise internal coroutines calls)
  #:use-module (reprise internal coroutines direct-calls)
  #:use-module (reprise internal coroutines emit)
  #:use-module (reprise internal coroutines locals)
  #:use-module (reprise internal coroutines normal-form)
  #:use-module (reprise internal coroutines slips)
  #:use-module (reprise internal tracking boxes)
  #:use-module (reprise internal tracking imports)
  #:use-module (reprise internal tracking lifting)
  #:use-module (reprise internal tracking trees)
  #:use-module (srfi srfi-1)
  #:export (make-resumable))

(define script? (call-of 'resumable))

(define (script-parts tree)
  "Return a list of the name, the words and the lambda of TREE, if it is a script."
  (match tree
    ((and (? script?) ($ <call> _ _ (($ <const> _ name) ($ <const> _ words) code)))
     (list name words code))
    (_ #f)))

(define (with-lambda script change)
  (match script
    (($ <call> source operator (name words code))
     (call source operator name words (change code)))))

;;; Preparing a form.

(define (check-scripts form)
  (for-each-tree (match-lambda
                   ((= script-parts (name _ code))
                    (check-statements (third (simple-lambda code)) (user-source code) name))
                   (_ #t))
                 form))

(define (with-checks-first form compile)
  "Return code that makes the checks in FORM, and then what COMPILE returns for the rest."
  (define checks '())
  (define take-check!
    (match-lambda
      ((and (? (call-of 'with-check)) ($ <call> _ _ (check expression)))
       (set! checks (cons check checks))
       expression)
      (tree tree)))
  (let ((code (compile (post-order take-check! form))))
    (list->seq #f (reverse (cons code checks)))))

(define (without-bindings tree unwanted?)
  (define (wanted items symbols)
    (filter-map (lambda (item symbol) (and (not (unwanted? symbol)) item)) items symbols))
  (post-order (match-lambda
                (($ <let> source names symbols inits body)
                 (make-let source (wanted names symbols) (wanted symbols symbols)
                           (wanted inits symbols) body))
                (($ <letrec> source in-order? names symbols inits body)
                 (make-letrec source in-order? (wanted names symbols)
                              (wanted symbols symbols)
                              (wanted inits symbols) body))
                (tree tree))
              tree))

(define (copy-procedures form)
  "Give each unnamed script in FORM its own copy of the local procedures that it calls, so
that those can wait."
  (define procedures (local-procedures form))
  (define name-of (variable-names form))
  (define copied (make-hash-table))
  (define (any-lambda symbol) (hashq-ref procedures symbol))
  (define (starts-itself? symbol)       ;so that its copies would have no end
    (any-tree (lambda (tree)
                (and (script? tree)
                     (memq symbol (closure-of (free-symbols tree) any-lambda))))
              (any-lambda symbol)))
  (define (lambda-of symbol)
    (and (any-lambda symbol) (not (starts-itself? symbol)) (any-lambda symbol)))
  (define (called-by tree)
    (filter lambda-of (closure-of (free-symbols tree) lambda-of)))
  (define (with-copies thunk)
    (let* ((body (third (simple-lambda thunk)))
           (symbols (called-by body)))
      (for-each (lambda (symbol) (hashq-set! copied symbol #t)) symbols)
      (make-simple-lambda '() '()
                          (fresh-copy (make-letrec #f #f (map name-of symbols) symbols
                                                   (map (compose convert lambda-of) symbols)
                                                   body))
                          (tree-il-src thunk))))
  (define (convert tree)
    (post-order (match-lambda
                  ((and script (= script-parts (#f . _))) (with-lambda script with-copies))
                  (tree tree))
                tree))
  ;; An original that only scripts called must go, or its waits would be refused.
  (let ((form (convert form)))
    (let keep-used ()
      (let* ((rest (without-bindings form (lambda (symbol) (hashq-ref copied symbol))))
             (used (filter (lambda (symbol) (hashq-remove! copied symbol))
                           (free-symbols rest))))
        (if (null? used) rest (keep-used))))))

(define (normalize-scripts form)
  (define done (make-hash-table))       ;the scripts inside those that have been
  (pre-order (lambda (tree)
               (if (and (script? tree) (not (hashq-ref done tree)))
                   (let ((script (with-lambda tree normalize)))
                     (for-each-tree (lambda (inner) (hashq-set! done inner #t)) script)
                     script)
                   tree))
             form))

(define (variables-to-box form)
  "Return a table of the symbols of the variables that a frame must share, not copy: those
that are assigned, and those that an unnamed script may take before they have a value."
  (define assigned (assigned-symbols form))
  (define recursive (make-hash-table))
  (define boxed (make-hash-table))
  (define (box-those! table symbols)
    (for-each (lambda (symbol) (when (hashq-ref table symbol) (hashq-set! boxed symbol #t)))
              symbols))
  (for-each-tree (match-lambda
                   (($ <letrec> _ _ _ symbols inits)
                    (for-each (lambda (symbol init)
                                (hashq-set! recursive symbol (not (lambda? init))))
                              symbols inits))
                   ((= script-parts (name _ code))
                    (box-those! assigned (append (free-symbols code)
                                                 (hash-map->list (lambda (symbol _) symbol)
                                                                 (assigned-symbols code))))
                    (unless name
                      (box-those! recursive (free-symbols code))))
                   (_ #t))
                 form)
  boxed)

;;; Compiling it.

(define (tell-unchanging tree)
  "Replace TREE, in which what is assigned is boxed, if it is a call of `if-unchanging'."
  (match tree
    ((and (? (call-of 'if-unchanging)) ($ <call> _ _ (value)))
     (if (or (const? value) (lexical-ref? value))
         (call #f (guile 'list) value)
         (constant #f)))
    (_ tree)))

(define (lift-unnamed tree builder boxed name-of in-script?)
  "Return TREE with its unnamed scripts moved to the program of BUILDER.  BOXED is the table
of `variables-to-box'."
  (define (lift words thunk)
    (let* ((body (third (simple-lambda thunk)))
           (captured (free-symbols body))
           (renamed (map (lambda (symbol) (cons symbol (gensym))) captured))
           (code (make-simple-lambda
                  (map name-of captured) (map cdr renamed)
                  (rename-symbols body (lambda (it) (or (assq-ref renamed it) it)))
                  (tree-il-src thunk))))
      (for-each (match-lambda ((old . new) (hashq-set! boxed new (hashq-ref boxed old))))
                renamed)
      (call #f (runtime 'programs 'make-start)
            (constant (builder-key builder))
            (constant (builder-map builder))
            (constant (emit-script builder 'start-script! code (key-of? boxed) words))
            (apply call #f (guile 'list) (map local captured))
            (if in-script? (constant #f) (direct-call body)))))
  (post-order (match-lambda
                ((= script-parts (#f words thunk)) (lift words thunk))
                (tree tree))
              tree))

(define (key-of? table)
  (lambda (symbol) (hashq-ref table symbol)))

(define (compile-form form key)
  "Return the top-level FORM with its scripts compiled.  KEY is for its unnamed ones."
  (define normal (normalize-scripts (copy-procedures form)))
  (define name-of (variable-names normal))
  (define boxed (variables-to-box normal))
  (define (box tree) (tell-unchanging (box-variables tree (key-of? boxed) name-of)))
  (define compile-named
    (match-lambda
      ((= script-parts ((? symbol? name) words code))
       (let* ((builder (make-builder name))
              (code (lift-unnamed code builder boxed name-of #t)))
         (emit-script builder name code (key-of? boxed) words)
         (make-call #f (runtime 'programs 'make-program) (program-operands builder))))
      (tree tree)))
  (let* ((builder (make-builder key))
         (rest (lift-unnamed (post-order compile-named (post-order box normal))
                             builder boxed name-of #f)))
    (if (builder-empty? builder)
        rest
        (make-seq #f
                  (make-call #f (runtime 'programs 'define-program!)
                             (program-operands builder))
                  rest))))

(define (refuse-stray-wait tree source)
  (and=> (wait-name tree)
         (lambda (name)
           (fail-at (source->place source) "only a script can wait; put this `~a' in \
`start-script!' or `define-script'" name))))

(define (make-resumable tree module)
  "Return TREE, which is the user's code in MODULE, with its scripts compiled."
  (define (convert form)
    (match form
      (($ <seq> source head tail) (make-seq source (convert head) (convert tail)))
      ((? (lambda (form) (any-tree script? form)))
       (check-scripts form)
       (with-checks-first form
                          (lambda (form) (compile-form form (form-owner form module)))))
      (_ form)))
  (parameterize ((%import-of (import-finder module)))
    (let ((result (convert tree)))
      (for-each-call refuse-stray-wait result #f)
      result)))
