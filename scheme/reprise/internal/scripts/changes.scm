;;; The change from one stack map of a program to another: which new point stands for an old
;;; one, and making a new frame from the locals of old ones.

(define-module (reprise internal scripts changes)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal coroutines stack-maps)
  #:use-module (reprise internal coroutines suspensions)
  #:use-module (reprise internal tracking closures)
  #:use-module (srfi srfi-1)
  #:export (make-change
            change-key
            change-old
            change-new
            old-point
            new-point
            frame-number
            counterpart
            former-point
            bindings-of
            with-renamed-parameters
            make-frame
            with-frame
            call-again))

(define-record-type <change>
  (%make-change key old new numbers matches)
  change?
  (key change-key)
  (old change-old)
  (new change-new)
  (numbers change-numbers)              ;of the old points, by label
  (matches change-matches))

(define (make-change key old new)
  "NEW is #f if the program is gone."
  (let ((new (or new (make-stack-map '() '()))))
    (%make-change key old new (labels->numbers old) (match-points old new))))

(define (old-point change number) (map-point (change-old change) number))
(define (new-point change number) (map-point (change-new change) number))
(define (frame-number change frame) ((change-numbers change) (second frame)))
(define (counterpart change number) (vector-ref (change-matches change) number))

(define (former-point change number)
  "Return the old point whose counterpart is NUMBER, or #f."
  (and=> (list-index (lambda (other) (eqv? other number))
                     (vector->list (change-matches change)))
         (lambda (old) (old-point change old))))

(define (old-locals change number)
  (point-locals (change-old change) (old-point change number)))

(define (new-locals change number)
  (point-locals (change-new change) (new-point change number)))

;;; A binding is a local of the old map, paired with its stored value.

(define (bindings-of change frame)
  (remove (lambda (binding) (equal? (cdr binding) '(unset)))
          (map cons (old-locals change (frame-number change frame)) (cddr frame))))

(define (namesake? a b) (eq? (local-name a) (local-name b)))

(define (with-renamed-parameters change bindings old-entry new-entry)
  "Return BINDINGS, with the new name of each parameter that has kept only its position."
  (define old (old-locals change old-entry))
  (define new (new-locals change new-entry))
  (define renamed
    (remove (match-lambda
              ((before . after) (or (member before new namesake?)
                                    (member after old namesake?))))
            (if (= (length old) (length new)) (map cons old new) '())))
  (map (match-lambda ((local . value) (cons (or (assq-ref renamed local) local) value)))
       bindings))

(define (match-locals locals bindings)
  "Return a binding or #f for each of LOCALS: one with its name and its code, or else with
its name, the outermost first."
  (define left bindings)
  (define (take! local same?)
    (let ((binding (find (lambda (binding) (same? local (car binding))) left)))
      (set! left (delq binding left))
      binding))
  (define (twin? a b) (and (namesake? a b) (eqv? (local-hash a) (local-hash b))))
  (map-in-order (lambda (local twin) (or twin (take! local namesake?)))
                locals (map-in-order (lambda (local) (take! local twin?)) locals)))

(define (value-for local binding)
  "Return the value of BINDING, or of #f, as LOCAL has it: in a box or not."
  (match binding
    (#f '(unset))
    ((old . value)
     (cond ((eq? (local-boxed? old) (local-boxed? local)) value)
           ((local-boxed? local) (%shared (box-captured (load-value value))))
           (else (store-value (captured-value (load-value value)) (const #f)))))))

(define (make-frame change number bindings)
  "Return a frame at the new point NUMBER with values from BINDINGS, or #f if it lacks one
that it needs."
  (let* ((locals (new-locals change number))
         (found (match-locals locals bindings)))
    (and (every (lambda (local binding) (or binding (not (local-needed? local))))
                locals found)
         (cons* (change-key change) (point-label (new-point change number))
                (map value-for locals found)))))

;; What follows a frame that is to make its call again.
(define call-again '(() (start)))

(define (with-frame frame suspension)
  (match (and frame suspension)
    (#f #f)
    ((frames awaited) (list (cons frame frames) awaited))))
