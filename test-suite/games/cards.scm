;;; The card game, whose state is all in variables, records, tables and closures.

(use-modules (ice-9 match) (reprise) (reprise modes) (srfi srfi-1) (srfi srfi-64)
             (support harness) (support pictures) (support process))

(test-begin "cards")

(define folder (in-source "games/cards"))
(load-game folder)

;; All its names, as in `reprise test'.
(eval-when (expand eval)
  (module-use! (current-module) (resolve-module '(games cards main))))

(define (tap! key) (press-key! key) (release-key! key) (step!))
(define (click! box)
  (match box ((x y . _) (move-mouse! (+ x 20) (+ y 20))))
  (tap! 'mouse-left))

(define (phase)
  (or (find mode-on? '(fighting choosing)) (if (dead? hero) 'lost 'won)))

;;; The player.

(define favourites '("Scheme" "Fury" "Grudge" "Sweep" "Venom" "Bash" "Strike" "Shield"))

(define (favourite cards usable?)
  "Return the place among CARDS of the best one that is USABLE?, or #f."
  (any (lambda (name)
         (list-index (lambda (card) (and (usable? card) (equal? name (card-name card))))
                     cards))
       favourites))

(define (move!)
  "Play the best card by its key, or end the turn, or click the best prize."
  (match (phase)
    ('fighting (match (favourite hand affordable?)
                 (#f (tap! 'space))
                 (place (tap! (list-ref hand-keys place)))))
    ('choosing (click! (list-ref (prize-boxes)
                                 (favourite prizes (const #t)))))))

(define* (play-on! moves #:optional (move! move!))
  "Make so many MOVES, or fewer if the game ends."
  (when (and (positive? moves) (memq (phase) '(fighting choosing)))
    (move!)
    (play-on! (- moves 1) move!)))

(define (state)
  "Return the hash, and a copy of what the player can know."
  (define (of-card card) ((card-describe card)))
  (define (of-fighter who)
    (list (health who) (hash-map->list cons (statuses who))))
  (list (world-hash) (phase) room energy
        (map (lambda (pile) (map of-card pile)) (list stock hand discards))
        (map of-fighter (cons hero foes))))

;;; Play, and time.

(step!)
(define at-first (state))
(play-on! 16)
(define middle (current-tick))
(define in-the-middle (state))
(step!)                                 ;a kept tick includes the input queued after it
(play-on! 300)
(define at-last (state))

(test-equal "the player wins, with three prizes and no rule broken" '(won 12 ())
  (list (phase) (length deck) (violations)))

(seek! middle)
(test-equal "a rewind gives back the piles, the statuses and Grudge's damage" in-the-middle
  (state))

(start-recording!)
(step!)
(play-on! 300)
(save-recording (stop-recording!) (in-scratch "rest.recording"))
(test-equal "and play from there ends the same" at-last (state))

(test-equal "a recording from the middle replays to that hash in another process"
  (list 0 (format #f "#t ~a" (first at-last)))
  (run "reprise" "script"
       (write-file "replay.scm"
                   '(use-modules (reprise modes))
                   `(load-game ,folder)
                   `(replay! (load-recording ,(in-scratch "rest.recording")))
                   `(step! ,(- (current-tick) middle))
                   '(format #t "~a ~a" (mode-on? 'ending) (world-hash)))))

(tap! 'return)
(step!)
(test-equal "Return restarts, and gives back the first state" at-first (state))

(define (aimed-at) (list-index (lambda (foe) (eq? foe target)) foes))
(test-equal "a click aims, and Tab goes round" '(1 0)
  (let ((clicked (begin (click! (second (foe-boxes))) (aimed-at))))
    (tap! 'tab)
    (list clicked (aimed-at))))

(play-on! 50 (lambda () (click! end-turn-box)))
(test-equal "one who only ends turns loses, and is told so in red" '(lost #t)
  (list (phase) (pair? (memv red (colors-in (screenshot) 200 140 240 30)))))

;;; The rules.

(restart!)
(step!)
(enable! 'double-dealing)
(play-on! 300)
(test-equal "the fault is caught and repaired" '((card-misplaced) ())
  (list (delete-duplicates (map violation-rule (violations))) (misplaced-cards)))

(restart!)
(step!)
(set! energy -1)
(set! hand (cdr hand))
(step!)
(test-equal "a lost card is found, and a debt forgiven" '(1 0)
  (list (length discards) energy))

(define explored (in-scratch "explored"))
(define (outcome . arguments)
  "Return the status of `reprise' with ARGUMENTS, and whether it named the rule."
  (match (apply run "reprise" arguments)
    ((status output) (list status (and (string-contains output "card-misplaced") #t)))))

(test-equal "exploring finds the fault" '(1 #t)
  (outcome "explore" folder "--enable" "double-dealing" "--first" "--seed" "1" "--jobs" "1"
           "--ticks" "5000" "--out" explored))
(test-equal "and its clip fails again in another process" '(1 #t)
  (outcome "test" folder explored))

(test-end)
