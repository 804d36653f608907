;;; reprise-watches.el --- Show the values of watches  -*- lexical-binding: t -*-

;;; Commentary:

;; Shows the latest value of each (watch ...) form at the end of its line.
;;
;; The game's line numbers are those of the code as it was evaluated.  So each
;; watch is looked for once, and an overlay, its anchor, follows it through edits.

;;; Code:

(require 'seq)
(require 'subr-x)

(defface reprise-watch '((t :inherit font-lock-doc-face :slant italic))
  "For the values of watches."
  :group 'reprise)

(defvar-local reprise--anchors nil
  "An alist from the keys of watches to their anchors.")

(defvar-local reprise--labels nil
  "The overlays that show values.")

(defun reprise--watch-forms (start end)
  "Return the positions of the `watch' forms between START and END."
  (goto-char start)
  (let (found)
    (while (re-search-forward "(watch\\_>" end t)
      (let ((position (match-beginning 0)))
        (unless (nth 8 (save-excursion (syntax-ppss position)))
          (push position found))))
    (nreverse found)))

(defun reprise--watch-forms-of (definition)
  "Return the positions of the `watch' forms in the form named DEFINITION."
  (goto-char (point-min))
  (when (re-search-forward
         (concat "^(define\\S-*\\s-+(*" (regexp-quote definition) "\\_>") nil t)
    (let ((start (match-beginning 0)))
      (reprise--watch-forms start (or (ignore-errors (scan-sexps start 1)) start)))))

(defun reprise--find-watch (watch all)
  "Return the position of WATCH, or nil.  ALL are this buffer's watches."
  (let-alist watch
    (let ((among (lambda (forms field)
                   (let ((siblings (seq-filter (lambda (other)
                                                 (equal (assq field other)
                                                        (assq field watch)))
                                               all)))
                     (and (= (length forms) (length siblings))
                          (nth (seq-position siblings watch #'eq) forms))))))
      (or (and .definition
               (funcall among (reprise--watch-forms-of .definition) 'definition))
          (progn (goto-char (point-min))
                 (forward-line (1- .line))
                 (funcall among (reprise--watch-forms (point) (line-end-position))
                          'line))))))

(defun reprise--anchor (watch all)
  "Return the anchor of WATCH, or nil.  ALL are this buffer's watches."
  (let ((anchor (cdr (assoc (alist-get 'key watch) reprise--anchors))))
    (if (and anchor (overlay-buffer anchor)
             (progn (goto-char (overlay-start anchor)) (looking-at-p "(watch\\_>")))
        anchor
      (when-let ((position (reprise--find-watch watch all)))
        (setq anchor (make-overlay position (+ position (length "(watch")) nil t))
        (overlay-put anchor 'evaporate t)
        anchor))))

(defun reprise--label (end texts)
  "Show the strings TEXTS at END, the end of a line, and return the overlay."
  (let ((label (make-overlay end end nil t t))
        (text (concat "  => " (string-join texts " | "))))
    (overlay-put label 'after-string
                 (propertize (truncate-string-to-width text 80 nil nil "...")
                             'face 'reprise-watch 'cursor t))
    label))

(defun reprise--show-watches (watches)
  "Show the values of WATCHES in this buffer, in the place of any others."
  (save-match-data
    (save-excursion
      (save-restriction
        (widen)
        (let (anchors lines)
          (dolist (watch watches)
            (when-let ((anchor (reprise--anchor watch watches)))
              (push (cons (alist-get 'key watch) anchor) anchors)
              (when-let ((text (alist-get 'text watch)))
                (goto-char (overlay-start anchor))
                (push text (alist-get (line-end-position) lines)))))
          (dolist (old reprise--anchors)
            (unless (rassq (cdr old) anchors)
              (delete-overlay (cdr old))))
          (mapc #'delete-overlay reprise--labels)
          (setq reprise--anchors anchors
                reprise--labels (mapcar (lambda (line)
                                          (reprise--label (car line) (reverse (cdr line))))
                                        lines)))))))

(defun reprise--forget-watches ()
  "Take the values of watches out of this buffer."
  (reprise--show-watches nil))

(provide 'reprise-watches)

;;; reprise-watches.el ends here
