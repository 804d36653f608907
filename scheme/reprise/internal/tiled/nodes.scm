;;; Nodes: the parsed form of all of Tiled's files, and reading typed values from them with
;;; errors that say where.
;;;
;;; A node has the shape of Tiled's JSON: it is an alist from strings to nodes, vectors and
;;; scalars.  In XML every scalar is a string, so a value gets its type from whoever asks
;;; for it.

(define-module (reprise internal tiled nodes)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal load assets)
  #:use-module (srfi srfi-1)
  #:export (error-context
            within
            fail-here
            warn-here
            adding-context
            node?
            get
            need
            get-both
            text
            flag
            number
            whole
            choice
            color
            node
            nodes))

;; What is being read, innermost first: such as an object, its layer and their file.
(define error-context (make-parameter '()))

(define deepest-context 100)

(define (extend-context part)
  (when (= (length (error-context)) deepest-context)
    (fail "~a: groups or properties are nested more than ~a deep" (last (error-context))
          deepest-context))
  (cons part (error-context)))

(define-syntax-rule (within (template argument ...) body ...)
  "Evaluate BODY with one more part, made as by `simple-format', in the error context."
  (parameterize ((error-context (extend-context (simple-format #f template argument ...))))
    body ...))

(define (with-context say)
  (lambda (template . arguments)
    (apply say (string-append "~a: " template) (string-join (reverse (error-context)) ": ")
           arguments)))

;; Like `fail' and `warn-once', with the context before the message.
(define fail-here (with-context fail))
(define warn-here (with-context warn-once))

(define (adding-context thunk)
  "Call THUNK, and put the context before any error of the engine's that it raises."
  (with-exception-handler (lambda (error) (fail-here "~a" (reprise-error-text error)))
    thunk
    #:unwind? #t #:unwind-for-type 'reprise-error))

(define (node? value)
  (and (list? value) (every pair? value)))

(define* (get node key type #:optional default)
  "Return NODE's value for KEY, a string, as TYPE; or DEFAULT if it has none."
  (match (assoc key node)
    ((or #f (_ . (or "" 'null))) default)
    ((_ . value)
     (type value (lambda (expected)
                   (fail-here "`~a' should be ~a, not ~s" key expected value))))))

(define (need node key type)
  (or (get node key type) (fail-here "`~a' is missing" key)))

(define (get-both node stem type default)
  "Return a list of NODE's values for the keys that are STEM with x, and with y."
  (map (lambda (axis) (get node (string-append stem axis) type default)) '("x" "y")))

;;; Value types.  Each is a procedure that converts a raw value.  If it cannot, it calls
;;; REFUSE on words for what it expected.

(define (text value refuse)
  (if (string? value) value (refuse "text")))

(define (flag value refuse)
  (match value
    ((or #t 1 "1" "true") #t)
    ((or #f 0 "0" "false") #f)
    (_ (refuse "true or false"))))

(define numerals (string->char-set "0123456789+-.eE "))

(define (value->real value)
  (match value
    ((? real?) value)
    ((? string?)
     (and (< (string-length value) 400)
          (string-every numerals value)
          (false-if-exception (string->number (string-trim-both value)))))
    (_ #f)))

(define* (number #:optional (least -1e9) (most 1e9))
  (lambda (value refuse)
    (let ((real (value->real value)))
      (if (and real (<= least real most))
          (exact->inexact real)
          (refuse (simple-format #f "a number from ~a to ~a" least most))))))

(define (whole least most)
  (lambda (value refuse)
    (let ((real (value->real value)))
      (if (and (integer? real) (<= least real most))
          (inexact->exact real)
          (refuse (simple-format #f "a whole number from ~a to ~a" least most))))))

(define (choice . symbols)
  (lambda (value refuse)
    (or (find (lambda (symbol) (equal? (symbol->string symbol) value)) symbols)
        (refuse (string-append "one of "
                               (string-join (map symbol->string symbols) ", "))))))

(define (color value refuse)
  "The type of colours, which come as #xAARRGGBB."
  (let ((digits (and (string? value) (string-trim value #\#))))
    (match (and digits (string-every char-set:hex-digit digits) (string-length digits))
      (6 (logior #xff000000 (string->number digits 16)))
      (8 (string->number digits 16))
      (_ (refuse "a colour, as #RRGGBB or #AARRGGBB")))))

(define (node value refuse)
  (if (node? value) value (refuse "an object")))

(define (nodes value refuse)
  (if (and (vector? value) (every node? (vector->list value)))
      (vector->list value)
      (refuse "an array of objects")))
