;;; What a procedure that is not the game's own does with its arguments, as far as its name
;;; tells.  flow.scm asks, since it cannot look inside such a procedure.

(define-module (reprise internal load foreign)
  #:use-module (srfi srfi-1)
  #:export (foreign-behavior))

(define inspectors
  '(not + - * / < <= = > >= 1+ 1- abs min max quotient remainder modulo sqrt expt floor
    round ceiling truncate exact->inexact inexact->exact error throw scm-error struct-vtable
    ;; A record type is no part of the data that has it.
    make-record-type make-type define-type! type-field set-record-type-printer!))

(define selectors
  '(car cdr caar cadr cdar cddr caddr cdddr first second third last last-pair list-tail assq
    assv assoc memq memv member unbox identity))

(define constructors
  '(cons cons* acons list vector box values const compose make make-vector make-list
    make-struct/simple make-struct/no-tail make-variable make-fluid make-promise
    make-procedure-with-setter))

(define copiers
  '(map filter filter-map remove append append-map reverse sort stable-sort iota
    string-append delete delete-duplicates list-head take))

(define callers
  '(apply force map for-each filter filter-map append-map fold fold-right any every
    call-with-values))

;; The position of the argument that is changed, where that is not the first.
(define targets
  '((delete! . 1) (delq! . 1) (delv! . 1) (alist-delete! . 1) (filter! . 1) (remove! . 1)
    (map! . 1) (partition! . 1) (take-while! . 1) (array-copy! . 1) (bytevector-copy! . 2)
    (random . 1)))

(define (foreign-behavior name engine?)
  "Return a list of words for what the procedure NAME does, which may be the ENGINE?'s:

  reads        looks into its arguments
  reads-all    and into all that they hold
  calls        calls those of its arguments that are procedures
  calls-first  calls its first argument, even if that was taken out of other data
  feeds        passes them what they return
  stores       returns new data that holds its arguments
  copies       returns new data that holds their parts
  selects      may return an argument, or a part of one
  a number     changes the argument at that position, which then holds the others
  installs     is `install!'
  parameter    returns a parameter"
  (define text (symbol->string name))
  (define (starts? . prefixes)
    (any (lambda (prefix) (string-prefix? prefix text)) prefixes))
  (define (ends? suffix) (string-suffix? suffix text))
  (define (has? part) (string-contains text part))
  (define calling
    (append '(calls)
            (if (memq name callers) '(calls-first) '())
            (if (or (has? "fold") (has? "reduce") (has? "with-values")) '(feeds) '())))
  (cond ((and engine? (eq? name 'install!)) '(installs))
        ((eq? name 'make-parameter) '(stores calls parameter))
        ((memq name '(equal? q-empty?)) '(reads-all))
        ((or (memq name inspectors) (ends? "?")) '())
        ((or (memq name selectors) (ends? "-ref")) '(reads selects))
        ((memq name constructors) '(stores))
        ((or (ends? "!") (assq name targets))
         (cons (or (assq-ref targets name) 0)
               (if (or engine? (has? "set") (starts? "add-" "enq" "q-push")) '() '(calls))))
        ((and engine? (not (starts? "call-"))) '(stores))
        ((or (memq name copiers) (starts? "make-") (ends? "-copy") (has? "->"))
         `(reads-all copies ,@calling))
        (else `(reads-all copies selects ,@calling))))
