;;; The parameters that a tick can read, or that decide how it runs.  They are outside the
;;; world, so the journal is told of their values, and a replayed tick runs under those.

(define-module (reprise internal base settings)
  #:use-module (ice-9 match)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (define-setting
            setting-values
            setting-ref
            call-with-settings))

(define-record-type <setting>
  (make-setting name parameter default)
  setting?
  (name setting-name)
  (parameter setting-parameter)
  (default setting-default))

(define settings '())

(define (add-setting! name parameter)
  (set! settings (cons (make-setting name parameter (parameter)) settings))
  parameter)

(define-syntax-rule (define-setting name default convert)
  "Define NAME as a parameter whose value recordings hold."
  (define name (add-setting! 'name (make-parameter default convert))))

(define (setting-values)
  "Return an alist of the settings that do not have their defaults.  The name of a file is
given as #t: it is no business of whoever replays a recording."
  (filter-map (lambda (setting)
                (let ((value ((setting-parameter setting))))
                  (and (not (eqv? value (setting-default setting)))
                       (cons (setting-name setting) (or (string? value) value)))))
              settings))

(define (recorded-value setting recorded)
  (match (assq (setting-name setting) recorded)
    ((_ . (and value (not (? string?))))
     (catch #t
       (lambda () ((parameter-converter (setting-parameter setting)) value))
       (const (setting-default setting))))
    (_ (setting-default setting))))

(define (setting-ref parameter recorded)
  "Return the value that PARAMETER has in RECORDED, which `setting-values' gave."
  (recorded-value (find (lambda (setting) (eq? (setting-parameter setting) parameter))
                        settings)
                  recorded))

(define (call-with-settings recorded thunk on-change)
  "Return the value of THUNK under RECORDED, which `setting-values' gave.  For each setting
that THUNK changes, call ON-CHANGE on a thunk that changes it for good."
  (let ((fluids (map (compose parameter-fluid setting-parameter) settings))
        (before (map (lambda (setting) (recorded-value setting recorded)) settings)))
    (with-fluids* fluids before
                  (lambda ()
                    (let ((result (thunk)))
                      (for-each (lambda (fluid old new)
                                  (unless (eqv? old new)
                                    (on-change (lambda () (fluid-set! fluid new)))))
                                fluids before (map fluid-ref fluids))
                      result)))))
