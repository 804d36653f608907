(use-modules (reprise) (reprise internal load loader) (srfi srfi-64) (support harness))

(test-begin "definitions")

(define ran '())
(define (note! name) (set! ran (cons name ran)))
(define (order) (set! ran '()) (step!) (reverse ran))

(define-system a () (note! 'a))
(define-system b () (note! 'b))
(define-system c () #:before b (note! 'c))
(define-system first () #:set start (note! 'first))
(test-equal "start runs first, and #:before moves a system" '(first a c b) (order))
(test-equal "start runs once" '(a c b) (order))

(define-system a () "Documented." (note! 'a2))
(test-equal "a redefinition keeps its place" '(a2 c b) (order))
(test-equal "a docstring reaches Guile's help" "Documented." (procedure-documentation a))

(test-refused "a cycle is refused" "cycle: (b before c before b|c before b before c)"
  (evaluate (define-system b () #:before c (note! 'wrong))))
(test-refused "an unknown system to follow" "no system named `bb'; the nearest is `b'"
  (evaluate (define-system b () #:after bb (note! 'wrong))))
(test-refused "an unknown set" "no set named `drwa'; the nearest is `draw'"
  (evaluate (define-system b () #:set drwa (note! 'wrong))))
(test-refused "an unknown option" "unknown option .*#:set #:before #:after.*#:sett"
  (evaluate (define-system b () #:sett draw (note! 'wrong))))
(test-refused "an option after the body" "options go before \\(note! .*#:set"
  (evaluate (define-system b () (note! 'wrong) #:set draw)))
(test-refused "an unknown option of `editing'" "#:continue\\?.*#:go-on"
  (evaluate (editing #:go-on #t (spawn!))))
(define-event noise)
(test-refused "an unknown option in a call"
    "definitions.scm:[0-9]+: unknown option #:lasting \\(the options are #:duration\\)"
  (apply emit! (noise) '(#:lasting 2)))
(test-refused "an option with no value" "the option #:duration needs a value"
  (emit! (noise) #:duration))
(test-refused "a value with no option" "expected an option, but got 2 .*#:duration"
  (apply emit! (noise) '(2 3)))

(test-refused "another kind cannot take a name"
    "`noise' is already an event, at .*definitions.scm:[0-9]+; give the system another name"
  (evaluate (define-system noise () (note! 'wrong))))
(evaluate (define-system update ()))
(test-refused "a system cannot be switched for a built-in set" "name of a built-in set"
  (evaluate (disable! update)))
(undefine! 'update)

(define-component position (x f64) (y f64))
(test-refused "a field that does not exist" "system `b': `position' has no field `z'"
  (evaluate (define-system b ((p position)) (set! p.z 1))))
(test-refused "the same, in a nested query" "has no field `z'"
  (evaluate (define-system b () (for-each-entity ((p position)) p.z))))
(test-refused "the same, in a part" "has no field `z'"
  (evaluate (define-system b () (spawn! (position #:z 1)))))
(test-equal "definitions that failed changed nothing" '(a2 c b) (order))

(undefine! 'c)
(test-equal "undefine! removes a system" '(a2 b) (order))
(test-assert "and its variable" (not (defined? 'c)))

(let ((local 'local))
  (define-system closed ((p position)) (note! local))
  (spawn! position)
  (test-equal "a system may close over local variables" '(bytecode (a2 b local))
    (list (system-tier closed) (order)))
  (undefine! 'closed))

(define-set menu #:enabled? #f)
(define-system choose () #:set menu (note! 'choose))
(test-equal "a set may start disabled" '(a2 b) (order))
(define before-menu (snapshot))
(enable! menu)
(disable! 'update)
(test-equal "sets switch their systems" '(choose) (order))
(disable! choose)
(test-equal "a system has a switch of its own" '() (order))
(restore! before-menu)
(test-equal "switches rewind" '(a2 b) (order))
(test-assert "switching off and on leaves no trace"
  (let ((hash (world-hash))) (disable! a) (enable! a) (= hash (world-hash))))
(test-assert "drawing's switches are not part of the world"
  (let ((hash (world-hash))) (disable! 'draw) (= hash (world-hash))))

(test-refused "a set with systems in it cannot go" "still has `choose' in it"
  (undefine! 'menu))
(test-assert "a switch goes with its system"
  (begin (disable! a) (undefine! 'a) (evaluate (define-system a ())) (enabled? 'a)))

(define-template small position)
(define-template large small)
(test-refused "a template cannot include itself" "cannot include itself"
  (evaluate (define-template small large)))
(test-refused "an unknown type" "`float' is not a type"
  (evaluate (define-component size (w float))))
(test-refused "a field given twice" "given twice"
  (evaluate (define-component size (w f64) (w f64))))
(test-refused "a default of the wrong type" "field `w' of `size' takes"
  (evaluate (define-component size (w i32 0.5))))
(test-refused "a bad setting" "#:tick-rate takes a number"
  (evaluate (define-game #:tick-rate 0)))

(define-game #:tick-rate 50)
(test-equal "the tick rate sets dt and seconds" '(0.02 75) (list dt (seconds 1.5)))

(test-begin "files")
(start-afresh!)
(define (load-lines name . lines)
  (load-file (apply write-file name lines) (current-module)))
(define head '(define-module (sample) #:use-module (reprise) #:export (log)))
(define (logger name)
  `(define-system ,name () ((@@ (guile-user) note!) (list ',name (helper)))))

(load-lines "sample.scm" head '(define (helper) 1) '(define-component tag)
            (logger 'one) (logger 'two) (logger 'three))
(define tagged (spawn! (@@ (sample) tag)))
(load-lines "sample.scm" head '(define (helper) 2) '(define-component tag)
            (logger 'three) (logger 'new) (logger 'one))
(test-equal "loading a file restores its order, and removes what it lost"
  '((three 2) (new 2) (one 2)) (order))
(test-assert "what comes out the same resets nothing" (has? tagged (@@ (sample) tag)))

(test-refused "a broken file says where" "sample.scm:5: system `bad'"
  (load-lines "sample.scm" head '(define (helper) 3) (logger 'one)
              '(define-component tag (x f64)) '(define-system bad ((t tag)) t.y)))
(test-refused "a name defined twice in a file" "sample.scm:3: .*already defined.* line 2"
  (load-lines "sample.scm" head (logger 'one) (logger 'one)))
(test-refused "a module that does not exist" "sample.scm:2: no code for module"
  (load-lines "sample.scm" head '(use-modules (no such))))
(test-refused "an error in a macro" "sample.scm:3: .*Wrong type"
  (load-lines "sample.scm" head '(define-syntax m (lambda (form) (car 1))) '(m)))
(test-refused "an endless loop at the top level" "sample.scm:2: stopped after running"
  (parameterize ((time-limit 0.1)) (load-lines "sample.scm" head '(let loop () (loop)))))
(test-equal "and none of them changes anything" '((three 2) (new 2) (one 2)) (order))

(eval '(define (helper) 4) (resolve-module '(sample)))
(test-equal "callers see a redefined helper" '((three 4) (new 4) (one 4)) (order))

(test-refused "a file cannot take a name from another kind of definition" "already a system"
  (eval '(define-system extra ()) (resolve-module '(sample)))
  (load-lines "more.scm" head '(define-event extra)))
(load-lines "kinds.scm" '(define-event thing))
(load-lines "kinds.scm" '(define-system thing () (note! 'thing)))
(test-equal "but it may change the kind of one of its own" 'thing (car (last-pair (order))))

(test-equal "a file of many forms runs them all, in order" (iota 100)
  (begin (set! ran '())
         (apply load-lines "long.scm" (map (lambda (n) `(note! ,n)) (iota 100)))
         (reverse ran)))

(test-refused "two modules cannot define one name"
    "`one' is defined in both \\(sample\\) and \\(guile-user\\)"
  (evaluate (define-system one () #t)))
(test-end)

(test-refused "a variable that has lost its component is named"
    "expected a component, but got 5; the variable `penny' has been given that value"
  (evaluate (define-component penny) (define penny 5) (entities penny)))

(test-begin "games")
(start-afresh!)
(define (write-game name . lines)
  (apply write-file name '(use-modules (reprise)) lines))
(define (game-with-own name)
  (write-file (simple-format #f "~a-parts.scm" name)
              `(define-module (,(symbol-append name '-parts)) #:export (whose))
              `(define whose ',name))
  (write-file (simple-format #f "~a.scm" name)
              `(use-modules (,(symbol-append name '-parts)))))
(test-equal "a game without a module does not get the imports of the last"
            '((one two one) "")
            (let* ((warnings (open-output-string))
                   (seen (parameterize ((current-warning-port warnings))
                           (map-in-order (lambda (name)
                                           (module-ref (load-game (game-with-own name))
                                                       'whose))
                                         '(one two one)))))
              (list seen (get-output-string warnings))))

(load-game (write-game "old.scm" '(define-system old () (note! 'old))))
(test-refused "a broken game is refused" "broken.scm:3: .*unfinished"
  (load-game (write-game "broken.scm" '(define-system new () (note! 'new))
                         '(error "unfinished"))))
(test-equal "and the one before it plays on" '(old) (order))
(test-assert "with its files watched"
  (assoc (canonicalize-path (in-scratch "old.scm"))
         ((@ (reprise internal load loader) source-signatures))))
(test-end)

(test-end)
