;;; Patches: what saves have changed in tables and vectors that are the world's.  Each world
;;; follows them when it is next entered, as it follows templates, and keeps those entries
;;; that its own play has changed.

(define-module (reprise internal objects patches)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal objects kinds)
  #:use-module (srfi srfi-1)
  #:export (latest-patches
            add-patch!
            follow-patches!
            call-in-initial-world))

;; The latest first.  Each is (NUMBER OBJECT SHAPE SLOTS-BEFORE SLOTS-AFTER).
(define patches '())

(define (latest-patches)
  (match patches (() 0) (((number . _) . _) number)))

(define (add-patch! object shape before after)
  (let ((old patches))
    (undo-if-load-fails (lambda () (set! patches old)))
    (set! patches (cons (list (+ (latest-patches) 1) object shape before after) old))))

(define (merge-slots now before after)
  "Return the slots NOW, with those that are still as they were BEFORE as they are AFTER."
  (define (finder slots)
    (let ((table (make-hash-table)))
      (for-each (lambda (slot) (hash-set! table (car slot) slot)) slots)
      (lambda (slot) (hash-ref table (car slot)))))
  (define in-before (finder before))
  (define in-now (finder now))
  (define (untouched? slot)
    (match (list (in-now slot) (in-before slot))
      (((_ . value) (_ . old)) (eqv? value old))
      ((value old) (not (or value old)))))
  (append (remove untouched? now) (filter untouched? after)))

(define (follow-patches!)
  (let ((followed (or (note 'patches) 0)))
    (unless (= followed (latest-patches))
      (with-writer engine-writer
        (for-each (match-lambda
                    ((_ object shape before after)
                     (fill-object! object shape
                                   (merge-slots (object-slots object) before after))))
                  (reverse (take-while (lambda (patch) (> (car patch) followed)) patches))))
      (set-note! 'patches (latest-patches)))))

(define (call-in-initial-world thunk)
  "Call THUNK while all objects are as a restart would leave them."
  (let ((world (%new-world 0 0)))
    (unwind-protect (call-in-world world (lambda () (follow-patches!) (thunk)))
      (%release-world! world))))
