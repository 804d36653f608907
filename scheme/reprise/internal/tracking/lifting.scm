;;; Lambda lifting, for the lambdas whose closures may be stored.  Each becomes a site of
;;; closures.scm, which is defined just before the top-level form that it is in.

(define-module (reprise internal tracking lifting)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal base generated-names)
  #:use-module (reprise internal base primitives)
  #:use-module ((reprise internal tracking closures) #:select ()) ;which the code calls
  #:use-module (reprise internal tracking trees)
  #:use-module (srfi srfi-1)
  #:export (fingerprint
            form-owner
            mark-site
            lift-sites))

(define (fingerprint tree)
  "Return a hash of what TREE does, wherever it stands in its file, and in any process."
  (define token
    (match-lambda
      (($ <const> _ value) (list value))
      ((or ($ <lexical-ref> _ name) ($ <lexical-set> _ name) ($ <toplevel-ref> _ _ name)
           ($ <toplevel-set> _ _ name) ($ <module-ref> _ _ name) ($ <module-set> _ _ name)
           ($ <primcall> _ name) ($ <primitive-ref> _ name))
       (stable-name name))
      ((or ($ <let> _ names) ($ <letrec> _ _ names)) (map stable-name names))
      (($ <lambda-case> _ required optional rest)
       (list (map stable-name required) (map stable-name (or optional '())) (->bool rest)))
      (tree (cond ((call? tree) 1) ((conditional? tree) 2) (else 3)))))
  (tree-il-fold (lambda (tree hash) (%mix hash (token tree)))
                (lambda (tree hash) (%mix hash 0))
                0 tree))

(define (form-owner form module)
  "Return what the top-level FORM in MODULE is known by, from one version to the next."
  (match form
    (($ <toplevel-define> _ home name) (list (or home (module-name module)) name))
    ;; What coroutines/pass.scm has taken out of a form.
    (($ <call> _ ($ <module-ref> _ _ 'define-program!) (($ <const> _ (home name)) . _))
     (list home (if (symbol? name) (symbol-append name '/scripts) (+ name 1))))
    (_ (list (module-name module) (fingerprint form)))))

(define (mark-site tree)
  "Return the lambda TREE, marked to be lifted."
  (match tree
    (($ <lambda> source properties body)
     (make-lambda source (acons 'site (fingerprint tree) properties) body))))

(define (distinct names)
  "Return NAMES, with a number on each that has come before."
  (reverse (fold (lambda (name done)
                   (let try ((next name) (number 2))
                     (if (memq next done)
                         (try (symbol-append name (string->symbol (number->string number)))
                              (+ number 1))
                         (cons next done))))
                 '() names)))

(define (arity clause)
  (match clause
    (#f '())
    (($ <lambda-case> _ required _ _ _ _ _ _ alternate)
     (cons (length required) (arity alternate)))))

(define (slot environment index)
  (call #f (guile 'vector-ref) (local environment) (constant index)))

(define (forwarding source properties clause environment)
  "Return a lambda that does as CLAUSE says, until its site has a successor."
  (define (unless-succeeded arguments body)
    (make-conditional #f (call #f (guile 'struct-ref) (slot environment 0) (constant 0))
                      (apply call #f (guile 'apply)
                             (call #f (ours 'closures 'successor-of) (local environment))
                             arguments)
                      body))
  (define (simple? clause)
    (match clause
      (#f #t)
      (($ <lambda-case> _ _ (or #f ()) _ #f _ _ _ alternate) (simple? alternate))
      (_ #f)))
  (define (rewrite clause)
    (match clause
      (#f #f)
      (($ <lambda-case> source required _ rest _ _ symbols body alternate)
       (make-lambda-case source required #f rest #f '() symbols
                         (unless-succeeded (append (map local symbols)
                                                   (if rest '() (list (constant '()))))
                                           body)
                         (rewrite alternate)))))
  (define (taking-any)
    (let ((symbol (gensym)))
      (make-lambda-case source '() #f 'arguments #f '() (list symbol)
                        (call #f (guile 'apply) (make-lambda source properties clause)
                              (local symbol))
                        #f)))
  (make-lambda source properties (rewrite (if (and clause (simple? clause))
                                              clause
                                              (taking-any)))))

(define (maker-for tree symbols)
  "Return a lambda that makes a closure of TREE, from an environment with its SYMBOLS."
  (define environment (gensym))
  (define from-environment
    (match-lambda
      ((and tree ($ <lexical-ref> _ _ symbol))
       (match (list-index (lambda (other) (eq? other symbol)) symbols)
         (#f tree)
         (index (slot environment (+ index 1)))))
      (tree tree)))
  (match (post-order from-environment tree)
    (($ <lambda> source (_ . properties) clause)
     (make-lambda #f '()
                  (make-lambda-case #f '(environment) #f #f #f '() (list environment)
                                    (forwarding source properties clause environment)
                                    #f)))))

(define (lift-sites form owner name-of boxed?)
  "Return the top-level FORM with its marked lambdas lifted, as the sites of OWNER.  NAME-OF
gives the name for a variable's symbol.  Any that the lambdas assign must be BOXED?."
  (define sites '())                    ;each is (OUTLINE CELL MAKER), the latest first
  (define lift
    (match-lambda
      ((and tree ($ <lambda> source (('site . fingerprint) . properties) clause))
       (let* ((symbols (free-symbols tree))
              (variables (map (lambda (symbol name) (if (boxed? symbol) (list name) name))
                              symbols
                              (distinct (map (compose stable-name name-of) symbols))))
              (label (and=> (assq-ref properties 'name) stable-name))
              ;; Guile merges literals that are equal.
              (cell (list 'unfilled owner (length sites) fingerprint)))
         (set! sites (cons (list (list label (arity clause) variables fingerprint)
                                 cell (maker-for tree symbols))
                           sites))
         (call source (ours 'closures 'make-closure) (constant cell)
               (if (null? symbols)
                   (constant #f)
                   (apply call #f (guile 'vector) (constant #f) (map local symbols))))))
      (tree tree)))
  (let ((lifted (post-order lift form)))
    (match (reverse sites)
      (() lifted)
      (((outlines cells makers) ...)
       (make-seq #f
                 (apply call #f (ours 'closures 'define-sites!) (constant owner)
                        (constant outlines)
                        (apply call #f (guile 'list) (map constant cells))
                        makers)
                 lifted)))))
