;;; reprise-debugger.el --- Step through a game's tick  -*- lexical-binding: t -*-

;;; Commentary:

;; While the game holds a tick, *reprise debugger* lists its frames, and the expression
;; that it is at is highlighted in its file.  Both follow the game's status, so it does
;; not matter whether a step is taken here, at a REPL or in the workbench.

;;; Code:

(require 'reprise-link)
(require 'seq)
(require 'subr-x)

(defface reprise-held '((t :inherit highlight))
  "For the expression at which a tick is held, and for its frame."
  :group 'reprise)

(defface reprise-breakpoint '((t :inherit error))
  "For the mark of a breakpoint."
  :group 'reprise)

(defconst reprise--debugger-name "*reprise debugger*")

(defun reprise--go-to-line (line)
  "Move to the start of LINE."
  (goto-char (point-min))
  (forward-line (1- line)))

;;;; Breakpoints

(defvar-local reprise--breakpoints nil
  "An alist from the lines of breakpoints, as saved, to their overlays.")

(defun reprise--mark-breakpoint (line)
  "Return a new overlay for the mark on LINE."
  (save-excursion
    (reprise--go-to-line line)
    (let ((mark (make-overlay (point) (line-end-position))))
      (overlay-put mark 'before-string
                   (if (display-graphic-p)
                       (propertize " " 'display
                                   '(left-fringe filled-square reprise-breakpoint))
                     (propertize "*" 'face 'reprise-breakpoint)))
      mark)))

(defun reprise--show-breakpoints (places)
  "Mark the lines of PLACES in this buffer, and no others."
  (let ((lines (mapcar (lambda (place) (alist-get 'line place)) places)))
    (unless (equal lines (mapcar #'car reprise--breakpoints))
      (mapc #'delete-overlay (mapcar #'cdr reprise--breakpoints))
      (save-restriction
        (widen)
        (setq reprise--breakpoints
              (mapcar (lambda (line) (cons line (reprise--mark-breakpoint line)))
                      lines))))))

(defun reprise-toggle-breakpoint (&optional options)
  "Set a breakpoint on this line, or remove it.
With a prefix argument, ask for OPTIONS: an entity and a condition."
  (interactive
   (list (and current-prefix-arg
              (mapconcat (pcase-lambda (`(,keyword . ,prompt))
                           (let ((answer (string-trim (read-string prompt))))
                             (if (string-empty-p answer) "" (concat keyword " " answer))))
                         '(("#:for" . "Only for the entity (RET for any): ")
                           ("#:if" . "Only if (RET for always): "))
                         " "))))
  (unless buffer-file-name
    (user-error "This buffer has no file"))
  (let ((old (and (not options)
                  (seq-find (pcase-lambda (`(,_ . ,mark))
                              (<= (line-beginning-position) (overlay-start mark)
                                  (line-end-position)))
                            reprise--breakpoints))))
    (when (and (not old) (buffer-modified-p))
      (user-error "The game knows lines as they were saved, so save first"))
    (reprise--ask (format "%s %s %d %s" (if old "unbreak" "break")
                          (reprise--scheme-string (file-truename buffer-file-name))
                          (if old (car old) (line-number-at-pos nil t))
                          (or options "")))))

;;;; Following the held tick

(defvar reprise--stop nil
  "The description of the held tick that is shown, or nil.")

(defvar reprise--held-expression (make-overlay 1 1)
  "The overlay on the expression at which the tick is held.")

(defun reprise--go-to-source (line text)
  "Move to LINE, or if edits have moved it, to the nearest line that is TEXT."
  (reprise--go-to-line line)
  (when text
    (let* ((pattern (concat "^" (regexp-quote text) "$"))
           (found (delq nil (list (save-excursion
                                    (and (re-search-forward pattern nil t)
                                         (match-beginning 0)))
                                  (save-excursion (re-search-backward pattern nil t))))))
      (when found
        (goto-char (car (seq-sort-by (lambda (start) (abs (- start (point)))) #'<
                                     found)))))))

(defun reprise--show-expression (file line column text)
  "Highlight the expression at LINE and COLUMN of FILE.  TEXT is that line's.
The user may be typing, so the selected window is left as it is."
  (with-current-buffer (find-file-noselect file)
    (save-excursion
      (reprise--go-to-source line text)
      (move-to-column column)
      (move-overlay reprise--held-expression (point)
                    (or (ignore-errors (scan-sexps (point) 1)) (line-end-position))
                    (current-buffer))
      (overlay-put reprise--held-expression 'face 'reprise-held))
    (let ((start (overlay-start reprise--held-expression)))
      (unless (and (eq (window-buffer) (current-buffer)) (pos-visible-in-window-p start))
        (when-let ((window (display-buffer (current-buffer)
                                           '((display-buffer-reuse-window
                                              display-buffer-use-some-window
                                              display-buffer-pop-up-window)
                                             (inhibit-same-window . t)))))
          (set-window-point window start))))))

(defun reprise--show-frames (stop)
  "Fill the debugger's buffer from STOP, or say that there is none."
  (let ((inhibit-read-only t))
    (erase-buffer)
    (let-alist stop
      (insert (or .text "No tick is held.\n"))
      (reprise--go-to-line 2)
      (when .error
        (insert (propertize (replace-regexp-in-string "\\`/[^:]*/" "" .error)
                            'font-lock-face 'error)
                "\n"))
      (while (re-search-forward "^\\([0-9]+\\): .*, at \\(/.*/\\)?" nil t)
        (when (match-beginning 2)
          (put-text-property (match-beginning 2) (match-end 2) 'invisible t))
        (put-text-property (line-beginning-position) (line-end-position) 'font-lock-face
                           (if (equal (string-to-number (match-string 1)) .frame)
                               '(bold reprise-held)
                             'bold)))
      (goto-char (point-min))
      (re-search-forward (format "^%s: " .frame) nil t)
      (beginning-of-line)
      (dolist (window (get-buffer-window-list nil nil t))
        (set-window-point window (point))))))

(defun reprise--debugger ()
  "Return the debugger's buffer."
  (or (get-buffer reprise--debugger-name)
      (with-current-buffer (get-buffer-create reprise--debugger-name)
        (reprise-debugger-mode)
        (current-buffer))))

(defun reprise--display-debugger ()
  "Show the debugger at the foot of the frame, and return its window."
  (display-buffer (reprise--debugger)
                  '((display-buffer-reuse-window display-buffer-in-side-window)
                    (window-height . 0.35) (dedicated . t))))

(defun reprise--follow-stop ()
  "Show the held tick, if that has changed."
  (let ((stop (alist-get 'stop reprise--status)))
    (unless (equal stop reprise--stop)
      (setq reprise--stop stop)
      (delete-overlay reprise--held-expression)
      (with-current-buffer (reprise--debugger)
        (reprise--show-frames stop))
      (let-alist stop
        (when stop
          (reprise--display-debugger))
        (when (and .file (file-name-absolute-p .file) (file-readable-p .file))
          (reprise--show-expression .file .line .column .source))))))

(add-hook 'reprise--status-hook #'reprise--follow-stop)

;;;; Commands

(defun reprise-debug (&optional entity)
  "Go to the debugger, and hold the next tick if none is held.
With a prefix argument, hold it at the first code that runs for ENTITY."
  (interactive (list (and current-prefix-arg (read-string "Entity: "))))
  (reprise--ask (concat "debug " entity))
  (select-window (reprise--display-debugger)))

(defun reprise--stepper (command)
  "Return a command that sends COMMAND."
  (lambda () (interactive) (reprise--ask command)))

(defun reprise--frame-here ()
  "Return the number of the frame that point is in, as a string."
  (save-excursion
    (end-of-line)
    (if (re-search-backward "^\\([0-9]+\\): " nil t) (match-string 1) "0")))

(defun reprise--choose-frame ()
  "Have the game choose the frame that point is in."
  (reprise--ask (concat "frame " (reprise--frame-here))))

(defun reprise-evaluate-in-frame (expression)
  "Show the value of EXPRESSION, a string, in the frame that point is in."
  (interactive "sEvaluate in this frame: ")
  (reprise--choose-frame)
  (reprise--ask (concat "in " expression)
                (lambda (output) (message "%s" (string-trim-right output)))))

(defun reprise--path-here ()
  "Return the arguments of `inspect' for the value on this line, or nil."
  (save-excursion
    (beginning-of-line)
    (or (get-text-property (point) 'reprise-path)
        (and (looking-at "    \\([^ ()]+\\) = ") (match-string-no-properties 1)))))

(defun reprise--end-of-slots ()
  "Return the end of the slots that are unfolded under this line."
  (save-excursion
    (let ((depth (current-indentation)))
      (while (and (zerop (forward-line)) (get-text-property (point) 'reprise-path)
                  (> (current-indentation) depth)))
      (point))))

(defun reprise--insert-slots (path output)
  "Insert OUTPUT, which lists the slots of the value at PATH, under this line."
  (let ((indent (make-string (+ (current-indentation) 2) ?\s))
        (inhibit-read-only t))
    (forward-line)
    (dolist (line (split-string output "\n" t))
      (insert (propertize (concat indent line "\n") 'reprise-path
                          (if (string-match "\\`\\[\\([0-9]+\\)]" line)
                              (concat path " " (match-string 1 line))
                            path))))))

(defun reprise-unfold ()
  "Show what is inside the value on this line, or hide that.
On any other line, choose its frame."
  (interactive)
  (let ((path (reprise--path-here))
        (line (line-number-at-pos))
        (text (alist-get 'text reprise--stop)))
    (cond ((not path) (reprise--choose-frame))
          ((> (reprise--end-of-slots) (line-beginning-position 2))
           (let ((inhibit-read-only t))
             (delete-region (line-beginning-position 2) (reprise--end-of-slots))))
          (t (reprise--choose-frame)
             (reprise--ask (concat "inspect " path)
                           (lambda (output)
                             (when (equal text (alist-get 'text reprise--stop))
                               (with-current-buffer (reprise--debugger)
                                 (reprise--go-to-line line)
                                 (save-excursion (reprise--insert-slots path
                                                                        output))))))))))

(defvar reprise-debugger-mode-map
  (let ((map (make-sparse-keymap)))
    (pcase-dolist (`(,key . ,unit) '(("s" . "expression") ("n" . "over") ("o" . "out")
                                     ("r" . "row") ("y" . "system") ("t" . "tick")))
      (define-key map key (reprise--stepper (concat "next " unit)))
      (define-key map (upcase key) (reprise--stepper (concat "back " unit))))
    (define-key map "c" (reprise--stepper "resume"))
    (define-key map "e" #'reprise-evaluate-in-frame)
    (define-key map (kbd "TAB") #'reprise-unfold)
    (define-key map (kbd "RET") #'reprise-unfold)
    map)
  "The keys of `reprise-debugger-mode'.")

(define-derived-mode reprise-debugger-mode special-mode "Debugger"
  "The mode of the frames of a held tick."
  (setq header-line-format
        "s into, n over, o out, r row, y system, t tick (capitals go back); \
e eval; TAB unfold; c go on"
        truncate-lines t)
  (buffer-disable-undo))

(provide 'reprise-debugger)

;;; reprise-debugger.el ends here
