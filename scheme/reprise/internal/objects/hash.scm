;;; The hash of the world's Scheme objects: those that it holds, and the variables and
;;; objects of the code's that differ from how they began.  It is the same in any process.
;;;
;;; Records, tables and the like are told apart by identity.  Lists, vectors and strings
;;; count only by what they hold, since a compiler may or may not share its literals.

(define-module (reprise internal objects hash)
  #:use-module (ice-9 match)
  #:use-module (ice-9 q)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal objects kinds)
  #:use-module (reprise internal objects paths)
  #:use-module (reprise internal tracking variables)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (objects-hash))

;; `procedure-name' parses the procedure's ELF image, which is too slow for every tick.
(define procedure-names (make-weak-key-hash-table))

(define (remembered-name procedure)
  (car (or (hashq-ref procedure-names procedure)
           (hashq-set! procedure-names procedure (list (procedure-name procedure))))))

(define (opaque-name object)
  (cond ((handle? object) (handle-name object))
        ((procedure? object) (remembered-name object))
        (else (unspecified? object))))

(define (shape-name shape)
  "Return the part of SHAPE that does not depend on how its object came about."
  (match shape
    (('closure owner index _) (list owner index))
    (((or 'record 'struct 'instance) (_ name)) name)
    (('table . _) 'table)
    (_ shape)))

(define (changed-variables)
  (sort (filter (lambda (global)
                  (let ((variable (global-variable global)))
                    (and (%changed? variable)
                         (variable-bound? variable)
                         (not (eqv? (variable-ref variable) (%initial-value variable))))))
                (user-variables))
        (lambda (a b)
          (< (%mix 0 (global-key a)) (%mix 0 (global-key b))))))

(define (path-hash entry)
  (let loop ((entry entry) (hash 0))
    (if entry (loop (entry-parent entry) (%mix hash (entry-edge entry))) hash)))

(define* (objects-hash #:optional (limit +inf.0))
  "Return the hash, or #f if the world has no objects; and the number of parts that it is
of.  Throw `too-many-objects' if they, or the code's, are more than LIMIT."
  (define known (make-hash-table))      ;object → its hash, or its number
  (define waiting (make-q))
  (define numbered 0)
  (define parts 0)
  (define total #f)
  (define (count! more)
    (set! parts (+ parts more))
    (when (> parts limit)
      (throw 'too-many-objects)))
  (define (add! piece)
    (set! total (%mix (or total 0) piece)))
  (define (contents-hash object shape)
    (when (eq? (car shape) 'vector)
      (count! (second shape)))
    (match (object-contents object shape)
      ((? list? slots)
       (count! (if (eq? (car shape) 'vector) 1 (+ 1 (length slots))))
       (fold (lambda (slot hash)
               (let ((edge (if (eq? (car shape) 'table) (hash-of (car slot)) (car slot))))
                 (%mix (%mix hash edge) (hash-of (cdr slot)))))
             (%mix 0 (shape-name shape))
             (if (eq? (car shape) 'record) (filter cdr slots) slots))) ;as a new field is #f
      ((? string? text) (count! 1) (%mix 1 (string->utf8 text)))
      (data (count! (+ 1 (if (bytevector? data) (ash (bytevector-length data) -8) 0)))
            (%mix (%mix 0 shape) data))))
  (define (list-hash pair)              ;which may be too long to recur on
    (let down ((rest pair) (spine '()))
      (cond ((and (pair? rest) (not (hashq-ref known rest)))
             (hashq-set! known rest 0)
             (count! 1)
             (down (cdr rest) (cons rest spine)))
            (else (fold (lambda (pair hash)
                          (hashq-set! known pair (%mix hash (hash-of (car pair)))))
                        (hash-of rest) spine)))))
  (define (hash-of object)
    (cond ((scalar? object) (%mix 2 object))
          ((hashq-ref known object))
          ((pair? object) (list-hash object))
          (else (match (object-shape object)
                  (#f (%mix 3 (opaque-name object)))
                  ((and shape ((or 'vector 'string 'bytes 'bits 'char-set 'array 'closure
                                   'part) . _))
                   (hashq-set! known object 0) ;for a cycle
                   (hashq-set! known object (contents-hash object shape)))
                  (shape (enq! waiting (cons object shape))
                         (set! numbered (+ numbered 1))
                         (hashq-set! known object numbered))))))
  (define (add-object! object)
    (add! (hash-of object))
    (until-empty))
  (define (until-empty)
    (unless (q-empty? waiting)
      (match (deq! waiting) ((object . shape) (add! (contents-hash object shape))))
      (until-empty)))

  (for-each add-object! (%held-objects))
  (when (> (%region-count) 0)
    (for-each (lambda (global)
                (add! (global-key global))
                (add-object! (variable-ref (global-variable global))))
              (changed-variables))
    (for-each (lambda (entry)
                (when (and (entry-parent entry)
                           (not (hashq-ref known (entry-object entry)))
                           (differs-from-code? entry))
                  (add! (path-hash entry))
                  (add-object! (entry-object entry))))
              (changed-entries (code-index (* 5 limit)))))
  (values total parts))
