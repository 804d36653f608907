;;; The Watches panel, worked off screen.

(use-modules (reprise) (reprise tools) (reprise ui) (srfi srfi-1) (srfi srfi-64)
             (support harness) (support workbench))

(test-begin "watches-panel")

(load-game (write-file "watched.scm"
                       "(define-module (watched) #:use-module (reprise))"
                       "(define-component dot (n i32))"
                       "(define-system begin-dots () #:set start"
                       "  (spawn! dot) (spawn! (dot #:n 7000)))"
                       "(define-system grow ((d dot))"
                       "  (set! d.n (+ (watch d.n) 1)))"))
(open-bench!)
(open-panel! 'watches)
(frames! 8)

(define (shows? . names)
  (frames! 8)
  (every shown? names))

(define (choose! old new)
  (click! (string-append old " ▾"))
  (click! new))

(test-assert "a watch is beside its source before it has run"
  (shows? "grow, watched.scm:6" "(set! d.n (+ (watch d.n) 1)))" "no value yet"))
(step! 3)
(test-assert "the latest value" (shows? "7002"))
(selected-entity (car (entities)))
(click! "Only the selected entity")
(choose! "text" 'recent)
(test-assert "the selected entity's recent values" (shows? "2  1  0"))
(choose! "recent" 'plot)
(test-assert "a plot" (shows? 'plot "2"))
(choose! "plot" 'colour)
(test-assert "a colour" (shows? 'swatch "#x000002"))
(undefine! 'grow)
(test-assert "it goes with its code" (not (shows? "colour ▾")))

(test-end)
