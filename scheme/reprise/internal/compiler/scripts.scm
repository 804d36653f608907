;;; Intrinsics for the code of scripts (coroutines/emit.scm).  Natively, the stack and the
;;; frames are those of engine/guile/script-routine.h.
;;;
;;; Any call of the user's might be one of a script.  The compiler learns which of them are,
;;; and drops all that it would take to resume at the others.

(define-module (reprise internal compiler scripts)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler calls)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal compiler values)
  #:use-module (reprise internal coroutines stack-maps)
  #:use-module (reprise internal coroutines stacks)
  #:use-module (srfi srfi-1)
  #:export (enter-script!
            resumable-points
            script-handlers))

(define current-map (make-parameter #f))

(define (resumable-points root)
  (or (fact root 'points) '()))

;;; Waiting.

;; A thunk that emits the way out of the innermost branch, or else of the script.
(define current-exit (make-parameter #f))

(define (call-with-exit leave! thunk)
  (let ((queries (compute! (type fixnum) '(rp_open_queries cx))))
    (parameterize ((current-exit (lambda ()
                                   (emit! 'do `(rp_close_queries cx ,(value-code queries)))
                                   (leave!)
                                   (dead-end!))))
      (thunk))))

(define (procedure-arguments word-at)
  "Return the four arguments of a procedure of a script.  WORD-AT gives an expression."
  (map-in-order (lambda (index)
                  (if (= index 3)
                      (compute! (type entity) (word-at index))
                      (compute! (type fixnum) `(rp_fixnum_value ,(word-at index)))))
                (iota 4)))

(define (entered-arguments)
  (procedure-arguments (lambda (index) `(rp_entered cx ,index))))

(define (enter-script! apply! closure stack-map)
  "Return the value of CLOSURE, a code with STACK-MAP, on the routine's arguments."
  (parameterize ((current-map stack-map))
    (call-with-exit (lambda () (emit! 'return '(rp_waiting)))
                    (lambda ()
                      (apply apply! 'any closure
                             (procedure-arguments
                              (lambda (index) `(rp_argument arguments ,index))))))))

;;; Calls.

(define (anys items)
  `(,(length items) (anys ,@(map-in-order kept-any! items))))

(define (point-of frame)
  "Return an expression for the point of the virtual FRAME, and note that."
  (match (virtual-content frame 'frame)
    (((= value-datum (key number . _)) . _)
     (let ((label (point-label (map-point (current-map) number))))
       (learn! (root-path) 'points (lset-adjoin = (resumable-points (root-path)) number))
       (linked (lambda () (%script-point key label)))))))

(define (locals-of frame)
  (second (anys (cdr (virtual-content frame 'frame)))))

(define (caller frame stack inner)
  `(rp_make_caller ,(value-code stack) ,(point-of frame) ,(tag-of inner) ,(locals-of frame)))

(define (call-script! invoke frame stack inner callee . arguments)
  (define (unless-waiting! call)
    (let ((result (compute! (type unboxed any values) call)))
      (branch `(rp_is_waiting ,(value-code result)) (current-exit) (const result))))
  (define (resume!)
    (unless-waiting! `(rp_resume_call cx ,(current-site) ,(value-code stack)
                                      ,(point-of frame) ,(tag-of inner))))
  (define (start!)
    (unless-waiting! `(rp_call_script cx ,(current-site)
                                      ,(caller frame stack (known-value #f))
                                      ,(word! callee) ,@(anys arguments))))
  (define (wait! ticks)
    (let ((number `(rp_real_value ,(kept-any! ticks))))
      (branch (all-of (type-test ticks (type fixnum flonum ratio)) `(> ,number 0))
              (lambda ()
                (emit! 'do `(rp_wait cx ,(value-code stack) ,(point-of frame)
                                     ,(locals-of frame) ,number))
                ((current-exit)))
              start!)))
  (branch (truth inner)
          resume!
          (match arguments
            (((? value-code ticks))
             (if (eq? (value-datum callee) (intrinsic-named 'wait))
                 (lambda () (wait! ticks))
                 start!))
            (_ start!))))

(define (call-subroutine! invoke frame stack inner code entry arguments)
  (emit! 'do `(rp_enter_local cx ,(caller frame stack inner) ,(value-code entry)
                              ,@(anys (cdr (virtual-content arguments 'frame)))))
  (invoke code (entered-arguments) 'tail))

(define (run-branches! invoke frame stack inner kind . codes)
  (define race? (eq? (value-datum kind) 'race))
  (define fork
    (value-code (compute! (type fixnum) `(rp_fork cx ,(caller frame stack inner)
                                                  ,(if race? 1 0) ,(length codes)))))
  (define (run-branch! code others!)
    "Give CODE its turn.  Return its value if that wins a race, or else that of OTHERS!."
    (define next (next-number!))
    (define (end! value)
      (emit! 'do `(rp_end_branch cx ,fork ,value))
      (emit! 'goto next))
    (define (run!)
      (let ((value (call-with-exit (lambda () (end! '(rp_waiting)))
                                   (lambda ()
                                     (invoke (known-value branch-value)
                                             (cons code (entered-arguments)) 'value)))))
        (unless race?
          (end! (kept-any! value))
          (dead-end!))
        value))
    (branch `(rp_enter_branch cx ,fork) run! (lambda () (emit! 'label next) (others!))))
  (define (join!)
    (let ((all (compute! (type false pair null) `(rp_join cx ,fork))))
      (branch (and (not race?) (truth all))
              (lambda () (narrow! all (type pair null)))
              (current-exit))))
  ((fold-right (lambda (code others!) (lambda () (run-branch! code others!))) join! codes)))

;;; Resuming.

(define (resumes-in! invoke at from to)
  (define (within? point) (<= (value-datum from) point (- (value-datum to) 1)))
  (cond ((not (any within? (resumable-points (root-path)))) (known-value #f))
        ((known? at) (known-value (within? (value-datum at))))
        (else (compute! (type boolean) `(&& (>= ,(value-code at) ,(value-datum from))
                                            (< ,(value-code at) ,(value-datum to)))))))

(define (folded procedure)
  (lambda (_ . operands)
    (and (every known? operands)
         (known-value (apply procedure (map value-datum operands))))))

(define script-handlers
  `((,make-frame . ,(lambda (_ . items)
                      (virtual (type object) 'frame items
                               (lambda () (give-up! "a frame of it is not known")))))
    (,frame-ref . ,(lambda (_ frame slot)
                     (compute! (type unboxed any)
                               `(rp_local cx ,(value-code frame) ,(value-code slot)))))
    (,frame-has? . ,(lambda _ (known-value #t)))
    (,resumes-in? . ,resumes-in!)
    (,own-definition? . ,(folded own-definition?))
    (,waits? . ,(lambda (invoke value)
                  (if (value-code value)
                      ((folded waits?) invoke value)
                      (known-value #f))))
    (,call-script . ,call-script!)
    (,call-subroutine . ,call-subroutine!)
    (,run-branches . ,run-branches!)))
