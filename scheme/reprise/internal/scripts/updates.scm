;;; Keeping the world's scripts up to date with their code, which may have been redefined
;;; since the world was last the present, or be another process's.  The world has the stack
;;; map that its frames go by, for each program that it has run, in `%stack-maps'.

(define-module (reprise internal scripts updates)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal coroutines programs)
  #:use-module (reprise internal coroutines stack-maps)
  #:use-module (reprise internal coroutines suspensions)
  #:use-module (reprise internal scripts arguments)
  #:use-module (reprise internal scripts changes)
  #:use-module (reprise internal scripts migration)
  #:use-module (reprise internal scripts sleepers)
  #:use-module (srfi srfi-1)
  #:export (program-title
            first-key
            note-maps!
            update-scripts!
            request->suspension
            present-suspension))

(define (program-title key)
  (match key
    ((? symbol?) (simple-format #f "script `~a'" key))
    ((_ (? symbol? name)) (simple-format #f "a script of `~a'" name))
    (_ "a script")))

(define (note-maps! suspension)
  "Have the world know the maps of the stored SUSPENSION, which are today's."
  (for-each (match-lambda
              ((key . _)
               (unless (%ledger-has? %stack-maps key)
                 (%ledger-put! %stack-maps key (program-map (find-program key))))))
            (all-frames suspension)))

(define (change-since key map)
  "Return the change from MAP to the program of KEY as it is now, or #f if there is none."
  (let ((new (and=> (find-program key) program-map)))
    (and (not (equal? map new)) (call-untimed (lambda () (make-change key map new))))))

(define (changes)
  "Return an alist from the keys of the programs that have changed to how they have."
  (filter-map (match-lambda
                ((key . map) (and=> (change-since key map) (lambda (it) (cons key it)))))
              (%ledger-entries %stack-maps #f)))

(define (first-key suspension)
  "Return the key by which the user would know SUSPENSION."
  (let ((keys (map car (all-frames suspension))))
    (or (find symbol? keys) (car keys))))

(define* (warning key text #:optional point)
  (let ((program (find-program key)))
    (locate-message (string-append "warning: " text)
                    (and program (program-place program (or point (program-root program))))
                    (make-activity (program-title key) #f))))

(define (restart-warning key lack)
  (warning key
           (cond ((eq? lack 'wait) "the wait that it was in is gone, so it starts again")
                 ((find-program key)
                  "it takes other arguments now, so it starts again from its caller")
                 (else "its code is gone, so its caller makes the call again"))))

(define (kept-warning key point text restarted)
  (warning key
           (simple-format #f "~a; ~a starts it again" text
                          (match (key-name restarted)
                            (#f "`restart-script!'")
                            (name (simple-format #f "(restart-script! '~a)" name))))
           point))

(define (stopped-warning key change)
  (define (calls)
    (match (map symbol->string (map-callees (change-old change)))
      (() "")
      (names (simple-format #f " that calls `~a'" (string-join names "', `")))))
  (cond ((find-program key)
         (warning key (if (symbol? key)
                          "it takes other arguments now, so it is stopped"
                          "its new code needs another variable, so it is stopped")))
        ((key-name key) (warning key "its code is gone, so it is stopped"))
        (else (simple-format #f "a script~a: warning: its code is gone at tick ~a, so it \
is stopped.  It was typed at the REPL, or is in no definition, and a recording holds no \
code; put it in a `define-script' in a file, and start a call of that"
                             (calls) (%world-tick #f)))))

(define (migrate-warning suspension changes warn)
  (define (change-of key) (assoc-ref changes key))
  (match (migrate suspension change-of (compose warn restart-warning))
    (#f (warn (stopped-warning (first-key suspension) (change-of (caaar suspension))))
        #f)
    (new (if (null? changes)
             new
             (update-arguments new change-of (compose warn kept-warning))))))

(define (call-warning proceed)
  "Call PROCEED on a procedure that warns of a text, once, if the tick succeeds."
  (define texts '())
  (let ((result (proceed (lambda (text) (set! texts (lset-adjoin equal? texts text))))))
    (for-each (lambda (text) (effect! (lambda () (warn-user "~a" text)))) (reverse texts))
    result))

(define (migrate-all! changes warn)
  (for-each (match-lambda
              ((entity . state)
               (let ((old (sleeper-suspension state)))
                 (when (any (lambda (frame) (assoc (car frame) changes)) (all-frames old))
                   (match (migrate-warning old changes (if (%alive? entity) warn noop))
                     (#f (remove-sleeper! entity state)
                         (%despawn! entity #f))
                     (new (update-sleeper! entity state new)))))))
            (all-sleepers))
  (for-each (match-lambda
              ((key . _)
               (%ledger-put! %stack-maps key (and=> (find-program key) program-map))))
            changes))

(define (request->suspension request)
  "Return the suspension that REQUEST starts with, or #f.  It is one; or a key, the map of
its program then, and a frame."
  (match request
    ((_ _) request)
    ((key map frame)
     (let ((suspension `((,frame) (start))))
       (match (change-since key map)
         (#f suspension)
         (change (call-warning (lambda (warn)
                                 (migrate-warning suspension `((,key . ,change))
                                                  warn)))))))))

(define (update-scripts!)
  "Bring the world's scripts up to date, and add those that have been started between
ticks."
  (unless (eqv? (note 'programs) (programs-edition))
    (match (changes)
      (() #t)
      (changes (call-untimed
                (lambda () (call-warning (lambda (warn) (migrate-all! changes warn)))))))
    (set-note! 'programs (programs-edition)))
  (for-each (match-lambda
              ((entity real-time? . request)
               (match (request->suspension request)
                 (#f (%despawn! entity #f))
                 (suspension (note-maps! suspension)
                             (add-sleeper! entity real-time? suspension)))))
            (take-requests! #f)))

(define (present-suspension entity)
  "Return the suspension that the next tick will go on from in the script ENTITY, or #f."
  (match (or (find-sleeper entity) (assv-ref (requests) entity))
    (#f #f)
    (((? integer?) _ suspension)
     (migrate-warning suspension
                      (if (eqv? (note 'programs) (programs-edition)) '() (changes))
                      noop))
    ((_ key map frame)
     (migrate-warning `((,frame) (start)) `((,key . ,(change-since key map))) noop))
    ((_ . suspension) suspension)))
