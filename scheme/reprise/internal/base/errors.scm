;;; Raising errors and warnings.  A message gives the place in the user's code, what is
;;; wrong, and how to mend it.

(define-module (reprise internal base errors)
  #:use-module (ice-9 binary-ports)
  #:use-module (ice-9 control)
  #:use-module (ice-9 exceptions)
  #:use-module (ice-9 iconv)
  #:use-module (ice-9 match)
  #:autoload (ice-9 pretty-print) (truncated-print)
  #:use-module (reprise internal base places)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-9 gnu)
  #:export (reprise-error?
            reprise-error-text
            make-activity
            activity-title
            activity-place
            activity-compiling?
            current-activity
            unfinished-activity
            with-activity
            locate-message
            reprise-error-at
            abridge
            call-with-short-output
            format-text
            fail
            fail-at
            fail-on-field
            check-option
            options-hint
            finite-number?
            positive-number?
            explaining
            warn-at
            edit-distance
            suggestion
            exception-text
            tell-user
            warn-user
            unwind-protect))

;; What the engine is doing for the user, such as running a system.  Its place
;; stands in where the stack shows none of the user's code.
(define-record-type <activity>
  (%make-activity title place compiling?)
  activity?
  (title activity-title)
  (place activity-place)
  (compiling? activity-compiling?))

(define* (make-activity title place #:key compiling?)
  (%make-activity title place compiling?))

(define %activity (make-thread-local-fluid #f))

(define (current-activity)
  (fluid-ref %activity))

(define %unfinished (make-thread-local-fluid #f))

(define (unfinished-activity)
  "Return the current activity, or the one that an exception has just unwound."
  (fluid-ref %unfinished))

(define (call-with-activity activity thunk)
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

(define (call-with-short-output most print)
  "Return what PRINT writes to the port that it is given.  Stop it after about MOST bytes:
the printed form of linked records can be longer than any memory."
  (define (text-of bytes) (bytevector->string bytes "UTF-8" 'substitute))
  (call-with-values open-bytevector-output-port
    (lambda (kept get-bytes)
      (let/ec return
        (define (write! bytes start count)
          (put-bytevector kept bytes start (min count (- most (ftell kept))))
          (when (>= (ftell kept) most)
            (return (string-append (text-of (get-bytes)) "…")))
          count)
        (let ((port (make-custom-binary-output-port "text" write! #f #f #f)))
          (set-port-encoding! port "UTF-8")
          (print port)
          (force-output port)
          (text-of (get-bytes)))))))

(define-record-type <verbatim>
  (verbatim text)
  verbatim?
  (text verbatim-text))

(set-record-type-printer! <verbatim>
  (lambda (object port) (display (verbatim-text object) port)))

(define (abridge object)
  "Return the first few hundred pieces of OBJECT, with dots for the rest.  Guile's printer
recurses in C, and what is deep enough would crash it."
  (define left 300)
  (define (copy object)
    (cond ((pair? object) (copy-items object))
          ((vector? object) (list->vector (copy-items (vector->list object))))
          ((and (array? object) (eq? (array-type object) #t)) 'array…)
          ((struct? object)
           (verbatim (call-with-short-output 200 (lambda (port) (write object port)))))
          (else object)))
  (define (copy-items items)
    (set! left (- left 1))
    (cond ((not (pair? items)) (copy items))
          ((negative? left) '(…))
          (else (let ((head (copy (car items))))
                  (cons head (copy-items (cdr items)))))))
  (copy object))

;; A value in a message, which might be huge.
(define-record-type <excerpt>
  (excerpt value)
  excerpt?
  (value excerpt-value))

(set-record-type-printer! <excerpt>
  (lambda (excerpt port)
    (display (call-with-output-string
               (lambda (port)
                 (truncated-print (excerpt-value excerpt) #:port port #:width 70)))
             port)))

(define (shorten text)
  (if (> (string-length text) 1000)
      (string-append (string-take text 1000) "…")
      text))

(define (format-text template arguments)
  (apply simple-format #f template
         (map (lambda (value)
                (cond ((string? value) (shorten value))
                      ((or (pair? value) (array? value)) (excerpt (abridge value)))
                      ((struct? value) (abridge value))
                      (else value)))
              arguments)))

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

(define (edit-distance a b)
  (define (next-row letter above)
    (let loop ((others (string->list b))
               (above above)
               (row (list (+ (car above) 1))))
      (match others
        (() (reverse row))
        ((other . others)
         (loop others (cdr above)
               (cons (min (+ (car above) (if (char=? letter other) 0 1))
                          (+ (cadr above) 1)
                          (+ (car row) 1))
                     row))))))
  (last (string-fold next-row (iota (+ (string-length b) 1)) a)))

(define (suggestion name names)
  "Return words to end a message with, which offer the nearest of NAMES to NAME."
  (define text (let ((text (object->string (abridge name) display)))
                 (string-take text (min 60 (string-length text)))))
  (define (distance name)
    (cons (edit-distance text (symbol->string name)) name))
  (match (stable-sort (map distance names) (lambda (a b) (< (car a) (car b))))
    (((_ . nearest) . _) (simple-format #f "; the nearest is `~a'" nearest))
    (() "")))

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

(define (call-protected thunk clean-up)
  (define entered? #f)
  (dynamic-wind
    (lambda ()
      (when entered?
        (fail "a continuation cannot go back into a tick, a fork or a definition"))
      (set! entered? #t))
    (lambda ()
      ;; When the C stack is full, CLEAN-UP has no room until it has been unwound.
      (with-exception-handler raise-exception thunk
                              #:unwind? #t #:unwind-for-type 'stack-overflow))
    (lambda () (call-with-blocked-asyncs clean-up))))

(define-syntax-rule (unwind-protect body clean-up ...)
  "Evaluate BODY, which can be entered only once, and however it is left, CLEAN-UP."
  (call-protected (lambda () body) (lambda () clean-up ...)))
