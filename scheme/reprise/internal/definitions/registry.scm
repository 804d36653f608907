;;; The game's definitions, by name and in order.  They change only in
;;; transactions, which take effect whole or leave the game as it was.

(define-module (reprise internal definitions registry)
  #:use-module (ice-9 match)
  #:use-module (ice-9 threads)
  #:use-module (reprise internal base clocks)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base spelling)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions handles)
  #:use-module (srfi srfi-1)
  #:export (lookup
            lookup-value
            require-definition
            definitions
            removed-definitions
            edition
            define-derived
            commit-steps
            code-hook
            removal-hook
            on-commit
            check-once-loaded
            on-rollback
            undo-if-load-fails
            call-with-batch
            call-defining-for-good
            call-holding-definitions
            lock-wait-hook
            call-replacing
            watch-definitions
            install!
            keep!
            undefine!))

(define-record-type <registry>
  (make-registry table order removed edition transaction)
  registry?
  (table registry-table)                ;name → definition
  (order registry-order set-registry-order!) ;names, the last first
  (removed registry-removed set-registry-removed!) ;definitions, by `undefine!'
  (edition registry-edition set-registry-edition!)
  (transaction registry-transaction set-registry-transaction!)) ;under way, or #f

(define registry (make-registry (make-hash-table) '() '() 0 #f))

(define-inlinable (edition)
  "Return a number that is different after any definition has changed."
  (registry-edition registry))

(define* (lookup name #:optional kind)
  (let ((definition (hashq-ref (registry-table registry) name)))
    (and definition
         (or (not kind) (eq? kind (definition-kind definition)))
         definition)))

(define (removed-definitions)
  "Return the definitions that `undefine!' has removed, some of whose names may be in use."
  (registry-removed registry))

(define (lookup-value name kind)
  (and=> (lookup name kind) definition-value))

(define (definitions . kinds)
  "Return the definitions of KINDS, in order."
  (fold (lambda (name found)
          (let ((definition (lookup name)))
            (if (memq (definition-kind definition) kinds)
                (cons definition found)
                found)))
        '()
        (registry-order registry)))

(define (require-definition object . kinds)
  "Return the definition of OBJECT, a name or a handle, which must be of one of KINDS."
  (let* ((name (if (handle? object) (handle-name object) object))
         (definition (lookup name)))
    (define (wanted) (string-join (map symbol->string kinds) " or "))
    (cond ((not definition)
           (fail "there is no ~a named `~a'~a" (wanted) name
                 (suggestion name (map definition-name (apply definitions kinds)))))
          ((memq (definition-kind definition) kinds) definition)
          (else (fail "the ~a `~a' is no ~a" (definition-kind definition) name (wanted))))))

