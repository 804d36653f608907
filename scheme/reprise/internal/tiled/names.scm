;;; Naming the entities of a Tiled map.  The names decide the entities' ids, and what counts
;;; as the same entity when the map is saved again.

(define-module (reprise internal tiled names)
  #:use-module (ice-9 match)
  #:use-module (reprise internal tiled metadata)
  #:use-module (srfi srfi-1)
  #:export (tile-name
            assign-names))

(define (tile-name frame)
  (string->symbol (string-append "tile:" (number->string frame))))

(define (reserved? name)
  (or (string=? name "map")
      (any (lambda (prefix) (string-prefix? prefix name)) '("tile:" "layer:" "object:"))))

(define (candidates kind items)
  "Return for each metadata in ITEMS a list of it and the names that it might have, the best
first.  The last is for old files, which have no ids, and merged ones, which repeat them."
  (map (lambda (metadata index)
         (cons metadata
               (filter identity
                       (list (and=> (metadata-name metadata)
                                    (lambda (name) (and (not (reserved? name)) name)))
                             (and=> (metadata-id metadata)
                                    (lambda (id) (simple-format #f "~a:~a" kind id)))
                             (simple-format #f "~a:at-~a" kind index)))))
       items (iota (length items))))

(define (assign-names layers objects)
  "Return a hash table from each metadata in LAYERS and OBJECTS to a unique symbol."
  (let ((all (append (candidates 'layer layers) (candidates 'object objects)))
        (counts (make-hash-table))
        (names (make-hash-table)))
    (define (unique? name)
      (= 1 (hash-ref counts name)))
    (for-each (lambda (name) (hash-set! counts name (+ (hash-ref counts name 0) 1)))
              (append-map cdr all))
    (for-each (match-lambda
                ((metadata . candidates)
                 (hashq-set! names metadata (string->symbol (find unique? candidates)))))
              all)
    names))
