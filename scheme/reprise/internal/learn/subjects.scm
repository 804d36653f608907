;;; Subjects: the sets of entities that an invariant can be about, each with the simplest
;;; terms that choose it.

(define-module (reprise internal learn subjects)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal learn evidence)
  #:use-module (reprise internal learn invariants)
  #:use-module (reprise internal learn owners)
  #:use-module (srfi srfi-1)
  #:export (subject-terms
            subject-passing?
            widest-subject
            subject-finder
            unimplied))

(define-record-type <subject>
  (make-subject terms archetypes passing?)
  subject?
  (terms subject-terms)
  (archetypes subject-archetypes)       ;an integer, with a bit for each
  (passing? subject-passing?))          ;chosen by a component that entities gain and lose

(define (subject-includes? a b)
  (zero? (logand (lognot (subject-archetypes a)) (subject-archetypes b))))

(define (covered? subject subjects)
  "Return true if each entity of SUBJECT is, for all its life, in a narrower one of
SUBJECTS."
  (= (subject-archetypes subject)
     (apply logior
            (filter-map (lambda (other)
                          (and (not (eq? other subject)) (subject-includes? subject other)
                               (not (subject-passing? other))
                               (subject-archetypes other)))
                        subjects))))

(define widest-subject (make-subject '() -1 #f))

(define (subject-finder evidence)
  "Return a procedure that gives the subjects that have an owner, the widest first.  Leave
out those that only gather others, unless that is all that have an owner of the game's own."
  (define archetypes (archetypes-of evidence '(rows)))
  (define (bits terms)
    (fold (lambda (archetype bits) (+ (* 2 bits) (if ((matching terms) archetype) 1 0)))
          0 archetypes))
  (define components
    ;; One that fewer archetypes have says more of what an entity is.
    (stable-sort (own-names 'component)
                 (lambda (a b) (< (logcount (bits (list a))) (logcount (bits (list b)))))))
  (define passing
    (filter (lambda (component)
              (any (lambda (archetype)
                     (and (memq component archetype)
                          (member (delq component archetype) archetypes)))
                   archetypes))
            components))
  (define (subject terms)
    (make-subject terms (bits terms) (any (lambda (term) (memq term passing)) terms)))
  (define kinds (map subject (cons '() (map list components))))
  (lambda (owner)
    (define its (bits (list owner)))
    (define seen (make-hash-table))
    (define (with-owner subject)
      (let ((both (logand its (subject-archetypes subject))))
        (and (positive? both) (not (hashv-ref seen both))
             (hashv-set! seen both (make-subject (subject-terms subject) both
                                                 (or (subject-passing? subject)
                                                     (memq owner passing)))))))
    (define (whole? subject) (and (null? (subject-terms subject)) (games-own? owner)))
    (define (without-each kind)
      (map (lambda (lost) (subject `(,@(subject-terms kind) (not ,lost)))) passing))
    (let* ((all (filter-map with-owner kinds))
           (kept (filter (lambda (kind) (or (whole? kind) (not (covered? kind all)))) all)))
      (stable-sort (append kept
                           (filter-map with-owner
                                       (append-map without-each
                                                   (remove subject-passing? kept))))
                   (lambda (a b)
                     (> (logcount (subject-archetypes a))
                        (logcount (subject-archetypes b))))))))

(define (unimplied subjects find implies?)
  "Return a pair of each of SUBJECTS and of what FIND returns for it, unless that is #f, or
what a wider subject has IMPLIES? it."
  (reverse
   (fold (lambda (subject kept)
           (let ((found (find subject)))
             (if (and found
                      (not (any (lambda (wider)
                                  (and (subject-includes? (car wider) subject)
                                       (implies? (cdr wider) found)))
                                kept)))
                 (acons subject found kept)
                 kept)))
         '() subjects)))
