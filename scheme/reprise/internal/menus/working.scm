;;; Working a menu for one tick, by the keys, a pad or the mouse.

(define-module (reprise internal menus working)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal input gamepads)
  #:use-module (reprise internal input state)
  #:use-module (reprise internal menus items)
  #:use-module (reprise internal menus layout)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9 gnu)
  #:export (datum->state
            state->datum
            state-focus
            state-scroll
            state-task
            settle
            work))

(define-immutable-record-type <state>
  (make-state focus scroll task held pointer)
  state?
  (focus state-focus with-focus)        ;the index of an item, or #f if none can have it
  (scroll state-scroll with-scroll)     ;the first row that is shown
  (task state-task with-task)           ;#f; or the kind of the item that has all the input
  (held state-held with-held)           ;ticks for which a direction has been down, or #f
  (pointer state-pointer with-pointer)) ;where the mouse was, or #f

(define datum->state
  (match-lambda
    (#f (make-state 0 0 #f #f #f))
    ((fields ...) (apply make-state fields))))

(define state->datum
  (match-lambda
    (($ <state> focus scroll task held pointer) (list focus scroll task held pointer))))

;;; Controls.

(define controls
  '((up up w pad-up pad-left-stick-up)
    (down down s pad-down pad-left-stick-down)
    (left left a pad-left pad-left-stick-left)
    (right right d pad-right pad-left-stick-right)
    (accept return keypad-enter space pad-a)
    (back escape pad-b pad-start)))

