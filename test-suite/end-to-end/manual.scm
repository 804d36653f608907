;;; The manual has an entry for every public name, and for no other.

(use-modules (ice-9 ftw) (ice-9 regex) (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "manual")

(define text
  (string-concatenate
   (map (lambda (name) (read-file (in-source (in-vicinity "doc" name))))
        (scandir (in-source "doc") (lambda (name) (string-suffix? ".texi" name))))))

(define (modules-in folder . prefix)
  (map (lambda (file) (append prefix (list (string->symbol (basename file ".scm")))))
       (scandir (in-source folder) (lambda (name) (string-suffix? ".scm" name)))))

(test-equal "documents exactly the public names" '()
  (lset-xor eq?
            (map (lambda (entry) (string->symbol (match:substring entry 2)))
                 (list-matches "\n@def(fn|fnx|vr) [A-Za-z]+ ([^ \n]+)" text))
            (append-map (lambda (module)
                          (module-map (lambda (name _) name) (resolve-interface module)))
                        `((reprise) ,@(modules-in "scheme/reprise" 'reprise)
                          ,@(modules-in "rules/reprise/rules" 'reprise 'rules)))))

(test-end)
