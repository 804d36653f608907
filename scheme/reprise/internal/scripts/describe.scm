;;; What a waiting script is doing, for the user and the tools.

(define-module (reprise internal scripts describe)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal coroutines programs)
  #:use-module (reprise internal coroutines stack-maps)
  #:use-module (reprise internal coroutines stacks)
  #:use-module (reprise internal coroutines suspensions)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal scripts sleepers)
  #:use-module (reprise internal scripts updates)
  #:use-module (reprise internal tracking closures)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (describe-script
            all-scripts
            script-frames
            script-name
            scripts-holding
            alike-scripts
            scripts-of))

;; One frame of a script.
(define-record-type <row>
  (make-row depth name place awaited locals)
  row?
  (depth row-depth)                     ;how many branches it is inside
  (name row-name)                       ;of its script or local procedure
  (place row-place)                     ;or #f
  (awaited row-awaited)                 ;words, or #f if it has called the next
  (locals row-locals))                  ;an alist

(define (row-text row)
  (string-append (symbol->string (row-name row))
                 (match (row-place row)
                   (#f "")
                   (place (simple-format #f ", ~a:~a" (basename (place-file place))
                                         (place-line place))))
                 (match (row-awaited row) (#f "") (words (string-append ": " words)))))

(define (awaited->text awaited)
  (match awaited
    (('wait deadline)
     (let ((left (max 0 (- deadline (present-time)))))
       (if (inf? left)
           "waits for ever"
           (simple-format #f "waits ~a more" (inexact->exact (ceiling left))))))
    (('wait-until) "waits until its test holds")
    (('wait-for name _) (simple-format #f "waits for `~a'" name))
    (('tween! _) "tweens")
    (((or 'start 'apply) . _) "is about to start")
    ((kind . _) (symbol->string kind))))

(define (visible-locals locals values)
  "Return an alist of those of LOCALS that the user's code can name, with their stored
VALUES."
  (define (add local stored found)
    (if (and (local-written? local) (not (equal? stored '(unset))))
        (let ((value (load-value stored)))
          (acons (local-name local) (if (local-boxed? local) (captured-value value) value)
                 (alist-delete (local-name local) found eq?)))
        found))
  (reverse (fold add '() locals values)))

(define (frame->row frame depth awaited)
  (match frame
    ((key label . values)
     (let* ((program (find-program key))
            (number (program-point program label))
            (stack-map (program-map program))
            (point (map-point stack-map number)))
       (make-row depth
                 (match (list (point-name (map-point stack-map (point-procedure point)))
                              key)
                   (('start-script! (or (? symbol? name) (_ (? symbol? name)))) name)
                   ((name _) name))
                 (program-place program number)
                 (and=> awaited awaited->text)
                 (visible-locals (point-locals stack-map point) values))))))

(define (suspension->rows suspension depth)
  (match suspension
    ((() (and awaited ('apply callee . _)))
     (list (make-row depth (callee-name (load-value callee)) #f (awaited->text awaited)
                     '())))
    ((() ((or 'race 'together) . branches))
     (append-map (lambda (branch) (suspension->rows branch (+ depth 1))) branches))
    ((() ((or 'wait 'tween!) _))
     (list (make-row depth (caadr suspension) #f (awaited->text (cadr suspension)) '())))
    (((frame . frames) awaited)
     (cons (frame->row frame depth (and (null? frames) awaited))
           (if (or (pair? frames) (memq (car awaited) '(race together)))
               (suspension->rows (list frames awaited) depth)
               '())))
    (_ '())))

(define (callee-name callee)
  (if (intrinsic? callee) (intrinsic-name callee) (handle-name callee)))

(define (script-rows script)
  "Return a row for each frame of the entity SCRIPT, the outermost first."
  (if (%alive? script)
      (call-in-time (script-real-time? script)
                    (lambda () (suspension->rows (present-suspension script) 0)))
      '()))

(define (script-real-time? script)
  (match (find-sleeper script) (#f #f) (state (sleeper-real-time? state))))

(define (script-frames script)
  "Return a list for each call that the entity SCRIPT waits in, the outermost first: of the
name of its script, its line, and an alist of its locals."
  (map (lambda (row)
         (list (row-name row) (and=> (row-place row) place-line) (row-locals row)))
       (script-rows script)))

(define (describe-script script)
  "Return a list for each call that the entity SCRIPT waits in: of how many branches it is
inside, a line of text, and an alist of its locals."
  (map (lambda (row) (list (row-depth row) (row-text row) (row-locals row)))
       (script-rows script)))

(define (script-name script)
  "Return the name by which the user would know the entity SCRIPT, or #f if it is none: that
of the outermost `define-script' that it is in, or else of the definition that started it."
  (match (and (%alive? script) (present-suspension script))
    (#f #f)
    ((and suspension ((_ . _) _)) (or (key-name (first-key suspension)) 'script))
    (suspension (match (suspension->rows suspension 0)
                  ((row . _) (row-name row))
                  (() 'script)))))

(define (alike-scripts scripts)
  "Return lists of those of SCRIPTS that wait at the same places, all in their order."
  (define groups (make-hash-table))
  (define (course script)
    (match (present-suspension script)
      (#f #f)
      (suspension (object->string (cons (map car (all-awaited suspension))
                                        (map (lambda (frame) (take frame 2))
                                             (all-frames suspension)))))))
  (define (add script courses)
    (let* ((course (course script))
           (others (hash-ref groups course '())))
      (hash-set! groups course (cons script others))
      (if (null? others) (cons course courses) courses)))
  (map (lambda (course) (reverse (hash-ref groups course)))
       (reverse (fold add '() scripts))))

(define (oldest-first find)
  "Return the scripts that FIND does for the schema of their component."
  (define (with-serial script)
    (cons (match (find-sleeper script) (#f +inf.0) (state (sleeper-serial state))) script))
  (if (lookup 'running-script 'component)
      (map cdr (stable-sort (map with-serial (find (schema-named 'running-script)))
                            (lambda (a b) (< (car a) (car b)))))
      '()))

(define (all-scripts)
  (oldest-first (lambda (schema) (%matches (list schema) '()))))

(define (scripts-of owner)
  "Return a list of the scripts that the entity OWNER owns, the oldest first."
  (oldest-first (lambda (schema) (if (%alive? owner) (%dependents owner schema) '()))))

(define (scripts-holding entity)
  "Return the scripts that have ENTITY in an argument or a local, the oldest first.
A number that happens to be its id cannot be told from it."
  (define (holds? frame) (any (lambda (value) (eqv? value entity)) (cddr frame)))
  (define (names-it? row) (memv entity (map cdr (row-locals row))))
  (oldest-first
   (lambda (_)
     (filter-map (match-lambda
                   ((script . state)
                    (and (any holds? (all-frames (sleeper-suspension state)))
                         (any names-it? (script-rows script))
                         script)))
                 (all-sleepers)))))
