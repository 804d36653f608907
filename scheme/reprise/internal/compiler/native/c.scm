;;; The native back end: a row's statements as the C source of a kernel.
;;;
;;; A row's fields are read into locals and written out at its end.  Unless the row has
;;; a loop or a call, nothing else leaves it early, so that the C compiler can vectorize.

(define-module (reprise internal compiler native c)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal compiler native operations)
  #:use-module (reprise internal compiler native pass)
  #:use-module (reprise internal compiler native values)
  #:use-module (reprise internal compiler native world)
  #:use-module (reprise internal definitions handles)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (row->c))

;; A row that goes round more often than this is left to Scheme, where the watchdog is.
(define most-turns 250000)

;; For all the lists of a row.
(define most-found 16384)

(define (text . pieces)
  (string-concatenate (map (lambda (piece) (object->string piece display)) pieces)))

(define (indent lines)
  (map (lambda (line) (string-append "  " line)) lines))

;;; Names.

(define ascii-letters (char-set-intersection char-set:ascii char-set:letter))

(define (identifier name . suffix)
  "Return a C identifier that resembles NAME, which is the user's."
  (apply text
         (string-map (lambda (letter)
                       (if (char-set-contains? ascii-letters letter) letter #\_))
                     (text name))
         "_" suffix))

(define (lane-variable lane)
  (identifier (text (handle-name (lane-owner lane)) "." (lane-name lane))
              "f" (lane-index lane)))

(define (column side lane)
  (text side (+ (lane-index lane) 1)))

;; What the statements have turned out to use, each in order.
(define-record-type <unit>
  (make-unit pass definitions arguments variables operations)
  unit?
  (pass unit-pass)
  (definitions unit-definitions set-unit-definitions!)
  (arguments unit-arguments set-unit-arguments!)
  (variables unit-variables set-unit-variables!)
  (operations unit-operations set-unit-operations!))

(define (adjoin same? items . more)
  (fold (lambda (item items)
          (if (member item items same?) items (append items (list item))))
        items more))

(define (need! unit . definitions)
  (set-unit-definitions! unit (apply adjoin equal? (unit-definitions unit) definitions)))

(define (uses? unit . names)
  (any (lambda (name) (memq name (unit-operations unit))) names))

(define (argument-variable unit argument)
  (set-unit-arguments! unit (adjoin same-argument? (unit-arguments unit) argument))
  (let ((known (unit-arguments unit)))
    (identifier (argument-name (car (member argument known same-argument?))) "a"
                (list-index (lambda (other) (same-argument? other argument)) known))))

(define (local-variable unit tree)
  (set-unit-variables! unit (adjoin eq? (unit-variables unit) tree))
  (identifier (lexical-ref-name tree) "v"
              (list-index (lambda (other) (eq? other tree)) (unit-variables unit))))

(define (lanes unit use)
  (filter (lambda (lane) (memq lane (recall use (unit-pass unit))))
          (recall 'lane (unit-pass unit))))

(define (stops-early? unit)
  (pair? (recall 'impure (unit-pass unit))))

;;; Expressions.

(define (literal value)
  (cond ((boolean? value) (if value "1" "0"))
        ((symbol? value) (string-upcase (text value))) ;a kind
        ((exact-integer? value) (text "(" value "LL)"))
        ((exact? value) (literal (exact->inexact value)))
        ((nan? value) "__builtin_nan(\"\")")
        ((inf? value) (if (> value 0) "__builtin_inf()" "(-__builtin_inf())"))
        ((string-prefix? "-" (text value)) (text "(" value ")"))
        (else (text value))))

(define (seen-field unit seen lane)
  (let ((cell (text seen ".fields[" (lane-index lane) "]."
                    (case (lane-storage lane)
                      ((f64) "real") ((f32) "f32") ((i32) "i32") ((bool) "flag")
                      (else "whole")))))
    (text "(" (local-type lane) ")"
          (if (memq lane (lanes unit 'written))
              (text "(" seen ".entity == self ? " (lane-variable lane) " : " cell ")")
              cell))))

(define (unmoved unit)
  (string-join (cons "1" (map (lambda (lane)
                                (text (lane-variable lane) " == "
                                      (column "in" lane) "[row]"))
                              (filter lane-shapes? (lanes unit 'written))))
               " && "))

(define* (expression unit tree #:optional (aliases '()))
  (define (recur tree)
    (expression unit tree aliases))
  (match tree
    (($ <const> _ value) (literal value))
    (($ <lexical-ref> _ _ symbol) (or (assq-ref aliases symbol) (local-variable unit tree)))
    (($ <let> _ _ (symbol) (init) body)
     (expression unit body (acons symbol (recur init) aliases)))
    (($ <primcall> _ 'argument (($ <const> _ argument))) (argument-variable unit argument))
    (($ <primcall> _ 'field (($ <const> _ lane))) (lane-variable lane))
    (($ <primcall> _ 'seen-field (seen ($ <const> _ lane)))
     (seen-field unit (recur seen) lane))
    (($ <primcall> _ 'unmoved?) (text "(" (unmoved unit) ")"))
    (($ <primcall> _ name operands)
     (match (assq name operations)
       ((_ template . definitions)
        (set-unit-operations! unit (adjoin eq? (unit-operations unit) name))
        (apply need! unit definitions)
        (apply simple-format #f template (map-in-order recur operands)))))))

;;; Statements.

(define (statement unit form)
  (define (value tree) (expression unit tree))
  (match form
    (('assign place ($ <primcall> _ 'sight (entity)))
     (let ((seen (value place)))
       (list (text seen ".entity = " (value entity) ";")
             (text seen ".has = call->sight(call->host, "
                   seen ".entity, " seen ".fields);"))))
    (('assign (= value place) (= value tree)) (list (text place " = " tree ";")))
    (('if (= value test) then else)
     (let* ((then (statements unit then))
            (else (statements unit else)))
       `(,(text "if (" test ") {")
         ,@(indent then)
         ,@(if (null? else) '() (cons "} else {" (indent else)))
         "}")))
    (('check (= value test))
     (list (if (stops-early? unit)
               (text "if (!" test ") return row;")
               (text "trouble |= !" test ";"))))
    (('leave) (list (if (stops-early? unit) "return row;" "trouble = 1;")))
    (('label label)
     (if (memv label (recall 'jump (unit-pass unit))) (list (text "again" label ":;")) '()))
    (('jump label)
     (list (text "if (trouble || ++turns > " most-turns ") return row;")
           (text "goto again" label ";")))))

(define (statements unit forms)
  (concatenate (map-in-order (lambda (form) (statement unit form)) forms)))

;;; The kernel.

(define (cell-type lane)
  (case (lane-storage lane)
    ((f64) "double") ((f32) "float") ((i32) "int") ((bool) "unsigned char")
    (else "long long")))

(define (local-type lane)
  (if (memq (lane-storage lane) '(f64 f32)) "double" "long long"))

(define (declaration unit tree)
  (define name (local-variable unit tree))
  (match (assq tree (pass-variables (unit-pass unit)))
    ((_ ('sighting) _)
     (text "struct { long long entity, has; cell fields["
           (length (recall 'lane (unit-pass unit))) " + 1]; } " name ";"))
    ((_ (kind) _) (text (if (real-kind? kind) "double " "long long ") name " = 0;"))
    (_ (need! unit box-definition)
       (text "box " name " = {0};"))))

(define (row-lines unit forms)
  (define (if-using operations . lines)
    (if (apply uses? unit operations) lines '()))
  (let ((body (statements unit forms)))
    `("const long long self = in0[row];"
      "long trouble = 0, turns = 0;"
      ,@(if-using '(entities-near entities-in) "long used = 1;")
      ,@(if-using '(random-unit random-below) "long long random = *call->random;")
      ,@(map (lambda (lane)
               (text (local-type lane) " " (lane-variable lane) " = "
                     (column "in" lane) "[row];"))
             (lanes unit 'swept))
      ,@(map (lambda (tree) (declaration unit tree)) (unit-variables unit))
      ,@body
      ,@(map (lambda (lane) (text (column "out" lane) "[row] = " (lane-variable lane) ";"))
             (lanes unit 'written))
      ,@(if (stops-early? unit)
            '("if (trouble) return row;")
            '("const long here = trouble ? row : end;" "stop = here < stop ? here : stop;"))
      ,@(if-using '(random-unit random-below) "*call->random = random;"))))

(define (row->c pass forms)
  "Return the C source of a kernel whose row is FORMS, the statements that PASS made; and
the arguments that it takes."
  (define unit (make-unit pass (list call-definition) '() '() '()))
  (define row (row-lines unit forms))
  (define (parameters side qualifier use)
    (map (lambda (lane)
           (text ",\n    " qualifier (cell-type lane) " *restrict " (column side lane)))
         (lanes unit use)))
  (define (pointers side use)
    (map (lambda (lane) (text ",\n    call->" side "[" (+ (lane-index lane) 1) "]"))
         (lanes unit use)))
  (define (argument-line argument index)
    (let ((real? (real-kind? (argument-kind argument))))
      (text "const " (if real? "double " "long long ") (argument-variable unit argument)
            " = call->arguments[" index "]." (if real? "real;" "whole;"))))
  (define arguments (unit-arguments unit))
  (values
   (string-join
    `(,@(unit-definitions unit)
      ""
      ,(apply text `("static long run(long first, long end, const struct call *call,\n"
                     "    const long long *restrict in0"
                     ,@(parameters "in" "const " 'swept)
                     ,@(parameters "out" "" 'written) ") {"))
      ,@(indent `(,@(map argument-line arguments (iota (length arguments)))
                  ,@(if (uses? unit 'has?) '("const long long has = call->has;") '())
                  ,@(if (uses? unit 'car 'entities-near 'entities-in)
                        (list (text "enum { ROOM = " most-found " };")
                              "long long found[ROOM];" "found[0] = 0;")
                        '())
                  "long stop = end;"
                  "for (long row = first; row < end; row++) {" ,@(indent row) "}"
                  "return stop;"))
      "}"
      ""
      "long kernel(long first, long end, const struct call *call) {"
      ,(apply text `("  return run(first, end, call, call->in[0]" ,@(pointers "in" 'swept)
                     ,@(pointers "out" 'written) ");"))
      "}")
    "\n" 'suffix)
   arguments))
