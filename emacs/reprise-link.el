;;; reprise-link.el --- The connection to a running game  -*- lexical-binding: t -*-

;;; Commentary:

;; This package has its own connection to the game, the link, apart from Geiser's.
;; Emacs never blocks on it.  Each request is a line, and each answer a line of JSON
;; with the game's whole status: see (reprise internal repl editor).

;;; Code:

(require 'reprise-fields)
(require 'reprise-problems)
(require 'subr-x)

(defcustom reprise-interval 0.1
  "The seconds between two requests for the game's status."
  :type 'number
  :group 'reprise)

(defvar reprise--link nil
  "The connection to the game, or nil.")

(defvar reprise--timer nil
  "The timer that asks for the game's status.")

(defvar reprise--status nil
  "The game's last answer, as an alist, or nil.")

(defvar reprise--connect-hook nil
  "Run when a game has answered for the first time.")

(defvar reprise--status-hook nil
  "Run when `reprise--status' has been set.")

(defconst reprise--most-unanswered 32
  "How many requests may wait: so few that sending one never blocks.")

(defun reprise--unanswered ()
  "Return the number of requests that the game has yet to answer."
  (length (process-get reprise--link 'waiting)))

(defun reprise--scheme-string (text)
  "Return TEXT as a string of Scheme's, on one line."
  (format "\"%s\"" (string-replace "\n" "\\n" (replace-regexp-in-string
                                               "[\"\\]" "\\\\\\&" text))))

(defun reprise--send (command &optional on-output)
  "Send the game COMMAND, a string that may be empty, and ask for its status.
ON-OUTPUT is as for `reprise--ask'."
  (process-put reprise--link 'waiting
               (append (process-get reprise--link 'waiting) (list on-output)))
  (condition-case nil
      (process-send-string reprise--link
                           (format ",editor-status %d %s\n"
                                   (alist-get 'seen reprise--status 0)
                                   (reprise--scheme-string command)))
    (error (reprise--drop-link reprise--link))))

(defun reprise--poll ()
  "Ask for the game's status, unless an answer is on its way."
  (when (and reprise--link (eq (process-status reprise--link) 'open)
             (zerop (reprise--unanswered)))
    (let ((edition (alist-get 'edition reprise--status)))
      (reprise--send (if (eql edition (process-get reprise--link 'edition)) "" "fields"))
      (when reprise--link
        (process-put reprise--link 'edition edition)))))

(defun reprise--take-status (status)
  "Make STATUS the game's, and report its new problems."
  (let-alist status
    (let ((first (not reprise--status))
          (fresh (- .seen (alist-get 'seen reprise--status 0))))
      (setq reprise--status status)
      (when .fields
        (setq reprise--game-fields .fields))
      (when first
        (run-hooks 'reprise--connect-hook))
      ;; Requests that were sent together are answered with the same problems.
      (dolist (item (last .news fresh))
        (let-alist item
          (if (and .error
                   (not (alist-get 'error (alist-get 'stop status)))) ;as the debugger does
              (reprise--report-error .text)
            (reprise--report .text))))
      (run-hooks 'reprise--status-hook))))

(defun reprise--receive (status)
  "Handle STATUS, an answer from the game."
  (let ((on-output (pop (process-get reprise--link 'waiting))))
    (let-alist status
      (cond ((not .tick))
            ((or reprise--status (funcall (process-get reprise--link 'wanted-p) .folder))
             (reprise--take-status status))
            (t (reprise--drop-link reprise--link)))
      (cond (.refusal (message "%s" (car (split-string .refusal "\n"))))
            (on-output (funcall on-output .output))))))

(defun reprise--filter (link text)
  "Handle each answer that TEXT, which has come from LINK, completes."
  (let ((lines (split-string (concat (process-get link 'partial) text) "\n")))
    (process-put link 'partial (car (last lines)))
    (dolist (line (butlast lines))
      (when (and (eq link reprise--link) (string-prefix-p "{" line))
        (reprise--receive (json-parse-string line :object-type 'alist :array-type 'list
                                             :null-object nil :false-object nil))))))

(defun reprise--drop-link (link)
  "Tidy up after LINK, which has ended or has failed to connect."
  (when (eq link reprise--link)
    (let ((connected reprise--status))
      (reprise-disconnect)
      (if connected
          (message "The game has ended")
        (funcall (process-get link 'otherwise))))))

(defun reprise--open (socket wanted-p otherwise)
  "Connect to the game at SOCKET, if WANTED-P is true of its folder.
If there is no such game, call OTHERWISE."
  (reprise-disconnect)
  (setq reprise--link
        (make-network-process
         :name "reprise" :family 'local :remote socket :nowait t :noquery t
         :coding 'utf-8-unix :filter #'reprise--filter
         :sentinel (lambda (link _)
                     (unless (process-live-p link) (reprise--drop-link link)))
         :plist (list 'socket socket 'wanted-p wanted-p 'otherwise otherwise))
        reprise--timer (run-at-time 0 reprise-interval #'reprise--poll))
  (unless (process-live-p reprise--link)
    (reprise--drop-link reprise--link)))

(defun reprise-disconnect ()
  "Stop following the game.  Leave it running, with Geiser's REPL."
  (interactive)
  (when-let ((link reprise--link))
    (cancel-timer reprise--timer)
    (setq reprise--link nil
          reprise--status nil
          reprise--game-fields nil)
    (delete-process link)
    (run-hooks 'reprise--status-hook)))

(defun reprise--ask (command &optional on-output)
  "Have the game run COMMAND, which is a comma command less its comma.
If it succeeds, call ON-OUTPUT on what it has printed."
  (cond ((not reprise--status)
         (user-error "No game is connected; use %s"
                     (substitute-command-keys "\\[reprise]")))
        ((>= (reprise--unanswered) reprise--most-unanswered)
         (user-error "The game is not answering"))
        (t (reprise--send command on-output))))

(provide 'reprise-link)

;;; reprise-link.el ends here
