;;; Hints for the error of an unbound variable: the module to import, or the name meant.
;;;
;;; The public modules are read here, and not loaded: loading some defines components.

(define-module (reprise internal base hints)
  #:use-module (ice-9 ftw)
  #:use-module (ice-9 match)
  #:use-module (ice-9 regex)
  #:use-module (reprise internal base spelling)
  #:use-module (srfi srfi-1)
  #:export (bang-hint
            unbound-hint))

(define (modules-beside module)
  "Return the files of the modules that are in one folder with MODULE, a file's name."
  (match (and=> (%search-load-path module) dirname)
    (#f '())
    (folder (map (lambda (name) (in-vicinity folder name))
                 (scandir folder (lambda (name) (string-suffix? ".scm" name)))))))

(define (exports-in file)
  "Return a pair of each name that FILE exports, and of its module."
  (match (call-with-input-file file read #:encoding "UTF-8")
    (('define-module module . options)
     (append-map (lambda (keyword names)
                   (if (memq keyword '(#:export #:re-export))
                       (map (lambda (name) (cons name module)) names)
                       '()))
                 (cons #f (drop-right options 1))
                 options))))

(define (public-sources)
  (match (%search-load-path "reprise.scm")
    (#f '())                            ;a packed game has them only compiled
    (file (cons file (append-map modules-beside '("reprise/draw" "reprise/rules/value"))))))

(define public-names
  (delay (append-map exports-in (public-sources))))

(define (bang-hint name)
  "Return words that offer the public name which is NAME and a `!', or #f."
  (let ((meant (symbol-append name '!)))
    (and (assq meant (force public-names))
         (simple-format #f "; did you mean `~a'?" meant))))

(define (near-miss name)
  "Return words that offer a public name that starts with NAME or is close to it, or none."
  (define text (symbol->string name))
  (define (such-that test)
    (filter (compose test symbol->string) (map car (force public-names))))
  (define (near? other)
    (and (<= (abs (- (string-length text) (string-length other))) 2)
         (<= (edit-distance text other) 2)))
  (if (< (string-length text) 8)        ;too many short words are alike
      ""
      (suggestion name (match (such-that (lambda (other) (string-prefix? text other)))
                         (() (such-that near?))
                         (longer longer)))))

(define (unbound-hint name)
  "Return words to end a message about the unbound variable NAME with, or none."
  (match (filter-map (match-lambda ((export . module) (and (eq? export name) module)))
                     (force public-names))
    (() (match (string-match "^([^.]+)\\.[^.]+$" (symbol->string name))
          (#f (or (bang-hint name) (near-miss name)))
          (found (simple-format #f "; no term or pattern around it binds `~a'"
                                (match:substring found 1)))))
    (modules (string-append "; import "
                            (string-join (map object->string modules) " or ")))))
