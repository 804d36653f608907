;;; Every public procedure, called at random, with any arguments, from anywhere.  Errors are
;;; expected.  A crash, a call that does not end, and a snapshot that changes are not.
;;;
;;; REPRISE_TEST_SEED and REPRISE_TEST_COUNT choose the calls.  With REPRISE_TEST_TRACE set,
;;; each is printed before it is made, and its error after.

(use-modules (ice-9 ftw) (ice-9 match) (ice-9 regex) (reprise) (reprise inspect)
             (reprise internal audio output) (reprise internal base errors)
             (reprise internal base excerpts)
             (reprise internal base faults) (reprise internal base phase)
             (reprise internal base primitives) (reprise internal base watchdog)
             (reprise internal explore random) (reprise internal load loader)
             (reprise internal timeline snapshots) (reprise internal world contents)
             (reprise monitor) (reprise ui) (srfi srfi-1) (srfi srfi-64) (support arguments)
             (support contexts) (support harness) (support playground) (system vm program))

(test-begin "random calls")

(define seed (env-number "REPRISE_TEST_SEED" 1))
(define calls-wanted (env-number "REPRISE_TEST_COUNT" 5000))
(define calls-a-round 500)
(define seconds-a-call 20)

(define trace-port (and (getenv "REPRISE_TEST_TRACE") (current-error-port)))

