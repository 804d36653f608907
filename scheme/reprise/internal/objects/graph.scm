;;; Objects as plain data, with their sharing and their cycles, and back.  Making them again
;;; evaluates nothing: procedures and types are found among the game's own.
;;;
;;; A graph is (VALUES CHANGED NODES PATHS), of which the last two are vectors.
;;;
;;;   value   a scalar, or #(N) for the object of node N
;;;   node    (SHAPE PATH CONTENTS), as in kinds.scm, with values in its slots.  If it has
;;;           the number of a path, and that leads to an object of its kind, it is that one.
;;;   path    (PARENT CODE? EDGE), as in paths.scm
;;;
;;; Besides those of kinds.scm, there are shapes for what has a name, for promises, for
;;; local record types and their fields, and for what is lost (stand-ins.scm).  A record
;;; whose type has no name has that type in the slot #f.
;;;
;;; CHANGED has the values for objects of the code's that are to take on their contents.

(define-module (reprise internal objects graph)
  #:use-module (ice-9 match)
  #:use-module (ice-9 q)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal objects kinds)
  #:use-module (reprise internal objects local-types)
  #:use-module (reprise internal objects paths)
  #:use-module (reprise internal objects promises)
  #:use-module (reprise internal objects stand-ins)
  #:use-module (reprise internal objects types)
  #:use-module (reprise internal records types)
  #:use-module (reprise internal tracking procedures)
  #:use-module (reprise internal tracking variables)
  #:use-module (srfi srfi-1)
  #:export (references-in
            objects->graph
            graph-losses
            graph->objects))

