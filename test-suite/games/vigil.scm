;;; Vigil: the recorded win, the loss, the menus, a saved game, and the rules.

(use-modules (reprise game) (reprise internal compiler tiers) (reprise profile)
             (srfi srfi-1) (srfi srfi-64) (support harness) (support pictures))

(test-begin "vigil")

(define warnings (open-output-string))
(define error-port (set-current-error-port warnings))

;; Only the crowd's systems repay their compiling.  native.scm tries all in both tiers.
(patience (* 1000 internal-time-units-per-second))
(load-game (in-source "games/vigil"))
(for-each system-tier '(chase jostle drift gather expire))

(use-modules (games vigil embers)
             (games vigil foes)
             (games vigil gifts)
             (games vigil hero)
             (games vigil queen)
             (games vigil weapons)
             (games vigil words)
             (games vigil world)
             (games vigil yard))

(define (hero-ref field) (field-ref (the-hero) hero field))
(define (gift-called name) (find (lambda (gift) (equal? (gift-name gift) name)) gifts))

(define (tap! . keys)
  (for-each (lambda (key) (press-key! key) (release-key! key) (step!)) keys))

(define (new-night!)
  (restart!)
  (step!)
  (switch-mode! 'playing)
  (step! 2))

(define (brightness picture x y)
  (apply + (map (lambda (color) (logand 255 (ash color -8)))
                (map picture (iota 20 x) (make-list 20 y)))))

(test-group "the recording"
  (define most-foes 0)
  (define queen-seen? #f)
  (replay! (load-recording (in-source "games/vigil/win.recording")))
  (while (recorder-state)
    (set! most-foes (max most-foes (entity-count (foe))))
    (set! queen-seen? (or queen-seen? (pair? (entities queen))))
    (step! 30))
  (test-equal "plays as it was recorded" #f (replay-divergence))
  (test-equal "breaks no rule" '() (violations))
  (test-assert "has hundreds of foes at once" (> most-foes 300))
  (test-assert "lasts about ten minutes" (< (seconds 540) (current-tick) (seconds 660)))
  (test-equal "ends at dawn, with the queen dead" '(ending #f #t ())
    (list (current-mode) (fallen?) queen-seen? (entities queen)))
  (tap! 'return)
  (test-equal "and the next night starts afresh" '(playing 1 ("Sparks") ())
    (list (current-mode) (hero-ref 'level) (hero-ref 'gifts) (entities ember))))

(test-group "play"
  (new-night!)
  (test-assert "the lantern lights the path, which is dark further on"
    (let ((picture (screenshot)))
      (> (brightness picture 280 138) (* 2 (brightness picture 440 138)))))
  (summon! golem (hero-spot))
  (step!)
  (test-equal "a wound stops time for a moment" '(70.0 0)
    (let ((before (game-time)))
      (step! 2)
      (list (hero-ref 'health) (- (game-time) before))))
  (step! (seconds 12))
  (test-equal "enough of them end the night" '(ending #t) (list (current-mode) (fallen?)))

  (new-night!)
  (attach! (the-hero) (hero #:health 50) (position #:xy (- (car brazier-spots) 20)))
  (step! (seconds 2.5))
  (test-equal "a brazier catches, and heals" '(1 80.0)
    (list (entity-count ((b brazier)) (> b.fuel 0)) (hero-ref 'health)))

  (new-night!)
  (field-set! (the-hero) hero 'embers (embers-needed 1))
  (step!)
  (tap! 'space)
  (test-equal "a level brings gifts, which a dash does not choose" 'choosing (current-mode))
  (step! (seconds 0.5))
  (tap! 'd 'return)
  (test-equal "but the player does" (gift-name (second (resource-ref offer 'gifts)))
    (car (hero-ref 'gifts))))

(test-group "a saved game"
  (define (slay! count)
    (for-each (lambda (_) (emit! (slain #:xy 300+0.0i #:bounty 1))) (iota count))
    (step! 2))
  (new-night!)
  (give! (the-hero) (gift-called "Dew"))
  (field-set! (the-hero) hero 'health 50)
  (slay! 39)
  (tap! 'escape 'up 'return)
  (step!)
  (test-equal "leaves for the title" '(title #f) (list (current-mode) (the-hero)))
  (tap! 'return)
  (test-equal "continues paused" '(paused 39 50.0)
    (list (current-mode) (hero-ref 'kills) (hero-ref 'health)))
  (tap! 'return)
  (slay! 1)
  (test-equal "with what a charm's closure had counted" 52.0 (hero-ref 'health)))

(test-group "the options"
  (restart!)
  (step!)
  (tap! 'up 'up 'return 'right)
  (test-equal "change the language" '(options "Назад") (list (current-mode) (tr "Back")))
  (test-equal "in which every gift has its words" '()
    (filter (lambda (text) (equal? text (tr text)))
            (append (map gift-name gifts) (map gift-blurb gifts)))))

(set-current-error-port error-port)
(test-equal "nothing has been warned of" "" (get-output-string warnings))

(test-group "the rules"
  (new-night!)
  (set-weapon-ready! (car (hero-ref 'weapons)) +inf.0)
  (let ((target (summon! golem (+ (hero-spot) 99))))
    (warnings-of (step! (seconds 3)))
    (test-equal "free a jammed weapon" '(1 #t)
      (list (violation-count 'weapons-jammed) (< (health-left target) 1))))
  (new-night!)
  (emit! (wounded #:who (the-hero) #:harm 8))
  (wound! (the-hero) 10)
  (warnings-of (step!))
  (test-equal "take back a second wound that comes at once" 100.0 (hero-ref 'health))
  (new-night!)
  (eval '(define dash-speed 840) (resolve-module '(games vigil hero)))
  (press-key! 'd)
  (warnings-of (tap! 'space))
  (test-equal "that were learnt see a dash that is too fast" 1
    (violation-count 'hero-too-fast)))

(test-end)
