;;; Who changed something, and when.
;;;
;;; The timeline tells between which two worlds it last changed.  The ticks between those
;;; are run again to find the one that did it, and that once more, instrumented and with a
;;; watchpoint.

(define-module (reprise internal debug changes)
  #:use-module (ice-9 match)
  #:use-module (ice-9 regex)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal debug frames)
  #:use-module (reprise internal debug instrumentation)
  #:use-module (reprise internal debug past)
  #:use-module (reprise internal debug tracing)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal objects copy)
  #:use-module (reprise internal objects kinds)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world object-edits)
  #:use-module (reprise internal world xy)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9 gnu)
  #:export (change-tick
            change-by
            change-file
            change-line
            change-old
            change-new
            old-value
            new-value
            change-inside?
            change-place
            change-position
            change-title
            absent
            field-reader
            changes-in-tick
            latest-changes
            last-change))

;; The value of a field that is not there.
(define absent (list 'absent))

;; What was read at some moment.
(define-record-type <reading>
  (make-reading value look)
  reading?
  (value reading-value)
  (look reading-look))                  ;data that is `equal?' while it stays the same

(define most-parts 5000)

(define (look-of value)
  "Return a list of the shapes and the scalars of VALUE and all that is inside it."
  (define seen (make-hash-table))
  (define count 0)
  (let visit ((object value) (look '()))
    (cond ((scalar? object) (cons object look))
          ((hashq-ref seen object) => (lambda (number) (cons (list number) look)))
          ((> count most-parts) look)
          (else
           (set! count (+ count 1))
           (hashq-set! seen object count)
           (match (object-shape object)
             (#f (cons (object-address object) look))
             (shape (match (object-contents object shape)
                      (((edges . parts) ...)
                       (fold visit (cons shape look)
                             (if (eq? (car shape) 'table) (append edges parts) parts)))
                      (contents (cons* contents shape look)))))))))

(define (reading read)
  (let ((value (read)))
    (make-reading value
                  (if (or (scalar? value) (eq? value absent)) value (look-of value)))))

(define (same? a b)
  (equal? (reading-look a) (reading-look b)))

(define (copy-of reading)
  "An object shows the world that is entered, so a change keeps copies."
  (let ((value (reading-value reading)))
    (if (eq? value absent)
        value
        ((make-copier (lambda (object shape)
                        (or (eq? (car shape) 'symbol)
                            (and (procedure? object) (null? (object-slots object))))))
         value))))

;; Who made a change.
(define-record-type <author>
  (make-author name title place position)
  author?
  (name author-name)
  (title author-title)
  (place author-place)                  ;these two may be #f
  (position author-position))           ;as positions.scm has it

(define an-edit (make-author 'edit "an edit" #f #f))

(define-record-type <change>
  (make-change tick author old new inside?)
  change?
  (tick %change-tick)
  (author change-author)
  (old old-value)                 ;these two may be `absent'
  (new new-value)
  (inside? change-inside?))             ;whether they are of one object

(define change-title (compose author-title change-author))
(define change-place (compose author-place change-author))
(define change-position (compose author-position change-author))

(set-record-type-printer! <change>
  (lambda (change port)
    (simple-format port "#<change in tick ~a by ~a>" (%change-tick change)
                   (change-title change))))

(define-syntax-rule (define-reader name documentation read)
  (define (name change)
    documentation
    (unless (change? change)
      (fail "expected a change, but got ~s" change))
    (let ((value (read change)))
      (and (not (eq? value absent)) value))))

(define-reader change-tick
  "Return the tick in which CHANGE was made, or for an edit, after."
  %change-tick)
(define-reader change-by "Return the name of the definition that made CHANGE, or `edit'."
  (compose author-name change-author))
(define-reader change-file "Return the file of the code that made CHANGE, or #f."
  (lambda (change) (and=> (change-place change) place-file)))
(define-reader change-line "Return the line of the code that made CHANGE, or #f."
  (lambda (change) (and=> (change-place change) place-line)))
(define-reader change-old "Return the value before CHANGE." old-value)
(define-reader change-new "Return the value after CHANGE." new-value)

;;; In one tick.

(define (culprit title)
  "Return the name of the definition whose activity has TITLE, which quotes that first."
  (match (string-match "`([^']+)'" title)
    (#f 'engine)
    (found (string->symbol (match:substring found 1)))))

(define (present-author)
  "Return a thunk for the author of what is being written now."
  (let* ((row (current-row))
         (frame (and row (row-frame row)))
         (activity (current-activity))
         (in-tick? (not (editing?))))
    (lambda ()
      (cond (row (let ((title (running-title row frame)))
                   (make-author (culprit title) title
                                (if frame (frame-place frame) (row-place row))
                                (and frame (cons (row-number row) (frame-step frame))))))
            ((not in-tick?) an-edit)
            ((and activity (activity-place activity) (activity-title activity))
             (make-author (culprit (activity-title activity)) (activity-title activity)
                          (activity-place activity) #f))
            (else (make-author 'engine "the engine" #f #f))))))

(define (changes-in-tick tick! read)
  "Run a tick by TICK!, and return its changes to what READ gives, the latest first."
  (define depth (fork-depth))
  (define written-at (%world-tick #f))
  (define value (reading read))
  (define copy (copy-of value))
  (define author (const an-edit))
  (define found '())
  (define (check!)
    (let ((now (reading read)))
      (unless (same? value now)
        (let ((new (copy-of now)))
          (set! found (cons (make-change written-at (author) copy new
                                         (eq? (reading-value value) (reading-value now)))
                            found))
          (set! copy new)))
      (set! value now)))
  (define (before-write)
    (when (= (fork-depth) depth)
      (check!)
      (set! written-at (%world-tick #f))
      (set! author (present-author))))
  ;; The watchpoint does not see a change inside an object.
  (define (before-call row operator operands)
    (when (mutator? operator)
      (before-write)))
  (%set-watchpoint! before-write)
  (unwind-protect (parameterize ((time-limit (* 10 (time-limit))))
                    (call-tracing tick! #:on-call before-call))
    (%set-watchpoint! #f))
  (check!)
  found)

(define mutators (make-weak-key-hash-table))

(define (mutator? procedure)
  (define (answer)
    (list (match (and (procedure? procedure) (procedure-name procedure))
            (#f #f)
            (name (string-suffix? "!" (symbol->string name))))))
  (car (or (hashq-ref mutators procedure) (hashq-set! mutators procedure (answer)))))

;;; Between two worlds.

(define (rerun-changes from to read most)
  "Return a pair of the reading of READ once the ticks from FROM to TO have run again, and
at least the MOST latest of their changes to that, the latest first; or #f."
  (define (changing-ticks tick!)
    (let loop ((tick (+ from 1)) (old (reading read)) (found '()))
      (if (> tick to)
          (take found (min most (length found)))
          (let ((new (begin (tick!) (reading read))))
            (loop (+ tick 1) new (if (same? old new) found (cons tick found)))))))
  (define (watching ticks)
    (lambda (tick!)
      (let loop ((tick (+ from 1)) (found '()))
        (cond ((> tick to) (cons (reading read) found))
              ((memv tick ticks)
               (loop (+ tick 1) (append (changes-in-tick tick! read) found)))
              (else (tick!) (loop (+ tick 1) found))))))
  (and=> (if (= to (+ from 1)) (list to) (call-rerunning from to changing-ticks))
         (lambda (ticks) (call-rerunning from to (watching ticks)))))

(define (changes-between from to read new most)
  "Return the changes, the latest first, by which READ went from what it gave in the world
of the tick FROM to the reading NEW in that of TO."
  (define (copy-at tick) (call-at tick (lambda () (copy-of (reading read)))))
  (define (unknown title)
    (list (make-change to (make-author #f title #f #f) (copy-at from) (copy-at to) #f)))
  (match (rerun-changes from to read most)
    (((? (lambda (value) (same? value new))) . changes) changes)
    (#f (unknown "a tick that cannot be run again"))
    (_ (unknown "code that has changed since"))))

(define (latest-changes read most)
  "Return the MOST latest changes to what the thunk READ gives, the latest first."
  (seal-edits!)
  (call-untimed
   (lambda ()
     (let loop ((to (%world-tick #f)) (new (reading read)) (found '()))
       (match (and (< (length found) most) (kept-before to))
         (#f (take found (min most (length found))))
         (from (let ((old (call-at from (lambda () (reading read)))))
                 (loop from old
                       (if (same? old new)
                           found
                           (append found
                                   (changes-between from to read new most)))))))))))

(define (field-reader entity owner field)
  "Return a thunk for FIELD of ENTITY's OWNER; with no FIELD, for whether it has that; and
with no OWNER, for whether it is alive."
  (when (and field (not (or (memq field (field-names owner))
                            (and (eq? field 'xy) (has-xy? (field-names owner))))))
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
