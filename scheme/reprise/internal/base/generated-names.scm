;;; The names that the expander makes up, for a macro's temporaries and for the top-level
;;; variables that it introduces.  Each ends in a hash, and perhaps a count after that.

(define-module (reprise internal base generated-names)
  #:export (stable-name
            generated-name?
            annotated-identifier
            name-annotation))

(define suffix-characters (char-set-adjoin char-set:hex-digit #\-))
(define shortest-suffix 12)

(define separator " for ")

(define (annotated-identifier temporary variable)
  "Return TEMPORARY with the name of VARIABLE added.  That tells the debugger that it has
the component, the resource or the event whose fields are VARIABLE's."
  (datum->syntax temporary
                 (symbol-append (syntax->datum temporary) (string->symbol separator)
                                (syntax->datum variable))))

(define (name-annotation name)
  (let ((text (symbol->string name)))
    (and=> (string-contains text separator)
           (lambda (start)
             (string->symbol (string-drop text (+ start (string-length separator))))))))

(define (stable-name name)
  "Return NAME less the numbers that the expander has given it, if any."
  (let* ((whole (symbol->string name))
         (text (string-take whole (or (string-contains whole separator)
                                      (string-length whole))))
         (start (+ (or (string-skip-right text suffix-characters) -1) 1)))
    (if (and (>= (- (string-length text) start) shortest-suffix)
             (string-index text char-set:digit start))
        (string->symbol (string-take text start))
        (string->symbol text))))

(define (generated-name? name)
  (not (eq? (stable-name name) name)))
