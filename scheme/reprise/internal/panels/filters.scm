;;; The filter of the Entities panel: reading its text, and finding the entities that pass.
;;;
;;; The store counts and lists those with certain components at no cost.  Any other term is
;;; a test of each, and those are spread over as many frames as they need.

(define-module (reprise internal panels filters)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise inspect)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal debug labels)
  #:use-module (reprise internal load forms)
  #:use-module (reprise internal load project)
  #:use-module (reprise internal world specs)
  #:use-module (reprise internal world templates)
  #:use-module (srfi srfi-1)
  #:export (game-module
            parse-filter
            filter-with
            filter-shown
            filter-words
            filter-error
            filter-settled?
            update-filter!
            filter-count
            filter-slice))

(define-record-type <filter>
  (make-filter with without shown words tests found pending passed)
  filter?
  (with filter-with set-filter-with!)   ;these three are lists of components
  (without filter-without set-filter-without!)
  (shown filter-shown set-filter-shown!) ;whose fields the table has
  (words filter-words set-filter-words!) ;symbols that were taken for parts of names
  (tests filter-tests set-filter-tests!) ;predicates of an entity
  (message filter-error set-filter-error!) ;why it is wrong, or #f
  ;; A vector of what passed the tests in the last sweep, or #f until one has ended; and of
  ;; the sweep under way, those that are left, and those that have passed.
  (found filter-found set-filter-found!)
  (pending filter-pending set-filter-pending!)
  (passed filter-passed set-filter-passed!))

;;; Reading.

(define (of-kind kind name)
  (let ((found (and (symbol? name) (definition-named name))))
    (and found (eq? (definition-kind found) kind) found)))

