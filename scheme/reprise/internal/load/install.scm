;;; Putting a compiled file into effect, or as much of one as a save evaluates.  This is
;;; done by the game's thread, in a transaction.

(define-module (reprise internal load install)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal load compile)
  #:use-module (reprise internal load forms)
  #:use-module (reprise internal load project)
  #:use-module (reprise internal load refilling)
  #:use-module (reprise internal load variables)
  #:use-module (reprise internal objects paths)
  #:use-module (reprise internal tracking closures)
  #:use-module (srfi srfi-1)
  #:export (loaded-files
            names-in
            form-names
            install-file!
            forget-file!))

(define (loaded-files)
  (map car (project-loaded project)))

(define (names-in file)
  "Return the names of the definitions that FILE made."
  (or (assoc-ref (project-loaded project) file) '()))

(define (form-names form)
  (map definition-name (form-definitions form)))

(define (note-file! file names listing)
  "Note that FILE has defined NAMES, and has LISTING.  With #f for both, forget it."
  (let* ((old (project-loaded project))
         (entry (and names (cons file names))))
    (on-rollback (lambda () (set-project-loaded! project old)))
    (on-rollback (listings-restorer))
    (set-project-loaded!
     project
     (filter identity
             (if (assoc file old)
                 (map (lambda (other) (if (equal? (car other) file) entry other)) old)
                 (append old (list entry)))))
    (set-listing! file listing)))

(define (forget-file! file)
  (note-file! file #f #f))

(define (run-among forms unit refill?)
  "Run UNIT, which has some of FORMS, and keep the definitions of the others.  Return the
module that it ends in."
  (define rest forms)
  (define (keep-until! next)
    (match rest
      (() #t)
      ((form . more)
       (set! rest more)
       (unless (eq? form next)
         (for-each keep! (form-names form))
         (keep-until! next)))))
  (define (refiller form)
    (match (defined-keys form)
      (((? refill? (= ref-variable variable)))
       (let ((old (variable-ref variable)))
         (lambda () (refill! variable old))))
      (_ (const #t))))
  (define (start! form)
    (keep-until! form)
    (let ((definitions-since (watch-definitions))
          (owners-since (watch-owners))
          (refill! (refiller form)))
      (lambda ()
        (set-form-definitions! form (definitions-since))
        (set-form-owners! form (owners-since))
        (refill!))))
  (let ((module (call-untimed
                 (lambda ()
                   (call-limited (* 4 (time-limit))
                                 (lambda () (car (run-unit unit #:on-form start!)))
                                 raise-fault)))))
    (keep-until! #f)
    module))

(define* (install-file! listing unit #:optional (refill? (const #f)))
  "Make LISTING that of its file, by running UNIT, which has those of its forms that are not
kept.  REFILL? is true of the keys of the variables that keep their containers.  Return the
module that UNIT ends in."
  (let* ((file (listing-file listing))
         (module #f)
         (names (call-replacing
                 (names-in file)
                 (lambda ()
                   (set! module (run-among (listing-forms listing) unit refill?))))))
    (note-file! file names listing)
    (forget-code-index!)
    module))
