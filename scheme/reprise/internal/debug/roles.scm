;;; Labels for the entities that the engine itself spawns, for scripts and modes.  The tools
;;; name any other entity by its template.

(define-module (reprise internal debug roles)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay modes)
  #:use-module (reprise internal gameplay sets)
  #:autoload (reprise internal scripts describe) (script-name)
  #:use-module (srfi srfi-1)
  #:export (entity-role))

(define (mode-of-entity entity)
  (any (lambda (set)
         (and (set-mode (definition-value set))
              (eqv? (mode-entity (definition-name set)) entity)
              (definition-name set)))
       (definitions 'set)))

(define (entity-role entity)
  "Return (script NAME) or (mode NAME) if ENTITY stands for one of those, or else #f."
  (cond ((script-name entity) => (lambda (name) (list 'script name)))
        ((mode-of-entity entity) => (lambda (name) (list 'mode name)))
        (else #f)))
