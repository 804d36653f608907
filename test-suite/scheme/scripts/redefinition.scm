;;; Editing a script while it waits.

(use-modules (ice-9 match) (reprise) (reprise scripts) (srfi srfi-1) (srfi srfi-64)
             (support harness) (support scripts))

;; The tests define this as they go.
(define tale #f)

(define-event bell)
(define-event horn)
(define-component spot (x f64))

(define (edited old new)
  "Start the script `tale' of the forms OLD, evaluate those NEW after two ticks, and return
the notes of ten more, after any warnings."
  (define (define-all! forms)
    (for-each (lambda (form) (eval form (current-module))) forms))
  (define-all! old)
  (restart!)
  (start-script! (tale 'x))
  (step! 2)
  (define-all! new)
  (match (warnings-of (step! 10))
    ("" (notes))
    (text (cons (if (string-contains text "starts again") 'again text) (notes)))))

(define-syntax-rule (test-edit name (old ...) (new ...) expected)
  (test-equal name 'expected
    (edited '((define-script tale (who) old ...)) '((define-script tale (who) new ...)))))

(test-begin "redefinition")

(test-begin "the same wait")
(test-edit "what follows is the new code"
  ((note! 'a) (wait 4) (note! 'b))
  ((note! 'c) (wait 4) (note! who))
  ((1 a) (5 x)))
(test-edit "a wait is put before it"
  ((note! 'a) (wait 4) (note! 'b))
  ((wait 1) (note! 'a) (wait 4) (note! 'b))
  ((1 a) (5 b)))
(test-edit "it is told from its twins by what is around it"
  ((note! 'a) (wait 1) (note! 'b) (wait 3) (note! 'c) (wait 3) (note! 'd))
  ((note! 'z) (wait 3) (note! 'a) (wait 1) (note! 'b) (wait 3) (note! 'c) (wait 3)
   (note! 'd))
  ((1 a) (2 b) (5 c) (8 d)))
(test-edit "its time is changed, for the next time"
  ((let loop () (wait 4) (note! 'a) (loop)))
  ((let loop () (wait 6) (note! 'a) (loop)))
  ((5 a) (11 a)))
(test-edit "it is moved"
  ((wait 4) (note! 'a) (note! 'b) (note! 'c))
  ((note! 'a) (note! 'b) (wait 4) (note! 'c))
  ((5 c)))
(test-edit "it is put in a loop"
  ((wait 4) (note! 'a))
  ((let loop ((n 7)) (wait 4) (note! n) (loop (+ n 1))))
  ((5 7) (9 8)))
(test-edit "it is put in a race"
  ((wait 8) (note! 'a))
  ((note! (race (begin (wait 8) 'slow) (begin (wait-until (= (current-tick) 4)) 'quick))))
  ((4 quick)))
(test-edit "it is taken out of a race"
  ((race (wait-for (b bell)) (wait 4)) (note! 'a))
  ((wait 4) (note! 'b))
  ((5 b)))
(test-edit "it is put in a local procedure"
  ((let ((n 5)) (wait 4) (note! n)))
  ((let ((n 6)) (define (rest) (wait 4) n) (note! (rest)) (note! (rest))))
  ((5 5) (9 5)))
(test-edit "a branch that has ended stays so"
  ((note! (together (note! 'a) (begin (wait 4) 'b))))
  ((note! (together (note! 'a) (begin (wait 4) 'c) (note! 'd))))
  ((1 a) (3 d) (5 (a c d))))
(test-edit "the test of `wait-until' is the new one"
  ((wait-until (> (current-tick) 99)) (note! 'a))
  ((wait-until (> (current-tick) 3)) (note! 'a))
  ((4 a)))
(test-edit "as is the event of `wait-for'"
  ((start-script! (begin (wait 4) (emit! horn))) (wait-for (e bell)) (note! 'a))
  ((start-script! (begin (wait 4) (emit! horn))) (wait-for (e horn)) (note! 'a))
  ((6 a)))
(test-end)

(test-begin "locals")
(test-edit "they are kept by name, even if they were not in use"
  ((let* ((a (note! 1)) (b 2)) (wait 4)))
  ((let* ((b 3) (a (note! 4))) (wait 4) (note! (list a b))))
  ((1 1) (5 (1 2))))
(test-edit "a new one gets its value, once"
  ((for-each (lambda (i) (wait 3) (note! i)) '(1 2)))
  ((define gap (note! 'new)) (for-each (lambda (i) (wait 3) (note! (list gap i))) '(1 2)))
  ((4 new) (4 (new 1)) (7 (new 2))))
(test-edit "one comes to be assigned"
  ((let ((n 1)) (for-each (lambda (i) (wait 3)) '(1 2)) (note! n)))
  ((let ((n 1)) (for-each (lambda (i) (wait 3) (set! n (* n 5))) '(1 2)) (note! n)))
  ((7 25)))
(test-edit "one is assigned no more"
  ((let ((n 1)) (set! n 2) (wait 3) (note! n)))
  ((let ((n 1)) (wait 3) (note! n)))
  ((4 2)))
(test-edit "a local procedure is the new one"
  ((define (word) 'old) (wait 3) (note! (word)))
  ((define (word) who) (wait 3) (note! (word)))
  ((4 x)))
(test-equal "a parameter is renamed" '((4 x))
  (edited '((define-script tale (who) (wait 3) (note! who)))
          '((define-script tale (whom) (wait 3) (note! whom)))))
(test-end)

(test-begin "a wait that is gone")
(test-edit "the script starts again at once, with its arguments"
  ((wait 1000) (note! 'a))
  ((note! who))
  (again (3 x)))
(test-edit "another wait does not stand in for it"
  ((wait 1) (note! 'a) (wait 1000))
  ((wait 1) (note! 'a))
  (again (2 a) (4 a)))
(test-equal "its caller goes on" '(again (1 outer) (3 inner) (3 2))
  (edited '((define-script part (n) (wait 1000) n)
            (define-script tale (who) (note! 'outer) (note! (part 2))))
          '((define-script part (n) (note! 'inner) n))))
(test-equal "a callee is not made again when its arguments change" '((1 1) (5 1))
  (cdr (edited '((define-script part (n) (wait 4) n)
                 (define-script tale (who) (note! (part (note! 1)))))
               '((define-script tale (who) (note! (part (note! 2))))))))
(test-equal "one that needs another argument is called again" '(again (4 (1 2)))
  (edited '((define-script part (n) (wait 1000))
            (define-script tale (who) (note! (part 1))))
          '((define-script part (n m) (wait 1) (list n m))
            (define-script tale (who) (note! (part 1 2))))))
(test-match "one that is undefined is stopped" "`tale': warning: its code is gone"
  (car (edited '((define-script tale (who) (wait 4) (note! 'a))) '((undefine! 'tale)))))
(test-end)

(test-begin "elsewhere")
(test-equal "a script that a system started follows that system" '((4 (new 5)))
  (edited '((define-script tale (who) #t)
            (define-system cue () #:set start
              (let ((n 5)) (start-script! (begin (wait 3) (note! (list 'old n)))))))
          '((define-system cue () #:set start
              (let ((n 6))
                (start-script! (wait 1))
                (start-script! (begin (wait 3) (note! (list 'new n)))))))))
(test-equal "a script outlasts the code that only called it" '((4 kept))
  (edited '((define-script linger () (wait 3) (note! 'kept))
            (define-system cue () #:set start (start-script! (wait 9))
              (start-script! (linger))))
          '((define-system cue () #:set start (start-script! (wait 9))))))
(undefine! 'cue)
(test-equal "a past world follows too" '((5 new))
  (begin (edited '((define-script tale (who) (wait 4) (note! 'old)))
                 '((define-script tale (who) (note! 'first) (wait 4) (note! 'new))))
         (seek! 1)
         (step! 5)
         (notes)))
(test-equal "an edit that is not yet reached leaves the hash alone" 1
  (length (delete-duplicates
           (map (lambda (word)
                  (edited `((define-script tale (who) (when (not who) ,@word) (wait 99)))
                          '())
                  (world-hash))
                '((#t) ((note! 1) (display 2)))))))
(test-equal "a definition that fails changes nothing" '((5 old))
  (edited '((define-script tale (who) (wait 4) (note! 'old)))
          '((error-of (evaluate (define-script tale (who)
                                  (map (lambda (n) (tale n)) '())))))))
(test-end)

(test-end)
