;;; The workbench's layout: its windows and their tabs, which are saved for each game.  A
;;; window's box is in fractions of the space below the bar, so the layout follows the size
;;; of the workbench.

(define-module (reprise internal workbench layout)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base folders)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal workbench panels)
  #:use-module (reprise internal workbench scale)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (window-id
            window-box
            set-window-box!
            window-detached?
            window-tabs
            window-front
            set-window-front!
            windows
            reset-layout!
            load-layout!
            save-layout!
            add-window!
            remove-tab!))

(define-record-type <window>
  (%make-window id detached? box tabs front)
  window?
  (id window-id)
  (detached? window-detached?)          ;whether it stays in front of the first layout's
  (box window-box set-window-box!)
  (tabs window-tabs set-window-tabs!)
  (front window-front set-window-front!))

(define-record-type <layout>
  (make-layout windows last-id saved)
  layout?
  (windows layout-windows set-layout-windows!)
  (last-id layout-last-id set-layout-last-id!) ;of a window; none is used twice
  (saved layout-saved set-layout-saved!)) ;the datum last read or written

(define layout (make-layout '() 0 #f))

(define (windows)
  (layout-windows layout))

(define (make-window detached? box tabs front)
  (set-layout-last-id! layout (+ (layout-last-id layout) 1))
  (%make-window (number->string (layout-last-id layout)) detached? box tabs front))

;; As it is saved: each window is (BOX FRONT (PANEL (VARIABLE . VALUE) ...) ...), or that
;; list after the word `detached'.
(define default-layout
  '(((0.0 0.0 0.29 0.58) 0 (entities) (variables))
    ((0.0 0.58 0.29 0.42) 0 (templates) (components) (tuning))
    ((0.29 0.0 0.42 0.5) 0 (game) (view))
    ((0.29 0.5 0.42 0.21) 0 (time))
    ((0.29 0.71 0.42 0.29) 0 (profiler) (watches) (events))
    ((0.71 0.0 0.29 0.58) 0 (systems) (debugger))
    ((0.71 0.58 0.29 0.42) 0 (rules) (tools) (staging))))

(define (fraction? object)
  (and (finite-number? object) (<= -2 object 2)))

(define (datum->window datum detached?)
  (match datum
    (('detached . rest) (datum->window rest #t))
    (((and box ((? fraction?) (? fraction?) (? fraction?) (? fraction?)))
      front ((? symbol? names) . (and settings (((? symbol?) . _) ...))) ..1)
     (let* ((tabs (map make-tab names settings))
            (index (if (memv front (iota (length tabs))) front 0)))
       (make-window detached? box tabs (list-ref tabs index))))))

(define (datum->windows datum)
  (map (lambda (window) (datum->window window #f)) datum))

(define window->datum
  (match-lambda
    (($ <window> _ detached? box tabs front)
     `(,@(if detached? '(detached) '())
       ,box
       ,(list-index (lambda (tab) (eq? tab front)) tabs)
       ,@(map (lambda (tab) (cons (tab-name tab) (tab-settings tab))) tabs)))))

(define (layout->datum)
  (cons (workbench-scale) (map window->datum (windows))))

(define (from-first-format windows)
  "Return WINDOWS, which do not say which are detached.  Those are over earlier ones."
  (define (over? window other)
    (match (list (car window) (car other))
      (((x y across down) (left top width height))
       (and (< left (+ x (/ across 2)) (+ left width))
            (< top (+ y (/ down 2)) (+ top height))))))
  (map (lambda (window index)
         (if (any (lambda (other) (over? window other)) (take windows index))
             (cons 'detached window)
             window))
       windows (iota (length windows))))

(define (layout-file)
  (simple-format #f "~a/~a-~a.layout" (user-folder 'state)
                 (basename (or (game-folder) "none"))
                 (number->string (%datum-hash (game-folder)) 36)))

(define (reset-layout!)
  (set-layout-windows! layout (datum->windows default-layout)))

(define (load-layout!)
  (let ((file (layout-file)))
    (reset-layout!)
    (when (file-exists? file)
      (catch #t
        (lambda ()
          (match (call-with-input-file file read #:encoding "UTF-8")
            (('reprise-layout 1 . windows)
             (set-layout-windows! layout (datum->windows (from-first-format windows))))
            (('reprise-layout 2 scale . windows)
             (workbench-scale (or (workbench-scale) scale))
             (set-layout-windows! layout (datum->windows windows)))))
        (lambda _
          (warn-user "~a is not a layout, so the first one is used"
                     (or (false-if-exception (set-aside! file "unread")) file)))))
    (set-layout-saved! layout (layout->datum))))

(define (save-layout!)
  "Write the layout, if it has changed."
  (let ((datum (layout->datum)))
    (unless (equal? datum (layout-saved layout))
      (set-layout-saved! layout datum)
      (catch 'reprise-error
        (lambda ()
          (make-folder! (dirname (layout-file)))
          (replace-file! (layout-file)
                         (string->utf8
                          (simple-format #f "~s~%" `(reprise-layout 2 ,@datum)))))
        (lambda (_ message) (warn-user "~a" message))))))

(define (add-window! tab)
  "Put TAB in a new window, a little way from the last."
  (let* ((shift (* 0.03 (modulo (layout-last-id layout) 8)))
         (box (list (+ 0.25 shift) (+ 0.1 shift) 0.32 0.45)))
    (set-layout-windows! layout
                         (append (windows) (list (make-window #t box (list tab) tab))))))

(define (remove-tab! window tab)
  (set-window-tabs! window (delq tab (window-tabs window)))
  (match (window-tabs window)
    (() (set-layout-windows! layout (delq window (windows))))
    ((first . _) (set-window-front! window first))))
