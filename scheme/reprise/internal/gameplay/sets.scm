;;; Sets, and switching sets, systems and rules on and off.

(define-module (reprise internal gameplay sets)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base spelling)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal timeline recorded)
  #:use-module (reprise internal world operations)
  #:use-module (srfi srfi-1)
  #:export (define-set
            check-set
            make-mode-set
            set-mode
            mode-set?
            set-members
            real-time-set?
            drawing-set?
            tool-set?
            make-member
            member-set
            member-kin
            member-content
            draws?
            drawing-switches
            switches-stamp
            hold-back-sets!
            plain-switches
            active?
            active-with-set-on?
            in-real-time?
            enable!
            disable!
            enabled?))

(define-record-type <set>
  (%make-set kind enabled? real-time? mode members)
  set?
  (kind set-kind)                       ;`tick', `draw' or `tool'
  (enabled? set-enabled-at-first?)
  (real-time? set-real-time?)
  (mode set-mode)                       ;what modes.scm knows of a mode, or #f
  (members set-members))                ;the names of the other sets that a mode has

(define (make-set kind enabled? real-time?)
  (%make-set kind enabled? real-time? #f '()))

(define (make-mode-set mode members real-time?)
  (%make-set 'tick #t real-time? mode members))

(define built-in
  `((start . ,(make-set 'tick #t #f))
    (update . ,(make-set 'tick #t #f))
    (draw . ,(make-set 'draw #t #f))))

(define (find-set name)
  (or (assq-ref built-in name) (lookup-value name 'set)))

(define (check-set name)
  (unless (find-set name)
    (fail "there is no set named `~a'~a, or make one with `define-set'" name
          (suggestion name (append (map car built-in)
                                   (map definition-name (definitions 'set)))))))

(define (mode-set? name)
  (->bool (and=> (find-set name) set-mode)))

(define (drawing-set? name)
  (->bool (memq (and=> (find-set name) set-kind) '(draw tool))))

(define-derived (real-time-sets)
  (let ((sets (map definition-value (definitions 'set))))
    (filter (lambda (name)
              (or (set-real-time? (find-set name))
                  (match (filter (lambda (set) (memq name (set-members set))) sets)
                    (() #f)
                    (modes (every set-real-time? modes)))))
            (map definition-name (definitions 'set)))))

(define (real-time-set? name)
  "Return true if the set NAME ignores game time, or only belongs to modes that do."
  (->bool (memq name (real-time-sets))))

(define (tool-set? name)
  "Return true if the set NAME draws over the game, and in none of its views."
  (eq? (and=> (find-set name) set-kind) 'tool))

(define-syntax define-set
  (lambda (form)
    "(define-set name [doc] [#:draw? #t] [#:tool? #t] [#:enabled? #f] [#:real-time? #t])"
    #((patterns (name . options)))
    (syntax-case form ()
      ((_ name option ...)
       (receive (documentation options)
           (only-options form #'(option ...) '(#:draw? #:tool? #:enabled? #:real-time?))
         (when (assq (syntax->datum #'name) built-in)
           (syntax-violation #f "this set is built in" form #'name))
         (definition-form form 'set #'name documentation
           #`(make-set (cond (#,(option-ref options #:tool? #'#f) 'tool)
                             (#,(option-ref options #:draw? #'#f) 'draw)
                             (else 'tick))
                       (and #,(option-ref options #:enabled? #'#t) #t)
                       (and #,(option-ref options #:real-time? #'#f) #t))))))))

;; The value of a system's or a rule's definition.
(define-record-type <member>
  (%make-member set content draw? cache)
  member?
  (set member-set)
  (content member-content)
  (draw? member-draw?)                  ;whether it draws for its set, which is a mode
  (cache member-cache set-member-cache!)) ;the last (STAMP . ACTIVE?)

(define* (make-member set content #:optional draw?)
  (%make-member set content draw? '(#f . #f)))

(define (member-kin member)
  "Return the set whose kind says when MEMBER runs, and where its switch is kept."
  (if (member-draw? member) 'draw (member-set member)))

(define (draws? definition)
  "Return true if DEFINITION, a system or a rule, runs in frames and not in ticks."
  (drawing-set? (member-kin (definition-value definition))))

(define (in-real-time? definition)
  "Return true if DEFINITION, a system or a rule, is in a set that ignores game time."
  (real-time-set? (member-set (definition-value definition))))

;;; Switches.  Only those that differ from their definitions are kept, as `on' or `off'.
;;; Those of ticks are in the world.  Those of drawing are here, so that rewinding leaves
;;; them alone; ticks and forks see a copy in a note, which the journal keeps up to date.

(define-record-type <switches>
  (make-switches alist changes)
  switches?
  (alist switches-alist set-switches-alist!)
  (changes switches-changes set-switches-changes!)) ;a count

(define drawing (make-switches '() 0))

(define-inlinable (drawing-switches)
  (switches-alist drawing))

(define (with-switch switches name switch)
  (let ((others (alist-delete name switches eq?)))
    (if switch (acons name switch others) others)))

(define (set-drawing-switch! name switch)
  (set-switches-alist! drawing (with-switch (drawing-switches) name switch))
  (set-switches-changes! drawing (+ (switches-changes drawing) 1)))

(define (on-copy?)
  "Return true where the switches of drawing are those of the world's note."
  (and (%game-thread?)
       (case (current-phase) ((tick rule) #t) ((edit) (forked?)) (else #f))))

(define (copied-switches)
  (or (note 'drawing) (drawing-switches)))

(define-inlinable (switches-stamp)
  "Return a number that is different when any switch may be."
  (+ (%ledger-stamp %switches) (edition) (switches-changes drawing)))

(define (switch-ref name set)
  (if (drawing-set? set)
      (assq-ref (drawing-switches) name)
      (%ledger-ref %switches name)))

;; Apart from its switch, a set can be held back by the modes.  That is in the world, even
;; for a set that draws.
(define (held-back-sets)
  (or (%ledger-ref %switches #:held-back) '()))

(define (hold-back-sets! names)
  (unless (equal? names (held-back-sets))
    (perform! (list 'switch #:held-back (and (pair? names) names)))))

(define (plain-switches entries)
  "Return the switches among ENTRIES, those of the ledger, with what is held back as off."
  (let ((held (or (assq-ref entries #:held-back) '())))
    (append (filter (match-lambda ((name . _) (and (symbol? name) (not (memq name held)))))
                    entries)
            (map (lambda (name) (cons name 'off)) held))))

(define (on-at-first? name set)
  (or (not (eq? name set))
      (and=> (find-set set) set-enabled-at-first?)))

(define* (on? name set #:optional (switch (switch-ref name set)))
  (match switch
    (#f (on-at-first? name set))
    (switch (eq? switch 'on))))

(define (shown? mode)
  "Return true if MODE is on, even under another.  The first is before it has been entered."
  (and (on? mode mode)
       (or (not (memq mode (held-back-sets)))
           (->bool (assq mode (or (%ledger-ref %modes 'stack) '()))))))

(define (active? definition)
  "Return true if DEFINITION, a system or a rule, is enabled, as is its set."
  (let ((member (definition-value definition))
        (stamp (switches-stamp)))
    (match (member-cache member)
      (((? (lambda (known) (eqv? known stamp))) . active?) active?)
      ((? (lambda (_) (member-draw? member)))
       (and (shown? (member-set member)) (on? (definition-name definition) 'draw)))
      (_ (let* ((set (member-set member))
                (active? (and (on? set set) (not (memq set (held-back-sets)))
                              (on? (definition-name definition) set))))
           (set-member-cache! member (cons stamp active?))
           active?)))))

(define (active-with-set-on? definition)
  "Return true if DEFINITION would be `active?' with the switch of its set on.  What the
modes decide still counts."
  (let ((set (member-set (definition-value definition))))
    (if (mode-set? set)
        (active? definition)
        (and (not (memq set (held-back-sets))) (on? (definition-name definition) set)))))

(add-hook! removal-hook
           (lambda (definition)
             (let ((name (definition-name definition)))
               (match (find (lambda (member)
                              (eq? name (member-set (definition-value member))))
                            (if (set? (definition-value definition))
                                (definitions 'system 'rule)
                                '()))
                 (#f (%ledger-put! %switches name #f)
                     (set-drawing-switch! name #f))
                 (member (fail "the set `~a' still has `~a' in it" name
                               (definition-name member)))))))

(define (name-and-set object)
  (let ((name (if (handle? object) (handle-name object) object)))
    (if (assq name built-in)
        (values name name)
        (match (definition-value (require-definition name 'set 'system 'rule 'repair))
          ((? member? value) (values name (member-kin value)))
          ((? set?) (values name name))
          (_ (values name 'update))))))

(define (switch! object on?)
  (receive (name set) (name-and-set object)
    (when (and (handle? object) (assq name built-in))
      (fail "the ~a `~a' has the name of a built-in set, and so no switch of its own; give \
it another name" (handle-kind object) name))
    (when (and (eq? name set) (not (editing?)) (mode-set? set))
      (fail "`~a' is a mode; enter it with `switch-mode!' or `push-mode!'" name))
    (let ((switch (and (not (eq? on? (on-at-first? name set)))
                       (if on? 'on 'off))))
      (cond ((drawing-set? set)
             (check-not-recorded)
             (when (on-copy?)
               (with-phase 'tick
                 (set-note! 'drawing (with-switch (copied-switches) name switch))))
             (effect! (lambda () (set-drawing-switch! name switch))))
            ((editing?) (edit! (list 'switch name switch)))
            (else (perform! (list 'switch name switch))))
      *unspecified*)))

(define (enable! object)
  "Switch on OBJECT: a set, a system, a rule or a repair, or the name of one."
  (switch! object #t))

(define (disable! object)
  "Switch off OBJECT: a set, a system, a rule or a repair, or the name of one."
  (switch! object #f))

(define (enabled? object)
  "Return true if the switch of OBJECT, as for `enable!', is on."
  (receive (name set) (name-and-set object)
    (cond ((memq name (held-back-sets)) #f)
          ((and (drawing-set? set) (on-copy?))
           (on? name set (assq-ref (copied-switches) name)))
          (else (on? name set)))))
