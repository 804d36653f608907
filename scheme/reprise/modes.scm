;;; Modes: the title, play, a pause menu and game over, as a switch or a stack.

(define-module (reprise modes)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal gameplay modes)
  #:use-module (reprise scripts)
  #:export (define-mode
            in-mode)
  #:re-export (current-mode
               mode-on?
               mode-age
               mode-entity
               switch-mode!
               push-mode!
               pop-mode!))

(define-component in-mode
  "Ends with the mode NAME, or if that is #f, with the one that is running."
  (name symbol))

(define-syntax define-mode
  (lambda (form)
    "(define-mode name [doc] [#:sets (set ...)] [#:time-scale x] option ... body ...)"
    #((patterns (name . body)))
    (define (set-names sets)
      (syntax-case sets (quote)
        ('(set ...) (set-names #'(set ...)))
        ((set ...) (map (lambda (set) (name-option form set)) #'(set ...)))
        (_ (syntax-violation #f "expected a list of sets" form sets))))
    (define (holding-its-name definition) ;as the variable of an image does
      (syntax-case definition ()
        ((_ name value) #'(define name (begin value 'name)))))
    (syntax-case form ()
      ((_ name item ...)
       (receive (documentation options body)
           (split-options form #'(item ...) '(#:sets #:time-scale #:enter #:leave))
         (when (memq (syntax->datum #'name) '(start update draw))
           (syntax-violation #f "this is the name of a built-in set" form #'name))
         (holding-its-name
          (definition-form form 'set #'name documentation
            #`(mode '#,(set-names (option-ref options #:sets #'()))
                    #,(option-ref options #:time-scale #'#f)
                    (lambda () #,(option-ref options #:enter #'#t) #t)
                    (lambda () #,(option-ref options #:leave #'#t) #t)
                    (lambda (entity)
                      #,(if (null? body)
                            #'entity
                            #`(start-script! (let () #,@body) #:owner entity))))))))
      (_ (syntax-violation #f "expected (define-mode name option ... body ...)" form)))))
