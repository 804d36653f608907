;;; A monitor's running summary: how often each rule has fired, and in which games.

(define-module (reprise internal monitor summary)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal monitor counts)
  #:use-module (reprise internal rules log)
  #:use-module (reprise internal rules violations)
  #:use-module (srfi srfi-1)
  #:export (monitoring?
            tally-violation!
            latest-violations
            times-tallied
            take-tallies!
            show-summary))

(define-record-type <tally>
  (make-tally total by-game latest)
  tally?
  (total tally-total set-tally-total!)
  (by-game tally-by-game)               ;of the games that are still here
  (latest tally-latest set-tally-latest!)) ;a game and its violation

(define-record-type <summary>
  (make-summary tallies latest count shown)
  summary?
  (tallies summary-tallies set-summary-tallies!) ;by rule, in the order of first firing
  (latest summary-latest set-summary-latest!) ;each (violation . game), the latest first
  (count summary-count set-summary-count!) ;of all violations
  (shown summary-shown set-summary-shown!)) ;the figures last printed, or #f

(define summary (make-summary '() '() 0 #f))

(define (tallies) (summary-tallies summary))

;; True in the process of a monitor.
(define monitoring? (make-parameter #f))

(define (latest-violations)
  "Return an alist from the latest violations to their games, oldest first.  It has the last
of each rule, however long ago."
  (let ((recent (reverse (summary-latest summary))))
    (append (filter-map (match-lambda
                          ((_ . (= tally-latest (game . violation)))
                           (and (not (assq violation recent)) (cons violation game)))
                          (_ #f))
                        (tallies))
            recent)))

(define (times-tallied rule)
  (or (and=> (assq-ref (tallies) rule) tally-total) 0))

(define (tally-of! rule)
  (or (assq-ref (tallies) rule)
      (let ((tally (make-tally 0 (make-hash-table) #f)))
        (set-summary-tallies! summary (append (tallies) `((,rule . ,tally))))
        tally)))

(define (tally-violation! game violation)
  (let ((count (+ (summary-count summary) 1))
        (latest (summary-latest summary)))
    (set-summary-count! summary count)
    (set-summary-latest! summary (acons violation game
                                        (if (zero? (modulo count violations-kept))
                                            (take latest (- violations-kept 1))
                                            latest))))
  (let* ((tally (tally-of! (violation-rule violation)))
         (games (tally-by-game tally)))
    (set-tally-total! tally (+ (tally-total tally) 1))
    (set-tally-latest! tally (cons game violation))
    (hash-set! games game (+ (hash-ref games game 0) 1))))

(define (counts->text counts)
  (string-join (map (match-lambda ((name . count) (simple-format #f "~a ~a" name count)))
                    counts)
               ", "))

(define (take-tallies! game)
  "Return the text of GAME's counts by rule, and forget them.  They stay in the totals."
  (counts->text (filter-map (match-lambda
                              ((rule . tally)
                               (and=> (hash-remove! (tally-by-game tally) game)
                                      (lambda (entry) (cons rule (cdr entry))))))
                            (tallies))))

(define games-shown 5)

(define (worst-games tally)
  (define (worse? a b)
    (or (> (cdr a) (cdr b)) (and (= (cdr a) (cdr b)) (string<? (car a) (car b)))))
  (let* ((counts (sort (hash-map->list cons (tally-by-game tally)) worse?))
         (more (- (length counts) games-shown)))
    (cond ((null? counts) "")
          ((<= more 0) (string-append ": " (counts->text counts)))
          (else (simple-format #f ": ~a, and ~a more"
                               (counts->text (take counts games-shown)) more)))))

(define (show-summary games always?)
  "Print the summary for so many GAMES, if ALWAYS?, or if more has changed than that ticks
have gone by."
  (define news (list games (dropped->string) (assq 'gaps (message-counts))
                     (map (compose tally-total cdr) (tallies))))
  (when (or always? (not (equal? news (summary-shown summary))))
    (set-summary-shown! summary news)
    (simple-format #t "~a game~a; ~a; dropped ~a~%" games (if (= games 1) "" "s")
                   (counts->string) (or (dropped->string) "nothing"))
    (for-each (match-lambda
                ((rule . tally)
                 (simple-format #t "  ~a ~a~a~%    last in ~a, ~a~%"
                                rule (tally-total tally) (worst-games tally)
                                (car (tally-latest tally))
                                (violation->string (cdr (tally-latest tally))))))
              (tallies))
    (force-output)))
