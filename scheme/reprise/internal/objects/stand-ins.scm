;;; What stands in for an object that a recording could not hold.  It is true, as the object
;;; was, and any use of it is an error that says what is missing.
;;;
;;; Its shape is (lost TEXT), or for a procedure (lost TEXT NAME).

(define-module (reprise internal objects stand-ins)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base record-types)
  #:use-module (srfi srfi-9 gnu)
  #:export (lost-shape
            lost-text
            make-stand-in))

(define-record-type <stand-in>
  (%make-stand-in text)
  stand-in?
  (text stand-in-text))

(set-record-type-printer! <stand-in>
  (lambda (stand-in port)
    (simple-format port "#<not in the recording: ~a>" (stand-in-text stand-in))))

(define shapes (make-weak-key-hash-table)) ;by stand-in

(define longest-text 60)

(define (lost-shape object holder)
  "Return the shape for OBJECT, which cannot be saved.  HOLDER, a phrase, says where it is."
  (or (hashq-ref shapes object)
      (let ((text (object->string object)))
        `(lost ,(simple-format #f "~a in ~a"
                               (if (> (string-length text) longest-text)
                                   (string-append (string-take text longest-text) "…")
                                   text)
                               holder)
               ,@(if (procedure? object) (list (procedure-name object)) '())))))

(define lost-text
  (match-lambda
    (('lost (? string? text) . _) text)
    (('lost) "an object")
    (_ #f)))

(define (make-stand-in shape)
  (define text (lost-text shape))
  (let ((stand-in (match shape
                    ((_ _ name)
                     (let ((refuse (lambda _
                                     (fail "the recording could not hold ~a" text))))
                       (set-procedure-property! refuse 'name name)
                       refuse))
                    (_ (%make-stand-in text)))))
    (hashq-set! shapes stand-in shape)
    stand-in))
