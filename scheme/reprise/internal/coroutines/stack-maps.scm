;;; Stack maps: where the code of a script can be suspended, and which locals it has there.
;;; A map is plain data, so that a world can remember the one that its frames were made by.
;;;
;;; It lists points, in the order of the code, and each is known by its number.  An entry is
;;; where a procedure starts.  A call is where one may be suspended, because it has called
;;; something that waits.  A landmark is any other statement, and serves only to match the
;;; points of two versions.
;;;
;;; A frame in the world has its point's label instead, which counts only the points of the
;;; same name.  So most edits that do not change what a script does leave the world's hash
;;; alone.

(define-module (reprise internal coroutines stack-maps)
  #:use-module (ice-9 hash-table)
  #:use-module (ice-9 match)
  #:use-module (srfi srfi-1)
  #:export (make-stack-map
            map-point
            map-calls
            map-callees
            unnamed-entries
            make-point
            point-role
            point-name
            point-hash
            point-procedure
            point-targets
            point-label
            point-operands
            labels->numbers
            point-locals
            fork-point?
            unnamed-entry?
            make-local
            local-name
            local-hash
            local-boxed?
            local-written?
            local-needed?
            local-origin
            match-points))

(define (make-stack-map points locals)
  "Return a map of the lists POINTS and LOCALS.  A point gives its locals by number."
  (cons (list->vector points) (list->vector locals)))

(define (map-point map number)
  (vector-ref (car map) number))

