;;; The platformer, which says when it has shown a frame.

(define-module (test-suite bench start platformer)
  #:use-module (games platformer main)
  #:use-module (reprise))

(define-system announce () #:set draw
  (display "shown\n"))
