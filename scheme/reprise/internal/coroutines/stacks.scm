;;; Calling, suspending and resuming scripts.  The code that emit.scm makes calls this.
;;;
;;; A script's code is given its callers' frames as an argument, its stack, so it has no
;;; need of Guile's continuations, which cannot be saved.  A frame is a vector of a header
;;; and the values of the locals.  A header is (KEY POINT PROCEDURE TAIL?): the key of a
;;; program, and what its stack map says of the call.
;;;
;;; To wait is to leave with the suspension: those frames, the outermost first, and then a
;;; list that says what is awaited, which starts with the name of an intrinsic.  To resume
;;; is to call the outermost code again with its frame.  It goes straight to the call that
;;; it was in, taking its locals from the frame, and resumes the next.
;;;
;;; Native code does the same with a stack of its own: see compiler/scripts.scm.

(define-module (reprise internal coroutines stacks)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base stepping)
  #:use-module (reprise internal coroutines programs)
  #:use-module (reprise internal coroutines signatures)
  #:use-module (reprise internal coroutines stack-maps)
  #:use-module (reprise internal definitions handles)
  #:use-module (srfi srfi-1)
  #:export (frame-key
            frame-point
            frame-procedure
            unset
            make-frame
            frame-ref
            frame-has?
            resumes-in?
            own-definition?
            make-intrinsic
            intrinsic?
            intrinsic-name
            intrinsic-named
            waits?
            call-script
            call-outside-script
            call-subroutine
            apply-script
            suspend
            run-branches
            branch-value
            first-frame
            make-turn
            turn-scripts
            run-turn
            go-on))

(define-inlinable (frame-key frame) (car (vector-ref frame 0)))
(define-inlinable (frame-point frame) (cadr (vector-ref frame 0)))
(define-inlinable (frame-procedure frame) (caddr (vector-ref frame 0)))
(define-inlinable (tail-frame? frame) (and (vector? frame) (cadddr (vector-ref frame 0))))

;; In a frame, the value of a local that its code has gained since.
(define unset (make-symbol "unset"))

(define (make-frame . items) (list->vector items))
(define (frame-ref frame slot) (vector-ref frame slot))
(define (frame-has? frame slot) (not (eq? (vector-ref frame slot) unset)))

(define (resumes-in? at from to)
  (and (<= from at) (< at to)))

(define (own-definition? name value)
  "Return true if VALUE is the definition NAME, which is the same object for good."
  (and (handle? value) (eq? (handle-name value) name)))

;;; Intrinsics, such as `wait'.  They can be called as scripts are.

(define <intrinsic>
  (make-struct/no-tail <applicable-struct-vtable>
                       (make-struct-layout "pwpwpwpw")
                       (lambda (intrinsic port)
                         (simple-format port "#<script ~a>" (intrinsic-name intrinsic)))))

(define-inlinable (intrinsic? object)
  (and (struct? object) (eq? (struct-vtable object) <intrinsic>)))

(define (intrinsic-name intrinsic) (struct-ref intrinsic 1))
(define (intrinsic-start intrinsic) (struct-ref intrinsic 2))
(define (intrinsic-resume intrinsic) (struct-ref intrinsic 3))

(define intrinsics (make-hash-table))

(define (intrinsic-named name)
  (hashq-ref intrinsics name))

(define (make-intrinsic name start resume)
  "Return the intrinsic NAME.  START takes a stack and the arguments.  If it suspends,
RESUME later takes a stack and what is awaited."
  (define (called . arguments) (apply start '(outside) arguments))
  (let ((intrinsic (make-struct/no-tail <intrinsic> called name start resume)))
    (for-each (lambda (procedure)
                (set-procedure-properties!
                 procedure
                 `((name . ,name) (documentation . ,(procedure-documentation start)))))
              (list called intrinsic))
    (hashq-set! intrinsics name intrinsic)))

