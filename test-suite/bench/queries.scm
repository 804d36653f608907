;;; `tile-ref', `overlapping' and `cast-ray' in each row of a system, beside the engine's C
;;; functions for them, called in a loop by queries.c on the same world.

(use-modules (ice-9 match) (reprise) (reprise internal base primitives)
             (reprise internal physics bodies) (reprise physics) (reprise tiles)
             (srfi srfi-1) (srfi srfi-4) (support timing) (system foreign)
             (system foreign-library))

(define count 20000)
(define side 512)                       ;tiles

(define-component cell (column i32) (row i32))
(define-resource tally (found i32))

(define ground (spawn! position tilemap solid))
(fill-tiles! ground 0 0 side side (lambda (column row) (and (zero? (random 8)) 0)))

(do ((i 0 (+ i 1))) ((= i count))
  (spawn! (position #:x (random 4000.0) #:y (random 4000.0)) (hitbox #:width 10 #:height 14)
          (cell #:column (random side) #:row (random side))))

(define (in-c name . arguments)
  "Return a thunk that calls NAME on the world, its schemas, and ARGUMENTS."
  (let* ((handle (%copy-world #f))
         (world (dereference-pointer (make-pointer (+ (object-address handle) 8))))
         (all (cons* world (physics-schemas) arguments))
         (call (foreign-library-function
                (in-vicinity (dirname (cadr (command-line))) "queries.so") name
                #:return-type long
                #:arg-types (map (lambda (it) (if (pointer? it) '* long)) all))))
    (lambda () (and handle (apply call all)))))

(define (points component x y)
  (bytevector->pointer
   (list->f64vector
    (append-map (lambda (e) (list (field-ref e component x) (field-ref e component y)))
                (entities cell)))))

(define (compare label system theirs)
  (require-native system)
  (step!)
  (unless (= (resource-ref tally 'found) (theirs))
    (error "the two do not find as much" label))
  (match (medians 9 5 step! theirs)
    ((ours theirs)
     (row label "~6,1f ns~a" (/ ours count) (beside "C alone" ours theirs count "ns")))))

(define-syntax-rule (define-asking name terms found?)
  (define-system name ()
    (let ((found 0))
      (for-each-entity terms (when found? (set! found (+ found 1))))
      (resource-set! tally 'found found))))

(heading "A question in each of 20,000 rows")
(define-asking ask ((c cell)) (tile-ref ground c.column c.row))
(compare "tile-ref" ask (in-c "tile_refs" ground count (points cell 'column 'row)))
(define-asking ask ((c cell)) (pair? (overlapping c)))
(compare "overlapping" ask
         (in-c "overlaps" count (bytevector->pointer (list->u64vector (entities cell)))))
(define-asking ask (cell (p position)) (cast-ray p.x p.y (+ p.x 300.0) (+ p.y 200.0)))
(compare "cast-ray" ask (in-c "rays" count (points position 'x 'y)))
