;;; Choosing what to press.  Only what the game has just read is worth pressing.  Each
;;; outing has a whim: a few controls that it favours, and others that it never touches, as
;;; a player who presses everything at once gets nowhere.  Controls that have led to
;;; something new are favoured more often.

(define-module (reprise internal explore controls)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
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
  #:use-module (srfi srfi-9)
  #:export (avoided
            check-input-name
            controls-of
            control-inputs
            new-whim
            choose-move!
            judge-whim!))

;;; Controls.  One is a read, except that an action has one for each way that it can be
;;; pushed: (action NAME PLAYER KEY-OR-BUTTON ...).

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
  (map roll (settings-size (current-settings))))

(define (pixel-of-something)
  "Return a pixel near which some entity is shown, or #f."
  (define (field entity name) (%field-ref entity (schema-named 'position) name #f))
  (define (any-entity) (any-of (%matches (list (schema-named 'position)) '())))
  (define (near number) (+ (inexact->exact (round number)) (roll 12) -3))
  (define (pixel entity)
    (receive (x y) (match (definitions 'view)
                     (() (values (field entity 'x) (field entity 'y)))
                     (views (world->pixel (definition-handle (any-of views))
                                          (field entity 'x) (field entity 'y))))
      (list (near x) (near y))))
  ;; The game may have no such component, or the view no such point.
  (match (call-limited (time-limit) (lambda () (pixel (any-entity))) (const #f))
    (#f #f)
    (pixel (and (every (lambda (at side) (< -1 at side))
                       pixel (settings-size (current-settings)))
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
              (filter cdr (end-inputs name player value (const #f))))))
    (('action _ player . names)
     (let ((name (or (and (chance? 0.95) (find key? names)) (any-of names))))
       (control-inputs (if (key? name) name (list 'button name player)))))
    (key `((,key . #t)))))

;;; What each control has been worth, among the others that are read with it.

(define-record-type <merit>
  (make-merit with without)
  merit?
  (with merit-with set-merit-with!)   ;what an outing that uses it has lately found
  (without merit-without set-merit-without!))

(define merits (make-hash-table))

(define (merit-of control reads)
  (let ((key (%datum-hash (cons control reads))))
    (or (hashv-ref merits key) (hashv-set! merits key (make-merit 0.2 0.2)))))

(define (promise merit)
  "Return the share of outings that should use the control of MERIT."
  (let ((odds (expt (/ (+ (merit-with merit) 0.01) (+ (merit-without merit) 0.01)) 3)))
    (max 0.05 (min 0.85 (/ odds (+ odds 1))))))

(define (credit! merit used? found)
  (define (toward mean) (+ mean (* 0.04 (- found mean))))
  (if used?
      (set-merit-with! merit (toward (merit-with merit)))
      (set-merit-without! merit (toward (merit-without merit)))))

;;; Whims.

(define-record-type <whim>
  (make-whim tempo habits)
  whim?
  (tempo whim-tempo)                    ;the mean ticks of a move
  (habits whim-habits set-whim-habits!)) ;each (CONTROL HOW-OFTEN-HELD MERIT)

(define (new-whim shunned)
  "Return a whim that never touches the controls SHUNNED."
  (make-whim (seconds (any-of '(1/20 1/8 1/8 1/5 1/5 1/5 1/3 1/3 1/2)))
             (map (lambda (control) (list control 0 #f)) shunned)))

(define (habit! whim control reads)
  "Return how often WHIM holds CONTROL, which is one of those of READS."
  (match (assoc control (whim-habits whim))
    ((_ often _) often)
    (#f (let* ((merit (merit-of control reads))
               (often (if (chance? (promise merit)) (any-of '(0.3 0.6 0.8 1 1)) 0)))
          (set-whim-habits! whim (cons (list control often merit) (whim-habits whim)))
          often))))

(define (choose-move! whim reads)
  "Return a move that WHIM might make in a game that has just made READS."
  (let ((held (filter (lambda (control) (chance? (habit! whim control reads)))
                      (controls-of reads))))
    (make-move (+ 1 (roll (max 2 (* 2 (whim-tempo whim)))))
               (delete-duplicates (append (if (chance? 0.5) '((afresh . #t)) '())
                                          (append-map control-inputs held))
                                  (lambda (a b) (equal? (car a) (car b)))))))

(define (judge-whim! whim found)
  "Note what came of WHIM: FOUND is from 0, for nothing new, to 1."
  (for-each (match-lambda
              ((_ _ #f) #t)
              ((_ often merit) (credit! merit (> often 0) found)))
            (whim-habits whim)))
