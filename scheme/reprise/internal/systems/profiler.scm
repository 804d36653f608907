;;; The profiler: where the time and the allocation of a frame go.  At each moment one owner
;;; is being charged, so nothing is counted twice.  It runs only while someone reads it.

(define-module (reprise internal systems profiler)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal gameplay sets)
  #:export (profiling?
            profiled
            end-profiled-frame!
            recent-frames))

(define-record-type <account>
  (make-account nanoseconds bytes)
  account?
  (nanoseconds account-nanoseconds set-account-nanoseconds!)
  (bytes account-bytes set-account-bytes!))

(define-record-type <profiler>
  (make-profiler accounts owner readings frames frames-left)
  profiler?
  (accounts profiler-accounts set-profiler-accounts!) ;this frame's, by owner; #f while off
  (owner profiler-owner set-profiler-owner!) ;that is being charged, or #f
  (readings profiler-readings)          ;from when it took over
  (frames profiler-frames set-profiler-frames!) ;the latest first
  (frames-left profiler-frames-left set-profiler-frames-left!)) ;to measure, if no one reads

(define-record-type <readings>
  (make-readings clock collecting allocated)
  readings?
  (clock readings-clock set-readings-clock!)
  (collecting readings-collecting set-readings-collecting!)
  (allocated readings-allocated set-readings-allocated!))

(define profiler (make-profiler #f #f (make-readings 0 0 0) '() 0))

(define-inlinable (profiling?)
  (and (profiler-accounts profiler) #t))

(define (charge! owner nanoseconds bytes)
  (let ((account (or (hashq-ref (profiler-accounts profiler) owner)
                     (hashq-set! (profiler-accounts profiler) owner (make-account 0 0)))))
    (set-account-nanoseconds! account (+ (account-nanoseconds account) nanoseconds))
    (set-account-bytes! account (+ (account-bytes account) bytes))))

(define (take-readings!)
  (let ((readings (profiler-readings profiler)))
    (set-readings-collecting! readings (%collection-nanoseconds))
    (set-readings-clock! readings (%nanoseconds))
    (set-readings-allocated! readings (%bytes-allocated))))

(define (switch-to! owner)
  "Charge the current owner up to now, and OWNER from now on.  Garbage collection has an
account of its own, since whoever sets it off need not have made the garbage."
  (let* ((readings (profiler-readings profiler))
         (clock (readings-clock readings))
         (collecting (readings-collecting readings))
         (allocated (readings-allocated readings)))
    (take-readings!)
    (let ((pause (- (readings-collecting readings) collecting)))
      (when (> pause 0)
        (charge! 'collection pause 0))
      (when (profiler-owner profiler)
        (charge! (profiler-owner profiler)
                 (max 0 (- (readings-clock readings) clock pause))
                 (- (readings-allocated readings) allocated)))))
  (set-profiler-owner! profiler owner))

(define (call-profiled owner thunk)
  (if (forked?)
      (thunk)
      (let ((outer (profiler-owner profiler)))
        (switch-to! owner)
        (dynamic-wind (const #t) thunk (lambda () (switch-to! outer))))))

(define-syntax-rule (profiled owner body ...)
  "Charge BODY, less what is profiled inside it, to OWNER: a definition or a symbol.  What
runs on a fork is charged to whoever made the fork."
  (if (profiling?) (call-profiled owner (lambda () body ...)) (let () body ...)))

;;; Frames.

(define frames-kept 120)

(define (entry owner account)
  (let ((costs (list (* (account-nanoseconds account) 1e-9) (account-bytes account))))
    (match owner
      ((or 'drawing 'collection) (cons* owner #f costs))
      ((? symbol?) (cons* 'engine owner costs))
      (_ (cons* (kind-of owner) (definition-name owner) costs)))))

(define (kind-of definition)
  (if (draws? definition)
      'drawing
      (definition-kind definition)))

(define (end-profiled-frame!)
  "End a frame, outside anything that is profiled."
  (when (profiler-accounts profiler)
    (switch-to! #f)
    (let ((frames (profiler-frames profiler)))
      (set-profiler-frames! profiler
                            (cons (hash-map->list entry (profiler-accounts profiler))
                                  (list-head frames (min (length frames)
                                                         (- frames-kept 1)))))))
  (cond ((> (profiler-frames-left profiler) 0)
         (set-profiler-frames-left! profiler (- (profiler-frames-left profiler) 1))
         (set-profiler-accounts! profiler (make-hash-table))
         (take-readings!))
        (else (set-profiler-accounts! profiler #f)
              (set-profiler-frames! profiler '()))))

(define (recent-frames)
  "Return the frames that have been measured, the latest first, and measure the next 120.
Each is a list of (KIND NAME SECONDS BYTES)."
  (set-profiler-frames-left! profiler frames-kept)
  (profiler-frames profiler))
