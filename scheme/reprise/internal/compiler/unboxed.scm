;;; The unboxed tier: compiling a system to a bytecode loop that reads its fields straight
;;; from their columns and keeps floats unboxed, and running that loop.

(define-module (reprise internal compiler unboxed)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal base moves)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler bytecode)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal compiler typing)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal tracking pass)
  #:use-module (reprise internal world components)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (compile-unboxed
            unboxed?
            unboxed-writes?
            unboxed-runner))

(define-record-type <unboxed>
  (make-unboxed loop procedure)
  unboxed?
  (loop unboxed-loop)
  (procedure unboxed-procedure))

(define (compile-unboxed code roles)
  "Compile the system with CODE, whose terms have ROLES.  Return its unboxed bytecode, and
the assumptions behind that.  Any thread may call this."
  (if (has-sites? (make-call #f (code-tree code) '()) (code-module code))
      (values "it makes a closure that may be stored" (make-assumptions))
      (let* ((loop (type-loop code roles))
             (age (code-age (code-value code)))
             (make-procedure (note-code! (compile-loop loop code) age)))
        (values (make-unboxed loop (apply make-procedure (code-owners code)))
                (loop-assumptions loop)))))

(define (unboxed-writes? unboxed)
  (any field-written? (loop-fields (unboxed-loop unboxed))))

(define (pack numbers)
  (let ((doubles (make-bytevector (* 8 (length numbers)))))
    (fold (lambda (number offset)
            (bytevector-ieee-double-native-set! doubles offset
                                                (match number (#t 1) (#f 0) (_ number)))
            (+ offset 8))
          0 numbers)
    doubles))

(define (unchanged-test variables)
  "Return a thunk that is true while VARIABLES have the values that they have now."
  (let ((assumptions (make-assumptions)))
    (for-each (lambda (variable)
                (assume-value! assumptions variable (variable-ref variable)))
              variables)
    (lambda () (values-hold? assumptions))))

(define (unboxed-runner unboxed query generic)
  "Return a thunk that runs UNBOXED over QUERY, for as long as no component is redefined.
GENERIC is the system's procedure of an entity."
  (define loop (unboxed-loop unboxed))
  (define procedure (unboxed-procedure unboxed))
  (define fields
    (map (lambda (field)
           (list (schema-of (field-owner field)) (field-name field) (field-written? field)))
         (loop-fields loop)))
  (lambda ()
    (let* ((numbers (map argument-value (loop-arguments loop)))
           (doubles (pack numbers))
           (boxed (list->vector numbers))
           (unchanged? (unchanged-test (loop-watched loop))))
      (%for-each-span (query-with query) (query-without query) fields
                      (loop-self-contained? loop)
                      (lambda (rows columns)
                        (procedure rows columns boxed doubles unchanged? generic))))))
