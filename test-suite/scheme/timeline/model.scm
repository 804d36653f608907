;;; Random sequences of everything that touches time and live data, against a
;;; plain model: lists, with no sharing, no ids of its own, and no cleverness.

(use-modules (ice-9 match) (reprise) (srfi srfi-1) (srfi srfi-64) (support harness)
             (support process))

(define dice #f)
(define (pick items) (list-ref items (random (length items) dice)))
(define (small) (exact->inexact (random 4 dice)))

;;; The model.  A world is (TICK . THINGS), and a thing is an alist: its id, its
;;; name in the level, x, hp, whether it is a `unit', and whether hp is its own.
;;; The present, the timeline and snapshots are worlds; the level is things.

(define present #f)
(define timeline '())                   ;worlds, each with the template's hp then
(define snapshots '())
(define level '())
(define unit-hp 1.0)
(define hp-field 'hp)
(define hp-type 'f64)

(define (get thing key) (assq-ref thing key))
(define (put thing key value) (acons key value (alist-delete key thing)))
(define (things) (cdr present))
(define (with-id id change things)
  (filter-map (lambda (thing) (if (eqv? (get thing 'id) id) (change thing) thing)) things))

(define (catch-up world old-hp)
  (cons (car world)
        (map (lambda (thing)
               (if (and (get thing 'unit?) (not (get thing 'own?))
                        (= (get thing 'hp) old-hp))
                   (put thing 'hp unit-hp)
                   thing))
             (cdr world))))

(define (stepped world)
  (cons (+ (car world) 1)
        (filter-map (lambda (thing)
                      (let ((x (+ (get thing 'x) 1)))
                        (and (< x 12)
                             (put (put thing 'x x) 'hp
                                  (- (get thing 'hp) (if (= x 5) 1 0))))))
                    (cdr world))))

(define (drop-future!)
  (set! timeline
        (filter (match-lambda ((world . _) (< (car world) (car present)))) timeline)))

(define (edit-model! things)
  (drop-future!)
  (set! present (cons (car present) things)))

;;; The game.

(define (stats-forms former)
  `((define-component stats (x f64) ,@(if (zero? (random 2 dice)) '((spare value)) '())
      (,hp-field ,hp-type ,@(if former `(#:was ,former) '())))
    (define-system march ((s stats))
      (set! s.x (+ s.x 1))
      (when (= s.x 5)
        (set! ,(symbol-append 's. hp-field) (- ,(symbol-append 's. hp-field) 1)))
      (when (>= s.x 12) (despawn! s)))))

(define (template-form)
  `(define-template unit (stats ,(symbol->keyword hp-field) ,unit-hp)))

(define source '())                     ;the latest forms, for another process
(define (redefine! forms)
  (set! source (append source forms))
  (for-each primitive-eval forms))
(define (the-stats) (module-ref (current-module) 'stats))

(define (observed)
  (cons (current-tick)
        (map (lambda (id)
               (list id (field-ref id (the-stats) 'x)
                     (exact->inexact (field-ref id (the-stats) hp-field))))
             (sort (entities) <))))

(define (expected world)
  (cons (car world)
        (sort (map (lambda (thing) (map (lambda (key) (get thing key)) '(id x hp)))
                   (cdr world))
              (lambda (a b) (< (car a) (car b))))))

;;; Moves.  Each acts on both, and may return #f to say that they disagreed.

(define (spawn-thing! persist?)
  (let* ((unit? (pick '(#t #t #f)))
         (own? (or (not unit?) (pick '(#t #f))))
         (hp (if own? (small) unit-hp))
         (x (small))
         (make (lambda ()
                 (apply spawn! `(,@(if unit? '(unit) '())
                                 ,(apply (the-stats) #:x x
                                         (if own? (list (symbol->keyword hp-field) hp)
                                             '()))))))
         (id (if persist? (persisting (make)) (make)))
         (thing `((id . ,id) (x . ,x) (hp . ,hp) (unit? . ,unit?) (own? . ,own?))))
    (when persist?
      (set! level (cons thing level)))
    (edit-model! (cons thing (things)))))

(define (change-thing! persist? undo?)
  (let ((candidates (filter (lambda (thing)
                              (or (not persist?)
                                  (find (lambda (other)
                                          (eqv? (get other 'id) (get thing 'id)))
                                        level)))
                            (things))))
    (unless (null? candidates)
      (let ((id (get (pick candidates) 'id)) (value (small)))
        (match (pick `((,(lambda () (field-set! id (the-stats) 'x value))
                        ,(lambda (thing) (put thing 'x value)))
                       (,(lambda () (field-set! id (the-stats) hp-field value))
                        ,(lambda (thing) (put (put thing 'hp value) 'own? #t)))
                       (,(lambda () (despawn! id)) ,(const #f))))
          ((act change)
           (if persist? (persisting (act)) (act))
           (cond (undo? (undo!) (drop-future!))
                 (else (when persist?
                         (set! level (with-id id change level)))
                       (edit-model! (with-id id change (things)))))))))))

(define (step-both!)
  (drop-future!)
  (set! timeline (acons present unit-hp timeline))
  (set! present (stepped present))
  (step!))

(define (seek-both!)
  (unless (find (match-lambda ((world . _) (>= (car world) (car present)))) timeline)
    (set! timeline (acons present unit-hp timeline)))
  (match (pick timeline)
    ((world . hp) (set! present (catch-up world hp)) (= (seek! (car world)) (car world)))))

(define (fork-both!)
  (equal? (call-with-fork (lambda ()
                            (step! 2)
                            (let ((seen (observed))) (for-each despawn! (entities)) seen)))
          (expected (stepped (stepped present)))))

(define (keep! restore) (set! snapshots (cons (list restore present unit-hp) snapshots)))
(define (snapshot-both!) (let ((kept (snapshot))) (keep! (lambda () (restore! kept)))))

(define files 0)
(define (save-world!)
  (set! files (+ files 1))
  (let ((file (in-scratch (format #f "~a.recording" files))))
    (start-recording!)
    (save-recording (stop-recording!) file)
    file))

(define (save-both!)
  ;; A file knows only of the last renaming, as a game's source does.
  (let ((file (save-world!)) (field hp-field))
    (keep! (lambda () (and (eq? field hp-field) (replay! (load-recording file)) #t)))))

(define (restore-both!)
  (unless (null? snapshots)
    (match (pick snapshots)
      ((restore world hp)
       (when (restore)
         (set! present (catch-up world hp))
         (set! timeline '()))))))

(define (restart-both!)
  (restart!)
  (set! timeline '())
  (set! present (cons 0 level)))

(define (migrate-both!)
  (let ((former hp-field))
    (when (zero? (random 2 dice))
      (set! hp-field
            (symbol-append 'hp- (string->symbol (number->string (length source))))))
    (set! hp-type (pick '(f64 f32 i32)))
    (redefine! (append (stats-forms (and (not (eq? former hp-field)) former))
                       (list (template-form))))))

(define (change-template!)
  (let ((old unit-hp))
    (set! unit-hp (small))
    (set! present (catch-up present old))
    (set! level (cdr (catch-up (cons 0 level) old)))
    (redefine! (list (template-form)))))

(define (save-level-both!)
  "The level, saved under a new name and read again, is the model's."
  (define (contents world) (sort (map (compose object->string cdr) (cdr world)) string<?))
  (set! files (+ files 1))
  (let ((file (in-scratch (format #f "copy-~a.scm" files))))
    (save-level! file)
    (equal? (call-with-fork (lambda () (load-level! file) (contents (observed))))
            (contents (expected (cons 0 level))))))

(define moves
  `(,@(make-list 8 step-both!) ,seek-both! ,seek-both! ,fork-both! ,snapshot-both!
    ,save-both!
    ,restore-both! ,restart-both! ,migrate-both! ,change-template! ,change-template!
    ,save-level-both!
    ,@(append-map (lambda (persist?)
                    (list (lambda () (spawn-thing! persist?))
                          (lambda () (change-thing! persist? #f))
                          (lambda () (change-thing! persist? #t))))
                  '(#f #f #t))))

(define (first-disagreement seed)
  (start-afresh!)
  (set! dice (seed->random-state seed))
  (set! source '())
  (set! snapshots '())
  (set! level '())
  (redefine! (append (stats-forms #f) (list (template-form))))
  (restart! (write-file (format #f "level-~a.scm" seed) '(reprise-level 1)))
  (restart-both!)
  (any (lambda (turn)
         (let ((move (pick moves)))
           (and (not (and (move) (equal? (observed) (expected present))))
                (list turn move (observed) (expected present)))))
       (iota 400)))

(test-begin "model")

(for-each
 (lambda (seed)
   (test-equal (format #f "seed ~a follows the model" seed) #f (first-disagreement seed))
   (save-level!)
   (spawn-many! 3 'unit)
   (let ((file (save-world!)))
     (step! 6)
     (test-equal "saving, loading in a new process and stepping equals stepping on"
       (list 0 (number->string (world-hash)))
       (run "reprise" "script"
            (apply write-file "resume.scm"
                   `(,(find (lambda (form) (eq? (car form) 'define-component))
                            (reverse source))
                     ,(find (lambda (form) (eq? (car form) 'define-system))
                            (reverse source))
                     ,(template-form)
                     (replay! (load-recording ,file))
                     (step! 6)
                     (display (world-hash))))))))
 (iota 12 1))

(test-end)
