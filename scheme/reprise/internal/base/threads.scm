;;; Starting threads.  Guile gives each a pipe, and aborts the process if it cannot have
;;; one, or if that is beyond the descriptors which `select' takes.

(define-module (reprise internal base threads)
  #:use-module (ice-9 receive)
  #:use-module (ice-9 threads)
  #:use-module (reprise internal base errors)
  #:export (start-thread))

(define selectable-descriptors 1024)

(define (descriptors-free? count)
  (receive (limit _) (getrlimit 'nofile)
    (let search ((descriptor (- (min (or limit selectable-descriptors)
                                     selectable-descriptors)
                                1))
                 (wanted count))
      (cond ((zero? wanted) #t)
            ((negative? descriptor) #f)
            (else (search (- descriptor 1)
                          (if (stat descriptor #f) wanted (- wanted 1))))))))

;; Guile 3.0.8 moves a stack to make it larger, and a collection on another thread can then
;; wipe it.  A stack never shrinks, so each is made roomy at the start, while none can.
(define frames-to-make-room-for 30000)  ;about a megabyte
(define %roomy? (make-thread-local-fluid #f))

(define (make-stack-roomy!)
  (define (descend depth)
    (if (zero? depth) 0 (+ 1 (descend (- depth 1)))))
  (unless (fluid-ref %roomy?)
    (call-with-blocked-asyncs
     (lambda ()
       (dynamic-wind gc-disable
                     (lambda () (fluid-set! %roomy? (descend frames-to-make-room-for)))
                     gc-enable)))))

(define* (start-thread thunk #:key (spare-descriptors 8))
  "Return a new thread that calls THUNK.  Raise an error if the system has no more, or if
fewer than SPARE-DESCRIPTORS are free: other threads may be opening files too."
  (unless (descriptors-free? spare-descriptors)
    (fail "cannot start a thread: too many files are open"))
  (make-stack-roomy!)
  (explaining "start a thread"
              (lambda () (call-with-new-thread (lambda () (make-stack-roomy!) (thunk))))))
