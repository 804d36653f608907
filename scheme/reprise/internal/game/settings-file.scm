;;; The file of the player's settings, and the window's following them.

(define-module (reprise internal game settings-file)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base datum-printer)
  #:use-module (reprise internal base datum-reader)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal draw window)
  #:use-module (reprise internal game progress)
  #:use-module (reprise internal input actions)
  #:use-module (reprise internal input player-settings)
  #:use-module (rnrs bytevectors)
  #:export (load-player-settings!))

(define name "player.settings")
(define version 1)
(define most-megabytes 1)

(define (node->setting node)
  (match (node-datum node)
    (((? symbol? key) value) (cons key value))
    (((and key ('action (? symbol?))) bindings)
     (with-exception-handler
         (lambda (error) (fail-at (node-place node) "~a" (reprise-error-text error)))
       (lambda () (check-bindings bindings) (cons key bindings))
       #:unwind? #t #:unwind-for-type 'reprise-error))
    (other (fail-at (node-place node) "expected (NAME VALUE), not ~s" other))))

(define (read-settings file)
  (define (refuse . message) (apply fail-at (make-place file 1 0) message))
  (let ((nodes (read-nodes (read-bytes file most-megabytes) file 0)))
    (match (map node-datum nodes)
      ((('reprise-settings (? exact-integer? number)) . _)
       (when (> number version)
         (refuse "these settings are of format ~a, from a newer version of the game"
                 number))
       (%plain (map node->setting (cdr nodes))))
      (_ (refuse "settings start with (reprise-settings 1)")))))

(define (settings->bytes settings)
  (define setting->text
    (match-lambda
      ((key . value)
       (check-readable value (simple-format #f "the setting `~a'" key))
       (string-append (datum->text (list key value)) "\n"))))
  (let ((bytes (string->utf8 (apply string-append
                                    (simple-format #f "(reprise-settings ~a)\n" version)
                                    (map setting->text settings)))))
    (when (> (bytevector-length bytes) (ash most-megabytes 20))
      (fail "the player's settings would be larger than ~a MB" most-megabytes))
    bytes))

(define (save!)
  (and=> (player-file name #:write? #t)
         (lambda (file)
           (let ((bytes (settings->bytes (own-settings))))
             (when (and (file-exists? file) (not (false-if-exception (read-settings file))))
               (warn-user "the settings that could not be loaded are now in ~a"
                          (set-aside! file "unread")))
             (replace-file! file bytes)))))

(define shown #f)                       ;the setting that the window last followed

(define (follow-full-screen!)
  (let ((setting (assq 'full-screen? (own-settings))))
    (when (and setting (not (equal? setting shown)))
      (set! shown setting)
      (set-full-screen! (cdr setting)))))

(add-hook! settings-hook (lambda () (follow-full-screen!) (call-untimed save!)))

(define (load-player-settings!)
  "Read the settings of the game whose progress is being kept."
  (match (player-file name)
    ((and (? string?) (? file-exists? file))
     (catch 'reprise-error
       (lambda () (set-own-settings! (read-settings file)))
       (lambda (_ message) (warn-user "~a; the settings are not loaded" message)))
     (follow-full-screen!))
    (_ #t)))
