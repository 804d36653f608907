;;; Sieves.  A rule that is one `state' pattern also has its guards as the code of a system,
;;; which picks out the entities that pass them, and is compiled like any other.

(define-module (reprise internal rules sieves)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal compiler tiers)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal gameplay queries)
  #:export (sieve-form
            make-sieve
            sift))

(define %passed (make-fluid))           ;the latest first

(define (pass! entity)
  (fluid-set! %passed (cons entity (fluid-ref %passed))))

(define (sieve-form form patterns)
  "Return code for what `make-sieve' takes, for the PATTERNS of the rule FORM; or for #f."
  (syntax-case patterns ()
    (((word (term ...) guard guard* ...))
     (spelled? #'word 'state)
     (receive (roles bindings visit)
         (expand-query form #'(term ...)
                       #'((when (and guard guard* ...) (pass! query-entity)) #t))
       #`(cons #,roles #,(code-form bindings #`(kept #,visit)))))
    (_ #'#f)))

(define (make-sieve roles-and-code wanted?)
  "Return a runner (compiler/tiers.scm)."
  (make-system-runner (car roles-and-code) (cdr roles-and-code)
                      #:wanted? wanted? #:read-only? (const #t)))

(define (sift sieve)
  "Return the entities that pass SIEVE, in the order of its query."
  (with-fluids ((%passed '()))
    (run! sieve)
    (reverse! (fluid-ref %passed))))
