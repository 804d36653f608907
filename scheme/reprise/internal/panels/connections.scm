;;; Connections: lines from the Entities panel to the systems that query its components.

(define-module (reprise internal panels connections)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise inspect)
  #:use-module (reprise ui)
  #:use-module (srfi srfi-1)
  #:export (connected-systems
            show-connections))

(define color #x6fd3ff)

(define (connected-systems components)
  (remove (lambda (system)
            (receive (with _) (system-query system)
              (null? (lset-intersection eq? with components))))
          (definitions 'system)))

(define (curve from to)
  "Return a procedure from 0 to 1 that gives the points of a curve between two boxes."
  (match (list from to)
    (((from-x from-y from-width from-height) (to-x to-y _ to-height))
     (let ((x (+ from-x from-width)) (y (+ from-y (/ from-height 2))))
       (lambda (t)
         (list (+ x (* t (- to-x x)))
               (+ y (* t t (- 3 t t) (- (+ to-y (/ to-height 2)) y)))))))))

(define (draw-connection point-at system)
  (define matches
    (receive (with without) (system-query system)
      (count-entities #:with with #:without without)))
  (define (draw-bubble lead)
    (match (point-at (/ (modulo (+ (current-tick) lead) 120) 120.0))
      ((x y) (draw-circle x y (+ 2 (* 1.4 (log matches))) color #:alpha 0.8))))
  (draw-lines (map point-at (iota 13 0 1/12)) color #:alpha 0.6)
  (unless (zero? matches)
    (for-each draw-bubble '(0 60))))

;;; A system that is scrolled out of sight has a tag with its name, beside the edge of the
;;; list that it is beyond.

(define tag-height 15)
(define most-tags 12)

(define (draw-tag text right y)
  "Draw TEXT in a tag that ends at RIGHT, and return the box of that."
  (receive (width _) (text-size text #:size 12)
    (let ((x (- right width 8)))
      (draw-rectangle x y (+ width 8) (- tag-height 1) #x1e3a4a)
      (draw-text text (+ x 4) y color #:size 12)
      (list x y (+ width 8) tag-height))))

(define (connect-hidden from edge systems above?)
  "Join the box FROM to a tag for each of SYSTEMS, at the EDGE that they are beyond."
  (define count (min most-tags (length systems)))
  (define (text system index)
    (if (and (= index (- count 1)) (> (length systems) count))
        (simple-format #f "~a more" (- (length systems) index))
        (symbol->string (definition-name system))))
  (match-let (((x y . _) edge))
    (for-each (lambda (system index)
                (let ((tag (draw-tag (string-append (text system index)
                                                    (if above? " ↑" " ↓"))
                                     x (+ y (* tag-height
                                               (if above? index (- index count)))))))
                  (draw-connection (curve from tag) system)))
              systems (iota count))))

(define (draw-connections from systems)
  (define (edge-of system)
    (match (anchor-box system)
      ((and box (_ _ _ 0)) box)
      (_ #f)))
  (for-each (lambda (system)
              (when (and (anchor-box system) (not (edge-of system)))
                (draw-connection (curve from (anchor-box system)) system)))
            systems)
  (for-each (lambda (edge)
              (connect-hidden from edge
                              (filter (lambda (system) (equal? (edge-of system) edge))
                                      systems)
                              (equal? edge (anchor-box 'first-system))))
            (delete-duplicates (filter-map edge-of systems))))

(define (show-connections key systems)
  "Join the last widget, which KEY is to mark, to SYSTEMS in the Systems panel."
  (anchor! key)
  (with-overlay
    (and=> (anchor-box key) (lambda (from) (draw-connections from systems)))))
