;;; Scheme data with the bytes that they were read from, so that a file can be
;;; changed in place and keep its layout and comments.

(define-module (reprise internal base datum-reader)
  #:use-module (ice-9 binary-ports)
  #:use-module (ice-9 match)
  #:use-module (ice-9 rdelim)
  #:use-module (ice-9 regex)
  #:use-module (ice-9 string-fun)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base parsing)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base record-types)
  #:use-module (rnrs bytevectors)
  #:export (read-nodes
            node-datum
            node-children
            node-place
            node-start
            node-end
            node-text
            replacing
            inserting
            deleting
            deleting-element
            splice))

(define-record-type <node>
  (make-node datum children place start end)
  node?
  (datum node-datum)
  (children node-children)              ;#f unless it is a list that was looked into
  (place node-place)
  (start node-start)                    ;offsets in the bytes
  (end node-end))

(define most-digits 100000)

(define (explain-failure exception place)
  "Raise an error of the engine's for EXCEPTION, which reading has raised at PLACE."
  (cond ((reprise-error? exception) (raise-exception exception))
        ((eq? (exception-kind exception) 'decoding-error)
         (fail-at place "this is not UTF-8 text; save the file as UTF-8"))
        (else
         ;; Guile's reader puts the place before its own messages.
         (let ((text (exception-text exception)))
           (fail-at place "~a" (match (string-match ":[0-9]+:[0-9]+: " text)
                                 (#f text)
                                 (found (match:suffix found))))))))

(define* (read-nodes bytes file depth #:optional (nesting '()))
  "Return the data in BYTES, which are those of FILE, as nodes.  Lists have nodes for
their elements, to DEPTH levels.  One that starts with a symbol of NESTING is no level."
  (define-values (plain dropped-before) (plain-line-ends bytes))
  (define port (open-bytevector-input-port plain))
  (define (offset)
    (+ (ftell port) (dropped-before (port-line port))))
  (define (here)
    (make-place file (+ (port-line port) 1) (port-column port)))
  (define (skip-block-comment place)
    (match (read-char port)
      ((? eof-object?) (fail-at place "this comment is never closed"))
      (#\| (if (eqv? (peek-char port) #\#) (read-char port) (skip-block-comment place)))
      (#\# (when (eqv? (peek-char port) #\|)
             (read-char port)
             (skip-block-comment place))
           (skip-block-comment place))
      (_ (skip-block-comment place))))
  (define (skip-blanks)
    (match (peek-char port)
      ((? eof-object? end) end)
      ((? char-whitespace?) (read-char port) (skip-blanks))
      (#\; (read-delimited "\r\n" port) (skip-blanks))
      (#\# (read-char port)
           (match (peek-char port)
             (#\| (read-char port) (skip-block-comment (here)) (skip-blanks))
             (#\; (read-char port) (read port) (skip-blanks))
             (_ (unread-char #\# port) #\#)))
      (next next)))
  (define (read-until closer opened depth)
    (let loop ((nodes '()) (depth depth))
      (let ((next (skip-blanks)))
        (cond ((eqv? next closer) (read-char port) (reverse! nodes))
              ((eof-object? next) (fail-at opened "this list is never closed"))
              (else (let ((node (read-node next depth)))
                      (loop (cons node nodes)
                            (if (and (null? nodes) (memq (node-datum node) nesting))
                                (+ depth 1)
                                depth))))))))
  (define (read-node next depth)
    (let ((place (here))
          (start (offset))
          (closer (and (> depth 0) (assv-ref '((#\( . #\)) (#\[ . #\])) next))))
      (if closer
          (let ((children (begin (read-char port) (read-until closer place (- depth 1)))))
            (make-node (map node-datum children) children place start (offset)))
          (let ((datum (read port)))
            (make-node datum #f place start (offset))))))
  (set-port-filename! port file)
  (set-port-encoding! port "UTF-8")
  (set-port-conversion-strategy! port 'error)
  (check-digits bytes file most-digits)
  (with-exception-handler (lambda (exception) (explain-failure exception (here)))
    (lambda ()
      (call-with-bounded-stack
       (lambda () (read-until the-eof-object #f depth))
       (lambda () (fail-at (here) "this is nested too deeply, or is too long a list"))))
    #:unwind? #t))

(define (text-between bytes start end)
  (let ((slice (make-bytevector (- end start))))
    (bytevector-copy! bytes start slice 0 (- end start))
    (string-replace-substring (utf8->string slice) "\r\n" "\n")))

(define (node-text bytes node)
  "Return NODE as it is written in BYTES, but with plain line endings."
  (text-between bytes (node-start node) (node-end node)))

;;; Changing.  A change is a list of a start, an end, and the text to put there.

(define (byte-at bytes offset)
  (and (< -1 offset (bytevector-length bytes))
       (integer->char (bytevector-u8-ref bytes offset))))

(define (line-ending bytes)
  (let loop ((offset 0))
    (match (byte-at bytes offset)
      (#\return "\r\n")
      ((or #f #\newline) "\n")
      (_ (loop (+ offset 1))))))

(define (replacing node text)
  (list (node-start node) (node-end node) text))

(define (inserting offset text)
  (list offset offset text))

(define (deleting bytes node)
  "Return the change that removes NODE from BYTES, with its line if it has one to
itself.  Comments beside it stay."
  (define (skip offset step)
    (if (memv (byte-at bytes offset) '(#\space #\tab #\return))
        (skip (+ offset step) step)
        offset))
  (let* ((before (skip (- (node-start node) 1) -1))
         (after (skip (node-end node) 1))
         (first? (memv (byte-at bytes before) '(#f #\newline))))
    (cond ((not first?) (list (+ before 1) (node-end node) ""))
          ((eqv? (byte-at bytes after) #\newline) (list (+ before 1) (+ after 1) ""))
          (else (list (node-start node) after "")))))

(define (deleting-element bytes parent node)
  "Like `deleting', for a NODE that is not the first in PARENT.  The closing parenthesis
is left alone on a line only after a comment."
  (match (reverse (node-children parent))
    ((final previous . _)
     (if (and (eq? node final)
              (string-every char-whitespace?
                            (text-between bytes (node-end previous) (node-start node))))
         (list (node-end previous) (node-end node) "")
         (deleting bytes node)))))

(define (splice bytes changes)
  "Return BYTES with CHANGES made.  Those at one offset are made in their order, and
their lines end as those of BYTES do."
  (define ending (line-ending bytes))
  (call-with-output-bytevector
   (lambda (port)
     (let loop ((offset 0)
                (changes (stable-sort changes (lambda (a b) (< (car a) (car b))))))
       (match changes
         (() (put-bytevector port bytes offset (- (bytevector-length bytes) offset)))
         (((start end text) . rest)
          (put-bytevector port bytes offset (max 0 (- start offset)))
          (put-bytevector port
                          (string->utf8 (string-join (string-split text #\newline) ending)))
          (loop (max offset end) rest)))))))
