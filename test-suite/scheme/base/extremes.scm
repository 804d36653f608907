;;; Input that is too large, too deep or too strange, much of it found by test-suite/fuzz.

(use-modules (ice-9 binary-ports) (ice-9 match) (reprise) (reprise inspect)
             (reprise internal base errors) (reprise internal base faults)
             (reprise internal base primitives) (reprise internal base watchdog)
             (rnrs bytevectors) (srfi srfi-1) (srfi srfi-64) (support harness)
             (support maps) (support playground))

(test-begin "extremes")

(load-game (write-playground))
(define health (definition-named 'health))

(define (times count text)
  (string-concatenate (make-list count text)))

(define deep (fold (lambda (_ inner) (list inner)) 1 (iota 200000)))

(test-group "a value that is too deep for Guile to print"
  (test-refused "in an error of the engine's" "got \\(\\(\\(" (restore! deep))
  (test-refused "in an error of Guile's" "Wrong type.*\\(\\(\\(" (+ (current-tick) deep))
  (test-refused "in a call to error" "oops.*\\(\\(\\(" (error "oops" deep))
  (test-refused "in an event" "got #<hit" (restore! ((definition-named 'hit) #:who deep))))

(test-group "values"
  (test-equal "an array of no dimensions comes back" '#0(1)
    (field-ref (spawn! (health #:note '#0(1))) health 'note))
  (test-refused "a number has a longest" "what can be saved" (health #:note (expt 10 100001))))

(test-group "levels"
  (for-each (match-lambda
              ((name pattern text)
               (test-refused name (string-append "extreme.scm:2: .*" pattern)
                 (restart! (write-file "extreme.scm" '(reprise-level 1) text)))))
            `(("lists" "nested too deeply" ,(make-string 3000000 #\())
              ("quotes" "nested too deeply" ,(make-string 3000000 #\'))
              ("comments" "nested too deeply" ,(times 2000000 "#|"))
              ("a deep value" "note"
               ,(string-append "(entity a (health #:note " (make-string 100000 #\()
                               (make-string 100002 #\))))
              ("a long number" "more than 100000 digits" ,(make-string 3000000 #\7))
              ("an array larger than its elements" "" "#2:60000:60000()")
              ("an array of many dimensions" "" "#900000000(1)")))
  (test-equal "a long string of digits is no number" 200000
    (begin (restart! (write-file "long.scm" '(reprise-level 1)
                                 `(entity a (health #:note ,(make-string 200000 #\7)))))
           (string-length (field-ref (named 'a) health 'note))))
  (test-assert "one that cannot be read raises an error of the engine's"
    (call-catching (lambda () (restart! (write-file "open.scm" "(")) #f)
                   (compose reprise-error? fault-exception))))

(test-group "maps"
  (define (map-of . children)
    `(map #:orientation "orthogonal" #:width 1 #:height 1 #:tilewidth 8 #:tileheight 8
          ,@children))
  (test-refused "deep JSON" "deep.tmj:1: this is nested too deeply"
    (restart! (write-file "deep.tmj" (string-append "{\"a\":" (make-string 3000000 #\[)))))
  (test-refused "deep XML" "deep.tmx:1: this is nested too deeply"
    (restart! (write-file "deep.tmx" (times 1000000 "<a>"))))
  (test-refused "a long number" "long.tmj:1: this number has more than 1000 digits"
    (restart! (write-file "long.tmj"
                          (string-append "{\"a\":0." (make-string 100000 #\7) "}"))))
  (test-refused "deep groups" "groups.tmx: groups or properties are nested more than 100 deep"
    (restart! (write-tiled "groups.tmx"
                           (map-of (fold (lambda (id inner) `(group #:id ,id ,inner))
                                         '(group #:id 1) (iota 100 2)))))))

(test-group "recordings"
  (define (load-packed packed)
    (let ((file (in-scratch "extreme.recording")))
      (call-with-output-file file
        (lambda (port) (display "reprise-recording 1\n" port) (put-bytevector port packed)))
      (load-recording file)))
  (define (load-bytes . pieces)
    (load-packed (compress (u8-list->bytevector (concatenate pieces)) 'zstd)))
  (define (bytes-of datum)
    (bytevector->u8-list (%unpack-zstd (%pack datum) 1000)))
  (define (allocating-little thunk)
    (define (allocated) (assq-ref (gc-stats) 'heap-total-allocated))
    (let* ((before (allocated))
           (message (error-of (thunk))))
      (if (< (- (allocated) before) 100e6) message "it took too much memory")))
  (test-match "an array larger than its elements" "it is damaged"
    (allocating-little (lambda ()
                         (load-bytes '(13) (bytes-of '(#t ((0 9999) (0 9999)) ()))))))
  (test-match "vectors that each claim all that is left" "it is damaged"
    (allocating-little
     (lambda () (load-bytes (concatenate (make-list 900 '(9 0 0 1 0))) (make-list 65536 0)))))
  (test-refused "a long number" "it is damaged"
    (load-bytes '(11 0 0 16 0) (make-list #x100000 (char->integer #\7))))
  (define* (load-contents #:key (notes '()) (tables '()))
    (load-packed (%pack `(((tick . 0) (generator . ,(%generator)) (generations () ())
                           (free-slots) (ledgers) (rule-memory) (notes ,@notes)
                           (tables ,@tables))
                          #()))))
  (define (of-origin origin)
    `((,(%entity-at %play-range 0 0)) (,origin)))
  (test-assert "sound contents"
    (load-contents #:notes '((level . "a.scm") (templates (coin (health (n . 1)))))
                   #:tables (list (of-origin '(hero (coin) ((not health)))))))
  (for-each (lambda (table)
              (test-refused "a table of the wrong shape" "it is damaged"
                (load-contents #:tables (list table))))
            `((() () (#f #f)) (() () (health #f (#f i32 #f)))
              ,(of-origin 5) ,(of-origin '(hero (coin) (health)))))
  (for-each (lambda (note)
              (test-refused "a note of the wrong shape" "it is damaged"
                (load-contents #:notes (list note))))
            '((templates ()) (templates (coin (health 1))) (level . 3) (start 4) (other))))

(test-end)
