;;; Following the user's code as saves move it about in its files.
;;;
;;; A form that a save has only moved is not compiled again, so its code still has the lines
;;; of an older text.  Each such save is therefore logged.  The age of a text, and of the
;;; code that was made from it, is the number of entries that the log had by then.

(define-module (reprise internal base moves)
  #:use-module (ice-9 match)
  #:use-module (srfi srfi-1)
  #:autoload (system foreign) (bytevector->pointer pointer-address)
  #:use-module (system vm loader)
  #:autoload (system vm program) (program-code)
  #:export (current-age
            note-moves!
            follow-moves
            age-at
            code-age
            note-code!))

;; Each entry is (AGE FILE SHIFT ...), and a shift is (START LINES . COLUMNS): what stood
;; from the position START on has moved by so much.  In both lists the last comes first.
(define log '())

(define (current-age)
  (match log
    (() 0)
    (((age . _) . _) age)))

(define (position<? a b)
  (or (< (car a) (car b))
      (and (= (car a) (car b)) (< (cdr a) (cdr b)))))

(define (shifts moves)
  (fold (match-lambda*
          ((((and from (line . column)) . (new-line . new-column)) shifts)
           (let ((offset (cons (- new-line line) (- new-column column))))
             (if (equal? offset (match shifts (() '(0 . 0)) (((_ . last) . _) last)))
                 shifts
                 (acons from offset shifts)))))
        '()
        (sort moves (lambda (a b) (position<? (car a) (car b))))))

(define (note-moves! file moves)
  "Note MOVES, an alist from positions in FILE to those that the same code has now.  A
position is (LINE . COLUMN).  Return a thunk that takes the note back."
  (let ((old log))
    (match (shifts moves)
      (() #t)
      (shifts (set! log (cons (cons* (+ (current-age) 1) file shifts) log))))
    (lambda () (set! log old))))

(define (follow-moves file position age)
  "Return the position of what stood at POSITION in FILE's text of AGE."
  (define (shift position shifts)
    (match (find (lambda (shift) (not (position<? position (car shift)))) shifts)
      (#f position)
      ((_ lines . columns)
       (cons (max 1 (+ (car position) lines)) (max 0 (+ (cdr position) columns))))))
  (fold-right (match-lambda*
                (((_ moved . shifts) position)
                 (if (string=? moved file) (shift position shifts) position)))
              position
              (take-while (lambda (entry) (> (car entry) age)) log)))

;;; The age of compiled code.  Guile keeps each piece, with its constants, in an image that
;;; is never moved or freed.

(define ages (make-weak-key-hash-table)) ;by address, unless 0; weak tables have a lock

(define (image-at address)
  (and=> (find-mapped-elf-image address) (compose pointer-address bytevector->pointer)))

(define (age-at address)
  "Return the age of the instruction or the constant at ADDRESS.  Anything else is new."
  (match (and (pair? log) (image-at address))
    (#f (current-age))
    (image (hashv-ref ages image 0))))

(define (code-age procedure)
  (if (null? log) 0 (age-at (program-code procedure))))

(define* (note-code! procedure #:optional (age (current-age)))
  "Note that PROCEDURE, and all that was compiled with it, is of AGE.  Return PROCEDURE."
  (unless (zero? age)
    (hashv-set! ages (image-at (program-code procedure)) age))
  procedure)
