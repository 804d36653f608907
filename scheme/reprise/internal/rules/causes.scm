;;; Causes: the chain of repairs that led to an event or a violation.  Its length is how
;;; loops of repairs are noticed and cut off.
;;;
;;; A cause is a list of (RULE REPAIR TICK), the latest first.  It is empty for what the
;;; game did by itself, however often it does that.

(define-module (reprise internal rules causes)
  #:use-module (reprise internal base record-types)
  #:use-module (srfi srfi-1)
  #:export (longest-chain
            exhausted?
            longest-cause
            make-applied-repair
            index-repairs
            likeliest-cause
            failed-attempt))

(define longest-chain 8)

(define (exhausted? cause)
  "Return true if CAUSE is so long that what it leads to gets no repair."
  (>= (length cause) longest-chain))

(define (longest-cause causes)
  (fold (lambda (cause longest) (if (> (length cause) (length longest)) cause longest))
        '() causes))

;; A repair that has been made.
(define-record-type <applied-repair>
  (make-applied-repair cause subject arguments)
  applied-repair?
  (cause applied-cause)                 ;which begins with the repair itself
  (subject applied-subject)             ;the entities of the match that asked for it
  (arguments applied-arguments))

(define-record-type <index>
  (make-index longest by-entity by-match)
  index?
  (longest index-longest)               ;of all the causes
  (by-entity index-by-entity)
  (by-match index-by-match))            ;by a rule and a subject

(define (index-repairs repairs)
  "Return an index of the causes of REPAIRS, the applied repairs of one tick."
  (define by-entity (make-hash-table))
  (define by-match (make-hash-table))
  (define (keep! table key cause)
    (hash-set! table key (longest-cause (list (hash-ref table key '()) cause))))
  (for-each (lambda (applied)
              (let ((cause (applied-cause applied)))
                (keep! by-match (cons (caar cause) (applied-subject applied)) cause)
                (for-each (lambda (entity) (keep! by-entity entity cause))
                          (append (applied-subject applied)
                                  (filter exact-integer? (applied-arguments applied))))))
            repairs)
  (make-index (longest-cause (map applied-cause repairs)) by-entity by-match))

(define (likeliest-cause index entities)
  "Return the cause of the repair in INDEX that is likeliest to have changed ENTITIES."
  (let ((causes (filter-map (lambda (entity) (hash-ref (index-by-entity index) entity))
                            entities)))
    (if (null? causes) (index-longest index) (longest-cause causes))))

(define (failed-attempt index rule entities)
  "Return the cause of a repair in INDEX that RULE asked for about ENTITIES, or #f."
  (hash-ref (index-by-match index) (cons rule entities)))
