;;; The watchdog: running the user's code so that nothing it does ends the process, neither
;;; an error, an endless loop, endless recursion nor endless allocation.
;;;
;;; Each call of `call-limited' opens a limit, and a thread polls those that are open.  It
;;; stops code by aborting to the limit's prompt, which no handler in that code can catch.
;;; Code that is in one of Guile's C procedures is preempted: see engine/guile/preemption.c.

(define-module (reprise internal base watchdog)
  #:use-module (ice-9 atomic)
  #:use-module (ice-9 threads)
  #:use-module (reprise internal base clocks)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal base threads)
  #:use-module (srfi srfi-1)
  #:use-module (system vm vm)
  #:export (time-limit
            call-catching
            call-limited
            call-untimed
            stuck-hook))

(define bytes-allowed (* 512 1024 1024))
(define stack-words-allowed (* 8 1024 1024))
(define stack-words-to-unwind (* 16 1024))
(define seconds-to-describe 5)

;; In seconds, for a tick or a drawing system.  A form at the REPL has twice as long.
(define-setting time-limit 2
  (lambda (seconds)
    (unless (and (real? seconds) (positive? seconds))
      (fail "the time limit is a positive number of seconds, not ~s"
            seconds))
    seconds))

(define-record-type <limit>
  (make-limit thread thread-id game? tag activity seconds elapsed overdue overflows baseline
              paused?)
  limit?
  (thread limit-thread)
  (thread-id limit-thread-id)           ;for `%preempt!'
  (game? limit-game?)                   ;true on the game's thread
  (tag limit-tag)
  (activity limit-activity)             ;that opened it
  (seconds limit-seconds)
  (elapsed limit-elapsed set-limit-elapsed!) ;seconds since the first poll, or #f
  (overdue limit-overdue set-limit-overdue!) ;seconds since it was told to stop, or #f
  (overflows limit-overflows set-limit-overflows!)
  (baseline limit-baseline set-limit-baseline!) ;memory in use at the first poll
  (paused? limit-paused? set-limit-paused!))

