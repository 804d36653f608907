;;; reprise.el --- Work on a running Reprise game  -*- lexical-binding: t -*-

;; Version: 0.1.0
;; Package-Requires: ((emacs "28.1") (geiser "0.10"))
;; Keywords: games, lisp, tools

;;; Commentary:

;; M-x reprise starts the game of the current buffer, or connects to it if it is
;; running.  Geiser then evaluates code there, and `reprise-mode' adds keys for
;; time, the values of watches, a debugger, and a buffer of errors and violations.

;;; Code:

(require 'reprise-debugger)
(require 'reprise-fields)
(require 'reprise-link)
(require 'reprise-past)
(require 'reprise-problems)
(require 'reprise-syntax)
(require 'reprise-watches)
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

(defvar reprise--game nil
  "The process of the game that Emacs has started, or nil.")

;;;; The connection

(defun reprise--refresh ()
  "Bring each buffer in `reprise-mode' up to date with the game's status."
  (dolist (buffer (buffer-list))
    (when (buffer-local-value 'reprise-mode buffer)
      (with-current-buffer buffer
        (let ((file (and buffer-file-truename (expand-file-name buffer-file-truename))))
          (reprise--show-watches
           (seq-filter (lambda (watch) (equal (alist-get 'file watch) file))
                       (alist-get 'watches reprise--status)))
          (reprise--show-breakpoints
           (seq-filter (lambda (place) (equal (alist-get 'file place) file))
                       (alist-get 'breakpoints reprise--status))))
        (force-mode-line-update)))))

(defun reprise--on-connect ()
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
      (if (not (seq-every-p (lambda (feature) (require feature nil t))
                            '(geiser geiser-mode geiser-guile)))
          (display-warning 'reprise "Evaluating code in the game needs the package \
geiser-guile.  Get it from NonGNU ELPA with M-x package-install RET geiser-guile RET, \
and connect again.")
        (require 'etags)                ;without which Geiser 0.10's M-. jumps twice
        (save-selected-window
          (geiser-connect-local 'guile socket)
          (reprise-mode))))))             ;in the REPL's buffer

;;;###autoload
(defun reprise-connect (socket)
  "Connect to the game whose REPL is at SOCKET."
  (interactive (list (read-file-name "Socket: " (reprise--socket-folder) nil t)))
  (reprise--open (expand-file-name socket) #'always
                 (lambda () (message "No game answers at %s" socket))))

(add-hook 'reprise--connect-hook #'reprise--on-connect)
(add-hook 'reprise--status-hook #'reprise--refresh)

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
  (reprise--ask (format "%s %s" name (or argument ""))))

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
    (define-key map "d" #'reprise-debug)
    (define-key map " " #'reprise-toggle-breakpoint)
    (define-key map "h" #'reprise-who)
    (define-key map "t" #'reprise-when)
    (define-key map "l" #'reprise-events)
    (define-key map "s" #'reprise-stage)
    (define-key map "S" #'reprise-commit)
    (define-key map "x" #'reprise-drop)
    (define-key map "v" #'reprise-versions)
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
                               (.stop " held")
                               (.paused " paused"))
                         (and .recording " recording")
                         (and .replaying " replaying")
                         "]")))))

(defvar reprise-mode)

(defun reprise--set-up-completion ()
  "Have fields completed before all else, if `reprise-mode' is on."
  (remove-hook 'completion-at-point-functions #'reprise-complete-field t)
  (when reprise-mode
    (add-hook 'completion-at-point-functions #'reprise-complete-field -90 t)))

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
    (reprise--forget-watches)
    (reprise--show-breakpoints nil))
  (reprise--set-up-completion)
  (font-lock-flush))

;;;###autoload
(defun reprise-mode-if-game ()
  "Turn `reprise-mode' on if this is Scheme that names a module of Reprise.
Do so too if it is in the folder of the game that is connected."
  (when (and (derived-mode-p 'scheme-mode)
             (not reprise-mode)
             (or (when-let ((folder (alist-get 'folder reprise--status)))
                   (and buffer-file-name (file-in-directory-p buffer-file-name folder)))
                 (save-excursion
                   (goto-char (point-min))
                   (re-search-forward "(reprise[ )]" nil t))))
    (reprise-mode)))

;;;###autoload
(add-hook 'scheme-mode-hook #'reprise-mode-if-game)
(add-hook 'geiser-mode-hook #'reprise--set-up-completion) ;which replaces the functions
(dolist (hook '(reprise-problems-mode-hook reprise-debugger-mode-hook
                                           reprise-answer-mode-hook))
  (add-hook hook #'reprise-mode))

(provide 'reprise)

;;; reprise.el ends here
