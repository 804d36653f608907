;;; The passes of the compiler, in order.  It takes a kept tree (base/kept-trees.scm),
;;;
;;;   lowers that to typed statements, inlining as it goes     lower.scm, ir.scm
;;;   prints those as C                                        c.scm
;;;   and has `cc' make a library of that.                     library.scm
;;;
;;; Where the game is waiting in bytecode, `cc' first makes a draft, which is soon replaced.
;;;
;;; A system that calls nothing, and changes only its own rows' fields, becomes a kernel.
;;; Any other becomes a routine, which has the loop over its rows in it.  So does a script
;;; or a repair.

(define-module (reprise internal compiler build)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler background)
  #:use-module (reprise internal compiler c)
  #:use-module (reprise internal compiler calls)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal compiler fields)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler library)
  #:use-module (reprise internal compiler lower)
  #:use-module (reprise internal compiler native)
  #:use-module (reprise internal compiler queries)
  #:use-module (reprise internal compiler scripts)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal compiler values)
  #:use-module (reprise internal gameplay queries)
  #:use-module ((reprise internal tracking trees) #:select (free-symbols variable-names))
  #:use-module (srfi srfi-1)
  #:export (draft-wanted
            build-system
            build-procedure
            build-script))

;; #f; or to have a draft made first, a thunk that says whether the code is still in use.
(define draft-wanted (make-parameter #f))

(define not-closed "it uses a local variable or macro from around its definition")

(define (tree-of procedure)
  (or (kept-tree procedure) (give-up! "its code was not kept")))

(define (load-unit unit obstacle assumptions points)
  (define source (unit-source unit))
  (define kernel? (not obstacle))
  (define wanted? (draft-wanted))
  (define cached (and wanted? (cached-library source kernel?))) ;or `open-library' looks
  (define draft? (and wanted? (not cached)))
  (define library
    (make-variable (or cached
                       (if draft? (open-draft source) (open-library source kernel?)))))
  (define (improve!)
    (match (and (wanted?) (open-library source kernel?))
      ((? pair? better) (variable-set! library better) #t)
      (_ #t)))
  (match (variable-ref library)
    ((? string? reason) reason)
    (_ (assume-while! assumptions library (const #t)) ;so that it is linked again
       (make-native obstacle library unit (assumptions-guard assumptions) points
                    (and draft? (start-job improve! #:urgent? #f))))))

(define (finish program obstacle)
  "Return the native code of the lowered PROGRAM, or why there is none; and its assumptions.
OBSTACLE is as for `make-native'."
  (define kernel? (not obstacle))
  (define assumptions (program-assumptions program))
  (let ((unit (program->c (program-functions program) kernel?)))
    (when (and kernel?
               (or (> (length (unit-items unit 'column)) %most-iterated-fields)
                   (> (length (unit-items unit 'component)) %most-tested-components)))
      (give-up! "it has too many fields"))
    (values (load-unit unit obstacle assumptions
                       (resumable-points (program-root-path program)))
            assumptions)))

(define (or-reason thunk)
  (catch 'cannot-compile thunk (lambda (_ reason) (values reason (until-redefinition)))))

;;; Systems.

(define (owners-by-symbol tree code)
  (define name-of (variable-names tree))
  (map (lambda (symbol)
         (cons symbol
               (match (list-index (lambda (name) (eq? name (name-of symbol)))
                                  (code-owner-names code))
                 (#f (give-up! not-closed))
                 (index (list-ref (code-owners code) index)))))
       (free-symbols tree)))

(define (lower-system code roles kernel? read-only?)
  (define tree (if (code-closed? code) (tree-of (code-value code)) (give-up! not-closed)))
  (define draws? (read-only?))
  (define (start apply! visit)
    (let ((query (or (query-value roles
                                  (map known-value
                                       (take (code-owners code) (length roles))))
                     (give-up! "its terms are not all defined"))))
      (assume-stable! (assumptions) (lambda () (eq? (read-only?) draws?)))
      (cond ((not kernel?) (apply! 'none (known-value run-query) query visit))
            ((query-once? (value-datum query)) (give-up! "it has no rows"))
            (else (apply! 'none visit (row-entity (query-with (value-datum query))))))))
  (lower-program tree (owners-by-symbol tree code) start kernel? draws?))

(define (describe-obstacle reason callee)
  (match callee
    ((or ('rare name source) (name source))
     (locate-message (simple-format #f "`~a' needs more than a row's numbers" name)
                     (source->place source) #f))
    (#f reason)))

(define (build-system code roles kernel? read-only?)
  "Return the native code of the system with CODE, whose terms have ROLES, or a string that
says why it has none; and the assumptions behind that.  It is a kernel if that can be, and
KERNEL? allows.  READ-ONLY? is a thunk.  Any thread may call this, and the next two."
  (define (build obstacle)
    (finish (lower-system code roles (not obstacle) read-only?) obstacle))
  (define (build-routine obstacle)
    (or-reason (lambda () (build obstacle))))
  (define callee #f)
  (if kernel?
      (catch 'cannot-compile
        (lambda () (build #f))
        (lambda (_ reason) (build-routine (describe-obstacle reason callee)))
        (lambda _ (set! callee (current-callee))))
      (build-routine "as one, it left too many rows to bytecode")))

;;; Procedures and scripts.

(define (build-closed procedure start)
  (or-reason (lambda ()
               (let ((tree (tree-of procedure)))
                 (unless (null? (free-symbols tree))
                   (give-up! not-closed))
                 (finish (lower-program tree '() start #f #f) #t)))))

(define (build-procedure procedure)
  (define (argument index) (compute! (type any) `(rp_argument arguments ,index)))
  (define count (car (procedure-minimum-arity procedure)))
  (build-closed procedure
                (lambda (apply! closure)
                  (apply apply! 'any closure (map-in-order argument (iota count))))))

(define (build-script procedure stack-map)
  (build-closed procedure
                (lambda (apply! closure) (enter-script! apply! closure stack-map))))
