;;; Running rules outside the tick, and telling them about components.

(define-module (reprise monitor)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal gameplay game-time)
  #:use-module (reprise internal monitor brokers)
  #:use-module (reprise internal monitor counts)
  #:use-module (reprise internal monitor placement)
  #:use-module (reprise internal monitor remote)
  #:use-module (reprise internal monitor thread)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal systems systems)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:re-export (message-counts)
  #:export (place-rules!
            rule-place
            define-publication))

(define* (place-rules! place #:key (name "game") broker password-file ca-file)
  "From the next tick on, run the rules that need only events in PLACE, which is `tick',
`thread' or `monitor'.  The options are for a monitor: how the game's name begins there, the
address of the broker, and the files of its password and certificates."
  (define (check-text keyword value)
    (check-option (or (not value) (string? value)) keyword "a string" value))
  (check-not-forked "`place-rules!'")
  (check-option (string? name) #:name "a string" name)
  (for-each check-text '(#:broker #:password-file #:ca-file)
            (list broker password-file ca-file))
  (when (and (or broker password-file ca-file) (not (eq? place 'monitor)))
    (fail "only rules in a monitor need a broker, and these are to run in the ~a" place))
  (set-rule-host!
   (case place
     ((tick) #f)
     ((thread) (open-thread))
     ((monitor)
      (open-remote (find-broker broker #:password-file password-file #:ca-file ca-file)
                   name))
     (else (fail "rules run in the `tick', a `thread' or a `monitor', not ~s" place)))))

(define (rule-place rule)
  "Return where RULE was in the last tick: in the `tick', a `thread' or a `monitor'; or
`replay' if that was replayed from a recording which leaves it out."
  (where-rule-ran (definition-name (require-rule rule))))

(define (due? period)
  (check-option (and (exact-integer? period) (> period 0)) #:every
                "a positive number of ticks" period)
  (< (modulo (floor (present-time)) period) (whole-ticks-passed)))

(define-syntax define-publication
  (lambda (form)
    "(define-publication name (term ...) [doc] [#:every 1] option ... (field expr) ...)"
    #((patterns (name terms . fields)))
    (define (derived name prefix)
      (datum->syntax name (symbol-append prefix (syntax->datum name)) #:source form))
    (define (argument field value)
      (list (symbol->keyword (syntax->datum field)) value))
    (syntax-case form ()
      ((_ name (term ...) item ...)
       (identifier? #'name)
       (receive (documentation options fields)
           (split-options form #'(item ...) '(#:every #:set #:before #:after))
         (syntax-case fields ()
           (((field value) ...)
            (every identifier? #'(field ...))
            #`(begin
                (define-event name #,@(if documentation (list documentation) '())
                  who field ...)
                (define-system #,(derived #'name 'publish-) ((entity who) term ...)
                  #,@(option-arguments (alist-delete #:every options))
                  (when (due? #,(option-ref options #:every 1))
                    (emit! (name #:who who
                                 #,@(append-map argument #'(field ...) #'(value ...))))))))
           (_ (syntax-violation #f "expected (field expression) ..." form)))))
      (_ (syntax-violation #f "expected (define-publication name (term ...) field ...)"
                           form)))))
