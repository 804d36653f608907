;;; Notes: what a world remembers for the engine's sake.  They travel with it
;;; through snapshots, forks and the timeline, but are not in its hash.

(define-module (reprise internal base notes)
  #:use-module (reprise internal base primitives)
  #:export (note
            set-note!))

;; The notes are:
;;   level       the file of the current level
;;   start       the level that `restart!' was last given
;;   templates   the values that the templates had when its instances last followed
;;   edition     which of this process's definitions it is up to date with
;;   patches     and likewise which of its patches to objects
;;   recording   how far the recording under way had come
;;   replay      how far the replay under way had come
;;   outside     where rules outside the last tick ran, in which epoch, under what switches
;;   divergence  the first tick of that replay which differed from the recording
;;   replayed?   whether a replay has led here
;;   rewound?    whether the last jump was a seek or a restore between ticks
;;   revived?    whether an undo has brought an entity back since scripts last looked
;;   programs    which of this process's scripts' code its scripts are up to date with
;;   settings    the tick rate and the settings, as the last tick had them
;;   system-math? whether its ticks use the C library's `sin' and the like
;;   drawing     the switches of drawing sets, as ticks see them
;;   series      the rules that have lately asked for repairs: see rules/loops.scm
;;   (progress SLOT) the digest of what was last loaded from SLOT, or saved there
;;   (fired R)   how many violations the rule R has had

(define-inlinable (note name)
  (%ledger-ref %notes name))

(define (set-note! name value)
  (%ledger-put! %notes name value))
