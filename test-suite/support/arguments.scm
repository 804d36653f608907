;;; Arguments for random calls on the playground: plausible ones, chosen by the name of the
;;; parameter, and wrong ones.  No string here names anything outside the current folder.

(define-module (support arguments)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise inspect)
  #:use-module (reprise internal explore random)
  #:use-module (reprise profile)
  #:use-module (reprise watches)
  #:use-module (srfi srfi-1)
  #:export (odd-numbers
            odd-texts
            kept-snapshots
            remember!
            argument))

;;; Wrong ones.

(define odd-numbers
  `(0 -1 0.0 -0.0 0.5 -1.5 1/3 1+2i +nan.0 +inf.0 -inf.0 5e-324 1e-30 1e9 -1e9 3e38 1e39
    1.7e308 -1.7e308 255 256 65536 ,(expt 10 400) ,(- (expt 10 400)) ,(/ (expt 10 400))
    ,@(append-map (lambda (bits) (let ((n (expt 2 bits))) (list (- n 1) n (- n) (- -1 n))))
                  '(31 32 53 61 63 64))))

(define odd-texts
  `("" " " "." "\n" "a\x00b" "%s%n" "~a~" "##" "#" "(" "é 🎮\u202e" "\U10ffff" "no/such"
    ,(make-string 300 #\w) ,(make-string 20000 #\é)))

(define (nested depth)
  (fold (lambda (_ inner) (list inner)) 1 (iota depth)))

(define odd-objects
  (let ((knot (list 1)) (cell (vector 1)))
    (set-car! knot knot)
    (vector-set! cell 0 cell)
    `(#f #t () #nil ,*unspecified* ,the-eof-object #\x #:x nothing ,(string->symbol "")
      ,(string->symbol "a\x00b") ,(make-symbol "loose") (1 . 2) (1 2 . 3) (()) #() #(1 2)
      #vu8(1 2 3) #f64(1.0 +nan.0) #2((1 2)) #*101 ,car ,(make-hash-table) ,(iota 1000)
      ,(circular-list 1) ,(circular-list '(1 2)) ,knot ,cell ,(nested 2000)
      ,(nested 200000))))

;; What calls have returned, so that whatever kinds of object there are get passed around.
(define results (make-vector 64 #f))

(define (remember! result)
  (unless (or (boolean? result) (unspecified? result) (string? result))
    (outside-world (vector-set! results (roll (vector-length results)) result))))

(define (wrong)
  (match (roll 8)
    ((or 0 1) (any-of odd-numbers))
    (2 (any-of odd-texts))
    ((or 3 4) (any-of odd-objects))
    (5 (vector-ref results (roll (vector-length results))))
    (_ (plausible #f))))

(define (spoil value)
  "Return something that is wrong in a way that is close to VALUE."
  (match value
    ((? number?) (any-of odd-numbers))
    ((? string?) (any-of odd-texts))
    ((and (_ . _) (? list?))
     (let ((chosen (roll (length value))))
       (match (roll 6)
         (0 (apply circular-list value))
         (1 (append value 1))
         (2 (list-head value chosen))
         (_ (map (lambda (item index) (if (= index chosen) (spoil item) item))
                 value (iota (length value)))))))
    (_ (wrong))))

;;; Plausible ones.

(define kept-snapshots (make-parameter '()))

(define-syntax-rule (one-of expression ...)
  ((any-of (list (lambda () expression) ...))))

(define (among items)
  (and (pair? items) (any-of items)))

(define (several make)
  (list-tabulate (roll 4) (lambda (_) (make))))

(define (defined . kinds)
  (among (apply definitions kinds)))

(define (coordinate)
  (one-of (roll 8) (- (roll 120) 20) (roll 60.0)))

;; The component that was last chosen, which a field had better belong to.
(define owner #f)

(define (choose-owner! . kinds)
  (outside-world (set! owner (apply defined kinds)))
  owner)

(define (field)
  (match (among (component-fields (or owner (defined 'component))))
    (#f 'x)
    ((name . _) name)))

(define (part)
  (one-of (defined 'template 'component)
          (let ((component (choose-owner! 'component)))
            (component (symbol->keyword (field)) (argument 'value)))))

(define (event)
  (define hit (definition-named 'hit))
  (one-of (hit #:who (argument 'entity) #:force (argument 'value))
          (let ((found #f))
            (for-each-event (last hit) (set! found last))
            found)))

;; The names of parameters, with a procedure for what suits them.
(define-syntax-rule (suiting ((name ...) expression) ...)
  (list (cons '(name ...) (lambda () expression)) ...))

(define suitable
  (suiting
   ((x y z x1 y1 x2 y2 to-x to-y width height depth length radius size range outline least
       most angle direction from to)
    (coordinate))
   ((column row rows from-column from-row to-column to-row count ticks tick start
            frame since seed fade duration limit past future tile)
    (roll 5))
   ((volume pitch alpha strength scale scale-x scale-y zoom field-of-view) (roll 1.5))
   ((loop? on? flip-x? flip-y? diagonal? restart? lit? wrap? live? selected? y-sort)
    (chance? 1/2))
   ((player) (+ 1 (roll 2)))
   ((entity) (one-of (among (entities)) (named 'hero) (named 'squire)))
   ((map) (one-of (named 'ground) (named 'ground) "map.tmx"))
   ((component components) (choose-owner! 'component))
   ((resource resources) (choose-owner! 'resource))
   ((owner) (choose-owner! 'component 'resource))
   ((field) (field))
   ((fields) (list (field) (field)))
   ((with without) (list-tabulate (roll 2) (lambda (_) (defined 'component))))
   ((parts) (part))
   ((value default)
    (one-of (coordinate) (any-of odd-numbers) (chance? 1/2) 'calm 'blocks 'f32 '(a "b" 3)
            '((0 0 1 1)) (among (entities))))
   ((template) (defined 'template))
   ((system) (defined 'system))
   ((rule) (defined 'rule))
   ((object) (defined 'system 'set 'rule))
   ((definition handle) (defined 'component 'resource 'template 'system 'rule))
   ((name) (any-of '(hero ground who force notes time entities "cost" spinning fall beep)))
   ((kind kinds) (any-of '(component system template rule violation definition edit)))
   ((type) (any-of '(f64 f32 i32 bool entity symbol value grid shape)))
   ((aspect) (any-of '(name type default default x angle scale box)))
   ((event) (event))
   ((violation) (among (violations)))
   ((watch) (among (watches)))
   ((snapshot a b) (among (kept-snapshots)))
   ((recording) (last-recording))
   ((file) (any-of '("level.scm" "other.scm" "map.tmx" "run.recording" "shot.png")))
   ((level) (any-of '("level.scm" "map.tmx")))
   ((png) "shot.png")
   ((game) "playground.scm")
   ((slot channel id) (any-of '(one two)))
   ((key) (any-of '(space left a mouse-left shift)))
   ((button) (any-of '(pad-a pad-start left)))
   ((axis) (any-of '(pad-left-x pad-right-trigger x y z)))
   ((action) (defined 'action))
   ((bindings) (several (lambda () (any-of '(space a pad-a)))))
   ((sound) 'beep)
   ((group) (any-of '(all music effects)))
   ((image) (one-of 'blocks 'layer (defined 'image)))
   ((canvas) 'layer)
   ((vertices) (list-tabulate (roll 6) (lambda (_) (list (coordinate) (coordinate) 0 1))))
   ((indices) (several (lambda () (roll 4))))
   ((border) (roll 3))
   ((animation) (any-of '(spin fade)))
   ((particles chosen) (defined 'particles))
   ((mode) (any-of '(add multiply alpha screen erase fan strip)))
   ((color tint) (one-of (roll #x1000000) '(1 0.5 0 1)))
   ((points) (list-tabulate (roll 6) (lambda (_) (list (coordinate) (coordinate)))))
   ((angles) (list (coordinate) (coordinate) (coordinate)))
   ((pair layers) (list (roll 3) (+ 1 (roll 3))))
   ((area) (list 0 0 (roll 1.0) (roll 1.0)))
   ((text hint) (any-of '("hello" "two\nlines" "(define-component spinning (rate f64))")))
   ((align) (any-of '(left center right)))
   ((camera) (one-of (camera #:zoom (argument 'zoom) #:x (argument 'x))
                     (camera #:from (argument 'angles)) (camera #:axis 'y)))
   ((view) (one-of (defined 'view) (view-at 1 1)))
   ((sets) '(draw))
   ((place) (any-of '(tick thread)))
   ((columns) (one-of (roll 5) '(("one" 20) ("two" 0))))
   ((options) '("one" two 3))
   ((cost row-id) (let ((cost (argument 'value))) (lambda _ cost)))))

(define (plausible name)
  ((cdr (or (find (lambda (entry) (memq name (car entry))) suitable)
            (any-of suitable)))))

(define (argument name)
  "Return something to pass for the parameter NAME.  Making it may raise an error."
  (match (roll 12)
    (0 (wrong))
    (1 (spoil (plausible name)))
    (_ (plausible name))))