(define directions '(up down left right))

(define (asker key-test button-test)
  (lambda (command)
    (any (lambda (control) ((if (key? control) key-test button-test) control))
         (assq-ref controls command))))

(define pressed? (asker key-pressed? button-pressed?))
(define down? (asker key-down? button-down?))

(define (count-held state)
  "A direction that was held before the menu came up does not repeat."
  (with-held state (cond ((any pressed? directions) 0)
                         ((any down? directions) (and=> (state-held state) 1+))
                         (else #f))))

(define (direction state)
  "Return the direction that has been pressed or repeats in this tick, or #f."
  (or (find pressed? directions)
      (let ((late (- (or (state-held state) 0) (max 1 (seconds 0.4)))))
        (and (>= late 0) (zero? (remainder late (max 1 (seconds 0.08))))
             (find down? directions)))))

;;; The focus.

(define (next-selectable items from step)
  "Return the index of the first selectable item from FROM on, by STEP and round the ends."
  (let ((count (vector-length items)))
    (find (lambda (index) (selectable? (vector-ref items index)))
          (map (lambda (index) (modulo index count)) (iota count from step)))))

(define (scroll-to row state items layout)
  (with-scroll state (max 0 (min row (most-scroll layout (vector-length items))))))

(define (settle state items layout)
  "Return STATE as it fits the vector ITEMS, which may have changed since the last tick."
  (let* ((from (min (or (state-focus state) 0) (- (vector-length items) 1)))
         (focus (next-selectable items from 1))
         (task (state-task state)))
    (scroll-to (state-scroll state)
               (set-fields state
                 ((state-focus) focus)
                 ((state-task) (and focus (eq? task (item-kind (vector-ref items focus)))
                                    task)))
               items layout)))

(define (move-focus state step items layout)
  (let* ((focus (next-selectable items (+ (state-focus state) step) step))
         (row (quotient focus (layout-columns layout)))
         (first? (eqv? focus (next-selectable items 0 1)))) ;so labels above it are seen
    (scroll-to (max (min (if first? 0 row) (state-scroll state))
                    (- row (rows-shown layout) -1))
               (with-focus state focus) items layout)))

;;; Items that take all the input.

(define (finish state)
  (when (eq? (state-task state) 'entry)
    (stop-text-input!))
  (with-task state #f))

(define pad-letters "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ")

(define (less-a-letter text)
  (string-drop-right text (min 1 (string-length text))))

(define (turn-last-letter text way)
  (let ((index (and (not (string-null? text))
                    (string-index pad-letters
                                  (string-ref text (- (string-length text) 1))))))
    (string-append (less-a-letter text)
                   (string (string-ref pad-letters (modulo (if index (+ index way) 0)
                                                           (string-length pad-letters)))))))

(define direction-keys
  (filter key? (append-map (lambda (way) (assq-ref controls way)) directions)))

(define (edited text state)
  (let ((text (string-append text (typed-text))))
    (match (and (not (any key-down? direction-keys))
                (not (any key-pressed? direction-keys))
                (direction state))
      ('up (turn-last-letter text 1))
      ('down (turn-last-letter text -1))
      ('right (string-append text "A"))
      ('left (less-a-letter text))
      (#f (if (key-typed? 'backspace) (less-a-letter text) text)))))

(define (type-in item state)
  (let* ((text (edited (item-value item) state))
         (text (string-take text (min (string-length text) (item-limit item)))))
    (unless (string=? text (item-value item))
      ((item-act item) text))
    (if (or (pressed? 'back) (button-pressed? 'pad-a)
            (any key-pressed? '(return keypad-enter mouse-left)))
        (finish state)
        state)))

(define (await-control item state)
  (match (pressed-controls)
    (() state)
    ((control . _) (unless (eq? control 'escape)
                     ((item-act item) control))
                   (finish state))))

(define (drag item box state)
  (match (and box (control-box box))
    ((left _ width _) (receive (x _) (mouse-position)
                        ((item-act item) (list (/ (- x left) (max 1 width))))))
    (#f #t))
  (if (key-down? 'mouse-left) state (finish state)))

;;; The rest.

(define (accept item state)
  (match (item-kind item)
    ('button ((item-act item)) state)
    ((or 'toggle 'choice) ((item-act item) 1) state)
    ('slider state)
    ('entry (start-text-input!) (with-task state 'entry))
    ('binding (with-task state 'binding))))

(define (click item box x state)
  (match (cons (item-kind item) (control-box box))
    (('slider left _ _ height)
     (if (> x (- left (/ height 2))) (drag item box (with-task state 'slider)) state))
    (('choice left _ width _)
     ((item-act item) (if (< left x (+ left (/ width 3))) -1 1))
     state)
    (_ (accept item state))))

(define (press way state items layout tell!)
  (define item (vector-ref items (state-focus state)))
  (define sign (if (memq way '(up left)) -1 1))
  (cond ((memq way '(up down))
         (move-focus state (* sign (layout-columns layout)) items layout))
        ((memq (item-kind item) '(toggle choice slider))
         (tell! 'change)
         ((item-act item) sign)
         state)
        ((> (layout-columns layout) 1) (move-focus state sign items layout))
        (else state)))

(define (navigate state items layout tell!)
  (define-values (x y) (mouse-position))
  (define-values (_ wheel) (mouse-wheel))
  (define (box-of index) (item-box layout index (state-scroll state)))
  (define (pointed)
    (find (lambda (index)
            (and (inside? (box-of index) x y) (selectable? (vector-ref items index))))
          (iota (vector-length items))))
  (define moved?
    (and (state-pointer state) (not (equal? (state-pointer state) (list x y)))))
  (define (moving new)
    (unless (eqv? (state-focus new) (state-focus state))
      (tell! 'move))
    new)
  (cond ((pressed? 'back) (tell! 'back) state)
        ((not (zero? wheel))
         (scroll-to ((if (> wheel 0) - +) (state-scroll state) 1) state items layout))
        ((not (state-focus state)) state)
        ((and (key-pressed? 'mouse-left) (pointed))
         => (lambda (index)
              (tell! 'choose)
              (click (vector-ref items index) (box-of index) x (with-focus state index))))
        ((pressed? 'accept)
         (tell! 'choose)
         (accept (vector-ref items (state-focus state)) state))
        ((direction state) => (lambda (way) (moving (press way state items layout tell!))))
        ((and moved? (pointed)) => (lambda (index) (moving (with-focus state index))))
        (else state)))

(define (work state items layout tell!)
  "Obey this tick's input, and return the state after STATE.  TELL! is called on what the
player does: `move', `choose', `change' or `back'."
  (let* ((settled (count-held (settle state items layout)))
         (item (and=> (state-focus settled) (lambda (index) (vector-ref items index)))))
    (unless (eq? (state-task state) (state-task settled))
      (finish state))
    (with-pointer (match (state-task settled)
                    (#f (navigate settled items layout tell!))
                    ('entry (type-in item settled))
                    ('binding (await-control item settled))
                    ('slider (drag item (item-box layout (state-focus settled)
                                                  (state-scroll settled))
                                   settled)))
                  (call-with-values mouse-position list))))
