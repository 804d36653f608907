;;; Deep copies of the user's data, with its sharing and its cycles.

(define-module (reprise internal objects copy)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal objects kinds)
  #:use-module (reprise internal objects names)
  #:export (make-copier
            copy-data))

(define* (make-copier keep? #:optional (copies (make-hash-table)))
  "Return a procedure that copies an object, as far as what is opaque, or is KEEP? with its
shape.  It copies each object once, however often it is called, and notes that in COPIES."
  (define (copy-contents object shape)
    (match (object-contents object shape)
      ((? pair? slots)
       (map (match-lambda
              ((edge . value)
               (cons (if (eq? (car shape) 'table) (copy edge) edge) (copy value))))
            slots))
      (contents contents)))
  (define (copy-list pair)              ;which may be too long to recur on
    (let ((head (hashq-set! copies pair (cons #f #f))))
      (let loop ((from pair) (to head))
        (set-car! to (copy (car from)))
        (let ((rest (cdr from)))
          (cond ((and (pair? rest) (not (hashq-ref copies rest)))
                 (set-cdr! to (hashq-set! copies rest (cons #f #f)))
                 (loop rest (cdr to)))
                (else (set-cdr! to (copy rest))
                      head))))))
  (define (copy object)
    (cond ((scalar? object) object)
          ((hashq-ref copies object))
          ((pair? object) (copy-list object))
          (else (let ((shape (object-shape object)))
                  (cond ((or (not shape) (char-set? object) (keep? object shape)) object)
                        ((if (equal? shape '(struct #f)) ;whose type has no name
                             (make-struct/no-tail (struct-vtable object))
                             (make-blank shape))
                         => (lambda (blank)
                              (hashq-set! copies object blank)
                              (fill-object! blank shape (copy-contents object shape))
                              blank))
                        ((assemble shape (lambda () (copy-contents object shape)))
                         => (lambda (new) (hashq-set! copies object new)))
                        (else object))))))
  (lambda (object)
    (with-writer untracked-writer (copy object))))

(define (copy-data object)
  "Return an entity's own copy of OBJECT, a default or a template's value.  It stops at
procedures, and at the records and tables that variables name."
  ((make-copier (lambda (object shape)
                  (case (car shape)
                    ((closure symbol) #t)
                    ((record struct instance table) (object-key object))
                    (else #f))))
   object))