(define (references-in datum)
  "Return the references to objects in the plain DATUM, in order."
  (define (add datum found)
    (cond ((pair? datum) (add (cdr datum) (add (car datum) found)))
          ((vector? datum) (fold add found (vector->list datum)))
          ((or (number? datum) (symbol? datum)) found)
          ((and (%reference? datum) (not (%written? datum))) (cons datum found))
          (else found)))
  (reverse! (add datum '())))

(define (map-slots procedure shape contents)
  (if (pair? contents)
      (reverse! (fold (match-lambda*
                        (((edge . value) slots)
                         (let ((edge (if (eq? (car shape) 'table) (procedure edge) edge)))
                           (acons edge (procedure value) slots))))
                      '() contents))
      contents))

(define (saved-shape object)
  "Return the shape of OBJECT, which may be one that only a graph looks into; or #f."
  (cond ((object-shape object))
        ((promise-family object) => (lambda (family) (list 'promise family)))
        ((local-type? object) (local-type-shape object))
        ((and (field? object) (local-type? (field-type object)))
         (list 'field (field-name object)))
        (else #f)))

;;; Writing.

(define (named-shape object)
  "Return a shape for the opaque OBJECT, if it can be found by its name."
  (cond ((handle? object) (list 'definition (handle-kind object) (handle-name object)))
        ((procedure-key object) => (lambda (key) (list 'procedure key)))
        ((unspecified? object) '(unspecified))
        ((eof-object? object) '(eof))
        (else #f)))

(define (can-be-made? shape)
  (match shape
    ((or #f ((or 'struct 'instance) #f) ('table _ #f) ((or 'class 'parameter 'hook))) #f)
    (_ #t)))

(define* (objects->graph objects locate #:key (changed '()) whole? (thunk-of (const #f))
                         (holder (const "a value")))
  "Return a graph of OBJECTS, and of the CHANGED ones of the code's.  LOCATE gives an entry
for an object that whoever reads the graph may have too, or #f.  Unless WHOLE?, such an
object's contents are left out.  THUNK-OF gives the thunk for a promise that is to count as
unforced.  HOLDER gives a phrase for where one of OBJECTS or of CHANGED is."
  (define (numberer)
    "Return a procedure that numbers things and queues the new ones, and the queue."
    (let ((numbers (make-hash-table)) (count 0) (queue (make-q)))
      (values (lambda (thing)
                (or (hashq-ref numbers thing)
                    (begin (enq! queue thing)
                           (set! count (+ count 1))
                           (hashq-set! numbers thing (- count 1)))))
              queue)))
  (define-values (node-number objects-left) (numberer))
  (define-values (path-number entries-left) (numberer))
  (define changed?
    (let ((table (make-hash-table)))
      (for-each (lambda (object) (hashq-set! table object #t)) changed)
      (lambda (object) (hashq-ref table object))))
  (define origins (make-hash-table))    ;object → that of OBJECTS or CHANGED which led to it
  (define (value object origin)
    (cond ((scalar? object) object)
          (else (hashq-create-handle! origins object origin)
                (vector (node-number object)))))
  (define (contents object shape)
    "Return the contents of OBJECT if one like it can be made from them, or else #f."
    (match shape
      (('promise _) (match (thunk-of object)
                      (#f (promise-slots object))
                      (thunk `((thunk . ,thunk)))))
      (('local-type . _) (local-type-slots object))
      (('field _) `((type . ,(field-type object))))
      (('struct #f) (let ((type (struct-vtable object)))
                      (and (or (local-type? type) (locate type))
                           (acons #f type (object-contents object shape)))))
      (_ (and (can-be-made? shape) (object-contents object shape)))))
  (define (node object)
    (let* ((shape (saved-shape object))
           (named (and (not shape) (named-shape object)))
           (path (and (not named) (and=> (locate object) path-number)))
           (origin (hashq-ref origins object)))
      (define (with slots)
        (list shape path (map-slots (lambda (part) (value part origin)) shape slots)))
      (cond (named (list named #f '()))
            ((and path (not (and whole? (or (object-shape object) (changed? object)))))
             (list #f path '()))
            ((contents object shape) => with)
            (path (with (object-contents object shape)))
            (else (list (lost-shape object (holder origin)) #f '())))))
  (define (path entry)
    (list (and=> (entry-parent entry) path-number) (entry-code? entry) (entry-edge entry)))
  (define (drain describe queue)
    (let loop ((done '()))
      (if (q-empty? queue)
          (list->vector (reverse! done))
          (loop (cons (describe (deq! queue)) done)))))
  (let* ((roots (map-in-order value objects objects))
         (changed (map-in-order value changed changed))
         (nodes (drain node objects-left)))
    (list roots changed nodes (drain path entries-left))))

(define (graph-losses graph)
  "Return a phrase for each object that GRAPH could not hold."
  (filter-map (compose lost-text car) (vector->list (third graph))))

;;; Reading.

(define (blank-for shape type)
  "Return a new object of SHAPE for `fill!', or #f.  TYPE is a thunk for its slot #f."
  (match shape
    (('promise family) (blank-promise family))
    (('local-type . _) (blank-local-type shape))
    (('struct #f) (match (type)
                    ((? record-type? (not (? engine-type?)) type)
                     (make-struct/no-tail type))
                    (_ #f)))
    (_ (make-blank shape))))

(define (fill! object shape slots)
  (case (car shape)
    ((promise) (fill-promise! object slots))
    ((local-type) (fill-local-type! object slots))
    (else (fill-object! object shape slots))))

(define (path-follower paths find-root)
  "Return a procedure that gives the object at the end of the path with a number, or #f."
  (define found (make-vector (vector-length paths) 'unknown))
  (define links (make-hash-table))      ;number → a table by edge
  (define (links-from number code?)
    (define (of shape contents)
      (let ((table (make-hash-table)))
        (for-each-link (lambda (edge child) (hash-set! table edge child)) shape contents)
        table))
    (let* ((object (follow number))
           (entry (and object code? (index-ref (code-index) object))))
      (if entry
          (of (entry-shape entry) (entry-contents entry))
          (of (and object (object-shape object)) (object-slots object)))))
  (define (follow number)
    (when (eq? (vector-ref found number) 'unknown)
      (vector-set! found number #f)     ;a damaged path may lead to itself
      (vector-set! found number
                   (match (vector-ref paths number)
                     ((#f #t key) (moved-variable key))
                     ((#f #f root) (find-root root))
                     ((parent code? edge)
                      (let ((key (cons parent code?)))
                        (hash-ref (or (hash-ref links key)
                                      (hash-set! links key (links-from parent code?)))
                                  edge))))))
    (vector-ref found number))
  follow)

(define (refuse shape)
  (match shape
    (('closure (module (? symbol? name)) . _)
     (fail "it has a closure from `~a' in ~a, whose lambda is gone or now needs other \
variables" name module))
    (('closure (module _) . _)
     (fail "it has a closure from a top-level expression in ~a, which this game lacks"
           module))
    ((or ('procedure (_ name)) ((or 'record 'struct 'instance) (_ name))
         ('definition _ name))
     (fail "it needs `~a', which this game does not define" name))
    (_ (fail "it refers to an object that this game does not have"))))

(define* (graph->objects graph #:optional (find-root (const #f)))
  "Return the objects of GRAPH, and make its changes to the code's.  FIND-ROOT gives the
object at a root of the world's that a path starts from."
  (define-values (roots changed nodes paths) (apply values graph))
  (define follow (path-follower paths find-root))
  (define made (make-vector (vector-length nodes) 'unmade))
  (define blanks (make-q))
  (define (make! node)
    (match node
      ((shape path contents)
       (let ((own (and=> path follow)))
         (cond ((and own (or (not shape) (eq? (car shape) (and=> (saved-shape own) car))))
                own)
               ((blank-for shape (lambda () (object (assq-ref contents #f))))
                => (lambda (blank) (enq! blanks (cons blank node)) blank))
               ((assemble shape (lambda () (map-slots object shape contents))))
               (else (match shape
                       (('lost . _) (make-stand-in shape))
                       (('field name) (type-field (object (assq-ref contents 'type)) name))
                       (('unspecified) *unspecified*)
                       (('eof) the-eof-object)
                       (('procedure key) (or (procedure-for-key key) (refuse shape)))
                       (('definition kind name)
                        (definition-handle (or (lookup name kind) (refuse shape))))
                       (_ (refuse shape)))))))))
  (define (object value)
    (match value
      (#(number)
       (when (eq? (vector-ref made number) 'unmade)
         (vector-set! made number #f)
         (vector-set! made number (make! (vector-ref nodes number))))
       (vector-ref made number))
      (scalar scalar)))
  (define (filling target node)
    (match node
      ((shape _ contents) (list target shape (map-slots object shape contents)))))
  (define (warn-if-missing value)
    (match (vector-ref nodes (vector-ref value 0))
      ((('variable) path _)
       (match (vector-ref paths path)
         ((#f _ (and (_ name) (not (? moved-variable))))
          (warn-user "what was saved has the variable `~a', which this game does not define"
                     name))
         (_ #t)))
      (_ #t)))
  (define (tables? filling) (eq? (car (second filling)) 'table))
  (define (fill-all! writer fillings)
    (with-writer writer (for-each (lambda (all) (apply fill! all)) fillings)))
  (let* ((objects (map-in-order object roots))
         (changes (filter-map (lambda (value)
                                (and=> (object value)
                                       (lambda (target)
                                         (filling target
                                                  (vector-ref nodes
                                                              (vector-ref value 0))))))
                              changed))
         (new (let loop ((done '()))
                (if (q-empty? blanks)
                    done
                    (match (deq! blanks)
                      ((blank . node) (loop (cons (filling blank node) done))))))))
    (for-each warn-if-missing changed)
    ;; A table hashes its keys by what is in them.
    (fill-all! untracked-writer (remove tables? new))
    (fill-all! engine-writer (remove tables? changes))
    (fill-all! untracked-writer (filter tables? new))
    (fill-all! engine-writer (filter tables? changes))
    objects))
