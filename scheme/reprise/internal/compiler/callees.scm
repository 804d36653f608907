;;; The procedures that calls in place have been seen to reach, such as closures from a
;;; field.  When the caller is compiled again, it tests for each of them, and inlines it.
;;;
;;; A callee is known by the address of its bytecode, which Guile never frees; and a call by
;;; its source.  Callees are an alist from the second to lists of the first.

(define-module (reprise internal compiler callees)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base kept-trees)
  #:use-module ((reprise internal tracking trees) #:select (free-symbols))
  #:use-module (srfi srfi-1)
  #:use-module ((system vm debug) #:select (find-program-properties))
  #:export (current-callees
            callee-tree
            with-callees))

(define current-callees (make-parameter '()))

(define most-callees 16)                ;of one call

(define (callee-tree address)
  "Return the tree of the bytecode at ADDRESS, or #f.  If it has a free variable, that is
the environment of a closure (tracking/closures.scm)."
  (let* ((properties (find-program-properties address))
         (tree (kept->tree (assq-ref properties 'tree))))
    (and tree (<= (length (free-symbols tree)) (if (assq 'lifted properties) 1 0)) tree)))

(define (with-callees known seen)
  "Return the callees KNOWN with those SEEN that can be inlined: the same list if none is
new."
  (define (add source address known)
    (let ((others (or (assoc-ref known source) '())))
      (if (and (< (length others) most-callees) (not (memv address others))
               (callee-tree address))
          (acons source (append others (list address)) (alist-delete source known))
          known)))
  (fold (match-lambda*
          (((source . addresses) known)
           (fold (lambda (address known) (add source address known)) known addresses)))
        known seen))
