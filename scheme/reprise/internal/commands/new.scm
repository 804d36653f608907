;;; `reprise new': a copy of the starter game, under a name of its own.

(define-module (reprise internal commands new)
  #:use-module (ice-9 match)
  #:use-module (ice-9 string-fun)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base folders)
  #:use-module (reprise internal commands options)
  #:use-module (rnrs bytevectors)
  #:export (main))

(define usage "\
Usage: reprise new FOLDER
Make a small game in FOLDER, with a level, a rule and a test, to make your own.
")

(define files '("main.scm" "level.scm" "tests/play.scm" ".dir-locals.el"))

(define (module-word name)
  "Return NAME as a plain word that is the name of no module of Guile's or the engine's."
  (let* ((pieces (string-tokenize (string-downcase name) char-set:letter+digit))
         (word (string-join pieces "-")))
    (if (and (not (string-null? word))
             (char-alphabetic? (string-ref word 0))
             (not (%search-load-path (in-vicinity word "main"))))
        word
        (string-append "game-" word))))

(define (renamed text name)
  (string-replace-substring
   (string-replace-substring text "(games starter main)"
                             (simple-format #f "(~a main)" (module-word name)))
   "\"Starter\"" (object->string name)))

(define (new-game folder)
  (when (and (file-exists? folder) (not (file-is-directory? folder)))
    (fail "~a is a file; name a folder" folder))
  (for-each (lambda (file)
              (when (file-exists? (in-vicinity folder file))
                (fail "~a already has ~a; name a new folder" folder file)))
            files)
  (let ((name (basename (absolute-name (make-folder! folder))))
        (starter (in-vicinity examples-folder "starter")))
    (for-each (lambda (file)
                (let ((text (utf8->string (read-bytes (in-vicinity starter file) 1)))
                      (target (in-vicinity folder file)))
                  (make-folder! (dirname target))
                  (replace-file! target (string->utf8 (renamed text name)))))
              files))
  (simple-format #t "Made a game in ~a.  There, `reprise run .' plays it, and \
`reprise test .' tests it.~%" folder))

(define (main arguments)
  (match (parse-arguments arguments usage '())
    ((((? (negate string-null?) folder))) (new-game folder))
    (_ (usage-error "`new' takes one folder"))))
