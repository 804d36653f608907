;;; How the explorer chooses what to press.  Only inputs that the game has just read are
;;; worth pressing.  Each rollout has a random policy: a few controls that it favours, and
;;; others that it never touches, since a player who presses everything at once gets
;;; nowhere.  Controls that have led to something new are favoured more often.

(define-module (reprise internal explore controls)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base spelling)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal draw views)
  #:use-module (reprise internal explore moves)
  #:use-module (reprise internal explore random)
  #:use-module (reprise internal input actions)
  #:use-module (reprise internal input gamepads)
  #:use-module (reprise internal input state)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (avoided
            check-input-name
            controls-of
            control-inputs
            new-policy
            choose-move!
            score-policy!))

;;; Controls.  A read is an input that the game has asked about.  Each is one control, but
;;; an action is one for each direction: (action NAME PLAYER KEY-OR-BUTTON ...).

;; The names of inputs and actions that are to be left alone.
(define avoided (make-parameter '()))

(define (check-input-name name)
  (define names
    `(mouse wheel text ,@(%key-names) ,@buttons ,@(map car axes)
            ,@(map definition-name (definitions 'action))))
  (unless (memq name names)
    (fail "there is no input or action named `~a'~a" name (suggestion name names))))

(define (avoided? name)
  (memq name (avoided)))

(define (controls-of reads)
  (append-map (match-lambda
                ((or (? avoided?) (_ (? avoided?) _)) '())
                (('action name player)
                 (match (action-controls name player)
                   ((negative . positive)
                    (filter-map (lambda (side)
                                  (match (remove avoided? (reverse side))
                                    (() #f)
                                    (names (cons* 'action name player names))))
                                (list negative positive)))))
                (read (list read)))
              reads))

(define (any-pixel)
  (map roll (game-size (current-options))))

(define (pixel-of-something)
  "Return a pixel near which some entity is shown, or #f."
  (define (field entity name) (%field-ref entity (schema-named 'position) name #f))
  (define (any-entity) (any-of (%matches (list (schema-named 'position)) '())))
  (define (near number) (+ (inexact->exact (round number)) (roll 12) -3))
  (define (pixel entity)
    (receive (x y) (match (definitions 'view)
                     (() (world->pixel #f (field entity 'x) (field entity 'y)))
                     (views (world->pixel (definition-handle (any-of views))
                                          (field entity 'x) (field entity 'y))))
      (list (near x) (near y))))
  ;; The game may have no such component, or the view no such point.
  (match (call-limited (time-limit) (lambda () (pixel (any-entity))) (const #f))
    (#f #f)
    (pixel (and (every (lambda (at side) (< -1 at side))
                       pixel (game-size (current-options)))
                pixel))))

(define (any-text)
  (if (chance? 0.7)
      (string (integer->char (+ 32 (roll 95))))
      (any-of '("Ada" "0" "-1" "é€日本" "a rather long line of text, with ~a in it"))))

(define (control-inputs control)
  "Return an alist of inputs that work CONTROL."
  (match control
    ('mouse `((mouse . ,(or (and (chance? 0.5) (pixel-of-something)) (any-pixel)))))
    ('wheel `((wheel . ,(any-of '((0 1) (0 1) (0 -1) (0 -1) (0 5) (1 0) (-1 0))))))
    ('text `((text . ,(any-text))))
    ('any-key (match (any-of (if (chance? 0.5) '(space return) (%key-names)))
                ((? avoided?) '())
                (key (control-inputs key))))
    (('button name player) `(((button ,name ,(or player 1)) . #t)))
    (('axis name player)
     (let* ((player (or player 1))
            (value (* (any-of '(1.0 1.0 0.6 0.2))
                      (if (and (first (axis-ends name)) (chance? 0.5)) -1 1))))
       (acons (list 'axis name player) value
              (filter cdr (axis-button-inputs name player value (const #f))))))
    (('action _ player . names)
     (let ((name (or (and (chance? 0.95) (find key? names)) (any-of names))))
       (control-inputs (if (key? name) name (list 'button name player)))))
    (key `((,key . #t)))))

;;; What each control has been worth, among the others that are read with it.

(define-record-type <score>
  (make-score with without)
  score?
  (with score-with set-score-with!)   ;the mean novelty of rollouts that use it
  (without score-without set-score-without!))

(define scores (make-hash-table))

(define (score-of control reads)
  (let ((key (%datum-hash (cons control reads))))
    (or (hashv-ref scores key) (hashv-set! scores key (make-score 0.2 0.2)))))

(define (use-probability score)
  "Return the share of rollouts that should use the control of SCORE."
  (let ((odds (expt (/ (+ (score-with score) 0.01) (+ (score-without score) 0.01)) 3)))
    (max 0.05 (min 0.85 (/ odds (+ odds 1))))))

(define (credit! score used? found)
  (define (toward mean) (+ mean (* 0.04 (- found mean))))
  (if used?
      (set-score-with! score (toward (score-with score)))
      (set-score-without! score (toward (score-without score)))))

;;; Policies.

(define-record-type <policy>
  (make-policy move-length choices)
  policy?
  (move-length policy-move-length)      ;the mean ticks of a move
  (choices policy-choices set-policy-choices!)) ;each (CONTROL PROBABILITY SCORE)

(define (new-policy excluded)
  "Return a policy that never touches the controls EXCLUDED."
  (make-policy (seconds (any-of '(1/20 1/8 1/8 1/5 1/5 1/5 1/3 1/3 1/2)))
               (map (lambda (control) (list control 0 #f)) excluded)))

(define (hold-probability! policy control reads)
  "Return how often POLICY holds CONTROL, which is one of those of READS."
  (match (assoc control (policy-choices policy))
    ((_ often _) often)
    (#f (let* ((score (score-of control reads))
               (often (if (chance? (use-probability score)) (any-of '(0.3 0.6 0.8 1 1)) 0)))
          (set-policy-choices! policy
                               (cons (list control often score) (policy-choices policy)))
          often))))

(define (choose-move! policy reads)
  "Return a move that POLICY might make in a game that has just made READS."
  (let ((held (filter (lambda (control) (chance? (hold-probability! policy control reads)))
                      (controls-of reads))))
    (make-move (+ 1 (roll (max 2 (* 2 (policy-move-length policy)))))
               (delete-duplicates (append (if (chance? 0.5) '((afresh . #t)) '())
                                          (append-map control-inputs held))
                                  (lambda (a b) (equal? (car a) (car b)))))))

(define (score-policy! policy found)
  "Update the scores of POLICY's controls.  FOUND is from 0, if it found nothing new, to 1."
  (for-each (match-lambda
              ((_ _ #f) #t)
              ((_ often score) (credit! score (> often 0) found)))
            (policy-choices policy)))
