;;; `define-panel', and showing a panel in a tab so that its errors stay in that tab.
;;; Panels are not among the game's definitions, so their names cannot clash with those.

(define-module (reprise internal workbench panels)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal workbench widgets)
  #:use-module (srfi srfi-1)
  #:export (define-panel
            on-new-panel!
            panel-names
            panel-title
            make-tab
            tab-name
            tab-settings
            seconds-to-read
            show-tab!))

(define-record-type <panel>
  (make-panel title activity show)
  panel?
  (title %panel-title)
  (activity panel-activity)
  (show panel-show))                    ;a procedure of a table of variables

(define-record-type <registry>
  (make-registry panels on-new)
  registry?
  (panels registry-panels set-registry-panels!) ;an alist by name, the latest first
  (on-new registry-on-new set-registry-on-new!))

(define registry (make-registry '() (const #t)))

(define (on-new-panel! procedure)
  "Have PROCEDURE called on the name of each panel that is defined for the first time."
  (set-registry-on-new! registry procedure))

(define (find-panel name)
  (assq-ref (registry-panels registry) name))

(define (panel-names)
  (reverse (map car (registry-panels registry))))

(define (panel-title name)
  (match (find-panel name)
    (#f (symbol->string name))
    (panel (%panel-title panel))))

(define* (add-panel! name source show
                     #:key (title (string-capitalize (symbol->string name))))
  (define new? (not (find-panel name)))
  (define place                         ;a stock panel's is of no use to the user
    (and=> (source->place source)
           (lambda (place) (and (user-file? (place-file place)) place))))
  (check-option (string? title) #:title "a string" title)
  (let ((panel (make-panel title (make-activity (simple-format #f "panel `~a'" name) place)
                           show)))
    (set-registry-panels! registry (assq-set! (registry-panels registry) name panel)))
  (when new?
    ((registry-on-new registry) name)))

(define-syntax define-panel
  (lambda (form)
    "(define-panel name ((variable init) ...) [doc] [#:title string] body ...)"
    #((patterns (name variables . body)))
    (syntax-case form ()
      ((_ name ((variable init) ...) item ...)
       (and-map identifier? #'(name variable ...))
       (receive (_ options body) (split-options form #'(item ...) '(#:title))
         #`(add-panel! 'name '#,(datum->syntax form (syntax-source form))
                       (lambda (state)
                         (unless (hashq-get-handle state 'variable)
                           (hashq-set! state 'variable init))
                         ...
                         (let-syntax ((variable
                                       (identifier-syntax
                                        (_ (hashq-ref state 'variable))
                                        ((set! _ new) (hashq-set! state 'variable new))))
                                      ...)
                           (let () #,@body #t)))
                       #,@(option-arguments options))))
      (_ (syntax-violation #f "expected (define-panel name ((variable init) ...) body ...)"
                           form)))))

;;; A tab is one instance of a panel, with its own variables.

(define-record-type <tab>
  (%make-tab name state error stopped)
  tab?
  (name tab-name)
  (state tab-state)
  (error tab-error set-tab-error!)      ;#f, or (message . time)
  (stopped tab-stopped set-tab-stopped!)) ;the panel, if the watchdog stopped it

(define* (make-tab name #:optional (settings '()))
  (let ((state (make-hash-table)))
    (for-each (match-lambda ((variable . value) (hashq-set! state variable value)))
              settings)
    (%make-tab name state #f #f)))

(define (tab-settings tab)
  "Return an alist of those variables of TAB that are worth remembering."
  (sort (filter (match-lambda
                  ((_ . value) (or (symbol? value) (boolean? value)
                                   (and (string? value) (< (string-length value) 200)))))
                (hash-map->list cons (tab-state tab)))
        (lambda (a b) (string<? (symbol->string (car a)) (symbol->string (car b))))))

;; For how long a message is shown.
(define seconds-to-read (make-parameter 8))

(define (show-tab! tab)
  (define panel (find-panel (tab-name tab)))
  (define stopped? (and panel (eq? panel (tab-stopped tab))))
  (define (note-fault! fault)
    (when (fault-quit? fault)
      (raise-fault fault))
    (set-tab-error! tab (cons (fault-message fault) (now)))
    (when (fault-runaway? fault)
      (set-tab-stopped! tab panel)))
  (match (tab-error tab)
    ((message . time)
     (when (or stopped? (< (- (now) time) (seconds-to-read)))
       (label message #:color #xff8090 #:wrap? #t)))
    (#f #t))
  (cond ((not panel) (label "No panel of this name is defined yet." #:wrap? #t))
        ((not stopped?)
         (with-region ('panel)
           (call-limited (* 2 (time-limit))
                         (lambda ()
                           (with-activity (panel-activity panel)
                             ((panel-show panel) (tab-state tab))))
                         note-fault!)))))
