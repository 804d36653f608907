;;; Starting a script: giving it an entity, and a suspension from which it will begin.

(define-module (reprise internal scripts starting)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal coroutines programs)
  #:use-module (reprise internal coroutines stack-maps)
  #:use-module (reprise internal coroutines stacks)
  #:use-module (reprise internal coroutines suspensions)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal scripts sleepers)
  #:use-module (reprise internal scripts updates)
  #:export (start))

(define (first-frame start)
  (define (store value local)
    (store-value value
                 (lambda (part)
                   (fail "a script can keep only what can be saved, but `~a' holds ~s"
                         (local-name local) part))))
  (let ((stack-map (start-map start))
        (entry (map-point (start-map start) (start-entry start))))
    (cons* (start-key start) (point-label entry)
           (map store (start-arguments start) (point-locals stack-map entry)))))

(define (request start)
  "Return what `request->suspension' takes for START.  Between ticks, a mere call of a
script is kept as that, so that a recording can hold it without the REPL's code."
  (match (and (editing?) (start-call start) ((start-call start)))
    (#f (list (start-key start) (start-map start) (first-frame start)))
    ((and call (callee . arguments))
     (unless (intrinsic? callee)        ;refuse the wrong arguments now
       (apply (script-arguments (handle-value 'script callee)) arguments))
     (store-call call))))

(define (spawn-script! owner real-time?)
  (let ((entity (spawn! ((definition-handle (lookup 'running-script))
                         #:owner owner #:real-time? real-time?))))
    (when (and owner (not (alive? owner)))
      (despawn! entity))
    entity))

(define (start-as-edit! request owner real-time?)
  (let ((entity (parameterize ((persist-mode #f)) (spawn-script! owner real-time?))))
    (when (persistable? entity)
      (fail "a level cannot hold a script; start it from a system in the set `start'"))
    (submit! (list 'script entity (cons real-time? request)))
    entity))

(define (start-in-tick! request owner real-time?)
  (let ((entity (spawn-script! owner real-time?)))
    (update-scripts!)
    (match (request->suspension request)
      (#f (despawn! entity))
      (suspension (note-maps! suspension)
                  (add-sleeper! entity real-time? suspension)))
    entity))

(define* (start script #:key owner (real? (real-time?) #:real-time?))
  "Start SCRIPT, which is what the expression of a `start-script!' has become."
  (check-option (or (not owner) (and (exact-integer? owner) (> owner 0)))
                #:owner "an entity" owner)
  ((if (editing?) start-as-edit! start-in-tick!) (request script) owner (->bool real?)))
