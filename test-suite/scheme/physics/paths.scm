;;; Finding the way across a tile map.

(use-modules (reprise) (reprise tiles) (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "paths")

(define land (spawn! (tilemap #:isometric? #t
                              #:grid '((-1 0 0 0 0 0 0)
                                       (-1 1 0 _ 1 (1 flip-x) 0)
                                       (-1 2 0 0 0 0 0)))))

(test-equal "from the first step to the goal" '((1 1) (1 2)) (find-path land 1 0 1 2))
(test-equal "not where there is no tile" #f (find-path land 0 0 0 1))
(test-equal "though one may start there" '((0 0)) (find-path land 0 1 0 0))
(test-equal "to where one is" '() (find-path land 1 1 1 1))
(test-equal "nothing outside the bounds" '(#f #f)
  (list (find-path land 0 0 4 0 #:cost (const 1)) (find-path land (expt 10 30) 0 0 0)))
(test-equal "around what is dear" '((3 0) (3 1) (3 2) (2 2))
  (find-path land 2 0 2 2 #:cost (lambda (frame) (case frame ((0) 1) ((1) 7/2) (else #f)))))
(test-equal "diagonally, but past no corner" '((1 0) (2 1))
  (find-path land 0 0 2 1 #:diagonal? #t))
(test-equal "each frame is asked about once" '(#f 0 1)
  (let ((asked '()))
    (find-path land -1 0 3 2 #:cost (lambda (frame) (set! asked (cons frame asked)) 1))
    (reverse asked)))

(define plain (spawn! tilemap))
(test-equal "an empty map has no way" #f (find-path plain 0 0 0 0))
(fill-tiles! plain 0 0 64 64 0)
(for-each (lambda (diagonal?)
            (test-assert "in the open, a path keeps near the straight line"
              (every (lambda (step) (<= (abs (- (cadr step) (/ (car step) 3))) 1))
                     (find-path plain 0 0 60 20 #:diagonal? diagonal?))))
          '(#f #t))

(tile-set! plain 1000000 1000000 0)
(test-equal "a far-flung map is no slower" '(3 #f)
  (list (length (find-path plain 62 0 65 0 #:cost (const 1)))
        (find-path plain 0 0 1000000 1000000)))
(test-refused "and a search across its void ends" "spread over more than 2048 squares"
  (find-path plain 0 0 1000000 1000000 #:cost (const 1)))

(for-each (lambda (cost)
            (test-refused "a cost that is none"
              "for no tile; it must give a positive number"
              (find-path land 0 0 1 0 #:cost (const cost))))
          '(0 -1 +nan.0 +inf.0 #t))
(test-refused "a fraction of a column" "two exact integers" (find-path land 0.5 0 1 0))
(detach! land tilemap)
(test-refused "no map" "has no `tilemap'" (find-path land 0 0 1 0))

(test-end)
