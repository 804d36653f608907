;;; The scripts of the selected entity, in the Entities panel: where each waits, and its
;;; locals.

(define-module (reprise internal panels scripts)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise inspect)
  #:use-module (reprise internal panels colors)
  #:use-module ((reprise internal scripts describe)
                #:select (script-name scripts-holding scripts-of))
  #:use-module (reprise internal scripts restarting)
  #:use-module (reprise ui)
  #:use-module (srfi srfi-1)
  #:export (show-scripts))

(define most-shown 20)

;; Finding those that hold an entity takes a look at every script, so it is not done in
;; every frame.
(define frames-between-searches 20)
(define holders '())
(define holders-of #f)
(define holders-age 0)

(define (recent-holders entity)
  (set! holders-age (+ holders-age 1))
  (unless (and (eqv? entity holders-of) (< holders-age frames-between-searches))
    (set! holders (scripts-holding entity))
    (set! holders-of entity)
    (set! holders-age 0))
  (filter alive? holders))

(define (locals->text locals)
  (string-join (map (match-lambda
                      ((name . value)
                       (simple-format #f "~a = ~a" name (value-summary value))))
                    locals)
               ", "))

(define show-frame
  (match-lambda
    ((depth text locals)
     (define indent (make-string (* 2 depth) #\space))
     (label (string-append indent text))
     (unless (null? locals)
       (label (string-append indent "  " (locals->text locals)) #:color dim)))))

;; More would push the entity's fields out of sight.
(define most-frames-unfolded 2)

(define (show-script script remark)
  (define frames (describe-script script))
  (define title (simple-format #f "~a~a" (entity-label script) remark))
  (with-id script
    (when (button "Restart")
      (restart-call! script (script-name script)))
    (same-line)
    (when (button "Stop")
      (despawn! script))
    (same-line)
    (with-fold (title #:open? (<= (length frames) most-frames-unfolded))
      (for-each show-frame frames))))

(define (show-scripts entity)
  "Show ENTITY if it is a script, the scripts that it owns, and those that hold it."
  (define (with-remark remark scripts) (map (lambda (script) (list script remark)) scripts))
  (let ((own (append (if (null? (describe-script entity)) '() (list entity))
                     (scripts-of entity))))
    (for-each (lambda (row _) (apply show-script row))
              (append (with-remark "" own)
                      (with-remark " (has it in a local)"
                                   (lset-difference eqv? (recent-holders entity) own)))
              (iota most-shown))))
