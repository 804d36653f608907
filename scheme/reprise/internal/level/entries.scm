;;; A level's entries (see format.scm): changing, comparing and merging them.

(define-module (reprise internal level entries)
  #:use-module (ice-9 match)
  #:use-module (reprise internal components)
  #:use-module (reprise internal core)
  #:use-module (reprise internal operations)
  #:use-module (reprise internal specs)
  #:use-module (srfi srfi-1)
  #:export (update-entries
            entries-differences
            patch-entries
            apply-to-entries
            difference->operations))

(define (update-entries entries)
  "Return ENTRIES in today's names, and with their values as the fields hold them."
  (define (coerced spec)
    (match spec
      ((or (? symbol?) ('not (? symbol?))) spec)
      ((name . fields)
       (cons name (map (match-lambda
                         ((and field (key . value))
                          (if (number? value)
                              (or (false-if-exception
                                   (cons key (%coerce (schema-named name) key value)))
                                  field)
                              field)))
                       fields)))))
  (filter-map (match-lambda
                ((key . specs)
                 (let ((specs (map coerced (update-specs specs))))
                   (and (or (symbol? key) (pair? specs)) (cons key specs)))))
              entries))

;;; Differences.  One is a list of a key, and its specs before and after, either of
;;; which is #f where there is no such entry.

(define (entries->table entries)
  (let ((table (make-hash-table)))
    (for-each (match-lambda ((key . specs) (hash-set! table key specs))) entries)
    table))

(define (entries-differences old new)
  (let ((before (entries->table old))
        (after (entries->table new)))
    (append (filter-map (match-lambda
                          ((key . specs)
                           (and (not (hash-ref after key)) (list key specs #f))))
                        old)
            (filter-map (match-lambda
                          ((key . specs)
                           (let ((former (hash-ref before key)))
                             (and (not (equal? former specs)) (list key former specs)))))
                        new))))

(define (patch-entries entries differences)
  "Return ENTRIES with the later side of each of DIFFERENCES.  New ones go at the end."
  (let ((changed (entries->table differences))
        (present (entries->table entries)))
    (append (filter-map (lambda (entry)
                          (match (hash-ref changed (car entry))
                            (#f entry)
                            ((_ specs) (and specs (cons (car entry) specs)))))
                        entries)
            (filter-map (match-lambda
                          ((key _ specs)
                           (and specs (not (hash-ref present key)) (cons key specs))))
                        differences))))

;;; Operations on entries.

(define (part-of? name)
  (match-lambda ((or (? symbol?) ('not (? symbol?))) #f) ((other . _) (eq? other name))))

(define (add-part part specs)
  "Return SPECS with PART, merged into their last such part if nothing after that
would override it."
  (define name (car part))
  (define (mentions? spec)
    (if (symbol? spec)
        (assq name (template-parts spec))
        (or (equal? spec (list 'not name)) ((part-of? name) spec))))
  (match (find mentions? (reverse specs))
    ((? identity (? (part-of? name) old))
     (map (lambda (spec)
            (if (eq? spec old) (cons name (merge-fields (cdr old) (cdr part))) spec))
          specs))
    (_ (append specs (list part)))))

(define (remove-component name specs)
  (let ((specs (remove (part-of? name) specs)))
    (if (assq name (flatten-specs specs))
        (append specs (list (list 'not name)))
        specs)))

(define (apply-to-entries operation entries)
  "Return ENTRIES as OPERATION, which refers to entities by name, changes them."
  (define (change key procedure)
    (let ((specs (assoc-ref entries key)))
      (patch-entries entries (list (list key specs (procedure (or specs '())))))))
  (define (without-references reference)
    (match-lambda
      ((key . specs)
       (cons key (third (map-references (lambda (other)
                                          (and (not (equal? other reference)) other))
                                        (list 'enlist key specs)))))))
  (match operation
    (('enlist name specs) (change name (const specs)))
    (('despawn (and reference ('named name)))
     (map (without-references reference) (change name (const #f))))
    (('attach ('named name) parts) (change name (lambda (specs) (fold add-part specs parts))))
    (('detach ('named name) components)
     (change name (lambda (specs) (fold remove-component specs components))))
    (('resource part)
     (change (list 'resource (car part)) (lambda (specs) (add-part part specs))))))

(define (difference->operations difference)
  "Return the operations that make DIFFERENCE in a world where play has gone on.  They
touch only the fields that differ."
  (define (changed-fields old new)
    (let* ((name (car new))
           (value (lambda (part field)
                    (match (assq field (cdr part))
                      (#f (%default (schema-named name) field))
                      ((_ . value) value)))))
      (cons name (filter-map (lambda (field)
                               (and (not (equal? (value old field) (value new field)))
                                    (cons field (value new field))))
                             (field-names (owner-named name))))))
  (match difference
    ((('resource name) old new)
     `((resource ,(changed-fields (if old (car old) (list name))
                                  (if new (car new) (list name))))))
    ((name #f new) `((enlist ,name ,new)))
    ((name _ #f) `((despawn (named ,name))))
    ((name (= flatten-specs old) (= flatten-specs new))
     `((detach (named ,name) ,(lset-difference eq? (map car old) (map car new)))
       (attach (named ,name)
               ,(filter-map (lambda (part)
                              (match (and=> (assq (car part) old)
                                            (lambda (old) (changed-fields old part)))
                                (#f part)
                                ((_) #f)
                                (changed changed)))
                            new))))))
