;;; reprise-fields.el --- Complete the fields of Reprise  -*- lexical-binding: t -*-

;;; Commentary:

;; Completion of p.x, and of #:x in a part or an event.  An owner is what has fields: a
;; component, a resource or an event.  What the buffer says of one comes before what the
;; game does, so nothing need have been evaluated.

;;; Code:

(require 'seq)
(require 'subr-x)

(defvar reprise--game-fields nil
  "The owners of the running game, as an alist from symbols to lists of strings.")

(defconst reprise--name "\\(\\(?:\\sw\\|\\s_\\)+\\)"
  "A regexp that matches a symbol, as a group.")

(defconst reprise--binders
  '("for-each-entity" "with-entity" "for-each-event" "wait-for" "entity-count"
    "only-entity" "nearest-entity" "count" "sum" "collect" "mean" "least" "most")
  "The forms that end the scope of their terms, other than a whole definition.")

(defun reprise--name-at (position)
  "Return the symbol at POSITION, as a string, or nil."
  (save-excursion
    (goto-char position)
    (and (looking-at reprise--name) (match-string-no-properties 1))))

(defun reprise--in-code-p (position)
  "Return non-nil unless POSITION is in a string or a comment."
  (not (nth 8 (save-excursion (save-match-data (syntax-ppss position))))))

(defun reprise--lists-around (position)
  "Return the position of each list around POSITION, the innermost first."
  (reverse (nth 9 (save-excursion (save-match-data (syntax-ppss position))))))

(defun reprise--read-fields ()
  "Return the names of the fields from point to the end of their definition."
  (let (fields)
    (ignore-error scan-error
      (while (progn (forward-comment (buffer-size)) (not (eobp)))
        (cond ((looking-at-p "#:") (forward-sexp)) ;and then its value
              ((eq (char-after) ?\() (push (reprise--name-at (1+ (point))) fields))
              (t (push (reprise--name-at (point)) fields)))
        (forward-sexp)))
    (nreverse (delq nil fields))))

(defun reprise--buffer-fields (owner)
  "Return a list of OWNER and its fields, if it is defined in this buffer."
  (save-excursion
    (save-restriction
      (widen)
      (goto-char (point-min))
      (let ((regexp (concat "(define-\\(?:component\\|resource\\|event\\)[ \t\n]+"
                            (regexp-quote owner) "\\_>"))
            (case-fold-search nil)
            found)
        (while (and (not found) (re-search-forward regexp nil t))
          (setq found (reprise--in-code-p (point))))
        (and found (cons owner (reprise--read-fields)))))))

(defun reprise--find-owner (owner)
  "Return a list of OWNER, a string, and its fields; or nil if it is none."
  (let ((others (seq-filter (lambda (buffer) (buffer-local-value 'reprise-mode buffer))
                            (buffer-list)))
        (look (lambda (buffer)
                (with-current-buffer buffer
                  (and (derived-mode-p 'scheme-mode) (reprise--buffer-fields owner))))))
    (or (funcall look (current-buffer))
        (seq-some look (seq-filter #'buffer-modified-p others))
        (assq (intern-soft owner) reprise--game-fields)
        (seq-some look others))))

(defun reprise--fields (owner)
  "Return the fields of OWNER, as `reprise--find-owner' gives it, with any xy."
  (let ((fields (cdr owner)))
    (if (and (member "x" fields) (member "y" fields) (not (member "xy" fields)))
        (append fields '("xy"))
      fields)))

(defun reprise--in-scope-p (term lists)
  "Return non-nil if the term at TERM binds its variable inside the innermost of LISTS."
  (let ((binder (seq-find (lambda (start)
                            (member (reprise--name-at (1+ start)) reprise--binders))
                          (reprise--lists-around term))))
    (or (not binder) (memq binder lists))))

(defun reprise--owner-of (variable lists)
  "Return the owner of the nearest term that binds VARIABLE, inside LISTS around point."
  (save-excursion
    (let ((regexp (concat "(" (regexp-quote variable) "[ \t\n]+" reprise--name))
          (case-fold-search nil)
          owner)
      (while (and (not owner) (re-search-backward regexp (car (last lists)) t))
        (let ((name (match-string-no-properties 1)))
          (setq owner (and (reprise--in-code-p (point))
                           (reprise--in-scope-p (point) lists)
                           (reprise--find-owner name)))))
      owner)))

(defun reprise--owner-ahead (variable lists)
  "Return the owner of VARIABLE, if its term is after point.
It is in the expression of an aggregate, which comes before its pattern.  The
term is looked for in the innermost binder of LISTS."
  (save-excursion
    (let ((binder (seq-find (lambda (start)
                              (member (reprise--name-at (1+ start)) reprise--binders))
                            lists)))
      (when-let ((end (and binder (ignore-error scan-error (scan-sexps binder 1)))))
        (goto-char (1- end))
        (reprise--owner-of variable (list binder))))))

(defun reprise-complete-field ()
  "Complete the field at point, for `completion-at-point-functions'."
  (let* ((start (save-excursion (skip-chars-backward "^ \t\n()[]\"';`,") (point)))
         (end (save-excursion (skip-syntax-forward "w_") (point)))
         (text (buffer-substring-no-properties start (point)))
         (lists (and (reprise--in-code-p (point)) (reprise--lists-around (point))))
         (prefix (and lists (string-match "\\`\\(?:#:\\|[^.]+\\.\\)" text)
                      (match-string 0 text)))
         (owner (cond ((not prefix) nil)
                      ((equal prefix "#:")
                       (when-let ((operator (reprise--name-at (1+ (car lists)))))
                         (reprise--find-owner operator)))
                      (t (let ((variable (substring prefix 0 -1)))
                           (or (reprise--owner-of variable lists)
                               (reprise--owner-ahead variable lists)))))))
    (and owner
         (list start end (mapcar (lambda (field) (concat prefix field))
                                 (reprise--fields owner))))))

(provide 'reprise-fields)

;;; reprise-fields.el ends here
