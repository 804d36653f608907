;;; The towers, three levels of each, and their shots.
;;;
;;; Change a template while the game runs, and those on the field change with it.

(define-module (games tower-defense towers)
  #:use-module (games tower-defense assets)
  #:use-module (games tower-defense effects)
  #:use-module (games tower-defense enemies)
  #:use-module (games tower-defense motion)
  #:use-module (games tower-defense world)
  #:use-module (reprise game)
  #:export (tower payload shot))

(define-component tower
  "Fires the template SHOT at what is in RANGE, every RELOAD seconds."
  (shot symbol)
  (range f64)
  (reload f64)
  (wait f64))

(define-component payload
  "What a tower's shots do: DAMAGE to all within SPLASH of where they land, who lose the
share CHILL of their speed.  Those that are LOW? never reach flyers."
  (damage f64)
  (splash f64)
  (chill f64)
  (low? bool))

(define-template turret
  position (ware #:terrain 'footing) (sprite #:image towers-sheet #:layer 1))

(define-template arrow-tower
  turret (sprite #:frame 0)
  (ware #:name "Archer" #:price 30 #:upgrade 'longbow-tower
        #:blurb "Quick, and hits flyers too.")
  (tower #:shot 'arrow #:range 52 #:reload 0.6) (payload #:damage 8))

(define-template longbow-tower
  arrow-tower (sprite #:frame 1)
  (ware #:name "Longbow" #:price 40 #:upgrade 'marksman-tower)
  (tower #:range 60 #:reload 0.5) (payload #:damage 15))

(define-template marksman-tower
  longbow-tower (sprite #:frame 2)
  (ware #:name "Marksman" #:price 75 #:upgrade #f)
  (tower #:range 70 #:reload 0.4) (payload #:damage 26))

(define-template frost-tower
  turret (sprite #:frame 3)
  (ware #:name "Frost" #:price 35 #:upgrade 'glacier-tower
        #:blurb "Slows all that it splashes.")
  (tower #:shot 'shard #:range 46 #:reload 0.9)
  (payload #:damage 3 #:splash 10 #:chill 0.35))

(define-template glacier-tower
  frost-tower (sprite #:frame 4)
  (ware #:name "Glacier" #:price 40 #:upgrade 'blizzard-tower)
  (tower #:range 52) (payload #:damage 6 #:splash 16 #:chill 0.45))

(define-template blizzard-tower
  glacier-tower (sprite #:frame 5)
  (ware #:name "Blizzard" #:price 65 #:upgrade #f)
  (tower #:range 60) (payload #:damage 10 #:splash 24 #:chill 0.6))

(define-template cannon-tower
  turret (sprite #:frame 6)
  (ware #:name "Cannon" #:price 50 #:upgrade 'mortar-tower
        #:blurb "Blasts crowds, but not flyers.")
  (tower #:shot 'ball #:range 50 #:reload 1.6) (payload #:damage 22 #:splash 16 #:low? #t))

(define-template mortar-tower
  cannon-tower (sprite #:frame 7)
  (ware #:name "Mortar" #:price 60 #:upgrade 'bombard-tower)
  (tower #:range 56) (payload #:damage 44 #:splash 19))

(define-template bombard-tower
  mortar-tower (sprite #:frame 8)
  (ware #:name "Bombard" #:price 100 #:upgrade #f)
  (tower #:range 62 #:reload 1.4) (payload #:damage 76 #:splash 22))

;;; Shots.

(define-component shot
  "Leaves with SOUND, follows TARGET, and lands in a burst of PARTICLES."
  (target entity)
  (sound symbol)
  (particles symbol))

(define-template arrow
  (sprite #:image arrow-image #:layer 3) (course #:speed 240)
  (shot #:sound arrow-sound #:particles 'sparks))

(define-template shard
  (sprite #:image shard-image #:layer 3) (course #:speed 170)
  (shot #:sound frost-sound #:particles 'snow))

(define-template ball
  (sprite #:image ball-image #:layer 3) (course #:speed 130)
  (shot #:sound build-sound #:particles 'dust))

(define (fire! source target)
  (with-entity source ((p position) (t tower) (load payload))
    (let ((fired (spawn! t.shot in-mode (position #:xy (- p.xy +4i)) (shot #:target target)
                         (payload #:damage load.damage #:splash load.splash
                                  #:chill load.chill #:low? load.low?))))
      (head-for! fired target)
      (play-sound! (field-ref fired shot 'sound) #:volume 0.4 #:pitch (+ 0.9 (random 0.2)))
      (set! t.wait t.reload))))

(define (reaches? source victim)
  (not (and (field-ref source payload 'low?) (has? victim flyer))))

(define-system defend ((t tower)) #:set combat
  "Fire at the foremost enemy in range."
  (set! t.wait (- t.wait dt))
  (when (<= t.wait 0)
    (and=> (nearest-entity t ((e enemy)) #:within (+ t.range girth)
                           #:by (distance-to-keep e) (reaches? t e))
           (lambda (target) (fire! t target)))))

(define (strike! victim source)
  (with-entity source ((load payload))
    (when (positive? load.chill)
      (chill! victim load.chill))
    (hurt! victim load.damage)))

(define-system land ((s shot) (p position) (load payload)) #:set combat
  (when (arrived? s)
    (for-each (lambda (victim) (when (reaches? s victim) (strike! victim s)))
              (if (positive? load.splash)
                  (entities-near p.x p.y load.splash #:with (list enemy))
                  (filter alive? (list s.target))))
    (burst! s s.particles)
    (when load.low?
      (burst! s blast boom-sound))
    (despawn! s)))

(define-system home-in ((s shot) (p position) (c course) (look sprite)) #:set combat
  (head-for! s s.target)
  (set! look.angle (angle (- c.xy p.xy))))
