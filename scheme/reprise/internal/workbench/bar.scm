;;; The bar at the top of the workbench: the menu of panels, undo and redo, saving the
;;; level, and a line of status.

(define-module (reprise internal workbench bar)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal draw picture)
  #:use-module (reprise internal edit log)
  #:use-module (reprise internal edit undo)
  #:use-module (reprise internal edit unpersisted)
  #:use-module (reprise internal game game)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal workbench layout)
  #:use-module (reprise internal workbench panels)
  #:use-module (reprise internal workbench widgets)
  #:export (bar-height
            show-bar!))

(define bar-height 29)

(define-record-type <bar>
  (make-bar status status-time asking?)
  bar?
  (status bar-status set-bar-status!)   ;what came of the last button
  (status-time bar-status-time set-bar-status-time!)
  (asking? bar-asking? set-bar-asking!)) ;whether to keep edits that the level lacks

(define bar (make-bar "" 0 #f))

(define (listing names)
  (match names
    ((a b _ _ . _) (simple-format #f "~a, ~a and ~a more" a b (- (length names) 2)))
    (_ (string-join names ", "))))

(define (save-and-tell!)
  "Save the level, and return a status that names any edits that it does not have."
  (define (number-of entity) (simple-format #f "entity ~a" entity))
  (define lead
    (and (level-unsaved? (current-level)) "Saved, but without your edits of"))
  (save-level!)
  (receive (names spawned) (unpersisted-edits)
    (set-bar-asking! bar (pair? names))
    (cond ((and (pair? names) lead)
           (simple-format #f "~a ~a: Persist was off." lead (listing names)))
          ((pair? names)
           (simple-format #f "Nothing was saved: Persist was off for your edits of ~a."
                          (listing names)))
          ((pair? spawned)
           (simple-format #f "~a what play has made: ~a."
                          (or lead "Nothing was saved: a level cannot have")
                          (listing (map number-of spawned))))
          (else "The level is saved."))))

(define (say! status)
  (set-bar-status! bar status)
  (set-bar-status-time! bar (now)))

(add-hook! leaving-hook
           (lambda ()
             (when (and (frame-presenter) (pair? (logged-edits)))
               (receive (names _) (unpersisted-edits)
                 (when (pair? names)
                   (effect! (lambda ()
                              (set-bar-asking! bar #f)
                              (say! (simple-format #f "Your edits of ~a are gone: Persist \
was off." (listing names))))))))))

(define (command text thunk)
  "Show a button with TEXT.  A click calls THUNK, which returns the new status."
  (same-line)
  (when (button text)
    (set-bar-asking! bar #f)
    (say! (call-catching thunk fault-message))))

(define (show-bar! width open-panel!)
  "Show the bar.  Call OPEN-PANEL! on the name of a panel that the user chooses."
  (when (and (not (bar-asking? bar)) (> (- (now) (bar-status-time bar)) (seconds-to-read)))
    (set-bar-status! bar ""))
  (call-in-scope (lambda () (%ui-window "bar" (list 0 0 width bar-height) #t #t))
                 (lambda (_)
                   (and=> (choice "Panels" panel-names) open-panel!)
                   (command "Tidy" (lambda () (reset-layout!) ""))
                   (command "Undo" (lambda () (if (undo!) "" "There is nothing to undo.")))
                   (command "Redo" (lambda () (if (redo!) "" "There is nothing to redo.")))
                   (command "Save level" save-and-tell!)
                   (same-line)
                   (label (match (bar-status bar)
                            ("" "F1 closes the workbench.")
                            (status status))
                          #:color (if (bar-asking? bar) #xffb35c #x9a98b0))
                   (when (bar-asking? bar)
                     (command "Keep them" (lambda () (persist-edits!) (save-and-tell!)))
                     (command "Leave them out" (const ""))))))
