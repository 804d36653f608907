;;; Deciding how each local procedure of a script is resumed.
;;;
;;;   label        Every call of it is a tail call of the `letrec' that binds it, as in most
;;;                loops.  It is part of the code around it, and has no frame of its own.
;;;   subroutine   It is called otherwise, and so has its own frames.
;;;   plain        It cannot wait: it calls nothing that may, it has optional parameters, or
;;;                something that cannot wait calls it.
;;;
;;; A variable has the role `tag' if it is a prompt's that nothing keeps, as in most uses of
;;; `while' and `let/ec'.  It is not saved, since a new one will do.

(define-module (reprise internal coroutines roles)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal coroutines calls)
  #:use-module (reprise internal coroutines locals)
  #:use-module (reprise internal tracking trees)
  #:use-module (srfi srfi-1)
  #:export (assign-roles))

(define (waiting-procedures procedures)
  "Return a table with the role `label' for each of PROCEDURES that may wait."
  (define (lambda-of symbol) (hashq-ref procedures symbol))
  (define (waits-itself? symbol)
    (any-tree (match-lambda
                (($ <call> _ ($ <lexical-ref> _ _ (? lambda-of))) #f)
                (tree (may-wait? tree)))
              (lambda-of symbol)))
  (let ((roles (make-hash-table)))
    (hash-for-each (lambda (symbol init)
                     (when (and (simple-lambda init)
                                (any waits-itself?
                                     (filter lambda-of
                                             (closure-of (list symbol) lambda-of))))
                       (hashq-set! roles symbol 'label)))
                   procedures)
    roles))

(define (private-tags body procedures)
  "Return the symbols of the tags in BODY that are used only by its own code, for prompts."
  (define (lambda-of symbol) (hashq-ref procedures symbol))
  (define harmless (make-hash-table))   ;references and lambdas
  (define (harmless! . trees) (for-each (lambda (it) (hashq-set! harmless it #t)) trees))
  (define new '())
  (define kept '())
  (for-each-tree
   (match-lambda
     (($ <let> _ _ (symbol) ((and (? (call-of 'make-prompt-tag 'list))
                                  ($ <call> _ _ ((? const?) ...)))))
      (set! new (cons symbol new)))
     (($ <letrec> _ _ _ symbols) (apply harmless! (filter-map lambda-of symbols)))
     ((or (and (? (call-of 'call-with-prompt 'abort-to-prompt)) ($ <call> _ _ (tag . _)))
          (and (? (call-of 'apply))
               ($ <call> _ _ ((= library-name 'abort-to-prompt) tag . _))))
      (harmless! tag))
     ((and (? (call-of 'branches)) ($ <call> _ _ branches)) (apply harmless! branches))
     ((or (? inline-position) (? (lambda (tree) (hashq-ref harmless tree)))) #t)
     (($ <lexical-ref> _ _ symbol) (set! kept (cons symbol kept)))
     ((? lambda? tree) (set! kept (append (closure-of (free-symbols tree) lambda-of) kept)))
     (_ #t))
   body)
  (lset-difference eq? new kept))

(define (assign-roles body)
  "Return a procedure that gives the role for a symbol in BODY, which is in normal form, or
#f if it has none."
  (define procedures (local-procedures body))
  (define roles (waiting-procedures procedures))
  (define changed? #f)
  (define (role symbol) (hashq-ref roles symbol))
  (define (demote! symbol new)
    (when (and (role symbol) (not (eq? (role symbol) new)))
      (hashq-set! roles symbol new)
      (set! changed? #t)))
  (define (plain! tree)
    (for-each-tree (match-lambda (($ <lexical-ref> _ _ symbol) (demote! symbol #f)) (_ #t))
                   tree))
  (define (body-of tree) (lambda-case-body (lambda-body tree)))
  (define (inner! tree) (walk! tree '()))
  (define (walk! tree labels)           ;those for which TREE is in tail position
    (match tree
      ((or ($ <seq> _ first last) ($ <let> _ _ _ (first) last))
       (inner! first)
       (walk! last labels))
      (($ <conditional> _ test then else)
       (inner! test)
       (walk! then labels)
       (walk! else labels))
      (($ <letrec> _ _ _ symbols inits body)
       (let ((labels (append symbols labels)))
         (for-each (lambda (symbol init)
                     (match (role symbol)
                       ('label (walk! (body-of init) labels))
                       ('subroutine (inner! (body-of init)))
                       (#f (plain! init))))
                   symbols inits)
         (walk! body labels)))
      (($ <call> _ ($ <lexical-ref> _ _ (? role symbol)) operands)
       (cond ((not (= (length operands)
                      (length (second (simple-lambda (hashq-ref procedures symbol))))))
              (demote! symbol #f))      ;for Guile to complain of
             ((not (memq symbol labels)) (demote! symbol 'subroutine)))
       (for-each inner! operands))
      ((and (? (call-of 'branches)) ($ <call> _ _ (_ . branches)))
       (for-each (compose inner! body-of) branches))
      (($ <call> _ operator operands)
       (for-each (lambda (part)
                   (match (inline-position part)
                     ('tail (walk! (body-of part) labels))
                     ('inner (inner! (body-of part)))
                     (#f (inner! part))))
                 (cons operator operands)))
      (($ <primcall> _ _ operands) (for-each inner! operands))
      ((or ($ <toplevel-set> _ _ _ value) ($ <module-set> _ _ _ _ value)) (inner! value))
      (_ (plain! tree))))
  (let again ()
    (set! changed? #f)
    (inner! body)
    (if changed?
        (again)
        (let ((tags (private-tags body procedures)))
          (lambda (symbol)
            (cond ((role symbol))
                  ((hashq-ref procedures symbol) 'plain)
                  (else (and (memq symbol tags) 'tag))))))))
