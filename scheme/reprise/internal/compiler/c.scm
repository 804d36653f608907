;;; The back end: it prints a program of ir.scm as C, and lists what that must be given.
;;;
;;; A kernel reads its row's fields into variables, and writes them out at the end.  Unless
;;; it loops or follows pointers, a bailout only sets a flag and does not return early, so
;;; that the C compiler can vectorize.

(define-module (reprise internal compiler c)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal definitions handles)
  #:use-module (srfi srfi-1)
  #:export (program->c
            unit-text
            unit-source
            unit-items))

;; TABLES has a vector for each kind of thing that the C has numbers for: of a list of them,
;; the last first; its length; and a table of their numbers.
(define-record-type <unit>
  (make-unit kernel? tables text)
  unit?
  (kernel? unit-kernel?)
  (tables unit-tables)
  (text unit-text set-unit-text!))      ;without the headers

(define current-unit (make-parameter #f))

(define (table-of unit kind)
  (or (hashq-ref (unit-tables unit) kind)
      (hashq-set! (unit-tables unit) kind (vector '() 0 (make-hash-table)))))

(define* (number-of kind key #:optional (items (list key)))
  "Return the number of KEY among those of KIND.  If it is new, it stands for ITEMS."
  (match (table-of (current-unit) kind)
    ((and table #(all count numbers))
     (or (hashq-ref numbers key)
         (begin (vector-set! table 0 (append-reverse items all))
                (vector-set! table 1 (+ count (length items)))
                (hashq-set! numbers key count))))))

(define (unit-items unit kind)
  "Return what UNIT numbers of a KIND: `constant', each in a promise; `input'; `site';
`component'; or `column', each a list of a handle, a field's name, its type and its use:
#f, #t if it is written, or `previous'."
  (reverse (vector-ref (table-of unit kind) 0)))

(define (forget! kind)
  (hashq-remove! (unit-tables (current-unit)) kind))

;;; Names and literals.

(define (text . pieces)
  (string-concatenate (map (match-lambda
                             ((? string? piece) piece)
                             ((? symbol? piece) (symbol->string piece))
                             (piece (number->string piece)))
                           pieces)))

(define (commas pieces) (string-join pieces ", "))

(define ascii-letters (char-set-intersection char-set:ascii char-set:letter))

(define (identifier name . suffix)
  "Return a C identifier that resembles NAME, which is the user's."
  (define (legal letter) (if (char-set-contains? ascii-letters letter) letter #\_))
  (apply text (string-map legal (car (string-split (text name) #\space))) "_" suffix))

(define (literal number)
  (cond ((exact? number) (if (<= 0 number 1024) (text number) (text "(" number "L)")))
        ((nan? number) "__builtin_nan(\"\")")
        ((inf? number) (if (> number 0) "__builtin_inf()" "(-__builtin_inf())"))
        (else (text "(" number ")"))))

(define (c-type t)
  (if (string? t)
      t
      (case (representation t)
        ((vec) "rp_vec") ((any) "rp_any") ((word) "rp_word")
        (else (text (representation t))))))

(define (variable->c variable)
  (identifier (variable-name variable) "v" (number-of 'variable variable)))

(define (input->c input)
  (number-of 'used-input (input-source input) (list input))
  (let ((number (number-of 'input (input-source input) (list input))))
    (identifier (input-name (list-ref (unit-items (current-unit) 'input) number)) "i"
                number)))

(define (function->c function)
  (identifier (function-name function) "f" (number-of 'function function)))

(define* (column->c owner name storage #:optional use)
  (let* ((column (or (find (match-lambda
                             ((other field _ its-use)
                              (and (eq? other owner) (eq? field name)
                                   (eq? (symbol? its-use) (symbol? use)))))
                           (unit-items (current-unit) 'column))
                     (list owner name storage #f)))
         (number (number-of 'column column)))
    (when use
      (list-set! column 3 use))
    (identifier (text (handle-name owner) "." name) "c" number)))

;;; Expressions.

(define operators
  `((or . "||") (bit-or . "|")
    ,@(map (lambda (name) (cons name (text name))) '(+ - * / % < <= > >= == != && & ^))))

(define (array type items)
  (if (null? items) "0" (text "(const " type "[]){" (commas (map expression items)) "}")))

(define (expression tree)
  (match tree
    ((? ir-variable?) (variable->c tree))
    ((? number?) (literal tree))
    ((? symbol?) (text tree))
    ((? boolean?) (if tree "1" "0"))
    (('constant datum) (text "K[" (number-of 'constant datum (list (delay datum))) "]"))
    (('promised promise) (text "K[" (number-of 'constant promise) "]"))
    (('memo thunk lasting?)
     (text (number-of 'constant thunk (list (delay #f) (delay #f) (delay thunk)))
           ", " (expression lasting?)))
    (('input input) (input->c input))
    (('site site) (text (number-of 'site site)))
    (('component handle) (text (number-of 'component handle)))
    (('column . column) (apply column->c column))
    (('words . items) (array "rp_word" items))
    (('anys . items) (array "rp_any" items))
    (('address variable) (text "&" (expression variable)))
    (('subr site function . operands)
     (text "(rp_at(cx, " (expression site) "), ((rp_word (*)("
           (if (null? operands) "void" (commas (map (const "rp_word") operands)))
           "))rp_fixnum_value(" (expression function) "))("
           (commas (map expression operands)) "))"))
    (((and operator (or '- '!)) a) (text "(" operator (expression a) ")"))
    (((= (lambda (name) (assq-ref operators name)) (? string? operator)) a b)
     (let* ((a (expression a)) (b (expression b)))
       (text "(" a " " operator " " b ")")))
    ((operation . operands)
     (text (match operation (('function function) (function->c function)) (name name))
           "(" (commas (map expression operands)) ")"))))

;;; Statements.

(define (for-each-statement visit statements)
  (for-each (match-lambda
              (('if _ then else) (for-each-statement visit (append then else)))
              (('begin . inner) (for-each-statement visit inner))
              (statement (visit statement)))
            statements))

(define (stops-early? statements)
  "Return true if a kernel's row could not safely go on with zeros after a bailout."
  (define pointers (without (type any) (type boolean fixnum null)))
  (define found? #f)
  (for-each-statement (match-lambda
                        (('do ('rp_poll . _)) (set! found? #t))
                        (('set (? ir-variable? (= variable-type t)) _)
                         (when (case (representation t)
                                 ((word) (overlaps? t pointers))
                                 ((any)
                                  (overlaps? t (without pointers (type flonum complex))))
                                 (else #f))
                           (set! found? #t)))
                        (_ #t))
                      statements)
  found?)

;; A kernel's row that loops more often than this bails out, where the watchdog can stop it.
(define most-turns 250000)

(define (indent lines)
  (map (lambda (line) (string-append "  " line)) lines))

(define (body-lines statements)
  (define kernel? (unit-kernel? (current-unit)))
  (define early? (and kernel? (stops-early? statements)))
  (define targets (make-hash-table))
  (define (label number) (text "label" (number-of 'label number)))
  (define (lines statements) (concatenate (map-in-order statement statements)))
  (define (conditional test then else)
    (match (cons then else)
      ((() . ()) '())
      ((() . _) (conditional (text "!" test) else '()))
      (((line) . ()) (list (text "if (" test ") " line)))
      (_ `(,(text "if (" test ") {") ,@(indent then)
           ,@(if (null? else) '() (cons "} else {" (indent else))) "}"))))
  (define statement
    (match-lambda
      (('set ('column owner name storage) value)
       (let ((value (expression value)))
         (list (text (column->c owner name storage #t) " = " value ";"))))
      (('set variable value)
       (let ((value (expression value)))
         (list (text (variable->c variable) " = " value ";"))))
      (('do ('rp_poll . _))
       (=> next)
       (if kernel? (list (text "if (++turns > " most-turns ") return row;")) (next)))
      (('do ('rp_poll cx site)) (list (text "rp_poll(cx, " (expression site) ", &fuel);")))
      (('do value) (list (text (expression value) ";")))
      (('if 1 then ()) (lines then))
      (('if test then else)
       (let* ((test (expression test)) (then (lines then)) (else (lines else)))
         (conditional (text "(" test ")") then else)))
      (('begin . inner) (lines inner))
      (('label number)
       (if (hashv-ref targets number) (list (text (label number) ":;")) '()))
      (('goto number) (list (text "goto " (label number) ";")))
      (('return value) (list (text "return " (expression value) ";")))
      (('rare) (list (text (label (list 'rare)) ": __attribute__((cold));")))
      (('bail) (list (if early? "return row;" "trouble = 1;")))))
  (for-each-statement (match-lambda (('goto number) (hashv-set! targets number #t)) (_ #t))
                      statements)
  (lines statements))

;;; Functions.

(define (declarations parameters)
  (filter-map (lambda (variable)
                (and (not (memq variable parameters))
                     (text (c-type (variable-type variable)) " " (variable->c variable)
                           (if (unit-kernel? (current-unit)) " = {0};" ";"))))
              (unit-items (current-unit) 'variable)))

(define (input-lines vector)
  (map (lambda (input)
         (let ((word (text vector "[" (number-of 'input (input-source input)) "]")))
           (text "const " (c-type (input-type input)) " " (input->c input) " = "
                 (case (representation (input-type input))
                   ((bool) "!rp_is_false")
                   ((long) (if (<= (input-bound input) i32-bound)
                               "(int32_t)rp_fixnum_value" ;which tells C its range
                               "rp_fixnum_value"))
                   ((double) "rp_flonum_value") ((vec) "rp_complex_value") (else ""))
                 "(" word ");")))
       (unit-items (current-unit) 'used-input)))

(define (signature function)
  (if (function-name function)
      (text "static rp_any " (function->c function) "("
            (commas (cons "rp_context *cx"
                          (map (lambda (variable)
                                 (text (c-type (variable-type variable)) " "
                                       (variable->c variable)))
                               (function-parameters function))))
            ")")
      "rp_any entry(rp_context *cx, const rp_word *arguments)"))

(define (function-lines function)
  (for-each forget! '(variable used-input))
  (let* ((head (signature function))
         (body (body-lines (function-statements function))))
    `("" ,(text head " {")
      ,@(indent `("const rp_word *const K = cx->linkage->constants;"
                  "int fuel = RP_FUEL;"
                  ,@(input-lines "cx->linkage->inputs")
                  ,@(declarations (function-parameters function))
                  ,@body))
      "}")))

(define (routine-lines functions)
  (let ((prototypes (map (lambda (function) (text (signature function) ";"))
                         (cdr functions))))
    (append prototypes (concatenate (map-in-order function-lines functions)))))

(define (kernel-lines function)
  (define body (body-lines (function-statements function)))
  (define columns (unit-items (current-unit) 'column))
  (define (for-columns written-only? make)
    (filter-map (match-lambda*
                  (((owner name storage use) number)
                   (and (or (eq? use #t) (not written-only?))
                        (make (column->c owner name storage use)
                              (case storage
                                ((f64) "double") ((f32) "float") ((i32) "int32_t")
                                ((bool) "uint8_t") (else "long"))
                              (if (memq storage '(f64 f32)) "double" "long")
                              number))))
                columns (iota (length columns) 1)))
  (define (parameters side qualifier written-only?)
    (for-columns written-only?
                 (lambda (_ cell local number)
                   (text ",\n    " qualifier cell " *restrict " side number))))
  (define (pointers side written-only?)
    (for-columns written-only?
                 (lambda (_ cell local number) (text ",\n    span->" side "[" number "]"))))
  `(,(apply text
            `("static long run(long first, long end, const rp_word *K, const rp_word *I,\n"
              "    rp_component_set has, const long *restrict in0"
              ,@(parameters "in" "const " #f) ,@(parameters "out" "" #t) ") {"))
    ,@(indent
       `(,@(input-lines "I")
         "long stop = end;"
         "for (long row = first; row < end; row++) {"
         ,@(indent
            `("const long self = in0[row];"
              "long trouble = 0, turns = 0;"
              ,@(for-columns #f (lambda (name cell local number)
                                  (text local " " name " = in" number "[row];")))
              ,@(declarations '())
              ,@body
              ,@(for-columns #t (lambda (name cell local number)
                                  (text "out" number "[row] = " name ";")))
              "const long here = trouble ? row : end;"
              "stop = here < stop ? here : stop;"))
         "}"
         "return stop;"))
    "}"
    ""
    "long entry(long first, long end, const rp_span *span) {"
    "  const rp_word *const *vectors = span->arguments;"
    ,(apply text `("  return run(first, end, vectors[0], vectors[1], span->has, span->in[0]"
                   ,@(pointers "in" #f) ,@(pointers "out" #t) ");"))
    "}"))

(define (program->c functions kernel?)
  "Return the unit of C for FUNCTIONS, of which a kernel has one."
  (let ((unit (make-unit kernel? (make-hash-table) #f)))
    (parameterize ((current-unit unit))
      (set-unit-text! unit (string-join (if kernel?
                                            (kernel-lines (car functions))
                                            (routine-lines functions))
                                        "\n" 'suffix)))
    unit))

(define (without-includes header)
  (string-join (remove (lambda (line) (string-prefix? "#include \"" line))
                       (string-split header #\newline))
               "\n"))

(define-values (kernel-headers routine-headers)
  (apply values (map (lambda (kernel?)
                       (string-concatenate (cons "#define RP_GENERATED\n"
                                                 (map without-includes
                                                      (%native-headers kernel?)))))
                     '(#t #f))))

(define (unit-source unit)
  "Return all the C of UNIT."
  (string-append (if (unit-kernel? unit) kernel-headers routine-headers) (unit-text unit)))
