;;; The text of a value for the REPL's commands: `show-value', but with entities by name and
;;; with what closures have captured.

(define-module (reprise internal debug value-text)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base datum-printer)
  #:use-module (reprise internal base excerpts)
  #:use-module (reprise internal debug labels)
  #:use-module (reprise internal objects kinds)
  #:use-module (reprise internal objects names)
  #:use-module (reprise internal objects written)
  #:use-module (srfi srfi-1)
  #:export (value->text))

(define deepest-closure 3)

(define (captured-values object)
  "Return an alist of the variables that OBJECT has captured, if it is a closure."
  (map (match-lambda
         (((name) . box) (cons name (assq-ref (object-slots box) 'value)))
         (slot slot))
       (if (procedure? object) (object-slots object) '())))

(define (value->datum value depth)
  (define (procedure-in datum)
    (match datum
      (('unquote (or ('@ . key) (? symbol? (= key-named key)))) (and=> key key->object))
      (_ datum)))
  (let open ((datum (value->written value identity #:most (quotient 300 (expt 4 depth)))))
    (match (cons datum (captured-values (procedure-in datum)))
      ((_ . (and variables (_ . _) (? (lambda (_) (< depth deepest-closure)))))
       (list 'unquote
             `(closure ,@(append-map (match-lambda
                                       ((name . value)
                                        (list (symbol->keyword name)
                                              (value->datum value (+ depth 1)))))
                                     variables))))
      (((head . tail) . _) (cons (open head) (open tail)))
      ((#(items ...) . _) (list->vector (map open items)))
      (_ datum))))

(define* (value->text value #:optional type)
  "Return the start of VALUE as text.  TYPE is that of its field, if it is in one."
  (datum->text (abridge (if (and value (eq? type 'entity))
                            (mention value)
                            (mention-entities (value->datum value 0))))))
