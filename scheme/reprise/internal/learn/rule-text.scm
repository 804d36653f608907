;;; An invariant as a rule, written as a person would: its name, its docstring and its form.

(define-module (reprise internal learn rule-text)
  #:use-module (ice-9 format)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base datum-printer)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal learn invariants)
  #:use-module (reprise internal learn owners)
  #:use-module (srfi srfi-1)
  #:export (time->words
            rule-name
            stock-module
            rule-text))

;;; Words.

(define (number->words number)
  (cond ((integer? number) (format #f "~:d" (inexact->exact number)))
        ((or (>= (abs number) 100) (< (abs number) 1e-6))
         (number->words (round number)))
        (else (let ((scale (expt 10 (- 2 (inexact->exact (floor (log10 (abs number))))))))
                (match (/ (round (* scale (inexact->exact number))) scale)
                  ((? integer? whole) (number->words whole))
                  (rounded (number->string (exact->inexact rounded))))))))

(define (counted number word)
  (format #f "~a ~a~a" (number->words number) word (if (= number 1) "" "s")))

(define (time->words ticks)
  (cond ((< ticks (seconds 1)) (counted ticks "tick"))
        ((< ticks (seconds 120)) (counted (/ ticks (seconds 1)) "second"))
        (else (counted (/ ticks (seconds 60)) "minute"))))

(define (listed items word)
  (match items
    ((only) only)
    ((others ... final) (format #f "~a ~a ~a" (string-join others ", ") word final))))

(define (seen clause)
  (if (= (clause-seen-low clause) (clause-seen-high clause))
      (number->words (clause-seen-low clause))
      (format #f "~a to ~a" (number->words (clause-seen-low clause))
              (number->words (clause-seen-high clause)))))

(define (subject->words terms)
  (format #f "~{~a~}"
          (map (match-lambda
                 (('not component) (format #f " without `~a'" component))
                 (component (format #f " with `~a'" component)))
               terms)))

(define (state->words owner field state)
  (cond ((numeric? owner field) "the same")
        ((eq? (type-of owner field) 'entity) (if state "set" "#f"))
        ((boolean? state) (datum->text state))
        (else (format #f "`~a'" state))))

(define (for-one role)
  (if (cdr role) (format #f " for one `~a'" (cdr role)) ""))

(define (account invariant)
  "Return what the play showed, as a sentence that lacks its end."
  (define clauses (invariant-clauses invariant))
  (define one (first clauses))
  (define subject (subject->words (invariant-terms invariant)))
  (define (times clause) (counted (clause-count clause) "time"))
  (define longest (delay (time->words (clause-seen-high one))))
  (define (for-fields describe)
    (listed (map (lambda (clause)
                   (match (clause-measure clause)
                     ((_ owner field) (describe (dotted owner field) clause))))
                 clauses)
            "and"))
  (match (cons (invariant-kind invariant) (clause-measure one))
    (('bounds . _)
     (string-append (for-fields (lambda (field clause)
                                  (format #f "~a was ~a" field (seen clause))))
                    subject))
    (('step . _)
     (string-append (for-fields (lambda (field clause)
                                  (format #f "~a changed by ~a" field (seen clause))))
                    " in a tick" subject))
    (('steady . _) (string-append (for-fields (lambda (field _) field)) " never changed"))
    (('constant _ owner field)
     (format #f "~a was always ~a~a" (dotted owner field) (constant-text owner field one)
             subject))
    (('states _ owner field _)
     (format #f "~a was always ~a~a" (dotted owner field)
             (listed (map (lambda (state) (state->words owner field state))
                          (states clauses))
                     "or")
             subject))
    (('lasts _ _ component)
     (format #f "`~a' ended ~a~a, after at most ~a" component (times one) subject
             (force longest)))
    (('stays _ _ owner field state)
     (format #f "~a stayed ~a~a for at most ~a, ~a" (dotted owner field)
             (state->words owner field state) subject (force longest) (times one)))
    (('population _ component)
     (format #f "at most ~a had `~a' at once" (number->words (clause-seen-high one))
             component))
    (('difference _ event from to)
     (format #f "~a less ~a was ~a, ~a" (dotted event to) (dotted event from) (seen one)
             (times one)))
    (('gap _ role)
     (format #f "`~a' came again~a ~a, after at least ~a" (car role) (for-one role)
             (times one) (time->words (clause-seen-low one))))
    (('burst _ role)
     (format #f "`~a' came ~a, and at most ~a in a second~a" (car role) (times one)
             (number->words (clause-seen-high one)) (for-one role)))
    (('delay _ _ a b)
     (format #f "`~a' followed `~a'~a ~a, ~a" (car b) (car a) (for-one a) (times one)
             (if (zero? (clause-seen-high one))
                 "in the same tick"
                 (string-append "within " (force longest)))))
    (('repeat _ a b)
     (format #f "`~a' came again~a ~a, always with `~a' between" (car a) (for-one a)
             (times one) (car b)))))

(define (docstring text)
  "Return TEXT as a string in the source, filled to fit after two spaces."
  (let fill ((words (string-split (datum->text text) #\space)) (column 1) (pieces '()))
    (match words
      (() (string-trim (string-concatenate-reverse pieces)))
      ((word . rest)
       (if (> (+ column 1 (string-length word)) 89)
           (fill rest (string-length word) (cons* word "\n" pieces))
           (fill rest (+ column 1 (string-length word)) (cons* word " " pieces)))))))

;;; Names.

(define (rule-name invariant)
  "Return a name for the rule of INVARIANT, which says what has gone wrong if it fires."
  (define subject
    (append-map (match-lambda (('not name) (list 'not name)) (name (list name)))
                (invariant-terms invariant)))
  (define (fields owner)
    (match (invariant-clauses invariant)
      ((only) (list owner (third (clause-measure only))))
      (_ (list owner))))
  (define words
    (match (cons (invariant-kind invariant)
                 (clause-measure (first (invariant-clauses invariant))))
      (('bounds _ owner _) `(,@(fields owner) out-of-range))
      (('step _ owner _) `(,@(fields owner) leaps))
      (('steady _ owner _) `(,@(fields owner) changed))
      (((or 'constant 'states) _ owner field . _) (list 'wrong owner field))
      (('lasts _ _ component) (list component 'too-long))
      (('stays _ _ owner field (? symbol? state)) (list field state 'too-long))
      (('stays _ _ owner field state)
       (list owner field
             (cond ((numeric? owner field) 'stuck) (state 'too-long) (else 'off-too-long))))
      (('population _ component) (list 'too-many component))
      (('difference _ event . _) (list event 'by-wrong-amount))
      (((or 'gap 'burst) _ (event . _)) (list event 'too-often))
      (('delay _ _ (a . _) (b . _)) (if (eq? a b) (list a 'overdue) (list a 'without b)))
      (('repeat _ (a . _) (b . _)) (list a 'twice-without b))))
  (string->symbol (string-join (map (lambda (word)
                                      (string-delete #\? (symbol->string word)))
                                    (append subject words))
                               "-")))

;;; Forms.

(define (dotted owner field)
  (datum->text (symbol-append owner '#{.}# field)))

(define (role-text role) (dotted (car role) (cdr role)))

(define (limit-text number)
  (number->string (cond ((integer? number) (inexact->exact number))
                        (else (exact->inexact number)))))

(define (range-text clause)
  (format #f "'(~a ~a)" (limit-text (clause-low clause)) (limit-text (clause-high clause))))

(define (ticks-text ticks)
  (let ((length (/ ticks (seconds 1))))
    (if (and (>= length 1/2) (integer? (* 10 length)))
        (format #f "(seconds ~a)" (limit-text length))
        (limit-text ticks))))

(define (constant-text owner field clause)
  (cond ((numeric? owner field) (limit-text (clause-low clause)))
        ((zero? (clause-low clause)) "#f")
        (else "#t")))

(define (states clauses)
  (map (compose fourth clause-measure) clauses))

(define (stock-module invariant)
  "Return the last word of the module that has a stock rule for INVARIANT, or #f."
  (define measures (map clause-measure (invariant-clauses invariant)))
  (define (component? owner) (eq? (kind-of owner) 'component))
  (define (keywords-free?)
    (not (any (lambda (measure) (memq (third measure) '(when repair set priority)))
              measures)))
  (match (cons (invariant-kind invariant) (first measures))
    (('bounds _ (? component?) _) (and (keywords-free?) 'position))
    (((or 'step 'steady) _ (? component?) _) (and (keywords-free?) 'value))
    (('constant _ (? component?) _) 'information)
    (('lasts . _) 'state)
    (('difference . _) 'value)
    (((or 'gap 'burst) _ (_ . (? symbol?))) 'frequency)
    (('delay _ _ (_ . (? symbol?)) _) 'interruption)
    (_ #f)))

(define (set-option mode)
  (if mode (format #f "#:set ~a " (datum->text mode)) ""))

(define (stock-form invariant)
  "Return a list of the name of a stock rule for INVARIANT, its operands, and its options."
  (define clauses (invariant-clauses invariant))
  (define one (first clauses))
  (define terms (datum->text (invariant-terms invariant)))
  (define (showing owner)               ;so that a violation has the fields
    (datum->text `(,@(invariant-terms invariant) (it ,owner))))
  (define (with-ranges macro owner)
    (list macro (list (showing owner) (datum->text owner))
          (format #f "~{~a ~a~%  ~}"
                  (append-map (lambda (clause)
                                (list (datum->text
                                       (symbol->keyword (third (clause-measure clause))))
                                      (range-text clause)))
                              clauses))))
  (match (cons (invariant-kind invariant) (clause-measure one))
    (('bounds _ owner _) (with-ranges 'define-bounds-rule owner))
    (((or 'step 'steady) _ owner _) (with-ranges 'define-step-rule owner))
    (('constant _ owner field)
     `(define-truth-rule (,(showing owner) ,(dotted owner field)
                          ,(constant-text owner field one)) ""))
    (('lasts _ mode component)
     `(define-timeout-rule (,terms ,(datum->text component) ,(ticks-text (clause-high one)))
        ,(set-option mode)))
    (('difference _ event from to)
     `(define-change-rule (,(dotted event from) ,(dotted event to) ,(range-text one)) ""))
    (('gap _ role)
     `(define-rate-rule ("()" ,(role-text role) 1 ,(ticks-text (clause-low one)))
        ""))
    (('burst _ role)
     `(define-rate-rule ("()" ,(role-text role) ,(clause-high one) "(seconds 1)") ""))
    (('delay _ mode a b)
     `(define-completion-rule ("()" ,(role-text a) ,(role-text b)
                               ,(ticks-text (clause-high one)))
        ,(set-option mode)))))

(define (plain-form invariant)
  "Return a list of the category of a `define-rule' for INVARIANT, its other options, and
its patterns."
  (define clauses (invariant-clauses invariant))
  (define one (first clauses))
  (define (it field) (dotted 'it field))
  (define (pattern owner guard)
    (if (eq? (kind-of owner) 'event)
        (format #f "(it ~a ~a)" (datum->text owner) guard)
        (format #f "(state ~a~%               ~a)"
                (datum->text `(,@(invariant-terms invariant) (it ,owner))) guard)))
  (define (outside owner value)
    (let ((tests (map (lambda (clause)
                        (format #f "(<= ~a ~a ~a)" (limit-text (clause-low clause))
                                (value (it (third (clause-measure clause))))
                                (limit-text (clause-high clause))))
                      clauses)))
      (pattern owner (match tests
                       ((only) (format #f "(not ~a)" only))
                       (_ (format #f "(not (and ~a))"
                                  (string-join tests "\n                         ")))))))
  (define (event variable role . guards)
    (format #f "(~a ~a~{ ~a~})" variable (datum->text (car role)) guards))
  (define (same variable role again)
    (if (cdr role)
        (list (format #f "(eqv? ~a ~a)" (dotted variable (cdr role))
                      (dotted 'again (cdr again))))
        '()))
  (define (too-many role most ticks)
    `(invalid-event-occurrence-over-time
      "" ,(event 'it role)
      ,(format #f "(n (count ~a #:within ~a))" (event 'any role "(not (follows any it))")
               ticks)
      ,(format #f "(test (> n ~a))" most)))
  (match (cons (invariant-kind invariant) (clause-measure one))
    (('bounds _ owner _) `(invalid-value-change "" ,(outside owner identity)))
    (((or 'step 'steady) _ owner _)
     `(invalid-value-change
       "" ,(outside owner (lambda (field) (format #f "(- ~a (previous ~a))" field field)))))
    (('states _ owner field _)
     `(bad-information
       "" ,(pattern owner (format #f "(not (memq ~a '~a))" (it field)
                                  (datum->text (states clauses))))))
    (('stays _ mode owner field state)
     `(invalid-context-state-over-time
       ,(format #f "~a#:for ~a" (set-option mode) (ticks-text (clause-high one)))
       ,(pattern owner (cond ((numeric? owner field)
                              (format #f "(= ~a (previous ~a))" (it field) (it field)))
                             ((symbol? state)
                              (format #f "(eq? ~a '~a)" (it field) (datum->text state)))
                             (state (it field))
                             (else (format #f "(not ~a)" (it field)))))))
    (('population _ component)
     `(invalid-context-state-over-time
       "" ,(format #f "(n (count (state (~a))))" (datum->text component))
       ,(format #f "(test (> n ~a))" (clause-high one))))
    (('gap _ role) (too-many role 1 (ticks-text (clause-low one))))
    (('burst _ role) (too-many role (clause-high one) "(seconds 1)"))
    (('delay _ mode a b)
     `(interrupted-event
       ,(set-option mode) ,(event 'it a)
       ,(format #f "(not ~a)"
                (event 'next b
                       (format #f "(after next it 0 ~a)" (ticks-text (clause-high one)))))))
    (('repeat _ a b)
     `(bad-action
       "" ,(event 'again a)
       ,(format #f "(latest ~a)"
                (apply event 'once a
                       `(,@(same 'once a a) "(after again once 0 (seconds 60))")))
       ,(format #f "(not ~a)"
                (apply event 'between b
                       `(,@(same 'between b a)
                         "\n                      (follows between once)"
                         "(follows again between)")))))))

(define (rule-text name invariant ticks)
  "Return the definition of a rule NAME for INVARIANT, which has held for TICKS of play."
  (define documentation
    (docstring (format #f "In ~a of play, ~a." (time->words ticks) (account invariant))))
  (string-join
   (map string-trim-right
        (string-split
         (if (stock-module invariant)
             (match (stock-form invariant)
               ((macro operands options)
                (format #f "(~a ~a~{ ~a~}~%  ~a~%  ~a#:repair #f)" macro (datum->text name)
                        operands documentation options)))
             (match (plain-form invariant)
               ((category options . patterns)
                (format #f
                        "(define-rule ~a~%  ~a~%  #:category ~a ~a~%  (when ~a)~%  (then))"
                        (datum->text name) documentation category options
                        (string-join patterns "\n        ")))))
         #\newline))
   "\n"))
