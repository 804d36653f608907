;;; The `watch' forms in the game's code, and the record of each.
;;;
;;; A system's body is expanded and compiled more than once, so a `watch' form holds
;;; nothing but a constant that follows from its source: its site.  Compiling finds the
;;; sites in each top-level definition, which owns them until it is replaced.  A save
;;; may move a watch without compiling it again, and another may then get the same site.

(define-module (reprise internal load watch-sites)
  #:use-module (ice-9 match)
  #:autoload (ice-9 pretty-print) (truncated-print)
  #:use-module (language tree-il)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions references)
  #:use-module (srfi srfi-1)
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
            sites-in
            site-owners
            register-sites!
            forget-sites!
            watches-restorer))

(define (make-site source expression)
  "Return the site of a watch of the datum EXPRESSION at SOURCE."
  (let* ((place (or (source->place source) (make-place "<unknown>" 1 0)))
         (facts (list (place-file place) (place-line place) (place-column place)
                      (call-with-output-string
                        (lambda (port)
                          (truncated-print expression #:port port #:width 200))))))
    (cons (string->symbol (object->string facts)) facts)))

(define (site-place site)
  "Return the place of SITE, which is new or is a constant of compiled code."
  (match site
    ((_ file line column _) (source->place (vector file (- line 1) column)))))

(define (locate site)
  (cons (site-place site) site))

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
  (owners index-owners)                 ;in these two, each site comes after its place
  (unowned index-unowned)               ;sites that ran in no definition, the latest first
  (table index-table)                   ;a site's key → its watches
  (sorted index-sorted))

(define index (make-index '() '() (make-hash-table) '()))
(define most-unowned 64)

(define (watch<? a b)
  (match (map watch-place (list a b))
    ((a b) (cond ((not (string=? (place-file a) (place-file b)))
                  (string<? (place-file a) (place-file b)))
                 ((not (= (place-line a) (place-line b))) (< (place-line a) (place-line b)))
                 (else (< (place-column a) (place-column b)))))))

(define (spot place code)
  "Return a string that tells the watch of CODE at PLACE from all others."
  (simple-format #f "~a:~a ~a" (place->string place) (place-column place) code))

(define (watch-spot watch)
  (spot (watch-place watch) (watch-code watch)))

(define (reindex! owners unowned)
  "Make the watches those of OWNERS and UNOWNED.  Those that stay keep their past values."
  (define old (make-hash-table))        ;these two are by spot
  (define new (make-hash-table))
  (define table (make-hash-table))
  (define (watch-for place code module name)
    (let ((watch (hash-ref old (spot place code))))
      (if (and watch (eq? (watch-owner watch) name))
          watch
          (make-watch (gensym "watch") place code module name #f #f))))
  (define (add! located module name)
    (match located
      ((place key _ _ _ code)
       (let* ((id (spot place code))
              (watch (or (hash-ref new id)
                         (hash-set! new id (watch-for place code module name)))))
         (hashq-set! table key (lset-adjoin eq? (hashq-ref table key '()) watch))))))
  (for-each (lambda (watch) (hash-set! old (watch-spot watch) watch))
            (index-sorted index))
  (for-each (match-lambda
              ((module name sites)
               (for-each (lambda (site) (add! site module name)) sites)))
            owners)
  (for-each (lambda (site) (add! site #f #f)) unowned)
  (set! index (make-index owners unowned table
                          (sort (hash-map->list (lambda (_ watch) watch) new) watch<?))))

(define (register-sites! owners file)
  "Let OWNERS replace those of the same definitions.  If they are those of the whole of a
FILE, and that is not #f, let them replace all that it had."
  (define (in-file? located)
    (equal? (place-file (car located)) file))
  (define (replaced? old)
    (or (any in-file? (owner-sites old))
        (any (lambda (owner)
               (and (eq? (owner-name owner) (owner-name old))
                    (equal? (owner-module owner) (owner-module old))))
             owners)))
  (when (or file (pair? owners))
    (reindex! (append (filter-map (match-lambda
                                    ((_ _ ()) #f)
                                    ((module name sites)
                                     (make-owner module name (map locate sites))))
                                  owners)
                      (remove replaced? (index-owners index)))
              (remove in-file? (index-unowned index)))))

(define (forget-sites! sites)
  "Drop the watches of those of SITES that are in no definition, and sort the rest again."
  (reindex! (index-owners index)
            (remove (lambda (located) (assq (second located) sites))
                    (index-unowned index))))

(define (watches-restorer)
  "Return a thunk that makes the watches those that there are now."
  (let ((old index))
    (lambda () (set! index old))))

(define (site->watch site)
  (define (find-it)
    (match (hashq-ref (index-table index) (car site) '())
      ((watch) watch)
      (watches (let ((wanted (spot (site-place site) (last site))))
                 (find (lambda (watch) (string=? (watch-spot watch) wanted)) watches)))))
  (or (find-it)
      (let ((unowned (index-unowned index)))
        (reindex! (index-owners index)
                  (cons (locate site)
                        (take unowned (min (length unowned) (- most-unowned 1)))))
        (find-it))))

(define (all-watches)
  "Return the watches in the order of their source, as the same list until they change."
  (define (defined? owner)
    (module-local-variable (resolve-module (owner-module owner) #f) (owner-name owner)))
  (unless (every defined? (index-owners index))
    (reindex! (filter defined? (index-owners index)) (index-unowned index)))
  (index-sorted index))
