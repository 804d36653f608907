;;; The game's side of the protocol of emacs/reprise.el, which has a REPL connection of its
;;; own.  Each request is
;;;
;;;   ,editor-status SEEN ["COMMAND ARGUMENT ..."]
;;;
;;; and is answered with one line of JSON, which has what the comma command printed.  Errors
;;; and violations are numbered, and SEEN is the number of the last that the editor has.
;;; The command `fields' adds those of the components, resources and events, which stay the
;;; same as long as the answer's `edition' does.

(define-module (reprise internal repl editor)
  #:use-module (ice-9 match)
  #:autoload (json builder) (scm->json-string)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base source-lines)
  #:use-module (reprise internal debug breakpoints)
  #:use-module (reprise internal debug frames)
  #:use-module (reprise internal debug stop-text)
  #:use-module (reprise internal debug stops)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal edit selection)
  #:use-module ((reprise internal gameplay events) #:select (event-field-names))
  #:use-module (reprise internal level play)
  #:use-module (reprise internal load watch-sites)
  #:use-module (reprise internal repl controls)
  #:use-module (reprise internal repl evaluate)
  #:use-module (reprise internal replay following)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal rules log)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal tick hot-reload)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world components)
  #:use-module (reprise watches)
  #:use-module (srfi srfi-1)
  #:export (editor-status))

(define longest-text 4000)

(define* (printable text #:optional (most longest-text))
  (string-map (lambda (letter)
                (if (or (char>=? letter #\space) (eqv? letter #\newline)) letter #\space))
              (if (> (string-length text) most)
                  (string-append (string-take text most) "...\n")
                  text)))

;;; Problems: faults and violations.  The protocol calls them `news'.

(define-record-type <problem-log>
  (make-problem-log entries faults)
  problem-log?
  (entries log-entries set-log-entries!) ;(NUMBER . PROBLEM), the latest first
  (faults log-faults set-log-faults!))  ;those that were current at the last request

(define problem-log (make-problem-log '() '()))
(define most-problems 50)

(define (latest-number)
  (match (log-entries problem-log) (((number . _) . _) number) (() 0)))

(define (add-problem! problem)
  (let ((entries (log-entries problem-log)))
    (set-log-entries! problem-log
                      (acons (+ (latest-number) 1) problem
                             (take entries (min (length entries) (- most-problems 1)))))))

;; Until an editor asks, violations cost nothing here.
(define listening
  (delay (begin (for-each add-problem! (violations))
                (add-hook! violation-hook add-problem!))))

(define (gather-problems!)
  (force listening)
  (let ((faults (filter fault? (list (current-fault) (reload-fault)))))
    (for-each add-problem! (lset-difference eq? faults (log-faults problem-log)))
    (set-log-faults! problem-log faults)))

(define (located-violation violation)
  (locate-message (string-append "violation in " (violation->string violation) "\n")
                  (and=> (lookup (violation-rule violation) 'rule) definition-place)
                  #f))

(define (problem->json problem)
  `((error . ,(fault? problem))
    (text . ,(printable ((if (fault? problem) fault->string located-violation) problem)))))

(define (problems-since seen)
  "Return the problems after the number SEEN, the earliest first."
  (map cdr (reverse (take-while (match-lambda ((number . _) (> number seen)))
                                (log-entries problem-log)))))

;;; Watches.

(define (file-of watch)
  "Return the file that WATCH is in, or if it is not saved yet, that of its module."
  (or (and (not (absolute-file-name? (watch-file watch)))
           (watch-module watch)
           (module-filename (resolve-module (watch-module watch) #f)))
      (watch-file watch)))

(define (watch->json watch)
  `((key . ,(printable (symbol->string (watch-key watch))))
    (file . ,(file-of watch))
    (line . ,(watch-line watch))
    (definition . ,(and=> (watch-definition watch) (compose printable symbol->string)))
    (text . ,(and=> (watch-text watch #:entity (selected-entity)) printable))))

;;; The debugger.

(define (place->json place)
  `((file . ,(place-file place)) (line . ,(place-line place))
    (column . ,(place-column place))))

;; A list of the frame that was last described and its line, and the description.
(define described (cons '() #f))

(define (stop->json stop)
  (define frame (stop-frame stop))
  (define key (if frame (list frame (place-line (captured-place frame))) '()))
  (unless (and frame (list= eqv? key (car described)))
    (set! described
          (cons key
                `((text . ,(printable (stop->text stop 20) (* 10 longest-text)))
                  (error . ,(and=> (stop-fault stop) (compose printable fault-message)))
                  (frame . ,(list-index (lambda (other) (eq? other frame))
                                        (stop-frames stop)))
                  ,@(match (and=> frame captured-place)
                      (#f '())
                      (place (acons 'source (and=> (source-line place) printable)
                                    (place->json place))))))))
  (cdr described))

;;; Answering.

(define (fields->json definition)
  (let ((owner (definition-handle definition)))
    (cons (definition-name definition)
          (list->vector (map symbol->string
                             (if (handle-of? 'event owner)
                                 (event-field-names owner)
                                 (field-names owner)))))))

(define (status seen fields?)
  (gather-problems!)
  `((folder . ,(game-folder))
    (edition . ,(edition))
    (fields . ,(and fields? (map fields->json (definitions 'component 'resource 'event))))
    (tick . ,(current-tick))
    (failed . ,(fault? (current-fault)))
    (paused . ,(paused?))
    (recording . ,(->bool (recording?)))
    (replaying . ,(and (replaying?) (not (following-until))))
    (stop . ,(and=> (current-stop) stop->json))
    (breakpoints . ,(list->vector (map (compose place->json breakpoint-place)
                                       (line-breakpoints))))
    (watches . ,(list->vector (map watch->json (watches))))
    (news . ,(list->vector (map problem->json (problems-since seen))))
    (seen . ,(latest-number))))

(define (run-request module request)
  (match request
    ((or () ('fields)) '())
    (('toggle) (run-request module (if (call-on-game-thread paused?) '(resume) '(pause))))
    (((= (lambda (name) (assq name comma-commands)) (_ _ _ command)) . arguments)
     (command module arguments))
    (_ (fail "there is no command ~s" request))))

(define (editor-status module arguments read-all)
  "Answer the request that has ARGUMENTS.  READ-ALL gives the data in a string."
  (define (attempt thunk)
    (outcome-fault (call-for-outcome (lambda () (thunk) '()))))
  (define output (open-output-string))
  (define answer '())
  (define (obey! text)
    (with-output-to-port output (lambda () (run-request module (read-all text)))))
  (define (ask! seen fields?)
    (set! answer (call-on-game-thread (lambda () (status seen fields?)))))
  (define fault
    (match arguments
      (((? exact-integer? seen) (? string? texts) ...)
       (let* ((refusal (attempt (lambda () (for-each obey! texts))))
              (failure (attempt (lambda () (ask! seen (equal? texts '("fields")))))))
         (or refusal failure)))
      (_ (attempt (lambda () (fail "expected ,editor-status SEEN [\"COMMAND\"]"))))))
  (simple-format #t "~%~a~%"
                 (scm->json-string
                  `((refusal . ,(and=> fault (compose printable fault->string)))
                    (output . ,(printable (get-output-string output) (* 10 longest-text)))
                    ,@answer))))
