;;; Making an assignment to `*random-state*' seed the world's generator.  The variable goes
;;; on standing for that generator, as gameplay/random.scm has set it to.

(define-module (reprise internal load random-seeding)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:export (seed-on-assignment))

(define (seed-or-assign source reference value make-assignment)
  ;; A module may have a variable of its own by that name, which is known only when it runs.
  (let* ((symbol (gensym))
         (state (make-lexical-ref source 'state symbol))
         (seed (make-module-ref source '(reprise internal gameplay random)
                                'seed-through! #t)))
    (make-let source '(state) (list symbol) (list value)
              (make-conditional source (make-call source seed (list reference state))
                                (make-void source)
                                (make-assignment state)))))

(define (seed-on-assignment tree)
  (post-order
   (match-lambda
     (($ <toplevel-set> source module (and name '*random-state*) value)
      (seed-or-assign source (make-toplevel-ref source module name) value
                      (lambda (state) (make-toplevel-set source module name state))))
     (($ <module-set> source module (and name '*random-state*) public? value)
      (seed-or-assign source (make-module-ref source module name public?) value
                      (lambda (state) (make-module-set source module name public? state))))
     (tree tree))
   tree))
