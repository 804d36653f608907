;;; The eight waves.  One is in the world at a time, and names the next.

(define-module (games tower-defense waves)
  #:use-module (games tower-defense assets)
  #:use-module (games tower-defense effects)
  #:use-module (games tower-defense enemies)
  #:use-module (games tower-defense terrain)
  #:use-module (games tower-defense world)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise sound)
  #:export (wave last-wave-number early-bonus call-early!))

(define-component wave
  "TROOPS is a list of (template count seconds-apart), of which SENT enemies are out.  The
next comes in WAIT seconds.  Clearing the field earns REWARD, and brings on NEXT."
  (number i32)
  (troops value '())
  (vigor f64 1)
  (reward i32 40)
  (next symbol)
  (wait f64 15)
  (sent i32))

(define-template wave-1
  (wave #:number 1 #:next 'wave-2 #:wait 25
        #:troops '((goblin 8 1.3))))

(define-template wave-2
  (wave #:number 2 #:next 'wave-3 #:vigor 1.4
        #:troops '((goblin 5 1.0) (rat 14 0.45))))

(define-template wave-3
  (wave #:number 3 #:next 'wave-4 #:vigor 2.2
        #:troops '((goblin 6 0.9) (bat 9 0.9))))

(define-template wave-4
  (wave #:number 4 #:next 'wave-5 #:vigor 3
        #:troops '((brute 4 2.2) (goblin 10 0.7))))

(define-template wave-5
  (wave #:number 5 #:next 'wave-6 #:vigor 3.7
        #:troops '((rat 28 0.25) (bat 10 0.7))))

(define-template wave-6
  (wave #:number 6 #:next 'wave-7 #:vigor 5.2
        #:troops '((goblin 14 0.5) (dragon 1 3.0) (bat 6 0.8))))

(define-template wave-7
  (wave #:number 7 #:next 'wave-8 #:vigor 6.8
        #:troops '((brute 6 1.3) (goblin 12 0.5) (rat 18 0.25))))

(define-template wave-8
  (wave #:number 8 #:vigor 8.6
        #:troops '((brute 7 1.0) (goblin 16 0.4) (bat 10 0.5) (dragon 2 5.0))))

(define last-wave-number 8)

(define (troop-of troops n)
  "Return the one of TROOPS that the Nth enemy is in, or #f if there are not so many."
  (match troops
    (() #f)
    (((and troop (_ count _)) . rest)
     (if (< n count) troop (troop-of rest (- n count))))))

(define (early-bonus who)
  "Return the gold for calling the wave WHO now, or #f if it has begun."
  (with-entity who ((w wave))
    (and (zero? w.sent) (inexact->exact (ceiling w.wait)))))

(define (call-early!)
  (for-each-entity ((w wave))
    (when (early-bonus w)
      (earn! (early-bonus w))
      (set! w.wait 0))))

(define (finish! who)
  (with-entity who ((w wave))
    (despawn! w)
    (when w.next
      (earn! w.reward)
      (announce! (position-at (spot-of (named 'keep))) (format #f "+~a" w.reward) yellow)
      (burst! (named 'keep) glitter sell-sound)
      (spawn! w.next))))

(define-system march ((w wave)) #:set battle
  (set! w.wait (- w.wait dt))
  (when (<= w.wait 0)
    (when (zero? w.sent)
      (play-sound! horn-sound))
    (match (troop-of w.troops w.sent)
      ((template _ gap)
       (send-out! template w.vigor)
       (set! w.sent (+ w.sent 1))
       (set! w.wait gap))
      (#f (when (null? (entities enemy))
            (finish! w))))))
