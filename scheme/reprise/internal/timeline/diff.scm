;;; How two worlds differ, in words.

(define-module (reprise internal timeline diff)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal objects copy)
  #:use-module (reprise internal objects differences)
  #:use-module (reprise internal objects globals)
  #:autoload (reprise internal timeline script-diff) (script-differences)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal tracking variables)
  #:use-module (reprise internal world contents)
  #:use-module (srfi srfi-1)
  #:export (diff-worlds
            diff-with-labels))

(define (entity-label entity origin)
  "Return words for ENTITY: its id, and its name or else its templates."
  (match origin
    (((? symbol? name) . _) (simple-format #f "entity ~a (~a)" entity name))
    ((#f templates _) (simple-format #f "entity ~a ~a" entity templates))
    (#f (simple-format #f "entity ~a" entity))))

(define %label (make-fluid entity-label))

(define (rows contents)
  "Return a list of the key, the label and the parts of each entity and resource."
  (map (match-lambda
         ((#f _ part) (list (car part) (delay "resource") (list part)))
         ((entity origin . parts)
          (list entity (delay ((fluid-ref %label) entity origin)) parts)))
       (append-map table-rows (assq-ref contents 'tables))))

(define (compare a b both one)
  "Return the differences between the alists A and B: what BOTH returns for two entries
with one key, and what ONE returns for an entry and the side that alone has it."
  (define (table entries)
    (let ((table (make-hash-table)))
      (for-each (lambda (entry) (hashv-set! table (car entry) entry)) entries)
      table))
  (let ((in-a (table a)) (in-b (table b)))
    (append (append-map (lambda (entry)
                          (match (hashv-ref in-b (car entry))
                            (#f (list (one entry "first")))
                            (other (both entry other))))
                        a)
            (filter-map (lambda (entry)
                          (and (not (hashv-ref in-a (car entry))) (one entry "second")))
                        b))))

;; For one comparison: the objects that the copies are of, the differ, and its latest lines.
(define %originals (make-fluid #f))
(define %differ (make-fluid #f))
(define %lines (make-fluid '()))

(define (call-comparing thunk)
  (let ((originals (make-hash-table)))
    (with-fluids ((%originals originals)
                  (%lines '())
                  (%differ (make-differ
                            (lambda (line)
                              (fluid-set! %lines (cons line (fluid-ref %lines))))
                            (lambda (copy) (hashq-ref originals copy copy)))))
      (thunk))))

(define (value-differences title a b)
  (fluid-set! %lines '())
  (unless (and (%plain? a) (%plain? b) (equal? a b))
    ((fluid-ref %differ) title a b))
  (reverse (fluid-ref %lines)))

(define (frozen-contents)
  "Return the world's contents and its `variables', with copies in the place of its objects.
The objects themselves change when another world is entered."
  (define copies (make-hash-table))
  (define copy (make-copier (lambda (object shape) (eq? (car shape) 'symbol)) copies))
  (define (thaw datum)
    (cond ((pair? datum) (unfold (negate pair?) (compose thaw car) cdr datum thaw))
          ((%reference? datum) (copy (%referent datum)))
          (else datum)))
  (let ((variables (map (lambda (global)
                          (cons (global-name global)
                                (copy (variable-ref (global-variable global)))))
                        (world-globals)))
        (contents ((if (> (%holding-count) 0) thaw identity)
                   (alist-delete 'notes (world-contents)))))
    (hash-for-each (lambda (object copy) (hashq-set! (fluid-ref %originals) copy object))
                   copies)
    (acons 'variables variables contents)))

(define (row-differences a b)
  (match (list a b)
    (((_ label these) (_ _ those))
     (if (and (%plain? these) (%plain? those) (equal? these those))
         '()
         (compare these those
                  (match-lambda*
                    (((name . these) (_ . those))
                     (append-map (match-lambda*
                                   (((field . this) (_ . that))
                                    (value-differences
                                     (delay (simple-format #f "~a: ~a.~a" (force label)
                                                           name field))
                                     this that)))
                                 these those)))
                  (lambda (part side)
                    (simple-format #f "~a has ~a only in the ~a" (force label) (car part)
                                   side)))))))

(define (diff-worlds a b)
  "Return a list of strings, one for each way that the snapshots A and B differ."
  (call-comparing (lambda () (differences a b))))

(define (diff-with-labels a b label)
  "Do likewise.  LABEL gives the words for an entity and its origin."
  (with-fluid* %label label (lambda () (diff-worlds a b))))

(define (differences a b)
  (define (contents snapshot) (call-on-copy (snapshot-world snapshot) frozen-contents))
  (let* ((a (contents a)) (these (rows a))
         (b (contents b)) (those (rows b))
         (entities (compare these those row-differences
                            (lambda (row side)
                              (simple-format #f "~a is only in the ~a"
                                             (force (second row)) side)))))
    (define (differs? name) (not (alike? (assq-ref a name) (assq-ref b name))))
    (define (saying text differs?) (if differs? (list text) '()))
    (append
     entities
     (if (pair? (assq-ref a 'scripts)) (script-differences a b value-differences) '())
     (append-map (match-lambda*
                   (((name . this) (_ . that)) (value-differences (delay name) this that)))
                 (assq-ref a 'variables) (assq-ref b 'variables))
     (value-differences (delay "the tick") (assq-ref a 'tick) (assq-ref b 'tick))
     (append-map (match-lambda*
                   (((name . these) (_ . those))
                    (if (memq name '(violations systems-run stack-maps))
                        '()
                        (value-differences (delay name) these those))))
                 (assq-ref a 'ledgers) (assq-ref b 'ledgers))
     (saying "game time differs" (any differs? '(clock clock-history)))
     (saying "what the rules remember differs"
             (any differs? '(rule-memory real-time-rule-memory)))
     (saying "the events that systems keep differ"
             (any differs? '(kept-events frozen-events)))
     (saying "the random generator differs" (differs? 'generator))
     (saying "the entities are in another order"
             (and (null? entities) (not (equal? (map car these) (map car those)))))
     (saying "the ids to come differ"
             (and (null? entities)
                  (or (differs? 'free-slots)
                      (not (equal? (last (assq-ref a 'generations))
                                   (last (assq-ref b 'generations))))))))))
