;;; Drawing the busiest frame of Vigil, beside the same picture in LÖVE, on the same OpenGL.
;;;
;;; The frame is that of the tick with the most entities in the game's winning recording.
;;; Both draw it over and over, off screen at 480 by 270: Reprise with the game's own
;;; systems, and love/vigil.lua from a file that says what is in the world.
;;;
;;; Timed: choosing the frames of animations, sorting the sprites, placing the particles,
;;; laying out the text, every pass, and waiting for OpenGL to finish.  Not timed: loading,
;;; compiling, ticks, emitting particles, and interpolation, as the frame is on a tick.
;;;
;;; The twin has the same bursts of particles at the same ages, but its own random numbers.
;;; It skips sprites, lamps and numbers that are out of view, and lacks the queen, her
;;; omens and the captions, so a frame with those is refused.

(use-modules (ice-9 format) (ice-9 match) (reprise game) (reprise internal base game-clock)
             (reprise internal base primitives) (reprise internal debug tiers)
             (reprise internal definitions handles)
             (reprise internal definitions registry) (reprise internal draw framing)
             (reprise internal draw picture) (reprise internal draw window)
             (reprise profile) (srfi srfi-1) (support harness) (support timing))

(define folder (in-source "games/vigil"))
(load-game folder)

(use-modules (games vigil effects) (games vigil embers) (games vigil gifts)
             (games vigil hero) (games vigil night) (games vigil queen) (games vigil world)
             (games vigil yard))

;;; Finding the frame.

;; The world's bursts cannot be read back, so they are logged as they are let off: to a
;; port, since a variable that a tick sets would become part of the world.
(define burst-log (open-output-string))

(let ((add-burst! %add-burst!))
  (module-set! (resolve-module '(reprise internal base primitives)) '%add-burst!
               (lambda (style x y direction count ticks real-time?)
                 (write (list (current-tick) ticks style x y direction count) burst-log)
                 (add-burst! style x y direction count ticks real-time?))))

(define (go-to-busiest-tick!)
  "Replay the win, go back to its busiest tick, and return the bursts logged until then."
  (replay! (load-recording (in-vicinity folder "win.recording")))
  (let search ((most 0) (world #f) (logged 0))
    (cond ((replay-divergence) (error "the win does not replay as it was recorded"))
          ((recorder-state)
           (step!)
           (let ((count (entity-count (position))))
             (if (> count most)
                 (search count (snapshot) (ftell burst-log))
                 (search most world logged))))
          (else
           (restore! world)
           (call-with-input-string
               (string-append "(" (string-take (get-output-string burst-log) logged) ")")
             read)))))

;;; Describing it.

(define-syntax-rule (collect terms item)
  (let ((items '()))
    (for-each-entity terms (set! items (cons item items)))
    (reverse items)))

(define (age tick) (/ (time-since tick) (seconds 1)))
(define (life-left who) (or (with-entity who ((f fleeting)) (- 1 (/ f.age f.span))) 1))

(define (particle-styles)
  (define <style> (@@ (reprise internal draw particles) <style>))
  (map (lambda (definition)
         (match (definition-value definition)
           (($ <style> _ _ (life speed _ size alpha) (spread radius gravity drag) colors)
            (list #:name (definition-name definition) #:life life #:speed speed #:size size
                  #:alpha alpha #:spread spread #:radius radius #:gravity gravity
                  #:drag drag #:colors colors))))
       (definitions 'particles)))

(define (live-bursts logged)
  (filter-map (match-lambda
                ((tick ticks style x y direction count)
                 (and (<= (time-since tick) ticks)
                      (list #:style style #:age (age tick) #:x x #:y y
                            #:direction direction #:count count))))
              logged))

(define (status)
  (with-entity (the-hero) ((h hero))
    (list #:health h.health #:most h.most-health #:level h.level #:kills h.kills
          #:embers (/ h.embers (embers-needed h.level))
          #:rested (- 1 (/ h.winded dash-rest)) #:wound (* 3 (- h.safe (/ grace 2)))
          #:left (- (* hours hour-length) (floor (/ (mode-age 'playing) (seconds 1))))
          #:gifts (filter-map (lambda (gift)
                                (and (positive? (rank-of h gift))
                                     (list #:icon (gift-icon gift)
                                           #:rank (rank-of h gift))))
                              gifts))))

(define (scene bursts)
  (define yard-camera (shaken-camera (require-definition 'yard-view 'view)))
  (unless (null? (append (entities queen) (entities omen) (entities caption)))
    (error "love/vigil.lua cannot draw all that is in tick" (current-tick)))
  (list #:folder folder #:time (game-time) #:sky (resource-ref sky 'color)
        #:origin (coordinates (world->pixel yard-camera 0))
        #:sprites (collect ((s sprite) (p position))
                           (list #:x p.x #:y p.y #:image s.image #:frame s.frame
                                 #:animation s.animation #:age (age s.since) #:layer s.layer
                                 #:angle s.angle #:sx (if s.flip-x? (- s.scale-x) s.scale-x)
                                 #:sy s.scale-y #:tint s.tint #:alpha s.alpha))
        #:lamps (collect ((l lamp) (p position))
                         (list #:x p.x #:y p.y #:radius l.radius #:color l.color
                               #:left (life-left l)))
        #:braziers (collect ((b brazier) (p position))
                            (list #:x p.x #:y p.y #:cold (zero? b.fuel) #:heat b.heat))
        #:shockwaves (collect ((s shockwave) (p position))
                              (list #:x p.x #:y p.y #:radius s.radius #:color s.color
                                    #:left (life-left s)))
        #:bolts (collect ((b bolt))
                         (list #:points (append-map coordinates b.points)
                               #:left (life-left b)))
        #:figures (collect ((f figure) (p position))
                           (list #:x p.x #:y p.y #:amount f.amount #:color f.color
                                 #:left (life-left f)))
        #:styles (particle-styles) #:bursts bursts #:hero (status)))

(define (coordinates point) (list (vec-x point) (vec-y point)))

(define (lua datum)
  "Return DATUM as Lua.  A list is a table, in which a keyword names the item after it."
  (define fields
    (match-lambda
      (() '())
      (((? keyword? key) value . rest)
       (cons (format #f "~a=~a" (keyword->symbol key) (lua value)) (fields rest)))
      ((value . rest) (cons (lua value) (fields rest)))))
  (match datum
    (#f "false")
    (#t "true")
    ((? real?) (number->string (exact->inexact datum)))
    ((or (? symbol?) (? string?)) (format #f "[[~a]]" datum))
    ((? list?) (string-append "{" (string-join (fields datum) ",") "}"))))

;;; Timing it.

(define bursts (live-bursts (go-to-busiest-tick!)))
(define scene-file (write-file "scene.lua" "return" (lua (scene bursts))))

(compile-all!)                          ;or the compiler would be timed too
(open-window! #t)

(heading "The busiest frame of Vigil, at 480 by 270, off screen")
(row (format #f "tick ~a" (current-tick)) "~a sprites, ~a lamps, ~a numbers, ~a bursts"
     (entity-count (sprite)) (entity-count (lamp)) (entity-count (figure))
     (length bursts))
(apply (lambda (ours theirs)
         (row "drawing it" "~5,1f ms~a" (/ ours 1e6) (beside "LÖVE" ours theirs 1e6 "ms")))
       (take-turns 9
                   (lambda () (car (medians 1 100 (lambda () (draw-frame! error)))))
                   (lambda () (in-love "vigil" 1 scene-file))))
