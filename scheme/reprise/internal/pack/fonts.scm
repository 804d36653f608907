;;; Copying into a pack the fonts of this machine that its game may need: the default font,
;;; and those that stand in for it for the letters in the game's files.

(define-module (reprise internal pack fonts)
  #:use-module (ice-9 match)
  #:use-module (json)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal draw fonts)
  #:use-module (reprise internal pack tree)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (pack-fonts!))

;;; The game's text.

(define largest-megabytes 64)

(define (file-text file)
  "Return what is in FILE, if that is UTF-8 text; or else #f."
  (and (< (stat:size (stat file)) (ash largest-megabytes 20))
       (let ((text (false-if-exception (utf8->string (read-bytes file largest-megabytes)))))
         (and text (not (string-index text #\nul)) text))))

(define (strings-in datum)
  (let gather ((datum datum) (found '()))
    (match datum
      ((? string?) (cons datum found))
      ((? char?) (cons (string datum) found))
      ((? symbol?) (cons (symbol->string datum) found))
      ((first . rest) (gather rest (gather first found)))
      ((? vector?) (gather (vector->list datum) found))
      (_ found))))

(define (read-all port)
  (unfold eof-object? identity (lambda (_) (read port)) (read port)))

(define (file-strings file)
  "Return the strings in FILE.  Reading it as data undoes escapes, and drops comments."
  (define (parsed text)
    (cond ((string-suffix? ".scm" file) (call-with-input-string text read-all))
          ((any (lambda (suffix) (string-suffix-ci? suffix file)) '(".json" ".tmj" ".ldtk"))
           (json-string->scm text))
          (else text)))
  (match (file-text file)
    (#f '())
    (text (strings-in (or (false-if-exception (parsed text)) text)))))

(define longest-phrase 65536)

(define (phrases string)
  "Return the parts of STRING that are not ASCII, each with the character before it, which
an accent may belong to."
  (let loop ((from 0) (found '()))
    (match (string-skip string char-set:ascii from)
      (#f found)
      (start (let* ((limit (min (string-length string) (+ start longest-phrase)))
                    (end (or (string-index string char-set:ascii start limit) limit)))
               (loop end (cons (substring string (max 0 (- start 1)) end) found)))))))

(define (letters-in files)
  "Return a table from the letters in FILES to the system's font for each, or #f."
  (let ((letters (make-hash-table)))
    (for-each (lambda (phrase)
                (for-each (match-lambda ((letter . font) (hash-set! letters letter font)))
                          (%choose-fonts '() phrase)))
              (append-map phrases (append-map file-strings files)))
    letters))

;;; Its fonts.

(define (in-own-font? letter)
  (any (lambda (definition)
         (call-with-fonts (definition-name definition) #f
                          (lambda (fonts _) (every cdr (%choose-fonts fonts letter)))))
       (definitions 'font)))

(define (warn-of-missing letters)
  (define (add-if-missing letter font missing)
    (if (or font (not (string-index letter char-set:graphic)) (in-own-font? letter))
        missing
        (cons letter missing)))
  (match (sort (hash-fold add-if-missing '() letters) string<?)
    (() #t)
    (missing (warn-user "no font here has these letters, which a player may see as boxes; \
install one, or give the game its own: ~a"
                        (string-join (take missing (min 20 (length missing))))))))

(define (needed-fonts letters)
  "Return (FILE INDEX) for the default font, and then for those that LETTERS need."
  (let ((used (delete-duplicates (hash-map->list (lambda (_ font) font) letters))))
    (delete-duplicates
     (append (match (%default-font)
               (#f '())
               (file (list (list file 0))))
             (filter-map (match-lambda ((font . place) (and (member font used) place)))
                         (%fallback-fonts))))))

(define (thai? letter)
  (char<=? #\x0e01 (string-ref letter 0) #\x0e5b))

;; The launcher tells libthai where the copy is.
(define thai-dictionary
  (in-vicinity (or (getenv "LIBTHAI_DICTDIR") "/usr/share/libthai") "thbrk.tri"))

(define (pack-fonts! pack)
  "Give PACK, which has its game, the fonts for that.  Return the files that were copied."
  (let* ((folder (in-vicinity pack packed-fonts-folder))
         (letters (letters-in (files-under (in-vicinity pack "game"))))
         (fonts (needed-fonts letters))
         (files (delete-duplicates (map car fonts)))
         (extras (if (positive? (hash-count (lambda (letter _) (thai? letter)) letters))
                     (filter file-exists? (list thai-dictionary))
                     '())))
    (define (name-of file)
      (simple-format #f "~a-~a" (list-index (lambda (one) (string=? one file)) files)
                     (basename file)))
    (warn-of-missing letters)
    (for-each (lambda (file) (put-copy! file (in-vicinity folder (name-of file)))) files)
    (for-each (lambda (file) (put-copy! file (in-vicinity folder (basename file)))) extras)
    (put-text! (object->string
                (map (match-lambda ((file index) (list (name-of file) index))) fonts))
               (in-vicinity folder packed-fonts-list))
    (append files extras)))
