;;; Taking the measures of evidence.scm that compare events with changes of fields.
;;;
;;; For each role and each of the game's fields and variables there are some guesses: that
;;; the number changes in proportion to how many such events a tick has, to the sum of one
;;; of their fields, or to that of the difference of two; in that tick, or in the next, in
;;; which `for-each-event' visits them.  A guess is dropped as soon as it is wrong, so few
;;; last.

(define-module (reprise internal learn effect-observer)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal learn gauges)
  #:use-module (reprise internal learn owners)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (make-effect-observer
            start-effects!
            observe-effects!))

(define-record-type <guess>
  (make-guess change amount gauge ratio)
  guess?
  (change guess-change)                 ;gives that in this tick, for an entity; or #f
  (amount guess-amount)
  (gauge guess-gauge)
  (ratio guess-ratio set-guess-ratio!)) ;#f until it has one, and `wrong' after two

;; The guesses about one owner's fields, or the variables, for one role and one lag.
(define-record-type <target>
  (make-target schema guesses)
  target?
  (schema target-schema)                ;of a component, or else #f
  (guesses target-guesses set-target-guesses!))

(define-record-type <effect-observer>
  (%make-effect-observer board targets together earlier)
  effect-observer?
  (board observer-board)
  (targets observer-targets)            ;by event: an alist from fields, and #f, to promises
  (together observer-together)          ;by event: a table of gauges, by event
  (earlier observer-earlier set-observer-earlier!)) ;the last tick's events, by name

(define (amounts fields)
  (cons '()
        (append (map list fields)
                (pair-fold-right (match-lambda*
                                   (((from . rest) found)
                                    (append (map (lambda (to) (list from to)) rest) found)))
                                 '() fields))))

(define (make-targets role lag change variables)
  (define (guesses owner field change)
    (map (lambda (amount)
           (make-guess change amount (gauge 'effect role owner field lag amount) #f))
         (amounts (delq (cdr role) (fields-of (car role))))))
  (define (of-fields owner)
    (let ((schema (schema-named owner)))
      (make-target (and (eq? (kind-of owner) 'component) schema)
                   (append-map (lambda (field)
                                 (guesses owner field
                                          (lambda (entity) (change entity schema field))))
                               (filter (lambda (field) (numeric? owner field))
                                       (fields-of owner))))))
  (define of-variable
    (match-lambda
      (((module name) . change) (guesses module name (lambda (_) (change))))))
  (if (cdr role)
      (map of-fields (own-names 'component))
      (cons (make-target #f (append-map of-variable variables))
            (map of-fields (own-names 'component 'resource)))))

(define (make-effect-observer board change variables)
  "CHANGE gives how much the field of an entity and a schema has changed in the tick that is
being observed.  VARIABLES is as from `watched-changes'."
  (define (by-event make)
    (let ((table (make-hash-table)))
      (for-each (lambda (event) (hashq-set! table event (make event))) (own-names 'event))
      table))
  (define (targets event)
    (map (lambda (field)
           (cons field (delay (map (lambda (lag)
                                     (make-targets (cons event field) lag change variables))
                                   '(0 1)))))
         (cons #f (fields-of event))))
  (%make-effect-observer
   board (by-event targets)
   (by-event (lambda (one) (by-event (lambda (other) (gauge 'together one other)))))
   '()))

(define (grouped key items)
  "Return an alist from each true KEY of ITEMS to those that have it."
  (let ((table (make-hash-table)))
    (reverse! (fold (lambda (item groups)
                      (match (key item)
                        (#f groups)
                        (key (match (hashv-ref table key)
                               (#f (cons (hashv-set! table key (list key item)) groups))
                               (group (set-cdr! group (cons item (cdr group))) groups)))))
                    '() items))))

(define (total amount events)
  "Return the sum of AMOUNT over EVENTS, or #f if one of them has no number there."
  (define (of-one values)
    (match (map (lambda (field) (assq-ref values field)) amount)
      (() 1)
      (((? real? number)) number)
      (((? real? from) (? real? to)) (- to from))
      (_ #f)))
  (fold (lambda (event sum)
          (and sum (and=> (of-one (cdr event)) (lambda (one) (+ sum one)))))
        0 events))

(define (rounded ratio)
  (and (finite? ratio) (/ (inexact->exact (round (* ratio 10000))) 10000)))

(define (try-guess! board guess change events)
  "Return true if GUESS is wrong, now that EVENTS have gone with CHANGE."
  (let ((due (total (guess-amount guess) events)))
    (and (not (and due (zero? due)))
         (let ((ratio (and due (rounded (/ change due)))))
           (note-number! board (guess-gauge guess) ratio)
           (set-guess-ratio! guess (if (and ratio (not (zero? ratio))
                                            (memv (guess-ratio guess) (list #f ratio)))
                                       ratio
                                       'wrong))
           (eq? (guess-ratio guess) 'wrong)))))

(define (try-target! observer target entity events)
  (define (wrong? guess)
    (and=> ((guess-change guess) entity)
           (lambda (change) (try-guess! (observer-board observer) guess change events))))
  (set-target-guesses! target (remove! wrong? (target-guesses target))))

(define (try-role! observer field targets events)
  "With no FIELD, a guess is about all the entities that have its component."
  (define live (filter (compose pair? target-guesses) targets))
  (define (entity-of event)
    (let ((value (assq-ref (cdr event) field)))
      (and (exact-integer? value) (positive? value) (%alive? value) value)))
  (if field
      (for-each (match-lambda
                  ((entity . events)
                   (for-each (lambda (target)
                               (when (%has? entity (target-schema target))
                                 (try-target! observer target entity events)))
                             live)))
                (grouped entity-of events))
      (for-each (lambda (target)
                  (for-each (lambda (entity) (try-target! observer target entity events))
                            (match (target-schema target)
                              (#f '(#f))
                              (schema (%matches (list schema) '())))))
                live)))

(define (start-effects! observer)
  (set-observer-earlier! observer '()))

(define (observe-effects! observer events)
  "Take in EVENTS, each (NAME . FIELDS), of the tick that has just run."
  (define (try! groups lag)
    (for-each (match-lambda
                ((event . events)
                 (for-each (match-lambda
                             ((field . targets)
                              (try-role! observer field (list-ref (force targets) lag)
                                         events)))
                           (hashq-ref (observer-targets observer) event))))
              groups))
  (define groups
    (if (null? events)
        '()
        (grouped (match-lambda
                   ((event . _) (and (hashq-ref (observer-targets observer) event) event)))
                 events)))
  (try! groups 0)
  (try! (observer-earlier observer) 1)
  (for-each (lambda (one)
              (let ((gauges (hashq-ref (observer-together observer) (car one))))
                (for-each (lambda (other)
                            (note! (observer-board observer) (hashq-ref gauges (car other))
                                   0 1))
                          groups)))
            groups)
  (set-observer-earlier! observer groups))
