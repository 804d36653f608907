;;; The Profiler panel: a chart of recent frames, and a table of where their time went.

(define-module (reprise internal panels profiler)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise draw)
  #:use-module (reprise inspect)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal panels throttle)
  #:use-module (reprise profile)
  #:use-module (reprise ui)
  #:use-module (srfi srfi-1))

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

;;; A digest has all that the panel shows, worked out ahead, a few times a second.

(define-record-type <digest>
  (make-digest frames picked total legend peak curves rows)
  digest?
  (frames digest-frames)
  (picked digest-picked)                ;the index of the one frame that it is about, or #f
  (total digest-total)
  (legend digest-legend)                ;a text and a colour for each kind
  (peak digest-peak)                    ;the seconds at the top of the chart
  (curves digest-curves)                ;a list of seconds for each kind
  (rows digest-rows))                   ;a vector of promises of a colour and texts

(define frames-between-digests 15)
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

(define (digest-on frames picked)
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
    (make-digest frames picked
                 (string-append (milliseconds (apply + (map third frame))) " ms")
                 (map legend-of kinds)
                 (fold max 0.002 (concatenate curves))
                 curves
                 (list->vector (map (lambda (entry) (delay (row-of entry)))
                                    (sort frame (lambda (a b) (> (third a) (third b)))))))))

;;; Showing one.

(define charts (make-weak-key-hash-table)) ;from digests to a size and its lines

(define (chart-lines digest width height)
  (define step (/ width (- frames-charted 1.0)))
  (define scale (/ (- height 2) (digest-peak digest)))
  (define (line curve)
    (map (lambda (seconds age) (list (- width (* age step)) (- height 1 (* scale seconds))))
         curve (iota (length curve))))
  (match (hashq-ref charts digest)
    (((? (lambda (size) (equal? size (list width height)))) . lines) lines)
    (_ (cdr (hashq-set! charts digest
                        (cons (list width height) (map line (digest-curves digest))))))))

(define (show-chart digest width height)
  "Show the history in DIGEST, and return the index of a frame that the mouse holds, or #f."
  (define step (/ width (- frames-charted 1.0)))
  (with-surface ('history width height)
    (draw-rectangle 0 0 width height #x15141f)
    (for-each (lambda (kind line) (draw-lines line (third kind)))
              kinds (chart-lines digest width height))
    (and=> (digest-picked digest)
           (lambda (index)
             (draw-rectangle (- width 1 (* index step)) 0 1 height #xffffff))))
  (match (widget-pointer)
    (#f #f)
    ((x . _)
     (tooltip (string-append "The top is " (milliseconds (digest-peak digest))
                             " ms.  Click for one frame."))
     (and (widget-active?)
          (pair? (digest-frames digest))
          (max 0 (min (- (length (digest-frames digest)) 1)
                      (inexact->exact (round (/ (- width x) step)))))))))

(define (show-legend digest)
  (for-each (match-lambda*
              (((text color) beside?)
               (when beside? (same-line))
               (label text #:color color)))
            (digest-legend digest) '(#f #t #f #t #f)))

(define (show-rows digest)
  (table 'costs '(("part" 102) ("ms" 42) ("bytes" 46) ("tier" 52) ("matches" 52))
         (vector-length (digest-rows digest))
         (lambda (row column)
           (match (force (vector-ref (digest-rows digest) row))
             ((color . texts)
              (label (list-ref texts column) #:color (and (= column 0) color)))))))

(define-panel profiler ((digest (digest-on '() #f)) (held #f)
                        (due? (make-throttle frames-between-digests)))
  (define frames (recent-frames))
  (define (hold! picked)
    (set! digest (digest-on (digest-frames digest) picked))
    (set! held digest))
  (define (show-summary)
    (when (checkbox "Hold" (->bool held))
      (set! held (and (not held) digest)))
    (same-line)
    (label (digest-total digest))
    (show-legend digest)
    (receive (width height) (room)
      (and=> (show-chart digest (max 1 width) (max 20 (min 70 height))) hold!)))
  (when (and (due?) (not held))
    (set! digest (digest-on frames #f)))
  (receive (width height) (room)
    (cond ((> width (max 450 height))
           (with-region ('summary #:width 184) (show-summary))
           (same-line))
          (else (show-summary))))
  (show-rows digest))
