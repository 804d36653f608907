;;; Native code that has been loaded: linking it to the definitions of the moment, running
;;; it, and saying what it calls.

(define-module (reprise internal compiler native)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler c)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal world components)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (make-native
            native?
            native-kernel?
            native-obstacle
            native-text
            link-kernel
            link-routine
            describe-calls))

(define-record-type <native>
  (%make-native obstacle library text constants inputs sites components columns tallies)
  native?
  (obstacle native-obstacle)            ;text that says why it is no kernel, or #f
  (library native-library)
  (text native-text)                    ;its C
  (constants native-constants)          ;these five are as `unit-items' gives them
  (inputs native-inputs)
  (sites native-sites)
  (components native-components)
  (columns native-columns)
  (tallies native-tallies))             ;a bytevector: see engine/guile/runtime.h

(define tally-size 24)

(define (native-kernel? native)
  (not (native-obstacle native)))

(define (make-native obstacle library unit)
  (let ((sites (unit-items unit 'site)))
    (%make-native obstacle library (unit-text unit) (map force (unit-items unit 'constant))
                  (unit-items unit 'input) sites (unit-items unit 'component)
                  (unit-items unit 'column)
                  (make-bytevector (* tally-size (+ (length sites) 1)) 0))))

;;; Linking.  What that returns is good until a definition changes.

(define (inputs-getter native)
  "Return a thunk for a new vector of NATIVE's inputs, or for #f if they do not fit it."
  (define inputs (native-inputs native))
  (define count (length inputs))
  (lambda ()
    (let ((vector (make-vector count #f)))
      (let next ((inputs inputs) (index 0))
        (match inputs
          (() vector)
          ((input . rest)
           (let ((datum ((input-thunk input))))
             (vector-set! vector index datum)
             (and (within? (datum-type datum) (input-type input))
                  (next rest (+ index 1))))))))))

(define (link-kernel native query holds? visit)
  "Return a thunk that runs the kernel NATIVE over QUERY.  VISIT gets the entities of the
rows that bail out, and of all that are left once the thunk HOLDS? is false.  The thunk
returns the number of rows, and of those that VISIT got."
  (define kernel
    (%link-kernel (native-library native) (query-with query) (query-without query)
                  (map (match-lambda
                         ((owner name _ written?) (list (schema-of owner) name written?)))
                       (native-columns native))
                  (map schema-of (native-components native))))
  (define constants (list->vector (native-constants native)))
  (define get-inputs (inputs-getter native))
  (define (give-up exception) #f)       ;bytecode raises it, if it gets that far
  (define (inputs-if-any)
    (and (holds?) (with-exception-handler give-up get-inputs #:unwind? #t)))
  (lambda () (%run-kernel kernel constants inputs-if-any visit)))

(define (link-routine native otherwise)
  "Return a thunk that runs the routine NATIVE, or if it cannot, the thunk OTHERWISE."
  (define routine
    (%link-routine (native-library native) (list->vector (native-constants native))
                   (map schema-of (native-components native)) (native-tallies native)))
  (define sites (list->vector (map site-frames (native-sites native))))
  (define get-inputs (inputs-getter native))
  (lambda ()
    (match (get-inputs)
      (#f (otherwise))
      (inputs (%run-routine sites (make-bytevector %trace-size 0) routine inputs)))))

;;; Calls in place.

(define (tally native index)
  "Return how many calls the tally at INDEX has counted, and about how long they took."
  (define (field number)
    (bytevector-u64-native-ref (native-tallies native)
                               (+ (* index tally-size) (* 8 number))))
  (cons (field 0) (if (zero? (field 1)) 0 (* (field 2) (/ (field 0) (field 1))))))

(define (calls-made native)
  "Return an alist from the callees of NATIVE's sites to their tallies.  Those of the rare
cases of primitives are left out until they happen."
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
