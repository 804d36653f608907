;;; The source of small procedures, for native code to take in.
;;;
;;; It is kept as text among the procedure's own properties.  So it is in any cache
;;; that the procedure is in, costs nothing until it is read, and cannot be out of date.

(define-module (reprise internal load helper-source)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:export (keep-helpers
            helper-tree))

(define most-nodes 600)

(define (small? tree)
  (<= (tree-il-fold (lambda (tree count) (+ count 1)) (lambda (tree count) count) 0 tree)
      most-nodes))

(define (tree->text tree)
  (define name-module                   ;which `unparse-tree-il' would leave out
    (match-lambda
      (($ <toplevel-ref> source (? pair? module) name)
       (make-module-ref source module name #f))
      (tree tree)))
  (object->string (unparse-tree-il (post-order name-module tree))))

(define (keep-helpers tree)
  "Return TREE, the whole of a form or a file, with the small procedures that it
defines carrying their source."
  (match tree
    (($ <seq> source head tail) (make-seq source (keep-helpers head) (keep-helpers tail)))
    (($ <toplevel-define> source module name
        (and (? small? helper) ($ <lambda> start properties clause)))
     (make-toplevel-define source module name
                           (make-lambda start (acons 'tree (tree->text helper) properties)
                                        clause)))
    (_ tree)))

(define (helper-tree procedure)
  "Return the Tree-IL of PROCEDURE, without its places, or #f if it was not kept or has
a constant that cannot be read back."
  (match (procedure-property procedure 'tree)
    ((? string? text)
     (catch 'read-error
       (lambda () (parse-tree-il (call-with-input-string text read)))
       (const #f)))
    (_ #f)))
