;;; An LDtk project: its definitions, and finding its levels, which may be in several worlds
;;; and in files of their own.  Those are read only when they are needed.

(define-module (reprise internal ldtk projects)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base spelling)
  #:use-module (reprise internal ldtk names)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal tiled files)
  #:use-module (reprise internal tiled nodes)
  #:use-module (srfi srfi-1)
  #:export (uid
            coordinate
            array-of
            numbers
            call-with-project
            project-files
            project-definitions
            project-definition
            find-listing
            listing-with-iid
            listing-name
            listing-level
            listing-entity-names))

(define uid (whole 0 (ash 1 31)))
(define coordinate (whole -1000000000 1000000000))

(define (array-of type)
  "Return the value type for an array of values of TYPE, which come as a list."
  (lambda (value refuse)
    (if (vector? value)
        (map (lambda (item) (type item refuse)) (vector->list value))
        (refuse "an array"))))

(define (numbers count type)
  (lambda (value refuse)
    (if (and (vector? value) (= (vector-length value) count))
        ((array-of type) value refuse)
        (refuse (simple-format #f "an array of ~a numbers" count)))))

;; A level, as the project lists it.
(define-record-type <listing>
  (make-listing name aliases summary level entity-names)
  listing?
  (name listing-name)                   ;as `load-level!' takes it
  (aliases listing-aliases)             ;what may follow the #, the shortest first
  (summary listing-summary)             ;its node in the project's own file
  (level listing-level-promise)
  (entity-names listing-entity-names-promise))

(define (listing-level listing)
  "Return the whole node of LISTING's level."
  (force (listing-level-promise listing)))

(define (listing-entity-names listing)
  (force (listing-entity-names-promise listing)))

(define (whole-level summary)
  (match (and (not (get summary "layerInstances" nodes))
              (need summary "externalRelPath" file-name))
    (#f summary)
    (file (let ((level (read-document file)))
            (within ("~a" (basename file))
              (need level "layerInstances" nodes)
              level)))))

(define (read-listings root file)
  (define worlds (match (get root "worlds" nodes '()) (() (list root)) (worlds worlds)))
  (define counts (make-hash-table))
  (define (levels-of world) (get world "levels" nodes '()))
  (define (own-name summary) (need summary "identifier" text))
  (define (listing world summary)
    (let* ((own (own-name summary))
           (full (string-append (get world "identifier" text "World") ":" own))
           (aliases (if (= (hash-ref counts own) 1) (list own full) (list full)))
           (level (delay (whole-level summary))))
      (make-listing (string-append (portable-file file) "#" (car aliases)) aliases summary
                    level (delay (entity-names (force level))))))
  (for-each (lambda (name) (hash-set! counts name (+ (hash-ref counts name 0) 1)))
            (map own-name (append-map levels-of worlds)))
  (append-map (lambda (world)
                (map (lambda (summary) (listing world summary)) (levels-of world)))
              worlds))

(define-record-type <project>
  (make-project definitions listings)
  project?
  (definitions project-definitions-node)
  (listings project-listings))

(define (check-version root)
  (match (get root "jsonVersion" text)
    (#f (fail-here "this is not an LDtk project"))
    (version (unless (string-prefix? "1." version)
               (fail-here "this is from LDtk ~a; save it with a version 1 of LDtk"
                          version)))))

(define (call-with-project file proceed)
  "Call PROCEED on the project in FILE, within a `call-with-reading'."
  (let ((root (read-document file)))
    (call-in-file file
                  (lambda ()
                    (check-version root)
                    (proceed (make-project (need root "defs" node)
                                           (read-listings root file)))))))

(define (project-definitions project kind)
  "Return the nodes of PROJECT's definitions of KIND, such as \"layers\"."
  (get (project-definitions-node project) kind nodes '()))

(define (project-definition project kind number)
  (or (find (lambda (definition) (eqv? (assoc-ref definition "uid") number))
            (project-definitions project kind))
      (fail-here "none of the project's ~a has the uid ~a" kind number)))

(define (project-files project)
  "Return the files that PROJECT names for its levels and pictures."
  (define (files key owners)
    (filter-map (lambda (owner) (get owner key file-name)) owners))
  (let ((summaries (map listing-summary (project-listings project))))
    (append (files "externalRelPath" summaries) (files "bgRelPath" summaries)
            (files "relPath" (project-definitions project "tilesets")))))

(define (find-listing project alias)
  "Return the listing of PROJECT's level ALIAS, or if that is #f, of its first."
  (define listings (project-listings project))
  (define names (map (compose car listing-aliases) listings))
  (cond ((null? listings) (fail-here "it has no levels"))
        ((not alias) (car listings))
        ((find (lambda (listing) (member alias (listing-aliases listing))) listings))
        ((find (lambda (name) (string-suffix? (string-append ":" alias) name)) names)
         => (lambda (name)
              (fail-here "several worlds have a level `~a'; name one, as in `~a'"
                         alias name)))
        (else (fail-here "it has no level `~a'~a" alias
                         (suggestion (string->symbol alias) (map string->symbol names))))))

(define (listing-with-iid project iid)
  (find (lambda (listing) (equal? (assoc-ref (listing-summary listing) "iid") iid))
        (project-listings project)))