(define-helper (waits? object)
  (or (intrinsic? object) (handle-of? 'script object)))

;;; Turns.  One keeps track of the script that is running, for the sake of its errors.

(define-record-type <turn>
  (%make-turn key stack)
  turn?
  (key turn-key set-turn-key!)          ;of the program
  (stack turn-stack set-turn-stack!))   ;which that was called with

(define (make-turn) (%make-turn #f '()))

(define %turn (make-fluid (make-turn)))

(define (note-running! key stack)
  (let ((turn (fluid-ref %turn)))
    (set-turn-key! turn key)
    (set-turn-stack! turn stack)))

(define (turn-scripts turn)
  "Return the key of the program that TURN is in, and the frames of its callers."
  (values (turn-key turn) (filter vector? (turn-stack turn))))

(define-syntax-rule (keeping-turn body)
  (let* ((turn (fluid-ref %turn)) (key (turn-key turn)) (stack (turn-stack turn)))
    (call-with-values (lambda () body)
      (lambda results
        (note-running! key stack)
        (apply values results)))))

;;; Calls.

(define-syntax-rule (with-frame (stack frame) body)
  (let ((stack (cons frame stack)))
    (if (tail-frame? frame) body (keeping-turn body))))

(define (without-loop stack key procedure)
  "Return STACK, with which PROCEDURE of KEY is being called, less the tail calls since it
was last entered.  Other tail calls keep their frames, which errors and edits need."
  (let search ((rest stack))
    (match rest
      (((? tail-frame? frame) . below)
       (if (and (eqv? (frame-procedure frame) procedure) (equal? (frame-key frame) key))
           below
           (search below)))
      (_ stack))))

(define no-point -1)

(define (first-frame stack callee arguments)
  (define script (handle-value 'script callee))
  (unless (takes-count? (script-signature script) arguments)
    (fail-at (match stack
               (((? vector? frame) . _)
                (program-place (find-program (frame-key frame)) (frame-point frame)))
               (_ #f))
             "wrong number of arguments to `~a': ~a"
             (handle-name callee) (length arguments)))
  (apply (script-arguments script) arguments))

(define (start stack callee arguments)
  (if (intrinsic? callee)
      (apply (intrinsic-start callee) stack arguments)
      (let* ((frame (first-frame stack callee arguments))
             (program (script-program (handle-value 'script callee)))
             (root (program-root program))
             (stack (without-loop stack (program-key program) root)))
        (note-running! (program-key program) stack)
        ((steppable (program-code program root) #f) stack no-point frame #f))))

(define (resume stack suspension)
  (match suspension
    (((? vector? frame) . inner)
     (let* ((program (find-program (frame-key frame)))
            (point (map-point (program-map program) (frame-point frame))))
       (note-running! (frame-key frame) stack)
       ((steppable (program-code program (point-procedure point)) #f)
        stack (frame-point frame) frame (and (pair? inner) inner))))
    (((and awaited (name . _))) ((intrinsic-resume (intrinsic-named name)) stack awaited))))

;; These three resume INNER, the rest of a suspension, unless that is #f.

(define (call-script frame stack inner callee . arguments)
  (with-frame (stack frame)
    (if inner (resume stack inner) (start stack callee arguments))))

(define (resume-local code stack suspension)
  (match suspension
    ((frame . inner) (code stack (frame-point frame) frame (and (pair? inner) inner)))))

(define (call-subroutine frame stack inner code entry arguments)
  "Call CODE, a local procedure with ENTRY.  ARGUMENTS is its first frame."
  (with-frame (stack frame)
    (if inner
        (resume-local code stack inner)
        (code (without-loop stack (frame-key frame) entry) no-point arguments #f))))

(define (run-branches frame stack inner kind . codes)
  "Give a turn to each of CODES, the branches of a `race' or of a `together'.  What is
awaited is that KIND, and for each branch its suspension, a vector of its value, or #f if it
is yet to start."
  (define (advance code state)
    (let ((stack (cons* 'branch frame stack)))
      (match state
        (#(_) state)
        (#f (keeping-turn (until-wait (lambda () (code stack no-point #f #f)))))
        (_ (keeping-turn (until-wait (lambda () (resume-local code stack state))))))))
  (let loop ((codes codes)
             (states (match inner (#f (map (const #f) codes)) (((_ . states)) states)))
             (done '()))
    (cond ((pair? codes)
           (match (advance (car codes) (car states))
             ((and #(value) (? (const (eq? kind 'race)))) value)
             (state (loop (cdr codes) (cdr states) (cons state done)))))
          ((every vector? done) (reverse! (map (match-lambda (#(value) value)) done)))
          (else (suspend (cons frame stack) (cons kind (reverse! done)))))))

(define-helper (branch-value code stack at frame inner)
  (call-with-values (lambda () (code stack at frame inner))
    (lambda all (if (null? all) *unspecified* (car all)))))

(define (call-outside-script script arguments)
  (keeping-turn (start '(outside) script arguments)))

(define apply-script
  (make-intrinsic 'apply
                  (lambda (stack callee . arguments)
                    (if (waits? callee)
                        (start stack callee (apply cons* arguments))
                        (apply apply callee arguments)))
                  (match-lambda*
                    ((stack (_ . call)) (start stack (car call) (cdr call))))))

;;; Waiting.

(define waiting (make-prompt-tag "waiting"))

(define (until-wait thunk)
  "Return a vector of THUNK's value, or else its suspension."
  (call-with-prompt waiting
    (lambda ()
      (call-with-values thunk
        (case-lambda (() (vector *unspecified*))
                     ((value . _) (vector value)))))
    (lambda (_ suspension) suspension)))

(define (suspend stack awaited)
  (let loop ((stack stack) (suspension (list awaited)) (key #f))
    (match stack
      ((or () ('branch . _)) (abort-to-prompt waiting suspension))
      (('outside)
       (fail "`~a' has to wait, but no script has called it; call it from one, or start it \
with `start-script!'" (or key (car awaited))))
      ((frame . rest) (loop rest (cons frame suspension) (frame-key frame))))))

(define (run-turn turn suspension)
  "Go on from SUSPENSION.  Return the next, or #f if the script has ended."
  (with-fluids ((%turn turn))
    (match (until-wait (lambda () (resume '() suspension)))
      (#(_) #f)
      (next next))))

(define (go-on turn stack suspension call)
  "Go on from SUSPENSION, or if that is #f make CALL, a list, with the callers of STACK.
Return a vector of its values, or else its suspension."
  (with-fluids ((%turn turn))
    (call-with-prompt waiting
      (lambda ()
        (call-with-values
            (lambda ()
              (if suspension (resume stack suspension) (start stack (car call) (cdr call))))
          vector))
      (lambda (_ suspension) suspension))))
