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

(define (likeliest-cause deeds entities)
  "Return the cause of that among DEEDS which is likeliest to have changed ENTITIES."
  (define (concerned? deed)
    (any (lambda (entity) (or (memv entity (deed-arguments deed)) (memv entity (deed-subject deed))))
         entities))
  (let ((concerned (filter concerned? deeds)))
    (longest-cause (map deed-cause (if (null? concerned) deeds concerned)))))

(define (failed-attempt deeds rule entities)
  "Return the cause of one of DEEDS that RULE asked for about ENTITIES, or #f."
  (and=> (find (lambda (deed)
                 (and (eq? (caar (deed-cause deed)) rule) (equal? (deed-subject deed) entities)))
               deeds)
         deed-cause))
