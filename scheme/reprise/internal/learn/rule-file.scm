;;; The file of learnt rules: reading it, and saving it with changes and new rules.
;;;
;;; It ends in notes of what was learnt, each a comment that holds one datum:
;;;
;;;   (learnt 1 (SOURCE ...) (NAME ...))   the version; a hash of each stretch of play; and
;;;                                        the components and events that those had
;;;   (rule NAME TICKS INVARIANT)          from which the text that was written is known
;;;
;;; The note of a rule that its user has deleted stays, so that the rule does not come back.

(define-module (reprise internal learn rule-file)
  #:use-module (ice-9 iconv)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base datum-printer)
  #:use-module (reprise internal base datum-reader)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal learn invariants)
  #:use-module (reprise internal learn merge)
  #:use-module (reprise internal learn rule-text)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (make-entry
            entry-name
            entry-ticks
            entry-invariant
            read-rule-file
            file-sources
            file-names-seen
            file-entries
            file-bytes
            file-nodes
            file-forms
            write-rule-file!))

(define-record-type <entry>
  (make-entry name ticks invariant)
  entry?
  (name entry-name)
  (ticks entry-ticks)
  (invariant entry-invariant))

(define (entry-text entry)
  (rule-text (entry-name entry) (entry-invariant entry) (entry-ticks entry)))

(define-record-type <rule-file>
  (make-rule-file name bytes nodes notes sources names-seen entries)
  rule-file?
  (name file-name)
  (bytes file-bytes)
  (nodes file-nodes)
  (notes file-notes)                    ;the changes that would remove them
  (sources file-sources)
  (names-seen file-names-seen)
  (entries file-entries))

(define (file-forms file) (map node-datum (file-nodes file)))

(define heading "\
;;; Rules that held in good play, from `reprise learn'.  They only report, until you give
;;; them repairs.  Edit, rename or delete them as you like: learning again keeps all that.
")

(define note-mark ";;= ")
(define notes-heading ";;= \"What was learnt, for `reprise learn' to go on from.\"\n")

;;; Reading.

(define (note-lines bytes)
  "Return the number, the start, the end and the bytes of each line of BYTES that is a
note."
  (let loop ((lines (string-split (bytevector->string bytes "ISO-8859-1") #\newline))
             (number 1) (start 0) (found '()))
    (match lines
      (() (reverse! found))
      ((line . rest)
       (let ((end (min (+ start (string-length line) 1) (bytevector-length bytes))))
         (loop rest (+ number 1) end
               (if (string-prefix? note-mark line)
                   (cons (list number start end
                               (string->bytevector (string-drop line
                                                                (string-length note-mark))
                                                   "ISO-8859-1"))
                         found)
                   found)))))))

(define (read-note file number bytes)
  (define (refuse text) (fail-at (make-place file number 0) text))
  (match (false-if-exception (map node-datum (read-nodes bytes file 0)))
    (((? string?)) #f)
    (((and note ('learnt 1 (_ ...) ((? symbol?) ...)))) note)
    ((('learnt (not 1) . _))
     (refuse "these rules were learnt by a later version of Reprise"))
    ((('rule (? symbol? name) (? exact-integer? ticks)
             (= datum->invariant (and (not #f) it))))
     (make-entry name ticks it))
    (_ (refuse "this note of what was learnt is damaged; delete its line"))))

(define (read-rule-file name)
  "Read the file NAME, which need not exist."
  (let* ((bytes (if (file-exists? name) (read-bytes name 4) #vu8()))
         (nodes (read-forms bytes name))
         (lines (note-lines bytes))
         (notes (map (match-lambda ((number _ _ text) (read-note name number text)))
                     lines)))
    (match (or (find pair? notes) '(learnt 1 () ()))
      ((_ _ sources names)
       (make-rule-file name bytes nodes
                       (map (match-lambda ((_ start end _) (list start end ""))) lines)
                       sources names (filter entry? notes))))))

;;; Writing.

(define import-text
  (match-lambda
    (('use-modules . interfaces)
     (string-append "(use-modules "
                    (string-join (map datum->text interfaces) "\n             ")
                    ")"))
    (form (datum->text form))))

(define (notes-text sources names-seen entries)
  (string-concatenate
   (cons notes-heading
         (map (lambda (note) (string-append note-mark (datum->text note) "\n"))
              (cons (list 'learnt 1 sources names-seen)
                    (map (match-lambda
                           (($ <entry> name ticks invariant)
                            (list 'rule name ticks (invariant->datum invariant))))
                         entries))))))

(define* (write-rule-file! file #:key changes imports added sources names-seen entries)
  "Save FILE with CHANGES made; the forms IMPORTS and the rules for the entries ADDED at its
end; and notes of the rest."
  (define bytes (file-bytes file))
  (define size (bytevector-length bytes))
  (define paragraphs
    (append (if (null? imports)
                '()
                (list (string-join (map import-text imports) "\n")))
            (map entry-text added)))
  (define end
    (match (file-notes file)
      (((start . _) . _)
       (if (every (lambda (node) (< (node-start node) start)) (file-nodes file)) start
           size))
      (() size)))
  (replace-file!
   (file-name file)
   (splice bytes
           `(,(inserting end (string-append
                              (cond ((zero? size) (string-append heading "\n"))
                                    ((< end size) "")
                                    (else "\n"))
                              (string-join paragraphs "\n\n" 'suffix)
                              (notes-text sources names-seen entries)))
             ,@changes ,@(file-notes file)))))
