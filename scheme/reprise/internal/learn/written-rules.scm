;;; Finding the rules that were learnt among the forms of their file, whatever their user
;;; has done to them since.

(define-module (reprise internal learn written-rules)
  #:use-module (ice-9 match)
  #:use-module (ice-9 regex)
  #:use-module (reprise internal base datum-reader)
  #:use-module (reprise internal learn merge)
  #:use-module (reprise internal learn rule-file)
  #:use-module (reprise internal learn rule-text)
  #:use-module (reprise internal learn rule-words)
  #:use-module (srfi srfi-1)
  #:export (symbols-in
            text-like
            find-rules
            learnt-names
            unedited?))

(define (symbols-in datum)
  (match datum
    ((head . tail) (append (symbols-in head) (symbols-in tail)))
    ((? keyword?) (list (keyword->symbol datum)))
    ((? symbol?) (list datum))
    (_ '())))

(define (text-like entry form)
  "Return the text of ENTRY: as a stock rule or not, as FORM is.  Return #f if it has none."
  (false-if-exception
   (rule-text (entry-name entry) (entry-invariant entry) (entry-ticks entry)
              (not (eq? (car form) 'define-rule)))))

(define (written-like entry form)
  (and=> (text-like entry form) (compose node-datum read-form)))

(define (subject form)
  "Return the symbols of FORM that say what it is about, with those of its options last."
  (let loop ((items (cddr form)) (operands '()) (keywords '()))
    (match items
      (() (append (lset-difference eq? (symbols-in (reverse operands)) '(quote seconds))
                  (sort (lset-difference eq? (symbols-in keywords) '(repair category set))
                        (lambda (a b) (string<? (symbol->string a) (symbol->string b))))))
      (((? keyword? keyword) _ . rest) (loop rest operands (cons keyword keywords)))
      ((('then . _) . rest) (loop rest operands keywords))
      ((operand . rest) (loop rest (cons operand operands) keywords)))))

(define (in-order? symbols others)
  (or (null? symbols)
      (and=> (memq (car symbols) others)
             (lambda (rest) (in-order? (cdr symbols) (cdr rest))))))

(define (same-name? entry form)
  (and (eq? (second form) (entry-name entry)) 0))

(define (likeness entry form)
  "Return a number for how surely FORM was written for ENTRY, or #f if it was not."
  (match (written-like entry form)
    ((and written ((? (lambda (head) (eq? head (car form)))) . _))
     (cond ((equal? (find string? form) (find string? written)) +inf.0)
           ((in-order? (subject written) (subject form))
            (- (length (subject written)) (length (subject form))))
           (else #f)))
    (_ #f)))

(define (find-rules file)
  "Return an alist from the entries of FILE to their nodes.  One that is deleted has none."
  (define nodes
    (filter (lambda (node)
              (match (node-datum node)
                (((? symbol? head) (? symbol?) _ ...)
                 (not (memq head '(define define-repair))))
                (_ #f)))
            (file-nodes file)))
  (define (free? entry node found)
    (not (or (assq entry found) (memq node (map cdr found)))))
  (define (pair-off score found)
    (define (scored entry node)
      (and (free? entry node found)
           (and=> (score entry (node-datum node))
                  (lambda (score) (list score entry node)))))
    (fold (match-lambda*
            (((_ entry node) found)
             (if (free? entry node found) (acons entry node found) found)))
          found
          (stable-sort (append-map (lambda (entry)
                                     (filter-map (lambda (node) (scored entry node)) nodes))
                                   (file-entries file))
                       (lambda (a b) (> (car a) (car b))))))
  (fold pair-off '() (list same-name? likeness)))

(define (learnt-names file)
  "Return the names that the learnt rules of FILE have now."
  (map (compose second node-datum cdr) (find-rules file)))

(define (essence form)
  "Return FORM less its name, and what makes no difference to it."
  (let loop ((items (cddr form)))
    (match items
      (() '())
      ((#:repair #f . rest) (=> next)
       (if (has-stock-repair? (car form)) (next) (loop rest)))
      (((terms ... ('it _)) . rest) (cons terms (loop rest)))
      ((item . rest) (cons item (loop rest))))))

(define (unedited? file entry node)
  "Return true if NODE, which is the rule of ENTRY in FILE, has nothing of its user's."
  (define form (node-datum node))
  (define given (symbol->string (rule-name (entry-invariant entry))))
  (and (string-match (string-append "^" (regexp-quote given) "(-[0-9]+)?$")
                     (symbol->string (second form)))
       (not (string-match ";|#\\|" (node-text (file-bytes file) node)))
       (equal? (essence form) (and=> (written-like entry form) essence))))
