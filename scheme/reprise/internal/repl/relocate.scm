;;; Giving a form that an editor has sent the source locations that it has in its file.
;;;
;;; Geiser sends a form's text and its module, but not where the text stood.  A
;;; definition can be looked up in the module's file, so that its errors lead
;;; back there.

(define-module (reprise internal repl relocate)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal load compile)
  #:use-module (reprise internal repl locations)
  #:use-module (srfi srfi-1)
  #:use-module (system syntax)
  #:export (place-of
            relocate))

(define (heading form)
  "Return the defining word and the name that FORM starts with, or #f."
  (match (syntax->datum form)
    (((? symbol? word) name . _)
     (and (string-prefix? "define" (symbol->string word))
          (list word (if (pair? name) (car name) name))))
    (_ #f)))

(define (place-of form)
  (and (syntax? form) (source->place (syntax-source form))))

(define (move form file lines)
  "Return FORM as if it had been read from FILE, LINES further down."
  (define (move-parts form)
    (syntax-case form ()
      ((head . tail) (cons (move #'head file lines) (move-parts #'tail)))
      (() '())
      (_ (place (syntax->datum form) form))))
  (define (place datum form)
    (match (place-of form)
      (#f datum)
      (place (datum->syntax #f datum
                            #:source (vector file (+ (place-line place) -1 lines)
                                             (place-column place))))))
  (syntax-case form ()
    ((_ . _) (place (move-parts form) form))
    (_ (place (syntax->datum form) form))))

(define (relocate form module)
  "Return FORM, which was sent for MODULE, with the places that it has in the
module's file.  If it is not there, its lines count from its own first."
  (define originals
    (delay (append-map (lambda (file) (or (false-if-exception (read-source-file file)) '()))
                       (module-files module))))
  (define (original form)
    (and=> (heading form)
           (lambda (wanted)
             (find (lambda (other) (equal? (heading other) wanted)) (force originals)))))
  (define (shift form)
    (and=> (original form)
           (lambda (original)
             (cons (place-file (place-of original))
                   (- (place-line (place-of original)) (place-line (place-of form)))))))
  (match (syntax-case form ()
           ((word part ...) (eq? (syntax->datum #'word) 'begin) (any shift #'(part ...)))
           (_ (shift form)))
    (#f (move form "<editor>" (- 1 (place-line (place-of form)))))
    ((file . lines) (move form file lines))))
