;;; Reading what is outside the world from inside a tick: the timeline, a saved game, the
;;; selection.  That is not the same in a replay, so each read is a question whose answer
;;; goes through the journal, as input does.

(define-module (reprise internal timeline answers)
  #:use-module (ice-9 hash-table)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal timeline state)
  #:use-module (reprise internal timeline tapes)
  #:use-module (srfi srfi-1)
  #:export (begin-reads!
            call-keeping-tapes
            collect-answers
            ask-outside
            ask-on-tape
            call-unreplayed
            outside-world
            observing
            any-kept-tick
            look-back))

;; The questions of one tick, and of the forks that it makes, however often it is run.
(define-record-type <reads>
  (make-reads before recorded tapes counts fresh)
  reads?
  (before reads-before)                 ;the world that it began from, which is not kept yet
  (recorded reads-recorded)             ;a table from questions to lists of answers, or #f
  (tapes reads-tapes set-reads-tapes!)  ;an alist from questions
  (counts reads-counts set-reads-counts!) ;an alist from series to their last numbers
  (fresh reads-fresh set-reads-fresh!)) ;operations, the latest first

(define %reads (make-fluid #f))

;; A pair of the moment at which the game last began a tick and that tick's reads, or #f.
;; If the game is still at that moment, the tick has failed.
(define latest #f)

;; A fix may be meant to change what is read.
(add-hook! code-hook (lambda () (set! latest #f)))

(define %keeping-tapes (make-fluid #f)) ;the depth of a fork

(define (call-keeping-tapes thunk)
  "Call THUNK, which tries the game's next tick on this fork.  It reads what that tick has,
if it failed, and leaves what it reads for the next try."
  (with-fluid* %keeping-tapes (fork-depth) thunk))

(define (own-tick?)
  (or (not (forked?)) (eqv? (fork-depth) (fluid-ref %keeping-tapes))))

(define (tapes-left-at moment)
  "Return the tapes that a tick left, if it failed at MOMENT."
  (if (and latest (own-tick?) (= (cdar latest) (cdr moment))
           (= (caar latest) (car moment)))
      (filter-map (match-lambda
                    ((question . tape)
                     (and (tape-grown? tape) (cons question (tape-before-errors tape)))))
                  (reads-tapes (cdr latest)))
      '()))

(define (begin-reads! before)
  "Return the reads of a tick that is about to run from the present, of which BEFORE is a
copy."
  (let* ((moment (cons (timeline-jumps timeline) (%world-tick #f)))
         (reads (make-reads before
                            (match (%ledger-entries %answers #f)
                              (() #f)
                              (answers (alist->hash-table answers)))
                            (tapes-left-at moment) '() '())))
    (when (own-tick?)
      (set! latest (cons moment reads)))
    reads))

(define tape->answer
  (match-lambda
    (((and question (reader . asker)) . tape)
     (and (tape-grown? tape)
          (catch 'reprise-error
            (lambda () (%plain (list 'answer question (tape-outcomes tape))))
            (lambda _
              (fail "~a has more than 16 MB from `~a' in one tick; read it over several"
                    (or asker "the game") reader)))))))

(define (collect-answers reads thunk)
  "Call THUNK, which runs the tick of READS once.  Return operations that give the answers
of this run, and of those before it, which a replay may have to make too."
  (set-reads-counts! reads '())
  (unless (null? (reads-tapes reads))
    (for-each (match-lambda ((_ . tape) (rewind-tape! tape))) (reads-tapes reads)))
  (when (reads-recorded reads)
    (%ledger-trim! %answers 0))
  (with-fluids ((%reads (or (fluid-ref %reads) reads)))
    (thunk))
  (if (and (null? (reads-fresh reads)) (null? (reads-tapes reads)))
      '()
      (append-reverse (reads-fresh reads) (filter-map tape->answer (reads-tapes reads)))))

(define (recorded-answer reads question)
  "Return a list of the answer that the replay has for QUESTION, or #f."
  (and=> (reads-recorded reads) (lambda (table) (hash-ref table question))))

(define (asker)
  (and=> (current-activity) activity-title))

(define (ask series topic find)
  "Answer the next question of SERIES, which is about TOPIC, as `ask-outside' does."
  (match (fluid-ref %reads)
    (#f (find #f))
    (reads
     (let* ((number (+ (or (assq-ref (reads-counts reads) series) 0) 1))
            (question (cons number topic)))
       (set-reads-counts! reads (assq-set! (reads-counts reads) series number))
       (match (recorded-answer reads question)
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
  (ask #f (or topic (asker)) find))

(define-syntax-rule (observing topic body ...)
  "Return the plain datum that BODY gives; but in a replayed tick, what it gave then."
  (ask 'topic 'topic (lambda (_) body ...)))

(define (tape-for reads question)
  (or (assoc-ref (reads-tapes reads) question)
      (let ((tape (make-tape (match (recorded-answer reads question)
                               (((? list? outcomes)) outcomes)
                               (_ '())))))
        (set-reads-tapes! reads (acons question tape (reads-tapes reads)))
        tape)))

(define (ask-on-tape reader place read)
  "Return the new plain datum that the thunk READ gives; but in a tick that is replayed or
run again, what it gave then.  Whoever asks has a tape for each READER, a symbol.  An error
is kept too, and is raised at PLACE."
  (match (and (%game-thread?) (fluid-ref %reads)) ;a thread inherits fluids
    (#f (read))
    (reads (read-tape! (tape-for reads (cons reader (asker))) place
                       (lambda () (with-fluid* %reads #f read))))))

(define (call-unreplayed seed thunk)
  "Call THUNK, which a replay will not.  It runs as a rule does, with the world read-only,
but draws random numbers of its own, from SEED."
  (with-phase 'rule
    (let ((rules-seed (%swap-generator! seed)))
      (unwind-protect (thunk)
        (%swap-generator! rules-seed)))))

(define (call-outside-world thunk)
  (with-writer outside-writer (with-fluid* %reads #f thunk)))

(define-syntax-rule (outside-world body body* ...)
  "Evaluate BODY, whose changes to variables and objects are no part of the world."
  (call-outside-world (lambda () body body* ...)))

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
  (define (look) (%plain (call-unreplayed (%world-tick #f) thunk)))
  (define (search before)
    (let ((latest (if before (%world-tick before) (- (%world-tick #f) 1))))
      (or (and before (> ticks 0) (call-on-copy before look))
          (any-kept-tick look (if before (- latest 1) latest) (- latest ticks -1)))))
  (unless (and (exact-integer? ticks) (>= ticks 0))
    (fail "expected a number of ticks, but got ~s" ticks))
  (ask-outside #f search))
