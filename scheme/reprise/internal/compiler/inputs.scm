;;; Intrinsics for what a tick reads of its surroundings: random numbers, time and input.

(define-module (reprise internal compiler inputs)
  #:use-module (ice-9 match)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler calls)
  #:use-module (reprise internal compiler globals)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler select)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal compiler values)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal gameplay random)
  #:use-module (reprise internal input state)
  #:use-module (srfi srfi-1)
  #:export (reading-handler))

(define (draw-random! limit)
  (define (overload pattern result operation guard)
    (list (list pattern)
          (match-lambda*
            (((value) (code))
             (values (guard code)
                     (lambda ()
                       (compute! result `(,operation cx ,code)
                                 (if (= result (type fixnum))
                                     (value-bound value)
                                     fixnum-bound))))))))
  (needs-routine!)
  (select! (list (overload 'int (type fixnum) 'rp_random_integer
                           (lambda (code)
                             (if (number? code)
                                 (< 0 code (expt 2 60))
                                 `(&& (> ,code 0) (< ,code ,(expt 2 60))))))
                 (overload 'float (type flonum) 'rp_random_flonum (const #t)))
           (list limit)
           (lambda _
             (slowly! (lambda () (call-for-value! random limit)) (type fixnum exact)))))

;; Procedures whose results, which are of these types, change only when the world's
;; structure does; or for those of `input', when that does.  They are given by name, since
;; their modules import this one.
(define readers
  `(((reprise) (world ,(type entity) named) (world ,(type boolean) enabled? forked?)
     (input ,(type boolean) key-down? key-pressed? key-released?))
    ((reprise internal gameplay game-time)
     (world ,(type fixnum) previous-turn whole-ticks-passed)
     (world ,(type boolean) mid-tick?) (world ,(type any) game-time time-scale))
    ((reprise internal draw images) (world ,(type any) sheet-named present-seconds))
    ((reprise internal draw fonts) (world ,(type any) fonts-named))
    ((reprise internal input player-settings) (world ,(type any) setting-in-world))
    ((reprise input) (input ,(type flonum) action-value axis-value)
     (input ,(type boolean) key-typed? button-down? button-pressed? button-released?
            pad-connected? action-down? action-pressed? action-released?))))

(define (read-once! procedure name subject result operands)
  "A kernel has the result as an input.  A routine keeps it until the world changes."
  (define thunks (map value-thunk operands))
  (define (read) (apply procedure (map (lambda (thunk) (thunk)) thunks)))
  (let ((read (if (and (eq? subject 'input) (every known? operands))
                  (until-input-changes read)
                  read)))
    (and (every identity thunks)
         (if (kernel?)
             (input name result fixnum-bound read)
             (compute! (type any) `(rp_memo cx ,(current-site) (memo ,read #f)))))))

(define (reader-handler procedure)
  (any (match-lambda
         (((= (lambda (name) (resolve-module name #f #:ensure #f)) module) . groups)
          (any (match-lambda
                 ((subject result . names)
                  (any (lambda (name)
                         (and module (eq? (module-ref module name #f) procedure)
                              (lambda (_ . operands)
                                (read-once! procedure name subject result operands))))
                       names)))
               groups)))
       readers))

(define (from-clock name operation result bound thunk)
  (match-lambda*
    ((_) (if (kernel?)
             (input name result bound thunk name)
             (compute! result (list operation 'cx) bound name)))
    (_ #f)))

(define (known-tick-rate invoke)
  (let ((rate (current-tick-rate)))
    (assume-stable! (assumptions) (lambda () (eqv? (current-tick-rate) rate)))
    (known-value rate)))

(define (reading-handler procedure)
  (cond ((eq? procedure random) (match-lambda* ((_ limit) (draw-random! limit)) (_ #f)))
        ((eq? procedure current-dt)
         (from-clock 'dt 'rp_dt (type flonum) fixnum-bound procedure))
        ((eq? procedure current-tick-rate) known-tick-rate)
        ((eq? procedure (module-ref (resolve-module '(reprise) #f) 'current-tick #f))
         (from-clock 'tick 'rp_tick (type fixnum) (expt 2 40) procedure))
        (else (reader-handler procedure))))
