;;; The native code of scripts.  Each procedure that a program has at its top is compiled by
;;; itself, and engine/guile/script-points.c finds it from here.

(define-module (reprise internal scripts native)
  #:use-module (ice-9 match)
  #:use-module (reprise internal compiler tiers)
  #:use-module (reprise internal coroutines programs)
  #:use-module (reprise internal coroutines stack-maps)
  #:use-module (reprise internal definitions handles)
  #:use-module (srfi srfi-1)
  #:export (program-runners
            note-bytecode!
            describe-point))

(define runners (make-weak-key-hash-table)) ;by program: an alist by entry, the last first

(define (program-runners program)
  (define key (program-key program))
  (define stack-map (program-map program))
  (define (wanted?) (eq? (and=> (find-program key) program-map) stack-map))
  (or (hashq-ref runners program)
      (hashq-set! runners program
                  (map (lambda (entry)
                         (cons entry (make-script-runner (program-code program entry)
                                                         stack-map wanted?)))
                       (sort (program-entries program) >)))))

(define (runner-at program number)
  "Return the runner whose code has the point NUMBER of PROGRAM."
  (cdr (find (match-lambda ((entry . _) (<= entry number))) (program-runners program))))

;; About what each of a script's frames costs in a turn.
(define frame-time (quotient internal-time-units-per-second 100000))

(define (note-bytecode! subject)
  "Note that SUBJECT, as for `describe-point', has been run as bytecode."
  (match (find-point subject)
    (#f #t)
    ((program . number) (spend! (runner-at program number) frame-time))))

(define (find-point subject)
  (match subject
    ((key label . _)
     (let* ((program (find-program key))
            (number (and program (program-point program label))))
       (and number (cons program number))))
    ((? (lambda (it) (and (handle-of? 'script it) (handle-definition it))))
     (and=> (script-program (handle-value 'script subject))
            (lambda (program) (cons program (program-root program)))))
    (_ #f)))

(define (arity subject)
  (match (and (handle? subject) (script-signature (handle-value 'script subject)))
    ((and all ('required ...)) (length all))
    (_ -1)))

(define (describe-point subject)
  "Return a vector of what C needs to know of SUBJECT, or #f if it has no code.  That is a
stored frame, or a script for its entry."
  (match (find-point subject)
    (#f #f)
    ((program . number)
     (let* ((stack-map (program-map program))
            (point (map-point stack-map number))
            (procedure (point-procedure point))
            (runner (runner-at program number)))
       (vector (list (program-key program) number procedure
                     (eq? (point-role point) 'tail-call))
               (length (point-locals stack-map point))
               (point-targets point)
               (fork-point? point)
               (not (program-code program procedure))
               (arity subject)
               (runner-box runner)
               (lambda () (linked-code runner)))))))
