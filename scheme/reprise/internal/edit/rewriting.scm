;;; Changing one thing in the text of a template, a component or a file, and leaving the
;;; rest as it was written.  Each `with-' procedure returns the new text.

(define-module (reprise internal edit rewriting)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base datum-printer)
  #:use-module (reprise internal base datum-reader)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world specs)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (with-template-value
            with-new-field
            without-field
            with-field-type
            with-field-default
            with-field-name
            written-fields
            written-numbers
            with-number))

(define (read-text text)
  (car (read-nodes (string->utf8 text) #f 2)))

(define (change text . changes)
  (utf8->string (splice (string->utf8 text) changes)))

(define (items form)
  "Return the nodes of FORM after its name and its docstring."
  (match (cddr (node-children form))
    (((= node-datum (? string?)) . rest) rest)
    (all all)))

(define (after node . words)
  (inserting (node-end node) (string-join words " " 'prefix)))

(define (indentation node)
  (make-string (place-column (node-place node)) #\space))

(define (appending form text)
  "Return the change that puts TEXT last in FORM: on a new line, if the last item has
one to itself."
  (match (reverse (node-children form))
    ((final previous . _)
     (if (= (place-line (node-place final)) (place-line (node-place previous)))
         (after final text)
         (inserting (node-end final)
                    (string-append "\n" (indentation final) text))))))

;;; Values.

(define (self-evaluating? datum)
  (not (or (pair? datum) (null? datum) (symbol? datum))))

(define (value->text owner field value)
  (let ((stored (%coerce (schema-of owner) field value))
        (type (field-type owner field)))
    (cond ((and stored (memq type '(entity grid)))
           (fail "a field of type ~a cannot be given a value in the source" type))
          ((number? value) (number->string value))
          (else (check-readable stored "this value")
                (string-append (if (self-evaluating? stored) "" "'")
                               (datum->text stored))))))

(define (refuse-computed field node)
  (fail "`~a' is computed, by ~s; change it in the source" field (node-datum node)))

(define (replacing-literal node field text)
  (match (node-datum node)
    ((or (? self-evaluating?) ('quote _)) (replacing node text))
    (_ (refuse-computed field node))))

;;; Templates.

(define (with-template-value text template component field value)
  "Return TEXT, the source of TEMPLATE, giving VALUE to FIELD of COMPONENT."
  (define form (read-text text))
  (define name (handle-name (check-handle component)))
  (define literal (value->text component field value))
  (define argument (simple-format #f "~s ~a" (symbol->keyword field) literal))
  (define part (simple-format #f "(~s ~a)" name argument))
  (define (gives? spec)
    (assq field (or (assq-ref (flatten-specs (update-specs (list spec))) name) '())))
  (define (written-out? node)
    (and (node-children node) (eq? name (car (node-datum node)))))
  (define (value-node node)
    (match (member (symbol->keyword field) (reverse (node-children node))
                   (lambda (keyword child) (eq? keyword (node-datum child))))
      (#f (refuse-computed field node))
      ((keyword . _) (cadr (memq keyword (node-children node))))))
  ;; Each item of the form made one spec, and the last to give the field decides it.
  (let loop ((pairs (reverse (zip (items form) (handle-value 'template template))))
             (addition #f))
    (match pairs
      ((or () ((_ (and (? symbol?) (? gives?))) . _))
       (change text (or addition (appending form part))))
      (((node (? gives?)) . _)
       (unless (written-out? node)
         (refuse-computed field node))
       (change text (replacing-literal (value-node node) field literal)))
      (((node _) . earlier)
       (loop earlier
             (cond (addition)
                   ((eq? name (node-datum node)) (replacing node part))
                   ((written-out? node) (after (last (node-children node)) argument))
                   (else #f)))))))

;;; Components and resources.

(define (written-fields text)
  "Return an alist from each field in TEXT to the name after its #:was, or #f."
  (map (lambda (node)
         (match (node-datum node)
           ((name _ ... #:was former) (cons name former))
           ((name . _) (cons name #f))))
       (items (read-text text))))

(define (field-node form field)
  (or (find (lambda (node) (eq? field (car (node-datum node)))) (items form))
      (fail-on-field (second (node-datum form)) field
                     (map (compose car node-datum) (items form)))))

(define (field-nodes text field)
  (node-children (field-node (read-text text) field)))

(define (symbol->text symbol)
  (unless (symbol? symbol)
    (fail "expected a name, but got ~s" symbol))
  (datum->text symbol))

(define (with-new-field text field type)
  (change text (appending (read-text text)
                          (simple-format #f "(~a ~a)"
                                         (symbol->text field) (symbol->text type)))))

(define (without-field text field)
  (let* ((form (read-text text))
         (node (field-node form field)))
    (change text (deleting-element (string->utf8 text) form node))))

(define (with-field-type text field type)
  (change text (replacing (second (field-nodes text field)) (symbol->text type))))

(define (with-field-default text owner field value)
  (let ((literal (value->text owner field value)))
    (change text (match (field-nodes text field)
                   ((or (_ type) (_ type _ _)) (after type literal))
                   ((_ _ default . _) (replacing-literal default field literal))))))

(define (with-field-name text field new former)
  "Return TEXT with FIELD called NEW, and with FORMER after #:was, unless that is #f."
  (let* ((nodes (field-nodes text field))
         (was (and (> (length nodes) 3) (take-right nodes 2))))
    (apply change text
           (replacing (car nodes) (symbol->text new))
           (cond ((and was former) (list (replacing (second was) (symbol->text former))))
                 (former (list (after (last nodes) "#:was" (symbol->text former))))
                 (else (map (lambda (node) (deleting (string->utf8 text) node))
                            (or was '())))))))

;;; Numbers at the top level.

(define (number-nodes bytes file)
  "Return an alist from each name that BYTES last define as a real number to the node of
that.  One in another base, such as a colour, does not count."
  (define (decimal? node)
    (and (finite-number? (node-datum node))
         (not (string-prefix? "#" (node-text bytes node)))))
  (reverse (fold (lambda (form found)
                   (match (node-children form)
                     (((= node-datum (or 'define 'define-public))
                       (= node-datum (? symbol? name)) value)
                      (let ((others (alist-delete name found eq?)))
                        (if (decimal? value) (acons name value others) others)))
                     (_ found)))
                 '() (read-nodes bytes file 1))))

(define (written-numbers bytes file)
  "Return a list (NAME NUMBER PLACE) for each number that BYTES, those of FILE, define."
  (map (match-lambda ((name . node) (list name (node-datum node) (node-place node))))
       (number-nodes bytes file)))

(define (with-number bytes file name number)
  "Return BYTES with NAME defined as NUMBER."
  (match (assq-ref (number-nodes bytes file) name)
    (#f (fail "~a no longer defines `~a' as a number" (basename file) name))
    (node (splice bytes (list (replacing node (number->string number)))))))
