;;; Saving anywhere: a player's save that is the whole world.  It is a recording with no
;;; ticks, and so opens under later code as one does.  Its one item has the level as it then
;;; was.  What a tick loads goes through the journal, for a replay to be given the same.

(define-module (reprise internal game saved-worlds)
  #:use-module (ice-9 binary-ports)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal game progress)
  #:use-module (reprise internal gameplay events)
  #:use-module ((reprise internal gameplay modes) #:select (lost-modes))
  #:use-module (reprise internal level play)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal replay recording)
  #:use-module (reprise internal replay recording-file)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal systems release)
  #:use-module ((reprise internal tick controls) #:select (in-tick?))
  #:use-module (reprise internal tick state)
  #:use-module (reprise internal timeline answers)
  #:use-module (reprise internal timeline branches)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (rnrs bytevectors)
  #:export (save-world!
            delete-world!
            load-world!
            world-saved?))

(define most-megabytes 15)              ;which leaves room in a tick's answer

;;; Slots.

(define memory (make-hash-table))       ;for as long as progress is kept there

(define (file-name slot)
  (simple-format #f "~a.world" slot))

(define (existing-file slot)
  (match (player-file (file-name slot))
    ((and (? string?) (? file-exists? file)) file)
    (_ #f)))

(define (filled? slot)
  (->bool (or (hashq-ref memory slot) (existing-file slot))))

(define (read-slot slot)
  "Return the bytes in SLOT, or #f if it has none that can be loaded."
  (match (existing-file slot)
    (#f (hashq-ref memory slot))
    (file (with-exception-handler
              (lambda (error)
                (warn-user "cannot load the saved game ~a: ~a" file
                           (reprise-error-text error))
                #f)
            (lambda ()
              (let ((bytes (read-bytes file most-megabytes)))
                (check-recording-bytes bytes)
                bytes))
            #:unwind? #t #:unwind-for-type 'reprise-error))))

(define (write-slot! slot bytes)
  (when (> (bytevector-length bytes) (ash most-megabytes 20))
    (fail "cannot write the slot `~a': it would be larger than ~a MB" slot most-megabytes))
  (match (player-file (file-name slot) #:write? #t)
    (#f (hashq-set! memory slot bytes))
    (file (when (unreadable-recording? file)
            (warn-user "the saved game that could not be loaded is now in ~a"
                       (set-aside! file "unread")))
          (replace-file! file bytes))))

;;; Saving.

(define (recording->bytes recording)
  (call-with-output-bytevector
   (lambda (port)
     (for-each (lambda (piece) (put-bytevector port piece))
               (recording->pieces recording #f)))))

(define (slot-to-write slot)
  "Play that goes on from a replay is someone else's, and must not replace the player's."
  (if (and (note 'replayed?) (existing-file slot))
      (let ((spare (symbol-append slot '.after-replay)))
        (warn-user "this play goes on from a replay, so it leaves the saved game `~a' \
alone, and saves in ~a beside it" slot (file-name spare))
        spare)
      slot))

(define saved-at (make-hash-table))     ;by slot, the tick of this process's last save

(define (keep-later-save! slot)
  "Once the maker has taken time back, the slot may have more play than the world."
  (match (and (note 'rewound?) (> (hashq-ref saved-at slot 0) (current-tick))
              (existing-file slot))
    (#f #t)
    (file (warn-user "time went back; the game that was saved later is now in ~a"
                     (copy-aside! file "rewound"))))
  (hashq-set! saved-at slot (current-tick)))

(define (save-world! slot)
  "Make the player's SLOT, a symbol, hold the whole world as this tick leaves it."
  (define saved #f)
  (define (look!)
    (set! saved (make-recording (snapshot) (vector (list 'level (note 'level)
                                                         (level-entries (current-level))))))
    (set! slot (slot-to-write slot)))
  (define (write!)
    (unwind-protect
        (call-untimed
         (lambda ()
           (call-on-copy (snapshot-world (recording-start saved))
                         (lambda () (keep-later-save! slot)))
           (write-slot! slot (recording->bytes saved))))
      (release-snapshot! (recording-start saved))))
  (check-slot slot)
  (let ((later? (in-tick? "`save-world!'")))
    (unless (or (forked?) (replaying?))
      (if later? (ask-for-last-look! look!) (look!))
      (effect! write!)))
  *unspecified*)

(define (delete-world! slot)
  "Empty the player's SLOT of its world, once this tick has succeeded."
  (check-slot slot)
  (unless (or (replaying?) (note 'replayed?))
    (effect! (lambda ()
               (hashq-remove! memory slot)
               (and=> (existing-file slot)
                      (lambda (file) (explaining "delete the saved game"
                                                 (lambda () (delete-file file))))))))
  *unspecified*)

;;; Loading.

(define (ask-of-slot topic slot answer)
  (check-slot slot)
  (ask-outside (list topic slot)
               ;; A recording that did not ask must play alike for everyone.
               (lambda (_) (and (not (and (replaying?) (under-play?))) (answer slot)))))

(define (world-saved? slot)
  "Return true if the player's SLOT holds a world."
  (ask-of-slot 'world-saved? slot filled?))

(define (follow-level! slot entries)
  "Bring the world of SLOT up to date with its level, which then had ENTRIES."
  (catch 'reprise-error
    (lambda ()
      (find-level-again! entries)
      (catch-up-with-level! entries))
    (lambda (_ message)
      (warn-user "the saved game `~a' is in the level ~a, which cannot be read: ~a" slot
                 (note 'level) message))))

(define (enter-saved! slot bytes cursors)
  (let* ((saved (call-untimed (lambda () (bytes->recording bytes slot))))
         (world (recording-start saved)))
    (unless (or (forked?) (release-mode))
      (%timeline-keep-present!)
      (guard-future!))
    (enter-snapshot! world `((start . ,(note 'start))
                             (replayed? . ,(and (replaying?) (note 'replayed?)))
                             ,@cursors))
    (release-snapshot! world)
    (match (recording-items saved)
      (#(('level (? string?) entries)) (follow-level! slot entries))
      (_ #t)))
  (unless (forked?)
    (for-each (lambda (mode)
                (warn-user
                 "the saved game `~a' is in the mode `~a', which the game no longer \
defines" slot mode))
              (lost-modes))
    (emit-engine-event! 'world-loaded #:slot slot)))

(define (load-world! slot)
  "At the end of this tick, go to the world that the player's SLOT holds, and return true;
or return #f if it holds none."
  (define later? (in-tick? "`load-world!'"))
  (match (ask-of-slot 'world slot
                      (lambda (slot) (call-untimed (lambda () (read-slot slot)))))
    (#f #f)
    (bytes (if later?
               (ask-for-jump! (lambda () (enter-saved! slot bytes (current-cursors))))
               (enter-saved! slot bytes no-cursors))
           #t)))
