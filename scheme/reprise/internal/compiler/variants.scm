;;; A cache of the compiled variants of one system.
;;;
;;; Each variant is compiled in the background, and is valid under assumptions of its own.
;;; The last few are kept, so that a variable which goes back and forth between two types,
;;; or two procedures, costs no further compiling.

(define-module (reprise internal compiler variants)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler background)
  #:use-module (srfi srfi-1)
  #:export (make-variant-cache
            current-product
            compiling?
            recompile!
            recheck-assumptions!))

;; A variant is (PRODUCT . ASSUMPTIONS).  The product is the compiled code, or a string that
;; says why there is none.
(define-record-type <variant-cache>
  (%make-variant-cache compile job variants checked? cooldown)
  variant-cache?
  (compile cache-compile)
  (job cache-job set-cache-job!)        ;the one under way, or #f
  (variants cache-variants set-cache-variants!) ;the last used first
  (checked? cache-checked? set-cache-checked!) ;whether the first passed its stable tests
  (cooldown cache-cooldown set-cache-cooldown!)) ;runs before it may compile again

(define (make-variant-cache compile)
  "COMPILE returns a product and its assumptions.  It is told whether a draft would
help, since the game is in bytecode meanwhile."
  (%make-variant-cache compile #f '() #f 0))

(define (recheck-assumptions! cache)
  "Have CACHE check all its assumptions the next time, the stable ones too."
  (set-cache-checked! cache #f))

(define most-variants 8)

;; Assumptions that never last must not keep the compiler busy.
(define cooldown-runs 60)

(define (add-variant! cache result)
  (let ((variants (cache-variants cache)))
    (set-cache-job! cache #f)
    (when (= (length variants) most-variants)
      (set-cache-cooldown! cache cooldown-runs))
    (set-cache-variants! cache
                         (cons (if (string? result)
                                   (cons result (until-redefinition))
                                   result)
                               (take variants
                                     (min (length variants) (- most-variants 1)))))))

(define (compiling? cache)
  (cache-job cache))

(define (start-compiling! cache draft? urgent?)
  (set-cache-job! cache (start-job (lambda () ((compose cons (cache-compile cache)) draft?))
                                   #:urgent? urgent?)))

(define (recompile! cache)
  "Start on a variant to take the place of the present one, which serves until then."
  (start-compiling! cache #f #f))

(define (find-or-compile cache wait?)
  (recheck-assumptions! cache)
  (when wait?
    (and=> (cache-job cache) wait-for-job))
  (and=> (and=> (cache-job cache) job-result)
         (lambda (result) (add-variant! cache result)))
  (match (find (compose assumptions-all-hold? cdr) (cache-variants cache))
    ((and variant (product . _))
     (set-cache-variants! cache (cons variant (delq variant (cache-variants cache))))
     (set-cache-checked! cache #t)
     product)
    (#f (set-cache-cooldown! cache (if wait? 0 (max 0 (- (cache-cooldown cache) 1))))
        (when (and (not (cache-job cache)) (zero? (cache-cooldown cache)))
          (start-compiling! cache (not wait?) #t))
        (and wait? (find-or-compile cache #t)))))

(define (current-product cache wait?)
  "Return the product in CACHE whose assumptions hold now, which is a string if compiling
failed.  If there is none yet, start compiling one, and return #f unless WAIT?."
  (match (cache-variants cache)
    (((product . assumptions) . _)
     (if (and (cache-checked? cache) (not wait?)
              (not (and=> (cache-job cache) job-result))
              (assumptions-hold? assumptions))
         product
         (find-or-compile cache wait?)))
    (() (find-or-compile cache wait?))))
