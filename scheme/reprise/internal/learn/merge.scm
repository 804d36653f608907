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
            alike?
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
                  (find same-head? ours)))))

(define (merged-list old new ours)
  "Return a list of the merged range or symbols, and whether they have all that is NEW."
  (match (list old new ours)
    ((((? real?) (? real?)) _ ((? real?) (? real?)))
     (let ((range (map (lambda (old new ours) (if (eqv? old ours) new ours)) old new ours)))
       (list range (every (lambda (old new ours) (or (eqv? old new) (eqv? new ours)))
                          old new range))))
    ((((not (? real?)) ...) _ (? list?))
     (list (append ours (lset-difference eq? new old ours)) #t))
    (_ (list ours #f))))

(define (merged old-text new-text node)
  "Return the changes that do to NODE what makes NEW-TEXT of OLD-TEXT, with #f for each
limit that the user has changed too."
  (define new-bytes (string->utf8 new-text))
  (let merge ((old (read-form old-text)) (new (read-form new-text)) (ours node))
    (define (same-length? a b) (and a b (= (length a) (length b))))
    (cond ((alike? old new) '())
          ((and ours (same-length? (node-children old) (node-children new))
                (node-children ours))
           (append-map (lambda (part new-part index)
                         (merge part new-part
                                (counterpart index (node-children old)
                                             (node-children ours))))
                       (node-children old) (node-children new)
                       (iota (length (node-children old)))))
          ((and ours (alike? old ours)) (list (replacing ours (node-text new-bytes new))))
          ((string? (node-datum old)) '())
          (else (match (and ours (map node-datum (list old new ours)))
                  ((('quote old) ('quote new) ('quote theirs))
                   (match (merged-list old new theirs)
                     ((items whole?)
                      (cons (replacing ours (string-append "'" (datum->text items)))
                            (if whole? '() '(#f))))))
                  (_ '(#f)))))))
