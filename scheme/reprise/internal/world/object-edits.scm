;;; Changes to the world's objects between ticks.  The write barrier tells of each.  They
;;; are gathered until they are sealed, and are then one operation, which is an edit.

(define-module (reprise internal world object-edits)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal objects kinds)
  #:use-module (reprise internal objects paths)
  #:use-module (reprise internal world held)
  #:use-module (reprise internal world loans)
  #:use-module (reprise internal world recorded-objects)
  #:use-module (srfi srfi-1)
  #:export (present-state
            call-keeping-results
            object-edit-hook
            seal-edits!))

;; A state is a list of an object, its shape and its contents.

(define (state-of object)
  (let ((shape (object-shape object)))
    (list object shape (if shape (object-contents object shape) '()))))

;; That of an edit has only the elements of a vector that the edit changed.

(define (narrow state)
  (match state
    ((object (and shape ('vector _)) slots)
     (list object shape
           (remove (match-lambda ((index . value) (eqv? value (vector-ref object index))))
                   slots)))
    (_ state)))

(define (present-state state)
  "Return the state that now stands in the place of STATE."
  (match state
    ((object (and shape ('vector _)) slots)
     (list object shape
           (map (match-lambda ((index . _) (cons index (vector-ref object index)))) slots)))
    ((object . _) (state-of object))))

(define (call-keeping-results call-on-fork thunk)
  "Have CALL-ON-FORK call THUNK, and return its values.  Those of their objects that are
neither the world's nor the code's, having been made there, keep their changes.  The code's
lose theirs."
  (define states '())
  (define (note-states . results)
    (when (and (> (%region-count) 0) (not (every scalar? results)))
      (let ((index (make-index)))
        (index-add! index results #f #f)
        (set! states (map (compose state-of entry-object) (changed-entries index)))))
    results)
  (define (lost? state)
    (match state
      ((object _ contents)
       (not (or (same-contents? contents (third (state-of object)))
                (index-ref (held-index) object)
                (index-ref (code-index) object))))))
  (let ((results (call-lending
                  (lambda ()
                    (call-on-fork (lambda () (call-with-values thunk note-states)))))))
    (with-writer engine-writer
      (for-each (lambda (state) (apply fill-object! state)) (filter lost? states)))
    (apply values results)))

;;; Edits.

(define-record-type <unsealed>
  (make-unsealed states entries)
  unsealed?
  (states unsealed-states set-unsealed-states!) ;from before the edits, the latest first
  (entries unsealed-entries))           ;a table from their objects

(define unsealed (make-unsealed '() (make-hash-table)))
(define edited (unsealed-entries unsealed))

(define (note-edit! part)
  (unless (hashq-get-handle edited part)
    (let* ((entry (locate part))
           (object (if entry (entry-object entry) part)))
      (unless (hashq-get-handle edited object)
        (set-unsealed-states! unsealed (cons (state-of object) (unsealed-states unsealed))))
      (for-each (lambda (key) (hashq-set! edited key entry)) (list part object)))))

(variable-set! %on-edit note-edit!)

;; Run on an operation that has been performed, and on its inverse.  edit/edits.scm is the
;; one listener.
(define object-edit-hook (make-hook 2))

(define (seal-edits!)
  "Make one edit of the changes to the world's objects since this was last called."
  (define (changed? state)
    (and (second state) (not (same-contents? (third state) (third (present-state state))))))
  (unless (or (null? (unsealed-states unsealed)) (forked?) (not (editing?)))
    (let* ((before (filter changed? (map narrow (reverse (unsealed-states unsealed)))))
           (operation (list 'contents (%shared (map present-state before))))
           (index (held-index-so-far)))
      (describe-objects! operation
                         (lambda (object)
                           (or (hashq-ref edited object)
                               (and index (index-ref index object))
                               (index-ref (code-index) object))))
      (set-unsealed-states! unsealed '())
      (hash-clear! edited)
      (forget-held!)
      (unless (null? before)
        (run-hook object-edit-hook operation (list 'contents (%shared before)))))))
