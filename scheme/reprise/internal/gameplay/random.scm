;;; Random numbers that rewind with the world.
;;;
;;; Guile's random procedures are overridden here.  `*random-state*', and the state of SRFI
;;; 27's default source, stand for the world's generator: see engine/guile/random.c.

(define-module (reprise internal gameplay random)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base overrides)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal replay journal)
  #:use-module (srfi srfi-27)
  #:replace (random)
  #:export (random-procedures
            reseed!
            seed-through!
            call-taking-seed
            starting-seed))

(define (world-state? state)
  (eq? state %world-random-state))

(define (editing-world?)
  (and (editing?) (%game-thread?)))

(define (journal-generator!)
  (journal! (list 'generator (%generator))))

;;; Drawing.

(define (drawn state result)
  "Return RESULT, which has just been drawn from STATE."
  (when (and (world-state? state) (editing-world?))
    (journal-generator!))
  result)

(define word (expt 2 60))

(define (random-below limit state)
  (if (<= limit word)
      (%random-below limit state)
      (let ((candidate (+ (* word (random-below (ceiling-quotient limit word) state))
                          (%random-below word state))))
        (if (< candidate limit) candidate (random-below limit state)))))

(define guile-random (@ (guile) random))

(define* (random limit #:optional state)
  "Return a number from 0 up to but not including LIMIT, exact if LIMIT is.  It is
drawn from the world's generator, unless a random STATE of Guile's is given."
  (let ((state (or state %world-random-state)))
    (cond ((not (%splitmix? state)) (guile-random limit state))
          ((and (exact-integer? limit) (positive? limit))
           (drawn state (random-below limit state)))
          ((and (real? limit) (inexact? limit))
           (drawn state (* limit (%random-unit state))))
          (else (fail "`random' takes a positive integer or a float, not ~s" limit)))))

;; Guile makes normal deviates in pairs, and leaves the second in the state, where a rewind
;; would miss it.  So its procedures get a state that lasts for one call.
(define (disposable state)
  (if (%splitmix? state) (drawn state (%random-split state)) state))

(define (of-number draw)
  (lambda* (#:optional (state %world-random-state))
    (draw (disposable state))))

(define (of-vector fill!)
  (lambda* (vector #:optional (state %world-random-state))
    (fill! vector (disposable state))))

(define (of-unit draw)
  (lambda* (#:optional (state %world-random-state))
    (if (%splitmix? state) (random 1.0 state) (draw state))))

;; Those that read the world.
(define random-procedures
  (list (override! '(guile) 'random (const random))
        (override! '(guile) 'random:uniform of-unit)
        (override! '(guile) 'random:normal of-number)
        (override! '(guile) 'random:exp of-number)
        (override! '(guile) 'random:normal-vector! of-vector)
        (override! '(guile) 'random:hollow-sphere! of-vector)
        (override! '(guile) 'random:solid-sphere! of-vector)
        random-integer
        random-real))

(set! *random-state* %world-random-state)

((record-modifier (record-type-descriptor default-random-source) 'state)
 default-random-source %world-random-state)

(override! '(guile) 'datum->random-state
           (lambda (read-state)
             (match-lambda
               (('splitmix64 seed) (%make-splitmix seed))
               (datum (read-state datum)))))

;;; Seeding.

(define latest-seed #f)                 ;that was given between ticks
(define loaded-seed #f)                 ;that was given as the game was loaded

(define (seeded! seed)
  (when (editing-world?)
    (journal-generator!)
    (unless (forked?)
      (set! latest-seed seed))))

(define (reseed! seed)
  "Seed the world's generator with SEED, an exact integer."
  (unless (exact-integer? seed)
    (fail "`reseed!' takes an exact integer, not ~s" seed))
  (%set-generator! (modulo seed (expt 2 64)))
  (seeded! (%generator))
  *unspecified*)

(define (seed-from-datum! datum)
  "Seed the generator that `random' would draw from, from the DATUM of a random state."
  (let ((seed (match datum
                (('splitmix64 seed) seed)
                (('multiply-with-carry low high) (logior low (ash high 32))))))
    (%swap-generator! seed)
    (seeded! seed)))

(define (seed-through! old new)
  "If a variable's OLD value stands for the world's generator, seed that from the state NEW
and return true."
  (and (world-state? old)
       (match (false-if-exception (random-state->datum new))
         (#f (fail "`*random-state*' takes a random state, not ~s; for a number, use \
`reseed!'" new))
         (datum (seed-from-datum! datum) #t))))

;; SRFI 27 seeds a source by giving it a new state, which the default one must not get.
(define (of-source seed!)
  (lambda (source . arguments)
    (if (eq? source default-random-source)
        (let ((other (make-random-source)))
          (apply seed! other arguments)
          (seed-from-datum! (random-source-state-ref other)))
        (apply seed! source arguments))))

(for-each (lambda (name) (override! '(srfi srfi-27) name of-source))
          '(random-source-state-set!
            random-source-randomize!
            random-source-pseudo-randomize!))

(define (call-taking-seed load!)
  "Call LOAD!, which loads a game.  If that seeds the generator, restarts use its seed."
  (set! latest-seed #f)
  (load!)
  (set! loaded-seed latest-seed))

(define (starting-seed)
  (or loaded-seed (game-seed (current-options))))
