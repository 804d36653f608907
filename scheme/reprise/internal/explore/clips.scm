;;; The explorer's clips: making a recording from moves, and finding the failures in one.
;;;
;;; A clip begins with a restart, and then has its switches and its input.  It holds nothing
;;; that the game computed, so it stops failing once the code or the level is fixed.

(define-module (reprise internal explore clips)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal explore failures)
  #:use-module (reprise internal explore moves)
  #:use-module (reprise internal replay player)
  #:use-module (reprise internal replay recording)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (outcomes->clip
            clip-ending
            clip-failures))

(define (outcomes->clip opening outcomes)
  "Return a recording of OUTCOMES from the present world, which the items OPENING lead to."
  (make-recording (snapshot)
                  (list->vector (append opening (append-map outcome-items outcomes)))))

(define (tick? item)
  (eq? item 'tick))

(define (clip-ending clip ticks)
  "Return a recording of the last TICKS of CLIP, which has more."
  (define (after ticks items)
    (if (= ticks 0) items (after (- ticks 1) (cdr (find-tail tick? items)))))
  (let* ((items (vector->list (recording-items clip)))
         (early (- (recording-ticks clip) ticks)))
    (call-on-copy #f
                  (lambda ()
                    (replay! clip)
                    (for-each (lambda (_) (check-tick!)) (iota early))
                    (make-recording (snapshot) (list->vector (after early items)))))))

;; What the engine found wrong with a frame when the clip was made.  It may be right by now.
(define frame-event?
  (match-lambda
    (('emit (or 'missing-image 'missing-frame 'undrawn) _) #t)
    (_ #f)))

(define* (clip-failures clip #:key frames? to-the-end?)
  "Replay CLIP, and return the first of each failure that it has.  If FRAMES?, draw the last
frame, and in the place of each event about a frame, draw that one again.  If
TO-THE-END?, it is a failure for the game to exit, except with success in the last tick."
  (define found '())
  (define ticks-left (recording-ticks clip))
  (define (allowed? fault)
    (if to-the-end? (and (= ticks-left 1) (fault-success? fault)) (fault-quit? fault)))
  (define (note! failures)
    (set! found (lset-union same-failure? found failures)))
  (define (look!)
    (receive (failures flaws) (if frames? (check-frame) (values '() '()))
      (note! failures)
      flaws))
  (define (play-out!)
    (or (not (replaying?))
        (receive (failures alive?) (check-tick! allowed?)
          (set! ticks-left (- ticks-left 1))
          (note! failures)
          (and alive? (play-out!)))))
  (let loop ((start (recording-start clip))
             (flaws '())
             (items (vector->list (recording-items clip))))
    (receive (stretch rest) (break frame-event? items)
      (replay! (make-recording start (list->vector (append flaws stretch))))
      (when (play-out!)
        (let ((flaws (look!)))
          (unless (null? rest)
            (loop (snapshot) flaws (drop-while frame-event? rest)))))))
  (reverse found))
