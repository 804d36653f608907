;;; What learnt rules need in the game's module.

(define-module (reprise internal learn imports)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base datum-printer)
  #:use-module (reprise internal base datum-reader)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal learn invariants)
  #:use-module (reprise internal learn owners)
  #:use-module (reprise internal learn rule-file)
  #:use-module (reprise internal learn rule-text)
  #:use-module (srfi srfi-1)
  #:export (import-of
            imports
            import-removals))

(define (import-of name module)
  "Return a list of what MODULE needs in order to see the definition NAME, which is an
interface or a `define'; or #f if it has that name for something else."
  (define (sees? module)
    (eq? (module-ref module name #f) (definition-handle (lookup name))))
  (let ((home (definition-module (lookup name))))
    (cond ((or (eq? (kind-of name) 'set) (sees? module)) '())
          ((module-variable module name) #f)
          ((and=> (module-public-interface home) sees?)
           `((,(module-name home) #:select (,name))))
          (else `((define ,name (@@ ,(module-name home) ,name)))))))

(define one-by-one
  (match-lambda
    ((module #:select (names ...)) (map (lambda (name) `(,module #:select (,name))) names))
    (interface (list interface))))

(define gathered
  (match-lambda
    (() '())
    ((and all ((module #:select _) . _))
     (receive (same others) (partition (lambda (other) (equal? (car other) module)) all)
       (cons `(,module #:select ,(append-map third same)) (gathered others))))
    ((whole . others) (cons whole (gathered others)))))

(define (imports invariants module forms)
  "Return the forms that the rules of INVARIANTS need in MODULE, besides FORMS."
  (define needs
    (append (if (null? invariants) '() '((reprise)))
            (map (lambda (word) (list 'reprise 'rules word))
                 (filter-map stock-module invariants))
            (append-map (lambda (name) (import-of name module))
                        (append-map invariant-names invariants))))
  (define had
    (append-map (match-lambda
                  (('use-modules . interfaces) (append-map one-by-one interfaces))
                  (form (list form)))
                forms))
  (receive (defines interfaces)
      (partition (lambda (need) (eq? (car need) 'define))
                 (lset-difference equal? (delete-duplicates needs) had))
    (if (null? interfaces)
        defines
        (cons (cons 'use-modules (gathered interfaces)) defines))))

(define (import-removals file)
  "Return the changes that take out of FILE the imports of what the game no longer has."
  (define (gone? name)
    (and (not (lookup name))
         (any (lambda (entry) (memq name (invariant-names (entry-invariant entry))))
              (file-entries file))))
  (define (in-interface form node)
    (match (node-datum node)
      ((module #:select (? (lambda (selected) (any gone? selected)) selected))
       (match (remove gone? selected)
         (() (deleting-element (file-bytes file) form node))
         (kept (replacing node (datum->text (list module #:select kept))))))
      (_ #f)))
  (append-map (lambda (form)
                (match (node-datum form)
                  (('define (? gone?) ('@@ _ _)) (list (deleting (file-bytes file) form)))
                  (('use-modules . _)
                   (filter-map (lambda (node) (in-interface form node))
                               (node-children form)))
                  (_ '())))
              (file-nodes file)))
