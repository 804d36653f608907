;;; Building kernels: the cache of them, and a C compiler that misbehaves.

(use-modules (ice-9 binary-ports) (ice-9 ftw) (ice-9 match) (ice-9 regex) (reprise)
             (reprise internal compiler background) (reprise internal compiler library)
             (reprise internal compiler tiers) (reprise internal definitions registry)
             (reprise internal load cache)
             ((reprise internal systems systems) #:select (definition-runner))
             (rnrs bytevectors) (srfi srfi-1) (srfi srfi-64) (support harness)
             (support process))

(test-begin "kernels")

(setenv "XDG_CACHE_HOME" (in-scratch "cache"))
(define folder (in-scratch "cache/reprise/kernels"))

(define (entries)
  (map (lambda (name) (in-vicinity folder name))
       (scandir folder (lambda (name) (not (member name '("." "..")))))))

(define (script step)
  (write-file "script.scm"
              '(define-component c (x f64))
              `(define-system s ((p c)) (set! p.x (+ p.x ,step)))
              '(define e (spawn! c))
              '(display (list (system-tier s) (begin (step!) (field-ref e c 'x))))))

(define (play step) (run "reprise" "script" (script step)))
(define (contents file) (call-with-input-file file get-bytevector-all #:binary #t))

(test-begin "the cache")
(play 2.5)
(define another (contents (first (entries))))
(for-each delete-file (entries))
(play 1.5)
(define entry (first (entries)))
(define whole (contents entry))

(define (put! bytes)
  (call-with-output-file entry (lambda (port) (put-bytevector port bytes)) #:binary #t))

(for-each (match-lambda
            ((name . damage!)
             (delete-file entry)
             (damage!)
             (test-equal (string-append name " is built again") '(0 "(native 1.5)")
               (play 1.5))))
          `(("half of a kernel"
             . ,(lambda ()
                  (put! whole)
                  (truncate-file entry (quotient (bytevector-length whole) 2))))
            ("one whose code is lost"
             . ,(lambda ()
                  (let ((bytes (bytevector-copy whole)))
                    (bytevector-copy! (make-bytevector 4096 0) 0 bytes 4096 4096)
                    (put! bytes))))
            ("another system's" . ,(lambda () (put! another)))
            ("a pipe" . ,(lambda () (mknod entry 'fifo #o600 0)))
            ("a folder" . ,(lambda () (mkdir entry) (mkdir (in-vicinity entry "inner"))))))

(test-equal "a sound one is not" (stat:ino (stat entry))
  (begin (play 1.5) (stat:ino (stat entry))))

(test-equal "what has long been unused makes room" '(#f #t)
  (let ((old (write-file "cache/reprise/kernels/old.so")))
    (truncate-file old (ash 33 20))
    (utime old 1000 1000)
    (play 3.5)
    (map file-exists? (list old entry))))

(test-assert "one long session keeps to the bound too"
  (begin (for-each (lambda (number)
                     (write-cache-file! (in-vicinity folder (number->string number))
                                        (make-bytevector (ash 4 20))))
                   (iota 12))
         (<= (apply + (map (compose stat:size stat) (entries))) (ash 36 20))))
(for-each delete-file (entries))
(test-end)

(test-begin "a draft")
(let* ((socket (in-scratch "game.sock"))
       (game (start-game (write-file "game.scm" '(use-modules (reprise) (reprise profile))
                                     '(define-resource count (ticks i32)))
                         "--headless" "--socket" socket))
       (client (connect-to socket)))
  (ask client '(define-system s ((c count)) (set! c.ticks (+ c.ticks 1))))
  (ask client '(restart!))
  (test-assert "is followed by the optimized code, which is what the cache keeps"
    (eventually "it"
                (lambda () (find (lambda (file) (string-suffix? ".so" file)) (entries)))))
  (test-equal "and no tick is lost between them" '(native 0)
    (value-of client '(list (system-tier s)
                            (- (current-tick) (resource-ref count 'ticks)))))
  (stop game))
(define-resource drafted (ticks i32))
(define-system redrafted ((d drafted)) (set! d.ticks (+ d.ticks 12345)))
(let* ((held? #t)
       (runner (definition-runner (lookup 'redrafted)))
       (running (lambda () (step!) (variable-ref (runner-box runner)))))
  (start-job (lambda () (while held? (usleep 1000)) #t) #:urgent? #f)
  (let ((draft (eventually "a draft" (lambda () (step! 1000) (running)))))
    (set! held? #f)
    (system-tier redrafted)             ;which waits for it
    (explain redrafted)
    (test-assert "is replaced even if a tool sees its successor before a tick does"
      (not (memq (running) (list draft #f))))))
(for-each undefine! '(redrafted drafted))
(for-each delete-file (entries))
(test-end)

(test-begin "the C compiler")
(test-match "that fails is quoted" "ended with status 1: .*absent"
  (open-library "int entry(void) { return absent; }" #f))
(test-match "a library must have an entry"
    "cannot load the compiled system: .*symbol: entry"
  (open-library "int husk;" #f))

(define (compiler! . lines)
  (chmod (apply write-file "bin/cc" "#!/bin/sh" lines) #o755))
(setenv "PATH" (string-append (in-scratch "bin") ":" (getenv "PATH")))

(compiler! "dd if=/dev/zero of=/dev/null bs=2000M count=1")
(test-match "cannot take all the memory" "memory exhausted" (open-library "" #f))

(compiler! "sleep 600")
(test-match "is given only so long" "did not end in time"
  (parameterize ((c-compiler-seconds 1/10))
    (open-library "" #f)))
(test-equal "and leaves no draft" '() (remove (lambda (file) (string-suffix? ".so" file))
                                              (entries)))

(define ids (write-file "ids"))
(compiler! (format #f "sleep 600 & echo $$ $! >'~a'; wait" ids))
(let* ((game (start "reprise" "script" (script 4.5)))
       (both (eventually "the compiler"
                         (lambda () (string-match "[0-9]+ [0-9]+\n" (read-file ids))))))
  (stop game SIGKILL)
  (test-assert "ends with a game that is killed, and so do its own children"
    (eventually "them to end"
                (lambda () (every ended? (string-tokenize (match:substring both)))))))
(test-end)

(test-end)
