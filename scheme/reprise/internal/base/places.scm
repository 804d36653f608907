;;; Places in the user's source, and finding them on a stack.

(define-module (reprise internal base places)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base moves)
  #:use-module (reprise internal base record-types)
  #:use-module (srfi srfi-1)
  #:export (make-place
            place-file
            place-line
            place-column
            source->place
            place->string
            file-beside
            user-file?
            user-frames
            current-place))

;; A place follows the code that stood there, as saves move it.
(define-record-type <place>
  (%make-place file position age)
  place?
  (file place-file)
  (position place-first-position)       ;(LINE . COLUMN)
  (age place-age))                      ;of the text that it had that position in

(define* (make-place file line column #:optional (age (current-age)))
  (%make-place file (cons line column) age))

(define (place-position place)
  (follow-moves (place-file place) (place-first-position place) (place-age place)))

(define (place-line place) (car (place-position place))) ;from 1
(define (place-column place) (cdr (place-position place))) ;from 0

(define (source->place source)
  "Return the place of SOURCE, as the expander or the compiler gives it, or #f
if it is in no file."
  (match source
    (#((? string? file) line column)
     ;; In compiled code, the name of the file is one of its constants.
     (make-place file (+ line 1) column (age-at (object-address file))))
    ((_ . _) (source->place (vector (assq-ref source 'filename)
                                    (assq-ref source 'line)
                                    (assq-ref source 'column))))
    (_ #f)))

(define (place->string place)
  (simple-format #f "~a:~a" (place-file place) (place-line place)))

(define (file-beside place name)
  "Return the absolute form of NAME, a file that is named at PLACE.  Where PLACE is
in no file, as at a REPL, the current module's file stands in for it."
  (define (folder-of file)
    (and=> (and (string? file)
                (or (%search-load-path file) (and (file-exists? file) file)))
           (compose dirname canonicalize-path)))
  (if (absolute-file-name? name)
      name
      (in-vicinity (or (folder-of (and=> place place-file))
                       (folder-of (module-filename (current-module)))
                       (getcwd))
                   name)))

(define (user-file? file)
  (and (string? file)
       (not (any (lambda (folder) (string-prefix? folder file))
                 '("reprise/" "ice-9/" "srfi/" "system/" "language/" "rnrs/")))))

;; Looking a frame up takes a millisecond, and code never moves.  Weak tables have a lock.
(define known-frames (make-weak-key-hash-table))

(define (describe-frame frame)
  "Return a list of (PLACE . PROCEDURE-NAME) for the user's procedures that FRAME is in."
  (let ((address (frame-instruction-pointer frame)))
    (match (or (hashv-ref known-frames address)
               (hashv-set! known-frames address
                           (match (frame-source frame)
                             ((_ (? user-file? file) line . column)
                              (acons (make-place file (+ line 1) column (age-at address))
                                     (frame-procedure-name frame) '()))
                             (_ (if (memq (frame-procedure-name frame) native-callers)
                                    'native
                                    '())))))
      ;; One that is stopped as it returns has its value in the place of its arguments.
      ('native (match (false-if-exception (frame-arguments frame))
                 (((? vector? trace) . _) (native-frames trace))
                 (_ '())))
      (found found))))

(define native-callers '(%run-native %run-systems! %run-rules! %take-turns!))

(define (native-frames trace)
  "Return the frames that bytecode would have where native code is.  TRACE is as in
engine/guile/routine.h, and each of its sites is a list of those."
  (define depth (or (vector-ref trace 0) -1))
  (define traced (quotient (vector-length trace) 2))
  (define (frames-at depth)
    (let* ((index (+ 1 (* 2 (modulo depth traced))))
           (site (vector-ref trace (+ index 1))))
      (if site (vector-ref (vector-ref trace index) site) '())))
  (filter-map (match-lambda
                (((and source #(file _ _)) . name)
                 (and (user-file? file) (cons (source->place source) name))))
              (append-map frames-at (iota (min (+ depth 1) traced) depth -1))))

;; A runaway recursion has millions of frames.
(define deepest-search 200)

(define (user-frames stack most)
  "Return a list of (PLACE . PROCEDURE-NAME) for the MOST innermost frames of
STACK that are in the user's code."
  (let loop ((frame (and stack (stack-ref stack 0)))
             (left (if stack (min (stack-length stack) deepest-search) 0))
             (most most))
    (if (and frame (> left 0) (> most 0))
        (let* ((all (describe-frame frame))
               (found (take all (min most (length all)))))
          (append found (loop (frame-previous frame) (- left 1) (- most (length found)))))
        '())))

(define (current-place)
  "Return the place in the user's code that is running now, or #f."
  (match (user-frames (make-stack #t) 1)
    (((place . _)) place)
    (() #f)))
