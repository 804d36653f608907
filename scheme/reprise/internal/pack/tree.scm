;;; Helpers for packing: walking and copying trees of files, and running other programs.

(define-module (reprise internal pack tree)
  #:use-module (ice-9 ftw)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base folders)
  #:use-module (reprise internal base processes)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (inside?
            name-from
            common-folder
            files-under
            put-copy!
            put-text!
            run-tool!
            remove-tree!
            lines-from))

;; These three take absolute names, with no links or dots in them.

(define (inside? folder file)
  (or (string=? folder file) (string-prefix? (in-vicinity folder "") file)))

(define (name-from folder file)
  (if (string=? folder file)
      "."
      (string-drop file (string-length (in-vicinity folder "")))))

(define (common-folder folders)
  (let climb ((folder (car folders)))
    (if (every (lambda (other) (inside? folder other)) folders)
        folder
        (climb (dirname folder)))))

(define* (files-under top #:optional (wanted? (const #t)))
  "Return the files under TOP, by way of folders and links, of which all satisfy WANTED?."
  (let walk ((file top) (above '()))
    (let ((status (explaining (string-append "read " file) (lambda () (stat file)))))
      (cond ((eq? (stat:type status) 'regular) (list file))
            ((and (eq? (stat:type status) 'directory)
                  (not (member (canonicalize-path file) above)))
             (append-map (lambda (child) (walk child (cons (canonicalize-path file) above)))
                         (filter wanted?
                                 (map (lambda (name) (in-vicinity file name))
                                      (or (scandir file (negate dots?) string<?)
                                          (fail "cannot read the folder ~a" file))))))
            (else '())))))

(define (dots? name)
  (member name '("." "..")))

(define (put! bytes target mode)
  (make-folder! (dirname target))
  (replace-file! target bytes)
  (chmod target mode))

(define* (put-copy! file target #:optional (mode #o644))
  (put! (read-bytes file 2048) target mode))

(define* (put-text! text target #:optional (mode #o644))
  (put! (string->utf8 text) target mode))

;;; Other programs.

(define seconds-allowed 1800)
(define megabytes-allowed 8192)

(define (run-tool! what . command)
  "Run COMMAND, and if it fails, say that WHAT, a phrase, cannot be done."
  (force-output)
  (let ((status (finish-process! (start-process command #:megabytes megabytes-allowed)
                                 seconds-allowed)))
    (unless (eqv? status 0)
      (fail "cannot ~a (`~a' ~a)" what (basename (car command)) (describe-ending status)))))

(define (remove-tree! folder)
  (run-tool! (string-append "remove " folder) "rm" "-rf" "--" folder))

(define (lines-from . command)
  "Return the lines that COMMAND prints, errors too, whether or not it succeeds."
  (receive (status text)
      (run-process command #:seconds seconds-allowed #:megabytes megabytes-allowed)
    (delete "" (string-split text #\newline))))
