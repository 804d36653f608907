;;; Fonts: `define-font', the default font, and those that a pack has brought.

(define-module (reprise internal draw fonts)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base folders)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal load assets)
  #:use-module (srfi srfi-1)
  #:export (define-font
            call-with-fonts
            packed-fonts-folder
            packed-fonts-list))

(define-record-type <font>
  (make-font asset size fallbacks)
  font?
  (asset font-asset)
  (size font-size)                      ;or #f
  (fallbacks font-fallbacks))           ;names

(define default-size 16)

(define* (font file #:key size (smooth? #t) ligatures? (fallback '()))
  (check-option (or (not size) (and (exact-integer? size) (<= 1 size 400)))
                #:size "a whole number of pixels up to 400" size)
  (check-option (or (symbol? fallback) (and (list? fallback) (every symbol? fallback)))
                #:fallback "a font, or a list of fonts" fallback)
  (let ((pixel-size (and (not smooth?) (or size default-size))))
    (make-font (asset (list 'font file pixel-size (->bool ligatures?))
                      (lambda ()
                        (%open-font (and file (require-file "font" file))
                                    pixel-size ligatures?))
                      (lambda (opened) (%close-font (car opened))))
               size
               (if (symbol? fallback) (list fallback) (list-copy fallback)))))

(define-syntax define-font
  (lambda (form)
    "(define-font name [doc] file [#:size 16] [#:smooth? #t] [#:fallback fonts]
  [#:ligatures? #f])"
    #((patterns (name file . options)))
    (asset-form form 'font '(#:size #:smooth? #:fallback #:ligatures?) #'font)))

(define default-font (font #f))

(define (font-named name)
  (definition-value (require-definition name 'font)))

(define (opened font)
  (asset-value (font-asset font)))

(define (fonts-named name)
  "Return a list of the size of the font NAME, that font, and its fallbacks; or #f."
  (let ((font (if name (font-named name) default-font)))
    (match (or (opened font) (opened default-font))
      (#f #f)
      ((handle . own-size)
       (cons* (or (font-size font) own-size default-size) handle
              (filter-map (lambda (name) (and=> (opened (font-named name)) car))
                          (font-fallbacks font)))))))

(define-helper (call-with-fonts name size proceed)
  "Call PROCEED on a list of the open font NAME and its fallbacks, and on the SIZE to use.
If no font can be opened, return #f."
  (match (fonts-named name)
    (#f #f)
    ((own-size . fonts) (proceed fonts (or size own-size)))))

;;; A pack has fonts from the machine that packed it.  Their list is of (FILE INDEX), with
;;; the default font first.

(define packed-fonts-folder "engine/fonts")
(define packed-fonts-list "list.scm")

(when pack-folder
  (let* ((folder (in-vicinity pack-folder packed-fonts-folder))
         (listing (in-vicinity folder packed-fonts-list)))
    (when (file-exists? listing)
      (for-each (match-lambda
                  ((file index) (%add-packed-font! (in-vicinity folder file) index)))
                (call-with-input-file listing read #:encoding "UTF-8")))))
