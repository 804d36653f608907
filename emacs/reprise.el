;;; reprise.el --- Work on a running Reprise game  -*- lexical-binding: t -*-

;; Version: 0.1.0
;; Package-Requires: ((emacs "28.1") (geiser "0.10"))
;; Keywords: games, lisp, tools

;;; Commentary:

;; M-x reprise starts the game of the current buffer, or connects to it if it is
;; running.  Geiser then evaluates code there, and `reprise-mode' adds keys for
;; time, the values of watches, and a buffer of errors and violations.
;;
;; All that this file asks of the game goes over a connection of its own, which
;; is never waited for.  Each request is a line, and each answer a line of JSON
;; with the game's whole status: see (reprise internal repl editor).

;;; Code:

(require 'compile)
(require 'scheme)
(require 'seq)
(require 'subr-x)

(declare-function geiser-connect-local "ext:geiser-repl" (impl socket))

(defgroup reprise nil
  "Work on a running Reprise game."
  :group 'scheme)

(defcustom reprise-command '("reprise")
  "The command that runs games: a program, and any first arguments."
  :type '(repeat string))

(defcustom reprise-arguments nil
  "Options for `reprise run', such as \"--workbench\"."
  :type '(repeat string))

(defcustom reprise-interval 0.1
  "The seconds between two looks at the game."
  :type 'number)

(defface reprise-watch '((t :inherit font-lock-doc-face :slant italic))
  "For the values of watches.")

(defface reprise-field '((t :inherit font-lock-variable-name-face))
  "For fields, such as p.x.")

(defvar reprise-mode)

(defvar reprise--game nil
  "The process of the game that Emacs has started, or nil.")

(defvar reprise--link nil
  "The connection to the game, or nil.")

(defvar reprise--timer nil
  "The timer that asks for the game's status.")

(defvar reprise--status nil
  "The game's last answer, as an alist, or nil.")

;;;; Indentation and highlighting

(defconst reprise--forms
  '((for-each-entity . 1) (for-each-event . 1) (with-entity . 2) (persisting . 0)
    (with-camera . 1) (with-transform . 1) (with-clip . 1) (with-blend . 1)
    (with-shader . 1) (with-surface . 1) (with-id . 1) (with-region . 1)
    (with-fold . 1) (with-popup . 1) (with-overlay . 0) (editing . 0)
    (watch) (repair!) (try-repairs!) (then))
  "The forms that define nothing, each with how many arguments precede its body.")

