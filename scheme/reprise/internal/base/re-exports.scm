;;; For a module that only gathers others.

(define-module (reprise internal base re-exports)
  #:use-module (ice-9 match)
  #:export (re-export-public-imports!))

(define (re-export-public-imports! module)
  "Have MODULE export all that it imports from the engine's public modules."
  (define exports (module-public-interface module))
  (define (re-export! interface)
    (module-for-each (lambda (name variable)
                       (module-add! exports name variable)
                       (when (hashq-ref (module-replacements interface) name)
                         (hashq-set! (module-replacements exports) name #t)))
                     interface))
  (for-each (lambda (interface)
              (match (module-name interface)
                (('reprise . (not ('internal . _))) (re-export! interface))
                (_ #t)))
            (module-uses module)))
