;;; Bringing a stored suspension (coroutines/suspensions.scm) up to the code of today.
;;;
;;; The frames of one call of a script, its activation, are one for the script and one for
;;; each local procedure or branch that it is inside.  Each wait is looked for in the new
;;; stack map, wherever it now is, and frames are made to lead there.  They take their
;;; values from the old ones by name.  An activation that has no wait left starts again.

(define-module (reprise internal scripts migration)
  #:use-module (ice-9 match)
  #:use-module (reprise internal coroutines stack-maps)
  #:use-module (reprise internal scripts changes)
  #:use-module (srfi srfi-1)
  #:export (migrate))

(define waiting?                        ;of a branch
  (match-lambda (((_ . _) _) #t) (_ #f)))

;;; New frames, for a wait that has been put inside a branch or a local procedure.

(define (route change from to)
  "Return the fewest new calls that lead from the procedure FROM into the procedure TO, each
paired with its target; or #f."
  (define (onward procedure calls)
    (append-map (lambda (call)
                  (map (lambda (target) (cons target (acons call target calls)))
                       (point-targets (new-point change call))))
                (map-calls (change-new change) procedure)))
  (let search ((open (list (list from))) (seen '()))
    (match open
      (() #f)
      (((procedure . calls) . open)
       (cond ((= procedure to) (reverse calls))
             ((memv procedure seen) (search open seen))
             (else (search (append open (onward procedure calls))
                           (cons procedure seen))))))))

(define (lead-into change calls bindings suspension)
  "Return SUSPENSION under new frames for CALLS, which are from `route'."
  (define (enter call target inner)
    (let ((point (new-point change call)))
      (with-frame (make-frame change call bindings)
                  (if (and inner (fork-point? point))
                      `(() (,(point-name point)
                            ,@(map (lambda (other) (and (= other target) inner))
                                   (point-targets point))))
                      inner))))
  (fold-right enter suspension (map car calls) (map cdr calls)))

;;; One activation.

(define (move-branches change old new branches move)
  "Return the branches of the point NEW, from the BRANCHES of OLD; or #f if none goes on.
MOVE takes a suspension and a new procedure."
  (define left                          ;each branch, after the target that it has if done
    (map cons
         (if (= (length branches) (length (point-targets new)))
             (point-targets new)
             (map (lambda (target) (counterpart change target)) (point-targets old)))
         branches))
  (define (take! target)
    (any (lambda (entry)
           (let ((moved (match entry
                          ((_ . (? waiting? branch)) (move branch target))
                          ((its . branch) (and (eqv? its target) branch)))))
             (when moved
               (set! left (delq entry left)))
             moved))
         left))
  (let ((moved (map-in-order take! (point-targets new))))
    (and (any waiting? moved) `(() (,(point-name new) ,@moved)))))

(define (move change suspension procedure outer own migrate-callee)
  "Return SUSPENSION, which starts inside an activation, as it goes on in the new PROCEDURE;
or #f.  OUTER are the bindings of the frames around it, and OWN those of its first."
  (match-let* ((((frame . frames) awaited) suspension)
               (rest (list frames awaited))
               (old (old-point change (frame-number change frame)))
               (number (counterpart change (frame-number change frame))))
    (define (move-inner suspension procedure)
      (move change suspension procedure (append own outer)
            (bindings-of change (caar suspension)) migrate-callee))
    (define (move-rest new)
      (cond ((equal? rest call-again) rest)
            ((not (eq? (null? (point-targets old)) (null? (point-targets new)))) #f)
            ((fork-point? old) (move-branches change old new (cdr awaited) move-inner))
            ((pair? (point-targets old)) (move-inner rest (car (point-targets new))))
            ((pair? frames) (migrate-callee rest))
            ((and (eq? (car awaited) 'wait-for)
                  (not (eqv? (point-hash old) (point-hash new))))
             call-again)                ;it is for other events
            (else rest)))
    (define (at-same-call)
      (let* ((new (new-point change number))
             (calls (route change procedure (point-procedure new))))
        (and calls
             (lead-into change calls (append outer own)
                        (with-frame (make-frame change number (append own outer))
                                    (move-rest new))))))
    (define (without-call)              ;the waits that it led to may still be there
      (any (lambda (inner) (and (waiting? inner) (move-inner inner procedure)))
           (if (fork-point? old) (cdr awaited) (list rest))))
    (or (and number (at-same-call))
        (and (pair? (point-targets old)) (without-call)))))

(define (follow change suspension migrate-activation migrate-callee on-restart)
  "Return the activation that SUSPENSION starts with as it goes on after CHANGE, or #f."
  (match-let* ((((frame . frames) awaited) suspension)
               (point (old-point change (frame-number change frame)))
               (entry (counterpart change (point-procedure point)))
               (unnamed? (unnamed-entry? (old-point change (point-procedure point))))
               (own (if (and entry (not unnamed?))
                        (with-renamed-parameters change (bindings-of change frame)
                                                 (point-procedure point) entry)
                        (bindings-of change frame))))
    (define (only-calls?)               ;so that its callee can go on without it
      (and unnamed? (eq? (point-role point) 'tail-call) (null? (point-targets point))
           (or (pair? frames) (memq (car awaited) '(wait tween!)))))
    (cond ((any (lambda (entry) (move change suspension entry '() own migrate-callee))
                (append (if entry (list entry) '())
                        (if unnamed? (unnamed-entries (change-new change)) '()))))
          ((and entry (make-frame change entry own))
           => (lambda (start)
                (on-restart (change-key change) 'wait)
                (with-frame start call-again)))
          (else (and (only-calls?) (migrate-activation (list frames awaited)))))))

;;; A whole script.

(define (migrate suspension change-of on-restart)
  "Return SUSPENSION as today's code goes on from it, or #f if it cannot.  CHANGE-OF gives
the change for a program's key, or #f for none.  Call ON-RESTART on the key of each program
that has to start again, and on what it lacks: its `wait' or its `arguments'."
  (define (migrate-activation suspension)
    (match suspension
      ((((and frame (key . _)) . frames) awaited)
       (match (change-of key)
         (#f (with-frame frame (migrate-callee (list frames awaited))))
         (change (follow change suspension migrate-activation migrate-callee on-restart))))
      ((() ((and kind (or 'race 'together)) . branches))
       `(() (,kind ,@(map migrate-activation branches))))
      (_ suspension)))
  (define (migrate-callee suspension)
    (or (migrate-activation suspension)
        (begin (on-restart (caaar suspension) 'arguments) call-again)))
  (migrate-activation suspension))
