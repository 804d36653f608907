;;; The state of the input, as the world stores it; and reading and simulating the keyboard
;;; and the mouse.  An input has a name and a value:
;;;
;;;   KEY                    #t, #f, or `held': down, but not counted as a new press
;;;   (button NAME PLAYER)   the same
;;;   (axis NAME PLAYER)     a float
;;;   (pad PLAYER)           whether it is plugged in
;;;   mouse, wheel           (X Y)
;;;   text                   a string
;;;
;;; The ledgers `%keys-down', `%keys-pressed' and `%keys-released' have #t for a key, and a
;;; list of players for a button.  `%pads' has a list of players for `connected', and for an
;;; axis an alist from players to values.  `%passing-input' has what lasts for only one
;;; tick, in the order that it came: the wheel, text and key repeats.

(define-module (reprise internal input state)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base point-arguments)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base spelling)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay kept-input)
  #:use-module (reprise internal input reads)
  #:use-module (reprise internal replay input-queue)
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal replay session)
  #:use-module (srfi srfi-1)
  #:export (key?
            key-suggestion
            key-down?
            key-pressed?
            key-released?
            key-typed?
            press-key!
            release-key!
            mouse-position
            mouse-point
            move-mouse!
            mouse-wheel
            move-wheel!
            start-text-input!
            stop-text-input!
            text-input?
            typed-text
            type-text!
            pressed-controls
            input-flag
            input-change
            axis-values
            input-value
            held-inputs
            send-input!
            until-input-changes
            take-input!))

(define (send-input! name value)
  "Queue the input NAME with VALUE for the next tick, as the player would."
  (if (and (editing?) (not (forked?)) (or (replaying?) (pair? (waiting-input))))
      (queue-input! name value)
      (submit! (list 'input name value)))
  *unspecified*)

(define (values-this-tick name)
  "Return the values that the input NAME has had in this tick."
  (map cdr (%ledger-entries %passing-input name)))

;;; Keys.

(define keys
  (let ((table (make-hash-table)))
    (for-each (lambda (key) (hashq-set! table key #t)) (%key-names))
    table))

(define (key? object)
  (hashq-ref keys object))

(define (key-suggestion name names)
  "Like `suggestion', but also know the other common names of keys, such as `enter'."
  (define (offer key) (suggestion key (list key)))
  (match name
    ('enter (offer 'return))
    ('esc (offer 'escape))
    ('del (offer 'delete))
    ('control (offer 'left-ctrl))
    ((or 'shift 'ctrl 'alt) (offer (symbol-append 'left- name)))
    ((? (lambda (name) (memv name (iota 10))))
     (offer (symbol-append 'digit- (string->symbol (number->string name)))))
    (('quote _) "; leave out the quote")
    (_ (suggestion name names))))

(define (checked key)
  (cond ((key? key) key)
        ((memq key (%button-names))
         (fail "`~a' is a pad's button, and no key; see `button-down?' and `define-action'"
               key))
        (else (fail "~s is not the name of a key~a" key
                    (key-suggestion key (%key-names))))))

(define (key-down? key)
  "Return true if KEY, a symbol such as `space', is held in this tick."
  (note-read! key)
  (%ledger-ref %keys-down (checked key)))

(define (key-pressed? key)
  "Return true if KEY went down for this tick, even if it has come up again."
  (note-read! key)
  (input-change %keys-pressed (checked key) #f))

(define (key-released? key)
  "Return true if KEY came up for this tick, even if it has gone down again."
  (note-read! key)
  (input-change %keys-released (checked key) #f))

(define (key-typed? key)
  "Return true if KEY went down for this tick, or repeated while text input is on."
  (or (key-pressed? key) (pair? (values-this-tick key))))

(define (press-key! key)
  "Press KEY for the next tick, and hold it until `release-key!'."
  (send-input! (checked key) #t))

(define (release-key! key)
  "Let go of KEY for the next tick."
  (send-input! (checked key) #f))

(define (pressed-controls)
  "Return the names of the keys and the buttons that went down for this tick."
  (note-read! 'any-key)
  (delete-duplicates (map car (append (kept-input %keys-pressed)
                                      (%ledger-entries %keys-pressed #f)))
                     eq?))

;;; The mouse.

(define (mouse-position)
  "Return the x and the y of the mouse in this tick, as two values."
  (note-read! 'mouse)
  (apply values (input-value 'mouse)))

(define (mouse-point)
  "Return where the mouse is in this tick, as a vector."
  (note-read! 'mouse)
  (apply make-rectangular (map exact->inexact (input-value 'mouse))))

(define (finite-real? object)
  (and (real? object) (finite? (exact->inexact object))))

(define-with-points (move-mouse! (x y))
  "Put the mouse at X, Y for the next tick."
  (unless (and (finite-real? x) (finite-real? y))
    (fail "the mouse is at two real numbers, not ~s and ~s" x y))
  (send-input! 'mouse (list x y)))

(define (mouse-wheel)
  "Return how many notches the wheel has turned for this tick, as two values: to the
right, and away from the player."
  (note-read! 'wheel)
  (apply values (apply map + '(0.0 0.0) (values-this-tick 'wheel))))

(define (move-wheel! x y)
  "Turn the wheel by X and Y for the next tick."
  (unless (and (finite-real? x) (finite-real? y))
    (fail "the wheel turns by two real numbers, not ~s and ~s" x y))
  (send-input! 'wheel (list x y)))

;;; Text.

(define (text-input?)
  "Return true if the game is taking text."
  (%ledger-ref %input-settings 'text?))

(define (start-text-input!)
  "Take text from the next tick on, and let keys repeat."
  (submit! '(input-setting text? #t))
  *unspecified*)

(define (stop-text-input!)
  "Take no more text."
  (submit! '(input-setting text? #f))
  *unspecified*)

(define (typed-text)
  "Return the string that was typed for this tick."
  (note-read! 'text)
  (string-concatenate (values-this-tick 'text)))

(define (type-text! text)
  "Type the string TEXT for the next tick."
  (unless (string? text)
    (fail "expected a string to type, but got ~s" text))
  (send-input! 'text (%plain text)))

;;; The state of every input.

(define (input-flag ledger name player)
  "Return true if LEDGER has NAME for PLAYER, or if that is #f, for anyone."
  (match (%ledger-ref ledger name)
    ((? pair? players) (or (not player) (->bool (memv player players))))
    (state state)))

(define (input-change ledger name player)
  "Like `input-flag' for the ledger of presses or releases, with what a freeze has kept."
  (or (input-flag ledger name player)
      (match (kept-input ledger)
        (() #f)
        (kept (any (match-lambda
                     ((other . players)
                      (and (eq? other name)
                           (or (not player) (eq? players #t) (memv player players))
                           #t)))
                   kept)))))

(define (set-input-flag! ledger name player on?)
  "Make `input-flag' give ON?.  PLAYER is #f for a key."
  (%ledger-put! ledger name
                (if player
                    (let ((others (delv player (or (%ledger-ref ledger name) '()))))
                      (if on?
                          (merge (list player) others <)
                          (and (pair? others) others)))
                    on?)))

(define (axis-values axis)
  "Return an alist from players to the values of AXIS that are not zero."
  (or (%ledger-ref %pads axis) '()))

(define (input-value name)
  "Return the value that the input NAME has in the world.  It is not the wheel or text."
  (match name
    ('mouse (or (%ledger-ref %mouse 'position) '(0 0)))
    (('pad player) (input-flag %pads 'connected player))
    (('button button player) (input-flag %keys-down button player))
    (('axis axis player) (or (assv-ref (axis-values axis) player) 0.0))
    (key (%ledger-ref %keys-down key))))

(define (held-inputs)
  "Return the names of the inputs that are not at rest in the world, less the mouse."
  (append (append-map (match-lambda
                        ((key . #t) (list key))
                        ((button . players)
                         (map (lambda (player) (list 'button button player)) players)))
                      (%ledger-entries %keys-down #f))
          (append-map (match-lambda
                        (('connected . players)
                         (map (lambda (player) (list 'pad player)) players))
                        ((axis (players . _) ...)
                         (map (lambda (player) (list 'axis axis player)) players)))
                      (%ledger-entries %pads #f))))

(define input-ledgers
  (list %keys-down %keys-pressed %keys-released %passing-input %pads %input-settings))

(define (until-input-changes read)
  "Return a thunk that gives what the thunk READ does, which depends only on the input and
the definitions.  It calls that only if one of those has changed."
  (define stamp #f)
  (define value #f)
  (lambda ()
    (if (or (noting-reads?)
            (and (not (%ledger-empty? %time)) (%ledger-has? %time 'kept-input)))
        (read)
        (let ((now (+ (%ledgers-stamp input-ledgers) (edition))))
          (unless (eqv? now stamp)
            (set! value (read))
            (set! stamp now))
          value))))

;;; Applying the queued input, as a tick begins.

(define (apply-press! name player state)
  (match (cons (input-flag %keys-down name player) state)
    ((#f . #t) (set-input-flag! %keys-pressed name player #t))
    ((#t . #f) (set-input-flag! %keys-released name player #t))
    ((#t . #t) (when (and (not player) (text-input?))
                 (%ledger-append! %passing-input name #t)))
    (_ #t))
  (set-input-flag! %keys-down name player (->bool state)))

(define (apply-axis! axis player value)
  (let ((others (alist-delete player (axis-values axis))))
    (%ledger-put! %pads axis
                  (if (zero? value)
                      (and (pair? others) others)
                      (merge (list (cons player value)) others
                             (lambda (a b) (< (car a) (car b))))))))

(define (unplug! player)
  (for-each (match-lambda
              (('button button (? (lambda (owner) (= owner player))))
               (apply-press! button player #f))
              (('axis axis _) (apply-axis! axis player 0.0))
              (_ #t))
            (held-inputs))
  (set-input-flag! %pads 'connected player #f))

(define (apply-input! name value)
  (define (plug-in! player) (set-input-flag! %pads 'connected player #t))
  (match name
    ('mouse (%ledger-put! %mouse 'position value))
    ('wheel (%ledger-append! %passing-input name value))
    ('text (when (text-input?)
             (%ledger-append! %passing-input name value)))
    (('pad player) (if value (plug-in! player) (unplug! player)))
    (('button button player)
     (when value (plug-in! player))
     (apply-press! button player value))
    (('axis axis player)
     (unless (zero? value) (plug-in! player))
     (apply-axis! axis player value))
    (key (apply-press! key #f value))))

(define passing-ledgers (list %keys-pressed %keys-released %passing-input))

(define (take-input!)
  "Make the input that is queued that of the tick now beginning."
  (%clear-ledgers! passing-ledgers)
  (unless (%ledger-empty? %queued-input)
    (for-each (match-lambda ((name . value) (apply-input! name value)))
              (%ledger-entries %queued-input #f))
    (%ledger-trim! %queued-input 0))
  (keep-frozen-input!))
