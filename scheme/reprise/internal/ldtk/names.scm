;;; LDtk's identifiers as symbols, and the names of a level's entities.  The names decide
;;; the entities' ids, and what counts as the same entity when the project is saved again.

(define-module (reprise internal ldtk names)
  #:use-module (ice-9 match)
  #:use-module (reprise internal tiled nodes)
  #:use-module (srfi srfi-1)
  #:export (identifier
            qualified
            check-distinct
            entity-names
            entity-aliases))

(define (identifier value refuse)
  "The value type for identifiers.  BigChest and Big_chest are both big-chest."
  (define (add character previous result)
    (cond ((char=? character #\_) (cons #\- result))
          ((and (char-upper-case? character) (char-lower-case? previous))
           (cons* (char-downcase character) #\- result))
          (else (cons (char-downcase character) result))))
  (let ((characters (string->list (text value refuse))))
    (string->symbol
     (reverse-list->string (fold add '() characters (cons #\_ characters))))))

(define (qualified name detail)
  (string->symbol (simple-format #f "~a:~a" name detail)))

(define (tally names)
  (let ((counts (make-hash-table)))
    (for-each (lambda (name) (hashq-set! counts name (+ (hashq-ref counts name 0) 1)))
              names)
    (lambda (name) (hashq-ref counts name))))

(define (check-distinct things names)
  (let ((count-of (tally names)))
    (and=> (find (lambda (name) (> (count-of name) 1)) names)
           (lambda (name) (fail-here "two ~a are named `~a'" things name)))))

(define (entities-of level)
  "Return an alist from the kinds of the entities in the node LEVEL to their iids."
  (map (lambda (entity)
         (cons (need entity "__identifier" identifier) (need entity "iid" text)))
       (append-map (lambda (layer) (get layer "entityInstances" nodes '()))
                   (get level "layerInstances" nodes '()))))

(define (entity-names level)
  "Return a hash table from the iids of the entities in the node LEVEL to their names.  No
name depends on the other entities, which may come and go."
  (let ((names (make-hash-table)))
    (for-each (match-lambda ((kind . iid) (hash-set! names iid (qualified kind iid))))
              (entities-of level))
    names))

(define (entity-aliases level)
  "Return an alist from each kind of entity in the node LEVEL to the name of its first."
  (reverse (fold (match-lambda*
                   (((kind . iid) found)
                    (if (assq kind found) found (acons kind (qualified kind iid) found))))
                 '() (entities-of level))))
