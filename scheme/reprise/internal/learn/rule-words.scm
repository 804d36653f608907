;;; An invariant in words: the evidence for its docstring, and a name for its rule.

(define-module (reprise internal learn rule-words)
  #:use-module (ice-9 format)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base datum-printer)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal learn invariants)
  #:use-module (reprise internal learn owners)
  #:use-module (srfi srfi-1)
  #:export (dotted
            limit-text
            constant-text
            states
            time->words
            account
            rule-name))

;;; What is written the same in a rule and in its docstring.

(define (dotted owner field)
  (datum->text (if (list? owner) field (symbol-append owner '#{.}# field))))

(define (limit-text number)
  (number->string (cond ((integer? number) (inexact->exact number))
                        (else (exact->inexact number)))))

(define (constant-text owner field clause)
  (cond ((numeric? owner field) (limit-text (clause-low clause)))
        ((zero? (clause-low clause)) "#f")
        (else "#t")))

(define (states clauses)
  (map (compose fourth clause-measure) clauses))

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
             (times one) (car b)))
    (('run _ (a . _) (b . _))
     (format #f "`~a' came at most ~a in a row without `~a'" a
             (counted (clause-seen-high one) "time") b))
    (((and kind (or 'length 'stride)) _ owner x y)
     (format #f "~a and ~a together ~a at most ~a~a~a" (dotted owner x) (dotted owner y)
             (if (eq? kind 'length) "came to" "moved by")
             (number->words (clause-seen-high one))
             (if (eq? kind 'length) "" " in a tick") subject))
    (('effect _ (event . who) owner field lag amount)
     (let ((size (number->words (abs (clause-low one)))))
       (format #f "~a~a ~a by ~a ~a each `~a', ~a" (dotted owner field)
               (if who (format #f " of `~a'" who) "")
               (cond ((negative? (clause-low one)) "fell")
                     ((= (length amount) 2) "changed")
                     (else "rose"))
               (match (map (lambda (field) (dotted event field)) (reverse amount))
                 (() size)
                 (fields (format #f "~@[~a times ~]~{~a~^ less ~}"
                                 (and (not (equal? size "1")) size) fields)))
               (if (zero? lag) "with" "in the tick after") event (times one))))))

;;; Names.

(define (rule-name invariant)
  "Return a name for the rule of INVARIANT, which says what has gone wrong if it fires."
  (define subject
    (append-map (match-lambda (('not name) (list 'not name)) (name (list name)))
                (if (memq (invariant-kind invariant) '(effect delay))
                    '()
                    (invariant-terms invariant))))
  (define (fields owner)
    (match (invariant-clauses invariant)
      ((only) (list owner (third (clause-measure only))))
      (_ (list owner))))
  (define words
    (match (cons (invariant-kind invariant) (invariant-measure invariant))
      (('bounds _ (? list?) variable) (list variable 'out-of-range))
      (('length _ 'velocity . _) (if (null? subject) '(speeding) '(too-fast)))
      (('length _ owner x _) (list owner (symbol-append x 'y) 'too-great))
      (('stride _ owner 'x _) (list owner 'leaps))
      (('stride _ owner x _) (list owner (symbol-append x 'y) 'leaps))
      (('effect _ (event . _) (? list?) name . _) (list name 'wrong-after event))
      (('effect _ (event . _) owner field . _) (list owner field 'wrong-after event))
      (('run _ (a . _) (b . _)) (list 'too-many a 'without b))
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
