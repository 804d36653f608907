;;; The cache of compiled games: used, never stale, and never in the way.

(use-modules (ice-9 binary-ports) (ice-9 ftw) (rnrs bytevectors) (srfi srfi-1)
             (srfi srfi-64) (support harness) (support process))

(test-begin "cache")

(define folder (in-scratch "cache/reprise/code"))
(setenv "XDG_CACHE_HOME" (in-scratch "cache"))

(define (entries)
  (map (lambda (name) (in-vicinity folder name))
       (or (scandir folder (lambda (name) (not (string-prefix? "." name)))) '())))

(define (written-by thunk)
  "Return a list of how many entries THUNK writes, and its value."
  (define (inodes) (map (lambda (file) (cons file (stat:ino (stat file)))) (entries)))
  (let* ((before (inodes))
         (value (thunk)))
    (list (length (lset-difference equal? (inodes) before)) value)))

(define (module-file name imports . forms)
  (apply write-file (format #f "toy/~a.scm" name)
         `(define-module (toy ,name)
            ,@(append-map (lambda (name) `(#:use-module ,name)) imports))
         forms))

(define (command) (list "reprise" "run" (in-scratch "toy") "--headless" "--ticks" "0"))
(define (play) (written-by (lambda () (cadr (apply run (command))))))

;;; Staleness.

(define (deep value)
  (module-file 'deep '() '(export depth) `(define-syntax-rule (depth) ,value)))

(deep 1)
(module-file 'middle '((toy deep)) '(export word)
             '(define-syntax-rule (word) (list (depth))))
(module-file 'aside '() '(define-public (other) 'a))
(define (main . forms)
  (apply module-file 'main '((reprise) (toy middle) (toy aside)) forms))
(main '(display (list (word) (other))))

(test-equal "the first start compiles, and the next does not" '((4 "((1) a)") (0 "((1) a)"))
  (let* ((cold (play)) (warm (play))) (list cold warm)))

(test-equal "a macro two imports away changes, in a file of the same size and date"
  '(3 "((2) a)")
  (let ((before (stat (in-scratch "toy/deep.scm"))))
    (utime (deep 2) (stat:atime before) (stat:mtime before) 0 (stat:mtimensec before))
    (play)))

(test-equal "a macro that was changed at a REPL is not kept" '("((9) a)" (0 "((2) a)"))
  (list (cadr (run "reprise" "script"
                   (write-file "meddle.scm"
                               '(use-modules (toy middle))
                               '(eval '(define-syntax-rule (depth) 9)
                                      (resolve-module '(toy deep)))
                               `(load-game ,(in-scratch "toy")))))
        (play)))

(test-equal "nor is what a macro has read from elsewhere" '("((x) a)" "((y) a)")
  (map-in-order (lambda (word)
                  (write-file "toy/word.scm" `(quote ,word))
                  (deep `(include ,(in-scratch "toy/word.scm")))
                  (cadr (play)))
                '(x y)))

(module-file 'deep '() '(export depth)
             '(define-syntax depth (lambda (form) (getenv "DEPTH"))))
(test-equal "or has worked out" '("((x) a)" "((y) a)")
  (map-in-order (lambda (word) (setenv "DEPTH" word) (cadr (play))) '("x" "y")))

(main '(display (other)))
(test-equal "a file that does not use such a macro is kept" '(1 "a") (play))

(deep 2)
(main '(define (later) (misspelt)))
(play)
(test-match "a warning is given every time"
    "main.scm:2: warning: unbound variable `misspelt'"
  (cadr (play)))

(define library (in-scratch "library"))
(define (compile-library! value)
  (run "guild" "compile" "-o" (in-vicinity library "shelf.go")
       (write-file "library/shelf.scm" '(define-module (shelf) #:export (stock))
                   `(define-syntax-rule (stock) ,value))))
(test-equal "a library is compiled again" '("1" "2")
  (let ((game (write-file "user.scm" '(use-modules (shelf)) '(display (stock)))))
    (map-in-order (lambda (value)
                    (compile-library! value)
                    (cadr (run "env" (string-append "GUILE_LOAD_COMPILED_PATH=" library ":"
                                                    (getenv "GUILE_LOAD_COMPILED_PATH"))
                               "reprise" "run" game "--headless" "--ticks" "0")))
                  '(1 2))))

(test-equal "a game that uses the engine's own procedural macros is cached too" 1
  (let* ((heading '(define-module (modal) #:use-module (reprise game)))
         (game (write-file "modal.scm" heading)))
    (define (start) (run "reprise" "run" game "--headless" "--ticks" "0"))
    (start)
    (write-file "modal.scm" heading '(define-mode title))
    (car (written-by start))))

;;; Trouble.

(main '(display (list (word) (other))))
(define (spoil! change)
  (for-each (lambda (file)
              (let ((bytes (call-with-input-file file get-bytevector-all #:binary #t)))
                (call-with-output-file file (lambda (port) (change bytes port)))))
            (entries)))

(test-equal "another build has entries of its own" '(4 "((2) a)")
  (let ((path (getenv "GUILE_LOAD_PATH"))
        (name "reprise/internal/manifest.txt"))
    (run "mkdir" "-p" (in-scratch "other/reprise/internal"))
    (write-file (in-vicinity "other" name) (read-file (%search-load-path name)))
    (setenv "GUILE_LOAD_PATH" (string-append (in-scratch "other") ":" path))
    (let ((result (play)))
      (setenv "GUILE_LOAD_PATH" path)
      result)))

(test-equal "damaged entries are made again" (make-list 2 '(4 "((2) a)"))
  (map-in-order (lambda (change) (spoil! change) (play))
                (list (lambda (bytes port)
                        (let ((middle (quotient (bytevector-length bytes) 2)))
                          (bytevector-u8-set! bytes middle
                                              (logxor 255 (bytevector-u8-ref bytes middle)))
                          (put-bytevector port bytes)))
                      (lambda (bytes port) (put-bytevector port bytes 0 20)))))

(test-equal "a cache that cannot be written is done without" '(0 "((2) a)")
  (apply run "env" (string-append "XDG_CACHE_HOME=" (write-file "a-file")) (command)))

(test-equal "processes fill it together" '(((0 "((2) a)") (0 "((2) a)")) (0 "((2) a)"))
  (begin (for-each delete-file (entries))
         (let ((both (map finish (list (apply start (command)) (apply start (command))))))
           (list both (play)))))

(test-equal "what has long been unused makes room" '(#f #t)
  (let ((files (map (lambda (name time)
                      (let ((file (write-file (in-vicinity "cache/reprise/code" name))))
                        (truncate-file file (ash 20 20))
                        (utime file time time)
                        file))
                    '("older" "old") '(1000 2000))))
    (main '(display 'new))
    (play)
    (map file-exists? files)))

;;; Liveness.

(define probe
  (write-file
   "probe.scm"
   '(use-modules (reprise internal base faults) (reprise internal base watchdog) (reprise inspect)
                 (reprise internal load loader) (reprise internal load watch-sites)
                 (reprise source) (system vm program))
   '(define file (cadr (command-line)))
   '(define game (load-game file))
   '(define (show . items) (write items) (newline))
   '(define (moved)
      (restart!)
      (step!)
      (field-ref (car (entities)) (module-ref game 'body) 'x))
   '(show 'tier (system-tier 'drift) (moved) (world-hash))
   '(show 'place (cdr (program-source (module-ref game 'pace) 0)))
   '(show 'watches (map watch-code (all-watches)))
   '(show 'error (call-catching (module-ref game 'broken) fault-message))
   '(eval '(define (pace) 5.0) game)
   '(show 'helper (moved))
   '(revise-field! (definition-named 'body) 'x 'default 1)
   '(save-definition! (definition-named 'body))
   '(reload-files (list file))
   '(show 'reloaded (moved) (map watch-code (all-watches)))))

(define (lively)
  (write-file "lively.scm"
              '(define-module (lively) #:use-module (reprise))
              '(define-component body (x f64))
              '(define (pace) 2.0)
              '(define (broken) (+ 1 (car (watch (pace)))))
              '(define-syntax-rule (double! place) (let ((x place)) (set! place (+ x x))))
              '(define-system serve () #:set start (spawn! body))
              '(define-system push ((b body)) (set! b.x (+ b.x (pace))))
              '(define-system drift ((b body))
                 (let ((x 1.0)) (double! b.x) (set! b.x (+ b.x x))))))

(define (examine) (written-by (lambda () (cadr (run "reprise" "script" probe (lively))))))
(define fresh (examine))
(test-match "a game that was compiled afresh is live"
    "^.tier native 5.0 [0-9]+.\n.place .*lively.scm\" 2 .*\n.watches .\".pace.\"..\n\
.error .*lively.scm:4: .*\n.helper 11.0.\n.reloaded 7.0 .\".pace.\"..\n$"
  (cadr fresh))
(test-equal "and one from the cache is just the same" (list 1 (list 0 (cadr fresh)))
  (list (car fresh) (examine)))

(define (sums a)
  (write-file "sums.scm" '(define-module (sums))
              `(define a ,a) '(define b (* 2 a)) '(display "once ")))
(define saver
  (write-file "saver.scm"
              '(use-modules (reprise internal load loader))
              '(define file (cadr (command-line)))
              '(define game (load-game file))
              '(system* "sed" "-i" "s/define a 1/define a 2/" file)
              '(reload-files (list file))
              '(display (module-ref game 'b))))
(test-equal "a save evaluates the same forms of either" '((1 "once 4") (0 "once 4"))
  (map-in-order (lambda (_)
                  (written-by (lambda () (cadr (run "reprise" "script" saver (sums 1))))))
                '(fresh cached)))

(test-end)
