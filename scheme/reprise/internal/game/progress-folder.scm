;;; The folder that holds a game's progress.  Games of one name get NAME, NAME.2 and so on,
;;; and a file in each says whose it is.  A folder NAME without that file is from before
;;; there were any: it may be of several games, so all may read it and none writes there.

(define-module (reprise internal game progress-folder)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base datum-printer)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base folders)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (find-progress-folder
            claim-progress-folder!
            unclaimed-progress-folder))

(define (root)
  (in-vicinity (user-folder 'data) "progress"))

(define (owner-file folder)
  (in-vicinity folder ".game"))

(define (owner-of folder)
  "Return a list of the main file and the title of the game that has FOLDER, or #f."
  (match (false-if-exception
          (call-with-input-file (owner-file folder) read #:encoding "UTF-8"))
    (('game (? string? file) (? string? title)) (list file title))
    (_ #f)))

(define (nth-folder name number)
  (in-vicinity (root) (if (= number 1) name (simple-format #f "~a.~a" name number))))

(define (folders name)
  "Return the folders of the games called NAME, and then the next that is free."
  (let loop ((number 1))
    (let ((folder (nth-folder name number)))
      (cons folder (if (file-exists? folder) (loop (+ number 1)) '())))))

(define (find-progress-folder name file title familiar?)
  "Return the folder of the game NAME, whose main file is FILE, or #f if it has none.  A
game that has moved, and a pack wherever it is, are known by their TITLE, and by the folder
being FAMILIAR?."
  (define (here? folder)
    (equal? (and=> (owner-of folder) first) file))
  (define (from-elsewhere? folder)
    (match (owner-of folder)
      ((then (? (lambda (other) (string=? other title))))
       (and (or pack-folder (not (file-exists? then))) (familiar? folder)))
      (_ #f)))
  (let ((all (folders name)))
    (or (find here? all) (find from-elsewhere? all))))

(define (claim-progress-folder! name file title familiar?)
  "Like `find-progress-folder', but make one if need be, and note where the game is now."
  (define (claim!)
    (let ((folder (or (find-progress-folder name file title familiar?)
                      (last (folders name)))))
      (unless (equal? (owner-of folder) (list file title))
        (replace-file! (owner-file (make-folder! folder #o700))
                       (string->utf8 (datum->text (list 'game file title))) #vu8(10)))
      folder))
  (call-with-folder-lock (make-folder! (root) #o700) claim!))

(define (unclaimed-progress-folder name)
  (let ((folder (nth-folder name 1)))
    (and (not (owner-of folder)) folder)))
