;;; Telling the names that the expander makes up from those that people write.

(use-modules (language tree-il) (reprise internal base generated-names) (srfi srfi-64)
             (support harness))

(test-begin "generated-names")

(define-syntax-rule (define-hidden value) (define slot value))
(define (introduced form) (toplevel-define-name (macroexpand form)))

(test-equal "a variable that a macro introduces" '(slot slot)
  (map (compose stable-name introduced) '((define-hidden 1) (define-hidden "two"))))
(test-equal "a temporary" 't
  (stable-name (syntax->datum (car (generate-temporaries '(1))))))
(test-equal "names that people write" '()
  (filter generated-name? '(face level-2 feed-faded-cafe-beef)))

(test-end)
