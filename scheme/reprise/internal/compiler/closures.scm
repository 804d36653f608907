;;; Closures.  Most are virtual, and their calls are inlined.  One that is given to unknown
;;; code is made real as bytecode, which is compiled from the same tree.

(define-module (reprise internal compiler closures)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base moves)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal compiler bindings)
  #:use-module (reprise internal compiler calls)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal compiler values)
  #:use-module (reprise internal load cache)
  #:use-module (reprise internal load compile)
  #:use-module ((reprise internal tracking trees)
                #:select (for-each-tree free-symbols local))
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:use-module (system vm loader)
  #:export (make-closure
            closure-tree
            closure-bindings
            closure-procedure
            closure-value
            bind-closures!))

(define-record-type <closure>
  (make-closure tree bindings whole procedure)
  closure?
  (tree closure-tree)                   ;a lambda
  (bindings closure-bindings set-closure-bindings!) ;an alist by symbol
  (whole closure-whole)                 ;an expression that makes it, and any that it calls
  (procedure closure-procedure))        ;the top-level one that it is, or #f

(define (closure-value closure)
  (virtual (type object) 'closure closure (lambda () (realize! closure))))

(define (bind-closures! tree path outer)
  "Return the bindings OUTER with those of TREE, a `fix' at PATH."
  (match tree
    (($ <fix> source names symbols lambdas)
     (let* ((closures (map (lambda (name symbol tree)
                             (make-closure tree #f
                                           (make-fix source names symbols lambdas
                                                     (make-lexical-ref #f name symbol))
                                           #f))
                           names symbols lambdas))
            (bindings (fold (lambda (name symbol closure bindings)
                              (acons symbol (bind! path symbol name (closure-value closure))
                                     bindings))
                            outer names symbols closures)))
       (for-each (lambda (closure) (set-closure-bindings! closure bindings)) closures)
       bindings))))

;;; Making one real.

(define (collect pick tree)
  (let ((found '()))
    (for-each-tree (lambda (tree) (set! found (apply lset-adjoin eq? found (pick tree))))
                   tree)
    (reverse found)))

(define (maker-tree tree symbols shared literals)
  "Return a lambda that takes the values of SYMBOLS and LITERALS, and evaluates TREE.  For
the symbols that are SHARED it takes boxes."
  (define (shared? symbol) (memq symbol shared))
  (define named (map (lambda (literal) (cons literal (gensym))) literals))
  (define parameters (append symbols (map cdr named)))
  (define rewrite
    (match-lambda
      (($ <lexical-ref> source _ (? shared? symbol))
       (make-primcall source 'variable-ref (list (local symbol))))
      (($ <lexical-set> source _ (? shared? symbol) value)
       (make-seq source (make-primcall source 'variable-set! (list (local symbol) value))
                 (make-void #f)))
      (($ <const> _ (? literal? datum)) (local (assq-ref named datum)))
      (tree tree)))
  (make-lambda #f '() (make-lambda-case #f (map (const 'value) parameters) #f #f #f '()
                                        parameters (post-order rewrite tree) #f)))

(define makers (make-hash-table))       ;by key and age, since Guile never frees code

(define (compile-maker tree symbols shared literals)
  (match (tree->kept tree)
    ((#f . _) (give-up! "its code is nested too deep"))
    ((bytes . _)
     (let* ((files (collect (match-lambda
                              ((= tree-source #(file _ _)) (list file))
                              (_ '()))
                            tree))
            (age (if (pair? files) (age-at (object-address (car files))) 0))
            (key (%digest (string->utf8
                           (object->string
                            (list (version) %host-type (%digest bytes) files shared))))))
       (define (bytecode)
         (let ((code (compile-simplified (maker-tree tree symbols shared literals)
                                         the-root-module)))
           (cache-set! key code)
           code))
       (or (hash-ref makers (cons key age))
           (hash-set! makers (cons key age)
                      ((note-code! (load-thunk-from-memory (or (cache-ref key) (bytecode)))
                                   age))))))))

(define resumes?
  (match-lambda
    (($ <module-ref> _ ('reprise 'internal 'coroutines 'stacks) (or 'make-frame 'frame-ref))
     '(#t))
    (_ '())))

(define (realize! closure)
  (when (pair? (collect resumes? (or (closure-whole closure) (closure-tree closure))))
    (give-up! "it may wait in a local procedure that recurses, or has too much code"))
  (let* ((tree (or (closure-whole closure) (closure-tree closure)))
         (symbols (free-symbols tree))
         (set-there (collect (match-lambda (($ <lexical-set> _ _ symbol) (list symbol))
                                           (_ '()))
                             tree))
         (binding-of (lambda (symbol) (assq-ref (closure-bindings closure) symbol)))
         (shared (filter (lambda (symbol)
                           (or (memq symbol set-there) (assigned? (binding-of symbol))))
                         symbols))
         (literals (collect (match-lambda (($ <const> _ (? literal? datum)) (list datum))
                                          (_ '()))
                            tree))
         (maker (make-value (type object)
                            `(promised ,(delay (compile-maker tree symbols shared
                                                              literals)))))
         (captured (map-in-order (lambda (symbol)
                                   ((if (memq symbol shared) share! binding-value!)
                                    (binding-of symbol)))
                                 symbols)))
    (parameterize ((current-callee #f))
      (make-value (type object)
                  (value-code (call! maker (append captured
                                                   (map known-value literals))))))))
