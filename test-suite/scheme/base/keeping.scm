;;; No save destroys what is not its own, and whatever is saved loads again.

(use-modules (ice-9 match) (reprise) (reprise draw) (reprise internal base datum-printer)
             (reprise internal base datum-reader) (reprise internal game game)
             (rnrs bytevectors) (srfi srfi-1) (srfi srfi-64) (support harness)
             (support process))

(test-begin "keeping")

(setenv "SDL_VIDEODRIVER" "offscreen")
(define-component thing (v value) (other entity))
(define level (write-file "level.scm" '(reprise-level 1) '(entity e thing)))
(restart! level)
(start-recording!)
(define recording (stop-recording!))

(test-group "a file of another kind"
  (for-each (match-lambda
              ((kind write!)
               (let* ((text ";; Not a (reprise-level 1).\n(define x 1)\n")
                      (file (write-file "precious.scm" (string-trim-right text))))
                 (test-equal (string-append "is not taken for " kind)
                   (list #t text)
                   (list (string-suffix? (format #f "is not ~a, and was left alone" kind)
                                         (error-of (write! file)))
                         (read-file file))))))
            `(("a recording" ,(lambda (file) (save-recording recording file)))
              ("a level" ,save-level!)
              ("a PNG" ,save-screenshot)
              ("a log of violations" ,violation-log))))

(test-equal "only an empty file is of every kind" '((#t "\n") "no error")
  (let* ((file (write-file "short" ""))
         (message (error-of (save-recording recording file))))
    (list (list (string-suffix? "was left alone" message) (read-file file))
          (error-of (save-recording recording (write-file "empty"))))))

(test-equal "saving through a link writes the file that it leads to" '(symlink "no error")
  (let ((target (write-file "kept/run.recording"))
        (link (in-scratch "link.recording")))
    (symlink target link)
    (save-recording recording link)
    (list (stat:type (lstat link)) (error-of (load-recording target)))))

(test-group "a file of its own kind that cannot be read"
  (for-each (match-lambda
              ((name heading write!)
               (for-each (lambda (text) (warnings-of (write! (write-file name heading text))))
                         '("first" "second"))
               (test-equal (string-append "is set aside each time: " name)
                 (map (lambda (text) (format #f "~a\n~a\n" heading text)) '("first" "second"))
                 (map (lambda (suffix) (read-file (in-scratch (string-append name suffix))))
                      '(".unread" ".unread-2")))))
            `(("new.recording" "reprise-recording 99"
               ,(lambda (file) (save-recording recording file)))
              ("new.scm" "(reprise-level 99)" ,save-level!))))

(test-group "the wrong file of its own kind"
  (define (kept name)
    (filter file-exists? (map (lambda (suffix) (in-scratch (string-append name suffix)))
                              '(".replaced" ".replaced-2"))))
  (define other (write-file "other.scm" '(reprise-level 1) '(entity precious thing)))
  (define game
    (write-file "art/main.scm" '(use-modules (reprise) (reprise draw) (reprise sprites))
                '(define-image hero "hero.png")))
  (define (play . options) (cadr (apply run "reprise" "run" game "--headless" options)))
  (define hero (in-scratch "art/hero.png"))
  (define played (in-scratch "played.recording"))
  (test-match "a level is set aside" "other.scm.replaced" (warnings-of (save-level! other)))
  (for-each (lambda (value)
              (persisting (field-set! (named 'e) thing 'v value))
              (for-each save-level! (list (in-scratch "second.scm") other)))
            '(1 2))
  (test-equal "but not one's own copy" '("(reprise-level 1)\n(entity precious thing)\n")
    (map read-file (append (kept "other.scm") (kept "second.scm"))))
  (save-screenshot hero)
  (let ((before (stat:ino (stat hero))))
    (test-match "an image of the game's is refused" "hero.png is one of the game's own"
      (play "--ticks=1" "--screenshot" hero))
    (test-equal "and stays" before (stat:ino (stat hero))))
  (play "--ticks=2" "--record" played)
  (play "--ticks=3" "--record" played)
  (test-equal "a recording is replaced" '() (kept "played.recording"))
  (test-match "unless it is being replayed" "played.recording.replaced"
    (play "--ticks=1" "--replay" played "--record" played))
  (test-match "a missing folder is named" "there is no folder [^ ]*/nowhere\n"
    (play "--ticks=1" "--record" (in-scratch "nowhere/a.recording"))))

(test-group "what is written"
  (define dice (seed->random-state 1))
  (define letters "ab1.#{}|\\\"' ;():\n\r\t\x00\x7f\xa0é\u0301\u0903\u20dd\u2028\ufeff")
  (define (letter) (string-ref letters (random (string-length letters) dice)))
  (define (text) (string-tabulate (lambda (_) (letter)) (random 4 dice)))
  (define (datum depth)
    (match (random (if (zero? depth) 4 7) dice)
      (0 (letter))
      (1 (text))
      (2 (string->symbol (text)))
      (3 (symbol->keyword (string->symbol (text))))
      (4 (cons (datum (- depth 1)) (datum (- depth 1))))
      (5 (list (datum (- depth 1)) (datum (- depth 1))))
      (6 (vector (datum (- depth 1))))))
  (define (comes-back? datum)
    (equal? (list datum)
            (false-if-exception
             (map node-datum (read-nodes (string->utf8 (datum->text datum)) #f 0)))))
  (define (through-a-level value)
    (persisting (field-set! (named 'e) thing 'v value))
    (save-level! (in-scratch "copy.scm"))
    (call-with-fork (lambda ()
                      (load-level! (in-scratch "copy.scm"))
                      (field-ref (named 'e) thing 'v))))
  (test-equal "is read as it was" '()
    (remove comes-back? (list-tabulate 3000 (lambda (_) (datum 2)))))
  (let ((awkward (list #\x301 (string->symbol "a\\b c"))))
    (test-equal "in a level too" awkward (through-a-level awkward)))
  (let ((before (read-file (in-scratch "copy.scm"))))
    (test-match "or else is refused" "thing.v of `e' could not be read again: .*too long"
      (error-of (through-a-level (iota 600000))))
    (test-equal "and the file stays" before (read-file (in-scratch "copy.scm"))))
  (undo!))

(test-group "lines that end in CR LF"
  (define lines
    '("(use-modules (reprise))\r" "(define texts '(\"a\\\r" "b\" \"c\r" "d\"))\r"))
  (test-equal "are LF in a game's strings" '(0 "(\"ab\" \"c\\nd\")")
    (run "reprise" "script"
         (write-file "crlf-script.scm"
                     `(write (module-ref (load-game ,(apply write-file "crlf.scm" lines))
                                         'texts)))))
  (let ((file (write-file "crlf-level.scm" "(reprise-level 1)\r"
                          "(entity e (thing #:v \"a\r" "b\"))\r"
                          "(entity f (thing #:v 1))\r")))
    (restart! file)
    (test-equal "and in a level's" "a\nb" (field-ref (named 'e) thing 'v))
    (persisting (field-set! (named 'f) thing 'v 2))
    (save-level!)
    (test-equal "which keeps them"
      "(reprise-level 1)\r\n(entity e (thing #:v \"a\r\nb\"))\r\n(entity f (thing #:v 2))\r\n"
      (read-file file))))

(test-group "a reference to what was deleted and saved"
  (define file (write-file "door.scm" '(reprise-level 1)
                           '(entity door (thing #:other (named key))) '(entity key thing)))
  (define (linked?)
    (and (named 'key) (eqv? (field-ref (named 'door) thing 'other) (named 'key))))
  (restart! file)
  (for-each (lambda (name between!)
              (persisting (despawn! (named 'key)))
              (save-level!)
              (between!)
              (undo!)
              (save-level!)
              (test-equal (string-append "comes back with it, " name) '(#t #t)
                (list (linked?)
                      (number? (string-contains (read-file file) "(named key)")))))
            '("at once" "after a restart" "after the file has changed")
            (list noop restart!
                  (lambda ()
                    (write-file "door.scm" (read-file file) ";; Mine.")
                    (restart!)))))

(test-group "an unsaved edit of a component that is gone"
  (evaluate (define-component hp (n i32)))
  (restart! (write-file "hp.scm" '(reprise-level 1) '(entity a (hp #:n 5))))
  (evaluate (persisting (field-set! (named 'a) hp 'n 4242)))
  (undefine! 'hp)
  (warnings-of (keep-unsaved-edits!))
  (test-match "is recovered" "\\(hp #:n 4242\\)" (read-file (in-scratch "hp.recovered.scm")))
  (warnings-of (save-level!))
  (test-match "also when saving drops it" "\\(hp #:n 4242\\)"
    (read-file (in-scratch "hp.recovered-2.scm"))))

(test-equal "two processes that save one level lose nothing" 60
  (let* ((names (lambda (stem) (map (lambda (i) (string->symbol (format #f "~a~a" stem i)))
                                    (iota 30))))
         (file (apply write-file "shared.scm" '(reprise-level 1)
                      (map (lambda (name) `(entity ,name mark))
                           (append (names 'a) (names 'b)))))
         (saver (lambda (stem other)
                  (start "reprise" "script"
                         (write-file (format #f "~a.scm" stem)
                                     '(define-component mark (on? bool))
                                     `(restart! ,file)
                                     `(begin (mkdir ,(in-scratch stem))
                                             (while (not (file-exists? ,(in-scratch other)))
                                               (usleep 1000))
                                             (for-each (lambda (name)
                                                         (persisting
                                                          (field-set! (named name)
                                                                      mark 'on? #t))
                                                         (save-level!))
                                                       ',(names stem))))))))
    (for-each finish (list (saver "a" "b") (saver "b" "a")))
    (count (lambda (line) (string-contains line "#:on? #t"))
           (string-split (read-file file) #\newline))))

(test-end)
