;;; Parsing one of Tiled's or LDtk's files, XML or JSON, into a node: see nodes.scm.

(define-module (reprise internal tiled files)
  #:use-module (ice-9 binary-ports)
  #:use-module (ice-9 match)
  #:autoload (json parser) (json->scm)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base parsing)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal tiled nodes)
  #:use-module (reprise internal tiled xml)
  #:use-module (srfi srfi-1)
  #:use-module (sxml simple)
  #:export (call-with-reading
            call-with-file
            call-in-file
            read-document
            file-bytes
            file-name))

(define bytes-reader (make-parameter #f))
(define results (make-parameter #f))    ;by file and type
(define current-file (make-parameter #f))

(define (call-with-reading read-file thunk)
  "Call THUNK, which reads a map.  READ-FILE gives the bytes of each file that it needs,
as `file-bytes' does."
  (parameterize ((bytes-reader read-file) (results (make-hash-table)))
    (thunk)))

(define (file-name value refuse)
  "The value type for a file's name.  In a file it is relative to that file, and the result
is absolute."
  (define (follow part parts)
    (match part
      ((or "" ".") parts)
      (".." (if (null? parts) '() (cdr parts)))
      (_ (cons part parts))))
  (let* ((name (text value refuse))
         (full (if (absolute-file-name? name)
                   name
                   (in-vicinity (dirname (current-file)) name))))
    (string-join (reverse (fold follow '() (string-split full #\/))) "/" 'prefix)))

(define most-digits 1000)

(define (parse bytes file)
  (define port (open-bytevector-input-port bytes))
  (define (refuse template . arguments)
    (apply fail-at (make-place file (+ (port-line port) 1) 0) template arguments))
  (define (first-character)
    (match (peek-char port)
      ((? char? (? char-whitespace?)) (read-char port) (first-character))
      (other other)))
  (define (unexpected syntax)
    (match (false-if-exception (first-character))
      ((? eof-object?) (refuse "the ~a ends badly, or too soon" syntax))
      (#\nul (refuse "this is not UTF-8 text; save the file as UTF-8"))
      (character (refuse "this is not well-formed ~a, near ~s" syntax (string character)))))
  (define (parse-either)
    (match (first-character)
      ((? eof-object?) (refuse "the file is empty"))
      (#\< (sxml->node (xml->sxml port)))
      (#\{ (check-digits bytes file most-digits)
           (json->scm port #:ordered #t))
      (_ (refuse "this is neither XML nor a JSON object"))))
  (set-port-encoding! port "UTF-8")
  (set-port-conversion-strategy! port 'error)
  (with-exception-handler
      (lambda (exception)
        (match (exception-kind exception)
          ('reprise-error (raise-exception exception))
          ('decoding-error (refuse "this is not UTF-8 text; save the file as UTF-8"))
          ('json-invalid (unexpected "JSON"))
          (_ (unexpected "XML"))))
    (lambda ()
      (call-with-bounded-stack parse-either
                               (lambda () (refuse "this is nested too deeply"))))
    #:unwind? #t))

(define (file-bytes file)
  (if (null? (error-context))
      (read-bytes file 64)
      (adding-context (lambda () (read-bytes file 64)))))

(define (check-type root type)
  ;; Before Tiled 1.0, JSON did not say what it was.
  (match (get root "type" text (and (assoc "tilewidth" root) type))
    ((? (lambda (found) (equal? found type))) #t)
    ((and other (or "map" "tileset" "template"))
     (fail-here "this is a ~a, not a ~a" other type))
    (_ (fail-here "this is not a Tiled ~a" type))))

(define (call-in-file file thunk)
  "Call THUNK, for which errors are in FILE, and names of files are relative to that."
  (within ("~a" (if (null? (error-context)) file (basename file)))
    (parameterize ((current-file file))
      (thunk))))

(define documents (make-hash-table))    ;file → its last bytes, and their node

(define (read-document file)
  "Return the node of FILE, which is parsed again only if it has changed."
  (let ((bytes ((bytes-reader) file))
        (known (hash-ref documents file)))
    (cdr (if (and known (equal? (car known) bytes))
             known
             (hash-set! documents file (cons bytes (parse bytes file)))))))

(define (call-with-file file type procedure)
  "Return what PROCEDURE makes of the node of FILE, which must be of TYPE: map, tileset
or template.  That is done once, however often a map names the file."
  (or (hash-ref (results) (cons file type))
      (let ((root (parse ((bytes-reader) file) file)))
        (call-in-file file
                      (lambda ()
                        (check-type root type)
                        (hash-set! (results) (cons file type) (procedure root)))))))
