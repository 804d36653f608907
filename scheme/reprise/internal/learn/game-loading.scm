;;; Loading a game to learn from.  Its learnt rules are taken out, since their repairs would
;;; hide what the play did.  Their file may be missing, or name what the game has lost.

(define-module (reprise internal learn game-loading)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal game game)
  #:use-module (reprise internal learn invariants)
  #:use-module (reprise internal learn rule-file)
  #:use-module (reprise internal learn written-rules)
  #:use-module (srfi srfi-1)
  #:export (load-to-learn
            load-past-outdated-rules))

(define (load-without game file)
  "Load GAME, with `include' finding nothing in FILE, and return its module."
  (define variable (module-variable the-root-module 'call-with-include-port))
  (define usual (variable-ref variable))
  (define (that-file? name)
    (let ((text (syntax->datum name))
          (from (assq-ref (or (syntax-source name) '()) 'filename)))
      (equal? file (absolute-name (if (and from (not (absolute-file-name? text)))
                                      (in-vicinity (dirname from) text)
                                      text)))))
  (variable-set! variable (lambda (name proceed . options)
                            (if (that-file? name)
                                (proceed (open-input-string ""))
                                (apply usual name proceed options))))
  (unwind-protect (load-game game)
    (variable-set! variable usual)))

(define (load-to-learn game name)
  "Load GAME, less the rules that were learnt into the file NAME, and return its module."
  (let ((module (if (file-exists? name)
                    (load-game game)
                    (load-without game name))))
    (for-each (lambda (rule) (when (lookup rule 'rule) (undefine! rule)))
              (learnt-names (read-rule-file name)))
    module))

(define (load-past-outdated-rules game name)
  "Load GAME without the file NAME, and return its module.  Return #f if it cannot be loaded
even so, or if none of the rules in that file names what the game has lost."
  (let ((module (call-catching (lambda () (load-without game name)) (const #f))))
    (and module
         (any (lambda (entry) (pair? (missing-names (entry-invariant entry))))
              (map car (find-rules (read-rule-file name))))
         module)))
