;;; Reading the watches: where each is, and what it has seen.

(define-module (reprise watches)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal debug hindsight)
  #:use-module (reprise internal debug labels)
  #:use-module (reprise internal debug watch-values)
  #:use-module (reprise internal load watch-sites)
  #:use-module (srfi srfi-1)
  #:export (watches
            watch-file
            watch-line
            watch-definition
            watch-expression
            watch-samples
            watch-text))

(define (watches)
  "Return the watches in the order of their source, as the same list until they change."
  (all-watches))

(define (checked object)
  (unless (watch? object)
    (fail "expected one of the (watches), but got ~s" object))
  object)

(define (watch-file watch)
  "Return the name of the file that WATCH is in."
  (place-file (watch-place (checked watch))))

(define (watch-line watch)
  "Return the line that WATCH starts on, from 1."
  (place-line (watch-place (checked watch))))

(define (watch-definition watch)
  "Return the name of the top-level definition that WATCH is in, or #f."
  (watch-owner (checked watch)))

(define (watch-expression watch)
  "Return the expression of WATCH, as a string."
  (watch-code (checked watch)))

(define* (watch-samples watch #:key entity most)
  "Return a list of (TICK ENTITY VALUE) for what WATCH has kept, the latest first: for
ENTITY alone if it is given, and no more than MOST."
  (check-option (or (not entity) (exact-integer? entity)) #:entity "an entity or #f" entity)
  (check-option (or (not most) (and (exact-integer? most) (>= most 0)))
                #:most "a count" most)
  (samples-of (checked watch) entity (or most most-positive-fixnum)))

(define* (watch-text watch #:key entity (most 1))
  "Return the values of `watch-samples' as a line of text, or #f if there are none."
  (let ((samples (watch-samples watch #:entity entity #:most most)))
    (and (pair? samples)
         (string-join (map (compose preview->string mention-entities third) samples)
                      "  "))))
