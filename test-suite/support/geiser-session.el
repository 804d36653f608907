;;; geiser-session.el --- Use a running game as a person would  -*- lexical-binding: t -*-

;;; Commentary:

;; emacs --batch -l find-geiser.el -l geiser-session.el FILE ADDRESS
;;
;; Visits FILE, a copy of bounce.scm, connects to the game at ADDRESS (a path or
;; a port), and prints an alist of what each command gave.

;;; Code:

(require 'cl-lib)
(defvar find-tag-marker-ring (make-ring 16)) ;Geiser 0.10's M-. needs it; Emacs 28 lacks it
(setq geiser-active-implementations '(guile)
      geiser-repl-history-filename (make-temp-name "geiser-history")
      geiser-connection-timeout 120000
      make-backup-files nil
      create-lockfiles nil)
(require 'geiser)
(require 'geiser-mode)
(require 'geiser-guile)

(defvar session-results nil)

(defun session-note (name value)
  (push (cons name (if (stringp value) (substring-no-properties value) value))
        session-results))

(defun session-value (code)
  (cadr (assq 'result (geiser-eval--send/wait `(:eval (:scm ,code))))))

(defun session-await (code)
  (cl-loop repeat 6000
           thereis (equal "#t" (session-value code))
           do (sleep-for 0.02)))

(defun session-replace (old new)
  (goto-char (point-min))
  (search-forward old)
  (replace-match new t t))

(defun session-autodoc ()
  "Return what autodoc shows at point, once its answer has come."
  (let (shown)
    (dotimes (_ 2)
      (if (eql 0 (cdr (func-arity 'geiser-autodoc--eldoc-function)))
          (setq shown (geiser-autodoc--eldoc-function))
        (geiser-autodoc--eldoc-function (lambda (text &rest _) (setq shown text))))
      (session-value "'done"))
    shown))

(defun session-debug-text ()
  (session-value "'done")               ;newer Geisers do not wait for replies
  (with-current-buffer (geiser-debug--buffer) (buffer-string)))

(let* ((file (pop command-line-args-left))
       (address (pop command-line-args-left))
       (source (find-file file)))
  (if (file-name-absolute-p address)
      (geiser-connect-local 'guile address)
    (geiser-connect 'guile "127.0.0.1" (string-to-number address)))
  (pop-to-buffer source)
  (geiser-mode 1)

  (session-replace "900.0" "123.0")
  (geiser-eval-definition)
  (session-note 'definition (session-value "gravity"))

  (session-note 'completion (geiser-completion--symbol-list "spawn"))
  (goto-char (point-min))
  (search-forward "(field-set! who")
  (session-note 'autodoc (session-autodoc))
  (goto-char (point-min))
  (search-forward "(velocity #:x ")
  (session-note 'component-autodoc (session-autodoc))

  (goto-char (point-max))
  (search-backward "velocity")
  (geiser-edit-symbol-at-point)
  (session-note 'visited (list (buffer-file-name) (line-number-at-pos)))
  (pop-to-buffer source)

  (dolist (name '("gravity" "define-system" "spawn!"))
    (goto-char (point-max))
    (search-backward name)
    (geiser-edit-symbol-at-point)
    (session-note (intern name) (buffer-substring (point) (line-end-position)))
    (pop-to-buffer source))
  (session-note 'documentation
                (cdr (assoc "docstring" (geiser-doc--get-docstring 'define-rule nil))))

  (session-replace "; a bug:" "; é, a bug:")
  (geiser-eval-definition)
  (pop-to-buffer source)
  (session-note 'source (session-value "((@ (reprise source) definition-source) fall)"))
  (session-note 'unsaved (session-value "((@ (reprise source) definition-unsaved?) fall)"))

  (session-replace "(* v.y dt)" "(* v.z dt)")
  (geiser-eval-definition)
  (session-note 'refusal (session-debug-text))
  (pop-to-buffer source)

  (session-replace "(* v.z dt)" "(* v.y dtt)")
  (geiser-eval-definition)
  (session-note 'warning (session-debug-text))
  (pop-to-buffer source)
  (session-note 'paused (session-await "(paused?)"))

  (session-replace "dtt" "dt")
  (session-replace "123.0" "456.0")
  (save-buffer)
  (geiser-load-current-buffer)
  (pop-to-buffer source)
  (session-note 'loaded (session-await "(and (= gravity 456.0) (not (paused?)))"))

  (session-replace "456.0" "789.0")
  (geiser-eval-buffer)
  (pop-to-buffer source)
  (session-note 'buffer (session-value "gravity"))
  (set-buffer-modified-p nil)

  (princ (format "\nRESULTS %S\n" session-results))
  (kill-emacs 0))

;;; geiser-session.el ends here
