(use-modules (ice-9 ftw) (ice-9 regex) (reprise) (srfi srfi-1) (srfi srfi-64)
             (support harness))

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

(undefine! 'position)
(undefine! 'velocity)
(test-equal "has a first game that runs" 1
  (let ((example (match:suffix (string-match "@lisp\n" (read-file (in-source "doc/starting.texi"))))))
    (load-game (write-file "bounce.scm" (match:prefix (string-match "@end lisp" example))))
    (step! 100)
    (length (entities))))

(test-equal "has a first rule, and more, that fire as it says" '(too-bouncy hovering too-high)
  (let* ((chapter (read-file (in-source "doc/rules.texi")))
         (tutorial (string-take chapter (string-contains chapter "@section Events"))))
    (start-afresh!)
    (load-game (apply write-file "ball.scm" '(use-modules (reprise))
                      (map (lambda (example)
                             (let ((rest (match:suffix example)))
                               (string-take rest (string-contains rest "@end lisp"))))
                           (list-matches "@lisp\n" tutorial))))
    (step! 200)
    (evaluate (attach! (car (entities)) (ball #:y 1e4 #:floating? #t)))
    (step! 200)
    (filter (lambda (rule) (memq rule (map violation-rule (violations))))
            '(too-bouncy stutter hovering too-high))))

(test-end)
