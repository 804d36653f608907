;;; Causes: the chain of repairs that led to an event or a violation.
;;;
;;; A cause is a list of links, the latest first, each (RULE REPAIR TICK).  It is empty for
;;; what the game did by itself, however often it does that.

(define-module (reprise internal rules causes)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (longest-chain
            exhausted?
            longest-cause
            make-deed
            index-deeds
            likeliest-cause
            failed-attempt))

(define longest-chain 8)

(define (exhausted? cause)
  "Return true if what CAUSE leads to is to get no repair."
  (>= (length cause) longest-chain))

(define (longest-cause causes)
  (fold (lambda (cause longest) (if (> (length cause) (length longest)) cause longest))
        '() causes))

;; A repair that has been made.
(define-record-type <deed>
  (make-deed cause subject arguments)
  deed?
  (cause deed-cause)                    ;which begins with the repair itself
  (subject deed-subject)                ;the entities of the match that asked for it
  (arguments deed-arguments))

(define-record-type <index>
  (make-index longest by-entity by-match)
  index?
  (longest index-longest)               ;of all the causes
  (by-entity index-by-entity)
  (by-match index-by-match))            ;by a rule and a subject

(define (index-deeds deeds)
  "Return an index of the causes of DEEDS, which are one tick's."
  (define by-entity (make-hash-table))
  (define by-match (make-hash-table))
  (define (keep! table key cause)
    (hash-set! table key (longest-cause (list (hash-ref table key '()) cause))))
  (for-each (lambda (deed)
              (let ((cause (deed-cause deed)))
                (keep! by-match (cons (caar cause) (deed-subject deed)) cause)
                (for-each (lambda (entity) (keep! by-entity entity cause))
                          (append (deed-subject deed)
                                  (filter exact-integer? (deed-arguments deed))))))
            deeds)
  (make-index (longest-cause (map deed-cause deeds)) by-entity by-match))

(define (likeliest-cause index entities)
  "Return the cause of the deed in INDEX that is likeliest to have changed ENTITIES."
  (let ((causes (filter-map (lambda (entity) (hash-ref (index-by-entity index) entity))
                            entities)))
    (if (null? causes) (index-longest index) (longest-cause causes))))

(define (failed-attempt index rule entities)
  "Return the cause of a deed in INDEX that RULE asked for about ENTITIES, or #f."
  (hash-ref (index-by-match index) (cons rule entities)))
