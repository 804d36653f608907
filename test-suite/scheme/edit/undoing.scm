;;; Undo takes back the last thing done, whatever it was; and saving a level from the
;;; workbench tells of the edits that the level does not have.

(use-modules (reprise) (reprise inspect) (reprise internal game game) (reprise source)
             (srfi srfi-1) (srfi srfi-64) (support harness) (support workbench))

(test-begin "undoing")

(setenv "SDL_VIDEODRIVER" "offscreen")
(define level
  (write-file "level.scm" '(reprise-level 1) '(entity one gold) '(entity two gold)))
(define source
  (write-file "game.scm" '(use-modules (reprise)) '(define-game #:level "level.scm")
              '(define-component coin (worth i32 1) (x f64) (twin entity))
              '(define-resource purse (total i32))
              '(define-template gold coin)
              '(define-system roll ((c coin)) (when (key-down? 'a) (set! c.x (+ c.x 1))))
              '(define-system mint () (when (key-pressed? 'm) (spawn! gold)))))
(load-game source)
(define the definition-named)
(define (ref field) (field-ref (named 'one) (the 'coin) field))
(define (put! name field value) (field-set! (named name) (the 'coin) field value))

(test-group "a template's change"
  (put! 'one 'x 50)
  (revise-template! (the 'gold) (the 'coin) 'worth 5)
  (test-equal "is undone and redone in its turn" '((1 50.0) (1 0.0) (1 50.0) (5 50.0))
    (map-in-order (lambda (move!) (move!) (map ref '(worth x)))
                  (list undo! undo! redo! redo!)))
  (restart!)
  (test-equal "also after a restart" '(1 #f)
    (begin (undo!) (list (ref 'worth) (definition-unsaved? (the 'gold)))))
  (redo!)
  (warnings-of (keep-unsaved-edits!))
  (test-match "is recovered if it is not saved" "gold \\(coin #:worth 5\\)"
    (read-file (in-scratch "game.recovered.scm")))
  (undo!))

(test-group "a component's change"
  (put! 'one 'worth 9)
  (remove-field! (the 'coin) 'worth)
  (test-equal "brings back a field with its values" 9 (begin (undo!) (ref 'worth)))
  (revise-field! (the 'coin) 'worth 'name 'price)
  (put! 'one 'price 12)
  (test-equal "and its name, in one step" 9 (begin (undo!) (undo!) (ref 'worth))))

(test-group "Save level"
  (define (said)
    (click! "Save level")
    (find (lambda (name) (and (string? name) (string-contains-ci name "saved"))) (widgets)))
  (restart!)
  (open-bench!)
  (put! 'one 'x 50)
  (put! 'two 'x 60)
  (undo!)
  (press-key! 'a)
  (step! 3)
  (test-equal "names what was edited with Persist off, and not what play has moved"
    "Saved, but without your edits of one: Persist was off." (said))
  (seek! 1)
  (seek! 3)
  (put! 'one 'twin (spawn! 'gold))
  (despawn! (named 'two))
  (resource-set! (the 'purse) 'total 4)
  (test-match "through seeks, and of every kind" "one, a new gold and 2 more" (said))
  (click! "Keep them")
  (test-equal "and keeps it, as it was edited"
    '((reprise-level 1) (entity one gold (coin #:x 50 #:twin (named gold-1)))
      (entity gold-1 gold) (resource (purse #:total 4)))
    (call-with-input-file level
      (lambda (port) (unfold eof-object? identity (lambda (_) (read port)) (read port)))))
  (test-equal "with no entity twice" (list 2 (named 'gold-1) #t)
    (list (length (entities)) (ref 'twin) (shown? "The level is saved.")))
  (undo!)
  (test-match "which can be undone" "one, a new gold and 2 more" (said))
  (restart!)
  (test-equal "a restart leaves nothing to keep" "The level is saved." (said))
  (press-key! 'm)
  (step!)
  (field-set! (find (negate persistable?) (entities)) (the 'coin) 'x 1)
  (test-match "what play has made cannot be kept" "what play has made: entity [0-9]+" (said))
  (test-assert "and is not offered" (not (shown? "Keep them"))))

(test-end)
