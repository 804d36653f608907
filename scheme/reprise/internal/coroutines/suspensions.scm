;;; A script's suspension (stacks.scm) as plain data, which engine/guile/suspensions.c puts
;;; in the world.
;;;
;;;   suspension   (FRAMES AWAITED)
;;;   frame        (KEY LABEL VALUE ...), with the outermost first
;;;   value        a scalar, a reference to an object, or (unset)
;;;   awaited      (wait TIME)          (wait-until)         (wait-for EVENT KEY)
;;;                (tween! BYTES)       (race BRANCH ...)    (together BRANCH ...)
;;;                (apply VALUE ...)    a call that is yet to be made
;;;                (start)              the last frame is yet to run, or to make its call
;;;   branch       a suspension, (done VALUE), or #f if it is yet to start

(define-module (reprise internal coroutines suspensions)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal coroutines programs)
  #:use-module (reprise internal coroutines stack-maps)
  #:use-module (reprise internal coroutines stacks)
  #:use-module (srfi srfi-1)
  #:export (store-value
            load-value
            store-call
            refuse-value
            store-suspension
            load-suspension
            all-awaited
            all-frames))

(define (scalar? object)
  (or (number? object) (boolean? object) (and (not (pair? object)) (%scalar? object))))

(define (store-value value on-unsavable)
  (cond ((scalar? value) value)
        ((%unsavable-part value) => on-unsavable)
        ((intrinsic? value) (list 'intrinsic (intrinsic-name value)))
        (else (%shared value))))

(define (load-value stored)
  (match stored
    ((? scalar?) stored)
    (('unset) unset)
    (('intrinsic name) (intrinsic-named name))
    (_ (%referent stored))))

(define (store-argument value)
  (store-value value (lambda (part) (refuse-value #f 0 part))))

(define (store-call call)
  "Return a suspension that will make CALL, a list of a script and its arguments."
  `(() (apply ,@(map store-argument call))))

(define (refuse-value header slot part)
  "Refuse PART of the value in SLOT of the frame with HEADER, or for #f of any other."
  (match header
    (#f (fail "a script can keep only what can be saved, not ~s" part))
    ((key point . _)
     (let* ((program (find-program key))
            (map (program-map program))
            (local (list-ref (point-locals map (map-point map point)) (- slot 1))))
       (fail-at (program-place program point)
                "a script that waits can keep only what can be saved, but ~a holds ~s"
                (if (local-written? local)
                    (simple-format #f "`~a'" (local-name local))
                    "an unfinished expression")
                part)))))

(define (holds? stored value)
  "Return true if the plain data STORED has a reference to VALUE."
  (match stored
    ((first . rest) (or (holds? first value) (holds? rest value)))
    (_ (and (%reference? stored) (eq? (%referent stored) value)))))

(define (store-suspension suspension old)
  "Return SUSPENSION as plain data.  What the stored one OLD has kept is not refused."
  (define (store value header slot)
    (store-value value
                 (lambda (part)
                   (if (holds? old value) (%shared value) (refuse-value header slot part)))))
  (define (store-frame frame)
    (let loop ((slot (- (vector-length frame) 1)) (stored '()))
      (if (zero? slot)
          (cons* (frame-key frame)
                 (point-label (map-point (program-map (find-program (frame-key frame)))
                                         (frame-point frame)))
                 stored)
          (loop (- slot 1)
                (cons (store (vector-ref frame slot) (vector-ref frame 0) slot) stored)))))
  (define store-branch
    (match-lambda
      (#(value) (list 'done (store value #f 0)))
      (suspension (store-suspension suspension old))))
  (let loop ((rest suspension) (frames '()))
    (match rest
      ((((and kind (or 'race 'together)) . branches))
       (list (reverse! frames) (cons kind (map store-branch branches))))
      ((awaited) (list (reverse! frames) awaited))
      ((frame . rest) (loop rest (cons (store-frame frame) frames))))))

(define (load-suspension stored)
  (define load-frame
    (match-lambda
      ((key label . values)
       (list->vector (cons (list key (program-point (find-program key) label))
                           (map load-value values))))))
  (define load-branch
    (match-lambda
      (#f #f)
      (('done value) (vector (load-value value)))
      (suspension (load-suspension suspension))))
  (match stored
    ((frames awaited)
     (append! (map load-frame frames)
              (match awaited
                (((and kind (or 'race 'together)) . branches)
                 (list (cons kind (map load-branch branches))))
                (('apply . call) (list (cons 'apply (map load-value call))))
                (('start) '())
                (_ (list awaited)))))))

(define (all-awaited stored)
  "Return what each branch of the STORED suspension awaits, from left to right."
  (match stored
    ((_ ((or 'race 'together) . branches)) (append-map all-awaited branches))
    (('done _) '())
    ((_ awaited) (list awaited))
    (#f '((start)))))

(define (all-frames stored)
  (match stored
    (((? list? frames) awaited)
     (append frames (match awaited
                      (((or 'race 'together) . branches) (append-map all-frames branches))
                      (_ '()))))
    (_ '())))
