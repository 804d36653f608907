;;; Carrying the changes between two texts of a rule into a third, which its user may have
;;; edited.  Whatever the user has changed stays as it is.

(define-module (reprise internal learn merge)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base datum-printer)
  #:use-module (reprise internal base datum-reader)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (read-forms
            read-form
            in-place-of
            merged))

(define (read-forms bytes file) (read-nodes bytes file 8))
(define (read-form text) (first (read-forms (string->utf8 text) #f)))

(define (alike? a b)
  (equal? (node-datum a) (node-datum b)))

(define (counterpart index olds ours)
  "Return the one of the nodes OURS that stands for that of OLDS at INDEX, or #f."
  (define old (list-ref olds index))
  (define before (and (> index 0) (list-ref olds (- index 1))))
  (define there (and (< index (length ours)) (list-ref ours index)))
  (define (outline datum)
    "Return what a list has, but for numbers and what is inside its lists."
    (map (lambda (item) (cond ((number? item) 0) ((pair? item) (car item)) (else item)))
         datum))
  (define (similar? node)
    (match (map node-datum (list old node))
      (((? list? a) (? list? b)) (and (pair? a) (equal? (outline a) (outline b))))
      (_ #f)))
  (define (same-head? node)
    (match (map node-datum (list old node))
      (((a . _) (b . _)) (eq? a b))
      (_ #f)))
  (cond ((and before (keyword? (node-datum before)))
         (match (member before ours alike?) ((_ value . _) value) (_ #f)))
        ((and there (or (alike? there old) (same-head? there))
              (= (length olds) (length ours)))
         there)
        (else (or (find (lambda (node) (alike? node old)) ours)
                  (find similar? ours)
                  (find same-head? ours)
                  (and (= (length olds) (length ours)) there)))))

(define (parts old new ours)
  "Return a list of those three for each part of them, or #f if they have none in common."
  (match (map node-children (list old new ours))
    (((? list? olds) (? list? news) (? list? theirs))
     (and (= (length olds) (length news))
          (map (lambda (old new index) (list old new (counterpart index olds theirs)))
               olds news (iota (length olds)))))
    (_ #f)))

(define (time? node)
  (match (node-datum node) (('seconds _) #t) (_ #f)))

(define (in-place-of old-text new-text node)
  "Return a list of the first expression in which OLD-TEXT and NEW-TEXT differ, as each has
it, and as NODE has it if it does; or #f if they differ in nothing but their docstrings."
  (let search ((old (read-form old-text)) (new (read-form new-text)) (ours node))
    (cond ((or (alike? old new) (string? (node-datum old))) #f)
          ((and ours (not (time? old)) (parts old new ours))
           => (lambda (parts) (any (lambda (three) (apply search three)) parts)))
          (else (map node-datum (filter identity (list old new ours)))))))

(define (merged-list old new ours)
  "Return the merged range or symbols, or #f."
  (match (list old new ours)
    ((((? real?) (? real?)) _ ((? real?) (? real?)))
     (map (lambda (old new ours) (if (= old ours) new ours)) old new ours))
    ((((not (? real?)) ...) _ (? list?)) (append ours (lset-difference eq? new old ours)))
    (_ #f)))

(define (merged old-text new-text node)
  "Return the changes that do to NODE what makes NEW-TEXT of OLD-TEXT."
  (define new-bytes (string->utf8 new-text))
  (let merge ((old (read-form old-text)) (new (read-form new-text)) (ours node))
    (cond ((or (not ours) (alike? old new)) '())
          ((parts old new ours)
           => (lambda (parts) (append-map (lambda (three) (apply merge three)) parts)))
          ((alike? old ours) (list (replacing ours (node-text new-bytes new))))
          (else (match (map node-datum (list old new ours))
                  ((('quote old) ('quote new) ('quote theirs))
                   (match (merged-list old new theirs)
                     (#f '())
                     (items (list (replacing ours
                                             (string-append "'" (datum->text items)))))))
                  (_ '()))))))