(define (component-named name)
  (of-kind 'component name))

(define (show! filter component)
  (unless (memq component (filter-shown filter))
    (set-filter-shown! filter (append (filter-shown filter) (list component)))))

(define (require! filter component)
  (set-filter-with! filter (lset-adjoin eq? (filter-with filter) component))
  (show! filter component))

(define (add-test! filter test)
  (set-filter-tests! filter (append (filter-tests filter) (list test))))

(define (instance-test template)
  (let ((name (definition-name template)))
    (lambda (entity)
      (match (%origin entity)
        ((_ names _) (includes-template? names name))
        (#f #f)))))

(define (name-test text)
  (lambda (entity) (string-contains-ci (entity->string entity) text)))

(define (game-module)
  (match (and=> (project-main-file project) find-listing)
    (#f (current-module))
    (listing (listing-module listing))))

(define (expression-test filter expression variables)
  "Return a predicate for EXPRESSION.  A field in it is of a component or a resource, or of
a component that the alist VARIABLES has; and the entity must have that component."
  (define (field-reader owner field)
    (unless (or (assq field (component-fields owner)) (eq? field 'xy))
      (fail-on-field (definition-name owner) field (map car (component-fields owner))))
    (cond ((eq? (definition-kind owner) 'resource) (lambda (_) (resource-ref owner field)))
          (else (require! filter owner)
                (lambda (entity) (field-ref entity owner field)))))
  (define (owner-called name)
    (or (assq-ref variables name) (component-named name) (of-kind 'resource name)))
  (define rewrite
    (match-lambda
      ((and datum ('quote _)) datum)
      (((or 'set! 'define) . _) (fail "a filter cannot change anything"))
      ((? list? items) (map-in-order rewrite items))
      ((? symbol? symbol)
       (match (map string->symbol (string-split (symbol->string symbol) #\.))
         (((= owner-called (? identity owner)) field) `(,(field-reader owner field) entity))
         (_ (if (assq symbol variables) 'entity symbol))))
      (other other)))
  (eval `(lambda (entity) ,(rewrite expression)) (game-module)))

(define (add-terms! filter terms)
  (define (binding? term)
    (match term
      (((? symbol? variable) (? component-named)) (not (eq? variable 'not)))
      (_ #f)))
  (define variables
    (map (match-lambda ((variable name) (cons variable (component-named name))))
         (remove (negate binding?) terms)))
  (define (template-named name) (of-kind 'template name))
  (for-each
   (match-lambda
     ((or (= component-named (? identity component))
          (? binding? (_ (= component-named component))))
      (require! filter component))
     (('not (= component-named (? identity component)))
      (set-filter-without! filter (cons component (filter-without filter))))
     ((= template-named (? identity template))
      (for-each (lambda (part) (show! filter (component-named (car part))))
                (template-parts (definition-name template)))
      (add-test! filter (instance-test template)))
     (('not (= template-named (? identity template)))
      (add-test! filter (negate (instance-test template))))
     (('not (and name (? symbol? (= symbol->string (not (? dotted?))))))
      (fail "There is no component or template `~a'." name))
     ((and term (or (? pair?) (? symbol? (= symbol->string (? dotted?)))))
      (add-test! filter (expression-test filter term variables)))
     (word (when (symbol? word)
             (set-filter-words! filter (append (filter-words filter) (list word))))
           (add-test! filter (name-test (object->string word display)))))
   terms))

(define (dotted? text)
  (string-index text #\.))

(define (call-guarded filter describe thunk)
  "Call THUNK, which runs the user's code, with the world read-only.  If it fails, so has
FILTER, with what DESCRIBE makes of the message."
  (call-untimed
   (lambda ()
     (call-limited (time-limit)
                   (lambda () (with-activity #f (with-phase 'rule (thunk))))
                   (lambda (fault)
                     (set-filter-error! filter (describe (fault-message fault))))))))

(define (parse-filter text)
  (define filter (make-filter '() '() '() '() '() #f '() '()))
  (define (read-all port)
    (unfold eof-object? identity (lambda (_) (read port)) (read port)))
  (match (false-if-exception (call-with-input-string text read-all))
    (#f (set-filter-error! filter "A query is components, (not component), templates, \
parts of names and expressions, with each parenthesis and quote closed."))
    (terms (call-guarded filter identity (lambda () (add-terms! filter terms)))))
  (when (and (null? (filter-shown filter)) (pair? (filter-tests filter)))
    (and=> (component-named 'position) (lambda (position) (show! filter position))))
  filter)

;;; Finding.

(define (stored-slice filter start count)
  (list-entities start count #:with (filter-with filter) #:without (filter-without filter)))

(define (stored-count filter)
  (count-entities #:with (filter-with filter) #:without (filter-without filter)))

(define batch 200)                      ;entities between looks at the clock
(define seconds-a-frame 0.003)

(define (update-filter! filter)
  "Go on with FILTER's sweep, or begin another.  Call this once in a frame."
  (define deadline (+ (now) seconds-a-frame))
  (define (passes? entity)
    (and (alive? entity)
         (every (lambda (component) (has? entity component)) (filter-with filter))
         (every (lambda (test) (test entity)) (filter-tests filter))))
  (define (sweep! done)
    (match (filter-pending filter)
      (() (set-filter-found! filter (list->vector (reverse (filter-passed filter)))))
      ((entity . rest)
       (when (passes? entity)
         (set-filter-passed! filter (cons entity (filter-passed filter))))
       (set-filter-pending! filter rest)
       (when (or (null? rest) (positive? (modulo done batch)) (< (now) deadline))
         (sweep! (+ done 1))))))
  (define (blame message)
    (simple-format #f "For ~a: ~a" (entity->string (car (filter-pending filter))) message))
  (unless (or (filter-error filter) (null? (filter-tests filter)))
    (when (null? (filter-pending filter))
      (set-filter-passed! filter '())
      (set-filter-pending! filter (stored-slice filter 0 (stored-count filter))))
    (call-guarded filter blame (lambda () (sweep! 1)))))

(define (filter-settled? filter)
  "Return true once FILTER has looked at every entity."
  (or (null? (filter-tests filter)) (->bool (filter-found filter))))

(define (filter-count filter)
  (cond ((filter-error filter) 0)
        ((null? (filter-tests filter)) (stored-count filter))
        (else (vector-length (or (filter-found filter) #())))))

(define (filter-slice filter start count)
  "Return at most COUNT of the entities that pass FILTER, skipping START."
  (if (null? (filter-tests filter))
      (stored-slice filter start count)
      (map (lambda (index) (vector-ref (filter-found filter) index))
           (iota (max 0 (min count (- (filter-count filter) start))) start))))
