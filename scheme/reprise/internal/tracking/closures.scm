;;; Closures that can be looked into, saved, and made again.  lifting.scm compiles the
;;; user's lambdas to use this.
;;;
;;; A site is one lambda in the source.  A closure of it is a procedure of Guile's that has
;;; captured one thing, its environment: a vector of the site and the captured values.  A
;;; captured variable that can change is in a box.
;;;
;;; The sites of a top-level form have an owner: the name that the form defines, or else a
;;; hash of the form.  When that is defined again, each old site that can be matched with a
;;; new one gets it for a successor, and its closures call the successor's code.  A save can
;;; also tell which form without a name has taken the place of which (load/succession.scm).

(define-module (reprise internal tracking closures)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base lists)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions registry)
  #:use-module (srfi srfi-1)
  #:export (box-captured
            captured?
            captured-value
            set-captured-value!
            define-sites!
            watch-owners
            succeed-owner!
            make-closure
            successor-of
            closure?
            closure-site
            closure-variables
            fill-closure!
            make-blank-closure))

;; A box is a vector, which is quicker to write to than a record: of the value, the writer
;; (base/phase.scm) that made it, and this tag.
(define tag (make-symbol "captured"))

(define (box-captured value) (vector value (fluid-ref %writer) tag))
(define (captured-value box) (vector-ref box 0))
(define (set-captured-value! box value) (vector-set! box 0 value))

(define (captured? object)
  (and (vector? object) (= (vector-length object) 3) (eq? (vector-ref object 2) tag)))

;; An outline tells a site from its siblings: (LABEL ARITY VARIABLES FINGERPRINT).  A
;; variable is its name, or for one in a box a list of that.
(define outline-label first)
(define outline-variables third)

(define-record-type <site>
  (make-site successor owner index outlines maker only-closure interpreted?)
  site?
  ;; #f, or a site and the positions of its variables in this one's environments.  Compiled
  ;; code reads this field by its position.
  (successor site-successor set-site-successor!)
  (owner site-owner)
  (index site-index set-site-index!)
  (outlines site-outlines set-site-outlines!) ;of all the owner's sites
  (maker site-maker set-site-maker!)    ;from an environment to a closure
  (only-closure site-only-closure set-site-only-closure!) ;if it captures nothing
  (interpreted? site-interpreted? set-site-interpreted!))

(define (site-variables site)
  (outline-variables (list-ref (site-outlines site) (site-index site))))

;;; Matching sites with those of another version of their form.

(define (match-outlines old new)
  "Return, for each of the outlines OLD, the index of its counterpart in NEW, or #f."
  (define (pair-by key-of pairs)
    "Add to PAIRS those that are left with the same key, where both sides have as many."
    (define (left all taken key)
      (filter-map (match-lambda
                    ((index . outline)
                     (and (not (memv index taken)) (equal? (key-of outline) key) index)))
                  (numbered all)))
    (fold (lambda (key pairs)
            (let ((these (left old (map car pairs) key))
                  (those (left new (map cdr pairs) key)))
              (if (= (length these) (length those))
                  (append (map cons these those) pairs)
                  pairs)))
          pairs (delete-duplicates (map key-of old))))
  (if (equal? old new)
      (iota (length old))
      (let ((pairs (fold pair-by '()
                         (list identity (lambda (outline) (take outline 2))
                               outline-label))))
        (map (match-lambda
               ((index . outline)
                (let ((other (assv-ref pairs index)))
                  (and other
                       (lset<= equal? (outline-variables (list-ref new other))
                               (outline-variables outline))
                       other))))
             (numbered old)))))

(define (positions-of wanted variables)
  (map (lambda (variable)
         (+ 1 (list-index (lambda (other) (equal? other variable)) variables)))
       wanted))

;;; Defining sites.

(define sites (make-hash-table))        ;owner → a list

(define (changing-site! site index outlines maker)
  (let ((old (list (site-index site) (site-outlines site) (site-maker site))))
    (define (set-all! index outlines maker)
      (set-site-index! site index)
      (set-site-outlines! site outlines)
      (set-site-maker! site maker)
      (set-site-interpreted! site (not (compiled-environment (maker (vector site))))))
    (undo-if-load-fails (lambda () (when (third old) (apply set-all! old))))
    (set-all! index outlines maker)
    site))

