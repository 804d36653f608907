;;; Objects in files: recordings that another process replays, levels, and progress.

(use-modules (ice-9 match) (reprise) (reprise internal game progress) (srfi srfi-1)
             (srfi srfi-64) (support harness) (support process))

(test-begin "stored")

(define heading
  '(use-modules (ice-9 q) (oop goops) (reprise) ((rnrs hashtables) #:prefix r6:)
                (srfi srfi-1)
                (srfi srfi-4) (srfi srfi-9) ((srfi srfi-69) #:prefix s69:) (srfi srfi-111)))

(define kinds
  '((define-record-type <card> (card name power) card? (name name) (power power set-power!))
    (define-class <foe> () (hp #:init-value 9 #:accessor hp)
      (slain #:allocation #:class #:init-value 0))
    (define-component hand (cards value '()))
    (define-event played card)
    (define sword (card 'sword 1))
    (define (double n) (* 2 n))
    (define (counter step) (let ((n 0)) (lambda () (set! n (+ n step)) n)))
    (define next-id (counter 1))
    (define effects (list (lambda (n) (+ n 1))))
    (define grid (make-array 0 3 3))
    (define heights (make-f64vector 2 0.0))
    (define label (string-copy "abc"))
    (define queue (make-q))
    (define dice (seed->random-state 1))
    (define speed (make-parameter 1))
    (define by-card (make-hash-table))
    (define state #f)
    (define-system deal () #:set start
      (let ((ring (list 1 2)) (own (card 'own 0)))
        (set-cdr! (cdr ring) ring)
        (hashq-set! by-card own 0)
        (spawn! (hand #:cards (list own sword)))
        (set! state (vector ring own (counter 10) double (make <foe>) (box 0) (car effects)
                            (s69:make-hash-table equal?) (r6:make-eqv-hashtable)
                            (compose - (const 4)) max (hand #:cards own)))))
    (define (turn!)
      (match-state
       (lambda (ring own count twice foe total effect names numbers constant best part)
         (set-car! ring (+ (car ring) (cadr (cddr ring)) (random 5 dice)))
         (set-power! own (best (twice (count)) (effect (constant))))
         (set-power! sword (+ (power sword) (next-id)))
         (hashq-set! by-card own (+ 1 (hashq-ref by-card own)))
         (set! (hp foe) (- (hp foe) 1))
         (slot-set! foe 'slain (+ 1 (slot-ref foe 'slain)))
         (set-box! total (+ (unbox total) (speed)))
         (speed (+ (speed) 1))
         (s69:hash-table-update!/default names "turns" 1+ 0)
         (r6:hashtable-update! numbers 1 1+ 0)
         (array-set! grid (+ 1 (array-ref grid 1 2)) 1 2)
         (f64vector-set! heights 1 (+ 0.5 (f64vector-ref heights 1)))
         (string-set! label 0 (integer->char (+ 1 (char->integer (string-ref label 0)))))
         (enq! queue (next-id))
         (emit! (played #:card own)))))
    (define (match-state proceed) (apply proceed (vector->list state)))
    (define-system turn () (turn!))
    (define (report)
      (match-state
       (lambda (ring own count twice foe total effect names numbers constant best part)
         (let ((cards (field-ref (car (entities hand)) hand 'cards)))
           (list (car ring) (eq? ring (cddr ring)) cards (map eq? cards (list own sword))
                 (hashq-ref by-card own) (hp foe) (slot-ref foe 'slain) (unbox total)
                 (s69:hash-table-ref names "turns") (r6:hashtable-ref numbers 1 #f) grid
                 heights label (car queue) (eq? twice double) (eq? effect (car effects))
                 (world-hash))))))))

(define (game name . forms) (apply write-file name heading forms))

(define (script game . forms)
  (match (run "reprise" "script" (apply write-file "script.scm" `(load-game ,game) forms))
    ((_ output) output)))

(define recording (in-scratch "kinds.recording"))
(define (replay game)
  (script game `(replay! (load-recording ,recording)) '(step! 3) '(write (report))))
(define (without name forms)
  (remove (match-lambda (('define ((? (lambda (it) (eq? it name))) . _) . _) #t) (_ #f))
          forms))

(test-group "a recording from the middle of play"
  (define file (apply game "kinds.scm" kinds))
  (define played
    (script file '(step! 4) '(start-recording!) '(step! 3)
            `(save-recording (stop-recording!) ,recording) '(write (report))))
  (test-match "was played"
      "^\\([0-9]+ #t \\(#<<card> name: own power: 140>.*\\(#t #t\\) 7 2 7 28"
    played)
  (test-equal "replays in another process, to the same hash" played (replay file))
  (test-match "and under edited code" "own power: 6"
    (replay (apply game "edited.scm" '(define extra (list 1))
                   '(define (counter step) (let ((n 0)) (lambda () 3)))
                   (without 'counter kinds))))
  (test-match "is refused without the site of a closure" "a closure from `counter'"
    (replay (apply game "siteless.scm" '(define (counter step) 1+)
                   (without 'counter kinds))))
  (test-match "tells of a variable that is gone" "has the variable `gone'"
    (let ((file (in-scratch "gone.recording")))
      (script (game "gone.scm" '(define gone 0) '(define-system go () (set! gone 1)))
              '(step!) '(start-recording!) `(save-recording (stop-recording!) ,file))
      (script (game "gone.scm") `(load-recording ,file))))
  (test-match "is refused without a procedure" "it needs `double'"
    (replay (apply game "nameless.scm" '(define double 0) (without 'double kinds)))))

(define level
  (write-file "armoury/level.scm" "(reprise-level 1)" "(entity chest (bag #:items (a ,b)))"
              "(entity hero bag)"))
(define armoury
  (game "armoury/main.scm" '(define-game #:level "level.scm")
        '(define-record-type <item> (item name use) item? (name name) (use use))
        '(define (heal) 'healed)
        '(define sword (item 'sword #f))
        '(define-component bag (items value))
        '(define-resource best (items value))
        '(define (loot)
           (let ((table (make-hash-table)))
             (hash-set! table "gold" (vector 3 sword))
             (list (item 'potion heal) table)))
        '(define (look items)
           (let ((gold (hash-ref (cadr items) "gold")))
             (list (name (car items)) (eq? (use (car items)) heal) (vector-ref gold 0)
                   (eq? (vector-ref gold 1) sword))))
        '(define (items-of name) (field-ref (named name) bag 'items))))
(define loot-text
  "\\(,\\(record <item> #:name potion #:use ,heal\\) ,\\(table equal \\(\"gold\" #\\(3 ,sword\\)\\)\\)\\)")

(test-group "a level"
  (load-game armoury)
  (evaluate (persisting (field-set! (named 'hero) bag 'items (loot))) (save-level!))
  (test-match "stays readable" (string-append "^\\(reprise-level 2\\).*" loot-text)
    (read-file level))
  (test-equal "and gives its objects to another process"
              "((potion #t 3 #t) (a (unquote b)))"
              (script armoury '(write (list (look (items-of 'hero)) (items-of 'chest)))))
  (test-equal "afresh on each restart" '(potion #t 3 #t)
    (evaluate (set-car! (items-of 'hero) 0) (restart!) (look (items-of 'hero))))
  (test-refused "refuses a closure" "bag.items cannot be saved as text"
    (evaluate (persisting (field-set! (named 'hero) bag 'items (list (lambda () 1))))))
  (test-match "names what the game lacks" "wrong.scm:2: the game does not define `cure'"
    (error-of (restart! (write-file "armoury/wrong.scm" "(reprise-level 2)"
                                    "(entity hero (bag #:items ,cure))")))))

(test-group "progress"
  (keep-progress-of! armoury)
  (evaluate (resource-set! best 'items (loot)) (save-progress! 'one best) (restart!))
  (test-match "stays readable" (string-append "^\\(reprise-progress 2\\).*" loot-text)
    (read-file (in-vicinity (getenv "XDG_DATA_HOME") "reprise/progress/armoury/one.scm")))
  (test-equal "and loads" '(potion #t 3 #t)
    (evaluate (load-progress! 'one) (look (resource-ref best 'items))))
  (evaluate (define purse (make-hash-table))
            (define-system earn () (hash-set! purse 'gold 7)))
  (test-equal "with what play has done to an object that has a name" 7
    (evaluate (step!) (resource-set! best 'items purse) (save-progress! 'one best)
              (restart!)
              (load-progress! 'one) (hash-ref (resource-ref best 'items) 'gold))))

(test-end)
