;;; The Rules panel: each rule's switch and counts, and the violations of the timeline.

(define-module (reprise internal panels rules)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise inspect)
  #:use-module (reprise internal panels throttle)
  #:use-module (reprise monitor)
  #:use-module (reprise profile)
  #:use-module (reprise ui)
  #:use-module (srfi srfi-1))

(define dim #x9a98b0)

;; A rule may have thousands of matches waiting, so they are not counted in every frame.
(define frames-between-counts 15)

(define (census)
  "Return a vector with a list of each rule, its violations, the deadlines of its waiting
matches, and its place."
  (list->vector
   (map (lambda (rule)
          (list rule (violation-count rule) (waiting-matches rule) (rule-place rule)))
        (definitions 'rule))))

(define (show-switch rule)
  (when (checkbox (definition-name rule) (enabled? rule))
    ((if (enabled? rule) disable! enable!) rule))
  (when (widget-hovered?)
    (and=> (definition-documentation rule) tooltip)))

(define (show-place place)
  "Stand in for a count that only PLACE has."
  (label (if (eq? place 'replay) "left out" place) #:color dim)
  (when (widget-hovered?)
    (tooltip (if (eq? place 'replay)
                 "It ran outside the tick when this was played, so the replay omits it"
                 "It runs outside the tick; ask ,why and ,why-not"))))

(define (show-waiting deadlines)
  (label (length deadlines) #:color (and (null? deadlines) dim))
  (when (and (pair? deadlines) (widget-hovered?))
    (tooltip (simple-format #f "The first is due in tick ~a" (reduce min #f deadlines)))))

(define (show-rules rows height)
  (table 'rules '(("rule" 200) ("fired" 58) ("waiting" 58)) (vector-length rows)
         (lambda (row column)
           (match (vector-ref rows row)
             ((rule count deadlines place)
              (case column
                ((0) (show-switch rule))
                ((1) (if (memq place '(tick thread))
                         (label count #:color (if (= count 0) dim #xff8090))
                         (show-place place)))
                ((2) (if (eq? place 'tick) (show-waiting deadlines) (show-place place)))))))
         #:height height))

(define (same? a b)
  (every (lambda (reader) (equal? (reader a) (reader b)))
         (list violation-tick violation-rule violation-bindings)))

(define (show-violations violations chosen)
  "List the vector VIOLATIONS, and return one that has been clicked, or #f."
  (define clicked #f)
  (table 'violations '(("tick" 40) ("violation" 130)) (vector-length violations)
         (lambda (row column)
           (let* ((violation (vector-ref violations row))
                  (color (and (> (violation-tick violation) (current-tick)) dim)))
             (when (selectable ((if (= column 0) violation-tick violation-rule) violation)
                               #:selected? (and chosen (same? violation chosen))
                               #:color color)
               (set! clicked violation)))))
  clicked)

(define (evidence violation)
  "Return lines of text about VIOLATION."
  (define (lines template items)
    (map (lambda (item) (apply simple-format #f template item)) items))
  (append (lines "~a = ~s" (map (match-lambda ((name . value) (list name value)))
                                (violation-bindings violation)))
          (lines "after ~a made ~a in tick ~a" (violation-chain violation))
          (if (violation-cut-off? violation) '("and was cut off") '())
          (lines "asked for ~s" (map list (violation-repairs violation)))))

(define (save-clip-here violation)
  "Save a clip of VIOLATION in the working folder, and return a line that says so."
  (let ((file (simple-format #f "~a/~a-~a.recording" (getcwd)
                             (violation-rule violation) (violation-tick violation))))
    (save-recording (violation-clip violation) file)
    (string-append "Saved " file)))

(define-panel rules ((edition #f) (due? (make-pacer frames-between-counts)) (rows #())
                     (listed #()) (marks #f) (counts '()) (chosen #f) (details '()))
  (define (refresh!)
    (set! edition (definitions-edition))
    (set! rows (census))
    (let ((new-marks (timeline-marks 'violation))
          (new-counts (map second (vector->list rows))))
      (unless (and (eq? marks new-marks) (equal? counts new-counts))
        (set! marks new-marks)
        (set! counts new-counts)
        (set! listed (list->vector (reverse (timeline-violations))))
        (when (and chosen (not (member chosen (vector->list listed) same?)))
          (set! chosen #f)))))
  (define (choose! violation)
    (pause!)
    (seek! (violation-tick violation))
    (set! chosen violation)
    (set! details (evidence violation))
    (set! edition #f))
  (when (or (due?) (not (eqv? edition (definitions-edition))))
    (refresh!))
  (receive (width height) (room)
    (if (= (vector-length rows) 0)
        (label "The game has no rules.  Write one with define-rule." #:color dim #:wrap? #t)
        (show-rules rows (min (* 0.5 height) (+ 20 (* 22 (vector-length rows))))))
    (and=> (with-region ('list #:width (if chosen (* 0.52 width) 0))
             (show-violations listed chosen))
           choose!))
  (when chosen
    (same-line)
    (with-region ('evidence)
      (when (button "Save clip")
        (set! details (cons (save-clip-here chosen) (evidence chosen))))
      (for-each (lambda (line) (label line #:wrap? #t)) details))))
