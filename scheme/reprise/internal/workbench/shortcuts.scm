;;; The workbench's keys: undo and redo, deleting and duplicating the selection, and the
;;; scale.  They go by what is written on a key, and not by its place as a game's do.

(define-module (reprise internal workbench shortcuts)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal edit selection)
  #:use-module (reprise internal edit undo)
  ;; These define sets, which a game is not to have until the workbench opens.
  #:autoload (reprise internal tools placing) (place-with-pointer! template-being-placed)
  #:autoload (reprise internal tools selection-edits) (delete-selection!
                                                       duplicate-selection!)
  #:use-module (reprise internal workbench panels)
  #:use-module (reprise internal workbench scale)
  #:use-module (reprise internal workbench widgets)
  #:use-module (srfi srfi-1)
  #:export (shortcut-input?
            forget-held-keys!
            run-shortcuts!))

(define-record-type <keys>
  (make-keys controls notice)
  keys?
  (controls keys-controls set-keys-controls!) ;the names of the Ctrl keys that are down
  (notice keys-notice set-keys-notice!)) ;#f, or (TEXT . TIME) for the last that failed

(define keys (make-keys '() #f))

(define (tell! text)
  (set-keys-notice! keys (cons text (now))))

(define (undo-or-tell!)
  (unless (undo!) (tell! "There is nothing to undo.")))

(define (redo-or-tell!)
  (unless (redo!) (tell! "There is nothing to redo.")))

(define (command-for legend control? shift?)
  "Return a thunk for what the key with LEGEND does now, or #f."
  (define (if-selected command) (and (pair? (selected-entities)) command))
  (match (cons control? legend)
    ((#t . "Z") (if shift? redo-or-tell! undo-or-tell!))
    ((#t . "Y") redo-or-tell!)
    ((#t . "D") (if-selected duplicate-selection!))
    ((#t . (or "=" "+" "Keypad +")) (lambda () (change-scale! 1)))
    ((#t . (or "-" "Keypad -")) (lambda () (change-scale! -1)))
    ((#t . (or "0" "Keypad 0")) (lambda () (workbench-scale #f)))
    ((#f . "Delete") (if-selected delete-selection!))
    ((#f . "Escape")
     (cond ((variable-ref popup-shown?) (const #t)) ;which closes by itself
           (else (and (template-being-placed) (lambda () (place-with-pointer! #f))))))
    (_ #f)))

(define (shortcut-input? name value)
  "Note the player's input NAME, and return true if it is the press of a shortcut."
  (when (memq name '(left-ctrl right-ctrl))
    (let ((others (delq name (keys-controls keys))))
      (set-keys-controls! keys (if value (cons name others) others))))
  (and (eq? value #t) (symbol? name)
       (->bool (command-for (%ui-key-legend name) (pair? (keys-controls keys)) #f))))

(define (forget-held-keys!)
  (set-keys-controls! keys '()))

(define (run-shortcuts! width)
  "Obey any key of this frame.  If that fails, say why at the right of the WIDTH."
  (and=> (and=> (%ui-state %pressed-key)
                (lambda (legend)
                  (command-for legend (modifier-down? 'control) (modifier-down? 'shift))))
         (lambda (command)
           (set-keys-notice! keys #f)
           (call-limited (* 2 (time-limit)) command (compose tell! fault-message))))
  (match (keys-notice keys)
    ((text . time) (if (< (- (now) time) (seconds-to-read))
                       (show-notice text width 4)
                       (set-keys-notice! keys #f)))
    (#f #t)))
