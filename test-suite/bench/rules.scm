;;; What the platformer's rules cost, over the recording of a whole game; rules about a
;;; crowd; and ten on the arena.

(use-modules (ice-9 format) (ice-9 match) (reprise) (reprise internal definitions handles)
             (reprise internal definitions registry) (reprise internal replay player)
             (reprise internal replay session) (reprise rules) (support harness)
             (support timing))

(define folder (in-vicinity (getenv "REPRISE_SOURCE") "games/platformer"))
(load-game folder)
(define recording (load-recording (in-vicinity folder "win.recording")))

(define (tick-time switch!)
  "Return the mean microseconds of a tick of the recording, after SWITCH! on the rules.
That is processor time, so it counts the collector's threads, and not other programs."
  (replay! recording)
  (switch! 'rules)
  (let ((tick (current-tick))
        (time (get-internal-run-time)))
    (while (replaying?) (step!))
    (/ (* 1e6 (- (get-internal-run-time) time))
       internal-time-units-per-second (- (current-tick) tick))))

(tick-time enable!)                     ;while systems are compiled

(define rounds
  (map-in-order (lambda (_) (map-in-order tick-time (list enable! disable!))) (iota 5)))
(define cost (median (map (lambda (round) (apply - round)) rounds)))

(heading "A tick of the platformer's winning game")
(row "with its rules" "~8,1f µs" (median (map car rounds)))
(row "without" "~8,1f µs" (median (map cadr rounds)))
(row "the rules" "~8,1f µs, ~,2f% of a 60 Hz frame" cost (/ (* 100 cost) (/ 1e6 60)))

;;; Crowds.

(define (with-only on . off)
  (lambda ()
    (for-each disable! off)
    (for-each enable! on)
    (car (medians 1 200 step!))))

(start-afresh!)
(define-component spot (x f64) (y f64))
(define-event stray who)
(define-system jiggle ((s spot)) (set! s.xy (- 10+10i s.xy)))
(define-bounds-rule inside () spot #:x '(0 640) #:y '(0 360))
(define-step-rule steady () spot #:x '(-9 9) #:y '(-9 9))
(define-system tell ((s spot))
  (unless (and (<= 0 s.x 640) (<= 0 s.y 360))
    (emit! (stray #:who s))))
(for-each require-native '(jiggle inside steady tell))

(define (compare-on count moving?)
  (define (with . on) (with-only on inside steady tell))
  (restart!)
  (spawn-many! count (spot #:x 4 #:y 4))
  ((if moving? enable! disable!) jiggle)
  (match (take-turns 9 (with) (with inside) (with steady) (with tell))
    ((none . times)
     (row (format #f "~:d ~:[at rest~;moving~]" count moving?) "~{~9,1f µs~}"
          (map (lambda (time) (/ (- time none) 1e3)) times)))))

(heading "What a test of each entity adds to a tick")
(row "" "~{~12@a~}" '("bounds rule" "step rule" "system"))
(for-each compare-on '(2500 2500 100000 100000) '(#t #f #t #f))

;;; A whole game.

(start-afresh!)
(define arena (load-game (in-source "test-suite/bench/whole/arena.scm")))
(for-each (lambda (form) (eval form arena))
          '((use-modules (reprise rules))
            (define-set checks)
            (define-bounds-rule in-the-arena () position #:x '(-500 2500) #:y '(-500 2500)
              #:set checks)
            (define-bounds-rule sound-health () foe #:health '(-20 20) #:set checks)
            (define-speed-rule too-fast (foe) velocity 400 #:set checks)
            (define-step-rule teleported (bullet) position #:x '(-9 9) #:y '(-9 9)
              #:set checks)
            (define-truth-rule unknown-effect ((b bullet)) bullet.effect
              (if (memq b.effect '(ice fire)) b.effect 'plain) #:set checks)
            (define-rule overdue #:set checks
              (when (state ((b bullet)) (< b.life -0.1)))
              (then))
            (define-rule too-many-bullets #:set checks
              (when (n (count (state (bullet)))) (test (> n 2000)))
              (then))
            (define-rule in-debt #:set checks
              (when (state ((s score)) (< s.gold (previous s.gold))))
              (then))
            (define-rule harmless-hit #:set checks
              (when (hit struck (not hit.effect)))
              (then))
            (define-rule pelted #:set checks
              (when (hit struck)
                    (n (count (other struck (eqv? other.who hit.who)) #:within 10))
                    (test (> n 50)))
              (then))))
(step! 600)
(for-each system-tier (map definition-name (definitions 'system 'rule)))
(step! 600)
(heading "A tick of the arena")
(match (take-turns 15 (with-only '(checks)) (with-only '() 'checks))
  ((on off)
   (unless (null? (violations))
     (error "a rule has fired" (violations)))
   (row "with ten rules" "~8,1f µs, ~,1f% more than without" (/ on 1e3)
        (* 100 (/ (- on off) off)))))
