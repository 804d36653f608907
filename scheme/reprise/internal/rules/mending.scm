;;; The last stage of a tick: making the repairs that have been asked for, holding those that
;;; are not ready, and trying out those that a rule has left a choice of.

(define-module (reprise internal rules mending)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal core)
  #:use-module (reprise internal effects)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal guard)
  #:use-module (reprise internal notes)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal rules causes)
  #:use-module (reprise internal rules repairs)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal snapshots)
  #:use-module (srfi srfi-1)
  #:export (run-repairs!
            trial-budget
            trial-hook))

;; Each ledger has a request for a key, and for a value its origin: (RULE CAUSE SUBJECT).

(define (hold! request origin)
  (when (null? (%ledger-entries %waiting-repairs request))
    (%ledger-append! %waiting-repairs request origin)))

(define (attempt! request origin)
  "Make REQUEST, hold it or drop it, and return a list of the deed if it was made."
  (match (cons (repair-status request) origin)
    (('ready rule cause subject)
     (let ((cause (cons (list rule (car request) (%world-tick #f)) cause)))
       (make-repair! request cause)
       (list (make-deed cause subject (cdr request)))))
    (('unready . _) (hold! request origin) '())
    (('invalid . _) '())))

;;; Trials.

(define trial-budget
  (make-parameter 240 (lambda (ticks)
                        (unless (and (exact-integer? ticks) (> ticks 0))
                          (fail "the budget is a positive number of ticks, not ~s" ticks))
                        ticks)))

;; Run on a tick, a rule, the requests that it offered, and the one made or #f.
(define trial-hook (make-hook 4))

(define %on-trial (make-fluid #f))

(define (look-ahead tick! ticks prepare!)
  "Return the violations of the next TICKS on a fork, after PREPARE!; or #f if that fails."
  (define (run)
    (set-note! 'replay #f)              ;play could not see the input to come
    (collect-violations (lambda ()
                          (with-phase 'tick (prepare!))
                          (do ((done 0 (+ done 1))) ((= done ticks))
                            (tick!)))))
  (with-fluids ((%on-trial #t))
    (call-catching (lambda ()
                     (parameterize ((current-output-port (%make-void-port "w")))
                       (call-unhurried (lambda () (call-on-copy #f run)))))
                   (const #f))))

(define (run-trials! trials tick!)
  "Settle as many of TRIALS as the budget allows, hold the rest, and return the deeds."
  (define left (trial-budget))
  (define (spend! ticks)
    ;; The first always gets its turn, so that none waits for ever.
    (and (or (<= ticks left) (= left (trial-budget)))
         (begin (set! left (- left ticks)) #t)))
  (define (settle! offers ticks origin)
    (define anyway (delay (begin (set! left (- left ticks)) (look-ahead tick! ticks (const #t)))))
    (define (excused? violation)
      (match origin
        ((rule _ subject)
         (and (not (and (eq? (violation-rule violation) rule)
                        (lset= eqv? subject (violation-subject violation))))
              (any (lambda (other)
                     (and (eq? (violation-rule other) (violation-rule violation))
                          (= (violation-tick other) (violation-tick violation))))
                   (or (force anyway) '()))))))
    (define (report! made)
      (let ((tick (%world-tick #f)))
        (effect! (lambda () (run-hook trial-hook tick (car origin) offers made)))))
    (let try ((rest (remove (lambda (offer) (eq? (repair-status offer) 'invalid)) offers)))
      (cond ((null? rest) (report! #f) '())
            ((not (spend! ticks)) (hold! (cons* #:try ticks rest) origin) '())
            ((and=> (look-ahead tick! ticks (lambda () (attempt! (car rest) origin)))
                    (lambda (violations) (every excused? violations)))
             (report! (car rest))
             (attempt! (car rest) origin))
            (else (try (cdr rest))))))
  (concatenate (map-in-order (match-lambda (((_ ticks . offers) . origin) (settle! offers ticks origin)))
                             trials)))

;;; The stage.

(define (run-repairs! tick!)
  "Deal with the requests that wait and those just made, and return the deeds.  Trials call
TICK! on their forks."
  (let ((waiting (%ledger-entries %waiting-repairs #f))
        (asked (%ledger-entries %asked-repairs #f)))
    (if (and (null? waiting) (null? asked))
        '()
        (let ((waited (make-hash-table)))
          (for-each (lambda (entry) (hash-set! waited (car entry) #t)) waiting)
          (%ledger-trim! %waiting-repairs 0)
          (%ledger-trim! %asked-repairs 0)
          (receive (trials others)
              (partition (match-lambda (((name . _) . _) (eq? name #:try)))
                         (append waiting
                                 (remove (lambda (entry) (hash-ref waited (car entry))) asked)))
            (let ((deeds (concatenate (map-in-order (match-lambda
                                                      ((request . origin) (attempt! request origin)))
                                                    others))))
              (if (fluid-ref %on-trial) deeds (append deeds (run-trials! trials tick!)))))))))
