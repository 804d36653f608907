;;; The Game panel: the game as its player sees it.

(define-module (reprise internal panels game)
  #:use-module (reprise ui))

(define-panel game ((id (list 'game)))
  (game-picture id))