(defconst reprise--definer
  (rx "define-"
      (or "action" "component" "event" "font" "game" "image" "panel" "particles"
          "projection" "publication" "resource" "set" "shader" "sound" "system" "template"
          "view"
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

;;;; Watches

;; The game's line numbers are those of the code as it was evaluated.  So each
;; watch is looked for once, and an overlay, its anchor, follows it through edits.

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
                   (let ((fellows (seq-filter (lambda (other)
                                                (equal (assq field other) (assq field watch)))
                                              all)))
                     (and (= (length forms) (length fellows))
                          (nth (seq-position fellows watch #'eq) forms))))))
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

(defun reprise--refresh ()
  "Bring each buffer in `reprise-mode' up to date with the game's status."
  (dolist (buffer (buffer-list))
    (when (buffer-local-value 'reprise-mode buffer)
      (with-current-buffer buffer
        (let ((file (and buffer-file-truename (expand-file-name buffer-file-truename))))
          (reprise--show-watches
           (seq-filter (lambda (watch) (equal (alist-get 'file watch) file))
                       (alist-get 'watches reprise--status))))
        (force-mode-line-update)))))

;;;; Errors and violations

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
        (reprise-mode)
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
    (when-let ((window (display-buffer (reprise--problems) '(nil (inhibit-same-window . t)))))
      (set-window-point window start))))

;;;; The connection

(defconst reprise--most-unanswered 32
  "The number of requests that may wait: too few to fill a socket, and block.")

(defun reprise--unanswered ()
  "Return the number of requests that the game has yet to answer."
  (process-get reprise--link 'unanswered))

(defun reprise--send (command)
  "Ask the game to obey COMMAND, a string that may be empty, and for its status."
  (process-put reprise--link 'unanswered (1+ (reprise--unanswered)))
  (condition-case nil
      (process-send-string reprise--link
                           (format ",editor-status %d %s\n"
                                   (alist-get 'seen reprise--status 0) command))
    (error (reprise--lose reprise--link))))

(defun reprise--poll ()
  "Ask for the game's status, unless an answer is on its way."
  (when (and reprise--link (eq (process-status reprise--link) 'open)
             (zerop (reprise--unanswered)))
    (reprise--send "")))

(defun reprise--receive (status)
  "Take in STATUS, an answer of the game's."
  (process-put reprise--link 'unanswered (1- (reprise--unanswered)))
  (let-alist status
    (when .refusal
      (message "%s" (car (split-string .refusal "\n"))))
    (when .tick
      (let ((first (not reprise--status))
            (fresh (- .seen (alist-get 'seen reprise--status 0))))
        (if (and first (not (funcall (process-get reprise--link 'wanted-p) .folder)))
            (reprise--lose reprise--link)
          (setq reprise--status status)
          (when first
            (reprise--greet))
          ;; Requests that were sent together are answered with the same news.
          (dolist (item (last .news fresh))
            (let-alist item
              (if .error (reprise--report-error .text) (reprise--report .text))))
          (reprise--refresh))))))

(defun reprise--filter (link text)
  "Take in the answers that TEXT, which has come from LINK, completes."
  (let ((lines (split-string (concat (process-get link 'partial) text) "\n")))
    (process-put link 'partial (car (last lines)))
    (dolist (line (butlast lines))
      (when (and (eq link reprise--link) (string-prefix-p "{" line))
        (reprise--receive (json-parse-string line :object-type 'alist :array-type 'list
                                             :null-object nil :false-object nil))))))

(defun reprise--lose (link)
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
         :name "reprise" :family 'local :remote socket :nowait t :noquery t :coding 'utf-8-unix
         :filter #'reprise--filter
         :sentinel (lambda (link _) (unless (process-live-p link) (reprise--lose link)))
         :plist (list 'socket socket 'wanted-p wanted-p 'otherwise otherwise 'unanswered 0))
        reprise--timer (run-at-time 0 reprise-interval #'reprise--poll))
  (unless (process-live-p reprise--link)
    (reprise--lose reprise--link)))

(defun reprise--greet ()
  "Set Emacs up for a game that has answered for the first time."
  (dolist (buffer (buffer-list))
    (with-current-buffer buffer
      (reprise-mode-if-game)))
  ;; Geiser waits for its prompt, which a process filter must not do.
  (run-at-time 0 nil #'reprise--connect-geiser reprise--link))

(defun reprise--connect-geiser (link)
  "Connect Geiser to the game at the other end of LINK, unless it is already."
  (let ((socket (process-get link 'socket)))
    (when (and (eq link reprise--link)
               (not (seq-some (lambda (process)
                                (and (not (eq process link))
                                     (eq (process-type process) 'network)
                                     (process-live-p process)
                                     (equal (process-contact process :remote) socket)))
                              (process-list))))
      (require 'geiser)
      (require 'geiser-mode)
      (require 'geiser-guile)
      (save-selected-window
        (geiser-connect-local 'guile socket)
        (reprise-mode)))))                ;in the REPL's buffer

;;;###autoload
(defun reprise-connect (socket)
  "Connect to the game whose REPL is at SOCKET."
  (interactive (list (read-file-name "Socket: " (reprise--socket-folder) nil t)))
  (reprise--open (expand-file-name socket) #'always
                 (lambda () (message "No game answers at %s" socket))))

(defun reprise-disconnect ()
  "Stop following the game.  Leave it running, with Geiser's REPL."
  (interactive)
  (when-let ((link reprise--link))
    (cancel-timer reprise--timer)
    (setq reprise--link nil
          reprise--status nil)
    (delete-process link)
    (reprise--refresh)))

;;;; Starting a game

(defun reprise--socket-folder ()
  "Return the folder in which games make their sockets."
  (let ((runtime (getenv "XDG_RUNTIME_DIR")))
    (if (member runtime '(nil ""))
        (format "/tmp/reprise-%d/" (user-uid))
      (expand-file-name "reprise/" runtime))))

(defun reprise--sockets (file)
  "Return those of the user's sockets that the game in FILE might have made."
  (let* ((folder (reprise--socket-folder))
         (name (if (equal (file-name-nondirectory file) "main.scm")
                   (file-name-nondirectory (directory-file-name (file-name-directory file)))
                 (string-remove-suffix ".scm" (file-name-nondirectory file)))))
    (and (eql (file-attribute-user-id (file-attributes folder)) (user-uid))
         (directory-files folder t (concat "\\`" (regexp-quote (seq-take name 16))
                                           "\\(?:-[0-9]+\\)?\\.sock\\'")))))

(defun reprise--game-filter (game text)
  "Keep TEXT, which GAME has printed, and connect once it names its socket."
  (when (buffer-live-p (process-buffer game))
    (reprise--append (process-buffer game) text)
    (unless (process-get game 'ready)
      (with-current-buffer (process-buffer game)
        (save-excursion
          (goto-char (point-min))
          (when (re-search-forward "^Connect from Emacs: .* RET \\(/.*\\)\n" nil t)
            (process-put game 'ready t)
            (reprise-connect (match-string 1))))))))

(defun reprise--game-sentinel (game _)
  "Show what GAME has printed, if it has failed."
  (when (and (not (process-live-p game)) (/= (process-exit-status game) 0)
             (not (process-get game 'quitting))
             (buffer-live-p (process-buffer game)))
    (display-buffer (process-buffer game))))

(defun reprise--start (file)
  "Run the game in FILE."
  (when (process-live-p reprise--game)
    (user-error "Emacs is running another game; end it with `reprise-quit'"))
  (unless (executable-find (car reprise-command))
    (user-error "There is no program `%s'; set `reprise-command'" (car reprise-command)))
  (with-current-buffer (get-buffer-create "*reprise output*")
    (special-mode)
    (buffer-disable-undo)
    (let ((inhibit-read-only t))
      (erase-buffer))
    (setq default-directory (file-name-directory file)
          reprise--game (make-process :name "reprise game" :buffer (current-buffer)
                                      :command `(,@reprise-command "run" ,file
                                                                   ,@reprise-arguments)
                                      :connection-type 'pipe :coding 'utf-8-unix
                                      :filter #'reprise--game-filter
                                      :sentinel #'reprise--game-sentinel)))
  (message "Starting %s..." (abbreviate-file-name file)))

(defun reprise--join (file sockets)
  "Connect to the game in FILE at one of SOCKETS, or else start it."
  (if sockets
      (reprise--open (car sockets)
                     (lambda (folder)
                       (equal folder (directory-file-name (file-name-directory file))))
                     (lambda () (reprise--join file (cdr sockets))))
    (reprise--start file)))

(defun reprise--current-game ()
  "Return the folder of the nearest main.scm, or else this buffer's file, or nil."
  (and buffer-file-name
       (or (locate-dominating-file buffer-file-name "main.scm") buffer-file-name)))

;;;###autoload
(defun reprise (game)
  "Connect to GAME, a file or a folder with a main.scm; start it if need be.
Interactively, it is the game of this buffer; with a prefix argument, ask."
  (interactive (list (or (and (not current-prefix-arg) (reprise--current-game))
                         (read-file-name "Game: " nil nil t))))
  (let ((file (file-truename (if (file-directory-p game)
                                 (expand-file-name "main.scm" game)
                               (expand-file-name game)))))
    (unless (file-exists-p file)
      (user-error "There is no file %s" file))
    (reprise--join file (reprise--sockets file))))

(defun reprise-quit ()
  "End the game if Emacs has started it, and otherwise disconnect."
  (interactive)
  (if (process-live-p reprise--game)
      (progn (process-put reprise--game 'quitting t)
             (signal-process reprise--game 'SIGTERM))
    (reprise-disconnect)))

;;;; Time

(defun reprise--control (name &optional argument)
  "Send the REPL's command NAME, with ARGUMENT if there is one."
  (cond ((not reprise--status)
         (user-error "No game is connected; use %s" (substitute-command-keys "\\[reprise]")))
        ((>= (reprise--unanswered) reprise--most-unanswered)
         (user-error "The game is not answering"))
        (t (reprise--send (format "%s %s" name (or argument ""))))))

(defun reprise-pause ()
  "Stop time, or let it go on."
  (interactive)
  (reprise--control 'toggle))

(defun reprise-step (&optional ticks)
  "Pause, and run one tick or TICKS."
  (interactive "p")
  (reprise--control 'step ticks))

(defun reprise-step-back (&optional ticks)
  "Pause, and go back one tick or TICKS."
  (interactive "p")
  (reprise--control 'rewind (or ticks 1)))

(defun reprise-rewind ()
  "Pause, and go back a second."
  (interactive)
  (reprise--control 'rewind))

(defun reprise-restart ()
  "Return to the initial state."
  (interactive)
  (reprise--control 'restart))

(defun reprise-record ()
  "Start recording, or stop."
  (interactive)
  (reprise--control 'record))

(defun reprise-replay (&optional loop)
  "Play the last recording: once, or with a prefix argument LOOP, again and again."
  (interactive "P")
  (reprise--control 'replay (and loop 'loop)))

;;;; The mode

(defvar reprise-time-map
  (let ((map (make-sparse-keymap)))
    (pcase-dolist (`(,key . ,command)
                   '(("p" . reprise-pause) ("n" . reprise-step) ("b" . reprise-step-back)
                     ("w" . reprise-rewind)))
      (define-key map key command)
      (put command 'repeat-map 'reprise-time-map))
    map)
  "The keys that move through time, which `repeat-mode' lets follow one another.")

(defvar reprise-command-map
  (let ((map (make-sparse-keymap)))
    (set-keymap-parent map reprise-time-map)
    (define-key map "r" #'reprise-restart)
    (define-key map "c" #'reprise-record)
    (define-key map "y" #'reprise-replay)
    (define-key map "g" #'reprise)
    (define-key map "e" #'reprise-show-problems)
    (define-key map "q" #'reprise-quit)
    map)
  "The keys that follow the prefix of `reprise-mode'.")

(defvar reprise-mode-map
  (let ((map (make-sparse-keymap)))
    (define-key map (kbd "C-c ,") reprise-command-map)
    map)
  "The keys of `reprise-mode'.")

(defun reprise--lighter ()
  "Return the game's tick and state, for the mode line."
  (let-alist reprise--status
    (concat " Reprise"
            (and .tick
                 (concat (format "[%d" .tick)
                         (cond (.failed (propertize " error" 'face 'error))
                               (.paused " paused"))
                         (and .recording " recording")
                         (and .replaying " replaying")
                         "]")))))

;;;###autoload
(define-minor-mode reprise-mode
  "Edit the Scheme of a Reprise game, and follow the game as it runs.

\\{reprise-mode-map}"
  :lighter (:eval (reprise--lighter))
  (if reprise-mode
      (when (derived-mode-p 'scheme-mode)
        (font-lock-add-keywords nil reprise--keywords)
        (add-hook 'change-major-mode-hook #'reprise--forget-watches nil t)
        (setq-local lisp-indent-function #'reprise--indent))
    (font-lock-remove-keywords nil reprise--keywords)
    (setq-local lisp-indent-function #'scheme-indent-function)
    (reprise--forget-watches))
  (font-lock-flush))

(defun reprise--forget-watches ()
  "Take the values of watches out of this buffer."
  (reprise--show-watches nil))

;;;###autoload
(defun reprise-mode-if-game ()
  "Turn `reprise-mode' on if this is Scheme that names a module of Reprise."
  (when (and (derived-mode-p 'scheme-mode)
             (not reprise-mode)
             (save-excursion
               (goto-char (point-min))
               (re-search-forward "(reprise[ )]" nil t)))
    (reprise-mode)))

;;;###autoload
(add-hook 'scheme-mode-hook #'reprise-mode-if-game)

(provide 'reprise)

;;; reprise.el ends here
