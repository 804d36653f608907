;;; `reprise test': a game's own clips and tests, for its CI.

(define-module (reprise internal commands test)
  #:use-module (ice-9 format)
  #:use-module (ice-9 ftw)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base workers)
  #:use-module (reprise internal commands options)
  #:use-module (reprise internal game game)
  #:use-module (reprise internal testing suite)
  #:use-module (srfi srfi-1)
  #:export (main))

(define usage "\
Usage: reprise test GAME [FILE]... [OPTION]...
Replay the clips, and run the SRFI 64 tests, in GAME's folder `tests'; or else
in the FILEs, which may be folders.  The status is 1 if any failed.
")

(define options
  (list (flag "no-frames" "never run the game's drawing systems")))

(define (tests-in file)
  "Return the clips and the Scheme files in FILE, if it is a folder, or a list of itself."
  (define (wanted? name)
    (and (not (string-prefix? "." name))
         (or (clip-file? name) (string-suffix? ".scm" name))))
  (cond ((not (file-exists? file)) (fail "there is no file or folder ~a" file))
        ((file-is-directory? file)
         (map (lambda (name) (in-vicinity file name))
              (or (scandir file wanted? string<?) '())))
        (else (list file))))

(define (own-tests game)
  (let ((folder (in-vicinity (dirname (find-game game)) "tests")))
    (if (file-exists? folder) (tests-in folder) '())))

(define (shortened file)
  (let ((here (string-append (getcwd) "/")))
    (if (string-prefix? here file) (string-drop file (string-length here)) file)))

(define (run-worker game files keywords)
  "Run FILES in a process of their own, and return its results."
  (let ((worker (start-worker "test" (cons* game files keywords))))
    (let loop ((results '()))
      (match (hear-worker worker)
        (('done) (dismiss-worker! worker) (reverse results))
        (('broken text) (display text (current-error-port)) (exit 1))
        (#f (let ((text (string-append "its process " (dismiss-worker! worker)))
                  (begun (if (null? results) files (member (second (car results)) files))))
              ;; A clip has one result, so the one that ended the process is the next.
              (append-reverse results
                              (map (lambda (file) (list 'fail file text))
                                   (if (and (pair? results) (pair? (cdr begun)))
                                       (cdr begun)
                                       begun)))))
        (result (loop (cons result results)))))))

(define (tally results)
  (define (how-many kind) (count (lambda (result) (eq? (first result) kind)) results))
  (define (any-of kind) (and (> (how-many kind) 0) (how-many kind)))
  (format #f "~d passed~@[, ~d failed~]~@[, ~d skipped~]"
          (how-many 'pass) (any-of 'fail) (any-of 'skip)))

(define (show-file file results)
  (let ((its (filter (lambda (result) (equal? (second result) file)) results)))
    (format #t "~:[ok  ~;FAIL~]  ~a~@[ (~a)~]~%" (assq 'fail its) file
            (and (not (clip-file? file)) (tally its)))
    (for-each (match-lambda
                ((_ _ (? (negate string-null?) text))
                 (format #t "~{        ~a~%~}" (string-split text #\newline)))
                (_ #t))
              its)
    (force-output)))

(define (test game files keywords)
  "Run FILES for GAME, and return true if all passed.  A clip brings its whole world with
it, so those share a process."
  (define (run files)
    (let ((results (run-worker game files keywords)))
      (for-each (lambda (file) (show-file file results)) files)
      results))
  (when (null? files)
    (fail "there is nothing to test; put clips, or Scheme files of SRFI 64 tests, in ~a"
          (in-vicinity (dirname (find-game game)) "tests")))
  (receive (clips scripts) (partition clip-file? (delete-duplicates (map shortened files)))
    (let* ((batches (remove null? (cons clips (map list scripts))))
           (results (concatenate (map-in-order run batches))))
      (format #t "~a.~%" (tally results))
      (not (assq 'fail results)))))

(define (main arguments)
  (match arguments
    (("--worker") (serve-as-worker run-tests))
    (_ (match (parse-arguments arguments usage options)
         (((game) . keywords) (exit (test game (own-tests game) keywords)))
         (((game . files) . keywords)
          (exit (test game (append-map tests-in files) keywords)))
         (_ (usage-error "`test' takes a game"))))))
