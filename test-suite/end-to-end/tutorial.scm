;;; The manual's tutorial, followed as a reader would, in one running game.

(use-modules (ice-9 match) (ice-9 receive) (ice-9 regex) (ice-9 string-fun)
             (srfi srfi-1) (srfi srfi-64)
             (support examples) (support harness) (support pictures) (support process))

(test-begin "tutorial")

(define folder (in-scratch "meteors"))
(mkdir folder)
(chdir folder)

(define game #f)
(define client #f)

(define (last-name text)
  "Return the name that the last definition in TEXT defines."
  (string->symbol
   (match:substring (last (list-matches "\n\\(define[^ ]* ([^ \n]+)" text)) 1)))

(define (add-to-file! name text)
  (write-file (in-vicinity "meteors" name)
              (if (file-exists? name) (read-file name) "") text)
  (when (string=? name "main.scm")
    (unless game
      (set! game (start-game "." "--headless" "--socket" (in-scratch "game.sock")))
      (set! client (connect-to (in-scratch "game.sock"))))
    ;; A value would take up one of the numbers that the tutorial shows.
    (eventually "the file to be loaded"
                (lambda ()
                  (equal? (ask client `(when (defined? ',(last-name text)) (display "yes")))
                          "yes\n")))))

(define (change-file! comment)
  "Do what COMMENT says, as in \"main.scm: 100 becomes 300\".  A new definition at the end
of the file shows when the game has loaded that."
  (match (string-tokenize comment (char-set-complement (char-set #\space #\:)))
    ((name old "becomes" new)
     (write-file (in-vicinity "meteors" name)
                 (string-replace-substring (read-file name) old new))
     (add-to-file! name "\n(define changed #t)\n"))))

(define (meteors?)
  (equal? (ask client '(when (pair? (entities meteor)) (display "yes"))) "yes\n"))

(define (exchanges lines)
  "Return a list of (REQUEST ANSWER) for the LINES of a transcript."
  (define (request? line) (string-match "^[>$] " line))
  (match lines
    (() '())
    ((request . rest)
     (receive (answer rest) (break request? rest)
       (cons (list request (string-join answer "\n" 'suffix)) (exchanges rest))))))

(define (answer->pattern answer)
  "Where the tutorial shows no answer, there is none or only the time."
  (if (string-null? answer)
      "^(Tick [0-9]+[^\n]*\n)?$"
      (string-append "^" (string-replace-substring (regexp-quote answer)
                                                   (regexp-quote "@dots{}") "[^\n]*")
                     "$")))

(define (reply request)
  (if (string-prefix? "$" request)
      (cadr (run "sh" "-c" (string-drop request 2)))
      (ask client (string-drop request 2))))

(for-each (match-lambda
            (('lisp text file)
             (add-to-file! file text)
             (when (string-contains text "(define-mode playing")
               (test-assert "meteors fall as soon as their mode is saved"
                 (eventually "a meteor" meteors?))))
            (('example text comment)
             (when comment (change-file! comment))
             (for-each (match-lambda
                         ((request answer)
                          (test-match request (answer->pattern answer) (reply request))))
                       (exchanges (string-split (string-trim-right text) #\newline)))))
          (blocks-in "tutorial.texi"))

(test-match "the level was saved" "#:y 340" (read-file "level.scm"))

(for-each (lambda (request) (ask client request))
          '(",pause" ",restart" (press-key! 'space) ",step 16"
            (spawn! rock (position #:x 100 #:y 100)) (save-screenshot "meteors.png")))
(test-equal "the ship, a shot and a meteor are drawn" '(#x4fabe8 #xffd23f #x9a8874)
  (map (read-picture "meteors.png") '(320 320 100) '(340 240 100)))

(define (meteors-after . requests)
  (for-each (lambda (request) (ask client request)) requests)
  (value-of client '(map (lambda (it) (field-ref it position 'y)) (entities meteor))))
(define tap-p '(begin (press-key! 'p) (release-key! 'p) (step!)))
(test-equal "P holds the meteors and their script, and then lets them go on" '(#t #f)
  (let* ((before (meteors-after tap-p))
         (paused (meteors-after ",step 100")))
    (list (equal? before paused) (equal? before (meteors-after tap-p ",step 2")))))

(test-equal "and nothing went wrong on the way" #f
  (string-match "main.scm:[0-9]+.*" (cadr (stop game))))

(test-end)
