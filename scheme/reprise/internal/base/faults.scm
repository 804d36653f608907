;;; Faults: an exception that was caught, with where it came from.

(define-module (reprise internal base faults)
  #:use-module (ice-9 exceptions)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:autoload (reprise internal base hints) (bang-hint unbound-hint)
  #:use-module (reprise internal base excerpts)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base range-errors)
  #:use-module (reprise internal base record-types)
  #:use-module (srfi srfi-1)
  #:autoload (system vm debug) (find-program-arity arity-keyword-args)
  #:export (fault?
            fault-exception
            fault-message
            fault-activity
            fault-runaway?
            fault->string
            fault-quit?
            fault-success?
            exception->fault
            runaway->fault
            raise-fault))

(define-record-type <fault>
  (make-fault exception message frames activity runaway?)
  fault?
  (exception fault-exception)
  (message fault-message)               ;located
  (frames fault-frames)
  (activity fault-activity)             ;or #f
  (runaway? fault-runaway?))

(define longest-backtrace 20)

(define (innermost-place frames)
  (and (pair? frames) (caar frames)))

(define (place-to-blame frames activity)
  "Return the innermost place of FRAMES, unless ACTIVITY is a form being compiled: then
they are those of the code that asked for it."
  (and (not (and activity (activity-compiling? activity)))
       (innermost-place frames)))

(define (keywords-of-raiser stack)
  "Return the keywords of the procedure that raised the exception on STACK.  Guile's error
does not have them, and only compiled code can tell."
  (define (raising? frame) (eq? (frame-procedure-name frame) 'raise-exception))
  (let loop ((frame (and stack (stack-ref stack 0))) (raised? #f))
    (cond ((not frame) '())
          ((raising? frame) (loop (frame-previous frame) #t))
          ((not raised?) (loop (frame-previous frame) #f))
          ((find-program-arity (frame-instruction-pointer frame))
           => (lambda (arity) (map car (arity-keyword-args arity))))
          (else '()))))

(define (keyword-message problem argument keywords)
  "Return words for the PROBLEM that Guile has found with ARGUMENT, in a call of a procedure
that takes KEYWORDS."
  (string-append (format-text (cond ((not (keyword? argument))
                                     "expected an option, but got ~s")
                                    ((string-contains problem "no value")
                                     "the option ~s needs a value")
                                    (else "unknown option ~s"))
                              (list argument))
                 (if (null? keywords) "" (options-hint keywords))))

(define (misused-primitive exception)
  "Return the name of the procedure of Guile's own that EXCEPTION finds was given the wrong
arguments, or #f.  Some have our names less the `!', as `spawn' does."
  (match (and (exception? exception)
              (cons (exception-kind exception) (exception-args exception)))
    (('wrong-type-arg (? string? who) . _) (string->symbol who))
    (('wrong-number-of-args _ _ ((? procedure? callee)) _)
     (let ((name (procedure-name callee)))
       (and (symbol? name) (eq? callee (module-ref the-root-module name #f)) name)))
    (_ #f)))

(define (describe exception stack place activity)
  (match (and (exception? exception)
              (cons (exception-kind exception) (exception-args exception)))
    (('reprise-error message) message)
    (('read-error _ template arguments _) ;these come with their place
     (apply simple-format #f template arguments))
    (('numerical-overflow (? string? who) . _)
     (locate-message (simple-format #f "In procedure ~a: division by zero, or overflow" who)
                     place activity))
    (('keyword-argument-error _ (? string? problem) _ (argument))
     (locate-message (keyword-message problem argument (keywords-of-raiser stack))
                     place activity))
    (('unbound-variable _ _ ((? symbol? name)) _)
     (locate-message (string-append (exception-text exception) (unbound-hint name))
                     place activity))
    (('syntax-error #f "unexpected syntax" source () #f)
     (locate-message "() is no expression: quote it, or import the macro that it is for, \
as `define-panel' is from (reprise ui)"
                     (or (source->place source) place)
                     activity))
    (('syntax-error who what source form subform)
     (locate-message (simple-format #f "~a~a in ~s"
                                    (if who (simple-format #f "~a: " who) "")
                                    what (abridge (or subform form)))
                     (or (source->place source) place)
                     activity))
    (_ (locate-message (string-append (exception-text exception)
                                      (or (and=> (misused-primitive exception) bang-hint)
                                          ""))
                       place activity))))

;; The fault that this thread last raised again.  The stack that it came from
;; is gone by the time that an outer handler sees it.
(define %passing (make-thread-local-fluid #f))

(define (raise-fault fault)
  "Raise the exception of FAULT, so that it keeps its place."
  (fluid-set! %passing fault)
  (raise-exception (fault-exception fault)))

(define* (exception->fault exception stack activity #:optional runaway?)
  (let ((passing (fluid-ref %passing)))
    (fluid-set! %passing #f)
    (if (and passing (eq? exception (fault-exception passing)))
        passing
        (let ((frames (delete-duplicates (user-frames stack longest-backtrace))))
          (make-fault exception
                      (describe exception stack (place-to-blame frames activity) activity)
                      frames activity runaway?)))))

(define (runaway->fault text stack activity)
  (exception->fault (reprise-error-at (innermost-place (user-frames stack 1))
                                      activity text)
                    stack activity #t))

(define (fault-quit? fault)
  "Return true if FAULT is only a call to `exit'."
  (quit-exception? (fault-exception fault)))

(define (fault-success? fault)
  "Return true if FAULT is a call to `exit' with a status of success."
  (and (fault-quit? fault)
       (->bool (member (exception-args (fault-exception fault)) '(() (0) (#t))))))

(define (fault-backtrace fault)
  "Return the user's frames, innermost first, laid out as Geiser links them."
  (define frames (fault-frames fault))
  (define (entry frame previous)
    (match frame
      ((place . name)
       (simple-format #f "~a  ~a:~a  ~a~%"
                      (if (and previous
                               (equal? (place-file place)
                                       (place-file (car previous))))
                          ""
                          (simple-format #f "In ~a:~%" (place-file place)))
                      (place-line place) (place-column place) (or name "_")))))
  (string-concatenate (map entry frames (cons #f frames))))

(define (fault->string fault)
  (string-append (fault-message fault) "\n" (fault-backtrace fault)))
