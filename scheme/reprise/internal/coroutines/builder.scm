;;; Gathering a program while its scripts are compiled: its stack map, its code, and what
;;; that calls where it cannot wait.

(define-module (reprise internal coroutines builder)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal coroutines calls)
  #:use-module (reprise internal coroutines programs)
  #:use-module (reprise internal coroutines stack-maps)
  #:use-module (reprise internal tracking trees)
  #:use-module (srfi srfi-1)
  #:export (make-builder
            builder-key
            builder-map
            builder-count
            builder-empty?
            user-source
            for-each-call
            add-point!
            has-call?
            add-plain-code!
            add-code!
            program-operands))

;; Its lists have the latest first.
(define-record-type <builder>
  (%make-builder key map namesakes count points sources calls locals plain-calls codes)
  builder?
  (key builder-key)
  (map builder-map)                      ;which the code can hold before it is filled in
  (namesakes builder-namesakes)          ;how many points have each name
  (count builder-count set-builder-count!) ;of the points
  (points builder-points set-builder-points!)
  (sources builder-sources set-builder-sources!)
  (calls builder-calls set-builder-calls!) ;their numbers
  (locals builder-locals set-builder-locals!) ;each paired with its number
  (plain-calls builder-plain-calls set-builder-plain-calls!)
  (codes builder-codes set-builder-codes!))

(define (make-builder key)
  (%make-builder key (make-stack-map '() '()) (make-hash-table) 0 '() '() '() '() '() '()))

(define (builder-empty? builder)
  (null? (builder-codes builder)))

(define (user-source tree)
  "Return where TREE is, as a vector, if that is in the user's code."
  (match (tree-il-src tree)
    ((and source #((? user-file?) _ _)) source)
    ((? pair? source)
     (and (user-file? (assq-ref source 'filename))
          (list->vector (map (lambda (key) (assq-ref source key))
                             '(filename line column)))))
    (_ #f)))

(define (for-each-call visit tree source)
  "Call VISIT on each call in TREE, which is at SOURCE, and on where the user has that."
  (tree-il-fold (lambda (tree sources)
                  (let ((source (or (user-source tree) (car sources))))
                    (when (call? tree)
                      (visit tree source))
                    (cons source sources)))
                (lambda (_ sources) (cdr sources))
                (list source) tree))

(define (local-number builder local)
  (or (assq-ref (builder-locals builder) local)
      (let ((number (match (builder-locals builder) (() 0) (((_ . last) . _) (+ last 1)))))
        (set-builder-locals! builder (acons local number (builder-locals builder)))
        number)))

(define (next-label! builder name)
  (let ((count (+ (hashq-ref (builder-namesakes builder) name 0) 1)))
    (hashq-set! (builder-namesakes builder) name count)
    (%mix count name)))

(define* (add-point! builder source role name hash
                     #:optional procedure (targets '()) (locals '()) (operands '()))
  "Add a point, as `make-point' takes it but with LOCALS themselves, and return its number."
  (let ((number (builder-count builder)))
    (set-builder-points!
     builder (cons (make-point role name hash procedure targets
                              (map-in-order (lambda (it) (local-number builder it)) locals)
                              (and (not (eq? role 'landmark)) (next-label! builder name))
                              operands)
                  (builder-points builder)))
    (set-builder-sources! builder (cons source (builder-sources builder)))
    (when (memq role '(call tail-call))
      (set-builder-calls! builder (cons number (builder-calls builder))))
    (set-builder-count! builder (+ number 1))
    number))

(define (has-call? builder from to)
  (match (find (lambda (number) (< number to)) (builder-calls builder))
    (#f #f)
    (number (>= number from))))

(define (add-plain-code! builder tree source taker)
  "Note that a script has TREE at SOURCE, in which it could not be resumed.  TAKER is as for
`refuse-wait'."
  (for-each-call
   (lambda (call source)
     (match call
       ((= wait-name (? symbol? name))
        (refuse-wait name source taker))
       (($ <call> _ (and (not (? library-name))
                         (or ($ <toplevel-ref> _ module name)
                             ($ <module-ref> _ module name))))
        (set-builder-plain-calls! builder (cons (list module name source taker)
                                                (builder-plain-calls builder))))
       (_ #t)))
   tree source))

(define (add-code! builder entry code)
  (set-builder-codes! builder (acons entry code (builder-codes builder))))

(define (program-operands builder)
  "Finish the program of BUILDER, and return the operands of `make-program' for it."
  (let ((map (builder-map builder))
        (finished (make-stack-map (reverse (builder-points builder))
                                  (reverse (map car (builder-locals builder))))))
    (set-car! map (car finished))
    (set-cdr! map (cdr finished)))
  (append (map constant
               (list (builder-key builder) (builder-map builder)
                     (list->vector (reverse (builder-sources builder)))
                     (reverse (builder-plain-calls builder))
                     (map car (builder-codes builder))))
          (map (match-lambda
                 ((_ . code)
                  (call #f (make-module-ref #f '(reprise internal base kept-trees) 'kept #f)
                        code)))
               (builder-codes builder))))
