;;; Where a name is defined: in which module, under what name, and at what place.

(define-module (reprise internal repl locations)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal load compile)
  #:use-module (reprise internal load forms)
  #:use-module (srfi srfi-1)
  #:export (module-files
            name-home
            name-place))

(define (module-files module)
  "Return the files that MODULE's code is in.  That of a game without a module has no name."
  (match (and=> (module-filename module) %search-load-path)
    (#f (filter-map (lambda (listing)
                      (and (eq? (listing-module listing) module) (listing-file listing)))
                    (all-listings)))
    (file (list (canonicalize-path file)))))

(define (name-home module name)
  "Return a pair of the module that defines what NAME is in MODULE, and its name there; or
#f."
  (define variable (module-variable module name))
  (define seen (make-hash-table))
  (define (own-name module)
    (hash-fold (lambda (name other found) (if (eq? other variable) name found))
               #f (module-obarray module)))
  (define (search module)
    (and (not (hashq-ref seen module))
         (hashq-set! seen module #t)
         (let ((name (own-name module)))
           (cond ((not (memq (module-kind module) '(interface custom-interface autoload)))
                  (if name (cons module name) (any search (module-uses module))))
                 (name (and=> (resolve-module (module-name module) #f #:ensure #f) search))
                 (else (any search (module-uses module)))))))
  (and variable (variable-bound? variable) (search module)))

(define (word-of form)
  (syntax-case form ()
    ((word . _) (identifier? #'word) (syntax->datum #'word))
    (_ #f)))

(define (top-level-forms form)
  (match (word-of form)
    ((or 'begin 'eval-when)
     (syntax-case form () ((_ part ...) (append-map top-level-forms #'(part ...))) (_ '())))
    ((or #f 'define-module 'use-modules 'export 're-export) '())
    (_ (list form))))

(define (defining-place forms name)
  "Return the place among FORMS at which NAME is defined, or #f."
  (define (name? form) (eq? (syntax->datum form) name))
  (define (heads? form)
    (syntax-case form () ((head . _) (heads? #'head)) (_ (name? form))))
  (define (named? form)
    (syntax-case form () ((_ heading . _) (heads? #'heading)) (_ #f)))
  (define (mention form)
    (syntax-case form ()
      ((head . tail) (or (mention #'head) (mention #'tail)))
      (_ (and (name? form) form))))
  (define (defining? form) (string-prefix? "define" (symbol->string (word-of form))))
  (define (makes-several? form)         ;such as `define-record-type'
    (and (defining? form) (not (memq (word-of form) '(define define* define-public)))))
  (and=> (or (find named? (reverse (filter defining? forms)))
             (any mention (filter (lambda (form) (eq? (word-of form) 'define-record-type))
                                  forms))
             (any mention (filter makes-several? forms))
             (any mention forms))
         (lambda (form) (source->place (syntax-source form)))))

(define (name-place module name)
  "Return the place, in a file with an absolute name, at which what NAME is in MODULE is
defined; or #f.  A game's definition is found even if MODULE does not import it."
  (define (in-file file name)
    (and=> (defining-place (append-map top-level-forms
                                       (or (false-if-exception (read-source-file file))
                                           '()))
                           name)
           (lambda (place) (make-place file (place-line place) (place-column place)))))
  (match (or (name-home module name)
             (and=> (lookup name) (lambda (found) (cons (definition-module found) name))))
    (#f #f)
    ((home . name) (any (lambda (file) (in-file file name)) (module-files home)))))
