;;; reprise-syntax.el --- Indent and highlight Reprise code  -*- lexical-binding: t -*-

;;; Commentary:

;; What `reprise-mode' knows of the forms that Reprise adds to Scheme.

;;; Code:

(require 'scheme)

(defface reprise-field '((t :inherit font-lock-variable-name-face))
  "For fields, such as p.x."
  :group 'reprise)

(defconst reprise--forms
  '((for-each-entity . 1) (for-each-event . 1) (with-entity . 2) (persisting . 0)
    (with-camera . 1) (with-transform . 1) (with-clip . 1) (with-blend . 1)
    (with-canvas . 1) (with-mask . 1)
    (with-shader . 1) (with-surface . 1) (with-id . 1) (with-region . 1)
    (with-fold . 1) (with-popup . 1) (with-overlay . 0) (editing . 0) (outside-world . 0)
    (wait-for . 1) (wait-until) (start-script!) (race) (together)
    (entity-count) (only-entity) (nearest-entity)
    (watch) (recorded) (previous) (repair!) (try-repairs!) (then))
  "The forms that define nothing, each with how many arguments precede its body.")

(defconst reprise--definer
  (rx "define-"
      (or "action" "canvas" "component" "event" "font" "game" "image" "menu" "mode" "panel"
          "particles" "projection" "publication" "resource" "script" "set" "shader" "sound"
          "system" "template" "view"
          (seq (* (+ alpha) "-") (or "rule" "repair"))))
  "A regexp for the forms that define something.")

(defconst reprise--keywords
  `((,(concat "(\\(" reprise--definer "\\)\\_>"
              "[ \t]*\\([[:alpha:]]\\(?:\\sw\\|\\s_\\)*\\)?")
     (1 'font-lock-keyword-face) (2 'font-lock-function-name-face nil t))
    (,(concat "(" (regexp-opt (mapcar (lambda (form) (symbol-name (car form)))
                                      reprise--forms)
                              'symbols))
     1 'font-lock-keyword-face)
    ("\\_<[[:alpha:]][^][ \t\n()\";.]*\\.[[:alpha:]][^][ \t\n()\";.]*\\_>"
     0 'reprise-field))
  "What `reprise-mode' highlights.")

(defun reprise--operator (start)
  "Return the symbol that begins the list at START, if there is one."
  (and start
       (save-excursion
         (goto-char start)
         (and (looking-at "(\\(\\(?:\\sw\\|\\s_\\)+\\)")
              (intern-soft (match-string-no-properties 1))))))

(defun reprise--indent (position state)
  "Indent the line at POSITION, whose parser state is STATE.
This serves as the variable `lisp-indent-function'."
  (let* ((lists (reverse (nth 9 state)))
         (operator (reprise--operator (car lists)))
         (count (alist-get operator reprise--forms))
         (column (current-column)))
    (cond ((and (eq operator 'when) (eq (reprise--operator (cadr lists)) 'define-rule))
           nil)                         ;patterns line up, as arguments do
          (count (goto-char (1+ (car lists)))
                 (forward-sexp)
                 (lisp-indent-specform count state position column))
          (t (scheme-indent-function position state)))))

(provide 'reprise-syntax)

;;; reprise-syntax.el ends here
