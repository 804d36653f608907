;;; The comma commands that stage definitions, and bring earlier ones back.

(define-module (reprise internal repl staging-commands)
  #:use-module (ice-9 match)
  #:use-module (ice-9 pretty-print)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal debug futures)
  #:use-module (reprise internal debug staging)
  #:use-module (reprise internal load compile)
  #:use-module (reprise internal load versions)
  #:use-module (reprise internal repl commands)
  #:use-module (reprise internal repl relocate)
  #:export (staging-commands))

(define (print-names title names)
  (simple-format #t "~a: ~a.~%" title
                 (if (null? names)
                     "nothing"
                     (string-join (map symbol->string names) ", "))))

(define (print-staged)
  (print-names "Staged" (staged-names)))

(define (print-comparison comparison)
  (print-staged)
  (print-lines (comparison-lines comparison)))

(define (stage module arguments)
  (define (stage-all! forms module)
    (print-comparison (car (last-pair (map-in-order (lambda (form) (stage! form module))
                                                    forms)))))
  (call-on-game-thread
   (lambda ()
     (match arguments
       (() (if (null? (staged-names)) (print-staged) (print-comparison (compare-staged!))))
       (((? exact-integer? ticks)) (print-comparison (compare-staged! ticks)))
       ;; From an editor: the text of a definition, and the file that it is in.
       (((? string? text) (? string? file))
        (let ((module (or (and=> (file-module-name file)
                                 (lambda (name) (resolve-module name #f #:ensure #f)))
                          module)))
          (stage-all! (list (relocate (call-with-input-string text
                                        (lambda (port)
                                          (set-port-filename! port "<editor>")
                                          (read-form port)))
                                      module))
                      module)))
       (forms (stage-all! (map (lambda (form) (datum->syntax #f form)) forms) module)))))
  '())

(define (known-versions name)
  (match (versions-of name)
    (() (fail "nothing has defined `~a'" name))
    (versions versions)))

(define (print-version version number)
  (simple-format #t "~a. at ~a~a~%" number (version-clock version)
                 (if (= number 0) ", the present one" ""))
  (pretty-print (syntax->datum (version-syntax version)) #:per-line-prefix "   "))

(define (revert name number)
  (let ((versions (known-versions name)))
    (unless (< -1 number (length versions))
      (fail "`~a' has no version ~a" name number))
    (bring-back! (list-ref versions number))
    (print-version (car (versions-of name)) 0)))

(define staging-commands
  `((stage ",stage [DEFINITION]" "Hold DEFINITION back, and compare the game's futures."
           ,stage)
    ,(game-command 'commit ",commit" "Make the staged definitions live, together."
                   (match-lambda
                     (() (let ((names (staged-names)))
                           (commit-staged!)
                           (print-names "Committed" names)))
                     (_ #f)))
    ,(game-command 'drop ",drop [NAME]" "Drop a staged definition, or all."
                   (match-lambda
                     ((and names (or () ((? symbol?))))
                      (apply drop-staged! names)
                      (print-staged))
                     (_ #f)))
    ,(game-command 'versions ",versions NAME" "List the forms that have defined NAME."
                   (match-lambda
                     (((? symbol? (= known-versions versions)))
                      (for-each print-version versions (iota (length versions))))
                     (_ #f)))
    ,(game-command 'revert ",revert NAME [N]"
                   "Bring back the last version of NAME, or the Nth."
                   (match-lambda
                     (((? symbol? name)) (revert name 1))
                     (((? symbol? name) (? exact-integer? number)) (revert name number))
                     (_ #f)))))
