;;; Reading and compiling the user's Scheme.  Any thread may do this; what comes
;;; out is run by the game's.

(define-module (reprise internal load compile)
  #:use-module (ice-9 binary-ports)
  #:use-module (ice-9 match)
  #:use-module (ice-9 rdelim)
  #:use-module (ice-9 receive)
  #:use-module (ice-9 threads)
  #:use-module (language tree-il)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base moves)
  #:use-module (reprise internal base parsing)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions references)
  #:use-module (reprise internal load cache)
  #:use-module (reprise internal load forms)
  #:use-module (reprise internal load module-refs)
  #:use-module (reprise internal load operand-order)
  #:use-module (reprise internal load outlines)
  #:use-module ((reprise internal load passes) #:select (run-passes))
  #:use-module (reprise internal load versions)
  #:use-module (reprise internal load watch-sites)
  #:use-module (reprise internal records overrides)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:autoload (system base compile) (compile)
  #:use-module (system vm loader)
  #:export (call-with-source-file
            skip-blanks
            read-form
            read-source
            read-source-file
            declared-module
            own-module
            file-module-name
            imports
            heading?
            bindings-restorer
            import-for
            expand-form
            expand-only
            compiling-at-baseline?
            compile-at-baseline
            compile-simplified
            compile-forms
            compile-expanded
            unit-forms
            unit-defines?
            run-unit
            unit-restorer))

