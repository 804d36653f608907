;;; Running the user's code so that nothing it does ends the process: not an
;;; error, an endless loop, endless recursion, or endless allocation.
;;;
;;; A watchdog thread looks in on the guards that are open.  It stops code by
;;; aborting to the guard's prompt, which no handler in that code can catch.  Code that
;;; is in one of Guile's C procedures is preempted: see engine/guile/preemption.c.

(define-module (reprise internal base watchdog)
  #:use-module (ice-9 atomic)
  #:use-module (ice-9 threads)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal base threads)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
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

(define-record-type <guard>
  (make-guard thread thread-id game? tag seconds elapsed overdue overflows baseline excused?)
  guard?
  (thread guard-thread)
  (thread-id guard-thread-id)           ;for `%preempt!'
  (game? guard-game?)                   ;true on the game's thread
  (tag guard-tag)
  (seconds guard-seconds)
  (elapsed guard-elapsed set-guard-elapsed!) ;seconds since the first look, or #f
  (overdue guard-overdue set-guard-overdue!) ;seconds since it was told to stop, or #f
  (overflows guard-overflows set-guard-overflows!)
  (baseline guard-baseline set-guard-baseline!) ;memory in use at the first look
  (excused? guard-excused? set-guard-excused!))

(define open-guards (make-atomic-box '()))

(define (update-open-guards! change)
  (let retry ((old (atomic-box-ref open-guards)))
    (let ((seen (atomic-box-compare-and-swap! open-guards old (change old))))
      (unless (eq? seen old)
        (retry seen)))))

;; The guards whose prompts are on this thread's stack.
(define %enclosing (make-thread-local-fluid '()))

(define (stop guard text)
  ;; The unwinding may be slow, and has to be left to finish.
  (set-guard-elapsed! guard 0)
  (set-guard-baseline! guard #f)
  (abort-to-prompt (guard-tag guard) runaway->fault text (make-stack #t)
                   (current-activity)))

;;; The watchdog.

(define seconds-between-looks 0.05)

;; Code that has been told to stop is preempted after the first of these, at every look
;; from then on, and is given up on after the last.
(define seconds-to-answer 0.1)
(define seconds-between-preemptions 0.002)
(define seconds-until-stuck 10)

;; Run on the watchdog's thread, when the game's is in C code that cannot be stopped.
(define stuck-hook (make-hook))

(define (memory-in-use guard)
  (let ((stats (gc-stats)))
    (+ (- (assq-ref stats 'heap-size) (assq-ref stats 'heap-free-size))
       (if (guard-game? guard) (%store-bytes) 0))))

(define (interrupt guard text)
  (set-guard-overdue! guard 0)
  (system-async-mark (lambda ()
                       (set-guard-overdue! guard #f)
                       (when (memq guard (fluid-ref %enclosing))
                         (stop guard text)))
                     (guard-thread guard)))

(define (insist guard seconds)
  "Note that GUARD has not stopped in SECONDS more."
  (let* ((before (or (guard-overdue guard) 0))
         (overdue (+ before seconds)))
    (set-guard-overdue! guard overdue)
    (when (> overdue seconds-to-answer)
      (%preempt! (guard-thread-id guard)))
    (when (and (guard-game? guard) (< before seconds-until-stuck overdue))
      (run-hook stuck-hook))))

(define (check-clock guard seconds)
  (cond ((guard-excused? guard) #t)
        ((guard-overdue guard) (insist guard seconds))
        ((not (guard-elapsed guard)) (set-guard-elapsed! guard 0))
        ((> (+ (guard-elapsed guard) seconds) (guard-seconds guard))
         (interrupt guard (simple-format #f "stopped after running for ~a s; if this is no \
endless loop, raise `time-limit'" (guard-seconds guard))))
        (else (set-guard-elapsed! guard (+ (guard-elapsed guard) seconds)))))

