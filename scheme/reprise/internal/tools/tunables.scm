;;; Tunables: the numbers that the game's files define at the top level, as in
;;; (define gravity 1000.0), and that the game never sets.
;;;
;;; A value is tried by setting the variable, which is quick enough for each frame of a
;;; drag.  It is kept by writing the file and loading that, so what was computed from it
;;; follows.

(define-module (reprise internal tools tunables)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal debug predicted-paths)
  #:use-module (reprise internal edit changes)
  #:use-module (reprise internal edit rewriting)
  #:use-module (reprise internal edit undo)
  #:use-module (reprise internal load forms)
  #:use-module (reprise internal load loader)
  #:use-module (reprise internal load project)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal tracking variables)
  #:use-module (srfi srfi-1)
  #:export (tunables
            tunable-name
            tunable-file
            tunable-place
            tunable-written
            tunable-value
            try-tunable!
            save-tunable!))

(define-record-type <tunable>
  (make-tunable name file place key written)
  tunable?
  (name tunable-name)
  (file tunable-file)
  (place tunable-place)
  (key tunable-key)                     ;of its variable
  (written tunable-written))            ;the number in the file

(define (file-bytes file)
  (read-bytes file 256))

(define (tunable-value tunable)
  (let ((variable (user-variable (tunable-key tunable))))
    (and variable (variable-bound? variable) (variable-ref variable))))

(define (constant? tunable)
  (let ((key (tunable-key tunable)))
    (and (finite-number? (tunable-value tunable))
         (not (%changed? (user-variable key)))
         (not (member key (variable-ref assigned-keys))))))

(define (tunables-in listing)
  (define file (listing-file listing))
  (filter constant?
          (map (match-lambda
                 ((name number place)
                  (make-tunable name file place
                                (list (module-name (listing-module listing)) name) number)))
               ;; A file that has been saved with a mistake is reported by its reload.
               (catch 'reprise-error
                 (lambda () (written-numbers (file-bytes file) file))
                 (const '())))))

;; The listings that the tunables were last found in, and those.
(define known (make-variable '(#f)))

(define (tunables)
  "Return the tunables, the main file's first, as the same list until a file is loaded."
  (unless (eq? (car (variable-ref known)) (all-listings))
    (variable-set! known
                   (cons (all-listings)
                         (append-map tunables-in
                                     (filter-map find-listing
                                                 (reverse (project-own-files project)))))))
  (cdr (variable-ref known)))

(define (try-tunable! tunable number)
  "Give NUMBER to the variable of TUNABLE, and to nothing else."
  (let ((key (tunable-key tunable)))
    (variable-set! (user-variable key) (defined-value key number))
    (invalidate-future!)))

(define (write-number! tunable old new)
  "Put NEW for TUNABLE in its file, which must have OLD."
  (match-let ((($ <tunable> name file) tunable))
    (call-with-folder-lock
     (dirname file)
     (lambda ()
       (let ((bytes (file-bytes file)))
         (match (assq name (written-numbers bytes file))
           ((_ (? (lambda (number) (not (eqv? number old))) number) place)
            (fail-at place "`~a' has been changed to ~a meanwhile" name number))
           (_ (replace-file! file (with-number bytes file name new)))))))))

(define (change-number! tunable old new)
  "Write NEW in place of OLD, and load that; or if it does not load, go back to OLD.  Return
the change that undoes this."
  (define (load!)
    (call-untimed (lambda () (reload-files (list (tunable-file tunable))))))
  (define (undo)
    (call-catching (lambda () (change-number! tunable new old))
                   (lambda (fault)
                     (warn-user "that change can no longer be made: ~a"
                                (fault-message fault))
                     #f)))
  (write-number! tunable old new)
  (try-tunable! tunable old)            ;for a load that fails to go back to
  (call-catching load!
                 (lambda (fault)
                   (write-number! tunable new old)
                   (call-catching load! (const #f))
                   (fail "`~a' is left at ~a, since with ~a the game does not load: ~a"
                         (tunable-name tunable) old new (fault-message fault))))
  (code-changed!)
  (custom-change undo))

(define (save-tunable! tunable number)
  "Define TUNABLE as NUMBER, in the game and in its file, as one edit."
  (unless (finite-number? number)
    (fail "`~a' is a real number, and cannot be ~s" (tunable-name tunable) number))
  (let ((old (tunable-written tunable)))
    (if (eqv? number old)
        (try-tunable! tunable old)
        (remember! (change-number! tunable old number) '()))))
