;;; Running the user's code so that nothing it does ends the process: not an
;;; error, an endless loop, endless recursion, or endless allocation.
;;;
;;; A watchdog thread looks in on the guards that are open.  It stops code by
;;; aborting to the guard's prompt, which no handler in that code can catch.

(define-module (reprise internal guard)
  #:use-module (ice-9 atomic)
  #:use-module (ice-9 threads)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal faults)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:use-module (system vm vm)
  #:export (time-limit
            call-catching
            call-guarded
            call-unhurried))

(define bytes-allowed (* 512 1024 1024))
(define stack-words-allowed (* 8 1024 1024))
(define stack-words-to-unwind (* 16 1024))

;; In seconds, for a tick or a drawing system.  A form at the REPL has twice as long.
(define time-limit
  (make-parameter 2 (lambda (seconds)
                      (unless (and (real? seconds) (positive? seconds))
                        (fail "the time limit is a positive number of seconds, not ~s"
                              seconds))
                      seconds)))

(define-record-type <guard>
  (make-guard thread game? tag seconds looks overflows baseline excused?)
  guard?
  (thread guard-thread)
  (game? guard-game?)                   ;true on the game's thread
  (tag guard-tag)
  (seconds guard-seconds)
  (looks guard-looks set-guard-looks!)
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
  (set-guard-looks! guard 0)
  (set-guard-baseline! guard #f)
  (abort-to-prompt (guard-tag guard) runaway->fault text (make-stack #t)
                   (current-activity)))

;;; The watchdog.

;; Time is counted in looks, so a suspended process is not taken for a loop.
(define looks-per-second 20)

(define (memory-in-use)
  (let ((stats (gc-stats)))
    (+ (- (assq-ref stats 'heap-size) (assq-ref stats 'heap-free-size))
       (%store-bytes))))

(define (interrupt guard text)
  (system-async-mark (lambda ()
                       (when (memq guard (fluid-ref %enclosing))
                         (stop guard text)))
                     (guard-thread guard)))

(define (check-clock guard)
  (unless (guard-excused? guard)
    (set-guard-looks! guard (+ (guard-looks guard) 1))
    (when (> (guard-looks guard) (* (guard-seconds guard) looks-per-second))
      (interrupt guard (simple-format #f "stopped after running for ~a s; if this is no \
endless loop, raise `time-limit'" (guard-seconds guard))))))

(define (check-memory guards)
  "Stop the first of GUARDS, the innermost, if memory has grown too much under any."
  (define (hoarding? guard)
    (and=> (guard-baseline guard)
           (lambda (baseline) (> (- (memory-in-use) baseline) bytes-allowed))))
  (for-each (lambda (guard)
              (when (or (guard-excused? guard) (not (guard-baseline guard)))
                (set-guard-baseline! guard (memory-in-use))))
            guards)
  (when (and (any hoarding? guards)
             (begin (gc) (any hoarding? guards))) ;garbage is no offence
    (for-each (lambda (guard) (set-guard-baseline! guard #f)) guards)
    (interrupt (car guards) (simple-format #f "stopped after taking ~a MB of memory"
                                           (ash bytes-allowed -20)))))

(define watchdog
  (delay (call-with-new-thread
          (lambda ()
            (while #t
              (usleep (quotient 1000000 looks-per-second))
              (let ((guards (atomic-box-ref open-guards)))
                (for-each check-clock guards)
                ;; All threads share the heap.  Only the game's runs user code for long.
                (check-memory (filter guard-game? guards))))))))

;;; Guards.

(define (catch-with-tag tag thunk on-fault)
  (define (pass-on exception stack activity)
    (abort-to-prompt tag exception->fault exception stack activity))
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

(define (call-guarded seconds thunk on-fault)
  "Like `call-catching', but also stop THUNK if it runs for more than SECONDS or
takes too much stack or memory."
  (define tag (make-prompt-tag))
  (define guard (make-guard (current-thread) (%game-thread?) tag seconds 0 0 #f #f))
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

(define (call-unhurried thunk)
  "Call THUNK with the clocks of the enclosing guards stopped.  It must be sure to
end, or have guards of its own."
  (let ((running (filter (negate guard-excused?) (fluid-ref %enclosing))))
    (define (excuse! excused?)
      (for-each (lambda (guard) (set-guard-excused! guard excused?)) running))
    (unwind-protect (begin (excuse! #t) (thunk))
      (excuse! #f))))
