;;; The events of past ticks, and the code that emitted each.  Nothing is logged: they are
;;; read from the timeline's worlds, and from the ticks between those, which are run again.

(define-module (reprise internal debug event-log)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal debug changes)
  #:use-module (reprise internal debug labels)
  #:use-module (reprise internal debug past)
  #:use-module (reprise internal debug value-text)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (entry-tick
            entry-text
            latest-events
            extend-log
            log-entries
            emitting-change))

(define-record-type <entry>
  (make-entry tick name index text)
  entry?
  (tick entry-tick)
  (name entry-name)
  (index entry-index)                   ;among those of its name in its tick
  (text entry-text))

(define most-in-a-tick 200)

(define (event->text name fields)
  (string-concatenate
   (cons (symbol->string name)
         (map (match-lambda
                ((field . spec)
                 (let ((value (%resolve spec)))
                   (simple-format #f " ~s ~a" (symbol->keyword field)
                                  (value->text value (event-field-type field value))))))
              fields))))

(define (present-events wanted?)
  "Return the entries of the tick that has just run, the latest first."
  (define counts (make-hash-table))
  (let loop ((events (%ledger-entries %past-events #f)) (found '()) (left most-in-a-tick))
    (match (if (> left 0) events '())
      (() found)
      (((name _ _ . fields) . rest)
       (let ((index (hashq-ref counts name 0))
             (text (event->text name fields)))
         (hashq-set! counts name (+ index 1))
         (if (wanted? text)
             (loop rest (cons (make-entry (%world-tick #f) name index text) found)
                   (- left 1))
             (loop rest found left)))))))

(define (matcher filter)
  "Return a predicate for the texts that have each of the words in the string FILTER, and
none of those after a minus sign."
  (let ((words (string-tokenize filter)))
    (lambda (text)
      (every (lambda (word)
               (if (and (string-prefix? "-" word) (> (string-length word) 1))
                   (not (string-contains text (string-drop word 1)))
                   (string-contains text word)))
             words))))

(define (tick-events tick filter)
  "Return the entries of the kept TICK that pass FILTER, the latest first."
  (call-at tick (lambda () (present-events (matcher filter)))))

(define (events-inside from to filter)
  "Do likewise for the ticks between the kept ones FROM and TO."
  (or (and (> to (+ from 1))
           (call-rerunning from to
                           (lambda (tick!)
                             (fold (lambda (_ found)
                                     (tick!)
                                     (append (present-events (matcher filter)) found))
                                   '() (iota (- to from 1))))))
      '()))

(define* (latest-events filter most #:key (last (%world-tick #f)) (first 0))
  "Return the MOST latest entries that pass FILTER, from the kept tick LAST back to FIRST."
  (call-untimed
   (lambda ()
     (let loop ((tick last) (most most))
       (let* ((before (and (> tick first) (kept-before tick)))
              (own (tick-events tick filter))
              (found (if (and before (< (length own) most))
                         (append own (events-inside before tick filter))
                         own)))
         (cond ((>= (length found) most) (take found most))
               (before (append found (loop before (- most (length found)))))
               (else found)))))))

;;; A log of the whole timeline, for a panel.  It is filled in a little at a time, backward
;;; from the end, and forward as the timeline grows.

(define-record-type <log>
  (make-log filter branch first last entries)
  log?
  (filter log-filter)
  (branch log-branch)
  (first log-first)                     ;the kept ticks between which it is complete
  (last log-last)
  (entries log-entries))                ;the latest first

(define ticks-at-a-time 120)

(define (extend-log log filter most)
  "Return LOG with more of the MOST latest entries that pass FILTER.  It is begun again if
it is #f, or is for another filter or another timeline."
  (define end (timeline-end))
  (define (between from to)
    (remove (lambda (entry) (<= (entry-tick entry) from))
            (latest-events filter most #:last to #:first from)))
  (define (extended first last entries)
    (make-log filter (timeline-branch) first last
              (if (> (length entries) most) (take entries most) entries)))
  (match log
    (($ <log> (? (lambda (old) (string=? old filter)))
        (? (lambda (old) (eq? old (timeline-branch))))
        first (? (lambda (last) (<= 0 (- end last) ticks-at-a-time)) last) entries)
     (let* ((newer (if (< last end) (between last end) '()))
            (from (or (and (< (length entries) most)
                           (or (kept-until (max 0 (- first ticks-at-a-time)))
                               (kept-before first)))
                      first))
            (older (if (< from first) (between from (kept-until first)) '())))
       (extended from end
                 (if (and (null? newer) (null? older))
                     entries
                     (append newer entries older)))))
    (_ (extended end end '()))))

(define (emitting-change entry)
  "Return the change that emitted the event of ENTRY, or #f if that cannot be found."
  (define (count) (length (%ledger-entries %events (entry-name entry))))
  (define (emitted? change)
    (<= (change-old change) (entry-index entry) (- (change-new change) 1)))
  (define (changes-in tick)
    (or (and=> (kept-before tick)
               (lambda (from)
                 (call-rerunning from tick
                                 (lambda (tick!)
                                   (for-each (lambda (_) (tick!)) (iota (- tick from 1)))
                                   (changes-in-tick tick! count)))))
        '()))
  (or (find emitted? (reverse (changes-in (entry-tick entry))))
      (find emitted? (changes-in (- (entry-tick entry) 1))))) ;as by a repair
