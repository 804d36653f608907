;;; The workbench, the editor that F1 opens in place of the game's own picture: opening and
;;; closing it, drawing its windows of panels, and deciding which input reaches the game.
;;;
;;; A new panel needs:
;;;
;;;   panels/NAME.scm    a `define-panel' of that name, and a line in scheme/local.mk
;;;   this file          its name in `stock-panels'
;;;   layout.scm         a place in `default-layout'
;;;   doc/               a description, beside those of the other panels

(define-module (reprise internal workbench shell)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base spelling)
  #:use-module (reprise internal debug on-screen)
  #:use-module (reprise internal debug predicted-paths)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal draw picture)
  #:use-module (reprise internal draw window)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal edit selection)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal input devices)
  #:use-module (reprise internal load loader)
  #:use-module (reprise internal timeline answers)
  #:use-module (reprise internal workbench bar)
  #:use-module (reprise internal workbench layout)
  #:use-module (reprise internal workbench overlay)
  #:use-module (reprise internal workbench panels)
  #:use-module (reprise internal workbench pictures)
  #:use-module (reprise internal workbench scale)
  #:use-module (reprise internal workbench shortcuts)
  #:use-module (reprise internal workbench widgets)
  #:use-module (srfi srfi-1)
  #:export (workbench-open?
            open-workbench!
            close-workbench!
            open-panel!))

;; The modules of panels/ that define one.
(define stock-panels
  '(game view entities variables components templates systems time profiler rules watches
         tools tuning debugger events staging))

(define-record-type <workbench>
  (make-workbench boxes last-frame last-save)
  workbench?
  (ready? ready? set-ready!)            ;whether the stock panels and the layout are loaded
  (open? open? set-open!)
  (inverted? inverted? set-inverted!)   ;whether Alt has inverted `persist-mode'
  (held? was-held? set-was-held!)       ;whether a tick was in the last frame
  (size last-size set-last-size!)       ;its width and height in the last frame
  (boxes last-boxes)                    ;each window's in the last frame, in pixels
  (last-frame last-frame set-last-frame!) ;a time, in seconds
  (last-save last-save set-last-save!)) ;of the layout, likewise

(define workbench (make-workbench (make-weak-key-hash-table) 0 0))

(define (workbench-open?)
  "Return true while the panels are shown."
  (observing workbench-open? (open? workbench)))

;; Alt inverts `persist-mode' for as long as it is held, whichever panels are open.
(define (invert-persisting! on?)
  (unless (eq? on? (inverted? workbench))
    (set-inverted! workbench on?)
    (persist-mode (not (persist-mode)))))

;;; Drawing.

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

(define (dragged? window box)
  "Note that WINDOW is at BOX, and return true if the user has just put it there.  ImGui
also moves and enlarges windows by itself, for as long as the workbench is too small."
  (let ((last (hashq-ref (last-boxes workbench) window box)))
    (hashq-set! (last-boxes workbench) window box)
    (match (%ui-state %pointer)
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
                    (unless (window-detached? window)
                      (%ui-keep-behind))
                    (show-tabs! window)))))

(define (follow-debugger!)
  "Bring the Debugger panel to the front when a tick has just been held."
  (let ((held? (->bool ((variable-ref held-world)))))
    (when (and held? (not (was-held? workbench)))
      (for-each (lambda (window)
                  (and=> (find (lambda (tab) (eq? (tab-name tab) 'debugger))
                               (window-tabs window))
                         (lambda (tab) (set-window-front! window tab))))
                (windows)))
    (set-was-held! workbench held?)))

(define (show-all! width height)
  (follow-debugger!)
  (let ((resized? (not (equal? (last-size workbench) (list width height)))))
    (set-last-size! workbench (list width height))
    (variable-set! popup-shown? #f)
    (invert-persisting! (modifier-down? 'alt))
    (for-each (lambda (window) (show-window! window (max 1 width) height resized?))
              (windows))
    (show-bar! width open-panel!)
    (run-shortcuts! width)
    (text-wanted? (%ui-state %typing))))

(define (present! on-fault)
  (let* ((start (now))
         (scale (current-scale))
         (calls (parameterize ((fault-handler on-fault))
                  (show-workbench-frame!
                   (first-size) scale
                   (lambda ()
                     (%ui-frame (- start (last-frame workbench)) scale show-all!)
                     (draw-overlay!))))))
    (set-last-frame! workbench start)
    (when (> (- start (last-save workbench)) 1)
      (set-last-save! workbench start)
      (save-layout!))
    calls))

;;; The player's input.  The mouse reaches the game only through its picture, and the keys
;;; only while nothing is being typed, and if they are no shortcuts.

(define (for-the-game? name value)
  (cond ((or (not (open? workbench)) (forwarding?) (pair? name)) #t)
        ((or (memq name '(mouse wheel)) (string-prefix? "mouse-" (symbol->string name))) #f)
        (else (not (or (shortcut-input? name value) (and (text-wanted?) value))))))

;;; Opening and closing.

(define (prepare!)
  (unless (ready? workbench)
    (for-each (lambda (name) (import-module `(reprise internal panels ,name)))
              stock-panels)
    (load-layout!)
    (add-input-filter! for-the-game?)
    (on-new-panel! (lambda (name)
                     (when (and (open? workbench)
                                (not (any (lambda (tab) (eq? (tab-name tab) name))
                                          (append-map window-tabs (windows)))))
                       (open-panel! name))))
    (set-ready! workbench #t)))

(define (open-workbench!)
  "Show the panels, with the game among them."
  (check-not-forked "opening the workbench")
  (prepare!)
  (unless (open? workbench)
    (%ui-forget-input!)                 ;which was the game's
    (set-open! workbench #t)
    (forget-held-keys!)
    (frame-presenter present!)))

(define (close-workbench!)
  "Show the game alone, with no tool in the player's way."
  (when (open? workbench)
    (for-each disable! (filter tool-set? (map definition-name (definitions 'set))))
    (selected-entity #f)
    (unpin-futures!)
    (invert-persisting! #f)
    (save-layout!)
    (set-open! workbench #f)
    (text-wanted? #f)
    (frame-presenter #f)))

(define (open-panel! name)
  "Open the workbench, and a new window in it for the panel NAME."
  (open-workbench!)
  (unless (memq name (panel-names))
    (fail "there is no panel named `~a'~a" name (suggestion name (panel-names))))
  (add-window! (make-tab name)))
