;;; The items of an options screen, which change the player's settings.

(define-module (reprise internal menus options)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal input actions)
  #:use-module (reprise internal input state)
  #:use-module (reprise internal menus items)
  #:use-module (reprise settings)
  #:use-module (srfi srfi-1)
  #:export (menu-binding
            option-items))

(define (name->words name)
  (match (map (lambda (word) (if (= (string-length word) 1) (string-upcase word) word))
              (string-split (symbol->string name) #\-))
    ((first . rest) (string-join (cons (string-titlecase first) rest)))))

(define (controls->text controls translate)
  "The first two keys and the first button say enough."
  (define (some count controls) (take controls (min count (length controls))))
  (string-join (map (compose translate name->words)
                    (append (some 2 (filter key? controls))
                            (some 1 (remove key? controls))))
               ", "))

(define (sides action)
  "Return the negative and the positive controls of ACTION."
  (match (check-bindings (action-bindings action))
    ((negative . positive) (list negative positive))))

(define* (menu-binding text action #:optional (side 'positive) #:key (translate identity))
  "Return an item that shows the controls on SIDE of ACTION, and binds the next that is
pressed in the place of those of its device."
  (match-let (((negative positive) (sides action)))
    (define (replace controls control)
      (cons control (remove (lambda (old) (eq? (not (key? old)) (not (key? control))))
                            controls)))
    (define (bind! control)
      (set-player-bindings!
       action (if (eq? side 'negative)
                  `(#:negative ,(replace negative control)
                    #:positive ,(delq control positive))
                  `(#:negative ,(delq control negative)
                    #:positive ,(replace positive control)))))
    (make-item 'binding text
               (controls->text (match side
                                 ('negative negative)
                                 ('positive positive)
                                 (_ (fail "a side is `negative' or `positive', not ~s"
                                          side)))
                               translate)
               bind!)))

(define* (option-items #:key (actions (map definition-name (definitions 'action)))
                       (translate identity))
  "Return items for the volumes, full screen, and the controls of ACTIONS.  TRANSLATE gives
the text to show for each English one."
  (define (volume text name)
    (menu-slider (translate text)
                 (match (player-setting name) ((? real? volume) volume) (_ 1))
                 (lambda (value) (set-player-setting! name value))))
  (define (bindings action)
    (define (binding suffix side)
      (let ((words (name->words (if (handle? action) (handle-name action) action))))
        (menu-binding (translate (string-append words suffix)) action side
                      #:translate translate)))
    (if (null? (first (sides action)))
        (binding "" 'positive)
        (list (binding " -" 'negative) (binding " +" 'positive))))
  (define (reset!)
    (for-each (lambda (action) (set-player-bindings! action #f)) actions))
  (flatten-items
   (list (volume "Volume" 'volume)
         (volume "Music" 'music-volume)
         (volume "Effects" 'effects-volume)
         (menu-toggle (translate "Full screen") (player-setting 'full-screen?)
                      (lambda (on?) (set-player-setting! 'full-screen? on?)))
         (map bindings actions)
         (and (pair? actions) (menu-button (translate "Reset the controls") reset!)))))
