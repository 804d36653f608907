;;; The `watch' forms in the game's code, and the record of each.
;;;
;;; A system's body is expanded and compiled more than once, so a `watch' form holds
;;; nothing but a constant that follows from its source: its site.  Compiling finds the
;;; sites in each top-level definition, which owns them until it is replaced.

(define-module (reprise internal load watch-sites)
  #:use-module (ice-9 match)
  #:autoload (ice-9 pretty-print) (truncated-print)
  #:use-module (language tree-il)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal definitions references)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-9 gnu)
  #:export (make-site
            site->watch
            all-watches
            watch?
            watch-key
            watch-place
            watch-code
            watch-module
            watch-owner
            watch-history
            set-watch-history!
            watch-followed
            set-watch-followed!
            site-owners
            register-sites!
            watches-restorer))

(define (make-site source expression)
  "Return the site of a watch of the datum EXPRESSION at SOURCE."
  (let* ((place (or (source->place source) (make-place "<unknown>" 1 0)))
         (facts (list (place-file place) (place-line place) (place-column place)
                      (call-with-output-string
                        (lambda (port)
                          (truncated-print expression #:port port #:width 200))))))
    (cons (string->symbol (object->string facts)) facts)))

(define-record-type <watch>
  (make-watch key place code module owner trace followed)
  watch?
  (key watch-key)                       ;a symbol
  (place watch-place)
  (code watch-code)                     ;its expression, as text
  (module watch-module)                 ;and name of the definition that it is in, or #f
  (owner watch-owner)
  (trace watch-history set-watch-history!) ;#f until it has run
  (followed watch-followed set-watch-followed!)) ;the selected entity and its trace, or #f

(set-record-type-printer! <watch>
  (lambda (watch port)
    (simple-format port "#<watch ~a at ~a>"
                   (watch-code watch) (place->string (watch-place watch)))))

;;; The sites of each definition.

;; An owner is plain data, as the cache keeps it.
(define (make-owner module name sites) (list module name sites))
(define owner-module first)             ;a module's name
(define owner-name second)
(define owner-sites third)

(define (sites-in tree)
  (tree-il-fold (lambda (tree sites)
                  (match tree
                    (($ <call> _ ($ <module-ref> _ ('reprise 'internal 'debug 'watch))
                        (($ <const> _ site) . _))
                     (cons site sites))
                    (_ sites)))
                (lambda (tree sites) sites)
                '() tree))

(define (site-owners tree)
  "Return an owner for each top-level definition in TREE, with or without watches."
  (map-definitions (lambda (module name value) (make-owner module name (sites-in value)))
                   tree))

;;; The index of watches.  It is replaced whole, so that a failed load can put it back.

(define-record-type <index>
  (make-index owners unowned table sorted)
  index?
  (owners index-owners)
  (unowned index-unowned)               ;sites that ran in no definition, the latest first
  (table index-table)                   ;key → watch
  (sorted index-sorted))

(define index (make-index '() '() (make-hash-table) '()))
(define most-unowned 64)

(define (watch<? a b)
  (match (map watch-place (list a b))
    ((a b) (cond ((not (string=? (place-file a) (place-file b)))
                  (string<? (place-file a) (place-file b)))
                 ((not (= (place-line a) (place-line b))) (< (place-line a) (place-line b)))
                 (else (< (place-column a) (place-column b)))))))

(define (reindex! owners unowned)
  "Make the watches those of OWNERS and UNOWNED.  Those that stay keep their past values."
  (define table (make-hash-table))
  (define (add! site module name)
    (match site
      ((key file line column code)
       (hashq-set! table key
                   (match (hashq-ref (index-table index) key)
                     ((? watch? (? (lambda (old) (eq? (watch-owner old) name))) watch)
                      watch)
                     (_ (make-watch key (make-place file line column) code module name
                                    #f #f)))))))
  (for-each (lambda (site) (add! site #f #f)) unowned)
  (for-each (match-lambda
              ((module name sites)
               (for-each (lambda (site) (add! site module name)) sites)))
            owners)
  (set! index (make-index owners unowned table
                          (sort (hash-map->list (lambda (_ watch) watch) table) watch<?))))

(define (register-sites! owners file)
  "Let OWNERS replace those of the same definitions.  If they are those of the whole of a
FILE, and that is not #f, let them replace all that it had."
  (define (in-file? site)
    (equal? (second site) file))
  (define (replaced? old)
    (or (any in-file? (owner-sites old))
        (any (lambda (owner)
               (and (eq? (owner-name owner) (owner-name old))
                    (equal? (owner-module owner) (owner-module old))))
             owners)))
  (when (or file (pair? owners))
    (reindex! (append (filter (compose pair? owner-sites) owners)
                      (remove replaced? (index-owners index)))
              (remove in-file? (index-unowned index)))))

(define (watches-restorer)
  "Return a thunk that makes the watches those that there are now."
  (let ((old index))
    (lambda () (set! index old))))

(define (site->watch site)
  (define (find-it) (hashq-ref (index-table index) (car site)))
  (or (find-it)
      (let ((unowned (index-unowned index)))
        (reindex! (index-owners index)
                  (cons site (take unowned (min (length unowned) (- most-unowned 1)))))
        (find-it))))

(define (all-watches)
  "Return the watches in the order of their source, as the same list until they change."
  (define (defined? owner)
    (module-local-variable (resolve-module (owner-module owner) #f) (owner-name owner)))
  (unless (every defined? (index-owners index))
    (reindex! (filter defined? (index-owners index)) (index-unowned index)))
  (index-sorted index))