(define (check-memory guards)
  "If memory has grown too much under any of GUARDS, stop the innermost of its thread.  All
threads share the heap, so the game's, which takes it fastest, is the first suspect."
  (define (hoarding? guard)
    (and=> (guard-baseline guard)
           (lambda (baseline) (> (- (memory-in-use guard) baseline) bytes-allowed))))
  (define (culprit)
    (let ((hoarders (remove guard-overdue (filter hoarding? guards))))
      (or (find guard-game? hoarders) (and (pair? hoarders) (car hoarders)))))
  (for-each (lambda (guard)
              (when (or (guard-excused? guard) (not (guard-baseline guard)))
                (set-guard-baseline! guard (memory-in-use guard))))
            guards)
  (and=> (and (culprit) (begin (gc) (culprit))) ;garbage is no offence
         (lambda (hoarder)
           (define (beside? guard) (eq? (guard-thread guard) (guard-thread hoarder)))
           (for-each (lambda (guard) (set-guard-baseline! guard #f)) guards)
           (interrupt (find beside? guards)
                      (simple-format #f "stopped after taking ~a MB of memory"
                                     (ash bytes-allowed -20))))))

(define (watch)
  (define (pause seconds) (usleep (inexact->exact (round (* 1e6 seconds)))))
  (define (seconds ticks) (/ ticks 1.0 internal-time-units-per-second))
  (let look ((real (get-internal-real-time)) (run (get-internal-run-time)))
    (pause (if (any guard-overdue (atomic-box-ref open-guards))
               seconds-between-preemptions
               seconds-between-looks))
    (let* ((guards (atomic-box-ref open-guards))
           (real-now (get-internal-real-time))
           (run-now (get-internal-run-time))
           ;; A collection holds this thread up too, and counts.  Being suspended does not.
           (passed (max 0 (min (seconds (- real-now real))
                               (+ (seconds (- run-now run)) (* 2 seconds-between-looks))))))
      (for-each (lambda (guard) (check-clock guard passed)) guards)
      (check-memory guards)
      (look real-now run-now))))

(define watchdog
  (delay (start-thread watch)))

;;; Guards.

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
                         (reprise-error-at #f activity
                                           (string-append "an error that cannot be printed: "
                                                          (fault-message fault)))
                         stack activity))))))

(define (catch-with-tag tag thunk on-fault)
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
      (on-fault (->fault cause stack activity)))))

(define (call-catching thunk on-fault)
  "Return the values of THUNK, or if it raises, those of ON-FAULT on the fault."
  (catch-with-tag (make-prompt-tag) thunk on-fault))

(define (overflow)
  "Stop the innermost guard.  Guards share the outermost one's allowance of stack."
  (let ((guard (car (fluid-ref %enclosing))))
    ;; Each step of the unwinding runs on top of the full stack, and needs a little more.
    (set-guard-overflows! guard (+ (guard-overflows guard) 1))
    (if (= (modulo (guard-overflows guard) 1000) 1)
        (stop guard "stopped for recursing too deeply")
        stack-words-to-unwind)))

(define (call-limited seconds thunk on-fault)
  "Like `call-catching', but also stop THUNK if it runs for more than SECONDS or
takes too much stack or memory."
  (define tag (make-prompt-tag))
  (define guard
    (make-guard (current-thread) (%guard-stack!) (%game-thread?) tag seconds #f #f 0 #f #f))
  (define (watched)
    (update-open-guards! (lambda (open) (cons guard open)))
    (unwind-protect (if (null? (cdr (fluid-ref %enclosing)))
                        (call-with-stack-overflow-handler stack-words-allowed thunk overflow)
                        (thunk))
      (update-open-guards! (lambda (open) (delq guard open)))))
  (force watchdog)
  (catch-with-tag tag
                  (lambda ()
                    (with-fluids ((%enclosing (cons guard (fluid-ref %enclosing))))
                      (watched)))
                  on-fault))

(define (call-untimed thunk)
  "Call THUNK with the clocks of the enclosing guards stopped.  It must be sure to
end, or have guards of its own."
  (let ((running (filter (negate guard-excused?) (fluid-ref %enclosing))))
    (define (excuse! excused?)
      (for-each (lambda (guard) (set-guard-excused! guard excused?)) running))
    (unwind-protect (begin (excuse! #t) (thunk))
      (excuse! #f))))
