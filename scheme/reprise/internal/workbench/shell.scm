;;; The workbench: a bar, and windows of panels, in place of the game's own picture.

(define-module (reprise internal workbench shell)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal draw picture)
  #:use-module (reprise internal draw window)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal edit selection)
  #:use-module (reprise internal edit undo)
  #:use-module (reprise internal edit unpersisted)
  #:use-module (reprise internal game game)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal input devices)
  #:use-module (reprise internal load loader)
  #:use-module (reprise internal timeline answers)
  #:use-module (reprise internal workbench layout)
  #:use-module (reprise internal workbench overlay)
  #:use-module (reprise internal workbench panels)
  #:use-module (reprise internal workbench pictures)
  #:use-module (reprise internal workbench widgets)
  #:use-module (srfi srfi-1)
  #:export (workbench-open?
            open-workbench!
            close-workbench!
            open-panel!))

(define stock-panels
  '(game view entities components templates systems time profiler rules watches tools))

(define open? #f)
(define (workbench-open?)
  "Return true while the panels are shown."
  (observing workbench-open? open?))

;; Alt turns `persist-mode' over for as long as it is held, whichever panels are open.
(define inverted? #f)

(define (invert-persisting! on?)
  (unless (eq? on? inverted?)
    (set! inverted? on?)
    (persist-mode (not (persist-mode)))))

;;; Drawing.

(define bar-height 29)
(define last-size #f)
(define status "")                      ;what came of the bar's last button
(define status-time 0)

(define offering? #f)                   ;to keep edits that the level lacks

(define (listing names)
  (match names
    ((a b _ _ . _) (simple-format #f "~a, ~a and ~a more" a b (- (length names) 2)))
    (_ (string-join names ", "))))

(define (save-and-tell!)
  "Save the level, and return words for what it does not have."
  (define (number-of entity) (simple-format #f "entity ~a" entity))
  (save-level!)
  (receive (names strays) (unpersisted-edits)
    (set! offering? (pair? names))
    (cond (offering?
           (simple-format #f "Saved, but without your edits of ~a: Persist was off."
                          (listing names)))
          ((pair? strays)
           (simple-format #f "Saved, but without your edits of what play has made: ~a."
                          (listing (map number-of strays))))
          (else "The level is saved."))))

(define (show-bar! width)
  (define (command text thunk)
    (same-line)
    (when (button text)
      (set! offering? #f)
      (set! status (call-catching thunk fault-message))
      (set! status-time (now))))
  (when (and (not offering?) (> (- (now) status-time) (seconds-to-read)))
    (set! status ""))
  (call-in-scope (lambda () (%ui-window "bar" (list 0 0 width bar-height) #t #t))
                 (lambda (_)
                   (and=> (choice "Panels" panel-names) open-panel!)
                   (command "Tidy" (lambda () (reset-layout!) ""))
                   (command "Undo" (lambda () (if (undo!) "" "There is nothing to undo.")))
                   (command "Redo" (lambda () (if (redo!) "" "There is nothing to redo.")))
                   (command "Save level" save-and-tell!)
                   (same-line)
                   (label (if (string-null? status) "F1 closes the workbench." status)
                          #:color (if offering? #xffb35c #x9a98b0))
                   (when offering?
                     (command "Keep them" (lambda () (persist-edits!) (save-and-tell!)))
                     (command "Leave them out" (const ""))))))

(define (show-tabs! window)
  (for-each (lambda (tab index)
              (with-id index
                (when (button (panel-title (tab-name tab))
                              #:selected? (eq? tab (window-front window)))
                  (set-window-front! window tab)))
              (same-line))
            (window-tabs window) (iota (length (window-tabs window))))
  (let ((tab (window-front window)))
    (when (and (pair? (cdr (window-tabs window))) (button "→"))
      (remove-tab! window tab)
      (add-window! tab))
    (when (pair? (cdr (window-tabs window)))
      (tooltip "Move this tab to a window of its own")
      (same-line))
    (when (button "×")
      (remove-tab! window tab))
    (tooltip "Close this tab")
    (with-id (object-address tab)
      (show-tab! tab))))

(define last-boxes (make-weak-key-hash-table)) ;by window

(define (dragged? window box)
  "Note that WINDOW is at BOX, and return true if the user has just put it there.  ImGui
also moves and enlarges windows by itself, for as long as the workbench is too small."
  (let ((last (hashq-ref last-boxes window box)))
    (hashq-set! last-boxes window box)
    (match (%ui-ask %pointer)
      ((_ _ down . _) (and (memq 'left down) (not (equal? box last)))))))

(define (show-window! window width height resized?)
  (define space (max 1 (- height bar-height)))
  (define wanted
    (match (window-box window)
      ((x y across down)
       (let ((left (round (* x width))) (top (round (* y space))))
         (list left (+ top bar-height)
               (- (round (* (+ x across) width)) left)
               (- (round (* (+ y down) space)) top))))))
  (call-in-scope (lambda () (%ui-window (window-id window) wanted resized? #f))
                 (match-lambda
                   ((and box (x y across down))
                    (when (and (dragged? window box) (not resized?))
                      (set-window-box! window (list (/ x width) (/ (- y bar-height) space)
                                                    (/ across width) (/ down space))))
                    (show-tabs! window)))))

(define last-frame 0)
(define last-save 0)
(define typing? #f)

(define (show-all! width height)
  (let ((resized? (not (equal? last-size (list width height)))))
    (set! last-size (list width height))
    (set! typing? (%ui-ask %typing))
    (invert-persisting! (modifier-down? 'alt))
    (for-each (lambda (window) (show-window! window (max 1 width) height resized?))
              (windows))
    (show-bar! width)))

(define (present! on-fault)
  (let* ((start (now))
         (calls (parameterize ((fault-handler on-fault))
                  (show-desk! (lambda ()
                                (%ui-frame (- start last-frame) show-all!)
                                (draw-overlay!))))))
    (set! last-frame start)
    (when (> (- start last-save) 1)
      (set! last-save start)
      (save-layout!))
    calls))

;;; The player's input.  The mouse reaches the game only through its picture, and the keys
;;; only while nothing is being typed.

(define (for-the-game? name value)
  (cond ((or (not open?) (forwarding?) (pair? name)) #t)
        ((or (memq name '(mouse wheel)) (string-prefix? "mouse-" (symbol->string name))) #f)
        (else (not (and typing? value)))))

;;; Opening and closing.

(define ready? #f)

(define (prepare!)
  (unless ready?
    (for-each (lambda (name) (import-module `(reprise internal panels ,name)))
              stock-panels)
    (load-layout!)
    (add-input-filter! for-the-game?)
    (add-hook! panel-hook
               (lambda (name)
                 (when (and open?
                            (not (any (lambda (tab) (eq? (tab-name tab) name))
                                      (append-map window-tabs (windows)))))
                   (open-panel! name))))
    (set! ready? #t)))

(define (open-workbench!)
  "Show the panels, with the game among them."
  (check-not-forked "opening the workbench")
  (prepare!)
  (unless open?
    (%ui-forget-input!)                 ;which was the game's
    (set! open? #t)
    (text-wanted? #t)
    (frame-presenter present!)))

(define (close-workbench!)
  "Show the game alone, with no tool in the player's way."
  (when open?
    (for-each disable! (filter tool-set? (map definition-name (definitions 'set))))
    (selected-entity #f)
    (invert-persisting! #f)
    (save-layout!)
    (set! open? #f)
    (text-wanted? #f)
    (frame-presenter #f)))

(define (open-panel! name)
  "Open the workbench, and a new window in it for the panel NAME."
  (open-workbench!)
  (unless (memq name (panel-names))
    (fail "there is no panel named `~a'~a" name (suggestion name (panel-names))))
  (add-window! (make-tab name)))
