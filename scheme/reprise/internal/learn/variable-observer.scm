;;; Taking the measures of evidence.scm that are about the world's top-level variables.

(define-module (reprise internal learn variable-observer)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal learn gauges)
  #:use-module (reprise internal tracking variables)
  #:use-module (srfi srfi-1)
  #:export (variable-watches
            watched-changes
            start-variables!
            observe-variables!))

(define-record-type <watch>
  (make-watch variable value fresh step last key)
  watch?
  (variable watch-variable)
  (value watch-value)                   ;gauges
  (fresh watch-fresh)
  (step watch-step)
  (last watch-last set-watch-last!)
  (key watch-key))

(define (variable-watches)
  "Return a watch for each variable that begins as a number, and that the game assigns."
  (filter-map (lambda (key)
                (let ((variable (user-variable key)))
                  (and variable (real? (initial-value variable))
                       (make-watch variable (apply gauge 'value key)
                                   (apply gauge 'fresh key) (apply gauge 'step key) #f
                                   key))))
              (reverse (variable-ref assigned-keys))))

(define (watched-changes watches)
  "Return an alist from the keys of WATCHES to thunks.  Each gives how much its variable has
changed since it was last observed, or #f if it is no number of the world's."
  (map (lambda (watch)
         (cons (watch-key watch)
               (lambda ()
                 (let ((now (variable-ref (watch-variable watch))))
                   (and (real? now) (real? (watch-last watch))
                        (%changed? (watch-variable watch))
                        (- now (watch-last watch)))))))
       watches))

(define (start-variables! watches)
  (for-each (lambda (watch) (set-watch-last! watch (variable-ref (watch-variable watch))))
            watches))

(define (observe-variables! board watches)
  (for-each (match-lambda
              ((and watch ($ <watch> variable value fresh step last))
               (let ((now (variable-ref variable)))
                 (note-number! board value now)
                 ;; What only drawing or `outside-world' assigns is not the world's.
                 (when (and (not (eqv? now last)) (%changed? variable))
                   (note-number! board fresh now)
                   (note-number! board step (and (real? now) (real? last) (- now last))))
                 (set-watch-last! watch now))))
            watches))