(define open-limits (make-atomic-box '()))

(define-inlinable (update-open-limits! change)
  (let retry ((old (atomic-box-ref open-limits)))
    (let ((seen (atomic-box-compare-and-swap! open-limits old (change old))))
      (unless (eq? seen old)
        (retry seen)))))

;; The limits whose prompts are on this thread's stack.
(define %enclosing (make-thread-local-fluid '()))

(define (bystander-in limit)
  "Return the limit just inside LIMIT if it has only just been opened, as that of a tick in
an endless loop of ticks has; or else #f."
  (let ((inner (take-while (lambda (open) (not (eq? open limit))) (fluid-ref %enclosing))))
    (and (pair? inner) (memv (limit-elapsed (last inner)) '(#f 0)) (last inner))))

(define (stop limit text)
  ;; The unwinding may be slow, and has to be left to finish.
  (set-limit-elapsed! limit 0)
  (set-limit-baseline! limit #f)
  (let ((bystander (bystander-in limit)))
    (abort-to-prompt (limit-tag limit) runaway->fault text
                     (if bystander (make-stack #t (limit-tag bystander)) (make-stack #t))
                     (if bystander (limit-activity bystander) (current-activity)))))

;;; The watchdog.

(define seconds-between-polls 0.05)

;; Code that has been told to stop is preempted after the first of these, at every poll
;; from then on, and is given up on after the last.
(define seconds-to-answer 0.1)
(define seconds-between-preemptions 0.002)
(define seconds-until-stuck 10)

;; Run on the watchdog's thread, when the game's is in C code that cannot be stopped.
;; Each command has one listener, which ends the process.
(define stuck-hook (make-hook))

(define (memory-in-use limit)
  (let ((stats (gc-stats)))
    (+ (- (assq-ref stats 'heap-size) (assq-ref stats 'heap-free-size))
       (if (limit-game? limit) (%store-bytes) 0))))

(define (interrupt limit text)
  (set-limit-overdue! limit 0)
  (system-async-mark (lambda ()
                       (set-limit-overdue! limit #f)
                       (when (memq limit (fluid-ref %enclosing))
                         (stop limit text)))
                     (limit-thread limit)))

(define (preempt-if-overdue limit seconds)
  "Note that LIMIT has not stopped in SECONDS more, and preempt it if that is too long."
  (let* ((before (or (limit-overdue limit) 0))
         (overdue (+ before seconds)))
    (set-limit-overdue! limit overdue)
    (when (> overdue seconds-to-answer)
      (%preempt! (limit-thread-id limit)))
    (when (and (limit-game? limit) (< before seconds-until-stuck overdue))
      (run-hook stuck-hook))))

(define (check-clock limit seconds)
  (cond ((limit-paused? limit) #t)
        ((limit-overdue limit) (preempt-if-overdue limit seconds))
        ((not (limit-elapsed limit)) (set-limit-elapsed! limit 0))
        ((> (+ (limit-elapsed limit) seconds) (limit-seconds limit))
         (interrupt limit (simple-format #f "stopped after running for ~a s; if this is no \
endless loop, raise `time-limit'" (limit-seconds limit))))
        (else (set-limit-elapsed! limit (+ (limit-elapsed limit) seconds)))))

(define (check-memory limits)
  "If memory has grown too much under any of LIMITS, stop the innermost of its thread.  All
threads share the heap, so the game's, which takes it fastest, is the first suspect."
  (define (over-memory? limit)
    (and=> (limit-baseline limit)
           (lambda (baseline) (> (- (memory-in-use limit) baseline) bytes-allowed))))
  (define (culprit)
    (let ((offenders (remove limit-overdue (filter over-memory? limits))))
      (or (find limit-game? offenders) (and (pair? offenders) (car offenders)))))
  (for-each (lambda (limit)
              (when (or (limit-paused? limit) (not (limit-baseline limit)))
                (set-limit-baseline! limit (memory-in-use limit))))
            limits)
  (and=> (and (culprit) (begin (gc) (culprit))) ;garbage does not count
         (lambda (offender)
           (define (beside? limit) (eq? (limit-thread limit) (limit-thread offender)))
           (for-each (lambda (limit) (set-limit-baseline! limit #f)) limits)
           (interrupt (find beside? limits)
                      (simple-format #f "stopped after taking ~a MB of memory"
                                     (ash bytes-allowed -20))))))

(define (watch)
  (define (pause seconds) (usleep (inexact->exact (round (* 1e6 seconds)))))
  (define (seconds ticks) (/ ticks 1.0 internal-time-units-per-second))
  (let poll ((real (get-internal-real-time)) (run (get-internal-run-time)))
    (pause (if (any limit-overdue (atomic-box-ref open-limits))
               seconds-between-preemptions
               seconds-between-polls))
    (let* ((limits (atomic-box-ref open-limits))
           (real-now (get-internal-real-time))
           (run-now (get-internal-run-time))
           ;; A collection holds this thread up too, and counts.  Being suspended does not.
           (passed (max 0 (min (seconds (- real-now real))
                               (+ (seconds (- run-now run)) (* 2 seconds-between-polls))))))
      (for-each (lambda (limit) (check-clock limit passed)) limits)
      (check-memory limits)
      (poll real-now run-now))))

(define watchdog
  (delay (start-thread watch)))

;;; Limits.

(define %describing? (make-thread-local-fluid #f))

(define (describe-safely exception stack activity)
  "Return the fault for EXCEPTION.  Printing what is in it can run the user's code too."
  (define (describe) (exception->fault exception stack activity))
  (if (or (reprise-error? exception) (fluid-ref %describing?))
      (describe)
      (with-fluids ((%describing? #t))
        (call-limited seconds-to-describe describe
                      (lambda (fault)
                        (exception->fault
                         (reprise-error-at
                          #f activity (string-append "an error that cannot be printed: "
                                                     (fault-message fault)))
                         stack activity))))))

(define (catch-with-tag tag thunk caught)
  "CAUGHT is given a procedure that makes the fault, and its arguments."
  (define (pass-on exception stack activity)
    (abort-to-prompt tag describe-safely exception stack activity))
  (call-with-prompt tag
    (lambda ()
      ;; Running out of memory or of C stack reaches only handlers that unwind.
      (with-exception-handler
          (lambda (exception) (pass-on exception #f (unfinished-activity)))
        (lambda ()
          (with-exception-handler
              (lambda (exception)
                (if (eq? (exception-kind exception) 'stack-overflow) ;raised again
                    (pass-on exception #f (unfinished-activity))
                    (pass-on exception (make-stack #t) (current-activity))))
            thunk))
        #:unwind? #t))
    (lambda (_ ->fault cause stack activity)
      (caught ->fault cause stack activity))))

(define (call-catching thunk on-fault)
  "Return the values of THUNK, or if it raises, those of ON-FAULT on the fault."
  (catch-with-tag (make-prompt-tag) thunk
                  (lambda (->fault . arguments) (on-fault (apply ->fault arguments)))))

(define (overflow)
  "Stop the innermost limit.  Limits share the outermost one's allowance of stack."
  (let ((limit (car (fluid-ref %enclosing))))
    ;; Each step of the unwinding runs on top of the full stack, and needs a little more.
    (set-limit-overflows! limit (+ (limit-overflows limit) 1))
    (if (= (modulo (limit-overflows limit) 1000) 1)
        (stop limit "stopped for recursing too deeply")
        stack-words-to-unwind)))

(define (call-limited seconds thunk on-fault)
  "Like `call-catching', but also stop THUNK if it runs for more than SECONDS or
takes too much stack or memory."
  (define tag (list 'limit))
  (define limit
    (make-limit (current-thread) (%protect-stack!) (%game-thread?) tag (current-activity)
                seconds #f #f 0 #f #f))
  (define outer (fluid-ref %enclosing))
  (define (watched)
    (with-fluids ((%enclosing (cons limit outer)))
      (if (null? outer)
          (call-with-stack-overflow-handler stack-words-allowed thunk overflow)
          (thunk))))
  (define (close!)
    (update-open-limits! (lambda (open)
                           (if (and (pair? open) (eq? (car open) limit))
                               (cdr open)
                               (delq limit open)))))
  (force watchdog)
  (call-with-values
      (lambda ()
        (call-once (lambda ()
                     (update-open-limits! (lambda (open) (cons limit open)))
                     (catch-with-tag tag watched (lambda caught (apply values tag caught))))
                   close!))
    (case-lambda
      ((value) value)
      (all (if (and (pair? all) (eq? (car all) tag))
               (on-fault (apply (cadr all) (cddr all)))
               (apply values all))))))

(define (call-untimed thunk)
  "Call THUNK with the clocks of the enclosing limits stopped.  It must be sure to
end, or have limits of its own."
  (let ((running (filter (negate limit-paused?) (fluid-ref %enclosing))))
    (define (pause-all! paused?)
      (for-each (lambda (limit) (set-limit-paused! limit paused?)) running))
    (unwind-protect (begin (pause-all! #t) (thunk))
      (pause-all! #f))))
