;;; Native code that has been loaded: linking it to the definitions of the moment, and
;;; saying what it calls.  engine/guile/linked.c runs it.

(define-module (reprise internal compiler native)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal compiler c)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal world components)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (make-native
            native?
            native-kernel?
            native-obstacle
            native-text
            native-library
            native-improvement
            link-kernel
            link-routine
            callees-seen
            describe-calls))

(define-record-type <native>
  (%make-native obstacle variable improvement text guard points constants inputs sites
                components columns tallies)
  native?
  (obstacle native-obstacle)            ;#f for a kernel; for a system, why it is none
  (variable native-variable)            ;that has its library
  (improvement native-improvement)      ;a job that puts a better one there, or #f
  (text native-text)                    ;its C
  (guard native-guard)                  ;of its assumptions
  (points native-points)                ;of a script: those at which it can be resumed
  (constants native-constants)          ;these five are as `unit-items' gives them
  (inputs native-inputs)
  (sites native-sites)
  (components native-components)
  (columns native-columns)
  (tallies native-tallies))             ;a bytevector: see engine/guile/runtime.h

(define (native-kernel? native)
  (not (native-obstacle native)))

(define (native-library native)
  (variable-ref (native-variable native)))

(define (make-native obstacle variable unit guard points improvement)
  (let ((sites (unit-items unit 'site)))
    (%make-native obstacle variable improvement (unit-text unit) guard points
                  (map force (unit-items unit 'constant))
                  (unit-items unit 'input) sites (unit-items unit 'component)
                  (unit-items unit 'column)
                  (make-bytevector (* %tally-size (+ (length sites) 1)) 0))))

;;; Linking.  What that returns is good until a definition changes.

(define (checked-source input)
  "Return the source of INPUT.  A thunk gives nothing in particular in the place of an
error, which bytecode raises if it gets that far, or of a value of another type."
  (define (checked thunk)
    (let ((datum (thunk)))
      (when (within? (datum-type datum) (input-type input))
        datum)))
  (match (input-source input)
    ((? procedure? thunk)
     (lambda ()
       (with-exception-handler (const *unspecified*) (lambda () (checked thunk))
                               #:unwind? #t)))
    (source source)))

(define (link primitive native . arguments)
  (apply primitive (native-library native) (list->vector (native-constants native))
         (list->vector (map checked-source (native-inputs native)))
         (map schema-of (native-components native)) (native-guard native) arguments))

(define (link-kernel native query visit)
  "Return the kernel NATIVE, linked to run over QUERY.  VISIT gets the entities of the rows
that bail out."
  (link %link-kernel native (cons (query-with query) (query-without query))
        (map (match-lambda
               ((owner name _ use) (list (schema-of owner) name use)))
             (native-columns native))
        visit))

(define (link-routine native)
  (link %link-routine native (list->vector (map site-frames (native-sites native)))
        (native-tallies native) (native-points native)))

;;; Calls in place.

(define (tally-fields native index)
  (map (lambda (offset) (bytevector-u64-native-ref (native-tallies native) offset))
       (iota (/ %tally-size 8) (* index %tally-size) 8)))

(define (callees-seen native least)
  "Return the callees, as in callees.scm, of the sites that have made LEAST calls."
  (filter-map (lambda (site index)
                (match (site-callee site)
                  ((or ('rare _ source) (_ source))
                   (match (tally-fields native index)
                     ((calls _ _ . addresses)
                      (and source (>= calls least)
                           (cons source (take-while positive? addresses))))))
                  (#f #f)))
              (native-sites native) (iota (length (native-sites native)))))

(define (tally native index)
  "Return how many calls the tally at INDEX has counted, and about how long they took."
  (match (tally-fields native index)
    ((calls timed time . _) (cons calls (if (zero? timed) 0 (* time (/ calls timed)))))))

(define (calls-made native)
  "Return an alist from the callees of NATIVE's sites to their tallies.  Those of the rare
cases of primitives, and those inside the engine, are left out until they happen."
  (fold (lambda (site index calls)
          (match (cons (site-callee site) (tally native index))
            ((or (#f . _) (('rare . _) 0 . _)) calls)
            (((or ('rare . callee) callee) count . time)
             (match (or (assoc-ref calls callee) '(0 . 0))
               ((others . their-time)
                (assoc-set! calls callee (cons (+ count others) (+ time their-time))))))))
        '() (native-sites native) (iota (length (native-sites native)))))

(define (describe-calls native)
  "Return a line for each call that NATIVE makes in place, the dearest first."
  (define calls (reverse (calls-made native)))
  (define total
    (max 1 (cdr (tally native (length (native-sites native)))) (apply + (map cddr calls))))
  (map (match-lambda
         (((name source) count . time)
          (locate-message (if (zero? count)
                              (simple-format #f "`~a', not yet called" name)
                              (simple-format #f "`~a', ~a call~a, ~a% of the time"
                                             name count (if (= count 1) "" "s")
                                             (round (* 100 (/ time total)))))
                          (source->place source) #f)))
       (stable-sort calls (lambda (a b) (> (cddr a) (cddr b))))))
