;;; The steps by which a rule tries its patterns, once the matcher (engine/rules) has chosen
;;; its events.  expansion.scm strings them together, and the compiler inlines them.
;;;
;;; A step is given a probe, which is #f in native code, and its slot.  FAILED gives the
;;; index of the first guard that is false, or #f.  NEXT goes on to the next pattern.

(define-module (reprise internal rules steps)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler hints)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules probes)
  #:export (current-probe
            in-sequence?
            apart?
            waited?
            try-guards
            try-latest
            try-absence
            try-state
            visit-keyed
            try-value
            summarize
            in-window
            for-each-recalled
            for-each-match
            complete-match
            choose!
            complete-condition))

(define-helper (current-probe)
  (and (not (in-native-code?)) (turn-probe (%turn))))

;;; For guards.

(define-helper (in-sequence? later earlier)
  (> (%slot-serial later) (%slot-serial earlier)))

(define-helper (apart? x y least most)
  (<= least (%point-distance x y) most))

(define-helper (waited?)
  (%waited?))

;;; Events.

(define-helper (try-guards probe slot failed next)
  (let ((guard (and (not (and probe (skips? probe slot))) (failed))))
    (if guard
        (and probe (miss-guard probe slot guard))
        (next))))

(define-helper (try-latest probe slot failed next)
  (if (and probe (asks? probe slot)) (not (failed)) (next)))

(define-helper (try-absence probe slot key failed next)
  (define (present?)
    (%recall! slot (key))
    (let search ()
      (and (%next-event! slot) (or (not (failed)) (search)))))
  (cond ((and probe (asks? probe slot)) (not (failed)))
        ((and probe (skips? probe slot)) (next))
        ((and probe (lacks-events? probe slot)) (miss probe slot '(events-missing)))
        ((present?) (and probe (miss probe slot '(present))))
        (else (next))))

;;; Entities.

(define-helper (visit-keyed key query visit)
  (if (query-once? query) (visit #f) (visit-entity (%index-key key) query visit)))

(define-helper (try-state probe slot query for-each-candidate failed next)
  (define (visit entity)
    (when probe
      (note-filling! probe slot entity))
    (try-guards probe slot (lambda () (failed entity)) (lambda () (next entity))))
  (cond ((and probe (skips? probe slot)) (next unfilled))
        ((and probe (chosen probe slot))
         => (lambda (entities) (visit-row (car entities) (query) visit)))
        (else (when probe
                (miss probe slot '(no-entity)))
              (for-each-candidate (query) visit))))

;;; Values and aggregates.

(define-helper (try-value probe slot compute next)
  "COMPUTE gives `unfilled' for no value."
  (if (and probe (skips? probe slot))
      (next unfilled)
      (let ((value (compute)))
        (when probe
          (note-filling! probe slot value))
        (if (eq? value unfilled)
            (and probe (miss probe slot (if (lacks-events? probe slot)
                                            '(events-missing)
                                            '(empty))))
            (next value)))))

(define-helper (summarize name for-each-item)
  "Return what the aggregate NAME makes of some items, or `unfilled' if nothing."
  (let ((count 0)
        (total (if (eq? name 'collect) '() 0)))
    (for-each-item
     (lambda (item)
       (set! total (cond ((eq? name 'count) 0)
                         ((eq? name 'collect) (cons item total))
                         ((not (real? item))
                          (fail-in-rule "`~a' is of real numbers, not ~s" name item))
                         ((eq? name 'least) (if (= count 0) item (min item total)))
                         ((eq? name 'most) (if (= count 0) item (max item total)))
                         (else (+ item total))))
       (set! count (+ count 1))))
    (cond ((eq? name 'count) count)
          ((eq? name 'collect) (reverse! total))
          ((eq? name 'sum) total)
          ((= count 0) unfilled)
          ((eq? name 'mean) (/ total count))
          (else total))))

(define-helper (in-window probe slot key within last summarize)
  (%recall! slot key)
  (let ((full? (%limit-window! slot within last)))
    (if (and probe (window-lacks-events! probe slot within full?)) unfilled (summarize))))

(define-helper (for-each-recalled probe slot failed visit)
  (let loop ()
    (when (%next-event! slot)
      (unless (or (failed) (and probe (leaves-out! probe slot)))
        (visit))
      (loop))))

;;; The whole.  FILLINGS gives a vector of what is in the slots that have no event.

(define-helper (for-each-match attempt)
  (let ((probe (current-probe)))
    (if probe
        (attempt probe)
        (let loop ()
          (attempt #f)
          (when (%next-match!)
            (loop))))))

(define-helper (complete-match probe fillings)
  (if probe (finish-probe probe) (matched! (fillings))))

(define-helper (choose! slot entity)
  (%choose! slot entity))

(define-helper (complete-condition probe choose-entities! fillings)
  (leave-kernel!)
  (if probe
      (finish-probe probe)
      (when (begin (choose-entities!) (%note-streak!))
        (matched! (fillings)))))
