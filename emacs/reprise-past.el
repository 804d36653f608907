;;; reprise-past.el --- Ask a game's past, and stage its code  -*- lexical-binding: t -*-

;;; Commentary:

;; Commands whose answers are lists: who changed a field, the log of events, the versions
;; of a definition, and what staged ones would change.  RET on a numbered line acts on it.

;;; Code:

(require 'reprise-link)
(require 'subr-x)
(require 'thingatpt)

(defvar-local reprise--follow-command nil
  "The command for a numbered line of this answer, less the number; or nil.")

(defvar-local reprise--ask-again nil
  "Nil, or a function to list this answer again after following it.")

(defun reprise-follow-answer ()
  "Go to the change or the event that point is in, or bring that version back."
  (interactive)
  (save-excursion
    (end-of-line)
    (unless (and reprise--follow-command (re-search-backward "^\\([0-9]+\\)\\. " nil t))
      (user-error "There is nothing to follow here"))
    (reprise--ask (concat reprise--follow-command " " (match-string 1))
                  (let ((again reprise--ask-again))
                    (lambda (output)
                      (if again
                          (progn (funcall again) (message "That is now the present one"))
                        (message "%s" (car (split-string output "\n")))))))))

(defvar reprise-answer-mode-map
  (let ((map (make-sparse-keymap)))
    (define-key map (kbd "RET") #'reprise-follow-answer)
    map)
  "The keys of `reprise-answer-mode'.")

(define-derived-mode reprise-answer-mode special-mode "Answer"
  "The mode of what a game has answered."
  (buffer-disable-undo))

(defun reprise--ask-for-list (command title &optional follow changes)
  "Show what COMMAND prints, under TITLE.
FOLLOW is its `reprise--follow-command'.
CHANGES says that following makes the list out of date."
  (reprise--ask
   command
   (lambda (output)
     (with-current-buffer (get-buffer-create "*reprise answer*")
       (reprise-answer-mode)
       (let ((inhibit-read-only t))
         (erase-buffer)
         (save-excursion (insert output))
         (while (re-search-forward " at \\(/.*/\\)" nil t)
           (put-text-property (match-beginning 1) (match-end 1) 'invisible t)))
       (goto-char (point-min))
       (setq header-line-format (string-replace "%" "%%" title)
             reprise--follow-command follow
             reprise--ask-again (and changes
                                     (lambda ()
                                       (reprise--ask-for-list command title follow t))))
       (funcall (if follow #'pop-to-buffer #'display-buffer) (current-buffer)
                '((display-buffer-reuse-window display-buffer-in-side-window)
                  (slot . 1)))))))

(defun reprise--echo (output)
  "Show OUTPUT in the echo area."
  (message "%s" (string-trim-right output)))

(defun reprise-who (what)
  "List what has changed WHAT: a variable, or as in \"hero velocity.y\"."
  (interactive "sWho changed (ENTITY COMPONENT.FIELD, or a variable): ")
  (reprise--ask-for-list (concat "who " what)
                         (format "Changes of %s.  RET goes to one" what)
                         "goto"))

(defun reprise-when (expression)
  "Go to the first tick in which EXPRESSION, a string, is true."
  (interactive "sGo to the first tick in which: ")
  (reprise--ask (concat "when " expression) #'reprise--echo))

(defun reprise-events (words)
  "List the latest events that have WORDS."
  (interactive "sEvents with the words: ")
  (reprise--ask-for-list (concat "events " words)
                         "Events.  RET goes to where one was emitted"
                         "goto"))

(defun reprise-stage ()
  "Stage the definition at point, and compare the game's futures."
  (interactive)
  (let ((text (thing-at-point 'defun t)))
    (unless (and text buffer-file-name)
      (user-error "There is no definition in a file here"))
    (reprise--ask-for-list (format "stage %s %s" (reprise--scheme-string text)
                                   (reprise--scheme-string
                                    (file-truename buffer-file-name)))
                           "What the staged definitions would change")))

(defun reprise-commit ()
  "Make the staged definitions live, together."
  (interactive)
  (reprise--ask "commit" #'reprise--echo))

(defun reprise-drop ()
  "Drop the staged definitions."
  (interactive)
  (reprise--ask "drop" #'reprise--echo))

(defun reprise-versions (name)
  "List the forms that have defined NAME."
  (interactive (let ((name (thing-at-point 'symbol t)))
                 (list (read-string (format-prompt "Versions of" name) nil nil name))))
  (reprise--ask-for-list (concat "versions " name)
                         (format "Versions of %s.  RET brings one back" name)
                         (concat "revert " name) t))

(provide 'reprise-past)

;;; reprise-past.el ends here
