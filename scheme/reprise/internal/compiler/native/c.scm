;;; The native back end: it prints the statements of a row (see pass.scm) as the C of a
;;; kernel.
;;;
;;; A row's fields are read into locals and written out at its end.  Unless the row has a
;;; loop or a call, a bailout only sets a flag and does not return early, so that the C
;;; compiler can vectorize.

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

;; A row that loops more often than this bails out to Scheme, where the watchdog can stop
;; it.
(define most-iterations 250000)

;; How many entities all the spatial queries of one row may find.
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

(define (column-variable column)
  (identifier (text (handle-name (column-owner column)) "." (column-name column))
              "f" (column-index column)))

(define (column-array side column)
  (text side (+ (column-index column) 1)))

;; The C file being printed: what its statements have used so far, each in order.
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

(define (columns unit use)
  (filter (lambda (column) (memq column (uses-of use (unit-pass unit))))
          (uses-of 'column (unit-pass unit))))

(define (stops-early? unit)
  (pair? (uses-of 'impure (unit-pass unit))))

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

(define (other-field unit other column)
  "Return the C for the field COLUMN of the lookup result OTHER.  That may be the row's own
entity, whose latest value is in a local."
  (let ((cell (text other ".fields[" (column-index column) "]."
                    (case (column-storage column)
                      ((f64) "real") ((f32) "f32") ((i32) "i32") ((bool) "flag")
                      (else "whole")))))
    (text "(" (local-type column) ")"
          (if (memq column (columns unit 'written))
              (text "(" other ".entity == self ? " (column-variable column) " : " cell ")")
              cell))))

(define (unmoved-test unit)
  "Return a C test that the row has changed no field that spatial queries depend on."
  (string-join (cons "1" (map (lambda (column)
                                (text (column-variable column) " == "
                                      (column-array "in" column) "[row]"))
                              (filter column-spatial? (columns unit 'written))))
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
    (($ <primcall> _ 'field (($ <const> _ column))) (column-variable column))
    (($ <primcall> _ 'other-field (other ($ <const> _ column)))
     (other-field unit (recur other) column))
    (($ <primcall> _ 'unmoved?) (text "(" (unmoved-test unit) ")"))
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
    (('assign place ($ <primcall> _ 'look-up (entity)))
     (let ((other (value place)))
       (list (text other ".entity = " (value entity) ";")
             (text other ".has = call->lookup(call->host, "
                   other ".entity, " other ".fields);"))))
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
    (('bail) (list (if (stops-early? unit) "return row;" "trouble = 1;")))
    (('label label)
     (if (memv label (uses-of 'jump (unit-pass unit)))
         (list (text "again" label ":;"))
         '()))
    (('jump label)
     (list (text "if (trouble || ++turns > " most-iterations ") return row;")
           (text "goto again" label ";")))))

(define (statements unit forms)
  (concatenate (map-in-order (lambda (form) (statement unit form)) forms)))

;;; The kernel.

(define (cell-type column)
  (case (column-storage column)
    ((f64) "double") ((f32) "float") ((i32) "int") ((bool) "unsigned char")
    (else "long long")))

(define (local-type column)
  (if (memq (column-storage column) '(f64 f32)) "double" "long long"))

(define (declaration unit tree)
  (define name (local-variable unit tree))
  (match (assq tree (pass-variables (unit-pass unit)))
    ((_ ('lookup-result) _)
     (text "struct { long long entity, has; cell fields["
           (length (uses-of 'column (unit-pass unit))) " + 1]; } " name ";"))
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
      ,@(map (lambda (column)
               (text (local-type column) " " (column-variable column) " = "
                     (column-array "in" column) "[row];"))
             (columns unit 'iterated))
      ,@(map (lambda (tree) (declaration unit tree)) (unit-variables unit))
      ,@body
      ,@(map (lambda (column)
               (text (column-array "out" column) "[row] = " (column-variable column) ";"))
             (columns unit 'written))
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
    (map (lambda (column)
           (text ",\n    " qualifier (cell-type column) " *restrict "
                 (column-array side column)))
         (columns unit use)))
  (define (pointers side use)
    (map (lambda (column) (text ",\n    call->" side "[" (+ (column-index column) 1) "]"))
         (columns unit use)))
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
                     ,@(parameters "in" "const " 'iterated)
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
      ,(apply text `("  return run(first, end, call, call->in[0]"
                     ,@(pointers "in" 'iterated)
                     ,@(pointers "out" 'written) ");"))
      "}")
    "\n" 'suffix)
   arguments))
