;;; The eight waves, as one script.  Change one that is yet to come, and it comes changed.

(define-module (games tower-defense waves)
  #:use-module (games tower-defense assets)
  #:use-module (games tower-defense controls)
  #:use-module (games tower-defense effects)
  #:use-module (games tower-defense enemies)
  #:use-module (games tower-defense terrain)
  #:use-module (games tower-defense world)
  #:use-module (ice-9 match)
  #:use-module (reprise game)
  #:export (siege wave last-wave-number seconds-left))

(define-script siege ()
  (attack 1 '((goblin 8 1.3)) #:warning 25)
  (attack 2 '((goblin 5 1.0) (rat 14 0.45)) #:vigor 1.4)
  (attack 3 '((goblin 6 0.9) (bat 9 0.9)) #:vigor 2.2)
  (attack 4 '((brute 4 2.2) (goblin 10 0.7)) #:vigor 3)
  (attack 5 '((rat 28 0.25) (bat 10 0.7)) #:vigor 3.7)
  (attack 6 '((goblin 14 0.5) (dragon 1 3.0) (bat 6 0.8)) #:vigor 5.2)
  (attack 7 '((brute 6 1.3) (goblin 12 0.5) (rat 18 0.25)) #:vigor 6.8)
  (attack 8 '((brute 7 1.0) (goblin 16 0.4) (bat 10 0.5) (dragon 2 5.0)) #:vigor 8.6))

(define last-wave-number 8)
(define reward 40)

(define-component wave
  "TROOPS is a list of (template count seconds-apart).  They come in COUNTDOWN seconds."
  (number i32)
  (troops value '())
  (countdown f64))

(define (seconds-left coming)
  (inexact->exact (ceiling (field-ref coming wave 'countdown))))

(define-script attack (number troops #:key (vigor 1) (warning 15))
  "Count down, send TROOPS, and wait until they are gone.  It pays to call them early."
  (let ((this (spawn! (wave #:number number #:troops troops #:countdown warning))))
    (race (tween! this (wave #:countdown 0) (seconds warning))
          (wait-until (pressed? (named 'horn))))
    (earn! (seconds-left this))
    (attach! this (wave #:countdown 0))
    (play-sound! horn-sound)
    (for-each (lambda (troop) (march troop vigor)) troops)
    (wait-until (zero? (entity-count (enemy))))
    (despawn! this))
  (when (< number last-wave-number)
    (earn! reward)
    (announce! (spot-of (named 'keep)) (format #f "+~a" reward) yellow)
    (burst! (named 'keep) glitter sell-sound)))

(define-script march (troop vigor)
  (match troop
    ((template count gap)
     (do ((sent 0 (+ sent 1))) ((= sent count))
       (send-out! template vigor)
       (wait (seconds gap))))))
