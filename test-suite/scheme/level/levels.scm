;;; Level files, persisting, and undoing.

(use-modules (ice-9 binary-ports) (ice-9 ftw) (reprise) (rnrs bytevectors)
             ((srfi srfi-1) #:select (fourth)) (srfi srfi-64) (support harness))

(test-begin "levels")

(define-component position (x f64) (y f64))
(define-component spinning)
(define-component lock (key entity) (state symbol) (code value))
(define-resource score (points i32) (lives i32 5))
(define-template key position spinning)
(define starts 0)
(define-system count-starts () #:set start (set! starts (+ starts 1)))
(define-system fall ((p position)) (set! p.y (+ p.y 1.0)))

(define lines
  '(";;; A level, née « one »."
    "(reprise-level 1)"
    ""
    "(entity héro (position #:x 32 #:y 96.0))     ; the player"
    "#| (entity old) |#"
    "(entity door (lock #:key (named key-1)  ; defined below"
    "                   #:state shut #:code (1 . \"a\"))"
    "             position)"
    "(entity key-1 key (not spinning))"
    "#;(entity gone)"
    "(resource (score #:lives 3))"))

(define count 0)
(define file #f)
(define (open! . lines)
  (set! count (+ count 1))
  (set! file (apply write-file (format #f "my levels/level ~a.scm" count) lines))
  (restart! file))
(define (saved-lines)
  (save-level!) (string-split (string-trim-right (read-file file)) #\newline))
(define (with-lines . changes)
  (let ((lines (list-copy lines)))
    (let loop ((changes changes))
      (unless (null? changes)
        (list-set! lines (car changes) (cadr changes))
        (loop (cddr changes))))
    (delete #f lines)))
(define (x-of name) (field-ref (named name) position 'x))
(define (move! name x) (field-set! (named name) position 'x x))
(define (hash-of . bytes)
  (open! "(reprise-level 1)")
  (call-with-output-file file
    (lambda (port) (for-each (lambda (b) (put-bytevector port b)) bytes)))
  (restart! file)
  (world-hash))

(apply open! lines)
(define clean (world-hash))
(test-equal "a level is the initial state"
  (list 32.0 (named 'key-1) 'shut '(1 . "a") #f 3 #f)
  (list (x-of 'héro) (field-ref (named 'door) lock 'key)
        (field-ref (named 'door) lock 'state)
        (field-ref (named 'door) lock 'code) (has? (named 'key-1) spinning)
        (resource-ref score 'lives) (named 'gone)))
(test-refused "an error gives an entity's name" "entity [0-9]+ \\(key-1\\) has no `lock'"
  (field-ref (named 'key-1) lock 'code))
(test-equal "saving it unchanged changes nothing" lines (saved-lines))
(test-equal "saving keeps the file's permissions" #o640
  (begin (chmod file #o640)
         (persisting (move! 'héro 1))
         (save-level!)
         (stat:perms (stat file))))

(define windows (string->utf8 (string-append "\ufeff" (string-join lines "\r\n"))))
(test-equal "a byte-order mark, CRLF and no last newline read the same" clean
  (hash-of windows))
(persisting (move! 'héro 1) (spawn! key))
(save-level!)
(test-equal "and are kept"
  (string->utf8 (string-append "\ufeff"
                               (string-join
                                (with-lines
                                 3 "(entity héro (position #:x 1 #:y 96.0))     ; the \
player")
                                            "\r\n")
                               "\r\n(entity key-2 key)\r\n"))
  (call-with-input-file file get-bytevector-all #:binary #t))

(test-equal "so do lines that end in CR alone" clean
  (hash-of (string->utf8 (string-join lines "\r"))))

(test-begin "errors")
(define (test-bad name pattern . lines)
  (test-refused name (string-append "level [0-9]+.scm:" pattern) (apply open! lines)))
(define head "(reprise-level 1)")
(test-bad "a component" "3: .*`positoin'; the nearest is `position'" head "(entity a"
  "(positoin))")
(test-bad "a field" "3: `lock' has no field `kye'; the nearest is `key'" head
  "(entity a (lock" "#:kye #f))")
(test-bad "a template" "2: .*`kee'; the nearest is `key'" head "(entity a kee)")
(test-bad "a value" "2: field `x' of `position' takes a real number" head
  "(entity a (position #:x (+ 1 2)))")
(test-bad "a reference" "2: .*no entity named `b'" head "(entity a (lock #:key (named b)))")
(test-bad "a name used twice" "3: `a' is already on line 2" head "(entity a)" "(entity a)")
(test-bad "a cut file" "2: this list is never closed" head "(entity a (position")
(test-bad "a stray parenthesis" "2:.*unexpected" head "(entity a))")
(test-bad "a number out of range" "2: .*out of range" head
  "(entity a (position #:x 1e999))")
(test-bad "a template as a part" "2: the template `key' is no component" head
  "(entity a (key))")
(test-bad "code" "2: expected \\(entity" head "(system \"ls\")")
(test-bad "a newer format" "1: .*format 3" "(reprise-level 3)")
(test-bad "an empty file" "1: the file is empty")
(test-bad "no heading" "1: a level starts with" "(entity a)")
(test-refused "a file that is too large" "huge.scm: it is larger than 16 MB"
  (truncate-file (write-file "huge.scm") (ash 17 20))
  (restart! (in-scratch "huge.scm")))
(test-refused "a missing file" "absent.scm: No such file"
  (restart! (in-scratch "absent.scm")))
(test-match "another encoding" "scm:2: this is not UTF-8"
  (error-of (hash-of (string->utf8 head) #vu8(10 59 233 10))))
(test-end)

(test-begin "persisting")
(apply open! lines)
(step! 3)
(start-recording!)
(step! 2)
(define recording (stop-recording!))
(define added (persisting (move! 'héro 50.5)
                          (attach! (named 'door) spinning (position #:x 7)
                                   (lock #:code ''q))
                          (resource-set! score 'points 1)
                          (spawn! key (lock #:key (named 'door)))))
(move! 'key-1 1000)
(define (summary) (list (x-of 'héro) (x-of 'key-1) (eqv? added (named 'key-2))))
(test-equal "reaches the present" '(50.5 1000.0 #t) (summary))
(test-equal "the replay point" '(50.5 0.0 #t) (begin (replay! recording) (summary)))
(test-equal "and the initial state, with the same ids" '(50.5 0.0 #t)
  (begin (restart!) (summary)))
(test-equal "saving changes only what changed"
  (append (with-lines 3 "(entity héro (position #:x 50.5 #:y 96.0))     ; the player"
                      6 "                   #:state shut #:code (quote (quote q)))"
                      7 "             (position #:x 7) spinning)"
                      10 "(resource (score #:lives 3 #:points 1))")
          '("(entity key-2 key (lock #:key (named door)))"))
  (saved-lines))
(undo!)
(test-equal "undo! takes a whole form from the present" '(32.0 0.0 #f) (summary))
(test-equal "and from the replay point" '(32.0 0.0 #f)
  (begin (replay! recording) (summary)))
(test-equal "and from the level" clean (begin (restart!) (world-hash)))
(test-equal "redo! puts it back" '(50.5 0.0 #t) (begin (redo!) (restart!) (summary)))

(apply open! lines)
(persisting (despawn! (named 'key-1)) (despawn! (named 'héro))
            (detach! (named 'door) position))
(test-equal "what is removed leaves its comments, and no dangling name"
  (with-lines 3 "; the player" 5 "(entity door (lock #:key #f  ; defined below" 7
              "             )" 8 #f)
  (saved-lines))

(apply open! lines)
(despawn! (named 'key-1))
(persisting (spawn! key))
(test-equal "a new entity does not take the name of one that only the level still has"
  (append lines '("(entity key-2 key)"))
  (saved-lines))

(apply open! lines)
(define stray (spawn! key))
(test-equal "persistable?" '(#t #f #f) (map persistable? (list (named 'door) stray #f)))
(test-refused "it is all or none" "entity [0-9]+ is not in the level"
  (persisting (move! 'héro 1) (spawn! key) (field-set! stray position 'x 1)))
(test-refused "a level cannot refer outside itself" "is not in the level"
  (persisting (field-set! (named 'door) lock 'key stray)))
(test-refused "also inside a query" "oops"
  (for-each-entity ((l lock))
    (persisting (set! l.state 'open) (despawn! l) (error "oops"))))
(test-equal "so none of those reached the file" lines (saved-lines))

(parameterize ((persist-mode #t))
  (move! 'héro 8)
  (field-set! stray position 'x 9))
(test-equal "persist mode persists what it can" '(9.0 8.0)
  (let ((x (field-ref stray position 'x))) (restart!) (list x (x-of 'héro))))
(define-component position (left f64 #:was x) (y f64))
(test-equal "unsaved edits and the file follow a renaming" '(8.0 0.0)
  (begin (restart!)
         (map (lambda (name) (field-ref (named name) position 'left)) '(héro door))))
(define-component position (x f64 #:was left) (y f64))
(test-end)

(test-begin "undo")
(apply open! lines)
(define door (named 'door))
(move! 'héro 1)
(detach! door lock)
(despawn! door)
(define new (spawn! key))
(disable! fall)
(step! 2)
(define (state)
  (list (x-of 'héro) (alive? door) (has? door lock) (alive? new) (enabled? fall)))
(define states
  '((1.0 #f #f #t #t) (1.0 #f #f #f #t) (1.0 #t #f #f #t) (1.0 #t #t #f #t)
    (32.0 #t #t #f #t)))
(test-equal "one edit at a time, though time has gone on" states
  (map-in-order (lambda (_) (undo!) (state)) states))
(test-equal "with the fields that were lost" 'shut (field-ref door lock 'state))
(test-equal "and back" (cdr (reverse states))
  (map-in-order (lambda (_) (redo!) (state)) (cdr states)))
(test-assert "a new edit drops what could be redone" (begin (move! 'héro 2) (not (redo!))))
(test-end)

(test-begin "a file that changed meanwhile")
(define (on-disk! . lines)
  (apply write-file (format #f "my levels/level ~a.scm" count) lines))
(define theirs (with-lines 8 "(entity key-1 key (position #:x 5)) ; moved"))
(apply open! lines)
(persisting (move! 'héro 1))
(apply on-disk! theirs)
(test-equal "is merged with edits to other entities"
  (with-lines 3 "(entity héro (position #:x 1 #:y 96.0))     ; the player"
              8 "(entity key-1 key (position #:x 5)) ; moved")
  (saved-lines))
(test-equal "and reaches the present" 5.0 (x-of 'key-1))

(let ((alike (with-lines 3 "(entity héro (position #:x 1 #:y 96.0))")))
  (apply open! lines)
  (persisting (move! 'héro 1))
  (apply on-disk! alike)
  (test-equal "is no conflict where both changed alike" alike (saved-lines)))

(apply open! lines)
(persisting (move! 'key-1 6))
(apply on-disk! theirs)
(test-match "is not overwritten where both changed" "changed on disk, and was not saved"
  (with-error-to-port (%make-void-port "w") (lambda () (error-of (save-level!)))))
(test-equal "and both versions are kept" '(#t #t)
  (list (equal? (read-file file) (string-join theirs "\n" 'suffix))
        (number? (string-contains (read-file (string-append (string-drop-right file 4)
                                                            ".recovered.scm"))
                                  "(position #:x 6)"))))
(test-equal "no draft is left behind" '()
  (scandir (dirname file) (lambda (name) (string-prefix? ".reprise" name))))
(test-end)

(test-begin "edits, as definitions and files change around them")
(define (quietly thunk) (with-error-to-port (%make-void-port "w") thunk))
(define (recovered) (read-file (string-append (string-drop-right file 4) ".recovered.scm")))
(define (y-of name) (field-ref (named name) position 'y))

(apply open! lines)
(undefine! 'key)
(define-component position (x f64) (yy f64))
(persisting (move! 'héro 1))
(define-component position (x f64) (y f64))
(define-template key position spinning)
(test-equal "a definition that is gone for a while costs the level nothing"
  (with-lines 3 "(entity héro (position #:x 1 #:y 96.0))     ; the player") (saved-lines))

(apply open! lines)
(define-component position (x f64))
(test-equal "saving without it keeps the old file"
  (list (with-lines 3 "(entity héro (position #:x 32))     ; the player")
        (string-join lines "\n" 'suffix))
  (let ((saved (quietly saved-lines))) (list saved (recovered))))
(define-component position (x f64) (y f64))

(apply open! lines)
(define-component position (x f64) (y f64) (z f32 #:was x))
(test-equal "a field that is renamed, with its old name kept" '(32.0 32.0)
  (begin (restart!) (list (x-of 'héro) (field-ref (named 'héro) position 'z))))
(persisting (field-set! (named 'héro) position 'z 0.1))
(test-match "an f32 is saved in few digits" "#:z 0.1\\)" (fourth (saved-lines)))
(define-component position (x f64) (y f64))

(apply open! lines)
(persisting (move! 'héro 1))
(save-level!)
(apply on-disk! (with-lines 3 "(entity héro (position #:x 1 #:y 7) spinning)"))
(restart!)
(undo!)
(test-equal "undo! takes back its own field, not the file's changes"
  (with-lines 3 "(entity héro (position #:x 32 #:y 7) spinning)") (saved-lines))

(apply open! lines)
(step! 5)
(persisting (field-set! (named 'héro) position 'y 0) (despawn! (named 'door)))
(restart!)
(undo!)
(test-equal "after a restart, it gives the level's values" '(96.0 shut)
  (list (y-of 'héro) (field-ref (named 'door) lock 'state)))

(start-recording!)
(define still (stop-recording!))
(apply on-disk! (with-lines 3 "(entity héro (position #:x 33))"))
(test-equal "a change that a restart finds in the file reaches the replay point" 33.0
  (begin (restart!) (replay! still) (x-of 'héro)))

(define gone (named 'key-1))
(despawn! gone)
(define-template key (position #:y 3) spinning)
(test-equal "what it brings back has followed its template" 3.0
  (begin (undo!) (y-of 'key-1)))

(define-template gem (position #:y 8))
(apply on-disk! (with-lines 8 "(entity key-1 gem)"))
(save-level!)
(define-template gem (position #:y 9))
(test-equal "an entity follows the template that its file now gives it" 9.0 (y-of 'key-1))

(apply open! lines)
(persisting (attach! (named 'héro) (lock #:key (named 'key-1))))
(on-disk! head (fourth lines))
(test-equal "a reference to what the file has lost is cleared"
  (list head "(entity héro (position #:x 32 #:y 96.0) (lock #:key #f))     ; the player")
  (saved-lines))

(apply open! lines)
(persisting (despawn! (named 'héro)) (spawn! key))
(define edited (begin (restart!) (world-hash)))
(test-equal "an edited level equals its file read afresh" edited
  (begin (apply open! (saved-lines)) (world-hash)))
(test-refused "another kind of file is not overwritten" "notes.txt is not a level"
  (save-level! (write-file "notes.txt" "precious")))
(test-equal "a fork's restart does not change where the game starts" edited
  (begin (call-with-fork (lambda () (restart! (write-file "bare.scm" head))))
         (restart!)
         (world-hash)))

(open! head)
(persisting (spawn-many! 3000 key))
(persisting (for-each-entity ((p position)) (set! p.x 2)))
(test-equal "thousands of entities" '(3000 2.0)
  (begin (apply open! (saved-lines)) (list (length (entities)) (x-of 'key-3000))))
(define-template key position spinning)
(test-end)

(test-begin "a system as a tool")
(open! head)
(define broken? #f)
(define-system builder ()
  (when (key-pressed? 'b) (persisting (spawn! key)))
  (when (key-pressed? 'z) (undo!))
  (when broken? (error "broken")))
(define (tap! key) (press-key! key) (release-key! key) (step!))
(define (keys-in-level) (call-with-fork (lambda () (restart!) (length (entities)))))
(start-recording!)
(tap! 'b)
(test-equal "its edit persists when the tick ends" '(1 1)
  (list (length (entities)) (keys-in-level)))
(call-with-fork (lambda () (tap! 'b)))
(test-equal "but not from a fork" 1 (keys-in-level))
(replay! (stop-recording!))
(step!)
(test-equal "nor again in a replay" '(1 1) (list (length (entities)) (keys-in-level)))
(set! broken? #t)
(error-of (tap! 'b))
(test-equal "nor from a tick that fails" 1 (keys-in-level))
(set! broken? #f)
(restart!)
(tap! 'z)
(test-equal "and it can undo" '(0 0) (list (length (entities)) (keys-in-level)))
(undefine! 'builder)
(test-end)

(test-begin "load-level!")
(define second (write-file "second.scm" head '(entity héro key) '(entity other key)))
(apply open! lines)
(set! starts 0)
(define first-hero (named 'héro))
(define-system leave () (when (= (current-tick) 3) (load-level! second)))
(step! 3)
(test-equal "replaces the entities; time and other resources go on" '(3 2 3 #f 0.0 1)
  (list (current-tick) (length (entities)) (resource-ref score 'lives) (alive? first-hero)
        (field-ref (named 'héro) position 'y) starts))
(test-equal "and start runs again" 2 (begin (step! 2) starts))
(persisting (move! 'other 4))
(save-level!)
(test-match "edits go to the current level" "other key \\(position #:x 4\\)"
  (read-file second))
(test-equal "which rewinds" (list first-hero #t)
  (begin (seek! 2) (list (named 'héro) (persistable? (named 'door)))))
(test-end)

(define-component boulder)
(restart! (write-file "cave.scm" head '(entity rock boulder)))
(test-equal "a bare name follows its component into a template, and back" '(7.0 #t)
  (let ((y (begin (undefine! 'boulder)
                  (evaluate (define-template boulder (position #:y 7)))
                  (restart!)
                  (y-of 'rock))))
    (undefine! 'boulder)
    (evaluate (define-component boulder))
    (restart!)
    (list y (has? (named 'rock) boulder))))

(test-end)
