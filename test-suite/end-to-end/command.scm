;;; The command line, and plain Guile.

(use-modules (ice-9 binary-ports) (rnrs bytevectors) (srfi srfi-64)
             (support harness) (support process))

(test-begin "command")

(define (script . lines) (run "reprise" "script" (apply write-file "script.scm" lines)))
(define (status-and-output result) (format #f "~a ~a" (car result) (cadr result)))
(define bounce (in-source "test-suite/support/bounce.scm"))

(test-equal "a script gets its arguments, and gives its status" '(3 "(a b --c)")
  (run "reprise" "script"
       (write-file "script.scm" "(display (cdr (command-line))) (exit 3)")
       "a b" "--c"))
(test-match "an error in a script is located" "^1 before.*/script.scm:3: .*Wrong type"
  (status-and-output (script "(display \"before\")" "" "(car 1)" "(display \"after\")")))
(test-match "so is one in reading it" "^1 .*/script.scm:2: this form is never closed"
  (status-and-output (script "1" "(unclosed" "" "(more)")))

(test-match "lines that end in CR alone are named as the cause" "old.scm:1: .*CR alone"
  (let ((file (in-scratch "old.scm")))
    (call-with-output-file file (lambda (port) (display "(list ;one\r 1)\r" port)))
    (status-and-output (run "reprise" "run" file "--headless" "--ticks" "1"))))

(test-match "a public name that is unbound gets its module"
    "Unbound variable: play-sound!; import \\(reprise sound\\)\n"
  (status-and-output (script '(play-sound! 'boing))))
(test-match "as does a stock rule" "define-rate-rule; import \\(reprise rules frequency\\)"
  (status-and-output (script '(define-rate-rule 1))))
(test-match "a near miss gets the name" "the nearest is `draw-rectangle'"
  (status-and-output (script '(draw-rect 1 2 3 4))))
(test-match "and a macro that is given ()" "script.scm:1: .* is from \\(reprise ui\\)"
  (status-and-output (script '(define-panel cheats () 1))))
(test-match "and a field, the term that it lacks"
    "p.x; no term or pattern around it binds `p'"
  (status-and-output (script 'p.x)))

(define (with-bytes name bytes)
  (call-with-output-file (in-scratch name) (lambda (port) (put-bytevector port bytes)))
  (run "reprise" "script" (in-scratch name)))
(test-equal "a byte-order mark, CRLF, and an awkward file name" '(0 "né")
  (with-bytes "ça va.scm" (string->utf8 "\ufeff;; one\r\n(display\r\n \"né\")\r\n")))
(test-match "another encoding is named as the cause" "^1 .*latin.scm:2: this is not UTF-8"
  (status-and-output (with-bytes "latin.scm" #vu8(49 10 34 233 34 10))))

(define hash-script
  `((load-game ,bounce) (step! 400) (display (world-hash))))
(test-equal "equal runs hash alike in other processes, tiers and programs"
  (make-list 3 (apply script hash-script))
  (let ((file (apply write-file "hash.scm" '(use-modules (reprise)) hash-script)))
    (list (run "env" "REPRISE_NATIVE=0" "reprise" "script" file)
          (run "guile" "--no-auto-compile" file)
          ;; Tables and components are made in another order here.
          (apply script
                 '(define-component velocity (y i32)) '(spawn! velocity)
                 '(undefine! 'velocity)
                 hash-script))))

(define tier-script
  (write-file "tier.scm"
              '(use-modules (reprise))
              '(define-component c (x f64))
              `(define-system s ((p c)) (set! p.x (+ p.x 1.5)))
              '(define e (spawn! c))
              '(display (list (system-tier s) (begin (step!) (field-ref e c 'x))
                              (explain s)))))
(define (tier-with . settings)
  (cadr (apply run "env"
               (append settings (list (search-path (parse-path (getenv "PATH")) "reprise")
                                      "script" tier-script)))))
(test-match "plain Guile goes native too" "^\\(native 1.5"
  (cadr (run "guile" "--no-auto-compile" tier-script)))
(test-match "and can define a script, but says why it cannot run one"
  "^defined.*compiled by plain Guile"
  (cadr (run "guile" "--no-auto-compile" "-c"
             "(use-modules (reprise) (reprise scripts)) (define-script nap () (wait 1))
              (display 'defined) (force-output) (nap)")))
(test-match "REPRISE_NATIVE=0" "^\\(bytecode 1.5 .*REPRISE_NATIVE"
  (tier-with "REPRISE_NATIVE=0"))
(test-match "no C compiler" "^\\(bytecode 1.5 bytecode: .*cannot run the C compiler"
  (tier-with "PATH=/nonexistent" (string-append "XDG_CACHE_HOME=" (in-scratch "empty"))))
(test-match "a cached kernel needs none" "^\\(native 1.5" (tier-with "PATH=/nonexistent"))

(define (run-game . arguments) (status-and-output (apply run "reprise" "run" arguments)))
(define counter
  (write-file "counter/main.scm"
              '(define-module (counter main) #:use-module (reprise))
              '(define-system count () (display (current-tick)))))
(test-equal "a game is a file, a folder or a module" (make-list 3 "0 123")
  (let ((here (getcwd)))
    (chdir (in-scratch ""))
    (let ((results (map (lambda (game) (run-game game "--headless" "--ticks" "3"))
                        (list counter "counter" "(counter main)"))))
      (chdir here)
      results)))
(define atlas
  (write-file "atlas/main.scm" '(use-modules (reprise)) '(define-resource land (number i32))
              '(define-system tell ((l land)) (display l.number))))
(write-file "atlas/levels/far.scm" '(reprise-level 1) '(resource (land #:number 7)))
(test-equal "a level and a recording are also looked for in the game's folder"
  '("0 77" "0 77")
  (let ((first (run-game atlas "--headless" "--ticks=2" "--level=levels/far.scm"
                         "--record" (in-scratch "atlas/far.recording"))))
    (list first (run-game atlas "--headless" "--ticks=2" "--replay=far.recording"))))
(test-match "a failed tick ends --ticks" "^1 .*bad.scm:2: system `s': .*oops"
  (run-game (write-file "bad.scm" '(use-modules (reprise))
                        '(define-system s () (error "oops")))
            "--headless" "--ticks=5"))
(test-match "a missing game" "^1 there is no file or folder nowhere" (run-game "nowhere"))
(test-match "an unknown option" "^2 .*no option --fast" (run-game counter "--fast"))
(test-match "a value for a flag" "^2 .*--headless takes no value"
  (run-game counter "--headless=no"))
(test-match "a command has its own help" "^0 Usage: reprise run .*--listen\\[=PORT\\] +also"
  (run-game "--help"))
(test-match "a bad number" "^2 .*--ticks takes a whole number"
  (run-game counter "--ticks" "x"))
(test-match "a socket's path that is a file is left alone" "^1 .*exists and is not a socket"
  (run-game counter "--headless" "--socket" counter))
(test-match "with no display a game says so, and runs" "^0 .*no display.*12"
  (status-and-output (run "env" "-u" "DISPLAY" "-u" "WAYLAND_DISPLAY" "-u" "SDL_VIDEODRIVER"
                          "reprise" "run" counter "--ticks" "2")))

(test-equal "changes to the source that are not saved are printed at the end"
  (list 0 (format #f "reprise: ~a:3: `b' has a change that was not saved:~%~a~%\
reprise: the source with those changes is in ~a~%"
                  (in-scratch "drafts.scm") "(define-component b (y f64 2))"
                  (in-scratch "drafts.recovered.scm")))
  (script '(use-modules (reprise inspect) (reprise source))
          `(load-game ,(write-file "drafts.scm" '(use-modules (reprise))
                                   '(define-component a (x f64))
                                   '(define-component b (y f64))))
          '(revise-field! (definition-named 'a) 'x 'default 1)
          '(revise-field! (definition-named 'b) 'y 'default 2)
          '(save-definition! (definition-named 'a))))

(test-equal "a workbench that cannot open leaves the game there to be mended" 0
  (let ((game (start "reprise" "run" "--headless" "--workbench"
                     "--socket" (in-scratch "gizmo.sock")
                     (write-file "gizmo.scm" '(use-modules (reprise))
                                 '(define-component gizmo)))))
    (await-output game "`gizmo' is defined in both")
    (display ",q\n" (process-input game))
    (force-output (process-input game))
    (car (finish game))))

(define quiet (write-file "quiet.scm" '(use-modules (reprise))))
(define (ending end! . prefix)
  "Return the status of a game on which END! is called, and whether it has left its socket."
  (let* ((path (in-scratch "ending.sock"))
         (game (apply start `(,@prefix "reprise" "run" ,quiet "--headless"
                                       "--socket" ,path))))
    (await-output game "scheme@")
    (list (car (end! game)) (file-exists? path))))

(test-equal "an interrupted game tidies up, and ends by that signal" (list (- SIGINT) #f)
  (ending (lambda (game) (stop game SIGINT)) "env" "--default-signal=INT"))
(test-equal "under nohup it outlasts a hang-up, and quitting it is success" '(0 #f)
  (ending (lambda (game)
            (kill (process-id game) SIGHUP)
            (display ",q\n" (process-input game))
            (force-output (process-input game))
            (finish game))
          "nohup"))

(test-end)
