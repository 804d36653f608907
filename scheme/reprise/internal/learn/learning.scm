;;; Learning rules: from evidence (observer.scm) to the file (rule-file.scm).

(define-module (reprise internal learn learning)
  #:use-module (ice-9 format)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal learn event-invariants)
  #:use-module (reprise internal learn evidence)
  #:use-module (reprise internal learn field-invariants)
  #:use-module (reprise internal learn invariants)
  #:use-module (reprise internal learn owners)
  #:use-module (reprise internal learn ranking)
  #:use-module (reprise internal learn rule-file)
  #:use-module (reprise internal learn rule-text)
  #:use-module (srfi srfi-1)
  #:export (most-rules
            learn!))

(define most-rules 50)

;;; What the rules need in the game's module.

(define (import-of name module)
  "Return a list of what MODULE needs in order to see the definition NAME, which is an
interface or a `define'; or #f if it has that name for something else."
  (define (sees? module)
    (eq? (module-ref module name #f) (definition-handle (lookup name))))
  (let ((home (definition-module (lookup name))))
    (cond ((or (eq? (kind-of name) 'set) (sees? module)) '())
          ((module-variable module name) #f)
          ((and=> (module-public-interface home) sees?)
           `((,(module-name home) #:select (,name))))
          (else `((define ,name (@@ ,(module-name home) ,name)))))))

(define one-by-one
  (match-lambda
    ((module #:select (names ...)) (map (lambda (name) `(,module #:select (,name))) names))
    (interface (list interface))))

(define gathered
  (match-lambda
    (() '())
    ((and all ((module #:select _) . _))
     (receive (same others) (partition (lambda (other) (equal? (car other) module)) all)
       (cons `(,module #:select ,(append-map third same)) (gathered others))))
    ((whole . others) (cons whole (gathered others)))))

(define (imports invariants module forms)
  "Return the forms that the rules of INVARIANTS need in MODULE, besides FORMS."
  (define needs
    (append (if (null? invariants) '() '((reprise)))
            (map (lambda (word) (list 'reprise 'rules word))
                 (filter-map stock-module invariants))
            (append-map (lambda (name) (import-of name module))
                        (append-map invariant-names invariants))))
  (define had
    (append-map (match-lambda
                  (('use-modules . interfaces) (append-map one-by-one interfaces))
                  (form (list form)))
                forms))
  (receive (defines interfaces)
      (partition (lambda (need) (eq? (car need) 'define))
                 (lset-difference equal? (delete-duplicates needs) had))
    (if (null? interfaces)
        defines
        (cons (cons 'use-modules (gathered interfaces)) defines))))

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

;;; New rules.

(define (names-in evidence)
  (delete-duplicates (append (map third (measures evidence 'lasts))
                             (map caadr (measures evidence 'burst)))))

(define (same-claim? a b)
  (define (claim invariant)
    (list (invariant-kind invariant) (invariant-terms invariant) (invariant-names invariant)
          (and (not (memq (invariant-kind invariant) '(bounds step steady)))
               (take (clause-measure (first (invariant-clauses invariant))) 2))))
  (equal? (claim a) (claim b)))

(define (new-invariants evidence file sources module)
  "Return the invariants of EVIDENCE that FILE has never had, and that the play which it was
learnt from cannot have broken: all that is among SOURCES, or lacked what they are about."
  (define (new? invariant)
    (let ((names (invariant-names invariant)))
      (and (every (lambda (name) (import-of name module)) names)
           (not (member invariant (map entry-invariant (file-entries file)) same-claim?))
           (or (lset<= equal? (file-sources file) sources)
               (not (lset<= eq? (remove (lambda (name) (eq? (kind-of name) 'set)) names)
                            (file-names-seen file)))))))
  (filter new? (append (event-invariants evidence) (field-invariants evidence))))

;;; Old ones.

(define (still-defined? entry)
  (and (every lookup (invariant-names (entry-invariant entry)))
       (false-if-exception (rule-text 'any (entry-invariant entry) 1))))

(define (widened-entry entry evidence add-counts)
  (and=> (widened (entry-invariant entry) evidence add-counts)
         (lambda (invariant)
           (make-entry (entry-name entry)
                       (add-counts (entry-ticks entry) (evidence-ticks evidence))
                       invariant))))

;;; Both.

(define (report name evidence added revisions)
  (define (line outcome text)
    (match (filter-map (match-lambda ((its name . _) (and (eq? its outcome) name)))
                       revisions)
      (() #f)
      (names (format #f "~a:~{~%  ~a~}" text names))))
  (filter identity
          (list (line 'widened "Widened")
                (line 'removed "Removed, since this play breaks them")
                (line 'edited
                      "Left as you edited them, though this play goes past what was \
learnt")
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
         (add-counts (if again? max +))
         (known (filter still-defined? (file-entries file)))
         (wider (map (lambda (entry) (widened-entry entry evidence add-counts)) known))
         (revisions (map (lambda (old new) (revise-rule file old new)) known wider))
         (invariants (ranked (new-invariants evidence file sources module)
                             (- most (count (compose not (lambda (outcome)
                                                           (memq outcome '(gone removed)))
                                                     first)
                                            revisions))))
         (added (named invariants (evidence-ticks evidence)
                       (lambda (name)
                         (or (lookup name) (module-variable module name)
                             (memq name (map entry-name known))
                             (any (match-lambda ((_ its . _) (eq? its name)) (_ #f))
                                  (file-forms file)))))))
    (write-rule-file! file
                      #:changes (append-map cddr revisions)
                      #:imports (imports invariants module (file-forms file))
                      #:added added
                      #:sources (lset-union equal? (file-sources file) sources)
                      #:names-seen (lset-union eq? (file-names-seen file)
                                               (names-in evidence))
                      #:entries (append (filter identity wider) added))
    (report name evidence added revisions)))