(define (derived compute)
  (let ((known #f) (value #f))
    (lambda ()
      (unless (eqv? known (edition))
        (set! value (compute))
        (set! known (edition)))
      value)))

(define-syntax-rule (define-derived (name) body ...)
  "Define a procedure whose result is kept until the definitions change."
  (define name (derived (lambda () body ...))))

;;; Transactions.

(define-record-type <transaction>
  (%make-transaction batch? checks undos stale installed installed-set)
  transaction?
  (batch? batch?)
  (checks transaction-checks set-transaction-checks!)
  (undos transaction-undos set-transaction-undos!)
  (stale transaction-stale)             ;the set of names to remove at the end
  ;; The names that the file under way has defined, the last first and as a set.
  (installed transaction-installed set-transaction-installed!)
  (installed-set transaction-installed-set))

(define (list->set names)
  (let ((set (make-hash-table)))
    (for-each (lambda (name) (hashq-set! set name #t)) names)
    set))

(define (make-transaction batch? stale)
  (%make-transaction batch? '() '() (list->set stale) '() (make-hash-table)))

(define (current)
  (registry-transaction registry))

(define (stale? name) (hashq-ref (transaction-stale (current)) name))
(define (installed? name) (hashq-ref (transaction-installed-set (current)) name))

;; The end of each transaction.  A step can refuse it by raising.
(define-steps commit-steps
  order-systems                         ;systems/systems.scm, which refuses a cycle
  set-tick-length                       ;definitions/game-options.scm
  update-world                          ;world/origins.scm: migration, and templates
  release-images)                       ;draw/images.scm, once nothing else can refuse

;; Run when the user has evaluated a definition of any kind, or saved a file.  Each listener
;; only drops something of its own that the change may have outdated, or warns of it.
(define code-hook (make-hook))

;; Run on a definition that the user removes with `undefine!'.  Each listener clears its own
;; part of the world, and if one raises, the transaction takes them all back.
(define removal-hook (make-hook 1))

(define (undo-if-load-fails undo)
  "Do as `on-rollback', if there is a transaction."
  (when (and (%game-thread?) (current))
    (on-rollback undo)))

(define (on-commit check)
  "Call CHECK once all of this transaction's definitions are in place."
  (let ((activity (current-activity)))
    (set-transaction-checks! (current)
                             (cons (lambda () (with-activity activity (check)))
                                   (transaction-checks (current))))))

(define (check-once-loaded check)
  "Do as `on-commit' if there is a transaction, and else call CHECK now."
  (if (and (%game-thread?) (current)) (on-commit check) (check)))

(define (on-rollback undo)
  (set-transaction-undos! (current) (cons undo (transaction-undos (current)))))

(define lock (make-recursive-mutex))

;; Run again and again while the game's thread waits for the lock, to change a definition.
;; monitor/thread.scm is the one listener.
(define lock-wait-hook (make-hook))
(define seconds-between-tries 0.02)

(define (take-lock!)
  (match (gettimeofday)
    ((seconds . microseconds)
     (unless (lock-mutex lock (+ seconds (/ microseconds 1e6) seconds-between-tries))
       (when (%game-thread?)
         (run-hook lock-wait-hook))
       (take-lock!)))))

(define (call-holding-definitions thunk)
  "Call THUNK while no other thread changes the definitions, or runs rules under them."
  (call-untimed (lambda () (or (try-mutex lock) (take-lock!))))
  (unwind-protect (thunk)
    (unlock-mutex lock)))

(define (transact transaction thunk)
  (call-holding-definitions (lambda () (run-transaction transaction thunk))))

(define (run-transaction transaction thunk)
  (let ((outer (current))
        (world (%copy-world #f))
        (committed? #f))
    (define (commit! . results)
      (remove-all! (hash-map->list (lambda (name _) name) (transaction-stale transaction)))
      (for-each (lambda (check) (check)) (reverse (transaction-checks transaction)))
      (run-steps commit-steps)
      (set! committed? #t)
      (apply values results))
    (set-registry-transaction! registry transaction)
    (unwind-protect (call-with-values thunk commit!)
      (set-registry-transaction! registry outer)
      (cond ((not committed?)
             (for-each (lambda (undo) (undo)) (transaction-undos transaction))
             (%swap-world! world))
            (outer (for-each on-rollback (reverse (transaction-undos transaction)))))
      (%release-world! world)
      (unless committed?
        (install-orphans!)))))

;; A compiled module cannot be loaded again, so what it has defined must outlast the failure
;; of the file that imported it.
(define %lasting? (make-fluid #f))
(define orphans '())                    ;thunks that install such definitions again

(define (call-defining-for-good thunk)
  (with-fluid* %lasting? #t thunk))

(define (install-orphans!)
  (let ((installs orphans))
    (set! orphans '())
    (for-each call-defining-for-good installs)))

(define (call-with-transaction thunk)
  "Call THUNK in a transaction: its own, or that of the batch under way."
  (check-not-forked "changing a definition")
  (if (and (current) (batch? (current)))
      (thunk)
      (transact (make-transaction #f '()) thunk)))

(define (call-with-batch stale thunk)
  "Call THUNK, whose definitions are checked and take effect together.  Those of
the STALE names that it does not define again, in any module, are removed."
  (check-not-forked "changing a definition")
  (transact (make-transaction #t stale) thunk))

(define (set-order! names)
  (define (put! names)
    (set-registry-order! registry names)
    (set-registry-edition! registry (+ (edition) 1)))
  (let ((old (registry-order registry)))
    (on-rollback (lambda () (put! old)))
    (put! names)))

(define (call-replacing former thunk)
  "Call THUNK, in a batch, and return the names that it defines.  They run in the
order of this call, from the first place that the FORMER names had."
  (set-transaction-installed! (current) '())
  (hash-clear! (transaction-installed-set (current)))
  (call-in-time #t thunk)               ;so that a save in a pause does not find `dt' 0
  (let* ((latest-first (transaction-installed (current)))
         (anchors (list->set (if (any lookup former) former latest-first)))
         (anchor? (lambda (name) (hashq-ref anchors name))))
    (call-with-values (lambda () (break anchor? (reverse (registry-order registry))))
      (lambda (before after)
        (let ((order (append (reverse (remove installed? after))
                             latest-first
                             (reverse (remove installed? before)))))
          (unless (equal? order (registry-order registry))
            (set-order! order)))))
    (reverse latest-first)))

(define (newer items older)
  "Return the part of the list ITEMS that comes before its tail OLDER."
  (if (eq? items older) '() (cons (car items) (newer (cdr items) older))))

(define (watch-definitions)
  "Return a thunk for the definitions that the file under way has made since now, in order."
  (let ((before (transaction-installed (current))))
    (lambda ()
      (filter-map lookup (reverse (newer (transaction-installed (current)) before))))))

(define (store! name definition)
  (define (put! old new)
    (when old
      (set-handle-definition! (definition-handle old) #f))
    (if new
        (begin
          (set-handle-definition! (definition-handle new) new)
          (hashq-set! (registry-table registry) name new))
        (hashq-remove! (registry-table registry) name)))
  (let ((old (lookup name)))
    (on-rollback (lambda () (put! definition old)))
    (put! old definition)))

(define (unbind! definition)
  (let* ((module (definition-module definition))
         (name (definition-name definition))
         (variable (module-local-variable module name)))
    (when (and variable (variable-bound? variable)
               (memq (variable-ref variable) (list name (definition-handle definition))))
      (on-rollback (lambda () (module-add! module name variable)))
      (module-remove! module name))))

(define (remove-all! names)
  (unless (null? names)
    (for-each (lambda (name)
                (and=> (lookup name) unbind!)
                (store! name #f))
              names)
    (set-order! (filter lookup (registry-order registry)))))

(define (kind-phrase kind)
  (simple-format #f "~a ~a" (if (memq kind '(action event image)) "an" "a") kind))

(define (refuse-twice old)
  (fail "`~a' is already defined in this file, as ~a~a" (definition-name old)
        (kind-phrase (definition-kind old))
        (match (definition-place old)
          (#f "")
          (place (simple-format #f " on line ~a" (place-line place))))))

(define (check-replaceable old kind module)
  "Raise an error unless a KIND that is defined in MODULE may take the name of OLD."
  (let ((name (definition-name old))
        (same-module? (eq? module (definition-module old))))
    (cond ((installed? name) (refuse-twice old))
          ((stale? name) (unless same-module? (unbind! old)))
          ((and same-module? (eq? kind (definition-kind old))))
          (same-module?
           (fail "`~a' is already ~a~a; give the ~a another name, or first \
evaluate (undefine! '~a)"
                 name (kind-phrase (definition-kind old))
                 (match (definition-place old)
                   (#f "")
                   (place (string-append ", at " (place->string place))))
                 kind name))
          ((eq? (car (module-name (definition-module old))) 'reprise)
           (fail "`~a' is the engine's own ~a, from ~s; give yours another name"
                 name (definition-kind old) (module-name (definition-module old))))
          (else
           (fail "`~a' is defined in both ~s and ~s; rename one, or first \
evaluate (undefine! '~a)"
                 name (module-name (definition-module old)) (module-name module)
                 name)))))

;; What each definition asked of `on-commit'.
(define checks (make-hash-table))       ;by name

(define (note-checks! name latest-first)
  (let ((old (hashq-ref checks name)))
    (on-rollback (lambda () (hashq-set! checks name old)))
    (hashq-set! checks name latest-first)))

(define (note-installed! name)
  (hashq-remove! (transaction-stale (current)) name)
  (hashq-set! (transaction-installed-set (current)) name #t)
  (set-transaction-installed! (current) (cons name (transaction-installed (current)))))

(define (install! kind name source documentation make-value)
  "Define NAME in the current module as a KIND whose value MAKE-VALUE returns, and
return its handle.  SOURCE is where the form stands."
  (let ((module (current-module))
        (place (source->place source)))
    (define (again!)
      (save-module-excursion
       (lambda ()
         (set-current-module module)
         (install! kind name source documentation make-value))))
    (with-activity (kind-activity kind name place)
      (call-with-transaction
       (lambda ()
         (and=> (lookup name) (lambda (old) (check-replaceable old kind module)))
         (let* ((earlier (transaction-checks (current)))
                (definition (make-definition kind name module place documentation
                                             (call-in-time #t make-value))))
           (note-checks! name (newer (transaction-checks (current)) earlier))
           (set-order! (append (if (lookup name) '() (list name))
                               (registry-order registry)))
           (store! name definition)
           (note-installed! name)
           (when (fluid-ref %lasting?)
             (on-rollback (lambda () (set! orphans (cons again! orphans)))))
           (definition-handle definition)))))))

(define (keep! name)
  "Count the definition of NAME, if there is one, as the next of the file under way.  It is
checked again, as what it names may have changed."
  (and=> (lookup name)
         (lambda (definition)
           (when (installed? name)
             (with-activity (definition-activity definition) (refuse-twice definition)))
           (set-transaction-checks! (current) (append (hashq-ref checks name)
                                                      (transaction-checks (current))))
           (note-installed! name))))

(define (undefine! name)
  "Remove the definition of NAME, a symbol.  A component leaves every entity."
  (let ((definition (or (lookup name)
                        (fail "no definition is named by the symbol ~s~a"
                              name (suggestion name (registry-order registry))))))
    (call-with-transaction
     (lambda ()
       (let ((old (removed-definitions)))
         (on-rollback (lambda () (set-registry-removed! registry old)))
         (set-registry-removed! registry (cons definition old)))
       (run-hook removal-hook definition)
       (remove-all! (list name))))
    *unspecified*))
