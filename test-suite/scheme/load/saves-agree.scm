;;; After each random edit of a random program of three modules, a save leaves the values
;;; that Guile's own `eval' gets from the text, and every object that the edit has no
;;; bearing on.  REPRISE_TEST_SEED and REPRISE_TEST_COUNT choose other runs.

(use-modules (ice-9 match) (reprise) (reprise internal load loader) (srfi srfi-1)
             (srfi srfi-9) (srfi srfi-26) (srfi srfi-64) (support harness))

(define state (seed->random-state (env-number "REPRISE_TEST_SEED" 1)))
(define (roll count) (random count state))
(define (pick items) (list-ref items (roll (length items))))
(define-syntax-rule (one-of choice ...) ((pick (list (lambda () choice) ...))))

;;; Programs: lists of lines, each of which uses only the names of those before it.

(define-record-type <line>
  (make-line module kind name form)
  line?
  (module line-module)                  ;0, 1 or 2
  (kind line-kind)
  (name line-name)                      ;that it defines, or #f
  (form line-form))                     ;or a comment

(define containers '(table stack vector counter))
(define kinds `(number number list procedure macro thunks filler alias ,@containers))

(define (naming kinds earlier make otherwise)
  "Return what MAKE makes of the name of one of the EARLIER lines that is of KINDS."
  (match (filter (lambda (line) (memq (line-kind line) kinds)) earlier)
    (() otherwise)
    (lines (make (line-name (pick lines))))))

(define (number earlier depth)
  (define (inner) (number earlier (- depth 1)))
  (define (using kinds make) (naming kinds earlier make (roll 100)))
  (if (zero? depth)
      (one-of (roll 100) (using '(number) identity))
      (one-of `(+ ,(inner) ,(inner))
              (using '(procedure macro) (cut list <> (inner)))
              (using '(procedure) (lambda (f) `(apply + (map ,f '(1 2)))))
              (using '(list stack) (lambda (items) `(apply - 0 ,items)))
              (using '(thunks) (lambda (thunks) `((car ,thunks))))
              (using '(table alias) (lambda (table) `(hash-ref ,table ,(roll 3) 0)))
              (using '(vector) (lambda (vector) `(vector-ref ,vector ,(roll 2))))
              (using '(counter) (lambda (counter) `(,counter 0))))))

(define (change earlier value)
  (define (using kinds make) (naming kinds earlier make value))
  (one-of (using '(table alias) (lambda (table) `(hash-set! ,table ,(roll 3) ,value)))
          (using '(table alias)
                 (lambda (table)
                   `(for-each (lambda (table) (hash-set! table 0 ,value)) (list ,table))))
          (using '(stack) (lambda (stack) `(set! ,stack (cons ,value ,stack))))
          (using '(vector) (lambda (vector) `(vector-set! ,vector ,(roll 2) ,value)))
          (using '(counter filler) (cut list <> value))))

(define (random-line module kind name earlier)
  (define (value) (number earlier (roll 3)))
  (make-line
   module kind name
   (match kind
     ('comment ";; A comment.")
     ('change (change earlier (value)))
     ('number `(define ,name ,(value)))
     ('list `(define ,name (list ,(value) ,(value))))
     ('procedure `(define (,name x) (+ x ,(value))))
     ('macro `(define-syntax-rule (,name x) (- ,(value) x)))
     ('thunks `(define ,name (list (lambda () ,(value)))))
     ('filler `(define (,name x) ,(change earlier 'x)))
     ('table `(define ,name (make-hash-table ,(+ 1 (roll 99)))))
     ('alias `(define ,name ,(naming '(table) earlier identity '(make-hash-table))))
     ('stack `(define ,name (list ,(value))))
     ('vector `(define ,name (make-vector 2 ,(value))))
     ('counter `(define ,name (let ((n ,(value))) (lambda (x) (set! n (+ n x)) n)))))))

(define names 0)

(define (numbered symbol number)
  (symbol-append symbol (string->symbol (number->string number))))

(define (new-line module earlier)
  (set! names (+ names 1))
  (match (one-of (pick kinds) (pick kinds) 'change)
    ('change (random-line module 'change #f earlier))
    (kind (random-line module kind (numbered kind names) earlier))))

(define (random-program)
  (fold (lambda (module earlier) (append earlier (list (new-line module earlier))))
        '() (append-map (cut make-list 8 <>) '(0 1 2))))

(define (symbols line)
  (let search ((form (line-form line)))
    (match form
      ((head . tail) (append (search head) (search tail)))
      ((? symbol?) (list form))
      (_ '()))))

(define (uses? line other)
  (and (not (eq? line other)) (memq (line-name other) (symbols line))))

(define (edited program)
  (call-with-values (lambda () (split-at program (roll (length program))))
    (match-lambda*
      ((before (line . after))
       (define module (line-module line))
       (append before
               (one-of (cons (random-line module (line-kind line) (line-name line) before)
                             after)
                       (cons* (new-line module before) line after)
                       (cons* (random-line module 'comment #f before) line after)
                       (if (any (cut uses? <> line) after) (cons line after) after)
                       (match after
                         (((and next (= line-module (? (cut = module <>)))) . rest)
                          (if (uses? next line) (cons line after) (cons* next line rest)))
                         (_ (cons line after)))))))))

(define (touched old new)
  "Return the lines of the programs OLD and NEW that the edit between them may bear on."
  (define all (lset-union eq? old new))
  (define (shared? line)
    (or (memq (line-kind line) (cons* 'alias 'filler containers))
        (any (lambda (other) (and (uses? line other) (shared? other))) all)))
  (let grow ((found (if (lset= eq? old new)
                        (filter-map (lambda (a b) (and (not (eq? a b)) a)) old new)
                        (lset-xor eq? old new))))
    (match (filter (lambda (line)
                     (any (lambda (other)
                            (or (uses? line other) (and (uses? other line) (shared? line))))
                          found))
                   (lset-difference eq? all found))
      (() found)
      (more (grow (append more found))))))

;;; Running them.

(define (module-named prefix module)
  (list prefix (numbered 'm module)))

(define (text prefix program module)
  (let ((lines (filter (lambda (line) (= (line-module line) module)) program)))
    (cons `(define-module ,(module-named prefix module)
             ,@(append-map (lambda (used) `(#:use-module ,(module-named prefix used)))
                           (iota module))
             #:export ,(filter-map line-name lines))
          (map line-form lines))))

(define (write-module prefix program module)
  (canonicalize-path (apply write-file (simple-format #f "~a/m~a.scm" prefix module)
                            (text prefix program module))))

(define (object-of prefix line)
  (module-ref (resolve-module (module-named prefix (line-module line))) (line-name line)))

(define (contents prefix program)
  (filter-map (lambda (line)
                (and (memq (line-kind line) (cons* 'number 'list 'alias containers))
                     (list (line-name line)
                           (match (object-of prefix line)
                             ((? hash-table? table) (map (cut hash-ref table <>) (iota 3)))
                             ((? procedure? counter) (counter 0))
                             ((? vector? vector) (vector->list vector))
                             (value value)))))
              program))

(define (fresh-contents program)
  (let ((prefix (gensym "fresh")))
    (for-each (lambda (module)
                (match (text prefix program module)
                  ((heading . forms)
                   (let ((module (eval heading (resolve-module '(guile-user)))))
                     (for-each (cut eval <> module) forms)))))
              '(0 1 2))
    (contents prefix program)))

(define objects-kept 0)

(define (try-edit prefix old new)
  "Save the program NEW over OLD, and return what is wrong, or #f."
  (define (save! program)
    (reload-files (filter-map (lambda (module)
                                (and (not (equal? (text prefix old module)
                                                  (text prefix new module)))
                                     (write-module prefix program module)))
                              '(0 1 2))))
  (define (objects lines) (map (cut object-of prefix <>) lines))
  (let* ((named (filter line-name old))
         (all (objects named))
         (untouched (lset-difference eq? named (touched old new)))
         (kept (objects untouched))
         (broken (append new (map (cut make-line <> 'change #f '(car 0)) '(0 1 2)))))
    (set! objects-kept (+ objects-kept (length kept)))
    (cond ((and (zero? (roll 4))
                (begin (error-of (save! broken))
                       (not (and (every eq? all (objects named))
                                 (equal? (contents prefix old) (fresh-contents old))))))
           "a failed save has changed something")
          ((begin (save! new)
                  (not (equal? (contents prefix new) (fresh-contents new))))
           (list 'got (lset-difference equal? (contents prefix new) (fresh-contents new))))
          ((not (every eq? kept (objects untouched)))
           (list 'remade (filter-map (lambda (line object)
                                       (and (not (eq? object (object-of prefix line)))
                                            (line-name line)))
                                     untouched kept)))
          (else #f))))

(define (try-program prefix)
  "Return what goes wrong with a program and its edits, or #f."
  (let* ((program (random-program))
         (files (map (cut write-module prefix program <>) '(0 1 2))))
    (load-file (last files) (current-module))
    (let next ((old program) (left 12))
      (let ((new (edited old)))
        (cond ((zero? left) (unload-files! files) #f)
              ((try-edit prefix old new)
               => (lambda (problem)
                    (unload-files! files)
                    (list problem 'from (map line-form old) 'to (map line-form new))))
              (else (next new (- left 1))))))))

(set! %load-path (cons (in-scratch "") %load-path))

(test-begin "saves agree")
(for-each (lambda (count)
            (test-equal (simple-format #f "program ~a" count) #f
              (try-program (numbered 'program count))))
          (iota (env-number "REPRISE_TEST_COUNT" 10)))
(test-assert "many objects were to be kept" (> objects-kept 100))
(test-end)
