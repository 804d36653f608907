;;; Assets: what is made from files, such as images and sounds.  One is loaded when
;;; it is first used, and again after one of its files has changed.  They are not in
;;; the world, which knows them by name.

(define-module (reprise internal load assets)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal load project)
  #:use-module (srfi srfi-1)
  #:export (asset
            asset-value
            note-file!
            require-file
            warn-once
            warn-if-fails
            asset-signatures
            asset-file?
            asset-hook
            release-asset!
            reload-assets!
            asset-file
            named-files
            asset-form))

(define-record-type <asset>
  (make-asset load free files value)
  asset?
  (load asset-load)
  (free asset-free)
  (files asset-files set-asset-files!)  ;#f until it has been tried
  (value %asset-value set-asset-value!))

(define assets (make-hash-table))       ;by key

(define* (asset key load #:optional (free (const #t)))
  "Return the asset that the datum KEY describes.  The thunk LOAD makes its value,
calling `note-file!' before it reads a file, and FREE releases that value."
  (or (hash-ref assets key)
      (hash-set! assets key (make-asset load free #f #f))))

(define (asset-signatures)
  (project-asset-signatures project))

(define (asset-file? file)
  "Return true if a definition names FILE, or an asset has been read from it."
  (and (file-exists? file)
       (member (canonicalize-path file)
               (map canonicalize-path
                    (filter file-exists? (append (map cdr (project-asset-names project))
                                                 (map car (asset-signatures))))))))

(define %loading (make-fluid #f))

(define (note-file! file)
  "Note that the asset being loaded, if any, depends on FILE, which need not exist."
  (and=> (fluid-ref %loading)
         (lambda (asset)
           (set-asset-files! asset (cons file (asset-files asset)))
           (unless (assoc file (asset-signatures))
             (set-project-asset-signatures!
              project (acons file (file-signature file) (asset-signatures)))))))

(define largest-file (ash 2 30))

(define (require-file kind file)
  "Note FILE and return it, if there is anything in it to read a KIND of thing from."
  (note-file! file)
  (match (stat file #f)
    (#f (fail "there is no ~a ~a" kind file))
    (status (unless (eq? (stat:type status) 'regular)
              (fail "cannot read the ~a ~a: it is not a file" kind file))
            (unless (< 0 (stat:size status) largest-file)
              (fail "cannot read the ~a ~a: it is ~a" kind file
                    (if (zero? (stat:size status)) "empty" "2 GB or more")))
            file)))

(define warned (make-hash-table))

(define (warn-once template . arguments)
  "Warn the user, unless just that has been said since an asset last changed."
  (let ((key (cons template arguments)))
    (unless (hash-ref warned key)
      (hash-set! warned key #t)
      (apply warn-user template arguments))))

(define (warn-if-fails thunk otherwise)
  "Return the value of THUNK.  If it fails, say why, once, and return that of OTHERWISE."
  (with-exception-handler (lambda (error)
                            (warn-once "~a" (reprise-error-text error))
                            (otherwise))
    thunk
    #:unwind? #t #:unwind-for-type 'reprise-error))

(define (load! asset)
  (set-asset-files! asset '())
  (set-asset-value! asset (with-fluids ((%loading asset))
                            (warn-if-fails (asset-load asset) (const #f)))))

(define (asset-value asset)
  "Return the value of ASSET, or #f if it cannot be loaded, which is reported once.  The
value lasts until it is released.  An asset that is loading depends on it."
  (unless (asset-files asset)
    (call-untimed (lambda () (call-with-blocked-asyncs (lambda () (load! asset))))))
  (when (fluid-ref %loading)
    (for-each note-file! (asset-files asset)))
  (%asset-value asset))

;; Run on the files that have changed, when their assets have been released.  Each listener
;; looks after its own kind of asset.
(define asset-hook (make-hook 1))

(define (release-asset! asset)
  "Let go of the value of ASSET.  It is loaded again if it is wanted."
  (and=> (%asset-value asset) (asset-free asset))
  (set-asset-value! asset #f)
  (set-asset-files! asset #f))

(define (reload-assets! files)
  "Let go of what was made from FILES, so that they are read again."
  (define (changed? file) (member file files))
  (hash-for-each (lambda (_ asset)
                   (when (any changed? (or (asset-files asset) '()))
                     (release-asset! asset)))
                 assets)
  (set-project-asset-signatures! project (remove (compose changed? car) (asset-signatures)))
  (hash-clear! warned)
  (run-hook asset-hook files))

;;; Definitions.

(define (named-files)
  (project-asset-names project))

(define (asset-file name)
  "Return the absolute name of the file that the definition under way calls NAME."
  (unless (string? name)
    (fail "expected the name of a file, but got ~s" name))
  (let ((file (file-beside (activity-place (current-activity)) name)))
    (set-project-asset-names! project (lset-adjoin equal? (named-files) (cons name file)))
    file))

(define (asset-form form kind keywords make)
  "Return code for FORM, which is (_ NAME [DOC] FILE OPTION ...), that defines a KIND
whose value MAKE returns for the file and the options, which are among KEYWORDS.  The
variable holds the name itself, so that fields can keep it."
  (syntax-case form ()
    ((_ name item item* ...)
     (identifier? #'name)
     (receive (documentation items)
         (syntax-case #'(item item* ...) ()
           ((_ next . _) (not (keyword? (syntax->datum #'next)))
            (split-documentation #'(item item* ...)))
           (_ (values #f #'(item item* ...))))
       (receive (_ options) (only-options form (cdr items) keywords)
         #`(define name
             (begin
               (install! '#,(datum->syntax form kind) 'name
                         '#,(datum->syntax form (syntax-source form))
                         #,documentation
                         (lambda ()
                           (#,make (asset-file #,(car items))
                                   #,@(option-arguments options))))
               'name)))))
    (_ (syntax-violation #f "expected a name and a file" form))))
