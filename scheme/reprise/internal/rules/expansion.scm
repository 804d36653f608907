;;; The code that a rule's alternatives (syntax.scm) expand to.  Each is written out twice:
;;; as data, from which it is planned; and as a procedure that tries its patterns in turn,
;;; by the steps of steps.scm, and is compiled as a system is.

(define-module (reprise internal rules expansion)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal rules join-keys)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules relations)
  #:use-module (reprise internal rules scopes)
  #:use-module (reprise internal rules steps)
  #:use-module (reprise internal rules syntax)
  #:use-module (srfi srfi-1)
  #:export (alternative-form))

;;; As data.

(define (term-form term)
  (and term
       #`(make-term #,(phrase-procedure (term-value term)) #,(quoted (term-slots term))
                    #,(quoted (term-field term)))))

(define meaning-form
  (match-lambda
    (#f #f)
    ((? equality? equality)
     #`(make-equality #,(equality-test equality)
                      (list #,@(map term-form (equality-terms equality)))))
    (timing #`(make-timing #,(quoted (timing-relation timing))
                           #,(quoted (timing-slots timing))
                           (list #,@(map term-form (timing-ranges timing)))))))

(define (guard-form guard)
  #`(make-guard '#,(guard-source guard) #f #,(meaning-form (guard-meaning guard))
                (list #,@(map meaning-form (guard-inner-timings guard)))))

(define (summary-form summary)
  (and summary
       #`(make-summary #,(quoted (summary-name summary)) #f
                       #,(term-form (summary-within summary))
                       #,(term-form (summary-last summary)))))

(define (pattern-form pattern)
  #`(make-pattern #,(quoted (pattern-kind pattern)) #,(pattern-slot pattern)
                  '#,(pattern-source pattern) '#,(pattern-variable pattern)
                  #,(match (pattern-subject pattern)
                      ((roles . owners) #`(list #,(quoted roles) #,@owners))
                      (type type))
                  (list #,@(map guard-form (pattern-guards pattern)))
                  #,(summary-form (pattern-summary pattern))))

;;; As steps.

(define (scans-rows? pattern patterns)
  "Return true if PATTERN is a state whose rows can be those of the whole rule."
  (and (eq? pattern (car patterns)) (eq? (pattern-kind pattern) 'state)
       (null? (of-kind patterns 'event)) (not (join-key-of pattern patterns))))

(define (step-form pattern patterns variables next)
  "Return code that tries PATTERN, and evaluates NEXT for each way that it matches."
  (define slot (pattern-slot pattern))
  (define variable (list-ref variables slot))
  (define summary (pattern-summary pattern))
  (define (code term) (and term (phrase-in-steps (term-value term) variables)))
  (define (test guard)
    (let ((test (phrase-in-steps (guard-phrase guard) variables)))
      (if (and (awaited? pattern) (settled? guard pattern)) #`(or (waited?) #,test) test)))
  (define failed
    #`(cond #,@(map (lambda (guard index) #`((not #,(test guard)) #,index))
                    (pattern-guards pattern) (iota (length (pattern-guards pattern))))
            (else #f)))
  (define join-key (join-key-of pattern patterns))
  (define key (if join-key (code (join-key-term join-key)) 0))
  (define (query)
    (match (pattern-subject pattern)
      ((roles . owners) #`(make-query #,(quoted roles) (list #,@owners)))))
  (define (window accessor keyword)
    (and=> (accessor summary) (lambda (term) #`(check-ticks #,keyword #,(code term)))))
  (define (result)
    (and=> (summary-value summary)
           (lambda (term)
             (phrase-in-steps (with-events-read (term-value term)) variables))))
  (define (add-item) #`(add! #,(result)))
  (define (summarizing each)
    #`(summarize #,(quoted (summary-name summary)) (lambda (add!) #,each)))
  (define (valued value)
    #`(try-value probe #,slot (lambda () #,value) (lambda (#,variable) #,next)))
  (match (pattern-kind pattern)
    ((or 'event 'test) #`(try-guards probe #,slot (lambda () #,failed) (lambda () #,next)))
    ('latest #`(try-latest probe #,slot (lambda () #,failed) (lambda () #,next)))
    ('absence
     #`(try-absence probe #,slot (lambda () #,key) (lambda () #,failed) (lambda () #,next)))
    ('state
     #`(try-state probe #,slot (lambda () #,(query))
                  #,(cond ((scans-rows? pattern patterns) #'(lambda (_ visit) (visit row)))
                          (join-key #`(lambda (query visit)
                                        (visit-keyed #,key query visit)))
                          (else #'run-query))
                  (lambda (#,variable) #,failed) (lambda (#,variable) #,next)))
    ('value (valued (result)))
    ('census
     (valued (summarizing #`(run-query #,(query)
                                       (lambda (#,variable)
                                         (unless #,failed #,(add-item)))))))
    ('aggregate
     (valued #`(in-window probe #,slot #,key #,(window summary-within #:within)
                          #,(window summary-last #:last)
                          (lambda ()
                            #,(summarizing
                               #`(for-each-recalled probe #,slot (lambda () #,failed)
                                                    (lambda () #,(add-item))))))))))

(define (steps-form patterns)
  (define variables (generate-temporaries patterns))
  (define (variable-of pattern) (list-ref variables (pattern-slot pattern)))
  (define fillings
    #`(lambda ()
        (vector #,@(map (lambda (pattern)
                          (and (memq (pattern-kind pattern) '(state value census aggregate))
                               (variable-of pattern)))
                        patterns))))
  (define (attempt last)
    #`(lambda (probe)
        #,(fold-right (lambda (pattern next) (step-form pattern patterns variables next))
                      last patterns)))
  #`(kept (lambda (row)
            #,(if (pair? (of-kind patterns 'event))
                  #`(for-each-match #,(attempt #`(complete-match probe #,fillings)))
                  #`(#,(attempt
                        #`(complete-condition
                           probe
                           (lambda ()
                             #,@(map (lambda (state)
                                       #`(choose! #,(pattern-slot state)
                                                  #,(variable-of state)))
                                     (of-kind patterns 'state))
                             #t)
                           #,fillings))
                     (current-probe))))))

(define (alternative-form alternative body)
  "Return code for a list of three things.  The first is a <code> of a list: a procedure of
the slots that evaluates the forms BODY, and the patterns.  The others are the roles of the
terms that give the rule its rows, and a <code> of its steps, which take the entity of one."
  (let ((patterns (alternative-patterns alternative))
        (bindings (alternative-bindings alternative)))
    #`(list #,(code-form bindings
                         #`(list #,(phrase-procedure
                                    (make-phrase #`(let () #,@body #t)
                                                 (alternative-scope alternative)))
                                 #,@(map pattern-form patterns)))
            #,(quoted (if (scans-rows? (car patterns) patterns)
                          (car (pattern-subject (car patterns)))
                          '()))
            #,(code-form bindings (steps-form patterns)))))