;; ROLE is `entry', `call', `tail-call' or `landmark'.  NAME is that of what is entered or
;; called, and HASH is of its code.  PROCEDURE is the entry that it belongs to.  TARGETS are
;; the entries of the local procedure that it calls, or of the branches that it runs.  Each
;; of OPERANDS is a pair of the hash of its code and its formula (formulas.scm).
(define (make-point role name hash procedure targets locals label operands)
  (list role name hash procedure targets locals label operands))

;; A map from a recording may lack the last item of each point and local.
(define (last-item items count)
  (and (= (length items) count) (last items)))

(define point-role first)
(define point-name second)
(define point-hash third)
(define point-procedure fourth)
(define point-targets fifth)
(define point-label seventh)
(define (point-operands point) (last-item point 8))

(define (labels->numbers map)
  "Return a procedure that gives the number of the point of MAP that has a label."
  (let ((table (make-hash-table)))
    (for-each (lambda (number)
                (hashv-set! table (point-label (map-point map number)) number))
              (iota (vector-length (car map))))
    (lambda (label) (hashv-ref table label))))

(define (point-locals stack-map point)
  "Return the locals of POINT, in the order that its frames have their values."
  (map (lambda (number) (vector-ref (cdr stack-map) number)) (sixth point)))

(define (call-point? point)
  (memq (point-role point) '(call tail-call)))

(define (fork-point? point)
  (and (pair? (point-targets point)) (memq (point-name point) '(race together))))

(define (unnamed-entry? point)
  (and (eq? (point-role point) 'entry) (eq? (point-name point) 'start-script!)))

(define (points-where wanted? map)
  (filter (lambda (number) (wanted? (map-point map number)))
          (iota (vector-length (car map)))))

(define (unnamed-entries map)
  (points-where unnamed-entry? map))

(define (map-calls map procedure)
  "Return the numbers of the calls in PROCEDURE."
  (points-where (lambda (point)
                  (and (call-point? point) (eqv? (point-procedure point) procedure)))
                map))

(define (map-callees stack-map)
  "Return the names of what the code of STACK-MAP calls and may wait in, once each."
  (delete-duplicates (map point-name (filter call-point? (vector->list (car stack-map))))))

;; HASH is of the expression that gives it its value.  It is WRITTEN? if the user's own text
;; names it, and NEEDED? if it has no such expression, as an argument has not.  ORIGIN
;; is #f for a parameter, or else (value FORMULA).  For the variable of a loop it is
;; (first FORMULA HASH), of its first value, or in a `for-each' (list FORMULA HASH).
(define* (make-local name hash #:key boxed? written? needed? origin)
  (list name hash (->bool boxed?) (->bool written?) (->bool needed?) origin))

(define local-name first)
(define local-hash second)
(define local-boxed? third)
(define local-written? fourth)
(define local-needed? fifth)
(define (local-origin local) (last-item local 6))

;;; Matching two versions, as `diff' matches lines.

(define unchanged 3)

(define (likeness a b)
  "Return how much it counts to match the points A and B, which is 0 if they cannot be."
  (cond ((not (and (eq? (point-name a) (point-name b))
                   (or (eq? (point-role a) (point-role b))
                       (and (call-point? a) (call-point? b)))))
         0)
        ((eqv? (point-hash a) (point-hash b)) unchanged)
        (else 1)))

(define (match-in-order! matches old new start)
  "Put in MATCHES the heaviest subsequence that the vectors OLD and NEW have in common.
Both are the parts of longer ones from START."
  (define rows (vector-length old))
  (define columns (vector-length new))
  (define best (make-typed-array 'u32 0 (+ rows 1) (+ columns 1))) ;from there to the ends
  (define (if-matched i j)
    (match (likeness (vector-ref old i) (vector-ref new j))
      (0 0)
      (weight (+ weight (array-ref best (+ i 1) (+ j 1))))))
  (do ((i (- rows 1) (- i 1))) ((< i 0))
    (do ((j (- columns 1) (- j 1))) ((< j 0))
      (array-set! best (max (if-matched i j)
                            (array-ref best (+ i 1) j)
                            (array-ref best i (+ j 1)))
                  i j)))
  (let walk ((i 0) (j 0))
    (when (and (< i rows) (< j columns) (> (array-ref best i j) 0))
      (cond ((= (array-ref best i j) (if-matched i j))
             (vector-set! matches (+ start i) (+ start j))
             (walk (+ i 1) (+ j 1)))
            ((= (array-ref best i j) (array-ref best (+ i 1) j)) (walk (+ i 1) j))
            (else (walk i (+ j 1)))))))

(define (match-ends! matches old new)
  "Match what the vectors OLD and NEW start and end with alike, and then the rest in order."
  (define (same? i j) (= (likeness (vector-ref old i) (vector-ref new j)) unchanged))
  (let trim ((start 0) (i (vector-length old)) (j (vector-length new)))
    (cond ((= start (min i j)) #t)
          ((same? start start) (vector-set! matches start start) (trim (+ start 1) i j))
          ((same? (- i 1) (- j 1))
           (vector-set! matches (- i 1) (- j 1))
           (trim start (- i 1) (- j 1)))
          (else (match-in-order! matches (vector-copy old start i) (vector-copy new start j)
                                 start)))))

(define (unique-points points)
  "Return a table from what each of POINTS is to its number, or to #f if there are several."
  (let ((table (make-hash-table)))
    (for-each (lambda (point number)
                (let ((key (list (point-hash point) (point-name point)
                                 (if (call-point? point) 'call (point-role point)))))
                  (hash-set! table key (and (not (hash-get-handle table key)) number))))
              (vector->list points) (iota (vector-length points)))
    table))

(define (match-moved! matches old new)
  "Match each point that OLD and NEW both have just once, unchanged, wherever it now is."
  (let* ((others (unique-points new))
         (moves (hash-fold (lambda (key i moves)
                             (match (and i (hash-ref others key))
                               (#f moves)
                               (j (acons j i moves))))
                           '() (unique-points old)))
         (taken (alist->hashv-table moves)))
    (do ((i 0 (+ i 1))) ((= i (vector-length matches)))
      (when (hashv-ref taken (vector-ref matches i))
        (vector-set! matches i #f)))
    (for-each (match-lambda ((j . i) (vector-set! matches i j))) moves)))

(define (match-points old new)
  "Return a vector that has, for each point of the map OLD, its number in NEW or #f."
  (let ((matches (make-vector (vector-length (car old)) #f)))
    (match-ends! matches (car old) (car new))
    (match-moved! matches (car old) (car new))
    matches))