(define (open-source bytes name)
  "Return a port that reads BYTES, which are those of the file NAME, as UTF-8."
  (define (has? char)
    (let search ((at 0))
      (and (< at (bytevector-length bytes))
           (or (= (bytevector-u8-ref bytes at) (char->integer char)) (search (+ at 1))))))
  (when (and (not (has? #\newline)) (has? #\return)) ;where Guile's comments never end
    (fail-at (make-place name 1 0) "its lines end in CR alone; save it with LF or CR LF"))
  (receive (plain _) (plain-line-ends bytes)
    (let ((port (open-bytevector-input-port plain)))
      (set-port-filename! port name)
      (set-port-encoding! port "UTF-8")
      (set-port-conversion-strategy! port 'error)
      port)))

(define (call-with-source-file file proceed)
  "Call PROCEED on a port that reads FILE as UTF-8, under its absolute name."
  (let ((bytes (explaining (simple-format #f "read ~a" file)
                           (lambda ()
                             (when (file-is-directory? file)
                               (fail "cannot read ~a: it is a folder" file))
                             (call-with-input-file file get-bytevector-all #:binary #t)))))
    (proceed (open-source (if (eof-object? bytes) #vu8() bytes) (canonicalize-path file)))))

(define (skip-blanks port)
  "Return the next character of PORT that is no blank or comment, without reading it."
  (match (peek-char port)
    ((? eof-object? end) end)
    ((? char-whitespace?) (read-char port) (skip-blanks port))
    (#\; (read-delimited "\r\n" port) (skip-blanks port))
    (first first)))

(define (read-form port)
  "Read a form from PORT, as syntax."
  (define (here)
    (make-place (port-filename port) (+ (port-line port) 1) 0))
  (define (read-located)
    (skip-blanks port)
    (let ((start (here)))
      (catch 'read-error
        (lambda () (read-syntax port))
        (lambda error
          (if (string-contains (third error) "end of input")
              (fail-at start "this form is never closed")
              (apply throw error))))))
  (catch 'decoding-error read-located
    (lambda _ (fail-at (here) "this is not UTF-8 text; save the file as UTF-8"))))

(define (read-forms port)
  (unfold eof-object? identity (lambda (_) (read-form port)) (read-form port)))

(define (read-source-file file)
  (call-with-source-file file read-forms))

(define (read-source bytes name)
  "Return the forms in BYTES, which are those of the file NAME."
  (read-forms (open-source bytes name)))

(define (declared-module forms)
  "Return the name of the module that FORMS define, or #f."
  (any (lambda (form)
         (match (syntax->datum form)
           (('define-module (? list? name) . _) name)
           (_ #f)))
       forms))

(define (own-module forms module)
  "Return the module that FORMS define, or else MODULE, in which they start."
  (match (declared-module forms)
    (#f module)
    (name (resolve-module name #f))))

(define (file-module-name file)
  "Return the name of the module that FILE starts by defining, or #f.  The rest of it
may be broken."
  (false-if-exception
   (declared-module (list (call-with-source-file file read-form)))))

(define (imports form)
  "Return the names of the modules that the top-level FORM uses."
  (define (name-of spec)
    (match spec
      (((? symbol?) ..1) (list spec))
      (((and name ((? symbol?) ..1)) . _) (list name))
      (_ '())))
  (match (syntax->datum form)
    (('use-modules specs ...) (append-map name-of specs))
    (('define-module _ options ...)
     (let loop ((options options))
       (match options
         ((#:use-module spec . rest) (append (name-of spec) (loop rest)))
         ((_ . rest) (loop rest))
         (() '()))))
    (_ '())))

(define (imports? form)
  (memq (syntax-keyword form) '(define-module use-modules)))

(define (heading? form)
  "Return true if FORM only says what a module imports or exports."
  (or (imports? form) (memq (syntax-keyword form) '(export re-export))))

(define-record-type <unit>
  (make-unit forms bytecode module defines? site-owners references file has-run? restorer)
  unit?
  (forms unit-forms)
  (bytecode unit-bytecode)              ;a list of pieces, to run in turn
  (module unit-module)                  ;that it starts in, or #f if each form has its own
  (defines? unit-defines?)              ;or assigns a top-level variable
  (site-owners unit-site-owners)        ;of watches
  (references unit-references)          ;of its helpers
  (file unit-file)                      ;that it is the whole of, or #f
  (has-run? unit-has-run? set-unit-has-run!)
  (restorer %unit-restorer))

(define (bindings-restorer module)
  "Note MODULE's names and macros, which compiling changes.  Return a procedure that
notes its other values too, and returns a thunk that puts everything back."
  (define (values-now keep?)
    (filter identity
            (module-map (lambda (name variable)
                          (and (variable-bound? variable)
                               (keep? (variable-ref variable))
                               (cons variable (variable-ref variable))))
                        module)))
  (let ((macros (values-now macro?))
        (variables (values-now (negate macro?)))
        (names (make-hash-table)))
    (module-for-each (lambda (name _) (hashq-set! names name #t)) module)
    (lambda ()
      ;; Play may have assigned a variable while the file was compiling.
      (let ((saved (append variables macros (values-now (negate macro?)))))
        (lambda ()
          (for-each (lambda (name) (module-remove! module name))
                    (remove (lambda (name) (hashq-ref names name))
                            (module-map (lambda (name _) name) module)))
          (for-each (match-lambda ((variable . value) (variable-set! variable value)))
                    saved))))))

(define (unit-restorer unit)
  "Return a thunk that takes back what compiling UNIT did, and running it after now."
  (let ((restore-bindings! ((%unit-restorer unit)))
        (restore-watches! (watches-restorer))
        (restore-listings! (listings-restorer)))
    (lambda ()
      (restore-bindings!)
      (when (unit-has-run? unit)
        (restore-watches!)
        (restore-listings!)))))

(define (defines? tree)
  (match tree
    (($ <seq> _ head tail) (or (defines? head) (defines? tail)))
    (_ (or (toplevel-define? tree) (toplevel-set? tree)))))

(define* (warn-of-unbound tree #:optional (gone '()))
  "Warn of each variable that TREE uses and nothing defines, or that is among those GONE,
and return true if there is any.  Guile's own warning has no place."
  (define known (make-hash-table))      ;the names that are defined, or warned of
  (define used '())
  (post-order (lambda (tree)
                (match tree
                  ((or ($ <toplevel-define> _ _ name)
                       ($ <call> _ ($ <module-ref> _ ('oop 'goops) 'toplevel-define!)
                          (($ <const> _ name) _)))
                   (hashq-set! known name #t))
                  ((or ($ <toplevel-ref> _ module name) ($ <toplevel-set> _ module name))
                   (unless (or (not module)
                               (and=> (module-variable (resolve-module module #f) name)
                                      (lambda (variable) (not (memq variable gone)))))
                     (set! used (acons name (source->place (tree-il-src tree)) used))))
                  (_ #t))
                tree)
              tree)
  (fold (match-lambda*
          (((name . place) warned?)
           (cond ((hashq-ref known name) warned?)
                 (else (hashq-set! known name #t)
                       (warn-at place #f "unbound variable `~a'" name)
                       #t))))
        #f (reverse used)))

;; Compiling one thing at a time leaves the game a processor.
(define compiler (make-recursive-mutex))
(define seconds-to-compile 20)

(define (compiling thunk)
  (call-untimed
   (lambda ()
     (with-mutex compiler
       ;; A declarative module would keep old helpers inlined in their callers.
       (parameterize ((user-modules-declarative? #f))
         (call-limited seconds-to-compile thunk raise-fault))))))

;; True while `compile-forms' expands a form.
(define compiling-at-baseline? (make-parameter #f))

(define (compile-simplified tree module)
  "Return bytecode for TREE, which has been through all passes."
  (compile tree #:from 'tree-il #:to 'bytecode #:env module
           #:optimization-level 0 #:warning-level 0))

(define (compile-at-baseline tree module)
  (let ((tree (run-passes (order-comparisons (keep-written-trees tree)) module)))
    (compile-simplified (keep-trees (simplify (keep-unsimplified-trees tree) module))
                        module)))

;; The code of a unit calls this between its forms.
(define %on-boundary (make-fluid #f))
(define (cross-boundary!) ((fluid-ref %on-boundary)))

(define boundary
  (make-call #f (make-module-ref #f '(reprise internal load compile) 'cross-boundary! #f)
             '()))

;; Guile's assembler takes time as the square of the number of constants that are alike, and
;; the forms of a file are full of those.
(define forms-in-a-piece 16)

(define (pieces tree)
  "Return trees that do in turn what TREE does, each with a few of its top-level forms."
  (define (flatten tree rest)
    (match tree
      (($ <seq> _ head tail) (flatten head (flatten tail rest)))
      (_ (cons tree rest))))
  (let loop ((forms (flatten tree '())) (count 0) (piece '()))
    (define (finished) (list->seq #f (reverse piece)))
    (cond ((null? forms) (list (finished)))
          ((= count forms-in-a-piece) (cons (finished) (loop forms 0 '())))
          (else (loop (cdr forms)
                      (if (eq? (car forms) boundary) count (+ count 1))
                      (cons (car forms) piece))))))

(define (file-of forms)
  (and (pair? forms) (and=> (source->place (syntax-source (car forms))) place-file)))

(define (compile-activity form)
  (make-activity #f (source->place (syntax-source form)) #:compiling? #t))

(define (import-for form import)
  "Call IMPORT on the name of each module that FORM uses."
  (with-activity (compile-activity form)
    (for-each import (imports form))))

(define (expand form import)
  "Expand FORM in the current module.  Return its tree, and its summary for `make-form'."
  (define (expand-once)
    (parameterize ((compiling-at-baseline? #t))
      (compiling (lambda () (macroexpand form 'c '(compile load eval))))))
  (let ((module (module-name (current-module))))
    (import-for form import)
    (let ((tree (with-activity (compile-activity form)
                  (use-redefinable-records! (current-module) (file-of (list form)))
                  (call-importing (current-module) import expand-once))))
      (cons tree (list module (module-name (current-module))
                       (tree->outline tree) (sites-in tree))))))

(define (expand-form syntax module import)
  "Expand SYNTAX in MODULE, and return its <form> and its tree.  IMPORT is as for
`compile-forms'."
  (match (save-module-excursion (lambda ()
                                  (set-current-module module)
                                  (expand syntax import)))
    ((tree . summary) (values (make-form syntax summary) tree))))

(define (expand-only syntax module import)
  "Return the tree of SYNTAX in MODULE, which is only to be shown: no macro that it defines
takes effect.  IMPORT is as for `compile-forms'."
  (define (expand-once)
    (parameterize ((compiling-at-baseline? #t))
      (compiling (lambda () (macroexpand syntax 'c '(load))))))
  (save-module-excursion (lambda ()
                           (set-current-module module)
                           (with-activity (compile-activity syntax)
                             (call-importing module import expand-once)))))

(define (join-trees trees)
  (match trees
    (() (make-void #f))
    ((first . rest)
     (list->seq #f (cons first (append-map (lambda (tree) (list boundary tree)) rest))))))

(define (compile-tree tree module)
  "Return, as plain data, what a unit needs of TREE."
  (list (map-in-order (lambda (piece)
                        (compiling (lambda () (compile-at-baseline piece module))))
                      (pieces tree))
        (defines? tree) (site-owners tree) (references-by-name tree)))

(define* (compile-forms forms module #:key (import (const #t)) warn? undoable?
                        (key-for (const #f)))
  "Compile FORMS, starting in MODULE, to a unit.  Call IMPORT on the name of each
module before a form uses it.  If WARN?, warn of unbound variables.
If UNDOABLE?, note the bindings of the module that FORMS are for, and put them
back on failure: macros take effect as they are compiled.  Once the forms that name the
module and its imports have taken effect, call KEY-FOR on those and on the rest, for a key
to the cache or #f."
  (define restorer
    (if undoable? (bindings-restorer (own-module forms module)) (const (const #t))))
  (define (expand-all forms)
    (map-in-order (lambda (form) (expand form import)) forms))
  (define (compile-body opening body key)
    (let* ((expansions (expand-all body))
           (tree (join-trees (map car (append opening expansions))))
           (warned? (and warn? (warn-of-unbound tree)))
           (compiled (compile-tree tree (current-module)))
           (product (list compiled (map cdr expansions) (referenced-modules tree)
                          (module-next-unique-id (current-module)))))
      (when (and key (not warned?))
        (cache-set! key product))
      product))
  (define (compile-all)
    (set-current-module module)
    (receive (heading body) (span imports? forms)
      (let* ((opening (expand-all heading))
             (key (key-for heading body)))
        (match (or (and=> key cache-ref) (compile-body opening body key))
          (((bytecode defines? site-owners references) summaries modules next-id)
           (import-missing modules import) ;as expanding does, if this is from the cache
           ;; The code holds syntax, whose marks the expander must not give out again.
           (when (< (module-next-unique-id (current-module)) next-id)
             (set-module-next-unique-id! (current-module) next-id))
           (make-unit (map make-form forms (append (map cdr opening) summaries))
                      bytecode module defines? site-owners references
                      (and undoable? (file-of forms)) #f restorer))))))
  (call-catching (lambda () (save-module-excursion compile-all))
                 (lambda (fault) ((restorer)) (raise-fault fault))))

(define (compile-expanded forms trees module gone)
  "Compile some FORMS of a file, which have the TREES, to a unit.  MODULE is the file's own.
Warn of unbound variables, among which count those that are GONE."
  (let ((tree (join-trees trees)))
    (warn-of-unbound tree gone)
    (match (compile-tree tree module)
      ((bytecode defines? site-owners references)
       (make-unit forms bytecode #f defines? site-owners references #f #f
                  (const (const #t)))))))

(define* (run-unit unit #:key on-form)
  "Run UNIT.  Return a list of the module that it ends in, and then its values.  If it is a
file's, ON-FORM is called on each form before that runs, and returns a thunk to call after."
  (define rest (unit-forms unit))
  (define finish! (const #t))
  (define (next-form!)
    (finish!)
    (match rest
      (() #t)
      ((form . more)
       (set! rest more)
       (unless (unit-module unit)
         (set-current-module (resolve-module (form-module form) #f)))
       (when on-form
         (set! finish! (on-form form))))))
  (define (run-piece piece)
    ((note-code! (load-thunk-from-memory piece))))
  (define (run pieces)
    (match pieces
      ((last) (run-piece last))
      ((next . rest) (run-piece next) (run rest))))
  (save-module-excursion
   (lambda ()
     (and=> (unit-module unit) set-current-module)
     (next-form!)
     (call-with-values (lambda ()
                         (with-fluids ((%on-boundary next-form!))
                           (run (unit-bytecode unit))))
       (lambda results
         (finish!)
         (set-unit-has-run! unit #t)
         (register-sites! (unit-site-owners unit) (unit-file unit))
         (note-references! (unit-references unit))
         (for-each note-values! (unit-forms unit))
         (for-each note-version! (unit-forms unit))
         (unless on-form
           (note-repl-forms! (unit-forms unit)))
         (cons (current-module) results))))))
