;;; What the debugger has drawn in place of the present, and over it.  It is loaded only
;;; when it is wanted, and then gives these variables their thunks.

(define-module (reprise internal debug on-screen)
  #:export (held-world
            held-heading
            compared-paths))

;; For a handle on the half-made world of a held tick, or #f.
(define held-world (make-variable (const #f)))

;; For a sentence about that tick, or #f.
(define held-heading (make-variable (const #f)))

;; For a list with two paths for each of some entities: as things are, and as they are
;; staged.
(define compared-paths (make-variable (const '())))
