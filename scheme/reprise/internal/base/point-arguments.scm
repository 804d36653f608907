;;; Letting one vector stand for the x and the y that a procedure takes.

(define-module (reprise internal base point-arguments)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base kept-trees)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-26)
  #:export (check-vector
            vector-option
            define-with-points))

;; A real is a vector along x, but here it is far more likely to be an x with no y.
(define-helper (check-vector who object)
  "Return OBJECT, which the procedure WHO has been given in place of an x and a y."
  (unless (and (number? object) (or (not (real? object)) (zero? object)))
    (fail "`~a' takes an x and a y, or a vector such as (vec 3 4), but got only ~s; is an \
argument missing?" who object))
  object)

(define-helper (vector-option part xy otherwise)
  "Return PART of XY, the value of an option #:xy; or if that is #f, OTHERWISE."
  (cond ((not xy) otherwise)
        ((number? xy) (part xy))
        (else (check-option #f #:xy "a vector, such as (vec 3 4)" xy))))

;; The last parameters become optional, one for each point.  If they are left out, the
;; others move along.  So a call with numbers costs a few more tests, and allocates nothing.
(define-syntax define-with-points
  (lambda (form)
    "(define-with-points (name parameter ... [#:key key ...]) doc body ...), in which a
parameter (x y) takes two numbers or a vector.  A call gives all its points in one way."
    (define (names-of parameter)
      (syntax-case parameter () ((x y) (list #'x #'y)) (name (list #'name))))
    (define (values-from who parameter argument)
      (syntax-case parameter ()
        ((x y) (list #`(real-part (check-vector '#,who #,argument))
                     #`(imag-part #,argument)))
        (_ (list argument))))
    (syntax-case form ()
      ((_ (who item ...) documentation body ...)
       (receive (parameters keys) (break (compose keyword? syntax->datum) #'(item ...))
         (let ((names (append-map names-of parameters)))
           (receive (required optional) (split-at names (length parameters))
             (with-syntax (((name ...) names)
                           ((extra ...) optional)
                           ((moved ...) (append-map (cut values-from #'who <> <>)
                                                    parameters required)))
               #`(define-helper (who #,@required #:optional (extra #:none) ... #,@keys)
                   documentation
                   (let ((vectors? (eq? #,(first optional) #:none)))
                     (unless (eq? vectors? (eq? #,(last optional) #:none))
                       (refuse-mixture 'who))
                     (let ((name (if vectors? moved name)) ...)
                       body ...)))))))))))

(define (refuse-mixture who)
  (fail "`~a' takes all its points as vectors, or each as an x and a y" who))
