;;; The text of ,violations and ,why: which rules have fired, and why.

(define-module (reprise internal debug explanations)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base excerpts)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal debug labels)
  #:use-module (reprise internal debug violation-names)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal monitor evidence)
  #:use-module (reprise internal monitor placement)
  #:use-module (reprise internal monitor summary)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules log)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (find-violation
            print-violations
            print-latest-violations
            print-why
            violation-lines
            known-violations
            left-out
            say
            say-bindings))

(define (say template . arguments)
  (display (format-text template arguments))
  (newline))

(define (say-bindings bindings)
  (define (text value)
    (call-with-short-output 200 (lambda (port) (write value port))))
  (for-each (match-lambda ((name . value) (say "  with ~a ~a" name (text value))))
            (mention-entities
             (map (match-lambda ((name . value) (cons name (abridge value))))
                  bindings))))

(define (violation->line violation)
  (define (part title separator template items)
    (if (null? items)
        ""
        (string-append title (string-join (map (lambda (item) (format-text template item))
                                               items)
                                          separator))))
  (simple-format #f "tick ~a: ~a~a~a" (violation-tick violation) (violation-rule violation)
                 (part ": " ", " "~a ~s"
                       (map (match-lambda ((name . value) (list name value)))
                            (named-bindings violation)))
                 (part "; asked for " " " "~s" (map list (named-repairs violation)))))

(define most-printed 20)

(define (violation-lines violations)
  "Return lines of text that sum up VIOLATIONS, from the first."
  (define total (length violations))
  (cons (simple-format #f "~a violation~a." total (if (= total 1) "" "s"))
        (map violation->line (take violations (min total most-printed)))))

(define (print-violations all)
  "List the latest of ALL, numbered from the last."
  (let ((shown (take-right all (min most-printed (length all)))))
    (for-each (lambda (violation number)
                (say "~a. ~a" number (violation->line violation)))
              shown (reverse (iota (length shown) 1)))
    (say "~a violation~a~a" (length all) (if (= (length all) 1) "" "s")
         (if (> (length all) most-printed)
             (simple-format #f ", of which the last ~a are shown" most-printed)
             ""))))

(define (known-violations)
  "Return the latest violations up to the present, wherever their rules ran, oldest first."
  (define now (%world-tick #f))
  (define (late? violation)             ;a thread reports it after its tick
    (and (<= (violation-tick violation) now)
         (not (member violation kept same-violation?))))
  (define kept (begin (take-late-violations!) (violations)))
  (cond ((monitoring?) (map car (latest-violations)))
        ((null? (last-rules-outside)) kept)
        (else (stable-sort (append kept
                                   (filter late? (call-at-timeline-end violations))
                                   (monitor-violations))
                           (lambda (a b) (< (violation-tick a) (violation-tick b)))))))

(define monitor-caveat
  "is worked out here, from the game's own rules and events; the monitor's summary has \
what it found")

(define (print-latest-violations)
  (print-violations (known-violations))
  (when (pair? (rules-in-monitor))
    (say "What fires in a monitor ~a." monitor-caveat)))

(define (find-violation which)
  "Return the latest violation of the rule named WHICH, or the WHICHth from the last."
  (let ((all (reverse (known-violations))))
    (match which
      ((? exact-integer?)
       (unless (<= 1 which (length all))
         (fail "there is no violation ~a; there are ~a" which (length all)))
       (list-ref all (- which 1)))
      (_ (require-rule which)
         (or (find (lambda (violation) (eq? (violation-rule violation) which)) all)
             (if (eq? (where-rule-ran which) 'replay)
                 (fail "~a" (left-out which))
                 (fail "`~a' has not fired lately; try ,why-not ~a" which which)))))))

(define (left-out name)
  (format-text "~a ran outside the tick when this was played, so the replay leaves it out; \
try ,would ~a" (list name name)))

(define (print-why violation)
  (define definition (lookup (violation-rule violation) 'rule))
  (define in-monitor?
    (and (memq (violation-rule violation) (rules-in-monitor))
         (not (member violation (violations) same-violation?))))
  (say "~a ~a in tick ~a~a~a" (violation-rule violation)
       (if in-monitor? "was due to fire in a monitor" "fired")
       (violation-tick violation)
       (match (assq-ref (latest-violations) violation)
         (#f "")
         (game (string-append " of " game)))
       (match (and=> definition definition-place)
         (#f "")
         (place (string-append ", at " (place->string place)))))
  (for-each (match-lambda
              ((name start end . _)
               (if (= start end)
                   (say "  on `~a' in tick ~a" name end)
                   (say "  on `~a' from tick ~a to ~a" name start end))))
            (violation-events violation))
  (say-bindings (named-bindings violation))
  (unless (null? (violation-chain violation))
    (say "  after repairs: ~a" (chain->string violation)))
  (when (violation-cut-off? violation)
    (say "  and was cut off"))
  (for-each (lambda (request) (say "  and asked for ~s" request))
            (named-repairs violation))
  (when in-monitor?
    (say "This ~a." monitor-caveat)))
