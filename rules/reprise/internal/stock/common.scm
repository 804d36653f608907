;;; What the stock rules, the ready-made ones in (reprise rules ...), share.  Each is a
;;; macro that expands to a `define-rule' and a `define-repair', as a game could have
;;; written them.
;;;
;;; In all that code, `who' is the entity that the rule is about.

(define-module (reprise internal stock common)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module ((reprise internal base kept-trees) #:select (define-helper))
  #:use-module ((reprise internal definitions syntax) #:select (check-keyword))
  #:use-module ((reprise internal gameplay entities) #:select (bound-ref bound-set!))
  #:use-module (reprise internal stock checks)
  #:use-module ((reprise internal world components) #:select (field-type resource?))
  #:use-module (srfi srfi-1)
  #:use-module ((system syntax) #:select (syntax?))
  #:export (define-stock-syntax
            rule-options
            option
            documentation
            field-ranges
            reporting-without
            name-after
            owner-of
            field-of
            field-under
            reader
            writer
            field-of-who
            subject
            holder
            unanswered
            announcement
            restoration
            stock-rule
            holds?
            as-stored
            range-of
            within?
            clamp-to))

;;; Reading a form.

(define (rule-options . own)
  (append own '(#:when #:repair #:set #:priority)))

(define-syntax-rule (define-stock-syntax (macro form options) usage keywords
                      (pattern body ...))
  "Define MACRO, whose operands match PATTERN and may have a docstring and options among
them.  USAGE shows how it is written."
  (define-syntax macro
    (lambda (form)
      usage
      (receive (operands options) (split-form form keywords)
        (syntax-case operands ()
          (pattern (relocated (let () body ...) form))
          (_ (syntax-violation #f (string-append "expected " usage) form)))))))

(define (relocated code form)
  "Return CODE with what was not written in FORM placed at FORM, where its errors belong."
  (define (file-of syntax)
    (and (syntax? syntax) (assq-ref (or (syntax-source syntax) '()) 'filename)))
  (let walk ((code code))
    (syntax-case code ()
      (_ (and (file-of code) (equal? (file-of code) (file-of form))) code)
      ((head . tail) (cons (walk #'head) (walk #'tail)))
      (_ (identifier? code) (datum->syntax code (syntax->datum code) #:source form))
      (_ code))))

(define (split-form form keywords)
  "Return the operands of FORM, and an alist of its options, with its docstring under #f.
Their keywords must be among KEYWORDS, unless that is #f."
  (let loop ((items (syntax-case form () ((_ item ...) #'(item ...)) (_ '())))
             (operands '())
             (options '()))
    (match items
      (() (values (reverse operands) (reverse options)))
      ((item . rest)
       (match (syntax->datum item)
         ((? keyword? keyword)
          (when keywords
            (check-keyword form item keywords))
          (when (null? rest)
            (syntax-violation #f "this option needs a value" form item))
          (loop (cdr rest) operands (acons keyword (car rest) options)))
         ((? string?) (loop rest operands (acons #f item options)))
         (_ (loop rest (cons item operands) options)))))))

(define* (option options keyword #:optional default)
  (or (assq-ref options keyword) default))

(define (documentation options)
  "Return a list of the docstring among OPTIONS, or an empty one."
  (match (option options #f) (#f '()) (text (list text))))

(define (field-ranges form options)
  "Return a list of the field and the range of each of OPTIONS that not every rule has."
  (match (filter-map (match-lambda
                       ((keyword . range)
                        (and keyword (not (memq keyword (rule-options)))
                             #`(#,(datum->syntax #'here (keyword->symbol keyword))
                                #,(written-range form range)))))
                     options)
    (() (syntax-violation #f "give a field its range, as in #:x '(0 640)" form))
    (ranges ranges)))

