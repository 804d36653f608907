;;; Levels in recordings.  A level is like code: a replay that enters one finds it as it is
;;; today.  But the edits that were made while recording, or were unsaved then, happened at
;;; their ticks.  So the recording of such play has these items:
;;;
;;;   (level FILE ENTRIES)        what play finds when it enters the level, from here on
;;;   (level-seen FILE ENTRIES)   another state that the level or its file was in
;;;
;;; An entry of today's level takes effect in the replay only if it is in none of those.

(define-module (reprise internal replay recorded-levels)
  #:use-module (ice-9 match)
  #:use-module (reprise internal level entries)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal replay recording)
  #:use-module (srfi srfi-1)
  #:export (level-seen-items
            level-entry-items
            prune-level-items
            level-as-recorded))

(define (name-of level)
  (portable-file (level-file level)))

(define (level-seen-items)
  "Return the items for the states that the open levels are in now."
  (append-map (lambda (level)
                `((level-seen ,(name-of level) ,(level-saved level))
                  (level-seen ,(name-of level) ,(level-written level))))
              (open-levels)))

(define (level-entry-items level entries)
  "Return the items for entering LEVEL, and finding ENTRIES."
  `((level-seen ,(name-of level) ,(level-saved level))
    (level ,(name-of level) ,entries)))

(define (prune-level-items items)
  "Return ITEMS less those about a level that is never entered, or never changes; and those
that say nothing new."
  (define states (make-hash-table))     ;file → its distinct entries
  (define entered (make-hash-table))    ;file → the entries last found
  (define (new-state! file entries)
    (let ((known (hash-ref states file '())))
      (and (not (member entries known))
           (hash-set! states file (cons entries known)))))
  (define news?
    (match-lambda
      (('level-seen file entries) (new-state! file entries))
      (('level file entries)
       (new-state! file entries)
       (and (not (equal? entries (hash-ref entered file)))
            (hash-set! entered file entries)))
      (_ #t)))
  (define needed?
    (match-lambda
      ((and (? level-item?) (_ file _))
       (and (hash-ref entered file) (pair? (cdr (hash-ref states file)))))
      (_ #t)))
  (filter needed?
          (reverse (fold (lambda (item kept) (if (news? item) (cons item kept) kept))
                         '() items))))

(define (level-as-recorded level items position)
  "Return the entries that a replay finds in LEVEL, at POSITION.  ITEMS is an alist from
positions to the recording's items about levels."
  (define its
    (filter (match-lambda ((_ _ file _) (equal? file (name-of level)))) items))
  (define states
    (map (compose entries->table update-entries fourth) its))
  (define later?
    (match-lambda
      ((key _ specs)
       (not (any (lambda (state) (equal? (hash-ref state key) specs)) states)))))
  (define entered?
    (match-lambda ((index kind . _) (and (eq? kind 'level) (<= index position)))))
  (match (find entered? (reverse its))
    (#f (level-written level))
    ((_ _ _ (= update-entries then))
     (patch-entries then
                    (filter later? (entries-differences then (level-entries level)))))))
