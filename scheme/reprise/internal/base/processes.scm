;;; Child processes.  Each has limits, and none outlives this process, however that ends.

(define-module (reprise internal base processes)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (ice-9 textual-ports)
  #:use-module (reprise internal base clocks)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:export (find-program
            start-process
            process-status
            poll-until
            finish-process!
            describe-ending
            run-process))

(define-record-type <process>
  (make-process id group? lifeline status)
  process?
  (id process-id)
  (group? process-group?)               ;true if it leads a process group
  (lifeline process-lifeline)           ;a descriptor: closing it kills the process
  (status known-status set-known-status!))

(define* (find-program name #:optional (folders '()))
  "Return the file of the program NAME, from the PATH or from FOLDERS, or #f."
  (search-path (append (parse-path (getenv "PATH")) folders) name))

;; The shell counts data in kilobytes, and files in blocks of half that.
(define limiter "{ ulimit -d $(($0 * 1024)); ulimit -f $(($0 * 2048)); } 2>&-; exec \"$@\"")

(define* (start-process command #:key (input 0) (output 1) (errors 2) megabytes foreground?)
  "Start COMMAND, a list of a program and its arguments.  Its streams are ports or
descriptors.  It and each of its own children may take MEGABYTES of memory, and write files
of that size.  They all end with it, unless it is in the FOREGROUND?, where it gets the
terminal's signals.  It must be given to `finish-process!'."
  (define (descriptor stream)
    (if (port? stream) (fileno stream) stream))
  (receive (id lifeline)
      (%start-process (if megabytes
                          (cons* "/bin/sh" "-c" limiter (number->string megabytes) command)
                          command)
                      (map descriptor (list input output errors))
                      (not foreground?))
    (make-process id (not foreground?) lifeline #f)))

(define* (process-status process #:optional (options WNOHANG))
  "Return the status of PROCESS as `waitpid' gives it, or #f if it has not ended."
  (unless (known-status process)
    (match (waitpid (process-id process) options)
      ((0 . _) #f)
      ((_ . status) (set-known-status! process status))))
  (known-status process))

(define (poll-until ready seconds)
  "Return the first true value of the thunk READY, or #f once SECONDS have passed."
  (let ((deadline (+ (get-internal-real-time) (* seconds internal-time-units-per-second))))
    (let again ()
      (or (ready)
          (and (< (get-internal-real-time) deadline)
               (begin (usleep 2000) (again)))))))

(define (finish-process! process seconds)
  "Give PROCESS at most SECONDS to end, and kill what is left of it.  Return its status, or
#f if its time ran out."
  (unwind-protect (poll-until (lambda () (process-status process)) seconds)
    (unless (known-status process)
      (kill ((if (process-group? process) - +) (process-id process)) SIGKILL))
    (close-fdes (process-lifeline process))
    (process-status process 0)))

(define (describe-ending status)
  "Return words for how a process ended, from the STATUS that `finish-process!' gave."
  (cond ((not status) "did not end in time, and was killed")
        ((status:exit-val status)
         => (lambda (value) (simple-format #f "ended with status ~a" value)))
        (else (simple-format #f "was killed by signal ~a" (status:term-sig status)))))

(define (call-with-memory-file text procedure)
  (let ((port (%open-memory-file)))
    (set-port-encoding! port "UTF-8")
    (set-port-conversion-strategy! port 'substitute)
    (unwind-protect (begin (put-string port text) (seek port 0 SEEK_SET) (procedure port))
      (close-port port))))

(define most-letters-heard (ash 1 20))

(define* (run-process command #:key (input "") seconds megabytes)
  "Run COMMAND on the text INPUT, within SECONDS and MEGABYTES.  Return its status as
`finish-process!' does, and the start of its output and its errors together."
  (define (run input output)
    (let ((status (finish-process! (start-process command #:input input #:output output
                                                  #:errors output #:megabytes megabytes)
                                   seconds)))
      (seek output 0 SEEK_SET)
      (values status (match (get-string-n output most-letters-heard)
                       ((? eof-object?) "")
                       (text text)))))
  (call-with-memory-file input
    (lambda (input)
      (call-with-memory-file "" (lambda (output) (run input output))))))
