;;; Record types that change under their instances, and under code that is compiled already.
;;; Each form of a script is compiled by itself, as at the REPL.

(use-modules (ice-9 match) (reprise) (reprise profile) (srfi srfi-64) (srfi srfi-9)
             (srfi srfi-9 gnu) (support harness) (reprise internal load loader)
             (reprise internal monitor portability) (reprise internal records instances)
             ((reprise internal repl evaluate) #:prefix repl:)
             (reprise internal debug watch-values))
(test-begin "records")

(define-record-type <card> (make-card rank suit) card?
  (rank card-rank set-card-rank!)
  (suit card-suit set-card-suit!))
(define (old-rank card) (card-rank card))
(define (old-suit card) (card-suit card))
(define (old-set-suit! card suit) (set-card-suit! card suit))
(define (old-make) (make-card 7 'clubs))
(define (old-match card) (match card (($ <card> a b) (list a b))))
(define (old-copy card) (set-field card (card-rank) 1))
(define old-getter card-rank)
(define old-constructor make-card)
(define first-type <card>)
(define ace (make-card 14 'spades))
(define table (make-hash-table))
(hash-set! table ace 'found)

(define (slots record)
  (map (lambda (slot) ((@@ (srfi srfi-9) struct-ref) record slot)) '(0 1 2)))
(define slots-before (slots ace))

(test-group "before any redefinition"
  (test-equal "a record prints as Guile's do" "#<<card> rank: 14 suit: spades>"
    (object->string ace))
  (test-equal "and is one" '(#t (rank suit) (14 spades))
    (list (record? ace) (record-type-fields <card>) (old-match ace)))
  (test-match "another record is refused, at the line of the call"
      "redefining.scm:14: In procedure card-rank: Wrong type argument"
    (error-of (old-rank (current-module))))
  (test-match "so is any other object" "redefining.scm:16: .*Wrong type.*: 5"
    (error-of (old-set-suit! 5 'hearts)))
  (test-match "a pattern with too many fields is refused"
      "redefining.scm:[0-9]+: `<card>' has no field at position 2"
    (error-of (match ace (($ <card> a b c) c)))))

(define-record-type <card> (make-card cost suit rank) card?
  (cost card-cost set-card-cost!)
  (suit card-suit set-card-suit!)
  (rank card-rank set-card-rank!)
  (note card-note set-card-note!))

(test-group "with fields added and moved"
  (test-equal "instances are not rewritten" slots-before (slots ace))
  (test-equal "they keep their values by name, and new fields are #f" '(#t #f spades 14 #f)
    (map (lambda (get) (get ace)) (list card? card-cost card-suit card-rank card-note)))
  (test-eq "the type is the same object" first-type <card>)
  (test-equal "old code reads new instances" '(3 hearts 3)
    (let ((card (make-card 1 'hearts 3)))
      (list (old-rank card) (old-suit card) (old-getter card))))
  (test-equal "an old call of the constructor fills the same fields"
    (make-card #f 'clubs 7) (old-make))
  (test-eq "and a stored constructor is today's" make-card old-constructor)
  (test-equal "old and new instances are `equal?', and hash alike" 'found
    (hash-ref table (make-card #f 'spades 14)))
  (set-card-note! ace "high")
  (set-card-cost! ace 2)
  (test-equal "an old instance takes the new fields"
    "#<<card> cost: 2 suit: spades rank: 14 note: \"high\">" (object->string ace))
  (test-equal "a pattern counts the fields as they are now" '(2 spades) (old-match ace))
  (test-equal "an old `set-field' copies the new fields"
    '((cost . 2) (suit . spades) (rank . 1) (note . "high")) (record->alist (old-copy ace)))
  (match ace (($ <card> _ _ _ (set! put!)) (put! #f)))
  (test-equal "a pattern can set a field, and one that is #f again leaves no trace"
    (make-card 2 'spades 14) ace)
  (test-equal "reflection follows" '((cost suit rank note) (9 spades 14 #f) 14)
    (let ((fields (record-type-fields (record-type-descriptor ace)))
          (card ((record-constructor <card>) 1 'spades 14)))
      ((record-modifier <card> 'cost) card 9)
      (list fields
            (map (lambda (field) ((record-accessor <card> field) card)) fields)
            (struct-ref card 2))))
  (test-equal "putting an instance's slots back takes back any change" '(2 14)
    (let ((saved (slots ace)))
      (set-card-cost! ace 5)
      (set-card-rank! ace 5)
      (for-each (lambda (slot value) ((@@ (srfi srfi-9) struct-set!) ace slot value))
                '(0 1 2) saved)
      (list (card-cost ace) (card-rank ace)))))

(set-record-type-printer! <card> (lambda (card port) (display (card-rank card) port)))
(define-record-type <card> (make-card rank) card? (rank card-rank))

(test-group "with fields dropped"
  (test-match "code that reads one says where"
      "redefining.scm:15: `<card>' has no field `suit' \\(it has rank\\)"
    (error-of (old-suit ace)))
  (test-match "so does code that sets one" "redefining.scm:16: .*no field `suit'"
    (error-of (old-set-suit! ace 'hearts)))
  (test-equal "an old call of the constructor leaves it out" (make-card 7) (old-make))
  (test-equal "the printer stays" "(14 3)" (object->string (list ace (make-card 3)))))

(define-record-type <card> (make-card rank suit) card?
  (rank card-rank) (suit card-suit) (cost card-cost))

(test-group "with fields that have come back"
  (test-equal "they are #f" '(#f #f) (list (old-suit ace) (card-cost ace)))
  (test-equal "and old code works again" '(clubs hearts)
    (begin (old-set-suit! ace 'hearts) (map card-suit (list (old-make) ace)))))

(define-record-type <card> (make-card value suit) card? (value card-rank) (suit card-suit))
(test-equal "old code follows an accessor and a constructor to another field" '(#f 7)
  (map old-rank (list ace (old-make))))

(test-group "by name"
  (test-equal "a key finds its type" (list '((guile-user) <card>) <card> #f)
    (list (record-key ace) (type-for-key (record-key ace)) (type-for-key '((no) <card>))))
  (test-equal "a blank instance is filled in" '(#t #f ((value . #f) (suit . clubs)))
    (let* ((card (make-blank-record <card>))
           (known? (set-record-field! card 'suit 'clubs))
           (dropped? (set-record-field! card 'cost 1)))
      (list known? dropped? (record->alist card))))
  (test-equal "only the user's records count" '(#t #f #f #f)
    (map user-record? (list ace (current-module) <card> 5))))

(define-immutable-record-type <point> (point x y) point? (x point-x with-x) (y point-y))
(define-immutable-record-type <line> (line from to) line? (from line-from) (to line-to))
(define diagonal (line (point 0 1) (point 2 3)))
(define (bend line) (set-fields line ((line-to point-y) 9) ((line-from point-x) 8)))
(define (shift point) (with-x point 5))

(test-equal "immutable records are copied"
  (list (line (point 8 1) (point 2 9)) (point 5 1) (line (point 0 1) (point 2 3)))
  (list (bend diagonal) (shift (line-from diagonal)) diagonal))
(test-match "unless they are of another type" "redefining.scm:128: .*Wrong type"
  (error-of (shift diagonal)))

(define-immutable-record-type <point> (point z x y) point?
  (z point-z with-z) (x point-x with-x) (y point-y))
(define-immutable-record-type <line> (line to from) line? (to line-to) (from line-from))
(test-equal "and so they are after a redefinition"
  (list (line (point #f 2 9) (point #f 8 1)) (point 4 5 1))
  (list (bend diagonal) (shift (with-z (line-from diagonal) 4))))

(test-group "a local type"
  (define (make-kind)
    (define-record-type <card> (make-card rank) card? (rank card-rank set-card-rank!))
    (let ((card (make-card 1)))
      (set-card-rank! card 2)
      (list card? card (match (set-field card (card-rank) 3) (($ <card> rank) rank)))))
  (test-equal "is new each time, and leaves the one at the top level alone"
    '(#t #f #f #f "#<<card> rank: 2>" 3 (value suit))
    (match (list (make-kind) (make-kind))
      (((first? first copied) (_ second _))
       (list (first? first) (first? second) (card? first) (user-record? first)
             (object->string first) copied (record-type-fields <card>))))))

(define-syntax-rule (define-wrapper wrap unwrap)
  (define-record-type <wrapper> (wrap contents) wrapper? (contents unwrap)))
(define-wrapper wrap unwrap)
(test-equal "a macro can define a type" '(1) (map unwrap (list (wrap 1))))

(test-group "a mistake in a definition"
  (define (refusal form)
    (error-of (load-file (write-file "mistake.scm" form) (current-module))))
  (test-match "such as an unknown field" "mistake.scm:1: .*unknown field in constructor"
    (refusal '(define-record-type <card> (make-card cost) card? (rank card-rank))))
  (test-match "or a field given twice" "mistake.scm:1: .*duplicate field in a"
    (refusal '(define-record-type <card> (make-card) card? (a card-a) (a card-b))))
  (test-match "or in a call" "mistake.scm:1: make-card: Wrong number of arguments"
    (refusal '(make-card 1))))

;;; Files.

(define (load! name . forms)
  (load-file (apply write-file name forms) (current-module)))

(define (at-repl module form)
  (cadr (repl:evaluate (datum->syntax #f form) module)))

(define (item-type . fields)
  `(define-record-type <item> (item ,@fields) item?
     ,@(map (lambda (field) (list field (symbol-append 'item- field))) fields)))

(for-each
 (match-lambda
   ((name . heading)
    (test-equal (format #f "a type is redefined at the REPL, and quietly, after ~s" heading)
      '("" (sword #f))
      (let* ((module #f)
             (warnings (call-with-output-string
                         (lambda (port)
                           (parameterize ((current-warning-port port))
                             (set! module (apply load! (format #f "~a.scm" name)
                                                 `(,@heading
                                                   ,(item-type 'name)
                                                   (define sword (item 'sword))
                                                   (define (name) (item-name sword)))))
                             (at-repl module (item-type 'price 'name)))))))
        (list warnings (at-repl module '(list (name) (item-price sword))))))))
 '((plain (define-module (plain) #:use-module (srfi srfi-9)))
   (both (define-module (both) #:use-module (reprise) #:use-module (srfi srfi-9)
           #:use-module (srfi srfi-9 gnu)))
   (selected (define-module (selected)
               #:use-module ((scheme base) #:select (define-record-type))))
   (r7rs (define-module (r7rs) #:pure #:use-module (scheme base)))))

(load! "library.scm"
       `(define-library (a library) (import (scheme base)) (export sword)
          (begin ,(item-type 'name) (define sword (item 'sword)))))
(test-assert "a library's types are the user's too"
  (user-record? (module-ref (resolve-interface '(a library)) 'sword)))

(test-group "a failed load"
  (define heading
    '(define-module (shop) #:use-module (srfi srfi-9) #:use-module (srfi srfi-9 gnu)))
  (define shop (load! "shop.scm" heading (item-type 'name 'price)))
  (define sword (at-repl shop '(item 'sword 5)))
  (test-match "that redefines a type" "on purpose"
    (error-of (load! "shop.scm" heading (item-type 'weight 'name)
                     '(set-record-type-printer! <item> (lambda (_ port) (display "?" port)))
                     '(define-record-type <shelf> (shelf) shelf?)
                     '(error "on purpose"))))
  (test-equal "takes that back"
    '("#<<item> name: sword price: 5>" "#<<item> name: axe price: 6>" 5 #f)
    (list (object->string sword)
          (object->string (at-repl shop '(item 'axe 6)))
          ((at-repl shop 'item-price) sword)
          (type-for-key '((shop) <shelf>))))
  (load! "shop.scm" heading (item-type 'weight 'price))
  (test-equal "and the next one migrates" '((weight . #f) (price . 5))
    (record->alist sword)))

(test-group "another module"
  (define (define-stock! . fields)
    (load! "stock.scm"
           '(define-module (stock) #:use-module (srfi srfi-9) #:export (item item-name))
           `(define-record-type <item> (item name) item?
              ,@(map (lambda (field) (list field (symbol-append 'item- field))) fields))))
  (define-stock! 'name)
  (let* ((customer (load! "customer.scm"
                          '(define-module (customer) #:use-module (stock)
                             #:use-module (srfi srfi-9 gnu))
                          '(define (buy) (set-field (item 'axe) (item-name) 'saw))))
         (buy (module-ref customer 'buy)))
    (define-stock! 'price 'name)
    (test-equal "follows a type that it imports" '((price . #f) (name . saw))
      (record->alist (buy)))))

(test-equal "`eval' redefines a type too" '((x . 0) (w . #f))
  (let ((old (line-from diagonal)))
    (evaluate (define-record-type <point> (point x) point? (x point-x) (w point-w)))
    (record->alist old)))

(test-equal "a module that Guile loads by itself gets Guile's own types" '(#t #f)
  (let ((module (make-fresh-user-module)))
    (eval '(use-modules (srfi srfi-9)) module)
    (eval (item-type) module)
    (map (lambda (test) (test (eval '(item) module))) (list record? user-record?))))

;;; Systems and rules.

(define-record-type <wind> (wind x y) wind? (x wind-x) (y wind-y))
(define breeze (wind 1.0 2.0))
(define-component position (x f64) (y f64))
(define entity (spawn! position))
(define-system blow ((p position))
  (set! p.x (wind-x breeze))
  (set! p.y (match breeze (($ <wind> first) first))))
(define (blown tier)
  (with-tier tier
    (field-set! entity position 'y 0)
    (step!)
    (list (system-tier blow) (field-ref entity position 'x)
          (field-ref entity position 'y))))

(test-equal "a system reads a record" '(native 1.0 1.0) (blown 'native))
(define-record-type <wind> (wind y x) wind? (y wind-y) (x wind-x))
(test-equal "and follows its type in each tier" '((bytecode 1.0 2.0) (native 1.0 2.0))
  (map-in-order blown tiers))

(define-system blow ((p position))
  (define-record-type <pair> (pair a b) pair? (a pair-a) (b pair-b))
  (set! p.x (pair-b (pair 3.0 4.0))))
(test-equal "a system may have a local type" '(native 4.0 0.0) (blown 'native))

(test-equal "a watch shows today's fields" "#<wind 2.0 1.0>"
  (preview->string (preview breeze)))

(define-event gust force)
(define-rule gale
  (when (g gust (> g.force (wind-x (set-field (wind 1 2) (wind-y) 3)))))
  (then))
(test-equal "a rule that uses records can run outside the tick" '(gale)
  ((portable-rules "it stays")))

(test-end "records")
