;;; reprise-tests.el --- Tests against running games  -*- lexical-binding: t -*-

;;; Commentary:

;; test-suite/end-to-end/emacs.scm runs these.

;;; Code:

(require 'ert)
(require 'reprise)

(defvar geiser-mode-auto-p)

(setq geiser-active-implementations (and (locate-library "geiser-guile") '(guile))
      geiser-repl-history-filename (expand-file-name "history" (getenv "REPRISE_SCRATCH"))
      geiser-repl-startup-time 120000
      geiser-connection-timeout 120000
      make-backup-files nil
      create-lockfiles nil
      reprise-arguments '("--headless")
      reprise-interval 0.02)

(defconst test-game "\
(define-module (counting) #:use-module (reprise))

(define-component counter (n i32))
(define-event alarm text)

(define-system begin-counting () #:set start
  (spawn! counter)
  (spawn! (counter #:n 1000)))

(define-system count-up ((c counter))
  ;; Not a (watch here).
  (set! c.n (+ (watch c.n) (watch 1))))

(define-rule alarming
  (when (a alarm)
        (test #t))
  (then #t))
")

(defmacro test-await (&rest body)
  "Return the first true value of BODY.  The limit is only so that a failure ends."
  `(let ((tries 3000) value)
     (while (not (setq value (progn ,@body)))
       (when (zerop (setq tries (1- tries)))
         (ert-fail (list 'gave-up ',body reprise--status (test-text "*reprise output*"))))
       (sleep-for 0.02))
     value))

(defun test-text (buffer)
  (if (get-buffer buffer) (with-current-buffer buffer (buffer-string)) ""))

(defun test-visit ()
  "Visit a new copy of the game."
  (let ((file (expand-file-name
               "counting.scm"
               (make-temp-file (expand-file-name "game" (getenv "REPRISE_SCRATCH")) t))))
    (write-region test-game nil file nil 'quietly)
    (find-file file)))

(defun test-geiser-repls ()
  (seq-filter #'get-buffer-process (bound-and-true-p geiser-repl--repls)))

(defun test-value (code)
  (cadr (assq 'result (geiser-eval--send/wait `(:eval (:scm ,code))))))

(defun test-keys (keys &optional prefix)
  "Run the command of KEYS, and return the mode line once the game has answered."
  (let ((current-prefix-arg prefix))
    (call-interactively (key-binding (kbd keys))))
  (test-await (zerop (reprise--unanswered)))
  (reprise--lighter))

(defmacro test-with-started-game (&rest body)
  "Evaluate BODY in the buffer of a game that has just been started."
  `(let ((source (test-visit)))
     (unwind-protect (progn (call-interactively #'reprise) ,@body)
       (delete-process reprise--game)
       (test-await (not (or reprise--link (test-geiser-repls))))
       (with-current-buffer source (set-buffer-modified-p nil))
       (mapc #'kill-buffer (list source (reprise--problems))))))

(defmacro test-with-game (&rest body)
  "Evaluate BODY in the buffer of a game that Geiser has joined, paused at tick 0."
  `(progn
     (skip-unless (locate-library "geiser-guile"))
     (test-with-started-game
      (test-await (test-geiser-repls))
      (pop-to-buffer source)
      (test-keys "C-c , p")
      (test-keys "C-c , r")
      ,@body)))

(defun test-replace (old new)
  (goto-char (point-min))
  (search-forward old)
  (replace-match new t t))

(defun test-labels ()
  "Return the line and the text of each value that is shown."
  (sort (mapcan (lambda (overlay)
                  (when-let ((text (overlay-get overlay 'after-string)))
                    (should (eq (char-after (overlay-start overlay)) ?\n))
                    (list (list (line-number-at-pos (overlay-start overlay)) text))))
                (overlays-in (point-min) (point-max)))
        #'car-less-than-car))

(defun test-follow (text)
  "Follow the link on the first line of the problems with TEXT, and return its line."
  (test-await (string-search text (test-text "*reprise problems*")))
  (reprise-show-problems)
  (goto-char (point-min))
  (search-forward text)
  (beginning-of-line)
  (compile-goto-error)
  (set-buffer (window-buffer))
  (list (file-name-nondirectory buffer-file-name) (line-number-at-pos)))

(defun test-completions (text)
  "Insert TEXT, and return the completions at its bar."
  (save-excursion
    (goto-char (point-max))
    (let ((start (point)))
      (insert text)
      (search-backward "|")
      (delete-char 1)
      (prog1 (pcase (run-hook-with-args-until-success 'completion-at-point-functions)
               (`(,from ,to ,table . ,_)
                (all-completions (buffer-substring from to) table)))
        (delete-region start (point-max))))))

(ert-deftest fields-complete-without-a-game ()
  (with-temp-buffer
    (let ((scheme-mode-hook nil))       ;so that Geiser has no say
      (scheme-mode))
    (reprise-mode)
    (insert ";; (define-component spot (wrong f64))
(define-component spot \"A (place).\" (x f64 (* 2 3)) ; (z f64)
  (y f64 #:was up))
(define-resource purse (coins i32))
(define-event hit who #:longest 5 what)\n")
    (pcase-dolist (`(,text . ,expected)
                   '(("(define-system s ((p spot)) (set! p.|" "p.x" "p.y" "p.xy")
                     ("(define-system s ((optional (p purse))) (+ p.c| 1))" "p.coins")
                     ("(define-system s ((p purse)) (with-entity e ((p spot)) p.y|))" "p.y")
                     ("(define-system s ((p purse)) (with-entity e ((p spot))) p.|)"
                      "p.coins")
                     ("(define-rule r (when (h hit)) (then h.|))" "h.who" "h.what")
                     ("(define-rule r (when (n (sum h.wha| (h hit)))) (then))" "h.what")
                     ("(spawn! (spot #:x 1 #:|" "#:x" "#:y" "#:xy")
                     ("(emit! (hit #:who|))" "#:who")
                     ("(emit! (hit) #:|)")
                     ("(define-system s ((p spot))) (list p.|)")
                     ("(define-system s ((p spot)) \"p.|\")")))
      (should (equal (cons text (test-completions text)) (cons text expected))))))

(ert-deftest fields-complete-from-the-game ()
  (test-with-game
   (test-value "(use-modules (reprise space))")
   (geiser-mode 1)
   (test-await (equal (test-completions "(define-system new ((p position)) p.|)")
                      '("p.x" "p.y" "p.z" "p.xy")))
   (should (member "spawn-many!" (test-completions "(spawn|")))
   (test-replace "(n i32)" "(n i32) (unsaved i32)")
   (should (equal (test-completions "(counter #:|)") '("#:n" "#:unsaved")))))

(ert-deftest keys-control-time ()
  (test-with-game
   (should (equal (reprise--lighter) " Reprise[0 paused]"))
   (should (equal (test-keys "C-c , n" 100) " Reprise[100 paused]"))
   (with-current-buffer (car (test-geiser-repls))
     (should (equal (test-keys "C-c , b") " Reprise[99 paused]")))
   (should (equal (test-keys "C-c , w") " Reprise[39 paused]"))
   (test-keys "C-c , y")
   (should (string-search "nothing has been recorded" (test-text "*Messages*")))
   (should (equal (test-keys "C-c , c") " Reprise[39 paused recording]"))
   (test-keys "C-c , n" 20)
   (should (equal (test-keys "C-c , c") " Reprise[59 paused]"))
   (should (string-suffix-p " replaying]" (test-keys "C-c , y" '(4))))))

(ert-deftest watches-follow-the-code ()
  (test-with-game
   (test-keys "C-c , n" 3)
   (should (equal (test-labels) '((12 "  => 1002 | 1"))))
   (test-value "((@ (reprise internal edit selection) selected-entity) (car (entities)))")
   (test-await (equal (test-labels) '((12 "  => 2 | 1"))))
   ;; None of this is saved, so the game's line numbers are wrong.
   (test-replace "(define-event" "\n\n(define-event")
   (test-await (equal (test-labels) '((14 "  => 2 | 1"))))
   (test-replace "(watch 1)" "\n  (watch 5)")
   (geiser-eval-definition)
   (pop-to-buffer source)
   (goto-char (point-max))
   (insert "(define (fresh)\n  (watch \"%s\\0 é (kill-emacs)\"))\n")
   (backward-char 2)
   (geiser-eval-definition)
   (pop-to-buffer source)
   (test-value "(fresh)")
   (test-keys "C-c , n")
   (should (equal (test-labels) '((14 "  => 3") (15 "  => 5")
                                  (22 "  => \"%s\\x00 é (kill-emacs)\""))))
   (test-value "(define (fresh) 1)")
   (test-await (= (length (test-labels)) 2))
   (reprise-mode -1)
   (should-not (test-labels))))

(ert-deftest problems-lead-to-their-source ()
  (test-with-game
   (test-value "(emit! (alarm #:text \"#.(kill-emacs)\"))")
   (dotimes (_ 3) (reprise-step))
   (should (equal (test-follow "alarming: a.text") '("counting.scm" 14)))
   (test-replace "(watch 1)" "oops")
   (save-buffer)
   (test-await (= (length (alist-get 'watches reprise--status)) 1))
   (test-keys "C-c , p")
   (test-await (string-search "Unbound variable: oops" (test-text "*reprise problems*")))
   (goto-char (point-min))
   (next-error)
   (should (= (line-number-at-pos) 12))
   (should (equal (test-follow "  12:") '("counting.scm" 12)))
   (should (string-suffix-p " error]" (reprise--lighter)))
   (test-replace "oops" "(1")
   (save-buffer)
   (should (equal (test-follow "never closed") '("counting.scm" 10)))
   (with-current-buffer (reprise--problems)
     (should (= (how-many "alarming" (point-min) (point-max)) 1)))))

(defun test-debugger (keys text)
  "Type KEYS in the debugger, and return its text once that has TEXT."
  (with-current-buffer (reprise--debugger)
    (test-keys keys)
    (test-await (and (string-search text (buffer-string)) (buffer-string)))))

(defun test-held ()
  "Return the expression that is highlighted."
  (with-current-buffer (overlay-buffer reprise--held-expression)
    (buffer-substring-no-properties (overlay-start reprise--held-expression)
                                    (overlay-end reprise--held-expression))))

(defun test-answer (text)
  (test-await (string-search text (test-text "*reprise answer*")))
  (set-buffer "*reprise answer*"))

(ert-deftest a-breakpoint-holds-the-tick-and-steps-follow ()
  (test-with-game
   (goto-char (point-min))
   (search-forward "(set! c.n")
   (reprise-toggle-breakpoint "#:if (> c.n 1000)")
   (test-await reprise--breakpoints)
   (should (equal (test-keys "C-c , n" 5) " Reprise[1 held]"))
   (should (string-search "c.n = 1001" (test-text "*reprise debugger*")))
   (should (equal (test-held) "(set! c.n (+ (watch c.n) (watch 1)))"))
   (test-debugger "s" ":12:12")
   (should (equal (test-held) "(+ (watch c.n) (watch 1))"))
   (test-debugger "T" "c.n = 1000")
   (with-current-buffer source
     (test-keys "C-c , SPC")
     (should-not reprise--breakpoints))
   (test-debugger "c" "No tick is held")
   (should-not (overlay-buffer reprise--held-expression))))

(ert-deftest a-failed-tick-shows-unsaved-code-and-unfolds-its-values ()
  (test-with-game
   (test-replace "(set! c.n (+ (watch c.n) (watch 1)))"
                 "(let ((bag (list 'a (vector \"b\\\\\" 7))))\n    (cons (/ 1 c.n) bag))")
   (geiser-eval-definition)
   (test-await (equal (test-value "'done") "done"))
   (goto-char (point-min))
   (insert "\n\n")
   (test-keys "C-c , n")
   (should (equal (list (window-buffer) (point) (test-held)) (list source 3 "(/ 1 c.n)")))
   (with-current-buffer (reprise--debugger)
     (should (string-search "    (cons (/ 1 c.n) bag)))\n          ^" (buffer-string)))
     (search-forward "bag = ")
     (test-debugger "TAB" "\n      [0] a\n      [1] #(")
     (forward-line 2)
     (test-debugger "TAB" "\n        [0] \"b\\\\\"\n        [1] 7\n")
     (forward-line -2)
     (test-keys "TAB")
     (should-not (string-search "[0]" (buffer-string))))))

(ert-deftest the-past-is-asked-and-leads-to-the-code ()
  (test-with-game
   (test-keys "C-c , n" 9)
   (reprise-when "(")                   ;which must not leave the link waiting
   (reprise-when "(> (field-ref (car (entities counter)) counter 'n) 3)")
   (test-await (equal (reprise--lighter) " Reprise[4 paused]"))
   (reprise-who "(car (entities counter)) counter.n")
   (test-answer "2. tick 3: 2 → 3, by system `count-up'")
   (forward-line)
   (should (equal (test-keys "RET") " Reprise[2 held]"))
   (should (string-prefix-p "(set! c.n" (test-held)))))

(ert-deftest a-definition-is-staged-committed-and-brought-back ()
  (test-with-game
   (let ((count
          "(begin (restart!) (step!) (field-ref (car (entities counter)) counter 'n))"))
     (test-replace "(watch 1)" "(string-length \"a\\\"\n\")")
     (test-keys "C-c , s")
     (save-current-buffer (test-answer "Staged: count-up."))
     (should (equal (test-value count) "1"))
     (test-keys "C-c , S")
     (should (equal (test-value count) "3"))
     (reprise-versions "count-up")
     (save-current-buffer
       (test-answer "\n1. at ")
       (goto-char (point-max))
       (test-keys "RET")
       (test-await (string-match-p "string-length" (car (last (split-string (buffer-string)
                                                                            "\n1\\. "))))))
     (should (equal (test-value count) "1")))))

(ert-deftest a-definition-is-visited-without-a-complaint ()
  (test-with-game
   (goto-char (point-min))
   (search-forward "(a alarm")
   (geiser-edit-symbol-at-point)
   (should (looking-at-p "(define-event alarm"))))

(ert-deftest a-running-game-is-joined ()
  (test-with-game
   (let ((game reprise--game))
     (test-keys "C-c , n" 7)
     (reprise-disconnect)
     (call-interactively #'reprise)
     (test-await (equal (reprise--lighter) " Reprise[7 paused]"))
     (sleep-for 0.02)
     (should (eq game reprise--game))
     (should (= (length (test-geiser-repls)) 1)))))

(ert-deftest a-game-may-hang-and-end ()
  (test-with-game
   (test-keys "C-c , n")
   (signal-process reprise--game 'SIGSTOP)
   (should-error (dotimes (_ 100000) (reprise-step)) :type 'user-error)
   (should (test-labels))
   (signal-process reprise--game 'SIGKILL)
   (test-await (not (or reprise--link (process-live-p reprise--game) (test-geiser-repls))))
   (should (equal (reprise--lighter) " Reprise"))
   (should-not (test-labels))
   (should-error (reprise-pause) :type 'user-error)
   ;; Its socket is still there.
   (call-interactively #'reprise)
   (test-await (and (test-geiser-repls) (with-current-buffer source (test-labels))))
   (reprise-quit)
   (test-await (not (process-live-p reprise--game)))
   (should (equal (list (process-status reprise--game) (process-exit-status reprise--game))
                  '(signal 15)))))

(ert-deftest a-missing-geiser-guile-is-explained ()
  (dlet ((scheme-mode-hook nil)         ;which has Geiser's
         (features (remq 'geiser-guile features))
         (load-path (seq-remove (lambda (folder)
                                  (locate-library "geiser-guile" nil (list folder)))
                                load-path)))
    (test-with-started-game
     (test-await (string-search "package-install RET geiser-guile"
                                (test-text "*Warnings*")))
     (pop-to-buffer source)
     (should (string-suffix-p " paused]" (test-keys "C-c , p"))))))

(ert-deftest forms-are-indented-and-highlighted ()
  (let ((text (concat test-game "
(define (show e)
  (with-entity e ((p position))
    (with-transform (#:x p.x)
      (when (> p.y 1.5)
        (for-each-event (a alarm)
          (persisting
            (despawn! e)))))))
")))
    (with-temp-buffer
      (insert (replace-regexp-in-string "^ +" "" text))
      ;; A Geiser that lacks geiser-guile would ask which Scheme this is.
      (let ((geiser-mode-auto-p nil))
        (scheme-mode))
      (setq indent-tabs-mode nil)
      (indent-region (point-min) (point-max))
      (should (equal (buffer-string) text))
      (font-lock-ensure)
      (pcase-dolist (`(,word . ,face)
                     '(("define-system" . font-lock-keyword-face)
                       ("count-up" . font-lock-function-name-face)
                       ("watch here" . font-lock-comment-face)
                       ("with-entity" . font-lock-keyword-face)
                       ("p.x" . reprise-field) ("1.5")))
        (goto-char (point-min))
        (search-forward word)
        (should (eq (get-text-property (match-beginning 0) 'face) face))))))

(ert-deftest every-public-form-is-known ()
  (with-temp-buffer
    (mapc #'insert-file-contents
          (directory-files (expand-file-name "doc" (getenv "REPRISE_SOURCE"))
                           t "\\.texi\\'"))
    (goto-char (point-min))
    (while (re-search-forward "^@deffnx? Syntax \\(\\S-+\\)" nil t)
      (let ((name (match-string 1)))
        (ert-info (name :prefix "Add to reprise-syntax.el: ")
          (should (or (assq (intern name) reprise--forms)
                      (string-match-p (concat "\\`" reprise--definer "\\'") name))))))))

;;; reprise-tests.el ends here
