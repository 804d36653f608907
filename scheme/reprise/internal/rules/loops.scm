;;; Loops of repairs that pass through a system.
;;;
;;; A repair changes some state, a system acts on that, and the rule fires again.  Nothing
;;; carries a cause along that way, and a bug that strikes in every tick looks the same.  So
;;; when a rule has asked for repairs many times in quick succession, two forks tell which it
;;; is: it is a loop if the rule goes on firing with the repairs, and stops without them.

(define-module (reprise internal rules loops)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal rules causes)
  #:use-module (srfi srfi-1)
  #:export (loop-cause
            look-for-loops!))

(define longest-gap 4)                  ;ticks between a rule's repairs, in one series

;; The note `series' has (RULE COUNT CAUSE SUBJECT ...) for each rule that has lately asked
;; for repairs.  It has in COUNT ticks, of which CAUSE has the last few.  Its next firings
;; about each SUBJECT are known to be part of a loop.

(define (all-series)
  (filter (match-lambda
            ((_ _ ((_ _ tick) . _) . _) (<= (- (%world-tick #f) tick) longest-gap)))
          (or (note 'series) '())))

(define (loop-cause rule subject)
  "Return the cause of a firing of RULE about SUBJECT if that is part of a loop, or else
none."
  (match (assq rule (all-series))
    ((_ _ cause . subjects) (if (member subject subjects) cause '()))
    (#f '())))

(define (extended series rule repair)
  (match (or (assq rule series) (list rule 0 '()))
    ((_ count cause . _)
     (list rule (+ count 1)
           (cons (list rule repair (%world-tick #f))
                 (take cause (min (length cause) (- longest-chain 1))))))))

(define (due-for-test? count)
  "A series that is no loop is tested less and less often."
  (and (>= count longest-chain) (= (logcount count) 1)))

(define (look-for-loops! asked about-events? firings-without)
  "ASKED is an alist from the rules that ask for repairs in this tick to the name of one.
FIRINGS-WITHOUT takes a list of rules and a number of ticks.  It returns (RULE SUBJECT) for
each firing in so many ticks of a fork on which their repairs are not made."
  (define before (all-series))
  (define now (map (match-lambda ((rule . repair) (extended before rule repair))) asked))
  (define series (append now (remove (lambda (old) (assq (car old) now)) before)))
  (define busy
    (filter-map (match-lambda ((rule count . _) (and (> count 1) rule))) series))
  (define (looping rule)
    ;; Without its own repair a condition just stays true, which shows nothing.
    (match (if (about-events? rule) busy (delq rule busy))
      (() '())
      (suspects (filter-map (match-lambda ((name subject) (and (eq? name rule) subject)))
                            (lset-difference equal? (firings-without '() longest-gap)
                                             (firings-without suspects longest-gap))))))
  (set-note! 'series
             (map (match-lambda
                    ((and entry (rule count cause))
                     (if (and (memq entry now) (due-for-test? count))
                         (cons* rule count cause (delete-duplicates (looping rule)))
                         entry))
                    (entry entry))
                  series)))
