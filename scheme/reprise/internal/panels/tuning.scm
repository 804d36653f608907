;;; The Tuning panel: a slider for each number that the game defines at the top level.  The
;;; game follows a drag at once, and the source when it ends.

(define-module (reprise internal panels tuning)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal panels colors)
  #:use-module (reprise internal panels source-editing)
  #:use-module (reprise internal tools tunables)
  #:use-module (reprise ui)
  #:use-module (srfi srfi-1))

;; What is remembered of one number, through the reloads that make its tunable anew.
(define-record-type <knob>
  (make-knob first middle held?)
  knob?
  (first knob-first)                    ;its value when it was first shown
  (middle knob-middle set-knob-middle!) ;of its slider
  (held? knob-held? set-knob-held!))

(define (knob-for knobs tunable)
  (let ((key (cons (tunable-name tunable) (tunable-file tunable)))
        (number (tunable-written tunable)))
    (or (hash-ref knobs key) (hash-set! knobs key (make-knob number number #f)))))

;;; Sliders.

(define (ends knob)
  (match (knob-middle knob)
    ((? zero? zero) (if (exact? zero) '(-10 10) '(-1 1)))
    (middle (sort (list 0 (* 2 middle)) <))))

(define (follow! knob number)
  "Stretch KNOB's slider if NUMBER is at its far end, or beyond either."
  (match (ends knob)
    ((least most) (unless (or (zero? number) (< least number most))
                    (set-knob-middle! knob number)))))

(define (rounded float knob written)
  "Return FLOAT as the kind of number that WRITTEN is, and no finer than the slider."
  (define step
    (expt 10 (- (inexact->exact (floor (log10 (apply - (reverse (ends knob)))))) 2)))
  (define near (* step (round (/ (inexact->exact float) step))))
  (cond ((inexact? written) (exact->inexact near))
        ((and (integer? written) (integer? (knob-first knob))) (round near))
        (else near)))

(define (show-slider tunable knob save!)
  (define written (tunable-written tunable))
  (unless (knob-held? knob)
    (follow! knob written))
  (and=> (apply slider (tunable-name tunable) (tunable-value tunable) (ends knob))
         (lambda (float)
           (let ((number (rounded float knob written)))
             (unless (eqv? number (tunable-value tunable))
               (try-tunable! tunable number)))))
  (let ((released? (and (knob-held? knob) (not (widget-active?)))))
    (set-knob-held! knob (widget-active?))
    (when released?
      (save! (tunable-value tunable)))))

;;; The table.

(define (show-cell tunable knob column last-error)
  (define value (tunable-value tunable))
  (define (save! number)
    (attempt last-error
             (save-tunable! tunable
                            (if (and (real? number) (inexact? (tunable-written tunable)))
                                (exact->inexact number)
                                number))))
  (match column
    (0 (label (symbol->string (tunable-name tunable))
              #:color (and (not (eqv? value (knob-first knob))) accent))
       (when (widget-hovered?)
         (tooltip (simple-format #f "~a, at ~a" (tunable-name tunable)
                                 (place->string (tunable-place tunable))))))
    (1 (when (and (real? value) (< 1e-20 (apply - (reverse (ends knob))) 1e20))
         (show-slider tunable knob save!)))
    (2 (and=> (value-box 'number value #:checkbox? #f) (compose save! car)))
    (3 (cond ((knob-held? knob) #t)
             ((not (eqv? value (tunable-written tunable)))
              (when (button "Save" #:selected? #t)
                (save! value)))
             ((not (eqv? value (knob-first knob)))
              (when (button "Reset")
                (save! (knob-first knob)))
              (tooltip (simple-format #f "Go back to ~a" (knob-first knob))))))))

(define (search text)
  (filter (lambda (tunable)
            (every (lambda (word)
                     (or (string-contains-ci (symbol->string (tunable-name tunable)) word)
                         (string-contains-ci (basename (tunable-file tunable)) word)))
                   (string-tokenize text)))
          (tunables)))

(define-panel tuning ((sought "") (knobs (make-hash-table)) (last-error (make-error-box)))
  (set! sought (or (text-box 'numbers sought #:hint "search names and files" #:live? #t)
                   sought))
  (let ((rows (list->vector (search sought))))
    (label (or (variable-ref last-error)
               (if (null? (tunables))
                   "The game has no numbers such as (define gravity 900.0)."
                   "Letting go writes the number to its file."))
           #:color (if (variable-ref last-error) alert dim) #:wrap? #t)
    (table 'tunables '(("Name" 104) ("" 112) ("Value" 56) ("" 48)) (vector-length rows)
           (lambda (row column)
             (let ((tunable (vector-ref rows row)))
               (show-cell tunable (knob-for knobs tunable) column last-error)))
           #:row-id (lambda (row)
                      (object-address (knob-for knobs (vector-ref rows row)))))))
