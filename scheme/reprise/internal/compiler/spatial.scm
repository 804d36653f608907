;;; Intrinsics for spatial queries.  The lists that `entities-near' and `entities-in' give
;;; are made in a scratch area, unless anything in the program may keep one.

(define-module (reprise internal compiler spatial)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler arguments)
  #:use-module (reprise internal compiler calls)
  #:use-module (reprise internal compiler fields)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler select)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal compiler values)
  #:use-module (reprise internal gameplay tiles)
  #:use-module (reprise internal physics bodies)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (spatial-handlers))

(define (keyword-value? value) (keyword? (value-datum value)))

(define (with-coordinates! operands points)
  "Return OPERANDS with numbers for the first POINTS of them, if those are vectors."
  (define (vector? value) (within? (value-type value) (type complex)))
  (define (coordinates! value)
    (map-in-order (lambda (part) (apply-primitive! part (const part) (list value)))
                  (list real-part imag-part)))
  (if (and (>= (length operands) points) (every vector? (take operands points)))
      (append (concatenate (map-in-order coordinates! (take operands points)))
              (drop operands points))
      operands))

(define (filter-of operands)
  "Return a list of the schemas that the options OPERANDS give #:with and of those that they
give #:without, or #f if they are not known."
  (define options (keyword-operands operands))
  (define (schemas keyword)
    (match (assq-ref (reverse options) keyword)
      (#f '())
      (value (and=> (and=> (list-items value) known-components)
                    (lambda (all) (map schema-of all))))))
  (and options
       (lset<= eq? (map car options) '(#:with #:without))
       (let ((both (map schemas '(#:with #:without))))
         (and (every identity both) both))))

(define (search! round? numbers filter slow)
  (define in-scratch? (not (fact (root-path) 'lists-escape?)))
  (define (in-reach code least) `(& (>= ,code ,least) (<= ,code ,%reach)))
  (define (prepare _ codes)
    (let ((codes (take (append codes '(0)) 4))
          (filter (linked (lambda () (apply make-search-filter filter)))))
      (values (apply all-of (map in-reach codes (list (- %reach) (- %reach) 0 0)))
              (lambda ()
                (compute! (if in-scratch? (type scratch null) (type pair null))
                          `(rp_search cx ,(current-site) ,filter ,round? ,@codes
                                      ,in-scratch?))))))
  (select! (list (list (map (const 'real) numbers) prepare)) numbers
           (lambda _ (slowly! slow (type pair null)))))

(define (spatial primitive count points finish)
  "Return the handler for what calls PRIMITIVE with COUNT operands, of which POINTS pairs
may come as vectors, and then takes options.  FINISH gets those operands, the filter, and a
thunk that calls PRIMITIVE."
  (lambda (invoke . given)
    (let* ((operands (with-coordinates! given points))
           (leading (take-while (negate keyword-value?) operands))
           (filter (and (= (length leading) count) (filter-of (drop operands count)))))
      (define (call-primitive!)
        (call! (known-value primitive)
               `(,(compute! (type object) (linked physics-schemas))
                 ,@(map known-value filter) ,@leading)))
      (and filter (finish leading filter call-primitive!)))))

(define (searching round?) (lambda all (apply search! round? all)))
(define (calling operands filter call!) (call!))

(define (read-tile! invoke map column row)
  (define tilemap (known-owner-named 'tilemap))
  (define (prepare _ codes)
    (values #t (lambda ()
                 (let ((grid (read-bits! map tilemap 'grid)))
                   (compute! (type fixnum false) `(rp_tile_at cx ,grid ,@codes) i32-bound)))))
  (and (component? tilemap) (eq? (field-type tilemap 'grid) 'grid)
       (select! (list (list '(int int) prepare)) (list column row)
                (lambda _
                  (slowly! (lambda () (call-for-value! tile-frame map column row))
                           (type fixnum false))))))

(define spatial-handlers
  `((,tile-frame . ,read-tile!)
    (,entities-near . ,(spatial %entities-near 3 1 (searching #t)))
    (,entities-in . ,(spatial %entities-in 4 1 (searching #f)))
    (,overlapping . ,(spatial %overlapping 1 0 calling))
    (,cast-ray . ,(spatial %cast-ray 4 2 calling))))
