;;; Input actions: names such as `jump', bound to keys, buttons and axes.
;;;
;;; Bindings are data, written as they stand in `define-action'.  The definition has the
;;; default bindings, the player's settings may have others, and the world has any that
;;; `rebind-action!' has put in the place of those.

(define-module (reprise internal input actions)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal input gamepads)
  #:use-module (reprise internal input player-settings)
  #:use-module (reprise internal input reads)
  #:use-module (reprise internal input state)
  #:use-module (reprise internal replay journal)
  #:use-module (srfi srfi-1)
  #:export (define-action
            action-down?
            action-pressed?
            action-released?
            action-value
            action-bindings
            action-controls
            check-bindings
            rebind-action!
            set-player-bindings!))

;;; Bindings.

(define (checked-control control)
  (cond ((or (key? control) (memq control buttons)) control)
        ((memq control '(pad-left-x pad-left-y pad-right-x pad-right-y))
         (fail "`~a' is an axis; put #:axis before it" control))
        (else (fail "~s is not the name of a key or a button~a" control
                    (key-suggestion control (append (%key-names) buttons))))))

(define (directions bindings)
  "Return a pair of the negative and the positive controls of BINDINGS."
  (define (as-list names) (if (list? names) names (list names)))
  (define (ends side axes) (filter-map (compose side axis-ends) (as-list axes)))
  (let loop ((bindings bindings) (negative '()) (positive '()))
    (match bindings
      (() (cons negative positive))
      ((#:negative names . rest)
       (loop rest (append negative (map checked-control (as-list names))) positive))
      ((#:positive names . rest)
       (loop rest negative (append positive (map checked-control (as-list names)))))
      ((#:axis axes . rest)
       (loop rest (append negative (ends first axes)) (append positive (ends second axes))))
      (((? keyword? keyword) . _)
       (fail "expected #:negative, #:positive or #:axis, and then names, at ~s" keyword))
      ((name . rest)
       (loop rest negative (append positive (list (checked-control name))))))))

(define (make-action bindings)
  (cons bindings (directions bindings)))

(define-syntax define-action
  (lambda (form)
    "(define-action name [doc] control ... [#:negative (control ...)]
  [#:positive (control ...)] [#:axis axis])"
    #((patterns (name . bindings)))
    (syntax-case form ()
      ((_ name item ...)
       (receive (documentation bindings) (split-documentation #'(item ...))
         (definition-form form 'action #'name documentation
           #`(make-action '#,bindings)))))))

(define (find-action action)
  "Return the definition of ACTION, a handle or a name."
  (require-definition (cond ((handle? action) (handle-name action))
                            ((symbol? action) action)
                            (else (fail "expected an action, but got ~s" action)))
                      'action))

;; The world has an alist for an action, from players to bindings.  Player 0 is everyone.
(define (game-rebindings definition)
  (or (%ledger-ref %input-settings (list 'action (definition-name definition))) '()))

(define (rebindings definition)
  "Return the game's rebindings, and after them any that the player's settings have."
  (match (setting-in-world (list 'action (definition-name definition)))
    (#f (game-rebindings definition))
    ((_ . bindings) (append (game-rebindings definition) `((0 . ,bindings))))))

(define (check-bindings bindings)
  (unless (list? bindings)
    (fail "bindings are a list, such as '(space pad-a), not ~s" bindings))
  (directions bindings))

(define (set-player-bindings! action bindings)
  "Make the list BINDINGS the player's own for ACTION, in this run and the next.  #f takes
that back."
  (and=> bindings check-bindings)
  (change-setting! (list 'action (definition-name (find-action action)))
                   (if bindings (list (%plain bindings)) '())))

(define* (action-bindings action #:optional player)
  "Return the bindings that ACTION has now, for everyone or for PLAYER."
  (let* ((definition (find-action action))
         (changes (rebindings definition)))
    (or (assv-ref changes (and=> player check-player))
        (assv-ref changes 0)
        (%plain (car (definition-value definition))))))

(define* (rebind-action! action bindings #:optional player)
  "Give ACTION the list BINDINGS, for everyone or for PLAYER alone.  #f takes that back."
  (let* ((definition (find-action action))
         (owner (if player (check-player player) 0))
         (others (alist-delete owner (game-rebindings definition))))
    (and=> bindings check-bindings)
    (submit! (list 'input-setting (list 'action (definition-name definition))
                   (if bindings
                       (merge (list (cons owner bindings)) others
                              (lambda (a b) (< (car a) (car b))))
                       (and (pair? others) others))))
    *unspecified*))

;;; Reading.

(define (player-controls definition changes player)
  "Return a pair of the negative and the positive controls of the action DEFINITION, for
PLAYER or for anyone.  CHANGES are its `rebindings'.  Keys that are bound for everyone count
as the first player's."
  (match (assv-ref changes player)
    (#f (match (or (and=> (assv-ref changes 0) directions)
                   (cdr (definition-value definition)))
          ((and shared (negative . positive))
           (if (memv player '(#f 1))
               shared
               (cons (remove key? negative) (remove key? positive))))))
    (own (directions own))))

(define (action-controls action player)
  "Return a pair of the negative and the positive controls that PLAYER has for ACTION."
  (let ((definition (find-action action)))
    (player-controls definition (rebindings definition) player)))

(define (read-action action player read combine)
  "Return what READ gives for a player and the negative and the positive controls of
ACTION.  If PLAYER is #f and players have bindings of their own, COMBINE their results."
  (let* ((definition (find-action action))
         (changes (rebindings definition)))
    (define (read-for player)
      (match (player-controls definition changes player)
        ((negative . positive) (read player negative positive))))
    (note-read! (list 'action (definition-name definition) player))
    (cond (player (read-for (check-player player)))
          ((every (compose zero? car) changes) (read-for #f))
          (else (reduce combine #f (map read-for (iota %most-players 1)))))))

(define (any-control-in? flag ledger action player)
  (read-action action player
               (lambda (player negative positive)
                 (define (on? control) (flag ledger control player))
                 (or (any on? positive) (any on? negative)))
               (lambda (a b) (or a b))))

(define* (action-down? action #:optional player)
  "Return true if any control of ACTION is held in this tick, by PLAYER or by anyone."
  (any-control-in? input-flag %keys-down action player))

(define* (action-pressed? action #:optional player)
  "Return true if any control of ACTION went down for this tick."
  (any-control-in? input-change %keys-pressed action player))

(define* (action-released? action #:optional player)
  "Return true if a control of ACTION came up for this tick, and none is held."
  (and (any-control-in? input-change %keys-released action player)
       (not (action-down? action player))))

(define* (action-value action #:optional player)
  "Return how far ACTION is pushed in this tick, from -1 to 1."
  (read-action action player
               (lambda (player negative positive)
                 (define (push controls)
                   (fold (lambda (control most) (max most (button-value control player)))
                         0.0 controls))
                 (- (push positive) (push negative)))
               (lambda (a b) (if (> (abs a) (abs b)) a b))))
