;;; A line of text for any value.  It costs the same however large, deep or circular that
;;; is, so a panel can ask for it in every frame.

(define-module (reprise internal debug summaries)
  #:use-module (ice-9 control)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base excerpts)
  #:use-module (reprise internal debug labels)
  #:use-module (reprise internal objects kinds)
  #:use-module ((reprise internal tracking table-order)
                #:select (real-table sorted-entries))
  #:export (table?
            table-size
            value-summary))

(define (table? object)
  "Return true if OBJECT is a hash table of any family."
  (hash-table? (real-table object)))

(define* (table-size table #:optional (most +inf.0))
  "Return how many entries TABLE has, or MOST if that is fewer."
  (let/ec return
    (hash-fold (lambda (key value count) (if (< count most) (+ count 1) (return count)))
               0 (real-table table))))

(define most-parts 12)
(define most-letters 40)

(define (type-name struct)
  (let ((type (struct-vtable struct)))
    (string-trim-both (symbol->string (if (record? struct)
                                          (record-type-name type)
                                          (struct-vtable-name type)))
                      (char-set #\< #\>))))

(define (start-of items)
  "Return a list of enough of the elements of ITEMS, a vector of any kind."
  (match (array-shape items)
    (((first last))
     (map (lambda (index) (array-ref items index))
          (iota (min (- last first -1) (+ most-parts 1)) first)))))

(define (value-summary value)
  "Return a short string that shows the start of VALUE."
  (define left most-parts)
  (define (items->text show items)
    (cond ((null? items) "")
          ((<= left 0) " …")
          ((pair? items) (let ((head (show (car items))))
                           (string-append " " head (items->text show (cdr items)))))
          (else (string-append " . " (show items)))))
  (define (sequence opening items)
    (string-append opening (string-trim (items->text text items)) ")"))
  (define slot->text
    (match-lambda
      ((key . value) (let ((key (text key))) (string-append key ": " (text value))))))
  (define (with-slots name slots)
    (string-append "#<" name (items->text slot->text slots) ">"))
  (define (text object)
    (set! left (- left 1))
    (cond ((surely-entity? object) (object->string (mention object)))
          ((scalar? object) (object->string object))
          ((pair? object) (sequence "(" object))
          ((string? object)
           (object->string (if (> (string-length object) most-letters)
                               (string-append (string-take object most-letters) "…")
                               object)))
          ((and (array? object) (= (array-rank object) 1))
           (sequence (match (array-type object)
                       (#t "#(")
                       (type (simple-format #f "#~a(" type)))
                     (start-of object)))
          ((array? object) (simple-format #f "#<array ~a>" (array-dimensions object)))
          ((table? object)
           (if (< (table-size object most-parts) most-parts)
               (with-slots "table" (sorted-entries (real-table object)))
               "#<table …>"))
          (else (match (object-shape object)
                  (((or 'record 'struct 'instance) . _)
                   (with-slots (type-name object) (object-slots object)))
                  (('closure . _)
                   (simple-format #f "#<procedure ~a>"
                                  (or (procedure-name object) "lambda")))
                  (((and kind (or 'variable 'atomic-box)))
                   (with-slots (symbol->string kind) (object-slots object)))
                  (_ (call-with-short-output (* 2 most-letters)
                                             (lambda (port) (write object port))))))))
  (text value))
