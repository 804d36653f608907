;;; Parents and children in levels.

(use-modules (ice-9 match) (reprise) (reprise inspect) (reprise internal edit edits)
             (reprise internal edit unpersisted) (reprise internal level play)
             (reprise parents) (reprise sprites) (srfi srfi-1) (srfi srfi-64)
             (support harness))

(test-begin "families")

(define-component lock (key entity))
(define-template wheel sprite)
(define-template turret (child #:name 'muzzle (offset #:x 5)))
(define-template tank
  position sprite (child wheel) (child wheel (offset #:x 8)) (child turret (offset #:y -4)))

(define count 0)
(define file #f)
(define (open! . forms)
  (set! count (+ count 1))
  (set! file (apply write-file (format #f "level-~a.scm" count) '(reprise-level 1) forms))
  (restart! file))
(define (saved)
  (save-level!)
  (call-with-input-file file
    (lambda (port)
      (cdr (unfold eof-object? identity (lambda (_) (read port)) (read port))))))
(define (place e) (map (lambda (f) (inexact->exact (field-ref e position f))) '(x y)))
(define (part name) (find-child (named 't) name))
(define (picture)
  "Return all that there is to say of the entities."
  (map (lambda (e)
         (cons e (map (lambda (component)
                        (cons component
                              (map (lambda (field) (field-ref e component (car field)))
                                   (component-fields component))))
                      (entity-components e))))
       (sort (entities) <)))
(define (test-lasts name)
  (let ((now (picture)))
    (save-level!)
    (restart! (write-file (string-append name ".scm") (read-file file)))
    (test-equal name now (picture))
    (restart! file)))

(define flag '(entity flag (offset #:parent (named (t turret)) #:y -6)))
(define t '(entity t tank (position #:x 100)))

(open! flag t)
(test-equal "children are in place as the level begins, in whatever order"
  '((100 -10) (105 -4))
  (map place (list (named 'flag) (part 'muzzle))))
(test-equal "a template's are labelled by their paths" "t/turret/muzzle"
  (entity-label (part 'muzzle)))
(test-equal "and are not saved" (list flag t) (saved))

(test-group "edits of a template's child"
  (persisting (attach! (part 'muzzle) (position #:x 107))
              (despawn! (part 'wheel))
              (attach! (named 'flag) (lock #:key (part 'wheel-2))))
  (test-equal "are kept in its ancestor's entry"
    `((,@flag (lock #:key (named (t wheel-2))))
      (,@t (child #:name turret (child #:name muzzle (offset #:x 7 #:y 0)))
           (not (child wheel))))
    (saved))
  (undo!)
  (test-equal "and can be undone" (list (list flag t) '(105 -4) #t)
    (list (saved) (place (part 'muzzle)) (alive? (part 'wheel))))
  (redo!)
  (test-lasts "and last")
  (undo!)
  (test-equal "and can be undone after a restart" (list (list flag t) '(105 -4) 6)
    (list (saved) (place (part 'muzzle)) (length (entities)))))

(test-group "parents that edits set"
  (open! t '(entity u (position #:x 30 #:y 2)))
  (persisting (set-parent! (named 'u) (part 'turret)))
  (test-equal "are saved"
    '(entity u (position #:x 30 #:y 2) sprite
             (offset #:parent (named (t turret)) #:x -70 #:y 6))
    (second (saved)))
  (persisting (field-set! (named 't) position 'x 0))
  (test-lasts "and last")
  (persisting (set-parent! (named 'u) #f) (set-parent! (part 'wheel-2) #f))
  (test-lasts "as does taking one away")
  (persisting (set-parent! (part 'muzzle) (named 'u))
              (spawn! position (child wheel (offset #:x 1)) (child wheel)))
  (test-lasts "and giving a template's child away"))

(test-group "a level's own children"
  (open! '(entity t position (child wheel (offset #:x 1)) (child wheel (offset #:x 2))))
  (persisting (field-set! (part 'wheel-2) offset 'x 3))
  (test-equal "are edited in place"
    '((entity t position (child wheel (offset #:x 1)) (child wheel (offset #:x 3))))
    (saved))
  (persisting (despawn! (part 'wheel)))
  (test-equal "and keep their names"
    '((entity t position (child #:name wheel-2 wheel (offset #:x 3))))
    (saved)))

(test-group "deleting a parent"
  (open! flag t '(entity pennant (offset #:parent (named flag))))
  (persisting (despawn! (named 't)))
  (test-equal "deletes its descendants" '(() ()) (list (entities) (saved)))
  (restart!)
  (undo!)
  (test-equal "until it is undone" '(7 (100 -10) 3)
    (list (length (entities)) (place (named 'pennant)) (length (saved)))))

(test-group "edits that are made to persist afterwards"
  (open! t)
  (attach! (part 'turret) (offset #:x 1))
  (attach! (find-child (spawn! tank) 'muzzle) (offset #:x 2))
  (persist-edits!)
  (test-equal "reach children"
    `((,@t (child #:name turret (offset #:x 1)))
      (entity tank-1 tank (child #:name turret (child #:name muzzle (offset #:x 2)))))
    (saved)))

(test-group "a change to the file"
  (open! t)
  (write-file (basename file) '(reprise-level 1)
              `(,@t (not (child wheel)) (child #:name turret (offset #:x 1) (child wheel))))
  (reload-level! (current-level))
  (test-equal "reaches the children" '(2 (106 -4) (101 -4))
    (list (length (children-of (named 't))) (place (part 'muzzle))
          (place (find-child (part 'turret) wheel))))
  (test-lasts "as a restart would"))

(test-group "a change of level"
  (load-level! (write-file "next.scm" '(reprise-level 1) flag t))
  (test-equal "replaces the families" '(6 (100 -10))
    (list (length (entities)) (place (named 'flag)))))

(test-group "what is refused"
  (test-refused "a cycle, with its line" ":2.*flag -> \\(t turret\\) -> t -> flag"
    (open! flag '(entity t tank (offset #:parent (named flag)))))
  (test-refused "a child that is not there" ":2.*`t' has no child \\(turret\\)"
    (open! flag '(entity t wheel)))
  (test-refused "a name that is none" ":2.*is a symbol"
    (open! '(entity t (child #:name 3))))
  (open! '(entity a position) '(entity b (offset #:parent (named a))))
  (set-parent! (named 'b) #f)
  (test-refused "a cycle that only the level would have" "a -> b -> a"
    (persisting (set-parent! (named 'a) (named 'b)))))

(test-end)
