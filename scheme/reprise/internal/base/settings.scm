;;; The parameters that a tick can read, or that decide how it runs.  They are outside the
;;; world, so the journal is told of their values, and a replayed tick runs under those.

(define-module (reprise internal base settings)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base record-types)
  #:use-module (srfi srfi-1)
  #:export (make-rare-parameter
            define-setting
            setting-values
            setting-ref
            call-with-settings))

(define* (make-rare-parameter default #:optional (convert identity) (on-first-use noop))
  "Return a parameter that reads its fluid only once it has been given a value.  Guile is
quick with only the sixteen fluids that a thread has used last, and a tick must not need
more."
  (define initial (convert default))
  (define fluid (make-fluid initial))
  (define used? #f)
  (define (converter value)
    (unless used?
      (set! used? #t)
      (on-first-use))
    (convert value))
  (make-struct/no-tail <parameter>
                       (case-lambda
                         (() (if used? (fluid-ref fluid) initial))
                         ((value) (let ((old (fluid-ref fluid)))
                                    (fluid-set! fluid (converter value))
                                    old)))
                       fluid converter))

(define-record-type <setting>
  (make-setting name parameter default)
  setting?
  (name setting-name)
  (parameter setting-parameter)
  (default setting-default))

(define settings '())
(define used '())                       ;those that may not have their defaults, in order

(define (add-setting! name default convert)
  (define (note-use!)
    (set! used (filter (lambda (other) (or (eq? other setting) (memq other used)))
                       settings)))
  (define parameter (make-rare-parameter default convert note-use!))
  (define setting (make-setting name parameter (parameter)))
  (set! settings (cons setting settings))
  parameter)

(define-syntax-rule (define-setting name default convert)
  "Define NAME as a parameter whose value recordings hold."
  (define name (add-setting! 'name default convert)))

(define (setting-values)
  "Return an alist of the settings that do not have their defaults.  The name of a file is
given as #t: it is no business of whoever replays a recording."
  (let loop ((settings used))
    (match settings
      (() '())
      ((setting . rest)
       (let ((value ((setting-parameter setting))))
         (if (eqv? value (setting-default setting))
             (loop rest)
             (acons (setting-name setting) (or (string? value) value) (loop rest))))))))

(define (recorded-value setting recorded)
  (match (assq (setting-name setting) recorded)
    ((_ . (and value (not (? string?))))
     (catch #t
       (lambda () ((parameter-converter (setting-parameter setting)) value))
       (const (setting-default setting))))
    (_ (setting-default setting))))

(define (setting-ref parameter recorded)
  "Return the value that PARAMETER has in RECORDED, which `setting-values' gave."
  (let search ((settings settings))
    (if (eq? (setting-parameter (car settings)) parameter)
        (recorded-value (car settings) recorded)
        (search (cdr settings)))))

(define (call-with-settings recorded thunk on-change)
  "Return the value of THUNK under RECORDED, which `setting-values' gave.  For each setting
that THUNK changes, call ON-CHANGE on a thunk that changes it for good."
  (define (differs? setting)
    (not (eqv? ((setting-parameter setting)) (recorded-value setting recorded))))
  (match (filter differs? (match recorded ((('tick-rate . _)) used) (_ settings)))
    (() (thunk))
    (others
     (let ((fluids (map (compose parameter-fluid setting-parameter) others))
           (before (map (lambda (setting) (recorded-value setting recorded)) others)))
       (with-fluids* fluids before
                     (lambda ()
                       (let ((result (thunk)))
                         (for-each (lambda (fluid old new)
                                     (unless (eqv? old new)
                                       (on-change (lambda () (fluid-set! fluid new)))))
                                   fluids before (map fluid-ref fluids))
                         result)))))))
