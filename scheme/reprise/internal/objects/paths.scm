;;; Paths: how an object is reached from a variable or a field.  Addresses mean nothing to
;;; another process or another run, so that is how they are told which object is meant.
;;;
;;; An index has an entry for each object that some roots lead to.  The code's index is of
;;; the objects that loading has made, as they are before any play.

(define-module (reprise internal objects paths)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal objects kinds)
  #:use-module (reprise internal objects patches)
  #:use-module (reprise internal objects tables)
  #:use-module (reprise internal tracking variables)
  #:use-module (srfi srfi-1)
  #:export (entry-object
            entry-parent
            entry-edge
            entry-shape
            entry-contents
            entry-code?
            entry-root
            make-index
            index-entries
            index-ref
            index-add!
            member-so-far
            for-each-link
            code-index
            code-index-updates
            set-stale!
            forget-code-index!
            changed-entries
            differs-from-code?))

(define-record-type <entry>
  (make-entry number object parent edge shape contents code?)
  entry?
  (number entry-number)                 ;greater in those that were added later
  (object entry-object)
  (parent entry-parent)                 ;an entry, or #f for a root
  (edge entry-edge)                     ;plain data: see `for-each-link'; or the root's name
  (shape entry-shape)
  (contents entry-contents set-entry-contents!) ;as they were when it was indexed
  (code? entry-code?))

(define (entry-root entry)
  (if (entry-parent entry) (entry-root (entry-parent entry)) entry))

(define-record-type <index>
  (%make-index code? table entries size)
  index?
  (code? index-code?)
  (table index-table)
  (entries index-entries set-index-entries!) ;the latest first
  (size index-size set-index-size!))

(define* (make-index #:key code?)
  (%make-index code? (make-hash-table) '() 0))

(define (index-ref index object)
  (hashq-ref (index-table index) object))

(define (member-so-far index)
  "Return a predicate for the objects that INDEX has now, whatever is added later."
  (let ((size (index-size index)))
    (lambda (object)
      (and=> (index-ref index object) (lambda (entry) (< (entry-number entry) size))))))

(define (for-each-link visit shape contents)
  "Call VISIT on an edge and an object, for each object in CONTENTS.  The edge is a list of
the slot's key, or where that will not do, (key POSITION) or (value POSITION)."
  (when (pair? contents)
    (let ((table? (eq? (car shape) 'table)))
      (fold (lambda (slot position)
              (match slot
                ((key . value)
                 (when (and table? (not (scalar? key)))
                   (visit (list 'key position) key))
                 (unless (scalar? value)
                   (visit (if (or (not table?) (%plain? key))
                              (list key)
                              (list 'value position))
                          value))))
              (+ position 1))
            0 contents))))

(define* (index-add! index object parent edge #:key (limit +inf.0) (skip? (const #f)))
  "Add to INDEX what OBJECT leads to, which is at EDGE from PARENT, but for what is SKIP?.
Throw `too-many-objects' if that comes to more than LIMIT parts."
  (define waiting '())
  (define (add! object parent edge)
    (unless (or (index-ref index object) (skip? object))
      (let* ((shape (object-shape object))
             (contents (if shape (object-contents object shape) '()))
             (entry (make-entry (index-size index) object parent edge shape contents
                                (index-code? index))))
        (for-each (lambda (part) (hashq-set! (index-table index) part entry))
                  (match shape
                    (('table . _) (cons object (inner-tables object)))
                    (_ (list object))))
        (set-index-entries! index (cons entry (index-entries index)))
        (set-index-size! index
                         (+ (index-size index) (if (pair? contents) (length contents) 1)))
        (when (> (index-size index) limit)
          (throw 'too-many-objects))
        (set! waiting (cons entry waiting)))))
  (unless (scalar? object)
    (add! object parent edge))
  (while (pair? waiting)
    (let ((entries (reverse! waiting)))
      (set! waiting '())
      (for-each (lambda (entry)
                  (for-each-link (lambda (edge child) (add! child entry edge))
                                 (entry-shape entry) (entry-contents entry)))
                entries))))

;;; The code's index.  It is made again after a file is loaded, and otherwise kept up: the
;;; write barrier notes in `%stale' which of its objects have been changed as code.  That
;;; leaves entries for what they held before, so one that has doubled is made again too.

(define-record-type <cache>
  (make-cache index first-size definitions passed updates)
  cache?
  (updates cached-updates set-cached-updates!) ;a count
  (index cached-index set-cached-index!) ;or #f
  (first-size cached-first-size set-cached-first-size!)
  (definitions cached-definitions set-cached-definitions!) ;their count, when it was updated
  (passed cached-passed set-cached-passed!)) ;the greatest limit that it is known to pass

(define cache (make-cache #f 0 #f -1 0))

(define (code-index-updates)
  "Return a number that changes whenever the code's index does."
  (cached-updates cache))

(define (set-stale! object stale?)
  "Say whether OBJECT may differ from what the code's index has of it."
  (if (and stale? (cached-index cache) (index-ref (cached-index cache) object))
      (hashq-set! %stale object #t)
      (hashq-remove! %stale object)))

(define (set-index! index)
  (set-cached-index! cache index)
  (set-cached-updates! cache (+ (cached-updates cache) 1))
  (variable-set! %indexed (and=> index index-table))
  (hash-clear! %stale))

(define (forget-code-index!)
  (set-index! #f)
  (set-cached-passed! cache -1))

(define (update! index stale limit)
  (define (refresh! entry)
    (let ((contents (object-contents (entry-object entry) (entry-shape entry))))
      (set-entry-contents! entry contents)
      (for-each-link (lambda (edge child) (index-add! index child entry edge #:limit limit))
                     (entry-shape entry) contents)))
  (for-each (lambda (global)
              (match (index-ref index (global-variable global))
                (#f (index-add! index (global-variable global) #f (global-key global)
                                #:limit limit))
                (entry (unless (eq? (assq-ref (entry-contents entry) 'value)
                                    (initial-value (entry-object entry)))
                         (refresh! entry)))))
            (user-variables))
  (for-each refresh! (filter entry-shape (map (lambda (it) (index-ref index it)) stale))))

(define (doubled? index)
  (> (index-size index) (* 2 (cached-first-size cache))))

(define* (code-index #:optional (limit +inf.0))
  "Return the code's index, or throw `too-many-objects' if it has more than LIMIT parts."
  (when (and=> (cached-index cache) doubled?)
    (set-index! #f))
  (let* ((new? (not (cached-index cache)))
         (index (if new? (make-index #:code? #t) (cached-index cache)))
         (stale (hash-map->list (lambda (object _) object) %stale)))
    (when (or (>= (cached-passed cache) limit) (> (index-size index) limit))
      (throw 'too-many-objects))
    (when (or new? (pair? stale) (not (eqv? (cached-definitions cache) (definition-count))))
      (set-index! #f)
      (set-cached-passed! cache (if (finite? limit) limit -1))
      (call-in-initial-world (lambda () (update! index stale limit)))
      (set-cached-passed! cache -1)
      (set-cached-definitions! cache (definition-count))
      (when new?
        (set-cached-first-size! cache (index-size index)))
      (set-index! index))
    index))

(define (changed-entries index)
  "Return the entries of INDEX whose objects are the world's by a change, in order."
  (define (changed? entry)
    (and (entry-shape entry) (object-changed? (entry-object entry))))
  (fold (lambda (entry found)
          (if (and (changed? entry) (not (and (pair? found) (eq? entry (car found)))))
              (cons entry found)
              found))
        '()
        (if (< (index-size index) (* 4 (%region-count)))
            (index-entries index)
            (sort! (filter-map (lambda (object) (index-ref index object))
                               (%changed-objects))
                   (lambda (a b) (> (entry-number a) (entry-number b)))))))

(define (differs-from-code? entry)
  "Return true if the object of ENTRY, of the code's index, is not as a restart leaves it."
  (let ((object (entry-object entry)))
    (and (entry-shape entry)
         (object-changed? object)
         (not (same-contents? (entry-contents entry)
                              (object-contents object (entry-shape entry)))))))
