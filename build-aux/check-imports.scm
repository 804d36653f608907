;;; Checks that the engine's Scheme modules import one way.
;;;
;;; Usage: guile -s check-imports.scm LAYERS FILE...
;;;
;;; LAYERS has the order of the folders of (reprise internal), after `scheme:'.  A module
;;; may use those of its own folder and of earlier ones, also by way of public modules, and
;;; no modules may use each other in a circle.

(use-modules (ice-9 match) (ice-9 textual-ports) (srfi srfi-1))

(define (read-folders file)
  "Return the words after `scheme:' in FILE, up to the next that ends in a colon."
  (let ((lines (remove (lambda (line) (string-prefix? "#" line))
                       (string-split (call-with-input-file file get-string-all)
                                     #\newline))))
    (map string->symbol
         (take-while (lambda (word) (not (string-suffix? ":" word)))
                     (cdr (member "scheme:" (append-map string-tokenize lines)))))))

(define (modules-named-in datum)
  (match datum
    (((or '@ '@@) (and name ('reprise . _)) _) (list name))
    (((or #:use-module #:autoload)
      (or (and name ('reprise . _)) ((and name ('reprise . _)) . _))
      . rest)
     (cons name (modules-named-in rest)))
    ((first . rest) (append (modules-named-in first) (modules-named-in rest)))
    (_ '())))

(define (read-module file)
  "Return a list of the name of FILE's module, FILE, and the modules that it uses."
  (match (call-with-input-file file
           (lambda (port)
             (unfold eof-object? identity (lambda (_) (read port)) (read port)))
           #:encoding "UTF-8")
    ((and forms (('define-module name . _) . _))
     (cons* name file (delete name (delete-duplicates (modules-named-in forms)))))))

(define folders (read-folders (second (command-line))))
(define modules (map read-module (cddr (command-line))))
(define sound? #t)

(define (complain module template . arguments)
  (set! sound? #f)
  (format (current-error-port) "~a: ~a~%" (second (assoc module modules))
          (apply format #f template arguments)))

(define (uses module)
  (match (assoc module modules) ((_ _ . used) used) (#f '())))

(define (rank module)
  "Return the position of MODULE's folder, or #f if it is public or in none of them."
  (match module
    ((_ 'internal folder _ . _) (list-index (lambda (other) (eq? other folder)) folders))
    (_ #f)))

(define (internal? module)
  (match module ((_ 'internal . _) #t) (_ #f)))

(define (check-order module)
  (define (check used by-way-of)
    (cond ((member used by-way-of) #t)
          ((not (internal? used))
           (for-each (lambda (next) (check next (cons used by-way-of))) (uses used)))
          ((> (or (rank used) 0) (rank module))
           (complain module "it uses ~s~a, whose folder comes after its own" used
                     (if (null? by-way-of)
                         ""
                         (format #f " by way of ~s" (last by-way-of)))))))
  (cond ((rank module) (for-each (lambda (used) (check used '())) (uses module)))
        ((internal? module) (complain module "it is in no folder of build-aux/layers"))))

(define checked (make-hash-table))

(define (check-circles module path)
  (cond ((member module path)
         (complain module "it uses itself, by way of ~s"
                   (reverse (take-while (lambda (other) (not (equal? other module)))
                                        path))))
        ((not (hash-ref checked module))
         (for-each (lambda (used) (check-circles used (cons module path))) (uses module))
         (hash-set! checked module #t))))

(for-each (lambda (module) (check-order module) (check-circles module '()))
          (map first modules))
(exit sound?)
