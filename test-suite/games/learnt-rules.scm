;;; Rules that are learnt from good play of the platformer, without its own, catch its
;;; faults.  bench/learning.scm does this at length, and with other games.

(use-modules (reprise) (srfi srfi-1) (srfi srfi-64) (support harness) (support learning))

(test-begin "learnt rules")

(define folder (copy-without-rules "platformer"))
(define module (load-game folder))
(define win (in-vicinity folder "win.recording"))
(define out (in-scratch "learnt.scm"))

(test-equal "are written" 0
            (car (learn folder (list win (record-runner! 1 (seconds 240))) out)))
(load-rules! out module)

(define other (record-runner! 2 (seconds 90)))
(test-equal "fire in none of other good play" '() (rules-fired other))
(test-equal "catch all but a wrong text and a wrong terrain" '()
  (remove (lambda (fault) (caught? fault (list win other)))
          (lset-difference eq? platformer-faults '(stale-hints wide-pits))))

(test-end)
