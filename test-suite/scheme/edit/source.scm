;;; Revising definitions, and saving them to their files.

(use-modules (ice-9 string-fun) (reprise) (reprise inspect) (reprise internal load loader)
             (reprise source) ((reprise space) #:select (position)) (srfi srfi-64)
             (support harness) (support process))

(test-begin "source")

(define original "\
;;; A game, née « jeu ».
(define-module (revised) #:use-module (reprise))
(define size 4)
(define-component armour   ; « très » thick
  (plates i32 2)           ; at first
  (weight f64 (* 2 size))
  (kind symbol))
(define-component label (text value \"é\"))
(define-resource purse (coins i32))
(define (heavy) (armour #:weight 90))
(define-template guard
  ;; Stands about.
  (armour #:plates 3   #:weight size) ; so many
  label)
(define-template captain guard)
(define-template giant (heavy))
(define-syntax-rule (define-tag name) (define-component name))
(define-tag asleep)
(define-system earn ((p purse))
  (set! p.coins (+ p.coins 1)))
")

(define file (in-scratch "revised.scm"))
(define (put! text)
  (call-with-output-file file (lambda (port) (display text port)) #:encoding "UTF-8"))
(define (reload!) (load-file file (current-module)))
(define (open! text) (put! "(define-module (revised))") (reload!) (put! text) (reload!))
(define the definition-named)
(define (changed text . changes)
  (if (null? changes)
      text
      (apply changed (string-replace-substring text (car changes) (cadr changes))
             (cddr changes))))
(define (saved . names)
  (for-each (compose save-definition! the) names)
  (read-file file))
(define (plates! template count)
  (revise-template! (the template) (the 'armour) 'plates count))
(define (plates entity) (field-ref entity (the 'armour) 'plates))
(define-syntax-rule (test-saved name (definition change ...) body ...)
  (test-equal name (changed original change ...)
              (begin (open! original) body ... (saved 'definition))))

(open! original)
(define sentry (spawn! 'captain))
(plates! 'guard 5)
(test-equal "a change is live at once, and not yet in the file" (list 5 #t original)
  (list (plates sentry) (definition-unsaved? (the 'guard)) (read-file file)))
(revert-definition! (the 'guard))
(test-equal "reverting takes it back" '(3 #f)
  (list (plates sentry) (definition-unsaved? (the 'guard))))
(despawn! sentry)

(test-saved "saving changes only the value" (guard "#:plates 3" "#:plates 12")
  (plates! 'guard 12))
(test-assert "which is then saved" (not (definition-unsaved? (the 'guard))))
(test-saved "a field joins its part, quoted" (guard "size) ;" "size #:kind 'iron) ;")
  (revise-template! (the 'guard) (the 'armour) 'kind 'iron))
(test-saved "a bare component becomes a part, and data stay data"
    (guard "  label)" "  (label #:text '(exit \"ü\")))")
  (revise-template! (the 'guard) (the 'label) 'text '(exit "ü")))
(test-saved "an inherited value is overridden"
    (captain "captain guard" "captain guard (armour #:plates 7)")
  (plates! 'captain 7))
(test-saved "a default is replaced or added"
    (armour "i32 2" "i32 9" "(kind symbol" "(kind symbol 'tin")
  (revise-field! (the 'armour) 'plates 'default 9)
  (revise-field! (the 'armour) 'kind 'default 'tin))
(test-saved "a field is added in the layout of the others"
    (armour "(kind symbol)" "(kind symbol)\n  (dents i32)")
  (add-field! (the 'armour) 'dents 'i32))
(test-saved "a field is removed" (armour "\n  (kind symbol)" "")
  (remove-field! (the 'armour) 'kind))
(test-saved "a resource's type changes" (purse "coins i32" "coins f64")
  (revise-field! (the 'purse) 'coins 'type 'f64))
(test-saved "a field renamed twice remembers its saved name"
    (armour "(kind symbol" "(sort symbol #:was kind")
  (set! sentry (spawn! ((the 'armour) #:kind 'gold)))
  (revise-field! (the 'armour) 'kind 'name 'metal)
  (revise-field! (the 'armour) 'metal 'name 'sort))
(test-equal "and keeps its values" 'gold (field-ref sentry (the 'armour) 'sort))
(despawn! sentry)
(test-saved "a new field has no former name" (purse "(coins i32)" "(coins i32) (gems i32)")
  (add-field! (the 'purse) 'jewels 'i32)
  (revise-field! (the 'purse) 'jewels 'name 'gems))

(define (earning text) (revise-definition! (the 'earn) text))
(define earn (begin (open! original) (definition-source (the 'earn))))
(test-saved "a system's text is replaced" (earn "p.coins 1" "p.coins 10")
  (earning (changed earn "p.coins 1" "p.coins 10")))
(test-equal "and runs" 10 (begin (restart!) (step!) (resource-ref (the 'purse) 'coins)))

(define (windows text) (string-append "\ufeff" (changed text "\n" "\r\n")))
(define (file-bytes)
  (call-with-input-file file (@ (ice-9 binary-ports) get-bytevector-all) #:binary #t))
(open! (windows original))
(add-field! (the 'armour) 'dents 'i32)
(plates! 'guard 8)
(saved 'armour 'guard)
(test-equal "a file from Windows stays one, through two saves"
  ((@ (rnrs bytevectors) string->utf8)
   (windows (changed original "(kind symbol)" "(kind symbol)\n  (dents i32)" "#:plates 3"
                     "#:plates 8")))
  (file-bytes))

;;; Declining.

(open! original)
(test-refused "a variable's value is declined"
  "template `guard': `weight' is computed, by size"
  (revise-template! (the 'guard) (the 'armour) 'weight 1))
(test-refused "and a procedure's part" "computed, by \\(heavy\\)"
  (revise-template! (the 'giant) (the 'armour) 'weight 1))
(test-refused "and a computed default" "computed, by \\(\\* 2 size\\)"
  (revise-field! (the 'armour) 'weight 'default 1))
(test-refused "and the wrong type" "plates" (plates! 'guard "many"))
(test-refused "and a name that is taken" "given twice"
  (add-field! (the 'armour) 'kind 'i32))
(test-refused "and what a macro made" "made by a macro"
  (add-field! (the 'asleep) 'depth 'f64))
(test-refused "and a stock component" "belongs to the engine" (add-field! position 'z 'f64))
(test-refused "a mistake has its line in the file" "revised.scm:20: .*no field `gold'"
  (earning (changed earn "p.coins 1" "p.gold 1")))
(test-refused "so has an open parenthesis" "revised.scm:19: .*never closed"
  (earning "(define-system earn ("))
(test-refused "another name is refused" "the one form"
  (earning (changed earn "earn" "spend")))
(test-refused "and a second form" "the one form" (earning (string-append earn " (exit)")))
(test-refused "and no form" "the one form" (earning ""))
(test-equal "none of which changed anything" (list earn '())
  (list (identity (definition-source (the 'earn)))
        (filter definition-unsaved? (definitions 'component 'template 'system))))

(plates! 'guard 6)
(put! (string-append ";; One more line.\n" original))
(test-refused "a file that has changed is not overwritten" "has changed since"
  (saved 'guard))
(reload!)
(test-equal "the change outlasts its reloading, and can then be saved"
  (list 6 (string-append ";; One more line.\n"
                         (changed original "#:plates 3" "#:plates 6")))
  (let ((live (template-ref (the 'guard) (the 'armour) 'plates)))
    (list live (saved 'guard))))

(plates! 'guard 7)
(put! (changed original "#:plates 3" "#:plates 1"))
(test-match "a form changed in the file wins, and the draft is printed" "#:plates 7"
  (call-with-output-string (lambda (port) (with-error-to-port port reload!))))
(test-equal "and is gone" '(1 #f)
  (list (template-ref (the 'guard) (the 'armour) 'plates)
        (definition-unsaved? (the 'guard))))

(plates! 'guard 7)
(eval '(define-template guard armour) (resolve-module '(revised)))
(test-refused "what the REPL has defined is declined" "at the REPL" (plates! 'guard 2))

;;; The editor.

(define editor
  (write-file "editor" "#!/bin/sh"
              "printf '%s\\n' \"$@\" > \"$0.new\" && mv \"$0.new\" \"$0.log\""))
(chmod editor #o755)
(setenv "VISUAL" (string-append editor " $HOME"))
(open-in-editor (the 'earn))
(test-equal "the editor gets the line and the file, and no shell sees them"
  (string-append "$HOME\n+19\n" (canonicalize-path file) "\n")
  (let ((log (string-append editor ".log")))
    (eventually "the editor" (lambda () (file-exists? log)))
    (read-file log)))
(setenv "VISUAL" (in-scratch "absent"))
(test-refused "a missing one is named" "no program .*absent" (open-in-editor (the 'earn)))

(test-end)
