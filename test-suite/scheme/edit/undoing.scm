;;; Undo takes back the last thing done, whatever it was; and saving a level from the
;;; workbench tells of the edits that the level does not have.

(use-modules (reprise) (reprise inspect) (reprise internal game game) (reprise source)
             (srfi srfi-1) (srfi srfi-64) (support harness) (support process)
             (support workbench))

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
    "Nothing was saved: Persist was off for your edits of one." (said))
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
  (frames!)
  (test-assert "a restart says what it drops"
    (shown? "Your edits of one, a new gold and 2 more are gone: Persist was off."))
  (test-equal "and leaves nothing to keep" "The level is saved." (said))
  (put! 'two 'x 7)
  (load-level! level)
  (frames!)
  (test-assert "as does a change of level"
    (shown? "Your edits of two are gone: Persist was off."))
  (press-key! 'm)
  (step!)
  (field-set! (find (negate persistable?) (entities)) (the 'coin) 'x 1)
  (test-match "what play has made cannot be kept" "what play has made: entity [0-9]+"
    (said))
  (test-assert "and is not offered" (not (shown? "Keep them"))))

(test-group "ending with edits that did not persist"
  (define (recovered . forms)
    (run "reprise" "run"
         (apply write-file "ending/main.scm" '(use-modules (reprise) (reprise ui))
                '(define-game #:level "level.scm") '(define-component coin (x f64))
                '(define-system nudge () (editing (field-set! (named 'one) coin 'x 77)))
                forms)
         "--headless" "--ticks=1" "--workbench" "--screenshot" (in-scratch "ending.png"))
    (false-if-exception (read-file (in-scratch "ending/level.recovered.scm"))))
  (write-file "ending/level.scm" '(reprise-level 1) '(entity one coin))
  (test-assert "leaves no file if the workbench is closed"
    (not (recovered '(define-system close () (editing (close-workbench!))))))
  (test-match "and recovers them if it is open" "\\(coin #:x 77" (or (recovered) "")))

(test-end)
