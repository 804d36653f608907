;;; Loops of repairs that pass through a system.
;;;
;;; A repair changes some state, a system acts on that, and the rule fires again.  Nothing
;;; carries a cause along that way, and a bug that strikes in every tick looks the same.  So
;;; when a rule has asked for repairs many times in quick succession, forks tell which it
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
    ((_ count cause . subjects)
     (cons* rule (+ count 1)
            (cons (list rule repair (%world-tick #f))
                  (take cause (min (length cause) (- longest-chain 1))))
            ;; A test speaks for as many ticks as it has looked ahead.
            (if (any due-for-test? (iota (- longest-gap 1) count -1)) subjects '())))))

(define (due-for-test? count)
  "A series that is no loop is tested less and less often.  The tests are out of step, since
a loop shows only in the ticks of its own repairs."
  (and (>= count longest-chain)
       (let ((doublings (- (integer-length count) (integer-length longest-chain))))
         (= count (+ (ash longest-chain doublings) (modulo doublings longest-gap))))))

(define (look-for-loops! asked about-events? firings-without)
  "ASKED is an alist from the rules that ask for repairs in this tick to the name of one.
FIRINGS-WITHOUT takes a list of rules and a number of ticks.  It returns (RULE SUBJECT) for
each firing in so many ticks of a fork on which their repairs are not made."
  (define before (all-series))
  (define now (map (match-lambda ((rule . repair) (extended before rule repair))) asked))
  (define series (append now (remove (lambda (old) (assq (car old) now)) before)))
  (define busy
    (filter-map (match-lambda ((rule count . _) (and (> count 1) rule))) series))
  (define known '())
  (define (firings rules)
    (unless (assoc rules known)
      (set! known (acons rules (firings-without rules longest-gap) known)))
    (assoc-ref known rules))
  (define (led-to-by rules)
    (if (null? rules) '() (lset-difference equal? (firings '()) (firings rules))))
  (define (looping rule)
    ;; Without its own repair a condition just stays true, which shows nothing.
    (let* ((suspects (if (about-events? rule) busy (delq rule busy)))
           (subjects (filter-map (match-lambda
                                   ((name subject) (and (eq? name rule) subject)))
                                 (led-to-by suspects))))
      ;; If its own repairs lead to none of those, it is only the end of a cascade.
      (if (and (pair? subjects)
               (any (lambda (firing) (memq (car firing) suspects)) (led-to-by (list rule))))
          subjects
          '())))
  (set-note! 'series
             (map (match-lambda
                    ((and entry (rule count cause . _))
                     (if (and (memq entry now) (due-for-test? count))
                         (cons* rule count cause (delete-duplicates (looping rule)))
                         entry)))
                  series)))
