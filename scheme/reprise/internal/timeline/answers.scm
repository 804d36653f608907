;;; Reading what is outside the world from inside a tick: the timeline, a saved game, the
;;; selection.  That is not the same in a replay, so each read is a question whose answer
;;; goes through the journal, as input does.

(define-module (reprise internal timeline answers)
  #:use-module (ice-9 hash-table)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (collect-answers
            ask-outside
            observing
            any-kept-tick
            look-back))

;; The questions of one tick, and of the forks that it makes, numbered as they are asked.
(define-record-type <reads>
  (make-reads before recorded counts fresh)
  reads?
  (before reads-before)                 ;the world that it began from, which is not kept yet
  (recorded reads-recorded)             ;a table from questions to lists of answers, or #f
  (counts reads-counts set-reads-counts!) ;an alist from series to their last numbers
  (fresh reads-fresh set-reads-fresh!)) ;operations, the latest first

(define %reads (make-fluid #f))

(define (collect-answers before thunk)
  "Call THUNK, which runs a tick from the world BEFORE, and return operations that give the
answers that it got."
  (let ((reads (make-reads before
                           (match (%ledger-entries %answers #f)
                             (() #f)
                             (answers (alist->hash-table answers)))
                           '() '())))
    (%ledger-trim! %answers 0)
    (with-fluid* %reads (or (fluid-ref %reads) reads) thunk)
    (reverse (reads-fresh reads))))

(define (ask series topic find)
  "Answer the next question of SERIES, which is about TOPIC, as `ask-outside' does."
  (match (fluid-ref %reads)
    (#f (find #f))
    (reads
     (let* ((number (+ (or (assq-ref (reads-counts reads) series) 0) 1))
            (question (cons number topic)))
       (set-reads-counts! reads (assq-set! (reads-counts reads) series number))
       (match (and=> (reads-recorded reads) (lambda (table) (hash-ref table question)))
         ((answer) answer)
         (#f (let ((answer (with-fluid* %reads #f
                                        (lambda () (find (reads-before reads))))))
               (set-reads-fresh! reads (cons (list 'answer question answer)
                                             (reads-fresh reads)))
               answer)))))))

(define (ask-outside topic find)
  "Return the plain datum that FIND gives for the world that the tick began from, or for #f
outside a tick; but in a replay, what it gave then.  The question is known by its number
and its TOPIC, or if that is #f, by who asks."
  (ask #f (or topic (and=> (current-activity) activity-title)) find))

(define-syntax-rule (observing topic body ...)
  "Return the plain datum that BODY gives; but in a replayed tick, what it gave then."
  (ask 'topic 'topic (lambda (_) body ...)))

(define (any-kept-tick proceed latest earliest)
  "Return the first true value of the thunk PROCEED on a copy of each world that the
timeline keeps, from the tick LATEST back to EARLIEST."
  (define (try tick)
    (and=> (%timeline-nearest tick)
           (lambda (world)
             (unwind-protect (and (= (%world-tick world) tick) (call-on-copy world proceed))
               (%release-world! world)))))
  (let loop ((tick latest))
    (and (>= tick (max earliest 0))
         (or (try tick) (loop (- tick 1))))))

(define (look-back ticks thunk)
  "Call THUNK in each of the last TICKS worlds that the timeline keeps, the latest first,
and return its first true value, which is plain data; or #f."
  (define (look) (with-phase 'rule (thunk)))
  (define (search before)
    (let ((latest (if before (%world-tick before) (- (%world-tick #f) 1))))
      (%plain (or (and before (> ticks 0) (call-on-copy before look))
                  (any-kept-tick look (if before (- latest 1) latest)
                                 (- latest ticks -1))))))
  (unless (and (exact-integer? ticks) (>= ticks 0))
    (fail "expected a number of ticks, but got ~s" ticks))
  (ask-outside #f search))
