;;; Levels in the world: the initial state, and going from one level to the next.

(define-module (reprise internal level play)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal level entries)
  #:use-module (reprise internal level families)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal load project)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world kept-events)
  #:use-module (reprise internal world names)
  #:use-module (reprise internal world operations)
  #:use-module (reprise internal world origins)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (find-level-file
            portable-file
            current-level
            level-finder
            find-level-again!
            read-level!
            choose-start
            initial-world
            leaving-hook
            note-leaving!
            enter-level!
            first-tick?
            named)
  #:re-export (game-folder))

(define (find-level-file name)
  "Return the absolute name of the level that the user's code calls NAME: beside that
code, in the game's folder, or else in the current one."
  (unless (string? name)
    (fail "expected the name of a level's file, but got ~s" name))
  (absolute-name
   (or (find (compose file-exists? file-of-level)
             (cons (file-beside (or (current-place)
                                    (and=> (current-activity) activity-place))
                                name)
                   (if (game-folder) (list (in-vicinity (game-folder) name)) '())))
       name)))

;; Worlds and recordings name a level from the game's folder, which may move.
(define (portable-file file)
  (let ((prefix (and file (game-folder) (string-append (game-folder) "/"))))
    (if (and prefix (string-prefix? prefix file))
        (string-drop file (string-length prefix))
        file)))

(define (in-game-folder file)
  (if (and file (not (absolute-file-name? file)))
      (in-vicinity (or (game-folder) (getcwd)) file)
      file))

(define (level-in file)
  (open-level (in-game-folder file)))

;; A level of a project may be renamed, or cease to be the first.  (reprise ldtk) sets this
;; to a procedure that gives today's name for such a level, from its old name and entries.
(define level-finder (make-variable (lambda (name entries) name)))

(define (find-level-again! entries)
  "Have the world know its level, which had ENTRIES, by the name that it has today."
  (set-note! 'level (portable-file ((variable-ref level-finder)
                                    (in-game-folder (note 'level)) entries))))

(define (current-level)
  (level-in (note 'level)))

(define (populate! level written)
  (define entries (update-entries written))
  (set-note! 'level (portable-file (level-file level)))
  (%ledger-trim! %names 0)
  (for-each (match-lambda
              (((? symbol? name) . specs)
               (for-each claim-name! (map car (entry-members name specs))))
              (_ #t))
            entries)
  (for-each (match-lambda
              (((? symbol? name) . specs) (perform! (list 'enlist name specs)))
              ((_ (name . fields))
               (let ((defaults (map (lambda (field)
                                      (cons field (%default (schema-named name) field)))
                                    (field-names (owner-named name)))))
                 (perform! (list 'resource (cons name (merge-fields defaults fields)))))))
            entries))

(define (latest level)
  "Return LEVEL, up to date with its file unless that is broken."
  (unless (forked?)
    (catch 'reprise-error
      (lambda () (sync-level! level))
      (lambda (_ message) (warn-user "~a; the level stays as it was" message))))
  level)

;;; Starting.

(define (read-level! file)
  "Read the level FILE or raise an error, and return the name that worlds know it by."
  (let ((level (open-level file)))
    (unless (forked?)
      (sync-level! level))
    (portable-file file)))

(define (declared-file)
  (portable-file (game-first-level (current-options))))

(define (choose-start file)
  "Return a choice to start in FILE, which holds until `define-game' names another."
  (cons (read-level! file) (declared-file)))

(define (world-of level entries seed)
  (define (fill!) (update-world!) (populate! level entries))
  (let ((world (%new-world seed 0))
        (built? #f))
    (unwind-protect (begin (call-in-world world fill!)
                           (set! built? #t)
                           world)
      (unless built?
        (%release-world! world)))))

(define (initial-world choice seed entries-of)
  "Return a new world with SEED, in the initial state of the level of CHOICE, or if that is
#f, of the one that `define-game' names.  ENTRIES-OF gives the entries of a level."
  (let* ((file (match choice
                 ((file . (? (lambda (then) (equal? then (declared-file))))) file)
                 (_ (declared-file))))
         (level (latest (level-in file))))
    (world-of level (entries-of level) seed)))

;; Changing a field's type is refused if it would change a value in a level, too.
(add-hook! conversion-hook
           (lambda (convert!)
             (define (check level)
               (and=> (false-if-exception (world-of level (level-written level) 0))
                      (lambda (world)
                        (unwind-protect (convert! world)
                          (%release-world! world)))))
             (for-each check (open-levels))))

;;; Going on.

;; Run before a restart or a change of level replaces the game's entities.
(define leaving-hook (make-hook))

(define (note-leaving!)
  (unless (forked?)
    (run-hook leaving-hook)))

(define (outlasts-level? entity)
  "Return true of a script in real time that has no owner, such as a hit-stop or a fade."
  (and (lookup 'running-script 'component)
       (let ((schema (schema-named 'running-script)))
         (and (%has? entity schema)
              (%field-ref entity schema 'real-time? #f)
              (not (%field-ref entity schema 'owner #f))))))

(define* (enter-level! file #:optional (entries-of level-written))
  "Replace the entities with those that ENTRIES-OF gives for the level in FILE."
  (let ((level (latest (level-in file))))
    (note-leaving!)
    (for-each (lambda (entity) (%despawn! entity #f))
              (remove outlasts-level? (%matches '() '())))
    (%ledger-trim! %particles 0)
    (drop-kept-events!)
    (%ledger-put! %level 'visit (+ (or (%ledger-ref %level 'visit) 0) 1))
    (%ledger-put! %level 'began (%world-tick #f))
    (populate! level (entries-of level))))

(define (first-tick?)
  (= (%world-tick #f) (+ (or (%ledger-ref %level 'began) 0) 1)))

(define (aliased name)
  "LDtk's entities have no names, so a level has an alias for the first of each kind."
  (let ((level (and (lookup 'ldtk 'component) (%ledger-ref %names 'level))))
    (and (%alive? level) (%has? level (schema-named 'ldtk))
         (and=> (assq-ref (%field-ref level (schema-named 'ldtk) 'aliases #f) name)
                (lambda (name) (%ledger-ref %names name))))))

(define (named name)
  "Return the entity that the current level calls NAME, or #f if none is alive."
  (unless (symbol? name)
    (fail "`named' takes a symbol, not ~s" name))
  (let ((entity (or (%ledger-ref %names name) (aliased name))))
    (and (%alive? entity) entity)))