(define (reporting-without keyword options)
  "Return OPTIONS, with no repair if they have neither one nor the KEYWORD that the stock
repair needs."
  (if (or (option options keyword) (option options #:repair))
      options
      (acons #:repair #'#f options)))

(define (passed-on options . keywords)
  (append-map (match-lambda
                ((keyword . value) (if (memq keyword keywords) (list keyword value) '())))
              options))

;;; Names.

(define (renamed identifier text)
  (datum->syntax identifier (string->symbol text) #:source identifier))

(define (spelling identifier)
  (unless (identifier? identifier)
    (syntax-violation #f "expected a name" identifier))
  (symbol->string (syntax->datum identifier)))

(define (name-after name suffix)
  "Return the name of a definition that goes with the rule NAME."
  (renamed name (string-append (spelling name) suffix)))

(define (halves dotted)
  (match (string-split (spelling dotted) #\.)
    ((owner field) (list (renamed dotted owner) (renamed dotted field)))
    (_ (syntax-violation #f "expected a field, such as position.x or jump.who" dotted))))

(define (owner-of dotted) (first (halves dotted)))
(define (field-of dotted) (second (halves dotted)))

(define (field-under variable dotted)
  "Return the name that the field DOTTED has where its owner is bound to VARIABLE."
  (name-after variable (string-append "." (spelling (field-of dotted)))))

(define (reader dotted)
  #`(bound-ref who #,(owner-of dotted) '#,(field-of dotted)))

(define (writer dotted value)
  #`(bound-set! who #,(owner-of dotted) '#,(field-of dotted) #,value))

(define (field-of-who field)
  "Return the name that FIELD has in the guards of a `holder', and after it."
  (name-after #'who (string-append "." (spelling field))))

;;; Pieces of rules and repairs.

(define (subject terms options . guards)
  "Return a pattern for `who', an entity with TERMS that passes #:when and GUARDS."
  #`(state ((entity who) #,@terms) #,(option options #:when #'#t) #,@guards))

(define (holder terms owner options . guards)
  "Do as `subject' for what has OWNER too.  If that is a resource, `who' may be #f."
  #`(state (#,@terms (who #,owner)) #,(option options #:when #'#t) #,@guards))

(define (unanswered terms options first second ticks)
  "Return patterns for an event with the field FIRST, after which TICKS go by without one
that has the same entity in the field SECOND."
  (with-syntax ((event (owner-of first)))
    (list #'(event event)
          #`(not (answer #,(owner-of second)
                         (eqv? #,(field-under #'answer second) #,first)
                         (after answer event 0 #,ticks)))
          (subject terms options #`(eqv? who #,first)))))

(define (announcement dotted)
  "Return code that emits the event of DOTTED, with `who' in that field."
  #`(emit! (#,(owner-of dotted) #,(symbol->keyword (syntax->datum (field-of dotted))) who)))

(define (restoration form ticks terms good?)
  "Return code that gives the fields in FORM the values that they last had in `who', within
TICKS, while it matched TERMS and GOOD? was true."
  (define fields
    (syntax-case form ()
      ((field more ...) #'(field more ...))
      (_ (syntax-violation #f "expected a list of fields, such as (position.x position.y)"
                           form))))
  (with-syntax (((value ...) (generate-temporaries fields)))
    #`(and=> (look-back #,ticks
                        (lambda ()
                          (with-entity who (#,@terms #,@(map owner-of fields))
                            (and #,good? (list #,@(map reader fields))))))
             (lambda (found)
               (apply (lambda (value ...) #,@(map writer fields #'(value ...))) found)))))

(define (request form name options arguments)
  "Return the body of the rule NAME, which asks for a repair with ARGUMENTS."
  (syntax-case (option options #:repair (name-after name "-repair")) ()
    (#f #'#t)
    (repair (identifier? #'repair) #`(repair! repair #,@arguments))
    ((repair more ...)
     (every identifier? #'(repair more ...))
     #`(try-repairs! #,@(map (lambda (candidate) #`(#,candidate #,@arguments))
                             #'(repair more ...))))
    (other (syntax-violation #f "expected the name of a repair, a list of names, or #f"
                             form #'other))))

(define* (stock-rule form name options
                     #:key category patterns fix needs lasting real-time? (checks '())
                     (parameters (list #'who)) (arguments parameters)
                     (valid? #'(alive? who)))
  "Return the definitions that FORM stands for: the rule NAME, and unless OPTIONS have a
#:repair, the stock one.  FIX returns its body, from the value of the option NEEDS if that
is given.  A rule about a condition has LASTING, the ticks that it must last.  The forms
CHECKS come first, and raise an error if the rule could not work."
  (define own (option options #:repair))
  (define (timing ticks)
    ;; If the condition outlasts its repair, fire again.  With no repair, fire once.
    (if (and own (not (syntax->datum own)))
        #`(#:for #,ticks)
        #`(#:for #,ticks #:every (max 1 #,ticks))))
  (when (and needs (eq? (not own) (not (option options needs))))
    (syntax-violation
     #f (simple-format #f "give either ~a, for the stock repair, or #:repair" needs) form))
  #`(begin
      #,@checks
      #,@(if own
             '()
             #`((define-repair #,(name-after name "-repair") #,parameters #:valid? #,valid?
                  #,(if needs (fix (option options needs)) (fix)))))
      (define-rule #,name #,@(documentation options) #:category #,category
        #,@(passed-on options #:set #:priority)
        #,@(if real-time? #'(#:real-time? #t) '())
        #,@(if lasting (timing lasting) '())
        (when #,@patterns)
        (then #,(request form name options arguments)))))

;;; What the expansions call.

(define (holds? who owner)
  (or (resource? owner) (has? who owner)))

(define-helper (as-stored value component field #:optional (whole identity))
  "Return VALUE rounded as FIELD of COMPONENT needs it: by WHOLE, if that holds integers."
  (if (real? value)
      (case (field-type component field)
        ((f64) (exact->inexact value))
        ((f32) (f32vector-ref (f32vector value) 0))
        ((i32) (whole value))
        (else value))
      value))

(define-helper (stored-range component field range)
  "Return RANGE with ends that FIELD of COMPONENT can hold."
  (match (check-range range)
    ((low high) (list (as-stored low component field ceiling)
                      (as-stored high component field floor)))))

(define-helper (in-range? value range)
  (match (check-range range)
    ((low high) (<= low value high))))

;; The compiler sees through a list that is being made, but a quoted one might be changed.
(define-syntax spelled-out
  (syntax-rules (quote)
    ((_ '(low high)) (list 'low 'high))
    ((_ range) range)))

(define-syntax-rule (range-of component field range)
  (stored-range component field (spelled-out range)))

(define-syntax-rule (within? value range)
  (in-range? value (spelled-out range)))

(define-helper (clamp-to value range)
  "Return the number in RANGE that is nearest to VALUE, or for a NaN, the lowest."
  (cond ((in-range? value range) value)
        ((> value (second range)) (second range))
        (else (first range))))
