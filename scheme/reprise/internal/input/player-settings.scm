;;; The player's settings, which outlast restarts and jumps.  They are outside the world,
;;; and the journal keeps a copy of them in it, for ticks to read.  So a replay has the
;;; settings that it was played with, and leaves the player's alone.

(define-module (reprise internal input player-settings)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal replay session)
  #:use-module (srfi srfi-1)
  #:export (own-settings
            set-own-settings!
            settings-hook
            changed-player-settings
            setting-in-world
            change-setting!
            player-volume
            player-setting
            set-player-setting!))

;; An alist.  A key is a symbol, or (action NAME) for bindings.
(define settings '())

(define (own-settings) settings)
(define (set-own-settings! new) (set! settings new))

;; Run when the game has changed them.
(define settings-hook (make-hook))

(define (copy-in-world)
  (or (%ledger-ref %input-settings 'player) '()))

(define (copying settings)
  (list 'input-setting 'player (and (pair? settings) settings)))

(define (changed-player-settings)
  "Return the operations that bring the world's copy up to date."
  (if (equal? (copy-in-world) settings) '() (list (copying settings))))

(define (present-settings)
  "Between a jump and the next tick, the world's copy is of another time."
  (if (or (under-play?) (forked?) (replaying?)) (copy-in-world) settings))

(define (setting-in-world key)
  (assoc key (present-settings)))

(define (change-setting! key values)
  "Give KEY the value in the list VALUES, or if that is empty, none."
  (define (changed settings)
    (append (alist-delete key settings) (map (lambda (value) (cons key value)) values)))
  (unless (equal? (map cdr (delq #f (list (setting-in-world key)))) values)
    (submit! (copying (changed (present-settings))))
    (unless (and (under-play?) (replaying?))
      (effect! (lambda ()
                 (set! settings (changed settings))
                 (run-hook settings-hook)))))
  *unspecified*)

(define volume-names '((all . volume) (music . music-volume) (effects . effects-volume)))

(define (volume? object)
  (and (real? object) (<= 0 object 1)))

(define (player-volume group)
  "Return how loud the player wants GROUP, whatever a replay has."
  (match (assq-ref settings (assq-ref volume-names group))
    ((? volume? volume) volume)
    (_ 1)))

(define-helper (check-name name)
  (if (symbol? name) name (fail "a setting is named by a symbol, not by ~s" name)))

(define-helper (player-setting name #:optional default)
  "Return the value of the player's setting NAME, or DEFAULT if it has none."
  (match (setting-in-world (check-name name))
    (#f default)
    ((_ . value) (%plain value))))

(define (set-player-setting! name value)
  "Give the player's setting NAME the plain datum VALUE, in this run and the next."
  (when (and (memq name (map cdr volume-names)) (not (volume? value)))
    (fail "the player's ~a is a number from 0 to 1, not ~s" name value))
  (change-setting! (check-name name) (list (%plain value))))
