;;; Who changed something, and when.
;;;
;;; The timeline tells between which two worlds it last changed.  The ticks between those are
;;; run again in bytecode, with a watchpoint: once to find the writes that changed it, and once
;;; more to take the stack at each of those.

(define-module (reprise internal debug changes)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal compiler tiers)
  #:use-module (reprise internal debug past)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal replay recent-items)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world object-edits)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-9 gnu)
  #:export (change-tick
            change-by
            change-file
            change-line
            change-old
            change-new
            change-raw-old
            change-raw-new
            change-place
            change-title
            absent
            field-reader
            latest-changes
            last-change))

(define-record-type <change>
  (make-change tick by title place old new)
  change?
  (tick %change-tick)
  (by %change-by)
  (title change-title)                  ;words for who
  (place change-place)                  ;or #f
  (old change-raw-old)                  ;these two may be `absent'
  (new change-raw-new))

(set-record-type-printer! <change>
  (lambda (change port)
    (simple-format port "#<change in tick ~a by ~a>" (%change-tick change)
                   (change-title change))))

;; The value of a field that is not there.
(define absent (list 'absent))

(define-syntax-rule (define-reader name documentation read)
  (define (name change)
    documentation
    (unless (change? change)
      (fail "expected a change, but got ~s" change))
    (let ((value (read change)))
      (and (not (eq? value absent)) value))))

(define-reader change-tick "Return the tick in which CHANGE was made, or for an edit, after."
  %change-tick)
(define-reader change-by "Return the name of the definition that made CHANGE, or `edit'."
  %change-by)
(define-reader change-file "Return the file of the code that made CHANGE, or #f."
  (lambda (change) (and=> (change-place change) place-file)))
(define-reader change-line "Return the line of the code that made CHANGE, or #f."
  (lambda (change) (and=> (change-place change) place-line)))
(define-reader change-old "Return the value before CHANGE." change-raw-old)
(define-reader change-new "Return the value after CHANGE." change-raw-new)

(define (same? a b)
  "An object that has been changed inside is still the same one."
  (or (eqv? a b) (and (not (eq? a absent)) (not (eq? b absent)) (%plain? a) (equal? a b))))

;;; In one tick.

(define (culprit title)
  "Return the definition whose activity has TITLE, or #f."
  (find (lambda (definition)
          (string-prefix? (activity-title (definition-activity definition)) title))
        (definitions 'system 'script 'repair 'set 'rule)))

(define (writer stack)
  "Return a list of the name, the title and the place of what is writing now."
  (let* ((title (or (and=> (current-activity) activity-title) "the engine"))
         (definition (culprit title)))
    (list (if definition (definition-name definition) 'engine) title
          (match (user-frames stack 1)
            (((place . _)) place)
            (() (and=> (current-activity) activity-place))))))

(define (watch-tick! tick! read wanted)
  "Run a tick by TICK!.  Return (NUMBER WRITER OLD NEW) for each write that changes what READ
gives, the latest first.  The WRITER is #f unless the NUMBER is among those WANTED."
  (define depth (fork-depth))
  (define number 0)
  (define value (read))
  (define last-writer #f)
  (define found '())
  (define (check!)
    (let ((now (read)))
      (unless (same? value now)
        (set! found (cons (list number last-writer value now) found))
        (set! value now))))
  (define (before-write)
    (when (= (fork-depth) depth)
      (check!)
      (set! number (+ number 1))
      (set! last-writer
            (and (memv number wanted) (writer (make-stack #t before-write tick-prompt))))))
  (define tick-prompt (make-prompt-tag))
  (%set-watchpoint! before-write)
  (unwind-protect (call-with-prompt tick-prompt tick! (const #f))
    (%set-watchpoint! #f))
  (check!)
  found)

;;; Between two worlds.

(define (rerun-changes from to read)
  "Return a pair of what READ gives once the ticks from FROM to TO have run again, and their
changes to that, the latest first; or #f."
  (define (run wanted)
    (call-rerunning from to
                    (lambda (tick!)
                      (let ((writes (map-in-order (lambda (numbers)
                                                    (watch-tick! tick! read numbers))
                                                  wanted)))
                        (cons (read) writes)))))
  (define (changes tick writes)
    (map (match-lambda
           ((_ (by title place) old new) (make-change tick by title place old new))
           ;; A recorded edit, which is made before the tick's first write.
           ((_ #f old new) (make-change (- tick 1) 'edit "an edit" #f old new)))
         writes))
  (parameterize ((highest-tier 'bytecode))
    (match (and=> (run (make-list (- to from) '()))
                  (lambda (first) (run (map (lambda (writes) (map car writes)) (cdr first)))))
      (#f #f)
      ((value . writes)
       (cons value (concatenate (reverse (map changes (iota (- to from) (+ from 1))
                                              writes))))))))

(define (changes-between from to read old new)
  "Return the changes, the latest first, by which READ went from OLD in the world of the tick
FROM to NEW in that of TO."
  (define (edited?) (call-at to edited-since-tick?))
  (match (rerun-changes from to read)
    (((? (lambda (value) (same? value new))) . changes) changes)
    ((and (value . changes) (? (lambda (_) (edited?))))
     (cons (make-change to 'edit "an edit" #f value new) changes))
    (#f (list (make-change to #f "a tick that cannot be run again" #f old new)))
    (_ (list (make-change to #f "code that has changed since" #f old new)))))

(define (latest-changes read most)
  "Return the MOST latest changes to what the thunk READ gives, the latest first."
  (seal-edits!)
  (call-untimed
   (lambda ()
     (let loop ((to (%world-tick #f)) (new (read)) (found '()))
       (match (and (< (length found) most) (kept-before to))
         (#f (take found (min most (length found))))
         (from (let ((old (call-at from read)))
                 (loop from old
                       (if (same? old new)
                           found
                           (append found (changes-between from to read old new)))))))))))

(define (field-reader entity owner field)
  "Return a thunk for FIELD of ENTITY's OWNER; with no FIELD, for whether it has that; and with
no OWNER, for whether it is alive."
  (when (and field (not (or (memq field (field-names owner)) (xy? owner field))))
    (fail-on-field (handle-name owner) field (field-names owner)))
  (cond ((not owner) (lambda () (alive? entity)))
        ((not field) (lambda () (has? entity owner)))
        ((resource? owner) (lambda () (resource-ref owner field)))
        (else (lambda () (if (has? entity owner) (field-ref entity owner field) absent)))))

(define* (last-change entity #:optional component field)
  "Return the latest change of FIELD, a symbol, of ENTITY's COMPONENT, or #f if the timeline
has none.  With no FIELD, that is when it was attached or detached; and with no COMPONENT,
when ENTITY was spawned or despawned.  For a resource, ENTITY is #f."
  (match (latest-changes (field-reader entity component field) 1)
    ((change) change)
    (() #f)))
