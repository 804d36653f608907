;;; The procedures of Guile's that the user's code cannot simply call, if ticks are to be
;;; undone and replayed: those that change an object, and those that need a substitute.

(define-module (reprise internal tracking mutators)
  #:use-module (ice-9 match)
  #:use-module (srfi srfi-26)
  #:export (known-procedures
            deep-barriers))

;; Each row has a treatment, and the names that get it.  A treatment is one of:
;;
;;   ((BARRIER OPERAND ...) ...)   calls to make first, to procedures of barriers.scm, with
;;                                 the site before the operands.  An operand is the position
;;                                 of an argument, `all' for a list of them, or a quotation.
;;   (@ MODULE NAME)               a substitute
;;
;; Any other procedure whose name ends in `!' has `deep-barriers', which are right for
;; whatever changes only its arguments, but slow.

(define deep-barriers '((touch-deep! all)))

(define (substitutes module . names)
  (map (lambda (name) `((@ (reprise internal ,@module) ,name) ,name)) names))

(define (element-setters . widths-and-names)
  (map (match-lambda
         ((width . names) `(((%touch-elements! 0 1 '1 ',width)) ,@names)))
       widths-and-names))

(define (byte-setters . widths-and-names)
  (map (match-lambda
         ((width . names) `(((%touch-elements! 0 1 ',width '1)) ,@names)))
       widths-and-names))

(define table
  `(((guile)
     (((%touch! 0))
      set-car! set-cdr! struct-set! struct-set!/unboxed vector-fill! vector-copy!
      string-set! string-fill! string-copy! string-xcopy! string-upcase! string-downcase!
      string-capitalize! string-titlecase! string-reverse! substring-fill!
      array-fill! array-map! array-map-in-order! array-index-map! bitvector-set-bit!
      bitvector-clear-bit! bitvector-set-all-bits! bitvector-clear-all-bits!
      bitvector-flip-all-bits! bitvector-set-bits! bitvector-clear-bits!
      hash-clear! add-hook! remove-hook! reset-hook! restricted-vector-sort!)
     (((%touch! 1)) array-copy! array-copy-in-order!)
     (((%touch! 3)) vector-move-left! vector-move-right! substring-move!)
     (((%touch! 1)) string-map!)
     ,@(element-setters '(8 vector-set!))
     (((touch-array-element! all)) array-set!)
     (((%touch-variable! 0)) variable-set! variable-unset!)
     (((touch-binding! 0 1)) module-set! module-define!)
     (((touch-sequence! 0))
      list-set! list-cdr-set! reverse! sort! stable-sort! sort-list!)
     (((touch-sequence! 1)) delq! delv! delete! delq1! delv1! delete1! filter!)
     (((touch-sequence! 0) (touch-sequence! 1)) merge!)
     (((touch-ends! all)) append!)
     (((touch-association! 0 1 '0)) assq-set!)
     (((touch-association! 0 1 '1)) assv-set!)
     (((touch-association! 0 1 '2)) assoc-set!)
     (((touch-sequence! 0)) assq-remove! assv-remove! assoc-remove!)
     (((%touch-entry! 0 1 '0 '#f)) hashq-set! hashq-create-handle!)
     (((%touch-entry! 0 1 '1 '#f)) hashv-set! hashv-create-handle!)
     (((%touch-entry! 0 1 '2 '#f)) hash-set! hash-create-handle!)
     (((%touch-entry! 0 1 '0 '#t)) hashq-remove!)
     (((%touch-entry! 0 1 '1 '#t)) hashv-remove!)
     (((%touch-entry! 0 1 '2 '#t)) hash-remove!)
     (((touch-hashx-entry! 0 1 2 3 '#f)) hashx-set! hashx-create-handle!)
     (((touch-hashx-entry! 0 1 2 3 '#t)) hashx-remove!)
     (((touch-random-state! 1)) random)
     (((touch-random-state! 0)) random:uniform random:normal random:exp)
     (((%touch! 0) (touch-random-state! 1))
      random:solid-sphere! random:hollow-sphere! random:normal-vector!)
     (((refuse-in-tick! '"a module")) define! local-set! nested-set! nested-define!)
     (((refuse-in-tick! '"a fluid")) fluid-set! fluid-unset!)
     (((refuse-in-tick! '"a property"))
      set-object-property! set-object-properties! set-symbol-property!
      symbol-property-remove! symbol-fset! symbol-pset!)
     (((refuse-in-tick! '"a character set"))
      char-set-adjoin! char-set-delete! char-set-complement! char-set-union!
      char-set-intersection! char-set-difference! char-set-xor! char-set-diff+intersection!
      char-set-filter! char-set-unfold! list->char-set! string->char-set!
      ucs-range->char-set!)
     ,@(substitutes '(tracking table-order)
                    'hash-fold 'hash-for-each 'hash-for-each-handle 'hash-map->list)
     ,@(substitutes '(tracking substitutes)
                    'make-parameter 'make-object-property 'record-modifier 'setter
                    'const 'negate 'compose)
     ,@(substitutes '(load passes) 'eval 'primitive-eval 'eval-string 'primitive-load
                    'load-in-vicinity 'load-from-path))
    ((ice-9 atomic)
     (((%touch! 0)) atomic-box-set! atomic-box-swap! atomic-box-compare-and-swap!))
    ((ice-9 gap-buffer)
     (,deep-barriers gb-goto-char))
    ((ice-9 hcons)
     (((%touch! 0)) hashq-cons))
    ((ice-9 q)
     (((touch-queue! 0)) enq! deq! q-push! q-pop! sync-q!)
     (((touch-queue! 0) (touch-queue-items! 0)) q-remove!))
    ((ice-9 runq)
     (((refuse-in-tick! '"a run queue"))
      runq-control make-fair-runq make-exclusive-runq make-subordinate-runq-to
      strip-sequence fair-strip-subtask))
    ((ice-9 streams)
     ,@(substitutes '(tracking streams) 'make-stream 'vector->stream))
    ((ice-9 weak-vector)
     (((refuse-in-tick! '"a weak vector")) weak-vector-set!))
    ((oop goops)
     (((touch-slot! 0 1)) slot-set! class-slot-set!)
     ,@(substitutes '(tracking goops) 'make-class))
    ((rnrs bytevectors)
     ,@(byte-setters
        '(1 bytevector-u8-set! bytevector-s8-set!)
        '(2 bytevector-u16-set! bytevector-s16-set!
            bytevector-u16-native-set! bytevector-s16-native-set!)
        '(4 bytevector-u32-set! bytevector-s32-set! bytevector-ieee-single-set!
            bytevector-u32-native-set! bytevector-s32-native-set!
            bytevector-ieee-single-native-set!)
        '(8 bytevector-u64-set! bytevector-s64-set! bytevector-ieee-double-set!
            bytevector-u64-native-set! bytevector-s64-native-set!
            bytevector-ieee-double-native-set!))
     (((%touch-elements! 2 3 4 '1)) bytevector-copy!)
     (((%touch! 0)) bytevector-fill!))
    ((rnrs hashtables)
     (((touch-r6rs-entry! 0 1 '#f)) hashtable-set! hashtable-update!)
     (((touch-r6rs-entry! 0 1 '#t)) hashtable-delete!)
     ,@(substitutes '(tracking table-order) 'hashtable-keys 'hashtable-entries))
    ((rnrs records procedural)
     ,@(substitutes '(tracking substitutes) 'record-mutator))
    ((srfi srfi-1)
     (((touch-sequence! 0))
      take! drop-right! split-at! append-reverse! delete-duplicates!)
     (((touch-sequence! 1))
      delete! remove! partition! take-while! span! break! alist-delete! map!)
     ,@(substitutes '(tracking substitutes) 'append-map!))
    ((srfi srfi-4)
     ,@(element-setters '(1 u8vector-set! s8vector-set!) '(2 u16vector-set! s16vector-set!)
                        '(4 u32vector-set! s32vector-set! f32vector-set!)
                        '(8 u64vector-set! s64vector-set! f64vector-set!)))
    ((srfi srfi-27)
     ,@(substitutes '(tracking substitutes)
                    'random-source-make-integers 'random-source-make-reals))
    ((srfi srfi-41)
     ,@(substitutes '(tracking streams)
                    'list->stream 'stream-append 'stream-concat 'stream-constant
                    'stream-drop-while 'stream-filter 'stream-from 'stream-iterate
                    'stream-map 'stream-range 'stream-reverse 'stream-scan 'stream-take
                    'stream-take-while 'stream-unfold 'stream-zip))
    ((srfi srfi-43)
     (((%touch-elements! 0 1 '1 '8) (%touch-elements! 0 2 '1 '8)) vector-swap!)
     (((%touch! 0)) vector-reverse! vector-reverse-copy! vector-copy!)
     (((%touch! 1)) vector-map!))
    ((srfi srfi-69)
     (((touch-srfi-69-entry! 0 1 '#f))
      hash-table-set! hash-table-update! hash-table-update!/default)
     (((touch-srfi-69-entry! 0 1 '#t)) hash-table-delete!)
     ,@(substitutes '(tracking table-order) 'hash-table-fold 'hash-table-walk
                    'hash-table-keys 'hash-table-values 'hash-table->alist))
    ((srfi srfi-111)
     (((%touch! 0)) set-box!))))

(define (alias? module name procedure)
  "Return true if PROCEDURE, which is NAME in MODULE, is also that name without `!'."
  (let ((plain (string->symbol (string-delete #\! (symbol->string name)))))
    (and (not (eq? plain name)) (eq? procedure (module-ref module plain #f)))))

(define (known-procedures)
  "Return a table from the procedures above, of the modules that are loaded, to lists of
their treatments, their modules and their names."
  (define known (make-hash-table))
  (define (add-row! module row)
    (for-each (lambda (name)
                (match (module-ref module name #f) ;some are not in every Guile
                  ((or #f (? (cut alias? module name <>))) #t)
                  (procedure
                   (hashq-set! known procedure
                               (list (car row) (module-name module) name)))))
              (cdr row)))
  (for-each (match-lambda
              ((name . rows)
               (and=> (and=> (resolve-module name #f #:ensure #f) module-public-interface)
                      (lambda (module)
                        (for-each (lambda (row) (add-row! module row)) rows)))))
            table)
  known)
