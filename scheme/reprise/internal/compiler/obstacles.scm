;;; Obstacles: the expressions of a system that cannot be native code.  This describes each
;;; with its reason, quoting the user's own source.

(define-module (reprise internal compiler obstacles)
  #:use-module (ice-9 match)
  #:autoload (ice-9 pretty-print) (truncated-print)
  #:use-module (language tree-il)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal gameplay entities)
  #:use-module (srfi srfi-9)
  #:use-module (system syntax)
  #:export (make-obstacle
            describe-obstacle))

(define-record-type <obstacle>
  (make-obstacle tree reason)
  obstacle?
  (tree obstacle-tree)
  (reason obstacle-reason))

(define (form-at place form)
  "Return the outermost part of the syntax FORM that was read at PLACE, or #f."
  (if (and (syntax? form) (equal? place (source->place (syntax-source form))))
      form
      (syntax-case form ()
        ((head . tail) (or (form-at place #'head) (form-at place #'tail)))
        (_ #f))))

(define (reconstruct tree code)
  "Return a form for TREE, for when the user's own is not known."
  (define (variable name)
    (make-toplevel-ref #f #f name))
  (define (plain tree)
    (match tree
      (($ <call> _ (? (lambda (getter) (eq? (tree-value getter code) bound-ref)))
          (_ _ ($ <const> _ field)))
       (variable (symbol-append '_. field)))
      (($ <lexical-ref> _ name) (variable name))
      (($ <lexical-set> _ name _ value) (make-toplevel-set #f #f name value))
      (_ tree)))
  (tree-il->scheme (post-order plain tree)))

(define (describe-obstacle obstacle code)
  (let* ((tree (obstacle-tree obstacle))
         (place (tree-place tree))
         (form (and place (form-at place (code-syntax code)))))
    (locate-message
     (call-with-output-string
       (lambda (port)
         (truncated-print (if form (syntax->datum form) (reconstruct tree code))
                          #:port port #:width 100)
         (simple-format port " cannot be native: ~a" (obstacle-reason obstacle))))
     place #f)))
