;;; The write barriers that are not primitives.  Each is called before a change, with its
;;; site, and tells engine/guile/barrier.c of the objects that will be written to.  They
;;; pass over arguments of the wrong type, for the change itself to refuse.

(define-module (reprise internal tracking barriers)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:autoload (reprise internal tracking goops) (touch-slot!)
  #:use-module (srfi srfi-1)
  #:export (with-barriers
            touch-random-state!
            record-field
            root-position))

(define (with-barriers procedure barriers site)
  "Return a procedure that calls BARRIERS, which are as in mutators.scm, and then
PROCEDURE."
  (define (call! barrier arguments)
    (define operand
      (match-lambda
        ('all arguments)
        (('quote value) value)
        (position (and (< position (length arguments)) (list-ref arguments position)))))
    (apply (module-ref this-module (car barrier)) site (map operand (cdr barrier))))
  (lambda arguments
    (for-each (lambda (barrier) (call! barrier arguments)) barriers)
    (apply procedure arguments)))

(define this-module (current-module))

(define (refuse-in-tick! site what)
  (when (writing-for-tick?)
    (fail "`~a': a change to ~a cannot be undone; keep this in a variable or a table, or \
make the change inside `outside-world'" (car site) what)))

(define (touch-deep! site arguments)
  "Touch all the data that ARGUMENTS hold, which are those of a procedure that is not
known."
  (define seen (make-hash-table))
  (define (visit! object)
    (when (and (data? object) (not (hashq-ref seen object)))
      (hashq-set! seen object #t)
      (%touch! site object)
      (cond ((pair? object) (visit! (car object)) (visit! (cdr object)))
            ((hash-table? object) (hash-for-each (lambda (_ value) (visit! value)) object))
            ((struct? object)
             (for-each (lambda (index) (visit! (struct-ref object index)))
                       (iota (length (record-type-fields (struct-vtable object))))))
            ((and (array? object) (eq? (array-type object) #t))
             (array-for-each visit! object)))))
  (define (data? object)
    (or (pair? object) (array? object) (hash-table? object)
        (and (record? object) (not (module? object)))))
  (for-each visit! arguments))

(define (touch-binding! site module name)
  (when (and (module? module) (symbol? name))
    (%touch-variable! site (module-variable module name))))

(define (touch-random-state! site state)
  (unless (eq? state %world-random-state)
    (%touch! site state)))

(define (root-position indices bounds offset steps)
  "Return where the element at INDICES of an array is in the vector that it shares."
  (fold (lambda (index bounds step position) (+ position (* (- index (car bounds)) step)))
        offset indices bounds steps))

(define (touch-array-element! site arguments)
  (match arguments
    (((? array? array) _ (? exact-integer? indices) ...)
     (let ((root (shared-array-root array))
           (position (root-position indices (array-shape array) (shared-array-offset array)
                                    (shared-array-increments array))))
       (%touch-elements! site root position 1 (element-bytes root))))
    (_ #t)))

(define (element-bytes vector)
  (case (array-type vector)
    ((u16 s16) 2)
    ((u32 s32 f32) 4)
    ((u64 s64 f64 c32) 8)
    ((c64) 16)
    (else 1)))

;;; Lists.

(define (touch-sequence! site sequence)
  (if (pair? sequence)
      (%touch-spine! site sequence)
      (%touch! site sequence)))

(define (touch-ends! site lists)
  "Touch the last pair of each of LISTS but the last."
  (when (pair? lists)
    (for-each (lambda (list) (when (pair? list) (%touch! site (last-pair list))))
              (drop-right lists 1))))

(define (touch-association! site alist key equality)
  (%touch! site ((vector-ref (vector sloppy-assq sloppy-assv sloppy-assoc) equality)
                 key alist)))

;; One of (ice-9 q) is a pair of its items and their last pair.
(define (touch-queue! site queue)
  (when (pair? queue)
    (%touch! site queue)
    (%touch! site (cdr queue))))

(define (touch-queue-items! site queue)
  (when (pair? queue)
    (%touch-spine! site (car queue))))

;;; The hash tables of SRFI 69 are records around Guile's, and those of R6RS around those.

(define (record-field record name)
  "Return the field NAME of RECORD, or #f if it is no record that has one."
  (and (record? record)
       (and=> (list-index (lambda (field) (eq? field name))
                          (record-type-fields (struct-vtable record)))
              (lambda (index) (struct-ref record index)))))

(define (touch-hashx-entry! site hash assoc table key removing?)
  (%touch-entry! site table key (cons hash assoc) removing?))

(define (touch-srfi-69-entry! site table key removing?)
  (when (record-field table 'real-table)
    (%touch! site table)
    (touch-hashx-entry! site (record-field table 'hash-function)
                        (record-field table 'associator) (record-field table 'real-table)
                        key removing?)))

(define (touch-r6rs-entry! site table key removing?)
  (touch-srfi-69-entry! site (record-field table 'wrapped-table) key removing?))
