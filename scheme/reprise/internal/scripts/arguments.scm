;;; Giving a call that is under way the arguments that an edit has changed.
;;;
;;; This follows migration.scm, and goes through a suspension from the outermost frame in.
;;; An operand that has been edited is worked out by its formula (coroutines/formulas.scm),
;;; and so in turn is each local and each operand that came of a value that has changed.
;;; What cannot be worked out, or has moved on since it was made, is kept, with a warning.
;;; The list of a `for-each' and the first values of a named `let' count as operands.

(define-module (reprise internal scripts arguments)
  #:use-module (ice-9 control)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal coroutines programs)
  #:use-module (reprise internal coroutines signatures)
  #:use-module (reprise internal coroutines stack-maps)
  #:use-module (reprise internal coroutines suspensions)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal scripts changes)
  #:use-module (srfi srfi-1)
  #:export (update-arguments))

;; A local in a frame.  A scope is an alist from the entries of procedures to the slots of
;; their frames, the innermost frame first.
(define-record-type <slot>
  (make-slot local old new)
  slot?
  (local slot-local)
  (old slot-old)                        ;these two are stored values
  (new slot-new set-slot-new!))

(define (find-slot scope entry number)
  (and=> (assv-ref scope entry) (lambda (slots) (list-ref slots number))))

(define (slot-changed? slot)
  (and slot (not (eq? (slot-old slot) (slot-new slot)))))

;;; Formulas.

(define (uses-changed? formula scope)
  (match formula
    (('local entry number)
     (match (find-slot scope entry number)
       (($ <slot> (= local-origin ('value formula)) ('unset)) (uses-changed? formula scope))
       (slot (slot-changed? slot))))
    (((or 'quote 'global) . _) #f)
    ((_ . formulas) (any (lambda (formula) (uses-changed? formula scope)) formulas))))

(define (work-out formula scope stored-in)
  "Return a list of the value of FORMULA, or #f.  STORED-IN gives the value of a slot."
  (let/ec return
    (define value-of
      (match-lambda
        (('quote datum) datum)
        (('local entry number)
         (let ((slot (or (find-slot scope entry number) (return #f))))
           (match (cons (stored-in slot) (local-origin (slot-local slot)))
             ((('unset) 'value formula) (value-of formula)) ;the edit has added it
             ((('unset) . _) (return #f))
             ((stored . _) (load-value stored)))))
        (('global module name) (module-ref (resolve-module module #f #:ensure #f) name))
        (('if test then else) (value-of (if (value-of test) then else)))
        (((and kind (or 'call 'part)) (= value-of operator) . operands)
         (if (or (eq? kind 'call) (handle-of? 'component operator)
                 (handle-of? 'resource operator))
             (apply operator (map value-of operands))
             (return #f)))
        (_ (return #f))))
    ;; The script meets such an error itself, if it is started again.
    (false-if-exception (list (value-of formula)))))

(define (fixed? formula)
  "Return true if FORMULA still has the value that it had when the script met it."
  (match formula
    (((or 'quote 'local) . _) #t)
    (('call (_ _ (not (or 'vector-ref 'named))) . operands) (every fixed? operands))
    (_ #f)))

(define most-compared 10000)

(define (alike? a b)
  "Do as `equal?' for what a formula makes, but end even if A and B are circular."
  (define left most-compared)
  (let compare ((a a) (b b))
    (set! left (- left 1))
    (cond ((eqv? a b) #t)
          ((< left 0) #f)
          ((and (pair? a) (pair? b))
           (and (compare (car a) (car b)) (compare (cdr a) (cdr b))))
          ((and (vector? a) (vector? b)) (compare (vector->list a) (vector->list b)))
          ((and (string? a) (string? b)) (string=? a b))
          (else (and (%part? a) (%part? b))))))

;;; One slot.  These return false if it has to keep its value.  NOW and BEFORE are from
;;; `work-out'.

(define (slot-value slot) (load-value (slot-old slot)))

(define (store! slot now)
  (match now
    (#f #f)
    ((value)
     (or (eqv? value (slot-value slot))
         (let/ec return
           (set-slot-new! slot (store-value value (lambda (_) (return #f))))
           #t)))))

(define (replace! slot before now)
  (and before (alike? (car before) (slot-value slot)) (store! slot now)))

(define (replace-rest! slot before now)
  "Have SLOT, which has what is left of the list BEFORE, go on as far into the list NOW."
  (match (list (slot-value slot) before now)
    (((and left (current . _)) ((? list? old)) ((? list? new)))
     (let ((done (- (length old) (length left))))
       (and (>= done 0)
            (alike? (drop old done) left)
            (store! slot
                    (list (if (< done (length new)) (drop new done) (list current)))))))
    (_ #f)))

;;; Locals.

(define (former-origin local point old-point change)
  "Return the origin that the loop variable LOCAL of POINT had, if that has been edited."
  (define (origins stack-map point)
    (filter-map (lambda (other)
                  (match (local-origin other)
                    ((and origin (_ _ _))
                     (and (eq? (local-name other) (local-name local)) origin))
                    (_ #f)))
                (point-locals stack-map point)))
  (define (same-code? a b) (eqv? (third a) (third b)))
  (and old-point
       (let ((old (origins (change-old change) old-point)))
         (and (not (member (local-origin local) old same-code?))
              (find (lambda (origin)
                      (not (member origin (origins (change-new change) point) same-code?)))
                    old)))))

(define (update-local! slot scope former-origin)
  "Bring SLOT, which is no parameter, up to date; or return words for what it has kept."
  (define local (slot-local slot))
  (match (and (not (equal? (slot-old slot) '(unset))) (local-origin local))
    (#f #f)
    (('value (and formula ('closure . _)))
     (when (uses-changed? formula scope)
       (set-slot-new! slot '(unset)))   ;for the script to make it again
     #f)
    ((kind formula . _)
     (let ((former (and (not (eq? kind 'value)) (former-origin local))))
       (define (before)
         (if former
             (work-out (second former) '() slot-old)
             (work-out formula scope slot-old)))
       (define (update! replace!)
         (replace! slot (before) (work-out formula scope slot-new)))
       (and (or former (uses-changed? formula scope))
            (not (update! (if (eq? kind 'list) replace-rest! replace!)))
            (match kind
              ('list "the loop that is under way keeps its old list")
              ('first #f)               ;a loop's variable is meant to move on
              (_ (simple-format #f "~a keeps the value that came of the old arguments"
                                (if (local-written? local)
                                    (simple-format #f "`~a'" (local-name local))
                                    "an unfinished expression")))))))))

;;; Parameters.  An operand is a pair of its hash and its formula.

(define (operands->formula kind operands)
  (match (cons kind operands)
    (('rest . _) `(call (global (guile) list) ,@(map cdr operands)))
    ((_) '(unknown))                    ;it has its default
    ((_ (_ . formula)) formula)))

(define (update-parameters! slots signature operands old-operands scope)
  "Bring the first of SLOTS up to date with OPERANDS, which were OLD-OPERANDS, in the SCOPE
of their caller.  Return words for what is kept, or #f.  SIGNATURE is #f if it is unknown."
  (define (shared-out operands)
    (and signature
         (by-parameter signature operands
                       (match-lambda ((_ 'quote (? keyword? keyword)) keyword) (_ #f)))))
  (define (same-code? a b) (equal? (map car a) (map car b)))
  (define (update! slot kind new old)
    (let ((formula (operands->formula kind new))
          (edited? (if old
                       (not (same-code? new old))
                       (not (every (lambda (it) (assv (car it) old-operands)) new)))))
      ;; A script that has called itself, to loop, may have another value by now.
      (define before
        (match (and old (if edited? (operands->formula kind old) formula))
          ((? fixed? formula) (work-out formula (if edited? '() scope) slot-old))
          (_ #f)))
      (or (not (or edited? (uses-changed? formula scope)))
          (replace! slot (or before (list (slot-value slot)))
                    (work-out formula scope slot-new)))))
  (define (name-of slot) (simple-format #f "`~a'" (local-name (slot-local slot))))
  (and (or (not (same-code? operands old-operands))
           (any (lambda (operand) (uses-changed? (cdr operand) scope)) operands))
       (match (shared-out operands)
         (#f "arguments")
         (new (match (filter-map (lambda (slot . rest)
                                   (and (not (apply update! slot rest)) (name-of slot)))
                                 slots signature new
                                 (or (shared-out old-operands) (map (const #f) new)))
                (() #f)
                (names (string-join names " and ")))))))

(define (signature-of call key stack-map)
  "Return the signature of what the point CALL has called, whose program has KEY."
  (match (point-targets call)
    ((entry) (map (const 'required) (point-locals stack-map (map-point stack-map entry))))
    (() (and (not (eq? (point-name call) 'apply-script))
             (and=> (and (symbol? key) (lookup-value key 'script)) script-signature)))))

;;; A whole script.

(define (update-arguments suspension change-of warn)
  "Return SUSPENSION, which has just been migrated, with today's arguments.  CHANGE-OF is as
for `migrate'.  For each value that is kept, call WARN on the key of a program, the number
of a point in it, words, and the key of the program to start again."
  (define (update suspension outer take-arguments!)
    (match suspension
      ((((key label . stored) . frames) awaited)
       (let* ((program (find-program key))
              (stack-map (program-map program))
              (number (program-point program label))
              (point (map-point stack-map number))
              (change (change-of key))
              (old (and change (former-point change number)))
              (slots (map make-slot (point-locals stack-map point) stored stored))
              (scope (acons (point-procedure point) slots
                            (if (program-code program (point-procedure point)) '() outer))))
         (define (pass-arguments! callee callee-slots)
           (and=> (update-parameters! callee-slots (signature-of point callee stack-map)
                                      (point-operands point)
                                      (or (and old (point-operands old))
                                          (point-operands point))
                                      scope)
                  (lambda (what)
                    (warn key number
                          (simple-format #f "the call of `~a' that is under way keeps its \
old ~a" (if (pair? (point-targets point)) (point-name point) callee) what)
                          callee))))
         (define (former local) (former-origin local point old change))
         (define (update-rest)
           (match (list frames awaited)
             ((() ('wait-for . _))      ;whose key may be of an old value
              (if (any (lambda (operand) (uses-changed? (cdr operand) scope))
                       (point-operands point))
                  call-again
                  (list frames awaited)))
             (rest (update rest scope pass-arguments!))))
         (take-arguments! key slots)
         (for-each (lambda (slot)
                     (and=> (update-local! slot scope former)
                            (lambda (text) (warn key number text key))))
                   slots)
         (with-frame (cons* key label (map slot-new slots)) (update-rest))))
      ((() ((and kind (or 'race 'together)) . branches))
       `(() (,kind ,@(map-in-order (lambda (branch) (update branch outer noop)) branches))))
      (_ suspension)))
  (update suspension '() noop))
