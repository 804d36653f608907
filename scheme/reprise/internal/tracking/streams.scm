;;; What the user's code gets in place of Guile's procedures that make streams.  The thunks
;;; in Guile's own streams have no sites, and so could not be saved.  Here each is a closure
;;; of one site, which holds the name of a producer and its arguments.

(define-module (reprise internal tracking streams)
  #:use-module (ice-9 match)
  #:use-module ((reprise internal tracking substitutes) #:select (closure-maker))
  #:use-module ((srfi srfi-1) #:select (any circular-list))
  #:autoload (srfi srfi-41) (stream? stream-car stream-cdr stream-null stream-null?)
  #:export (list->stream
            make-stream
            stream-append
            stream-concat
            stream-constant
            stream-drop-while
            stream-filter
            stream-from
            stream-iterate
            stream-map
            stream-range
            stream-reverse
            stream-scan
            stream-take
            stream-take-while
            stream-unfold
            stream-zip
            vector->stream))

(define (promise tag content)
  ((@@ (srfi srfi-41) make-stream-promise)
   ((@@ (srfi srfi-41) make-stream-value) tag content)))

(define (eager value)
  (promise 'eager value))

(define (pair head tail)
  "Return the stream of the promise HEAD, and then of the stream TAIL."
  (eager ((@@ (srfi srfi-41) make-stream-pare) head tail)))

;;; Producers.  A call of one returns at once, with a promise of what its body promises.
;;; Recordings hold their names.

(define producers (make-hash-table))

(define make-thunk
  (closure-maker 'stream
                 (lambda (environment)
                   (lambda ()
                     (match (vector-ref environment 1)
                       ((name . arguments)
                        (apply (hashq-ref producers name) arguments)))))))

(define-syntax-rule (define-producer (name argument ...) body)
  (begin (hashq-set! producers 'name (lambda (argument ...) body))
         (define (name argument ...)
           (promise 'lazy (make-thunk (list 'name argument ...))))))

(define-producer (head-of stream) (eager (stream-car stream)))
(define-producer (result-of procedure argument) (eager (procedure argument)))
(define-producer (result-of-heads procedure streams)
  (eager (apply (or procedure list) (map stream-car streams))))

(define-producer (listed items)
  (if (null? items) stream-null (pair (eager (car items)) (listed (cdr items)))))

(define-producer (elements vector index)
  (if (= index (vector-length vector))
      stream-null
      (pair (eager (vector-ref vector index)) (elements vector (+ index 1)))))

(define-producer (generated next state)
  (match (next state)
    ((item . state) (pair (eager item) (generated next state)))
    (_ stream-null)))

(define-producer (counted first step past)
  (if (or (not past) (if (< 0 step) (< first past) (> first past)))
      (pair (eager first) (counted (+ first step) step past))
      stream-null))

(define-producer (iterated next base) (pair (eager base) (iterated-after next base)))
(define-producer (iterated-after next base) (iterated next (next base)))

(define-producer (unfolded mapper more? next base)
  (if (more? base)
      (pair (result-of mapper base) (unfolded-after mapper more? next base))
      stream-null))
(define-producer (unfolded-after mapper more? next base)
  (unfolded mapper more? next (next base)))

(define-producer (mapped procedure streams)
  (if (any stream-null? streams)
      stream-null
      (pair (result-of-heads procedure streams)
            (mapped procedure (map stream-cdr streams)))))

(define-producer (scanned combine base stream)
  (pair (eager base)
        (if (stream-null? stream) stream-null (scanned-after combine base stream))))
(define-producer (scanned-after combine base stream)
  (scanned combine (combine base (stream-car stream)) (stream-cdr stream)))

(define-producer (filtered keep? stream)
  (cond ((stream-null? stream) stream-null)
        ((keep? (stream-car stream))
         (pair (head-of stream) (filtered keep? (stream-cdr stream))))
        (else (filtered keep? (stream-cdr stream)))))

(define-producer (taken count stream)
  (if (or (zero? count) (stream-null? stream))
      stream-null
      (pair (head-of stream) (taken (- count 1) (stream-cdr stream)))))

(define-producer (taken-while keep? stream)
  (if (or (stream-null? stream) (not (keep? (stream-car stream))))
      stream-null
      (pair (head-of stream) (taken-while keep? (stream-cdr stream)))))

(define-producer (dropped-while drop? stream)
  (if (or (stream-null? stream) (not (drop? (stream-car stream))))
      stream
      (dropped-while drop? (stream-cdr stream))))

(define-producer (reversed stream done)
  (if (stream-null? stream)
      done
      (reversed (stream-cdr stream) (pair (head-of stream) done))))

(define-producer (joined stream streams)
  (cond ((not (stream-null? stream))
         (pair (head-of stream) (joined (stream-cdr stream) streams)))
        ((stream-null? streams) stream-null)
        ((stream? (stream-car streams)) (joined (stream-car streams) (stream-cdr streams)))
        (else ((@ (srfi srfi-41) stream-concat) streams)))) ;for its error

;;; The substitutes.  Each calls Guile's own first, which only checks the arguments.

(define-syntax-rule (define-substitute (name . formals) body)
  (define (name . arguments)
    (apply (@ (srfi srfi-41) name) arguments)
    (apply (lambda* formals body) arguments)))

(define-substitute (list->stream items) (listed items))
(define-substitute (stream-append . streams) (joined stream-null (listed streams)))
(define-substitute (stream-concat streams) (joined stream-null streams))
(define-substitute (stream-constant . items)
  (if (null? items) stream-null (listed (apply circular-list items))))
(define-substitute (stream-drop-while drop? stream) (dropped-while drop? stream))
(define-substitute (stream-filter keep? stream) (filtered keep? stream))
(define-substitute (stream-from first #:optional (step 1)) (counted first step #f))
(define-substitute (stream-iterate next base) (iterated next base))
(define-substitute (stream-map procedure . streams) (mapped procedure streams))
(define-substitute (stream-range first past #:optional step)
  (counted first (or step (if (< first past) 1 -1)) past))
(define-substitute (stream-reverse stream) (reversed stream stream-null))
(define-substitute (stream-scan combine base stream) (scanned combine base stream))
(define-substitute (stream-take count stream) (taken count stream))
(define-substitute (stream-take-while keep? stream) (taken-while keep? stream))
(define-substitute (stream-unfold mapper more? next base) (unfolded mapper more? next base))
(define-substitute (stream-zip . streams) (mapped #f streams))

(define (make-stream next state) (generated next state))
(define (vector->stream vector) (elements vector 0))
