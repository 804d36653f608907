;;; An invariant as a rule, written as a person would: a stock rule if one fits.

(define-module (reprise internal learn rule-text)
  #:use-module (ice-9 format)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base datum-printer)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal learn invariants)
  #:use-module (reprise internal learn owners)
  #:use-module (reprise internal learn rule-words)
  #:use-module (srfi srfi-1)
  #:export (stock-module
            has-stock-repair?
            rule-text))

(define (role-text role) (dotted (car role) (cdr role)))

(define (range-text clause)
  (format #f "'(~a ~a)" (limit-text (clause-low clause)) (limit-text (clause-high clause))))

(define (ticks-text ticks)
  (let ((length (/ ticks (seconds 1))))
    (if (and (>= length 1/2) (integer? (* 10 length)))
        (format #f "(seconds ~a)" (limit-text length))
        (limit-text ticks))))

(define (stock-module invariant)
  "Return the last word of the module that has a stock rule for INVARIANT, or #f."
  (define measures (map clause-measure (invariant-clauses invariant)))
  (define (in-world? owner) (memq (kind-of owner) '(component resource)))
  (define (keywords-free?)
    (not (any (lambda (measure) (memq (third measure) '(when repair set priority)))
              measures)))
  (match (cons (invariant-kind invariant) (first measures))
    (('bounds _ (? in-world?) _) (and (keywords-free?) 'position))
    (((or 'step 'steady) _ (? in-world?) _) (and (keywords-free?) 'value))
    (('constant . _) 'information)
    (('length _ _ 'x 'y) 'motion)
    (('lasts . _) 'state)
    (('difference . _) 'value)
    (((or 'gap 'burst) _ (_ . (? symbol?))) 'frequency)
    (('delay _ _ (_ . (? symbol?)) _) 'interruption)
    (_ #f)))

(define (has-stock-repair? macro)
  "Return true unless the stock rule MACRO only reports, until it is told what to mend."
  (not (memq macro '(define-change-rule define-rate-rule))))

(define (set-option mode)
  (if mode (format #f "#:set ~a " (datum->text mode)) ""))

(define (stock-form invariant)
  "Return a list of the name of a stock rule for INVARIANT, its operands, and its options."
  (define clauses (invariant-clauses invariant))
  (define one (first clauses))
  (define terms (datum->text (invariant-terms invariant)))
  (define (with-ranges macro owner)
    (list macro (list terms (datum->text owner))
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
     `(define-truth-rule (,terms ,(dotted owner field) ,(constant-text owner field one))
        ""))
    (('length _ owner . _)
     `(define-speed-rule (,terms ,(datum->text owner) ,(limit-text (clause-high one))) ""))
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
     `(define-completion-rule (,terms ,(role-text a) ,(role-text b)
                               ,(ticks-text (clause-high one)))
        ,(set-option mode)))))

(define (variable-text module name)
  (datum->text (list '@@ module name)))

(define (step field)
  (format #f "(- ~a (previous ~a))" field field))

(define (effect-patterns invariant)
  (match-let* (((_ (event . who) owner field lag amount) (invariant-measure invariant))
               (ratio (clause-low (first (invariant-clauses invariant))))
               (events (format #f "(e ~a~@[ (eqv? ~a it)~]~a) #:within ~a"
                               (datum->text event)
                               (and who (dotted 'e who))
                               (if (zero? lag) "" " (< (event-end e) (current-tick))")
                               (+ lag 1))))
    `(,@(if (list? owner) '() (list (format #f "(state ((it ~a)))" (datum->text owner))))
      ,(match (map (lambda (field) (dotted 'e field)) amount)
         (() (format #f "(due (count ~a))" events))
         ((field) (format #f "(due (sum ~a ~a))" field events))
         ((from to) (format #f "(due (sum (- ~a ~a) ~a))" to from events)))
      "(test (not (zero? due)))"
      ,@(append-map (match-lambda
                      (('not other)
                       (let ((n (datum->text (symbol-append 'n- other))))
                         (list (format #f "(~a (count (e ~a) #:within 2))" n
                                       (datum->text other))
                               (format #f "(test (zero? ~a))" n)))))
                    (invariant-terms invariant))
      ,(format #f "(change (value ~a))"
               (step (if (list? owner) (variable-text owner field) (dotted 'it field))))
      ,(if (and (eq? (type-of owner field) 'i32) (integer? ratio))
           (format #f "(test (not (= change (* ~a due))))" (limit-text ratio))
           (format #f "(test (> (abs (- (/ change due) ~a)) 0.001))" (limit-text ratio)))
      ;; One that is new has no earlier value to go by.
      ,@(if (or (list? owner) (eq? (kind-of owner) 'resource))
            '()
            (list (format #f "(test (look-back 1 (lambda () (has? it ~a))))"
                          (datum->text owner)))))))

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
  (define (too-long owner vector)
    `(invalid-position-over-time
      "" ,(pattern owner (format #f "(> (magnitude ~a) ~a)" vector
                                 (limit-text (clause-high one))))))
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
    (('bounds _ (? list? module) name)
     `(invalid-value-change
       "" ,(format #f "(now (value ~a))" (variable-text module name))
       ,(format #f "(test (not (<= ~a now ~a)))" (limit-text (clause-low one))
                (limit-text (clause-high one)))))
    (('bounds _ owner _) `(invalid-value-change "" ,(outside owner identity)))
    (('length _ owner x y) (too-long owner (format #f "(vec ~a ~a)" (it x) (it y))))
    (('stride _ owner 'x _) (too-long owner "(- it.xy (previous it.xy))"))
    (('stride _ owner x y)
     (too-long owner (format #f "(vec ~a~%                                  ~a)"
                             (step (it x)) (step (it y)))))
    (('effect . _) `(invalid-value-change "#:real-time? #t" ,@(effect-patterns invariant)))
    (('run _ (a . _) (b . _))
     (let ((tries (format #f "(it ~a) #:last (+ ~a 1)" (datum->text a) (clause-high one))))
       `(interrupted-event
         "" ,(format #f "(n (count ~a))" tries)
         ,(format #f "(since (least (event-end it) ~a))" tries)
         ,(format #f "(outcomes (count (next ~a (>= (event-end next) since)) #:last 1))"
                  (datum->text b))
         ,(format #f "(test (and (> n ~a) (zero? outcomes)))" (clause-high one)))))
    (((or 'step 'steady) _ owner _)
     `(invalid-value-change "" ,(outside owner step)))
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

(define (docstring text)
  "Return TEXT as a string in the source, filled to fit after two spaces."
  (let fill ((words (string-split (datum->text text) #\space)) (column 1) (pieces '()))
    (match words
      (() (string-trim (string-concatenate-reverse pieces)))
      ((word . rest)
       (if (> (+ column 1 (string-length word)) 89)
           (fill rest (string-length word) (cons* word "\n" pieces))
           (fill rest (+ column 1 (string-length word)) (cons* word " " pieces)))))))

(define (first-line macro name operands)
  (let ((start (format #f "(~a ~a" macro (datum->text name)))
        (rest (format #f "~{~a~^ ~}" operands)))
    (string-append start
                   (if (> (+ (string-length start) (string-length rest)) 89) "\n    " " ")
                   rest)))

(define* (rule-text name invariant ticks #:optional (stock? (stock-module invariant)))
  "Return the definition of a rule NAME for INVARIANT, which has held for TICKS of play."
  (define documentation
    (docstring (format #f "In ~a of play, ~a." (time->words ticks) (account invariant))))
  (string-join
   (map string-trim-right
        (string-split
         (if stock?
             (match (stock-form invariant)
               ((macro operands options)
                (format #f "~a~%  ~a~a)" (first-line macro name operands) documentation
                        (if (has-stock-repair? macro)
                            (format #f "~%  ~a#:repair #f" options)
                            ""))))
             (match (plain-form invariant)
               ((category options . patterns)
                (format #f
                        "(define-rule ~a~%  ~a~%  #:category ~a ~a~%  (when ~a)~%  (then))"
                        (datum->text name) documentation category options
                        (string-join patterns "\n        ")))))
         #\newline))
   "\n"))
