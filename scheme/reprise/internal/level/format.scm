;;; Level files: reading one as entries, and writing entries back into one.
;;;
;;; A level is a list of entries.  One is (NAME . SPECS) for an entity, or
;;; ((resource NAME) PART) for a resource.

(define-module (reprise internal level format)
  #:use-module (ice-9 binary-ports)
  #:use-module (ice-9 hash-table)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base datum-printer)
  #:use-module (reprise internal base datum-reader)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base parsing)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base spelling)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal level families)
  #:use-module (reprise internal objects written)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world offsets)
  #:use-module (reprise internal world specs)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (empty-level-text
            level-text?
            parse-level
            check-writable
            rewrite-level))

(define version 1)

;; A level is of this format once it has a value with a comma: see objects/written.scm.
(define version-with-commas 2)

(define empty-level-text
  (string->utf8 (simple-format #f "(reprise-level ~a)\n" version)))

(define (level-text? bytes)
  "Return true if BYTES were meant for a level, of any format."
  (let ((port (open-bytevector-input-port bytes)))
    (set-port-encoding! port "UTF-8")
    (match (false-if-exception (call-with-bounded-stack (lambda () (read port)) (const #f)))
      (('reprise-level . _) #t)
      (_ #f))))

(define (fail-at-node node template . arguments)
  (apply fail-at (node-place node) template arguments))

(define (has-children?)
  "Return true if `child' means one, and not a component of the game's own."
  (and (offset-schema) (not (lookup 'child 'component))))

(define (child-form? datum)
  (match datum
    (('child _ ...) (has-children?))
    (_ #f)))

(define (forms-of bytes file)
  "Return the nodes of the level in BYTES, starting with its heading."
  (match (read-nodes bytes file 2 (if (has-children?) '(child) '()))
    (() (fail-at (make-place file 1 0) "the file is empty; a level starts with \
(reprise-level ~a)" version))
    ((heading . forms)
     (match (node-datum heading)
       (('reprise-level (or 1 2)) (cons heading forms))
       (('reprise-level (? exact-integer? (? positive? number)))
        (fail-at-node heading "this level is of format ~a, and this Reprise reads up \
to ~a; use a newer Reprise" number version-with-commas))
       (_ (fail-at-node heading "a level starts with (reprise-level ~a)" version))))))

(define (field-nodes node)
  "Return the fields of the part NODE, each as a list of its name and two nodes."
  (let loop ((nodes (cdr (or (node-children node) '(bare)))))
    (match nodes
      (() '())
      (((and key (= node-datum (? keyword? keyword))) value . rest)
       (cons (list (keyword->symbol keyword) key value) (loop rest)))
      ((other . _)
       (fail-at-node other "expected a keyword and a value, such as #:x 3, at ~s"
                     (node-datum other))))))

(define (node-head node)
  (match (node-datum node)
    ((or (? symbol? name) ((? symbol? name) . _)) name)
    (other (fail-at-node node "expected a template or a part, not ~s" other))))

;; Whether a comma means anything in the level that is being read or written.
(define commas? (make-parameter #f))

(define (heading-has-commas? heading)
  (eqv? (second (node-datum heading)) version-with-commas))

(define (node-value node)
  (let ((datum (match (node-datum node) (('quote datum) datum) (datum datum))))
    (if (commas?) (datum->stored datum) datum)))

;;; Reading.

(define (at-node node thunk)
  "Call THUNK, and put any error of the engine's that it raises at NODE."
  (with-exception-handler
      (lambda (error) (fail-at-node node "~a" (reprise-error-text error)))
    thunk
    #:unwind? #t #:unwind-for-type 'reprise-error))

(define (require-named node name . kinds)
  (at-node node (lambda () (apply require-definition name kinds))))

(define (parse-part node kind names)
  (define owner (definition-handle (require-named node (node-head node) kind)))
  (define (means-x-and-y? name)
    (and (xy? owner name) (not (current-field-name owner name))))
  (define (parse-value field node)
    (let ((value (node-value node)))
      (match (cons (field-type owner field) value)
        (('entity . #f) #f)
        (('entity 'named (or (? symbol? name) ((? symbol? name) (? symbol?) ..1)))
         (unless (hashq-ref names name)
           (fail-at-node node "this level has no entity named `~a'~a" name
                         (suggestion name (hash-map->list (lambda (name _) name) names))))
         (match value
           ((_ (? pair? path))
            (hashq-set! names name (acons path node (hashq-ref names name))))
           (_ #t))
         value)
        (('entity . _) (fail-at-node node "an entity is (named NAME) or #f, not ~s" value))
        (_ (at-node node
                    (lambda ()
                      (unless (%plain? value)
                        (fail "the value of `~a' is too deep or too large" field))
                      (%resolve value)  ;which may lack a definition
                      (%coerce (schema-of owner) field value)))))))
  (cons (handle-name owner)
        (merge-fields
         '()
         (append-map
          (match-lambda
            (((? means-x-and-y?) _ value)
             (at-node value (lambda () (%part-fields (owner #:xy (node-value value))))))
            ((name key value)
             (let ((field (or (current-field-name owner name)
                              (fail-at-node key "`~a' has no field `~a'~a"
                                            (handle-name owner) name
                                            (suggestion name (field-names owner))))))
               (list (cons field (parse-value field value))))))
          (field-nodes node)))))

(define (child-items node)
  "Return the name of the child NODE or #f, the node that its items follow, and those."
  (match (node-children node)
    ((_ (= node-datum #:name) name . items)
     (match (node-value name)
       ((? symbol? symbol) (values symbol name items))
       (other (fail-at-node name "the name of a child is a symbol, not ~s" other))))
    ((head . items) (values #f head items))))

(define (parse-spec node names)
  (match (node-datum node)
    ((? child-form?)
     (receive (name _ items) (child-items node)
       (cons* #:child name (map (lambda (item) (parse-spec item names)) items))))
    (('not (and (? child-form?) (_ (? symbol? name)))) (cons* #:child name #f))
    (('not (? symbol? name)) (require-named node name 'component) (list 'not name))
    ((? symbol? name)
     (match (definition-kind (require-named node name 'template 'component))
       ('template name)
       ('component (list name))))
    (_ (parse-part node 'component names))))

(define (form-entries form)
  "Return a list of a key, a node and its specs' nodes for each entry in FORM."
  (match (cons (node-datum form) (node-children form))
    ((('entity (? symbol? name) . _) _ _ . specs) (list (list name form specs)))
    ((('resource . _) _ . parts)
     (map (lambda (part) (list (list 'resource (node-head part)) form (list part))) parts))
    (_ (fail-at-node form "expected (entity NAME ...) or (resource PART), not ~s"
                     (node-datum form)))))

(define (parse-level bytes file)
  "Return the entries of the level in BYTES, which are those of FILE."
  (match (forms-of bytes file)
    ((heading . forms)
     (parameterize ((commas? (heading-has-commas? heading)))
       (parse-entries (append-map form-entries forms))))))

(define (check-families entries forms names)
  "Refuse ENTRIES if a child that they refer to is not there, or if parents make a cycle.
FORMS is a table of their nodes."
  (define table (alist->hashq-table entries))
  (define (specs-of key) (hashq-ref table key))
  (define cleared (make-hash-table))
  (for-each (match-lambda
              (((? symbol? name) . specs)
               (for-each (match-lambda
                           ((path . node)
                            (unless (member-specs path specs-of)
                              (fail-at-node node "`~a' has no child ~a" name (cdr path)))))
                         (hashq-ref names name))
               (when (offset-schema)
                 (at-node (hash-ref forms name)
                          (lambda ()
                            (for-each (match-lambda
                                        ((name . _) (check-ancestry name specs-of cleared)))
                                      (entry-members name specs))))))
              (_ #t))
            entries))

(define (parse-entries entries)
  (define seen (make-hash-table))
  (define names (make-hash-table))      ;name → paths from it that are used, with nodes
  (for-each (match-lambda
              ((key form _)
               (and=> (hash-ref seen key)
                      (lambda (earlier)
                        (fail-at-node form "`~a' is already on line ~a"
                                      (if (pair? key) (cadr key) key)
                                      (place-line (node-place earlier)))))
               (hash-set! seen key form)
               (when (symbol? key)
                 (hashq-set! names key '()))))
            entries)
  (let ((parsed (map (match-lambda
                       (((? symbol? name) _ specs)
                        (cons name (map (lambda (spec) (parse-spec spec names)) specs)))
                       ((key _ (part)) (list key (parse-part part 'resource names))))
                     entries)))
    (check-families parsed seen names)
    parsed))

;;; Writing.  The entries may have components and fields that are no longer defined.

(define (check-writable entries)
  "Raise an error unless each value in ENTRIES would be read again as it is."
  (define (check-part key part)
    (for-each (match-lambda
                ((field . value)
                 (check-readable (stored->datum value)
                                 (simple-format #f "~a.~a of `~a'" (car part) field
                                                (if (pair? key) (cadr key) key)))))
              (cdr part)))
  (for-each (match-lambda
              ((key . specs)
               (for-each (lambda (part) (check-part key part)) (all-parts specs))))
            entries))

(define (value->text name field value)
  (match (and=> (owner-named name) (lambda (owner) (field-type owner field)))
    ((and 'grid (? (const (list? value))))
     (string-append "(" (string-join (map datum->text value) "\n  " 'prefix) ")"))
    (type (scalar->text name field type (if (commas?) (stored->datum value) value)))))

(define (scalar->text name field type value)
  (datum->text
   (match (cons type value)
     (((or 'f64 'f32) . (? integer?))
      (if (and (< (abs value) 1e9) (not (eqv? value -0.0))) (inexact->exact value) value))
     (('f32 . (? finite-number?))       ;the fewest digits that give it back
      (or (find (lambda (short) (eqv? value (%coerce (schema-named name) field short)))
                (map (lambda (scale) (/ (round (* value scale)) scale))
                     (map (lambda (digits) (expt 10.0 digits)) (iota 9 1))))
          value))
     ((_ 'quote _) (list 'quote value))
     (_ value))))

(define (fields->text name fields)
  (string-concatenate
   (map (match-lambda
          ((field . value)
           (simple-format #f " ~a ~a"
                          (datum->text (symbol->keyword field))
                          (value->text name field value))))
        fields)))

(define (spec->text spec)
  (match spec
    ((#:child name . #f) (datum->text `(not (child ,name))))
    ((#:child name . specs)
     (string-append "(child" (if name (string-append " #:name " (datum->text name)) "")
                    (specs->text specs) ")"))
    ((not (? part-spec?)) (datum->text spec))
    ((name) (datum->text name))
    ((name . fields)
     (string-append "(" (datum->text name) (fields->text name fields) ")"))))

(define (specs->text specs)
  (string-join (map spec->text specs) " " 'prefix))

(define (entry->text entry)
  (match entry
    (((? symbol? name) . specs)
     (simple-format #f "(entity ~a~a)" (datum->text name) (specs->text specs)))
    ((_ . specs) (simple-format #f "(resource~a)" (specs->text specs)))))

(define (part-changes bytes node name fields)
  (define owner (owner-named name))
  (define (says? node field value)
    (let ((written (node-value node)))
      (or (equal? written value)
          (equal? (false-if-exception (list (%coerce (schema-of owner) field written)))
                  (list value)))))
  (let loop ((nodes (reverse (field-nodes node))) (left fields) (changes '()))
    (match nodes
      (()
       (cons (cond ((null? left) (inserting 0 ""))
                   ((node-children node)
                    (inserting (node-end (last (node-children node)))
                               (fields->text name left)))
                   (else (replacing node (spec->text (cons name left)))))
             changes))
      (((written key value) . earlier)
       (match (assq (or (and owner (current-field-name owner written)) written) left)
         (#f (loop earlier left
                   (cons* (deleting bytes key) (deleting bytes value) changes)))
         ((and given (field . new))
          (loop earlier (delq given left)
                (if (says? value field new)
                    changes
                    (cons (replacing value (value->text name field new)) changes)))))))))

(define (specs-changes bytes end nodes specs)
  "Return the changes that turn NODES, which follow the offset END, into SPECS."
  (define (same-kind? node)
    (match-lambda
      ((#:child name . #f) (equal? `(not (child ,name)) (node-datum node)))
      ((#:child name . _)
       (and (child-form? (node-datum node))
            (receive (written . _) (child-items node) (eq? name written))))
      ((and spec (not (? part-spec?))) (equal? spec (node-datum node)))
      ((name . _) (eq? name (node-head node)))))
  (match nodes
    (() (list (inserting end (specs->text specs))))
    ((node . rest)
     (call-with-values (lambda () (break (same-kind? node) specs))
       (match-lambda*
         ((_ ()) (cons (deleting bytes node) (specs-changes bytes end rest specs)))
         ((new (spec . later))
          `(,(inserting end (specs->text new))
            ,@(match spec
                ((#:child _ . (? list? own))
                 (receive (_ before items) (child-items node)
                   (specs-changes bytes (node-end before) items own)))
                ((not (? part-spec?)) '())
                ((name . fields) (part-changes bytes node name fields)))
            ,@(specs-changes bytes (node-end node) rest later))))))))

(define (rewrite-level bytes file entries)
  "Return BYTES, a level that was read from FILE, changed as little as it takes to
hold ENTRIES.  New ones go at the end."
  (define (needs-commas? part)
    (any (compose %written? cdr) (cdr part)))
  (match (forms-of bytes file)
    (((and heading (? heading-has-commas?)) . forms)
     (parameterize ((commas? #t)) (rewrite-forms bytes forms entries)))
    ((heading . forms)
     (if (any (lambda (entry) (any needs-commas? (all-parts (cdr entry)))) entries)
         (rewrite-level (splice bytes (list (replacing (second (node-children heading))
                                                       (number->string
                                                        version-with-commas))))
                        file entries)
         (rewrite-forms bytes forms entries)))))

(define (rewrite-forms bytes forms entries)
  (define wanted (make-hash-table))
  (define size (bytevector-length bytes))
  (define (changes key form nodes)
    (let ((specs (hash-ref wanted key)))
      (hash-remove! wanted key)
      (cond (specs (specs-changes bytes
                                  (node-end (list-ref (node-children form)
                                                      (if (symbol? key) 1 0)))
                                  nodes specs))
            ((or (symbol? key) (= 2 (length (node-children form))))
             (list (deleting bytes form)))
            (else (list (deleting bytes (car nodes)))))))
  (for-each (match-lambda ((key . specs) (hash-set! wanted key specs))) entries)
  (let* ((changes (append-map (lambda (entry) (apply changes entry))
                              (append-map form-entries forms)))
         (lines (filter-map (lambda (entry)
                              (and (hash-ref wanted (car entry))
                                   (string-append (entry->text entry) "\n")))
                            entries))
         (unended? (and (pair? lines) (not (= (bytevector-u8-ref bytes (- size 1)) 10)))))
    (splice bytes
            (append changes
                    (list (inserting size (string-concatenate
                                           (if unended? (cons "\n" lines) lines))))))))
