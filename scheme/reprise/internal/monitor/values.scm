;;; Converting plain Scheme data to JSON and back, without loss.
;;;
;;; A JSON string is always a string, whatever it says.  A value that JSON has no form for
;;; becomes an object with one key, which is its type.

(define-module (reprise internal monitor values)
  #:use-module (ice-9 match)
  #:use-module (ice-9 threads)
  #:use-module (reprise internal base primitives)
  #:use-module (srfi srfi-1)
  #:export (malformed
            value->json
            json->value))

(define (malformed . _)
  (throw 'malformed))

(define deepest 32)

(define (deeper depth)
  (if (< depth deepest) (+ depth 1) (malformed)))

(define* (value->json value #:optional (depth 0))
  "Return VALUE as guile-json has JSON, or throw to `malformed' if it has no such form."
  (define (array items)
    (let ((depth (deeper depth)))
      (list->vector (map (lambda (item) (value->json item depth)) items))))
  (match value
    ((or (? boolean?) (? string?) (? exact-integer?)) value)
    ((? number?)
     ;; Many readers take 2.0 for 2.
     (if (and (real? value) (inexact? value) (finite? value) (not (integer? value)))
         value
         `(("number" . ,(number->string value)))))
    ((? %written? (= %referent (_ (_ text)))) `(("missing" . ,text)))
    ((? %reference?) (value->json (%referent value) depth))
    ((? symbol?) `(("symbol" . ,(symbol->string value))))
    ((? keyword?) `(("keyword" . ,(symbol->string (keyword->symbol value)))))
    ((? char?) `(("character" . ,(string value))))
    ((? list?) (array value))
    ((? pair?) `(("dotted" . ,(array (append (drop-right value 0)
                                             (list (take-right value 0)))))))
    ((= array-shape ((0 _)))
     `((,(match (array-type value) (#t "vector") (type (symbol->string type)))
        . ,(array (array->list value)))))
    (_ (malformed))))

;; Guile never collects a keyword, so messages may bring only so many.  Like the keywords
;; themselves, the table of those seen so far belongs to the process.
(define most-keywords 1024)
(define longest-keyword 64)
(define keywords (make-hash-table))
(define keywords-mutex (make-mutex))

(define (text->keyword text)
  (with-mutex keywords-mutex
    (unless (hash-ref keywords text)
      (when (or (= (hash-count (const #t) keywords) most-keywords)
                (> (string-length text) longest-keyword))
        (malformed))
      (hash-set! keywords text #t)))
  (symbol->keyword (string->symbol text)))

(define array-types '("b" "vu8" "u8" "s8" "u16" "s16" "u32" "s32" "u64" "s64"
                      "f32" "f64" "c32" "c64"))

(define* (json->value json #:optional (depth 0))
  "Return the value that JSON stands for, or raise an error."
  (define (items array)
    (let ((depth (deeper depth)))
      (map (lambda (item) (json->value item depth)) (vector->list array))))
  (match json
    ((or (? boolean?) (? string?) (? number?)) json)
    ('null #f)
    ((? vector?) (items json))
    ((("number" . (? string? text))) (or (string->number text) (malformed)))
    ((("missing" . (? string? text))) (%written (list 'unquote (list 'missing text))))
    ((("symbol" . (? string? text))) (string->symbol text))
    ((("keyword" . (? string? text))) (text->keyword text))
    ((("character" . (? string? (= string->list (character))))) character)
    ((("dotted" . (? vector? array))) (apply cons* (items array)))
    ((("vector" . (? vector? array))) (list->vector (items array)))
    ((((? (lambda (type) (member type array-types)) type) . (? vector? array)))
     (list->typed-array (string->symbol type) 1 (items array)))
    (_ (malformed))))
