;;; The forms that each name has been defined by in this run, so that one can be brought
;;; back.

(define-module (reprise internal load versions)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base clocks)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal load forms)
  #:use-module (srfi srfi-1)
  #:export (defined-name
            warn-if-hiding
            note-version!
            versions-of
            version-syntax
            version-module
            version-clock
            redefined-names))

(define-record-type <version>
  (make-version syntax module time)
  version?
  (syntax version-syntax)
  (module version-module)
  (time version-time))                  ;in seconds since the epoch

(define versions (make-hash-table))     ;by name, the latest first
(define most-versions 50)

(define (defined-name form)
  "Return the name that FORM, which is syntax, defines; or #f."
  (syntax-case form ()
    ((word target . _)
     (and (symbol? (syntax->datum #'word))
          (string-prefix? "define" (symbol->string (syntax->datum #'word))))
     (match (syntax->datum #'target)
       ((or (? symbol? name) ((? symbol? name) . _))
        (and (not (eq? (syntax->datum #'word) 'define-module)) name))
       (_ #f)))
    (_ #f)))

(define (versions-of name)
  "Return the versions of NAME, the present one first."
  (hashq-ref versions name '()))

(define (redefined-names)
  "Return the names that have earlier versions, the last that was defined first."
  (map car (sort (filter (match-lambda ((_ . all) (> (length all) 1)))
                         (hash-map->list cons versions))
                 (lambda (a b) (> (version-time (second a)) (version-time (second b)))))))

(define (version-clock version)
  (strftime "%T" (localtime (version-time version))))

(define (warn-if-hiding form module)
  "Warn if the syntax FORM was likely meant for a module that MODULE imports its name from."
  (define name (defined-name form))
  (match (versions-of name)
    (((= version-module home) . _)
     (when (and (not (eq? home module))
                (memq (module-public-interface home) (module-uses module))
                (module-variable (module-public-interface home) name))
       (warn-user
        "this `~a' only hides that of ~s, which the game goes on using; to change \
that one, first type ,m ~s" name (module-name home) (module-name home))))
    (() #t)))

(define (note-version! form)
  "Note that FORM has been evaluated."
  (define syntax (form-syntax form))
  (define (same? version)
    (equal? (syntax->datum (version-syntax version)) (syntax->datum syntax)))
  (and=> (defined-name syntax)
         (lambda (name)
           (let* ((old (versions-of name))
                  (others (remove same? old)))
             (undo-if-load-fails (lambda () (hashq-set! versions name old)))
             (hashq-set! versions name
                         (cons (make-version syntax (resolve-module (form-module form) #f)
                                             (car (gettimeofday)))
                               (take others (min (length others) (- most-versions 1)))))))))
