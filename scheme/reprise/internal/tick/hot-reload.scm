;;; Reloading the game's files when they are saved.
;;;
;;; A thread looks at each file by name, ten times a second, so it sees a save
;;; however the editor makes it.  A file is read once it has stopped changing.

(define-module (reprise internal tick hot-reload)
  #:use-module (ice-9 match)
  #:use-module (ice-9 threads)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base threads)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal load assets)
  #:use-module (reprise internal load loader)
  #:use-module (reprise internal load project)
  #:use-module (reprise internal tick controls)
  #:use-module (srfi srfi-1)
  #:export (start-watching!
            reload-fault))

(define (reload-fault)
  (project-reload-fault project))

(define (try thunk)
  "Call THUNK, and return true, or report its fault and return #f."
  (call-catching (lambda () (thunk) #t)
                 (lambda (fault)
                   (set-project-reload-fault! project fault)
                   (tell-user (fault->string fault))
                   #f)))

(define (reload-code saved)
  "Load the files SAVED together with those that failed before, which may have been
waiting for them: a definition can move from one file to another.  One that is still
broken must not hold the others back."
  (define (reload files)
    (try (lambda ()
           (when (reload-files files)
             (call-on-game-thread code-changed!)))))
  (let ((waiting (lset-difference equal? (failed-files) saved)))
    (or (and (pair? waiting) (reload (append waiting saved)))
        (null? saved)
        (reload saved))))

(define (watch)
  (define seen (make-hash-table))       ;file → its signature at the last look
  (define handled (make-hash-table))    ;level's file → the signature last read
  (define broken '())                   ;levels
  (define (saved? file known)
    (let ((signature (file-signature file))
          (last (hash-ref seen file)))
      (hash-set! seen file signature)
      (and signature (equal? signature last) (not (equal? signature known)))))
  (define (level-saved? file)
    (and (saved? file (hash-ref handled file))
         (hash-set! handled file (hash-ref seen file))))
  (define (reload-level level)
    (try (lambda ()
           (call-on-game-thread
            (lambda ()
              (let ((before (level-entries level)))
                (reload-level! level)
                (unless (equal? before (level-entries level))
                  (code-changed!))))))))
  (define (saved-among signatures)
    (filter-map (match-lambda ((file . known) (and (saved? file known) file))) signatures))
  (while #t
    (usleep 100000)
    (match (saved-among (asset-signatures))
      (() #t)
      (files (try (lambda () (call-on-game-thread (lambda () (reload-assets! files)))))))
    (let* ((sources (saved-among (source-signatures)))
           (levels (filter (lambda (level) (and=> (level-file level) level-saved?))
                           (open-levels))))
      (when (any level-saved? (filter identity (unopened-files)))
        (try (lambda () (call-on-game-thread code-changed!))))
      (when (or (pair? sources) (pair? levels))
        (set-project-reload-fault! project #f)
        ;; Code first: a level may be waiting for a component.
        (reload-code sources)
        (set! broken (remove reload-level (lset-union eq? levels broken)))
        (false-if-exception (force-output (current-error-port)))))))

(define (start-watching!)
  (start-thread
   (lambda ()
     (let ((port (dup->outport 2)))     ;a port belongs to one thread
       (set-port-encoding! port "UTF-8")
       (parameterize ((current-error-port port)
                      (current-warning-port port))
         (watch))))))
