;;; Starting a script again, or one call in it.  That is asked for by the operation
;;; `script', and done when the scripts next take their turns.

(define-module (reprise internal scripts restarting)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal coroutines programs)
  #:use-module (reprise internal coroutines stack-maps)
  #:use-module (reprise internal coroutines suspensions)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal scripts changes)
  #:use-module (reprise internal scripts sleepers)
  #:use-module (srfi srfi-1)
  #:export (restart-script!
            restart-call!
            restart-scripts!))

(define (named? name)
  (lambda (frame) (eq? (key-name (car frame)) name)))

(define (in-call? name state)
  (any (named? name) (all-frames (sleeper-suspension state))))

(define (ask! entity name)
  (submit! (list 'script entity
                 (cons 'restart (match (assv-ref (requests) entity)
                                  (#f (list name))
                                  (('restart . names) (lset-adjoin eq? names name)))))))

(define (restart-call! entity name)
  "Start the call of NAME in the script ENTITY again, or if it is in none, all of that."
  (let ((state (find-sleeper entity)))
    (when state                         ;or else it is yet to start
      (ask! entity (and name (in-call? name state) name)))))

(define (restart-script! which)
  "Start the script with the entity WHICH again.  If WHICH is a name or a definition, have
each call of that script that is under way made again."
  (match (if (handle? which) (handle-name which) which)
    ((? symbol? name)
     (match (filter (match-lambda
                      ((entity . state) (and (%alive? entity) (in-call? name state))))
                    (all-sleepers))
       (() (fail "no script named `~a' is under way" name))
       (((entities . _) ...) (for-each (lambda (entity) (ask! entity name)) entities))))
    ((and (? %alive?) (or (? find-sleeper) (? (lambda (it) (assv it (requests))))))
     (restart-call! which #f))
    (_ (fail "expected a script's name, or the entity of one that is running, but got ~s"
             which)))
  *unspecified*)

(define (from-start suspension)
  "Return SUSPENSION as it was before its first turn, but with today's arguments."
  (match suspension
    ((((key label . values) . _) _)
     (let* ((program (find-program key))
            (stack-map (program-map program))
            (point (map-point stack-map (program-point program label)))
            (entry (map-point stack-map (point-procedure point))))
       (with-frame (cons* key (point-label entry)
                          (take values (length (point-locals stack-map entry))))
                   call-again)))
    (_ suspension)))

(define (without-calls name suspension)
  "Return SUSPENSION with each call of the script NAME yet to be made."
  (match suspension
    ((((? (named? name)) . _) _) call-again)
    (((frame . frames) awaited)
     (with-frame frame (without-calls name (list frames awaited))))
    ((() ((and kind (or 'race 'together)) . branches))
     `(() (,kind ,@(map (lambda (branch) (without-calls name branch)) branches))))
    (_ suspension)))

(define (restart name suspension)
  (match (and name (without-calls name suspension))
    ((or #f (() ('start))) (from-start suspension))
    (shorter shorter)))

(define (restart-scripts!)
  "Do what `restart-script!' has asked for.  The scripts are up to date."
  (for-each (match-lambda
              ((entity _ . names)
               (let ((state (find-sleeper entity)))
                 (when state
                   (update-sleeper! entity state
                                    (fold restart (sleeper-suspension state) names))))))
            (take-requests! #t)))
