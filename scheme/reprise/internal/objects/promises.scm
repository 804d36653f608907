;;; Promises: Guile's own, those of SRFI 45 and R7RS, and streams.  Forcing one is no part
;;; of the world, so to kinds.scm they are opaque, and only a graph looks into them.
;;;
;;; The slots of one are ((thunk . THUNK)), ((value . VALUE)), or none for a stream's end.

(define-module (reprise internal objects promises)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module ((reprise internal tracking streams) #:select ()) ;for the site of its thunks
  #:export (promise-family
            promise-slots
            blank-promise
            fill-promise!))

;; Both libraries have a record around a record of a tag, and the value or the thunk.  These
;; are the names of their types.
(define families
  '((srfi-41 stream-promise stream-value) (srfi-45 promise value)))

(define (private family name)
  (module-ref (resolve-module (list 'srfi family)) name))

(define (promise-family object)
  "Return `guile', `srfi-41' or `srfi-45' if OBJECT is a promise, and otherwise #f."
  (cond ((promise? object) 'guile)
        ((record? object)
         (let ((type (struct-vtable object)))
           (or-map (match-lambda
                     ((family name _) (and (eq? (record-type-name type) name)
                                           (eq? type (private family name))
                                           family)))
                   families)))
        (else #f)))

(define (stream-end)
  (private 'srfi-41 '%stream-null))

(define (promise-slots promise)
  (match (if (promise? promise)
             (%promise-state promise)
             (let ((state (struct-ref promise 0)))
               (cons (eq? (struct-ref state 0) 'eager) (struct-ref state 1))))
    ((#f . thunk) `((thunk . ,thunk)))
    ((#t . value) (if (and (eq? (promise-family promise) 'srfi-41) (eq? value (stream-end)))
                      '()
                      `((value . ,value))))))

(define (blank-promise family)
  (match (assq family families)
    (#f (delay #f))
    ((_ name _) (make-struct/no-tail (private family name)))))

(define (fill-promise! promise slots)
  (define (fill! forced? content)
    (%touch! #f promise)
    (match (assq (promise-family promise) families)
      (#f (%set-promise-state! promise forced? content))
      ((family _ name)
       (struct-set! promise 0 (make-struct/no-tail (private family name)
                                                   (if forced? 'eager 'lazy) content)))))
  (match slots
    ((('thunk . thunk)) (fill! #f thunk))
    ((('value . value)) (fill! #t value))
    (() (fill! #t (stream-end)))))
