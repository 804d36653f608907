;;; The meter: where the time of a frame goes.  At each moment one account is being charged,
;;; so no time is counted twice.  It runs only for as long as someone keeps reading it.

(define-module (reprise internal systems profiler)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal gameplay sets)
  #:use-module (srfi srfi-9)
  #:export (profiled
            end-profiled-frame!
            recent-frames))

(define-record-type <account>
  (make-account nanoseconds bytes)
  account?
  (nanoseconds account-nanoseconds set-account-nanoseconds!)
  (bytes account-bytes set-account-bytes!))

;; While the meter runs, a table of this frame's accounts by their owners; or else #f.
(define accounts #f)

(define (account-of owner)
  (or (hashq-ref accounts owner)
      (hashq-set! accounts owner (make-account 0 0))))

(define (charge! account nanoseconds bytes)
  (set-account-nanoseconds! account (+ (account-nanoseconds account) nanoseconds))
  (set-account-bytes! account (+ (account-bytes account) bytes)))

;; The owner that is being charged, or #f, and the readings from when it took over.
(define current #f)
(define clock 0)
(define collecting 0)
(define allocated 0)

(define (take-readings!)
  (set! collecting (%collection-nanoseconds))
  (set! clock (%nanoseconds))
  (set! allocated (%bytes-allocated)))

(define (switch-to! owner)
  "Settle with the current owner, and charge OWNER from now on.  A collection is nobody's
fault in particular, and has an account of its own."
  (let ((old-clock clock) (old-collecting collecting) (old-allocated allocated))
    (take-readings!)
    (let ((pause (- collecting old-collecting)))
      (when (> pause 0)
        (charge! (account-of 'collection) pause 0))
      (when current
        (charge! (account-of current) (max 0 (- clock old-clock pause))
                 (- allocated old-allocated)))))
  (set! current owner))

(define (call-metered owner thunk)
  (if (forked?)
      (thunk)
      (let ((outer current))
        (switch-to! owner)
        (dynamic-wind (const #t) thunk (lambda () (switch-to! outer))))))

(define-syntax-rule (profiled owner body ...)
  "Charge BODY, less what is profiled inside it, to OWNER: a definition or a symbol.  What
runs on a fork is charged to whoever made the fork."
  (let ((thunk (lambda () body ...)))
    (if accounts (call-metered owner thunk) (thunk))))

;;; Frames.

(define frames-kept 120)
(define frames '())

;; How many more frames will be measured if no one looks.
(define lease 0)

(define (entry owner account)
  (let ((costs (list (* (account-nanoseconds account) 1e-9) (account-bytes account))))
    (match owner
      ((or 'drawing 'collection) (cons* owner #f costs))
      ((? symbol?) (cons* 'engine owner costs))
      (_ (cons* (kind-of owner) (definition-name owner) costs)))))

(define (kind-of definition)
  (if (drawing-set? (member-set (definition-value definition)))
      'drawing
      (definition-kind definition)))

(define (end-profiled-frame!)
  "End a frame, outside anything that is profiled."
  (when accounts
    (switch-to! #f)
    (set! frames (cons (hash-map->list entry accounts)
                       (list-head frames (min (length frames) (- frames-kept 1))))))
  (cond ((> lease 0)
         (set! lease (- lease 1))
         (set! accounts (make-hash-table))
         (take-readings!))
        (else (set! accounts #f)
              (set! frames '()))))

(define (recent-frames)
  "Return the frames that have been measured, the latest first, and measure the next 120.
Each is a list of (KIND NAME SECONDS BYTES)."
  (set! lease frames-kept)
  frames)
