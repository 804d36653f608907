(use-modules (ice-9 ftw) (reprise) (reprise internal game progress) (srfi srfi-64)
             (support harness) (support process))

(test-begin "progress")

(define-resource record (coins i32) (name value "nobody") (time f64) (foe entity))
(define-resource options (loud? bool #t))

(define (coins) (resource-ref record 'coins))
(define (said thunk)
  (call-with-output-string (lambda (port) (with-error-to-port port thunk))))

(setenv "XDG_DATA_HOME" (in-scratch "data"))
(define folder (in-scratch "data/reprise/progress/toy"))
(define file (in-vicinity folder "one.scm"))
(define (write-slot . lines) (apply write-file "data/reprise/progress/toy/one.scm" lines))

(test-equal "a script keeps it in memory" '(#f #t 3 #f)
  (let ((at-first (load-progress! 'one)))
    (resource-set! record 'coins 3)
    (save-progress! 'one record)
    (restart!)
    (let ((found? (load-progress! 'one)))
      (list at-first found? (coins) (file-exists? (in-scratch "data"))))))

(keep-progress-of! "toy")

(resource-set! record 'name '("Zoë\n" #{a b}# #(1/3 #\x)))
(resource-set! record 'time 0.1)
(resource-set! record 'foe (spawn!))
(resource-set! options 'loud? #f)
(save-progress! 'one record options)
(test-equal "the file is text, with a version and no entities"
  "(reprise-progress 1)
(record\n #:coins 3\n #:name (\"Zoë\\n\" #{a b}# #(1/3 #\\x))\n #:time 0.1)
(options\n #:loud? #f)\n"
  (read-file file))

(restart!)
(test-equal "and comes back" '(#t 3 ("Zoë\n" #{a b}# #(1/3 #\x)) 0.1 #f)
  (let ((found? (load-progress! 'one)))
    (list found? (coins) (resource-ref record 'name) (resource-ref record 'time)
          (resource-ref options 'loud?))))
(test-equal "as one edit" '(0 #t)
  (begin (undo!) (list (coins) (resource-ref options 'loud?))))

(test-refused "a slot is no path" "a slot is a symbol" (save-progress! '../up record))
(test-refused "only resources are saved" "expected a resource"
  (save-progress! 'one 'record))

;;; Other versions of the game.

(define-resource record (gold f64 #:was coins) (stars i32 7) (time i32 9))
(undefine! 'options)
(resource-set! record 'stars 1)
(test-match "a value that no longer fits is reported" "`time'.*0.1.*it has its default"
  (said (lambda () (load-progress! 'one))))
(test-equal "fields are renamed, converted, added and dropped" '(3.0 7 9)
  (map (lambda (field) (resource-ref record field)) '(gold stars time)))

(define-resource record (coins i32) (name value))

;;; Files as they are found.

(write-slot "\ufeff; mine\r" "(reprise-progress 1)\r"
            "(record #:coins 4 #:name (exit 3))\r")
(test-equal "one from an editor is read, and nothing is evaluated" '(4 (exit 3))
  (begin (load-progress! 'one) (list (coins) (resource-ref record 'name))))

(for-each (lambda (text pattern)
            (write-slot text)
            (test-match (string-append "damage: " pattern) pattern
              (said (lambda () (when (load-progress! 'one) (error "it was loaded"))))))
          '("" "(reprise-progress 1)\n(record #:coins" "(reprise-progress 1)\n(record 3)"
            "(reprise-progress 1) (record #:coins #.(exit 3))" "(reprise-progress 3)")
          '("one.scm:1: progress starts with" "one.scm:3: .*end of input"
            "one.scm:2: expected .RESOURCE" "one.scm:1: .*#\\."
            "one.scm:1: .*newer version"))
(test-equal "what could not be read is not written over" "(reprise-progress 3)\n"
  (begin (said (lambda () (save-progress! 'one record)))
         (read-file (string-append file ".unread"))))

(test-equal "a full disk leaves the old file whole, and nothing else"
  (list #t (read-file file) (scandir folder))
  (let ((result (run "sh" "-c" "trap '' XFSZ; ulimit -f 8; exec reprise script \"$0\""
                     (write-file "full.scm"
                                 '(use-modules (reprise internal game progress))
                                 '(keep-progress-of! "toy")
                                 '(define-resource big (text value (make-string 99999 #\x)))
                                 '(save-progress! 'one big)))))
    (list (number? (string-contains (cadr result) "cannot write")) (read-file file)
          (scandir folder))))

;;; Time.

(define-system visit ((r record))
  (when (key-pressed? 'space)
    (load-progress! 'one)
    (set! r.coins (+ r.coins 1))
    (save-progress! 'one record)
    (when (key-down? 'x)
      (error "spoiled"))))

(define (on-disk) (call-with-fork (lambda () (load-progress! 'one) (coins))))
(define (visit!) (press-key! 'space) (step!) (release-key! 'space) (step!))

(restart!)
(start-recording!)
(visit!)
(press-key! 'space)
(step!)
(define hash (world-hash))
(define recording (stop-recording!))
(test-equal "ticks load and save" '(6 6) (list (coins) (on-disk)))

(write-slot "(reprise-progress 1) (record #:coins 50)")
(save-recording recording (in-scratch "visits"))
(test-equal "a replay is given what was loaded then, and writes nothing" (list hash 50)
  (begin (replay! (load-recording (in-scratch "visits")))
         (step! 3)
         (list (world-hash) (on-disk))))

(restart!)
(test-equal "a fork reads, and writes nothing" '(51 50)
  (list (call-with-fork (lambda () (visit!) (coins))) (on-disk)))

(test-equal "a tick that is run twice writes once" 51
  (parameterize ((check-determinism #t)) (visit!) (on-disk)))

(test-equal "a tick that fails writes nothing" 51
  (begin (press-key! 'x) (error-of (visit!)) (on-disk)))

(restart!)
(release-key! 'x)
(release-key! 'space)
(step!)
(start-recording!)
(step! 2)
(define silent (stop-recording!))
(define-system ask () (load-progress! 'one))
(test-equal "a replay that did not ask finds none" 0
  (begin (replay! silent) (step! 2) (coins)))

(undefine! 'ask)

(test-group "play that goes on from a replay"
  (define (save! coins) (resource-set! record 'coins coins) (save-progress! 'one record))
  (restart!)
  (save! 100)
  (replay! (load-recording (in-scratch "visits")))
  (step! 3)
  (test-match "says where it saves" "one.after-replay.scm" (said (lambda () (save! 7))))
  (test-equal "and leaves the player's own" 100 (on-disk))
  (load-progress! 'one)
  (test-equal "until it has loaded that" 101 (begin (save! 101) (on-disk)))
  (replay! (load-recording (in-scratch "visits")))
  (restart!)
  (test-equal "or has restarted" 8 (begin (save! 8) (on-disk))))

(test-group "time that goes back"
  (define (save! coins)
    (said (lambda () (resource-set! record 'coins coins) (save-progress! 'best record))))
  (define (kept)
    (map (lambda (name) (read-file (in-vicinity folder name)))
         (scandir folder (lambda (name) (string-prefix? "best.scm." name)))))
  (define (begin!) (restart!) (load-progress! 'best) (step! 2))
  (begin!)
  (save! 9)
  (seek! 1)
  (load-progress! 'best)
  (save! 10)
  (begin!)
  (save! 11)
  (restart!)
  (save! 12)
  (test-equal "is not a restart, nor counts once the slot is loaded" '() (kept))
  (begin!)
  (save! 19)
  (seek! 1)
  (test-match "is told of" "time went back.*best.scm.rewound" (save! 18))
  (test-equal "once" "" (save! 17))
  (test-match "and keeps what was saved later" "#:coins 19" (string-concatenate (kept)))
  (step! 2)
  (save! 30)
  (seek! 2)
  (save! 20)
  (test-match "each time" "#:coins 19.*#:coins 30" (string-concatenate (kept)))
  (let ((checkpoint (snapshot)))
    (module-define! (current-module) 'checkpoint checkpoint)
    (evaluate (define-system die () (restore! checkpoint)))
    (for-each (lambda (coins) (step!) (save! coins)) '(1 2 3))
    (undefine! 'die))
  (test-equal "but a game's own checkpoints pile nothing up" 2 (length (kept))))

(write-slot "(reprise-progress 1) (record #:coins 900)")
(said (lambda () (save-progress! 'one record)))
(test-match "what another process has saved meanwhile is set aside" "#:coins 900"
  (string-concatenate (map (lambda (name) (read-file (in-vicinity folder name)))
                           (scandir folder
                                    (lambda (name) (string-contains name ".other"))))))

(resource-set! record 'name (iota 600000))
(test-match "what could not be loaded is not saved" "`name' could not be read again"
  (error-of (save-progress! 'one record)))

(test-group "games of one name"
  (define (make-game folder)
    (mkdir (in-scratch folder))
    (write-file (in-vicinity folder "twin/main.scm")
                '(use-modules (reprise))
                '(define-resource record (coins i32))
                '(define-system count ((r record)) #:set start
                   (load-progress! 'best)
                   (set! r.coins (+ r.coins 1))
                   (display r.coins)
                   (save-progress! 'best record))))
  (define (play folder)
    (cadr (run "reprise" "run" (in-scratch (in-vicinity folder "twin"))
               "--headless" "--ticks" "1")))
  (for-each make-game '("here" "there"))
  (write-file "data/reprise/progress/twin/best.scm"
              "(reprise-progress 1) (record #:coins 10)")
  (test-equal "start from what they once shared, and go on apart"
    '("11" "12" "11" "13" "12")
    (map-in-order play '("here" "here" "there" "here" "there")))
  (rename-file (in-scratch "here") (in-scratch "moved"))
  (test-equal "also when one has moved" '("14" "13") (map-in-order play '("moved" "there"))))

(test-end)
