;;; Printing entities, resources, variables and systems for the REPL's commands.

(define-module (reprise internal debug inspect)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal debug slots)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal objects differences)
  #:use-module (reprise internal systems systems)
  #:use-module (reprise internal timeline diff)
  #:use-module (reprise internal world operations)
  #:use-module (srfi srfi-1)
  #:export (print-entities
            print-resource
            print-variables
            print-systems))

(define most-printed 20)

(define (print-part part)
  (define field->text
    (match-lambda
      ((field . spec)
       (simple-format #f " ~s ~a" (symbol->keyword field) (show-value (%resolve spec))))))
  (match part
    ((name) (simple-format #t "  ~s~%" name))
    ((name . fields)
     (simple-format #t "  (~s~a)~%" name (string-concatenate (map field->text fields))))))

(define (print-resource name)
  (display "resource\n")
  (print-part (part-of #f name)))

(define (print-variables)
  "List the world's variables, if it has any."
  (let ((slots (world-variables)))
    (unless (null? slots)
      (display "variables\n"))
    (for-each (lambda (slot)
                (simple-format #t "  ~a ~a~%" (slot-key slot)
                               (show-value (slot-value slot))))
              slots)))

(define (print-entities entities)
  (define count (length entities))
  (for-each (lambda (entity)
              (simple-format #t "~a~%" (entity-label entity (%origin entity)))
              (for-each print-part
                        (sort (entity-parts entity)
                              (lambda (a b)
                                (string<? (symbol->string (car a))
                                          (symbol->string (car b)))))))
            (take entities (min count most-printed)))
  (simple-format #t "~a ~a~a~%" count (if (= count 1) "entity" "entities")
                 (if (> count most-printed)
                     (simple-format #f ", of which the first ~a are shown" most-printed)
                     "")))

(define (print-systems)
  "List the systems in running order, with their sets and the tiers that they are in."
  (let* ((systems (append-map systems-of-stage '(start update draw)))
         (rows (map (lambda (system)
                      (map (lambda (cell) (object->string cell display))
                           (list (definition-name system)
                                 (member-set (definition-value system))
                                 (running-tier system)
                                 (if (active? system) "" "disabled"))))
                    systems))
         (widths (fold (lambda (row widths) (map max widths (map string-length row)))
                       '(0 0 0 0) rows)))
    (for-each (lambda (row)
                (display (string-trim-right
                          (string-join (map string-pad-right row widths) "  ")))
                (newline))
              rows)))
