;;; For tests of scripts: a log of what they do, which is in the world.

(define-module (support scripts)
  #:use-module (reprise)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal load loader)
  #:use-module (reprise scripts)
  #:export (note! notes notes-of load-source))

(define-resource script-log (entries value '()))

(define (note! value)
  (resource-set! script-log 'entries
                 (cons (list (current-tick) value) (resource-ref script-log 'entries)))
  value)

(define (notes)
  "Return a list of the tick and the value of each note, in order."
  (reverse (resource-ref script-log 'entries)))

(define-syntax-rule (notes-of ticks expression ...)
  "Restart, start each EXPRESSION as a script, and return the notes of so many TICKS."
  (begin (restart!) (start-script! expression) ... (step! ticks) (notes)))

(define (load-source file)
  "Compile and load FILE in the current module, whole or not at all."
  (call-with-batch '() (lambda () (load-file file (current-module)))))
