;;; The passes of the compiler, in order.  It takes a system's tree (base/kept-trees.scm),
;;;
;;;   lowers that to typed statements, inlining as it goes     lower.scm, ir.scm
;;;   prints those as C                                        c.scm
;;;   and has `cc' make a library of that.                     library.scm
;;;
;;; A system that calls nothing, and changes only its own rows' fields, becomes a kernel.
;;; Any other becomes a routine, which has the loop over its rows in it.

(define-module (reprise internal compiler build)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (language tree-il)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler c)
  #:use-module (reprise internal compiler calls)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal compiler fields)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler library)
  #:use-module (reprise internal compiler lower)
  #:use-module (reprise internal compiler native)
  #:use-module (reprise internal compiler queries)
  #:use-module (reprise internal compiler values)
  #:use-module (reprise internal gameplay queries)
  #:use-module ((reprise internal tracking trees) #:select (free-symbols variable-names))
  #:use-module (srfi srfi-1)
  #:export (lower-system
            build-system))

(define (owners-by-symbol tree code)
  (define name-of (variable-names tree))
  (map (lambda (symbol)
         (cons symbol
               (match (list-index (lambda (name) (eq? name (name-of symbol)))
                                  (code-owner-names code))
                 (#f (give-up! "it uses a local variable from around its definition"))
                 (index (list-ref (code-owners code) index)))))
       (free-symbols tree)))

(define (lower-system code roles kernel? read-only?)
  "Return the functions of the system with CODE, whose terms have ROLES, and their
assumptions.  Throw `cannot-compile', with a reason, if there can be none."
  (define tree (or (kept-tree (code-value code)) (give-up! "its code was not kept")))
  (define (start apply! visit)
    (let ((query (or (query-value roles (map known-value (code-owners code)))
                     (give-up! "its terms are not all defined"))))
      (cond ((not kernel?) (apply! (known-value run-query) query visit))
            ((query-once? (value-datum query)) (give-up! "it has no rows"))
            (else (apply! visit (row-entity (query-with (value-datum query))))))))
  (lower-program tree (owners-by-symbol tree code) start kernel? read-only?))

(define (describe-obstacle reason callee)
  (match callee
    ((or ('rare name source) (name source))
     (locate-message (simple-format #f "`~a' needs more than a row's numbers" name)
                     (source->place source) #f))
    (#f reason)))

(define (build-system code roles kernel? read-only?)
  "Return the native code of a system, or a string that says why it has none; and the
assumptions behind that.  It is a kernel if that can be, and KERNEL? allows.  Any thread may
call this."
  (define (build obstacle)              ;why it is no kernel, or #f
    (define kernel? (not obstacle))
    (receive (functions assumptions) (lower-system code roles kernel? read-only?)
      (let ((unit (program->c functions kernel?)))
        (when (and kernel?
                   (or (> (length (unit-items unit 'column)) %most-iterated-fields)
                       (> (length (unit-items unit 'component)) %most-tested-components)))
          (give-up! "it has too many fields"))
        (values (match (open-library (unit-source unit) kernel?)
                  ((? string? reason) reason)
                  (library (make-native obstacle library unit)))
                assumptions))))
  (define (build-routine obstacle)
    (catch 'cannot-compile
      (lambda () (build obstacle))
      (lambda (_ reason) (values reason (until-redefinition)))))
  (define callee #f)
  (if kernel?
      (catch 'cannot-compile
        (lambda () (build #f))
        (lambda (_ reason) (build-routine (describe-obstacle reason callee)))
        (lambda _ (set! callee (current-callee))))
      (build-routine "as one, it left too many rows to bytecode")))
