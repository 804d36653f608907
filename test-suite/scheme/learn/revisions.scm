;;; Learning again, into a file that its user has edited.

(use-modules (ice-9 regex) (reprise) (reprise internal learn learning)
             (reprise internal learn observer) (srfi srfi-1) (srfi srfi-64)
             (support harness))

(define module
  (load-game
   (write-file
    "pump/main.scm"
    '(use-modules (reprise))
    '(define pace 20)
    '(define depth 30)
    '(define stride 1)
    '(define-component pump (level i32) (wait i32) (state symbol 'up))
    '(define-event stroke height)
    '(define-system begin-play () #:set start (spawn! pump))
    '(define-system work ((p pump))
       (set! p.wait (+ p.wait stride))
       (when (>= p.wait pace)
         (set! p.wait 0)
         (set! p.state (if (eq? p.state 'up) 'down 'up))
         (set! p.level (if (eq? p.state 'up) depth 0))
         (emit! (stroke #:height p.level)))))))

(define* (evidence pace depth #:key (stride 1))
  (restart!)
  (module-set! module 'pace pace)
  (module-set! module 'depth depth)
  (module-set! module 'stride stride)
  (gather-evidence 1200 (lambda (start! observe!)
                          (start!)
                          (do ((left 1200 (- left 1))) ((zero? left))
                            (step!)
                            (observe!)))))

(define usual (evidence 20 30))
(define deeper (evidence 20 45))
(define quicker (evidence 9 30))
(define unbroken (evidence 1 30))

(define out (in-scratch "pump/learnt.scm"))
(define (learnt evidence . sources) (string-join (learn! out evidence sources module) "\n"))
(define (rules-text)
  (let ((text (read-file out)))
    (string-take text (string-contains text ";;="))))
(define (has? pattern) (->bool (string-match pattern (rules-text))))

(learnt usual 1)
(define first-text (read-file out))
(define first-rules (rules-text))

(define (start-from! . changes)
  "Put back the first file, with each pattern among CHANGES replaced by the next of them."
  (write-file "pump/learnt.scm"
              (let loop ((text first-text) (changes changes))
                (if (null? changes)
                    (string-trim-right text)
                    (loop (regexp-substitute #f (string-match (first changes) text)
                                             'pre (second changes) 'post)
                          (cddr changes))))))

(test-begin "revisions")

(learnt usual 2)
(test-equal "play that keeps to the rules changes no docstring" first-rules (rules-text))

(test-begin "a limit that its user has tightened")
(for-each (lambda (name pattern replacement)
            (start-from! pattern replacement)
            (let ((edited (rules-text)))
              (test-match (string-append "is reported when play passes it: " replacement)
                (string-append "^Left as you edited them[^\n]*\n  " name "\n[^\n]*no new")
                (learnt usual 2))
              (test-equal "and nothing changes" edited (rules-text))))
          '("pump-out-of-range" "pump-out-of-range" "stroke-height-out-of-range"
            "stroke-too-often" "wrong-pump-state")
          '("#:level '.0 30." "#:level '.0 30." "it.height 30" "#:within 15"
            "it.state '.[a-z]+ [a-z]+.")
          '("#:level '(0 25)" "#:level (list 0 (/ depth 2))" "it.height 20"
            "#:within (seconds 1)" "it.state '(up)"))
(start-from! "#:level '.0 30." "#:level '(0 25)")
(learnt deeper 2)
(test-assert "its docstring claims no more than before" (has? "pump.level was 0 to 30 "))
(start-from! "#:level '.0 30." "#:level '(0 99)")
(test-equal "one that was loosened enough is not mentioned" #f
  (string-contains (learnt deeper 2) "pump-out-of-range"))
(test-end)

(test-begin "a rate")
(start-from! "\\(define-rule stroke-too-often[^\"]*\"[^\"]*\"[^\"]*> n 1...\n  .then.."
             "")
(learnt unbroken 2)
(learnt unbroken 1 2)
(test-equal "that was deleted does not come back as another kind" '(#f #t)
  (list (has? "`stroke' came") (->bool (string-contains first-rules "`stroke' came"))))

(start-from! "stroke-too-often\n  \"[^\"]*\"" "knocking \"Mine.\""
             "> n 1\\)\\)\\)\n  .then." "> n 1)))\n  (then (repair! muffle))")
(test-match "with a new name, docstring and repair is still widened"
  "^Widened:(\n  [a-z-]+)*\n  knocking" (learnt quicker 2))
(test-assert "and keeps those" (has? "knocking \"Mine.\".*#:within [4-8]\\).*muffle"))
(test-match "it is left if play refutes it" "Left as you edited them[^\n]*\n  knocking"
  (learnt unbroken 3))
(test-match "and is known the next time too" "Left as you edited them[^\n]*\n  knocking"
  (learnt unbroken 1 2 3))
(test-equal "with no other beside it" #f (has? "stroke-too-often"))
(test-end)

(test-begin "a rule that play refutes")
(define racing (evidence 1000 30 #:stride 500))
(start-from!)
(test-match "is removed" "Removed[^\n]*(\n  [a-z-]+)*\n  pump-wait-leaps" (learnt racing 2))
(for-each (lambda (edit pattern replacement)
            (start-from! pattern replacement)
            (test-match (string-append "but not if it has " edit)
              "Left as you edited them[^\n]*\n  pump-wait-leaps" (learnt racing 2)))
          '("a comment" "a longer name" "the stock repair")
          '("pump-wait-leaps .. pump" "pump-wait-leaps" "inf.0 1.\n  #:repair #f")
          '("pump-wait-leaps () pump ;Ask Ann." "pump-wait-leaps-ahead" "inf.0 1)"))
(test-end)

(delete-file out)
(learn! out usual '(1) module #:most 1)
(test-match "new rules are named" "^Added:(\n  [a-z-]+)*\n  wrong-pump-state"
  (learnt usual 1))

(test-end)
