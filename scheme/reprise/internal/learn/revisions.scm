;;; What becomes of the rules of a file, given more play and today's game.  A rule that the
;;; play keeps to is left just as it is.

(define-module (reprise internal learn revisions)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base datum-reader)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal learn evidence)
  #:use-module (reprise internal learn invariants)
  #:use-module (reprise internal learn merge)
  #:use-module (reprise internal learn rule-file)
  #:use-module (reprise internal learn written-rules)
  #:use-module (srfi srfi-1)
  #:export (revision-outcomes
            revision-name
            revision-entry
            revision-changes
            revision-missing
            revisions))

;; Its outcomes are among these:
;;
;;   deleted      by its user
;;   widened
;;   broken       by the play, and left so, as its user's edits are in the way
;;   refuted      by the play, and removed
;;   outdated     since the game lacks what it is about, and removed
;;   set-aside    likewise, but edited, and so only commented out
;;   mended       likewise, but its user has seen to that, and it is now their own
(define-record-type <revision>
  (make-revision outcomes name entry changes missing)
  revision?
  (outcomes revision-outcomes)
  (name revision-name)
  (entry revision-entry)                ;to be noted, or #f
  (changes revision-changes)
  (missing revision-missing))           ;as `missing-names' has them

(define (text-with entry clauses form)
  (text-like (make-entry (entry-name entry) (entry-ticks entry)
                         (with-clauses (entry-invariant entry) clauses))
             form))

;;; The limits that the user has changed.

(define (edit-at entry clauses node)
  "Return a list of the expression that NODE has where CLAUSES would change the text of
ENTRY, which is #f if it has none; or #f if that place is as it was written."
  (define form (node-datum node))
  (match (in-place-of (text-like entry form) (text-with entry clauses form) node)
    (#f #f)
    ((_ _) '(#f))
    ((old _ ours) (and (not (equal? old ours)) (list ours)))))

(define (limit-at clause end) (if (eq? end 'low) (clause-low clause) (clause-high clause)))

(define (seen-at clause end)
  (if (eq? end 'low) (clause-seen-low clause) (clause-seen-high clause)))

(define (users-limit entry clause end node module)
  "Return the limit that the user has put at the END of CLAUSE, or #f if they have not."
  (define learnt (limit-at clause end))
  (define moved
    (map (lambda (other)
           (if (eq? other clause) (with-end clause end 0 (if (eqv? learnt 1) 2 1)) other))
         (invariant-clauses (entry-invariant entry))))
  (define (at-end low high) (if (eq? end 'low) low high))
  (match (edit-at entry moved node)
    (#f #f)
    ((('quote ((? real? low) (? real? high))))
     (and (not (= (at-end low high) (exact->inexact learnt))) (at-end low high)))
    ((expression) (match (false-if-exception (eval expression module))
                    (((? real? low) (? real? high)) (at-end low high))
                    ((? real? limit) limit)
                    (_ learnt)))))

(define (passes? spread end limit)
  (and spread
       (if (eq? end 'low) (< (spread-low spread) limit) (> (spread-high spread) limit))))

(define (held-to-edits entry wider spread-of node module)
  "Return the clauses WIDER, but with the ends that the user has changed as ENTRY has them;
and whether the play goes past one of those."
  (define past? #f)
  (define (hold old end new)
    (match (users-limit entry old end node module)
      (#f new)
      (limit (when (passes? (spread-of old) end limit)
               (set! past? #t))
             (with-end new end (seen-at old end) (limit-at old end)))))
  (let ((clauses (map (lambda (old new) (hold old 'low (hold old 'high new)))
                      (invariant-clauses (entry-invariant entry)) wider)))
    (values clauses past?)))

(define (state-taken-out? entry spread-of node)
  "Return true if the play has a state that the user has taken out of NODE."
  (define clauses (invariant-clauses (entry-invariant entry)))
  (match (edit-at entry (cons (first clauses) clauses) node)
    ((('quote (? list? states)))
     (any (lambda (clause)
            (and (spread-of clause) (not (memq (last (clause-measure clause)) states))))
          clauses))
    (_ #f)))

;;; One rule.

(define (limits clauses)
  (map (lambda (clause) (list (clause-low clause) (clause-high clause))) clauses))

(define (revise file entry node evidence add-counts module)
  (define form (node-datum node))
  (define name (second form))
  (define old (entry-invariant entry))
  (define (spread-of clause)
    (total-spread (spreads-of evidence (clause-measure clause)
                              (matching (invariant-terms old)))))
  (define (as-it-is . outcomes)
    (make-revision outcomes name (make-entry name (entry-ticks entry) old) '() '()))
  (define wider (invariant-clauses (widened old evidence add-counts)))
  (define-values (clauses past?)
    (cond ((not (text-like entry form)) (values wider #f))
          ((eq? (invariant-kind old) 'states)
           (values wider (state-taken-out? entry spread-of node)))
          (else (held-to-edits entry wider spread-of node module))))
  (define broken (if past? '(broken) '()))
  (define new
    (make-entry name (add-counts (entry-ticks entry) (evidence-ticks evidence))
                (with-clauses old clauses)))
  (cond ((equal? (limits clauses) (limits (invariant-clauses old))) (apply as-it-is broken))
        ((and (text-like entry form) (not (refuted? (entry-invariant new))))
         (make-revision (cons 'widened broken) name new
                        (merged (text-like entry form)
                                (text-like (make-entry (entry-name entry) (entry-ticks new)
                                                       (entry-invariant new))
                                           form)
                                node)
                        '()))
        ((unedited? file entry node)
         (make-revision '(refuted) name #f (list (deleting (file-bytes file) node)) '()))
        (else (as-it-is 'broken))))

(define (mentions? form missing)
  (define word (symbol->string (if (pair? missing) (cdr missing) missing)))
  (any (lambda (symbol) (member word (string-split (symbol->string symbol) #\.)))
       (symbols-in (cddr form))))

(define (retire file entry node missing)
  (define form (node-datum node))
  (define (revision outcome . changes)
    (make-revision (list outcome) (second form) #f changes missing))
  (cond ((not (any (lambda (name) (mentions? form name)) missing)) (revision 'mended))
        ((unedited? file entry node)
         (revision 'outdated (deleting (file-bytes file) node)))
        (else (revision 'set-aside (inserting (node-start node) "#;")))))

(define (revisions file evidence add-counts module)
  "Return a revision for each entry of FILE, whose rules are for MODULE.  ADD-COUNTS makes
one count of an old and a new one."
  (define nodes (find-rules file))
  (map (lambda (entry)
         (match (list (assq-ref nodes entry) (missing-names (entry-invariant entry)))
           ((#f _) (make-revision '(deleted) (entry-name entry) entry '() '()))
           ((node ()) (revise file entry node evidence add-counts module))
           ((node missing) (retire file entry node missing))))
       (file-entries file)))