(define (link-sites! old new matches)
  (for-each (lambda (site other)
              (let ((next (and other (list-ref new other))))
                (when (and next (not (eq? next site)) (not (site-successor site)))
                  (undo-if-load-fails (lambda () (set-site-successor! site #f)))
                  (set-site-successor! site (cons next (positions-of (site-variables next)
                                                                     (site-variables
                                                                      site)))))))
            old matches))

(define (outlines-of sites)
  (if (null? sites) '() (site-outlines (car sites))))

(define (succeed-owner! old-owner new-owner)
  "Have the closures of OLD-OWNER follow the sites of NEW-OWNER, as for a redefinition."
  (let ((old (hash-ref sites old-owner '()))
        (new (hash-ref sites new-owner '())))
    (link-sites! old new (match-outlines (outlines-of old) (outlines-of new)))))

(define %owners (make-fluid #f))        ;a variable with those defined lately, or #f

(define (watch-owners)
  "Return a thunk that gives the owners whose sites this thread has defined meanwhile."
  (let ((owners (make-variable '())))
    (fluid-set! %owners owners)
    (lambda ()
      (fluid-set! %owners #f)
      (variable-ref owners))))

(define (define-sites! owner outlines cells . makers)
  "Give OWNER the sites with OUTLINES and MAKERS, and put each in the car of its cell, which
is a literal of the code."
  (let* ((old (hash-ref sites owner '()))
         (old-outlines (outlines-of old))
         (matches (match-outlines old-outlines outlines)))
    (define (site-for outline index maker)
      (changing-site! (or (any (lambda (site old-outline other)
                                 (and (eqv? other index) (equal? old-outline outline)
                                      (not (site-successor site)) site))
                               old old-outlines matches)
                          (make-site #f owner #f #f #f #f #f))
                      index outlines maker))
    (let ((new (map site-for outlines (iota (length outlines)) makers)))
      (link-sites! old new matches)
      (and=> (fluid-ref %owners)
             (lambda (owners) (variable-set! owners (cons owner (variable-ref owners)))))
      (undo-if-load-fails (lambda () (hash-set! sites owner old)))
      (hash-set! sites owner new)
      (for-each %fill-cell! cells new))))

;;; Closures.

(define (environment? object)
  (and (vector? object) (> (vector-length object) 0) (site? (vector-ref object 0))))

(define (compiled-environment procedure)
  (let ((captured (%only-free-variable procedure)))
    (and (environment? captured) captured)))

;; The interpreter's closures are of another build.
(define interpreted (make-weak-key-hash-table))

(define (environment-of object)
  (and (procedure? object)
       (or (compiled-environment object) (hashq-ref interpreted object))))

(define (instantiate site environment)
  (vector-set! environment 0 site)
  (let ((closure ((site-maker site) environment)))
    (when (site-interpreted? site)
      (hashq-set! interpreted closure environment))
    closure))

(define (closure-of site environment)
  (cond (environment (instantiate site environment))
        ((site-only-closure site))
        (else (set-site-only-closure! site (instantiate site (vector site)))
              (site-only-closure site))))

(define (make-closure cell environment)
  "Return a closure of the site in CELL.  ENVIRONMENT lacks only the site, or is #f if that
captures nothing."
  (closure-of (car cell) environment))

(define (latest environment)
  "Return ENVIRONMENT as the last successor of its site would have it."
  (match (site-successor (vector-ref environment 0))
    (#f environment)
    ((site . positions)
     (latest (apply vector site (map (lambda (position) (vector-ref environment position))
                                     positions))))))

(define (successor-of environment)
  "Return the procedure that a closure with ENVIRONMENT now stands for."
  (let ((environment (latest environment)))
    ((site-maker (vector-ref environment 0)) environment)))

(define (closure? object)
  (->bool (environment-of object)))

(define (closure-site closure)
  "Return the site of CLOSURE as plain data: its owner, its index and the owner's outlines."
  (let ((site (vector-ref (latest (environment-of closure)) 0)))
    (list (site-owner site) (site-index site) (site-outlines site))))

(define (closure-variables closure)
  "Return an alist from the variables that CLOSURE has captured to their values or boxes."
  (match (vector->list (latest (environment-of closure)))
    ((site . values) (map cons (site-variables site) values))))

(define (make-blank-closure owner index outlines)
  "Return a closure of what that site is today, with nothing captured yet; or #f."
  (let* ((all (hash-ref sites owner '()))
         (other (and (pair? all)
                     (list-ref (match-outlines outlines (site-outlines (car all))) index))))
    (and other
         (let* ((site (list-ref all other))
                (count (length (site-variables site))))
           (closure-of site (and (> count 0) (make-vector (+ count 1) #f)))))))

(define (fill-closure! closure variables)
  "Give the blank CLOSURE its VARIABLES, an alist."
  (let ((environment (environment-of closure)))
    (fold (lambda (variable position)
            (vector-set! environment position (assoc-ref variables variable))
            (+ position 1))
          1 (site-variables (vector-ref environment 0)))))
