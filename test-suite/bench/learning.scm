;;; Learning rules for the example games, with their own rules taken out.  The play is the
;;; game's winning recording and ten minutes at random.  The rules are then tried on twenty
;;; other minutes, and on faults that were planted or switched on after learning.

(use-modules (ice-9 format) (ice-9 match) (reprise) (srfi srfi-1) (support harness)
             (support learning) (support timing))

(define (try name record! faults)
  (define folder (copy-without-rules name))
  (define module (load-game folder))
  (define out (in-scratch (string-append name ".scm")))
  (define win (in-vicinity folder "win.recording"))
  (match (map-in-order (lambda (seed) (record! seed (seconds 600))) '(1 2 3))
    ((good . others)
     (let ((time (nanoseconds (lambda ()
                                (learn folder (list good) (string-append out "~"))))))
       (heading (string-append "Rules learnt for " name))
       (row "ten minutes of play" "~,1f s" (/ time 1e9)))
     (learn folder (list win good) out)
     (load-rules! out module)
     (row "false alarms" "~a"
          (match (append-map rules-fired (cons* win good others)) (() "none")
                 (rules rules)))
     (let* ((faults (faults))
            (rules (map (lambda (fault) (caught? fault (list win (car others)))) faults)))
       (row "faults caught" "~a of ~a" (count identity rules) (length faults))
       (for-each (lambda (fault rule)
                   (row (format #f "  ~a" fault) "~a" (or rule "missed")))
                 faults rules)))))

;; Each game has a process of its own, since the rules stay loaded.
(match (cdr (command-line))
  (("platformer") (try "platformer" record-runner! (const platformer-faults)))
  (((and name (or "tower-defense" "island")))
   (try name record-anyone! (lambda () (plant-faults! name))))
  (_ (for-each (lambda (name) (system* "reprise" "script" (car (command-line)) name))
               '("platformer" "tower-defense" "island"))))
