;;; The Profiler panel: a chart of recent frames, and a table of where their time went.

(define-module (reprise internal panels profiler)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise draw)
  #:use-module (reprise inspect)
  #:use-module (reprise internal panels throttle)
  #:use-module (reprise profile)
  #:use-module (reprise ui)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9))

(define kinds
  '((system "systems" #x6cb8ff) (rule "rules" #xffd24d) (drawing "drawing" #x5ce08a)
    (engine "engine" #xb4a8e0) (collection "collection" #xff7080)))

(define (color-of kind)
  (third (assq kind kinds)))

(define (decimal number places)
  (let* ((unit (expt 10 places))
         (whole (inexact->exact (round (* number unit)))))
    (string-append (number->string (quotient whole unit)) "."
                   (string-pad (number->string (remainder whole unit)) places #\0))))

(define (milliseconds seconds)
  (decimal (* seconds 1000) 2))

(define (size bytes)
  (cond ((< bytes 1000) (number->string (round bytes)))
        ((< bytes 1e6) (string-append (decimal (/ bytes 1e3) 1) " k"))
        (else (string-append (decimal (/ bytes 1e6) 1) " M"))))

;;; A report has all that the panel shows, worked out ahead, a few times a second.

(define-record-type <report>
  (make-report frames picked total legend peak curves rows)
  report?
  (frames report-frames)
  (picked report-picked)                ;the index of the one frame that it is about, or #f
  (total report-total)
  (legend report-legend)                ;a text and a colour for each kind
  (peak report-peak)                    ;the seconds at the top of the chart
  (curves report-curves)                ;a list of seconds for each kind
  (rows report-rows))                   ;a vector of promises of a colour and texts

(define frames-between-reports 15)
(define frames-averaged 30)
(define frames-charted 120)

(define (seconds-of kind frame)
  (let loop ((entries frame) (sum 0.0))
    (match entries
      (() sum)
      (((other _ seconds _) . rest)
       (loop rest (if (eq? other kind) (+ sum seconds) sum))))))

(define (average frames)
  "Return a frame that is the mean of FRAMES."
  (define sums (make-hash-table))
  (define add!
    (match-lambda
      ((kind name seconds bytes)
       (let ((known (hashq-ref sums name '())))
         (match (assq kind known)
           (#f (hashq-set! sums name (cons (list kind name seconds bytes) known)))
           ((and sum (_ _ more-seconds more-bytes))
            (set-cdr! (cdr sum) (list (+ seconds more-seconds) (+ bytes more-bytes)))))))))
  (define count (length frames))
  (for-each (lambda (frame) (for-each add! frame)) frames)
  (map (match-lambda
         ((kind name seconds bytes) (list kind name (/ seconds count) (/ bytes count))))
       (concatenate (hash-map->list (lambda (_ entries) entries) sums))))

(define (tier-and-matches kind name)
  (let ((system (and name (memq kind '(system drawing)) (definition-named name))))
    (if (and system (eq? (definition-kind system) 'system))
        (receive (with without) (system-query system)
          (list (symbol->string (current-tier system))
                (if (null? with)
                    ""
                    (number->string (count-entities #:with with #:without without)))))
        '("" ""))))

(define row-of
  (match-lambda
    ((kind name seconds bytes)
     `(,(color-of kind)
       ,(match (list kind name)
          (('drawing #f) "panels, screen")
          (('engine 'ticks) "rest of tick")
          (_ (symbol->string (or name kind))))
       ,(milliseconds seconds) ,(size bytes) ,@(tier-and-matches kind name)))))

(define (report-on frames picked)
  (define frame
    (if picked
        (list-ref frames picked)
        (average (list-head frames (min (length frames) frames-averaged)))))
  (define (curve-of kind)
    (map (lambda (frame) (seconds-of kind frame)) frames))
  (define legend-of
    (match-lambda
      ((kind title color)
       (list (string-append title " " (decimal (* 1000 (seconds-of kind frame)) 1))
             color))))
  (let ((curves (map curve-of (map first kinds))))
    (make-report frames picked
                 (string-append (milliseconds (apply + (map third frame))) " ms")
                 (map legend-of kinds)
                 (fold max 0.002 (concatenate curves))
                 curves
                 (list->vector (map (lambda (entry) (delay (row-of entry)))
                                    (sort frame (lambda (a b) (> (third a) (third b)))))))))

;;; Showing one.

(define charts (make-weak-key-hash-table)) ;from reports to a size and its lines

(define (chart-lines report width height)
  (define step (/ width (- frames-charted 1.0)))
  (define scale (/ (- height 2) (report-peak report)))
  (define (line curve)
    (map (lambda (seconds age) (list (- width (* age step)) (- height 1 (* scale seconds))))
         curve (iota (length curve))))
  (match (hashq-ref charts report)
    (((? (lambda (size) (equal? size (list width height)))) . lines) lines)
    (_ (cdr (hashq-set! charts report
                        (cons (list width height) (map line (report-curves report))))))))

(define (show-chart report width height)
  "Show the history in REPORT, and return the index of a frame that the mouse holds, or #f."
  (define step (/ width (- frames-charted 1.0)))
  (with-surface ('history width height)
    (draw-rectangle 0 0 width height #x15141f)
    (for-each (lambda (kind line) (draw-lines line (third kind)))
              kinds (chart-lines report width height))
    (and=> (report-picked report)
           (lambda (index)
             (draw-rectangle (- width 1 (* index step)) 0 1 height #xffffff))))
  (match (widget-pointer)
    (#f #f)
    ((x . _)
     (tooltip (string-append "The top is " (milliseconds (report-peak report))
                             " ms.  Click for one frame."))
     (and (widget-active?)
          (pair? (report-frames report))
          (max 0 (min (- (length (report-frames report)) 1)
                      (inexact->exact (round (/ (- width x) step)))))))))

(define (show-legend report)
  (for-each (match-lambda*
              (((text color) beside?)
               (when beside? (same-line))
               (label text #:color color)))
            (report-legend report) '(#f #t #f #t #f)))

(define (show-rows report)
  (table 'costs '(("part" 102) ("ms" 42) ("bytes" 46) ("tier" 52) ("matches" 52))
         (vector-length (report-rows report))
         (lambda (row column)
           (match (force (vector-ref (report-rows report) row))
             ((color . texts)
              (label (list-ref texts column) #:color (and (= column 0) color)))))))

(define-panel profiler ((report (report-on '() #f)) (held #f)
                        (due? (make-throttle frames-between-reports)))
  (define frames (recent-frames))
  (define (hold! picked)
    (set! report (report-on (report-frames report) picked))
    (set! held report))
  (define (show-summary)
    (when (checkbox "Hold" (->bool held))
      (set! held (and (not held) report)))
    (same-line)
    (label (report-total report))
    (show-legend report)
    (receive (width height) (room)
      (and=> (show-chart report (max 1 width) (max 20 (min 70 height))) hold!)))
  (when (and (due?) (not held))
    (set! report (report-on frames #f)))
  (receive (width height) (room)
    (cond ((> width (max 450 height))
           (with-region ('summary #:width 184) (show-summary))
           (same-line))
          (else (show-summary))))
  (show-rows report))