(define game (write-playground))
(chdir (dirname game))
(define level (read-file "level.scm"))
(setenv "SDL_VIDEODRIVER" "offscreen")
(setenv "XDG_STATE_HOME" (in-scratch "state"))
(setenv "VISUAL" "true")
(open-audio! 'loopback)

;;; What there is to call.

(define (procedures-of module)
  "Return an alist of the procedures that MODULE exports, in the order of their names."
  (sort (filter (compose (lambda (value) (or (program? value) (parameter? value))) cdr)
                (module-map (lambda (name variable) (cons name (variable-ref variable)))
                            (resolve-interface module)))
        (lambda (a b) (string<? (symbol->string (car a)) (symbol->string (car b))))))

(define public
  (append-map procedures-of
              (cons '(reprise)
                    (map (lambda (file)
                           (list 'reprise (string->symbol (basename file ".scm"))))
                         (delete "game.scm" ;which has only what the others have
                                 (scandir (in-source "scheme/reprise")
                                          (lambda (name) (string-suffix? ".scm" name))))))))

(define contexts (procedures-of '(support contexts)))

(define (contexts-named . names)
  (map (lambda (name) (assq name contexts)) names))

;; Many procedures work only in one kind of context, so there they are called more often.
(define favourites
  `((in-drawing ,@(procedures-of '(reprise draw))
                ,@(contexts-named 'in-camera 'in-clip 'in-blend 'in-shader 'in-transform))
    (in-tool ,@(procedures-of '(reprise tools)))
    (in-panel ,@(procedures-of '(reprise ui))
              ,@(contexts-named 'in-surface 'in-region 'in-fold 'in-popup 'in-id
                                'in-overlay))))

(define (allowed? name arguments)
  "Return false for a call that would reach outside the scratch folder, or rightly take long."
  (define (in-scratch? place)
    (and place (string-prefix? (dirname game) (car place))))
  (match (cons name arguments)
    (('load-game game) (not (pair? game)))
    (('place-rules! place . _) (not (eq? place 'monitor)))
    (('save-definition! handle) (false-if-exception (in-scratch? (definition-place handle))))
    (((or 'step! 'spawn-many!) (? real? count) . _) (not (< 300 count +inf.0)))
    (('future-path _ _ (? real? count) . _) (not (< 300 count +inf.0)))
    (('time-limit _) #f)
    (_ #t)))

;;; Calling.

(define calls 0)
(define successes (make-hash-table))
(define runaways '())

(define nesting (make-parameter '()))   ;the names of the calls that are under way

(define (trace template . arguments)
  (when trace-port
    (format trace-port "~a~a~%" (make-string (length (nesting)) #\space)
            (format-text template arguments))
    (force-output trace-port)))

(define (make-argument name)
  (case name
    ((thunk show-cell before) (lambda _ (some-calls!)))
    (else (call-catching (lambda () (argument name)) (const #f)))))

(define (arguments-for procedure)
  (define (some names)
    (filter (lambda (_) (chance? 1/4)) names))
  (if (parameter? procedure)
      (map make-argument (some (list (any-of '(value on? count volume file)))))
      (let* ((alist (program-arguments-alist procedure))
             (optional (assq-ref alist 'optional))
             (keywords (assq-ref alist 'keyword))
             (rest (and (null? keywords) (assq-ref alist 'rest))))
        (append (map-in-order make-argument
                              (append (assq-ref alist 'required)
                                      (list-head optional (roll (+ (length optional) 1)))
                                      (if rest (make-list (roll 3) rest) '())))
                (append-map (match-lambda
                              ((keyword . _)
                               (list keyword (make-argument (keyword->symbol keyword)))))
                            (some keywords))))))

(define (choose)
  (let ((liked (any (lambda (name) (assq-ref favourites name)) (nesting))))
    (any-of (cond ((and liked (chance? 2/3)) liked)
                  ((and (null? (nesting)) (chance? 1/30))
                   (apply contexts-named (map car favourites)))
                  ((chance? 1/6) contexts)
                  (else public)))))

(define (call!)
  (match (choose)
    ((name . procedure)
     (let ((arguments (arguments-for procedure)))
       (when (allowed? name arguments)
         (outside-world (set! calls (+ calls 1)))
         (apply trace (string-join (cons "~a" (map (const "~s") arguments))) name arguments)
         (call-limited seconds-a-call
                       (lambda ()
                         (parameterize ((nesting (cons name (nesting))))
                           (call-with-values (lambda () (apply procedure arguments))
                             (lambda results (for-each remember! results))))
                         (outside-world (hashq-set! successes name #t)))
                       (lambda (fault) (note-fault! name fault))))))))

(define (note-fault! name fault)
  (let ((message (fault-message fault)))
    (trace "! ~a ~a: ~a" (exception-kind (fault-exception fault)) name message)
    (when (string-match "stopped (after|for)" message)
      (outside-world (set! runaways (acons name message runaways))))
    ;; Some errors go on to fail the tick, the edit or the frame that they are in.
    (when (and (pair? (nesting)) (chance? 1/30))
      (error "passed on"))))

(define (some-calls!)
  (when (< (length (nesting)) 4)
    (for-each (lambda (_) (call!)) (iota (roll (if (null? (cdr (nesting))) 20 5))))))

;;; Rounds.  Each starts from the game as it was written.

(define (contents-of snapshot)
  "Return the hash of SNAPSHOT, and one of its contents, which no cache can stand in for."
  (let ((world (%copy-world (snapshot-world snapshot))))
    (unwind-protect (call-in-world world
                                   (lambda () (list (world-hash) (%pack (world-contents)))))
      (%release-world! world))))

(define (start-round!)
  (close-workbench!)
  (place-rules! 'tick)
  (for-each (lambda (parameter) (parameter #f))
            (list release-mode check-determinism auto-restart violation-log))
  (load-game (write-file "nothing.scm"))
  (load-game (write-playground))
  ;; A level keeps its unsaved edits, so this is a new one.
  (restart! (write-file (format #f "level-~a.scm" calls) level))
  (start-recording!)
  (step! 5)
  (save-recording (stop-recording!) "run.recording"))

(define (play-round!)
  "Return how many of the snapshots that were taken on the way have changed by the end."
  (start-round!)
  (kept-snapshots '())
  (let loop ((end (+ calls calls-a-round)) (contents '()))
    (cond ((>= calls end)
           (count (negate equal?) contents (map contents-of (kept-snapshots))))
          ((chance? 1/20)
           (kept-snapshots (cons (snapshot) (kept-snapshots)))
           (loop end (cons (contents-of (car (kept-snapshots))) contents)))
          (else
           ;; No guard can stop a loop in C, but this signal ends the process.
           (setitimer ITIMER_PROF 0 0 (* 3 seconds-a-call) 0)
           (call!)
           (loop end contents)))))

(seed-explorer! seed)
(time-limit seconds-a-call)
(define changed
  (parameterize ((current-output-port (%make-void-port "w"))
                 (current-error-port (%make-void-port "w")))
    (let loop ((changed 0))
      (if (< calls calls-wanted) (loop (+ changed (play-round!))) changed))))

(close-audio!)

(define never
  (remove (lambda (name) (hashq-ref successes name)) (map car (append public contexts))))
(format #t "# seed ~a: ~a calls of ~a procedures, of which ~a never returned~%"
        seed calls (length public) (length never))
(trace "never returned: ~a" (object->string never))

(test-equal "no snapshot changes" 0 changed)
(test-equal "no call runs away" '() runaways)
(test-assert "most procedures get arguments that they take"
  (< (length never) (/ (length public) 4)))

(test-end)
