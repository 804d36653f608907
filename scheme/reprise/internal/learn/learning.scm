;;; Learning rules: from evidence (observer.scm) to the file (rule-file.scm).

(define-module (reprise internal learn learning)
  #:use-module (ice-9 format)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal learn duplicates)
  #:use-module (reprise internal learn effect-invariants)
  #:use-module (reprise internal learn event-invariants)
  #:use-module (reprise internal learn evidence)
  #:use-module (reprise internal learn field-invariants)
  #:use-module (reprise internal learn imports)
  #:use-module (reprise internal learn invariants)
  #:use-module (reprise internal learn owners)
  #:use-module (reprise internal learn ranking)
  #:use-module (reprise internal learn revisions)
  #:use-module (reprise internal learn rule-file)
  #:use-module (reprise internal learn rule-words)
  #:use-module (srfi srfi-1)
  #:export (most-rules
            learn!))

(define most-rules 50)

(define (with-outcome revisions . outcomes)
  (filter (lambda (revision)
            (pair? (lset-intersection eq? outcomes (revision-outcomes revision))))
          revisions))

;;; New rules.

(define (names-in evidence)
  (delete-duplicates (append (map third (measures evidence 'lasts))
                             (map caadr (measures evidence 'burst)))))

(define (same-subject? evidence a b)
  "Return true if the terms of the invariants A and B choose the same entities."
  (define (chosen invariant)
    (filter (matching (append (filter (lambda (name) (eq? (kind-of name) 'component))
                                      (invariant-names (with-terms invariant '())))
                              (invariant-terms invariant)))
            (archetypes-of evidence '(rows))))
  (or (eq? (invariant-kind a) 'delay) (equal? (chosen a) (chosen b))))

(define (unclaimed evidence invariant entries)
  "Return INVARIANT less what one of ENTRIES is about, or #f if that is all of it."
  (define (claims? other topics)
    (and (any (lambda (clause)
                (pair? (lset-intersection equal? topics (clause-topics clause))))
              (invariant-clauses other))
         (same-subject? evidence invariant other)))
  (without-clauses (lambda (clause)
                     (any (lambda (entry)
                            (claims? (entry-invariant entry) (clause-topics clause)))
                          entries))
                   invariant))

(define (new-invariants evidence entries names-seen module)
  "Return the invariants of EVIDENCE that ENTRIES do not have, and that are about more than
NAMES-SEEN, of which earlier play may have shown otherwise."
  (define (new? invariant)
    (let ((names (invariant-names invariant)))
      (and (every (lambda (name) (import-of name module)) names)
           (or (null? names-seen)
               (not (lset<= eq? (remove (lambda (name) (eq? (kind-of name) 'set)) names)
                            names-seen))))))
  (filter-map (lambda (invariant)
                (and (new? invariant) (unclaimed evidence invariant entries)))
              (without-duplicates evidence
                                  (append (event-invariants evidence)
                                          (effect-invariants evidence)
                                          (field-invariants evidence)))))

(define (named invariants ticks taken?)
  "Return an entry for each of INVARIANTS, with a name that is not TAKEN?."
  (reverse
   (fold (lambda (invariant entries)
           (let loop ((name (rule-name invariant)) (number 2))
             (if (or (taken? name) (memq name (map entry-name entries)))
                 (loop (string->symbol (format #f "~a-~a" (rule-name invariant) number))
                       (+ number 1))
                 (cons (make-entry name ticks invariant) entries))))
         '() invariants)))

;;; What the user is told.

(define (report name evidence added revisions)
  (define (paragraph text lines)
    (and (pair? lines) (format #f "~a:~{~%  ~a~}" text lines)))
  (define (title revision)
    (format #f "~a~@[ (~{~a~^, ~})~]" (revision-name revision)
            (and (pair? (revision-missing revision))
                 (map (match-lambda ((owner . field) (dotted owner field)) (name name))
                      (revision-missing revision)))))
  (define (listing outcome text)
    (paragraph text (map title (with-outcome revisions outcome))))
  (filter identity
          (list (listing 'widened "Widened")
                (listing 'refuted "Removed, since this play breaks them")
                (listing 'outdated "Removed, since the game no longer has what they name")
                (listing 'set-aside
                         "Commented out with #; until you mend them, since the game no \
longer has what they name")
                (listing 'broken "Left as you edited them, though this play breaks them")
                (and (pair? revisions) (paragraph "Added" (map entry-name added)))
                (format #f "~a has ~a new rule~p, from ~a of play." name
                        (if (null? added) "no" (length added)) (length added)
                        (time->words (evidence-ticks evidence)))
                (and (pair? added) (< (evidence-ticks evidence) (seconds 300))
                     "That is little play, so some may fire in good play.  If one does, \
learn from that too."))))

(define* (learn! name evidence sources module #:key (most most-rules))
  "Have the file NAME hold rules for EVIDENCE, for the game whose module is MODULE.  SOURCES
has a number for each stretch of its play.  Return what to tell the user, in paragraphs."
  (when (zero? (evidence-ticks evidence))
    (fail "there is no play to learn from"))
  (let* ((file (read-rule-file name))
         (again? (pair? (lset-intersection equal? sources (file-sources file))))
         (all (revisions file evidence (if again? max +) module))
         (kept (filter-map revision-entry all))
         (names (lambda outcomes (map revision-name (apply with-outcome all outcomes))))
         (freed (names 'refuted 'outdated))
         (missing (append-map revision-missing all))
         (names-seen (lset-difference eq? (file-names-seen file)
                                      (map car (filter pair? missing))))
         (invariants
          (ranked (remove (lambda (invariant)
                            (memq (rule-name invariant) (names 'deleted 'mended)))
                          (new-invariants evidence kept
                                          (if (lset<= equal? (file-sources file) sources)
                                              '()
                                              names-seen)
                                          module))
                  (- most (- (length kept) (length (names 'deleted))))))
         (taken? (lambda (name)
                   (and (not (memq name freed))
                        (or (lookup name) (module-variable module name)
                            (any (match-lambda ((_ its . _) (eq? its name)) (_ #f))
                                 (file-forms file))))))
         (added (named invariants (evidence-ticks evidence) taken?)))
    (write-rule-file! file
                      #:changes (append (append-map revision-changes all)
                                        (import-removals file))
                      #:imports (imports invariants module (file-forms file))
                      #:added added
                      #:sources (lset-union equal? (file-sources file) sources)
                      #:names-seen (lset-union eq? names-seen (names-in evidence))
                      #:entries (append kept added))
    (report name evidence added all)))
