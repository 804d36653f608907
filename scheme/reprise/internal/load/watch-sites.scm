;;; Which watches there are.
;;;
;;; A system's body is expanded and compiled more than once, so a `watch' form holds
;;; nothing but a constant that follows from its source: its site.  Compiling finds the
;;; sites in each top-level definition, which claims them until it is replaced.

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
            watch-trace
            set-watch-trace!
            watch-followed
            set-watch-followed!
            claims-in
            stake-claims!
            claims-restorer))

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
  (trace watch-trace set-watch-trace!)  ;#f until it has run
  (followed watch-followed set-watch-followed!)) ;the selected entity and its trace, or #f

(set-record-type-printer! <watch>
  (lambda (watch port)
    (simple-format port "#<watch ~a at ~a>"
                   (watch-code watch) (place->string (watch-place watch)))))

;;; Claims.

;; A claim is plain data, as the cache keeps it.
(define (make-claim module name sites) (list module name sites))
(define claim-module first)             ;a module's name
(define claim-name second)
(define claim-sites third)

(define (sites-in tree)
  (tree-il-fold (lambda (tree sites)
                  (match tree
                    (($ <call> _ ($ <module-ref> _ ('reprise 'internal 'debug 'watch))
                        (($ <const> _ site) . _))
                     (cons site sites))
                    (_ sites)))
                (lambda (tree sites) sites)
                '() tree))

(define (claims-in tree)
  "Return a claim for each top-level definition in TREE, with or without watches."
  (map-definitions (lambda (module name value) (make-claim module name (sites-in value)))
                   tree))

(define claims '())
(define strays '())                     ;sites that ran unclaimed, the latest first
(define most-strays 64)
(define table (make-hash-table))        ;key → watch
(define sorted '())

(define (watch<? a b)
  (match (map watch-place (list a b))
    ((a b) (cond ((not (string=? (place-file a) (place-file b)))
                  (string<? (place-file a) (place-file b)))
                 ((not (= (place-line a) (place-line b))) (< (place-line a) (place-line b)))
                 (else (< (place-column a) (place-column b)))))))

(define (settle! new-claims new-strays)
  "Make the watches those of NEW-CLAIMS and NEW-STRAYS.  Those that stay keep their past."
  (define new-table (make-hash-table))
  (define (add! site module name)
    (match site
      ((key file line column code)
       (hashq-set! new-table key
                   (match (hashq-ref table key)
                     ((? watch? (? (lambda (old) (eq? (watch-owner old) name))) watch)
                      watch)
                     (_ (make-watch key (make-place file line column) code module name
                                    #f #f)))))))
  (for-each (lambda (site) (add! site #f #f)) new-strays)
  (for-each (match-lambda
              ((module name sites)
               (for-each (lambda (site) (add! site module name)) sites)))
            new-claims)
  (set! claims new-claims)
  (set! strays new-strays)
  (set! table new-table)
  (set! sorted (sort (hash-map->list (lambda (_ watch) watch) table) watch<?)))

(define (stake-claims! new file)
  "Let the claims NEW replace those of the same definitions.  If they are those of the whole
of a FILE, and that is not #f, let them replace all that it had."
  (define (in-file? site)
    (equal? (second site) file))
  (define (replaced? old)
    (or (any in-file? (claim-sites old))
        (any (lambda (claim)
               (and (eq? (claim-name claim) (claim-name old))
                    (equal? (claim-module claim) (claim-module old))))
             new)))
  (when (or file (pair? new))
    (settle! (append (filter (compose pair? claim-sites) new) (remove replaced? claims))
             (remove in-file? strays))))

(define (claims-restorer)
  "Return a thunk that makes the watches those that there are now."
  (let ((old-claims claims) (old-strays strays) (old-table table))
    (lambda ()
      (set! table old-table)
      (settle! old-claims old-strays))))

(define (site->watch site)
  (or (hashq-ref table (car site))
      (begin
        (settle! claims (cons site (take strays (min (length strays) (- most-strays 1)))))
        (hashq-ref table (car site)))))

(define (all-watches)
  "Return the watches in the order of their source, as the same list until they change."
  (define (standing? claim)
    (module-local-variable (resolve-module (claim-module claim) #f) (claim-name claim)))
  (unless (every standing? claims)
    (settle! (filter standing? claims) strays))
  sorted)
