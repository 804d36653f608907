;;; Each procedure of Guile's whose name ends in `!' is tracked or refused in a tick, or
;;; else is listed here as being about something outside the world.

(use-modules (ice-9 ftw) (ice-9 match) (ice-9 regex) (reprise)
             (reprise internal tracking mutators) (srfi srfi-1) (srfi srfi-64)
             (support harness) (support mutations-of-guile))

(test-begin "mutators")

(define (modules-under . folder)
  (let ((path (string-join (cons (%library-dir) (map symbol->string folder)) "/")))
    (append-map (lambda (name)
                  (let ((word (string->symbol (basename name ".scm"))))
                    (cond ((string-suffix? ".scm" name) (list `(,@folder ,word)))
                          ((string-index name #\.) '())
                          (else (apply modules-under `(,@folder ,word))))))
                (scandir path))))

;; These are no modules, or change the reader or the REPL as they load.
(define unloadable
  '(boot-9 eval psyntax psyntax-pp quasisyntax read r6rs-libraries r7rs-libraries networking
    posix deprecated match.upstream ck compat srfi-10 srfi-88 readline history stack-catch
    top-repl debug slib compare syncase mapping lineio ec))

(define modules
  (cons '(guile)
        (remove (lambda (name)
                  (or (memq (last name) unloadable) (memq 'srfi-64 (cdr name))))
                (append-map modules-under '(ice-9 srfi rnrs scheme)))))

(define (mutators-of name)
  "Return a list of the name of the module, a name and a procedure, for each in module
NAME."
  (let ((interface (with-error-to-port (%make-void-port "w")
                     (lambda () (resolve-interface name)))))
    (filter identity
            (module-map (lambda (symbol variable)
                          (and (string-suffix? "!" (symbol->string symbol))
                               (variable-bound? variable)
                               (let ((value (variable-ref variable)))
                                 (and (or (procedure? value) (assq symbol calls))
                                      (list name symbol value)))))
                        interface))))

(define mutators
  (delete-duplicates (append-map mutators-of modules)
                     (lambda (a b) (eq? (third a) (third b)))))

(define (outside? module name)
  (or (member module modules-outside) (string-match names-outside (symbol->string name))))

(define action #f)
(define-system act () (when action (action)))

(define (verdict module name call)
  "Make CALL, in a tick, to the procedure NAME of MODULE, and rewind."
  (match (eval `(let ((it ,(first call)))
                  (list (lambda () (show it))
                        (lambda () (,(list '@ module name) ,@(cdr call)))))
               (resolve-module '(support mutations-of-guile)))
    ((look change!)
     (let* ((before (begin (restart!) (look)))
            (message (begin (set! action change!) (error-of (step!))))
            (after (look)))
       (set! action #f)
       (cond ((string-match (format #f "[0-9]: .*`~a': .*cannot be undone"
                                    (regexp-quote (symbol->string name)))
                            message)
              'refused)
             ((not (equal? message "no error")) message)
             ((not (equal? before (begin (seek! 0) (look)))) "it is not undone")
             ((not (equal? after (begin (seek! 1) (look)))) "it is not made again")
             ((and (equal? before after) (not (memq name may-copy))) "it changed nothing")
             (else 'tracked))))))

(define (calls-of module name)
  (or (assoc-ref calls (list (last module) name)) (assq-ref calls name)))

(define verdicts
  (map-in-order (match-lambda
                  ((module name _)
                   (cons (list module name)
                         (cond ((calls-of module name)
                                => (lambda (call) (verdict module name call)))
                               ((outside? module name) 'outside)
                               (else "it has no call here")))))
                mutators))

(define (how-many verdict) (count (lambda (entry) (eq? (cdr entry) verdict)) verdicts))
(format #t "# ~a tracked, ~a refused, ~a outside~%"
        (how-many 'tracked) (how-many 'refused) (how-many 'outside))

(test-equal "each is tracked, refused or outside" '()
            (filter (compose string? cdr) verdicts))
;; Guile's `map!' is its `map', which must not count as a change.
(test-equal "no other name has a barrier, unless it is listed" '()
  (let ((known (known-procedures)))
    (define (stranger name variable)
      (match (and (variable-bound? variable) (hashq-ref known (variable-ref variable)))
        ((((_ . _) ...) _ listed)
         (and (not (eq? name listed)) (not (string-index (symbol->string name) #\!))
              (string-index (symbol->string listed) #\!)
              name))
        (_ #f)))
    (append-map (lambda (name)
                  (filter identity (module-map stranger (resolve-interface name))))
                modules)))

(test-assert "and most are tracked" (> (how-many 'tracked) 150))

(test-end)
