;;; Saving a template from the workbench, in a real window, with real clicks and keys.

(use-modules (srfi srfi-64) (support harness) (support process))

(test-begin "saving")

(define server (start-display))
(setenv "XDG_STATE_HOME" (in-scratch "state"))

(define (source points)
  (string-append "(use-modules (reprise))
(define-component health (points i32) (armour i32))
(define-template goblin          ; « petit »
  (health #:points " points "   ; feeble
          #:armour 1))
(define-system arrive () #:set start (spawn! goblin))
"))

(define file (write-file "game/main.scm" (string-trim-right (source "5"))))
(define path (in-scratch "game.sock"))
(define game (start-game file "--workbench" "--socket" path))
(define client (connect-to path))
(define (once what form)
  (test-assert what (eventually what (lambda () (value-of client form)))))

(define (work . arguments)
  "Run xdotool, and wait until the workbench has had some frames."
  (apply xdotool arguments)
  (let ((then (value-of client 'frames)))
    (eventually "frames" (lambda () (> (value-of client 'frames) (+ then 3))))))

(define (click! name)
  (point-at! (eventually name (lambda () (value-of client `(hash-ref boxes ',name)))))
  (work "click" "1"))

(dynamic-wind
  (const #t)
  (lambda ()
    (for-each (lambda (form) (ask client form))
              '((time-limit 120)
                (define boxes (make-hash-table)) ;the last widget of each name
                (define frames 0)
                ((@ (reprise internal workbench widgets) widget-spy)
                 (lambda (name box)
                   (when (equal? name "Tidy") ;which is in each frame once
                     (set! frames (+ frames 1)))
                   (hash-set! boxes name box)))))
    (work "search" "--sync" "--class" "reprise" "windowfocus")
    (click! 'points)
    (work "type" "42")
    (work "key" "Return")
    (once "the instance follows what is typed"
          '(= 42 (field-ref (car (entities health)) health 'points)))
    (test-equal "while the file waits" (source "5") (read-file file))
    (click! "Save")
    (once "Save has the game load its file again"
          `(let ((file (canonicalize-path ,file)))
             (and (not ((@ (reprise source) definition-unsaved?) goblin))
                  (equal? (assoc-ref ((@ (reprise internal load loader) source-signatures))
                                     file)
                          ((@ (reprise internal base files) file-signature) file)))))
    (test-equal "in which only that value has changed" (source "42") (read-file file))
    (test-equal "the game ends cleanly" (- SIGTERM) (car (stop game))))
  (lambda () (stop server)))

(test-end)
