;;; Raising errors and warnings.  A message gives the place in the user's code, what is
;;; wrong, and how to mend it.

(define-module (reprise internal base errors)
  #:use-module (ice-9 exceptions)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base excerpts)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base record-types)
  #:use-module (srfi srfi-1)
  #:export (reprise-error?
            reprise-error-text
            make-activity
            activity-title
            activity-place
            activity-compiling?
            activity-script
            current-activity
            unfinished-activity
            activity-fluids
            with-activity
            locate-message
            reprise-error-at
            fail
            fail-at
            fail-on-field
            check-option
            options-hint
            finite-number?
            positive-number?
            explaining
            warn-at
            exception-text
            tell-user
            warn-user
            call-once
            unwind-protect))

;; What the engine is doing for the user, such as running a system.  Its place
;; stands in where the stack shows none of the user's code.
(define-record-type <activity>
  (%make-activity title place compiling? script)
  activity?
  (title %activity-title)                ;a string, a thunk that returns one, or #f
  (place activity-place)
  (compiling? activity-compiling?)
  (script %activity-script))            ;the entity of the one whose turn it is, likewise

(define* (make-activity title place #:key compiling? script)
  (%make-activity title place compiling? script))

(define (as-of-now field)
  (if (procedure? field) (field) field))

(define (activity-title activity) (as-of-now (%activity-title activity)))
(define (activity-script activity) (as-of-now (%activity-script activity)))

(define %activity (make-thread-local-fluid #f))

(define-inlinable (current-activity)
  (fluid-ref %activity))

(define %unfinished (make-thread-local-fluid #f))

(define (unfinished-activity)
  "Return the current activity, or the one that an exception has just unwound."
  (fluid-ref %unfinished))

;; For C, which puts one activity after another in these.
(define activity-fluids (list %activity %unfinished))

(define-inlinable (call-with-activity activity thunk)
  (fluid-set! %unfinished activity)
  (let ((result (with-fluids ((%activity activity)) (thunk))))
    (fluid-set! %unfinished (current-activity))
    result))

(define-syntax-rule (with-activity activity body ...)
  (call-with-activity activity (lambda () body ...)))

(define (locate-message text place activity)
  "Return TEXT after PLACE and the title of ACTIVITY, either of which may be #f."
  (string-join (filter string?
                       (list (and=> (or place (and=> activity activity-place))
                                    place->string)
                             (and=> activity activity-title)
                             text))
               ": "))

(define-exception-type &reprise-error &error
  make-reprise-error reprise-error?
  (text reprise-error-text))            ;the message without its place

(define make-exception-with-kind-and-args
  (record-constructor &exception-with-kind-and-args))

(define (reprise-error-at place activity text)
  "Return an error that `catch' sees with the key `reprise-error'."
  (let ((message (locate-message text place activity)))
    (make-exception (make-reprise-error text)
                    (make-exception-with-message message)
                    (make-exception-with-kind-and-args 'reprise-error
                                                       (list message)))))

(set-exception-printer! 'reprise-error
  (lambda (port key arguments default)
    (display (car arguments) port)))

(define (fail-at place template . arguments)
  "Raise an error at PLACE, or if that is #f where the user's code is now."
  (raise-exception (reprise-error-at (or place (current-place))
                                     (current-activity)
                                     (format-text template arguments))))

(define (fail template . arguments)
  (apply fail-at #f template arguments))

(define (check-option valid? keyword wanted value)
  "Unless VALID?, say that KEYWORD takes WANTED, a phrase, and not VALUE."
  (unless valid?
    (fail "~s takes ~a, not ~s" keyword wanted value)))

(define (options-hint keywords)
  "Return words to end a message about an option with, which list the right KEYWORDS."
  (simple-format #f " (the options are ~a)" (string-join (map object->string keywords))))

(define (finite-number? object)
  (and (real? object) (finite? object)))

(define (positive-number? object)
  (and (finite-number? object) (positive? object)))

(define (explaining what thunk)
  "Call THUNK.  If a system call fails, say that WHAT, a phrase, cannot be done, and why."
  (catch 'system-error thunk
    (lambda error
      (fail "cannot ~a: ~a" what (strerror (system-error-errno error))))))

(define* (fail-on-field owner field fields #:optional place)
  (unless (symbol? field)
    (fail-at place "the name of a field is a symbol, not ~s" field))
  (fail-at place "`~a' has no field `~a' (it has ~a)" owner field
           (if (null? fields)
               "none"
               (string-join (map symbol->string fields) ", "))))

(define (exception-text exception)
  "Return what EXCEPTION, which may be any object, has to say."
  (define (abridge-argument argument)   ;the irritants of a template must keep their number
    (if (list? argument) (map abridge argument) (abridge argument)))
  (define (printed)
    (call-with-output-string
      (lambda (port)
        (print-exception port #f (exception-kind exception)
                         (map abridge-argument (exception-args exception))))))
  (cond ((not (exception? exception))
         (format-text "raised ~s" (list exception)))
        ((eq? (exception-kind exception) 'quit)
         (simple-format #f "called ~s" (abridge (cons 'exit (exception-args exception)))))
        ((and (eq? (exception-kind exception) '%exception)
              (exception-with-message? exception))
         (string-join (cons (object->string (exception-message exception) display)
                            (map (compose object->string abridge)
                                 (if (exception-with-irritants? exception)
                                     (exception-irritants exception)
                                     '())))))
        (else (string-trim-right (printed)))))

(define (tell-user text)
  "Put TEXT on the error port at once, unless that can no longer be written."
  (catch 'system-error
    (lambda ()
      (display text (current-error-port))
      (force-output (current-error-port)))
    (const #f)))

(define (warn-user template . arguments)
  (tell-user (string-append "reprise: " (format-text template arguments) "\n")))

(define (warn-at place activity template . arguments)
  "Warn of something in code at PLACE, in ACTIVITY; either may be #f."
  (simple-format (current-warning-port) "~a~%"
                 (locate-message (string-append "warning: "
                                                (format-text template arguments))
                                 place activity)))

(define (call-once thunk clean-up)
  "Do as `unwind-protect', for a THUNK that itself catches an overflow of the stack."
  (define entered? #f)
  (dynamic-wind
    (lambda ()
      (when entered?
        (fail "a continuation cannot go back into a tick, a fork or a definition"))
      (set! entered? #t))
    (lambda () (thunk))
    (lambda () (call-with-blocked-asyncs clean-up))))

(define (call-protected thunk clean-up)
  (call-once (lambda ()
               ;; When the C stack is full, CLEAN-UP has no room until it has been unwound.
               (with-exception-handler raise-exception thunk
                                       #:unwind? #t #:unwind-for-type 'stack-overflow))
             clean-up))

(define-syntax-rule (unwind-protect body clean-up ...)
  "Evaluate BODY, which can be entered only once, and however it is left, CLEAN-UP."
  (call-protected (lambda () body) (lambda () clean-up ...)))
