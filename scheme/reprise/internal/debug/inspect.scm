;;; Printing entities, resources, variables, scripts and systems for the REPL's commands.

(define-module (reprise internal debug inspect)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal debug labels)
  #:use-module (reprise internal debug roles)
  #:use-module (reprise internal debug slots)
  #:use-module (reprise internal debug value-text)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal scripts describe)
  #:use-module (reprise internal systems systems)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world operations)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (print-entities
            print-resource
            print-variables
            print-scripts
            print-systems))

(define most-printed 20)

(define (print-part part)
  (define field->text
    (match-lambda
      ((field . spec)
       (simple-format #f " ~s ~a" (symbol->keyword field)
                      (value->text (%resolve spec)
                                   (field-type (owner-named (car part)) field))))))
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
                               (value->text (slot-value slot))))
              slots)))

(define (label entity)
  (match (entity-role entity)
    (('script _) (string-append "script " (entity->string entity)))
    (_ (entity->string entity))))

(define (print-count count shown singular plural)
  (simple-format #t "~a ~a~a~%" count (if (= count 1) singular plural)
                 (if (> count shown)
                     (simple-format #f ", of which the first ~a are shown" shown)
                     "")))

(define (first-few items)
  (take items (min (length items) most-printed)))

(define (print-entities entities)
  (define (print entity)
    (simple-format #t "~a~%" (label entity))
    (for-each print-part
              (sort (entity-parts entity)
                    (lambda (a b)
                      (string<? (symbol->string (car a)) (symbol->string (car b)))))))
  (for-each print (first-few entities))
  (print-count (length entities) most-printed "entity" "entities"))

(define most-alike 3)

(define* (print-scripts #:optional name)
  "List the scripts, with one for many that are alike; or each that is in a call of NAME."
  (define print-frame
    (match-lambda
      ((depth text locals)
       (let ((indent (make-string (* 2 (+ depth 1)) #\space)))
         (simple-format #t "~a~a~%" indent text)
         (for-each (match-lambda
                     ((name . value)
                      (simple-format #t "~a  ~a = ~a~%" indent name (value->text value))))
                   locals)))))
  (define (print script)
    (simple-format #t "~a~a~%" (label script)
                   (match (part-of script 'running-script)
                     ((_ ('owner . (? %alive? owner)) . _)
                      (string-append ", of " (label owner)))
                     (_ "")))
    (for-each print-frame (describe-script script)))
  (define print-group
    (match-lambda
      ((script) (print script))
      ((script . others)
       (print script)
       (simple-format #t "  and ~a more that wait there; see ,scripts ~a~%" (length others)
                      (script-name script)))))
  (define (split-if-few group)
    (if (or name (<= (length group) most-alike)) (map list group) (list group)))
  (define (wanted? script)
    (or (not name) (eq? (script-name script) name) (assq name (script-frames script))))
  (let* ((scripts (filter wanted? (all-scripts)))
         (groups (first-few (append-map split-if-few (alike-scripts scripts)))))
    (for-each print-group groups)
    (print-count (length scripts) (apply + (map length groups)) "script" "scripts")))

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
