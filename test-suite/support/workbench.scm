;;; Working the workbench off screen, with SDL's events and the names of its widgets.

(define-module (support workbench)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal draw picture)
  #:use-module (reprise internal draw window)
  #:use-module (reprise internal input devices)
  #:use-module (reprise internal workbench panels)
  #:use-module (reprise internal workbench widgets)
  #:use-module (reprise ui)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:use-module (support harness)
  #:use-module (system foreign)
  #:use-module (system foreign-library)
  #:export (open-bench! frames! widgets shown? centre-of
            move! press! release! click! drag! key! type!))

(define seen '())

(define* (frames! #:optional (count 3))
  (do ((done 0 (+ done 1))) ((= done count))
    (set! seen '())
    (take-player-input!)
    (parameterize ((widget-spy (lambda (name box) (set! seen (acons name box seen)))))
      (draw-frame! raise-fault))))

(define (open-bench!)
  (setenv "XDG_STATE_HOME" (in-scratch "state"))
  ;; A message that went by the clock would move the widgets from under the mouse.
  (seconds-to-read +inf.0)
  (ensure-window!)
  (open-workbench!)
  (frames!))

(define (widgets)
  "Return the text or id of each widget in the last frame."
  (reverse (map car seen)))

(define (shown? name)
  (->bool (assoc name seen)))

(define* (centre-of name #:optional (index 0))
  (match (map cdr (filter (lambda (widget) (equal? (car widget) name)) (reverse seen)))
    ((? (lambda (boxes) (< index (length boxes)))
        (= (lambda (boxes) (list-ref boxes index)) (x y width height)))
     (map (compose inexact->exact floor) (list (+ x (/ width 2)) (+ y (/ height 2)))))
    (_ (error "no such widget" name (widgets)))))

(define push-event
  (foreign-library-function "libSDL2" "SDL_PushEvent" #:return-type int #:arg-types '(*)))
(define scancode-named
  (foreign-library-function "libSDL2" "SDL_GetScancodeFromName" #:return-type int
                            #:arg-types '(*)))

(define (send! type fill!)
  (let ((event (make-bytevector 56 0)))
    (bytevector-u32-native-set! event 0 type)
    (fill! event)
    (push-event (bytevector->pointer event))
    (frames! 2)))

(define mouse '(0 0))

(define (put-mouse! event)
  (for-each (lambda (offset at) (bytevector-s32-native-set! event offset at))
            '(20 24) mouse))

(define (move! place)
  "PLACE is a list of an x and a y, or the name of a widget."
  (set! mouse (if (pair? place) place (centre-of place)))
  (send! #x400 put-mouse!))

(define (button! which down?)
  (send! (if down? #x401 #x402)
         (lambda (event)
           (bytevector-u8-set! event 16 (if (eq? which 'left) 1 3))
           (bytevector-u8-set! event 17 (if down? 1 0))
           (put-mouse! event))))

(define* (press! #:optional (which 'left)) (button! which #t))
(define* (release! #:optional (which 'left)) (button! which #f))

(define* (click! place #:optional (which 'left))
  (move! place)
  (press! which)
  (release! which))

(define* (drag! from to #:optional (which 'left))
  (move! from)
  (press! which)
  (move! to)
  (release! which))

(define* (key! name #:key (modifiers 0) (states '(1 0)))
  "Press and release the key that SDL calls NAME, with its bits for MODIFIERS."
  (for-each (lambda (state)
              (send! (- #x301 state)
                     (lambda (event)
                       (bytevector-u8-set! event 12 state)
                       (bytevector-u32-native-set! event 16
                                                   (scancode-named (string->pointer name)))
                       (bytevector-u16-native-set! event 24 modifiers))))
            states))

(define (type! text)
  (string-for-each (lambda (letter)
                     (let ((bytes (string->utf8 (string letter))))
                       (send! #x303 (lambda (event)
                                      (bytevector-copy! bytes 0 event 12
                                                        (bytevector-length bytes))))))
                   text))
