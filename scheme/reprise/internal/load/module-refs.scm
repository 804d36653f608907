;;; Importing the modules that `@' and `@@' name.  Guile's expander would load them itself,
;;; on the thread that is compiling, where their definitions cannot reach the world.

(define-module (reprise internal load module-refs)
  #:use-module (ice-9 control)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (srfi srfi-1)
  #:export (call-importing
            referenced-modules
            import-missing))

(define (missing? name)
  (not (and=> (resolve-module name #f #:ensure #f) module-public-interface)))

;; A procedure of a module's name, for the expander to call before it looks there; or #f.
(define %on-reference (make-fluid #f))

(define (intercept! keyword)
  "Have Guile's KEYWORD call `%on-reference'.  Only the expander can tell which forms are
references: a macro may make one, and what is quoted is none."
  (define resolve (macro-binding (module-ref the-root-module keyword)))
  (define (notice form)
    (match (syntax->datum form)
      ((or (_ (and name ((? symbol?) ..1)) _) (_ '@@ (and name ((? symbol?) ..1)) _))
       ((fluid-ref %on-reference) name))
      (_ #f)))
  (module-set! the-root-module keyword
               (make-syntax-transformer keyword 'module-ref
                                        (lambda (form . context)
                                          (when (fluid-ref %on-reference)
                                            (notice form))
                                          (apply resolve form context)))))

(for-each intercept! '(@ @@))

(define (call-importing module import expand)
  "Return the value of the thunk EXPAND, which expands code in MODULE.  If that refers to a
module that is not loaded, leave EXPAND, and so any lock that it holds; call IMPORT on the
name; and start again."
  (let retry ((tried '()))
    ((let/ec leave
       (define (on-reference name)
         (when (and (eq? (current-module) module) ;and not one that Guile is loading
                    (missing? name)
                    (not (member name tried)))
           (leave (lambda () (import name) (retry (cons name tried))))))
       (const (with-fluids ((%on-reference on-reference)) (expand)))))))

(define (referenced-modules tree)
  "Return the names of the modules in which TREE names a variable."
  (tree-il-fold (lambda (tree names)
                  (match tree
                    ((or ($ <module-ref> _ name) ($ <module-set> _ name))
                     (lset-adjoin equal? names name))
                    (_ names)))
                (lambda (tree names) names)
                '() tree))

(define (import-missing names import)
  "Call IMPORT on each of the NAMES whose module is not loaded."
  (for-each (lambda (name) (when (missing? name) (import name))) names))
