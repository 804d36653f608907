;;; Menus for players: modes that show a list of items, worked by keys, a pad or the mouse.

(define-module (reprise menus)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise input)
  #:use-module (reprise internal definitions syntax)
  #:use-module ((reprise internal draw picture) #:select (draw-over-views!))
  #:use-module ((reprise internal gameplay modes) #:select (mode-under?))
  #:use-module (reprise internal menus items)
  #:use-module (reprise internal menus layout)
  #:use-module (reprise internal menus options)
  #:use-module (reprise internal menus skin)
  #:use-module (reprise internal menus working)
  #:use-module (reprise modes)
  #:use-module (srfi srfi-1)
  #:export (define-menu
            menu-worked)
  #:re-export (menu-label
               menu-button
               menu-toggle
               menu-choice
               menu-slider
               menu-entry
               menu-binding
               option-items
               menu-skin
               menu-backdrop
               menu-item-kind
               menu-item-text
               menu-item-value
               menu-item-fraction))

(define-resource open-menus "The state of each menu that is on, by its name."
  (states value '()))

(define-event menu-worked "The player has worked MENU: HOW is move, choose, change or back."
  menu how)

(define (state-of name)
  (datum->state (assq-ref (resource-ref open-menus 'states) name)))

(define (set-state! name state)
  (let* ((old (resource-ref open-menus 'states))
         (new (if state
                  (acons name (state->datum state) (alist-delete name old))
                  (alist-delete name old))))
    (unless (equal? new old)
      (resource-set! open-menus 'states new))))

(define (close! name)
  (when (eq? (state-task (state-of name)) 'entry)
    (stop-text-input!))
  (set-state! name #f))

(define (leave-if-covering!)
  (when (mode-under?)
    (pop-mode!)))

(define (arrange contents area columns row-height)
  (let ((items (list->vector (flatten-items contents))))
    (values items (make-layout (vector-length items) area columns row-height))))

(define (work-menu! name arrangement back!)
  (define (tell! how)
    (emit! (menu-worked #:menu name #:how how))
    (when (eq? how 'back)
      (back!)))
  (receive (items layout) (arrangement)
    (set-state! name (work (state-of name) items layout tell!))))

(define (show-menu name arrangement title skin backdrop)
  (when (eq? (current-mode) name)
    (receive (items layout) (arrangement)
      (draw-menu (settle (state-of name) items layout) items layout title skin backdrop))))

(define-syntax define-menu
  (lambda (form)
    "(define-menu name [doc] [#:title text] [#:area box] option ... item ...)"
    #((patterns (name . items)))
    (syntax-case form ()
      ((_ name part ...)
       (identifier? #'name)
       (receive (documentation options items)
           (split-options form #'(part ...)
                          '(#:title #:area #:columns #:row-height #:skin #:backdrop #:back
                            #:sets #:time-scale #:enter #:leave))
         (define (option keyword default) (option-ref options keyword default))
         (define (named prefix)
           (datum->syntax #'name (symbol-append prefix (syntax->datum #'name) '-menu)))
         (with-syntax ((arrangement
                        #`(lambda ()
                            (arrange (list #,@items) #,(option #:area #'#f)
                                     #,(option #:columns #'1)
                                     #,(option #:row-height #'#f)))))
           #`(begin
               (define-mode name #,@(if documentation (list documentation) '())
                 #:sets #,(option #:sets #'()) #:time-scale #,(option #:time-scale #'0)
                 #:enter #,(option #:enter #'#f)
                 #:leave (begin (close! 'name) #,(option #:leave #'#f)))
               (define-system #,(named 'work-) () #:set name
                 (work-menu! 'name arrangement
                             (lambda () #,(option #:back #'(leave-if-covering!)))))
               (draw-over-views! '#,(named 'show-))
               (define-system #,(named 'show-) () #:set name #:draw? #t
                 (show-menu 'name arrangement #,(option #:title #'#f)
                            #,(option #:skin #'(menu-skin))
                            #,(option #:backdrop #'(menu-backdrop))))))))
      (_ (syntax-violation #f "expected (define-menu name option ... item ...)" form)))))
