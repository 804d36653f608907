;;; Letting the closures of a form that defines no name, such as (register! 'fire (lambda
;;; ...)), follow its edits.  A new form succeeds one that a save drops if the two differ
;;; only inside their lambdas, and no other that comes or goes is like them.

(define-module (reprise internal load succession)
  #:use-module (ice-9 match)
  #:use-module (reprise internal load forms)
  #:use-module (reprise internal tracking closures)
  #:use-module (srfi srfi-1)
  #:export (follow-edited-forms!))

(define (skeleton form)
  (cons (form-module form)
        (let strip ((datum (syntax->datum (form-syntax form))))
          (match datum
            (((or 'lambda 'lambda* 'λ 'case-lambda 'match-lambda 'match-lambda*) . _)
             'lambda)
            ((items ...) (map strip items))
            (_ datum)))))

(define (by-skeleton forms others)
  "Return a table from skeletons to lists of the FORMS without a name, which have lambdas
that no form of OTHERS has."
  (let ((taken (make-hash-table))
        (table (make-hash-table)))
    (for-each (lambda (owner) (hash-set! taken owner #t)) (append-map form-owners others))
    (for-each (lambda (form)
                (when (and (null? (form-defines form)) (pair? (form-owners form))
                           (not (any (lambda (owner) (hash-ref taken owner))
                                     (form-owners form))))
                  (let ((key (object->string (skeleton form))))
                    (hash-set! table key (cons form (hash-ref table key '()))))))
              forms)
    table))

(define (follow-edited-forms! old new)
  "Note that the game's forms were OLD, and that they are NEW, which have been evaluated."
  (let ((added (by-skeleton new old)))
    (hash-for-each (lambda (key dropped)
                     (match (list dropped (hash-ref added key))
                       (((before) (after))
                        (for-each succeed-owner! (form-owners before) (form-owners after)))
                       (_ #f)))
                   (by-skeleton old new))))
