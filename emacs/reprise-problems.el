;;; reprise-problems.el --- List a game's errors and violations  -*- lexical-binding: t -*-

;;; Commentary:

;; The running game's errors and rule violations are listed in a compilation buffer,
;; so `next-error' visits their source.

;;; Code:

(require 'compile)
(require 'seq)
(require 'subr-x)

(defconst reprise--most-lines 2000
  "The number of lines that are kept of the game's output, and of its problems.")

(defun reprise--append (buffer text)
  "Add TEXT to the end of BUFFER.  Windows that are at the end stay there."
  (with-current-buffer buffer
    (let ((inhibit-read-only t)
          (following (seq-filter (lambda (window) (= (window-point window) (point-max)))
                                 (get-buffer-window-list nil nil t))))
      (save-excursion
        (goto-char (point-max))
        (insert text)
        (forward-line (- reprise--most-lines))
        (delete-region (point-min) (point)))
      (dolist (window following)
        (set-window-point window (point-max))))))

(define-compilation-mode reprise-problems-mode "Problems"
  "The mode of the list of a game's errors and violations."
  (setq-local compilation-error-regexp-alist
              '(("^\\(/[^:\n]+\\):\\([0-9]+\\):\\( violation in\\)?" 1 2 nil (3))
                ("^In \\(/[^:\n]+\\):$" 1 nil nil 0)
                ("^  \\([0-9]+\\):\\([0-9]+\\)  " nil 1 2 0))
              compilation-first-column 0
              compilation-error-screen-columns nil)
  (buffer-disable-undo))

(defun reprise--problems ()
  "Return the buffer of errors and violations."
  (or (get-buffer "*reprise problems*")
      (with-current-buffer (get-buffer-create "*reprise problems*")
        (reprise-problems-mode)
        (current-buffer))))

(defun reprise-show-problems ()
  "Go to the game's errors and violations, which are links to their source."
  (interactive)
  (pop-to-buffer (reprise--problems)))

(defun reprise--report (text)
  "Add TEXT, about an error or a violation, to the problems."
  (reprise--append (reprise--problems) text)
  (setq next-error-last-buffer (reprise--problems)))

(defun reprise--report-error (text)
  "Add TEXT to the problems, and bring it to the user's notice."
  (let ((start (with-current-buffer (reprise--problems) (point-max-marker))))
    (reprise--report text)
    (with-current-buffer (reprise--problems) ;so that `next-error' comes here first
      (setq compilation-current-error (and (> start 1) (copy-marker (1- start)))))
    (when-let ((window (display-buffer (reprise--problems)
                                       '(nil (inhibit-same-window . t)))))
      (set-window-point window start))))

(provide 'reprise-problems)

;;; reprise-problems.el ends here
