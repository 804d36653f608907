;;; A monitor's running summary: how often each rule has fired, and in which games.

(define-module (reprise internal monitor summary)
  #:use-module (ice-9 match)
  #:use-module (reprise internal monitor counts)
  #:use-module (reprise internal rules log)
  #:use-module (reprise internal rules violations)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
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

(define tallies '())                    ;by rule, in the order that they first fired

;; True in the process of a monitor.
(define monitoring? (make-parameter #f))

(define latest '())                     ;pairs of a violation and its game, the latest first
(define tallied 0)

(define (latest-violations)
  "Return an alist from the latest violations to their games, oldest first.  It has the last
of each rule, however long ago."
  (let ((recent (reverse latest)))
    (append (filter-map (match-lambda
                          ((_ . (= tally-latest (game . violation)))
                           (and (not (assq violation recent)) (cons violation game)))
                          (_ #f))
                        tallies)
            recent)))

(define (times-tallied rule)
  (or (and=> (assq-ref tallies rule) tally-total) 0))

(define (tally-violation! game violation)
  (set! tallied (+ tallied 1))
  (set! latest (acons violation game (if (zero? (modulo tallied violations-kept))
                                         (take latest (- violations-kept 1))
                                         latest)))
  (let ((rule (violation-rule violation)))
    (unless (assq rule tallies)
      (set! tallies (append tallies `((,rule . ,(make-tally 0 (make-hash-table) #f))))))
    (let* ((tally (assq-ref tallies rule))
           (games (tally-by-game tally)))
      (set-tally-total! tally (+ (tally-total tally) 1))
      (set-tally-latest! tally (cons game violation))
      (hash-set! games game (+ (hash-ref games game 0) 1)))))

(define (counts->text counts)
  (string-join (map (match-lambda ((name . count) (simple-format #f "~a ~a" name count)))
                    counts)
               ", "))

(define (take-tallies! game)
  "Forget GAME but in the totals, and return the text of its counts by rule."
  (counts->text (filter-map (match-lambda
                              ((rule . tally)
                               (and=> (hash-remove! (tally-by-game tally) game)
                                      (lambda (entry) (cons rule (cdr entry))))))
                            tallies)))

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

(define shown #f)

(define (show-summary games always?)
  "Print the summary for so many GAMES, if ALWAYS?, or if there is news beyond the clock's."
  (define news (list games (dropped->string) (assq 'gaps (message-counts))
                     (map (compose tally-total cdr) tallies)))
  (when (or always? (not (equal? news shown)))
    (set! shown news)
    (simple-format #t "~a game~a; ~a; dropped ~a~%" games (if (= games 1) "" "s")
                   (counts->string) (or (dropped->string) "nothing"))
    (for-each (match-lambda
                ((rule . tally)
                 (simple-format #t "  ~a ~a~a~%    last in ~a, ~a~%"
                                rule (tally-total tally) (worst-games tally)
                                (car (tally-latest tally))
                                (violation->string (cdr (tally-latest tally))))))
              tallies)
    (force-output)))
