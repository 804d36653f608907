;;; Promises, streams, character sets and local record types go into recordings.  What
;;; cannot is refused, or has a stand-in that is an error to use.

(use-modules (ice-9 match) (reprise) (srfi srfi-1) (srfi srfi-9) (srfi srfi-41)
             (srfi srfi-64) (srfi srfi-69) (support harness) (support process))

(test-begin "unusual")

(define heading
  '(use-modules ((ice-9 streams) #:select (make-stream vector->stream)) (reprise)
                (reprise profile) (srfi srfi-9) (srfi srfi-9 gnu) (srfi srfi-41)
                ((srfi srfi-45) #:prefix s45:)))

(define (game . forms) (apply write-file "game.scm" heading forms))

(define (script game . forms)
  (second (run "reprise" "script"
               (apply write-file "script.scm" `(load-game ,game) forms))))

(define recording (in-scratch "unusual.recording"))

(define (played-and-replayed . forms)
  "Return what another process logs in the replay of ticks 4 to 6 of FORMS, if that is what
the game logged, with the same hashes; or else both."
  (let* ((file (apply game '(define log '())
                      '(define (log! . items) (set! log (append log items)))
                      forms))
         (report '(write (list log (replay-divergence) (world-hash))))
         (played (script file '(step! 3) '(set! log '()) '(start-recording!) '(step! 3)
                         `(save-recording (stop-recording!) ,recording) report))
         (replayed (script file `(replay! (load-recording ,recording)) '(step! 3) report)))
    (if (equal? played replayed)
        (first (call-with-input-string played read))
        (list played replayed))))

(test-equal "character sets" '(4 #t #f 5 #t #f 6 #t #f)
  (played-and-replayed
   '(define-resource seen (letters value (char-set)) (others value))
   '(define-system spell ((s seen))
      (when s.others
        (let ((size (+ 1 (char-set-size s.letters))))
          (log! size (char-set-contains? s.others #\λ) (char-set-contains? s.others #\b))))
      (set! s.letters (char-set-adjoin s.letters (integer->char (+ 96 (current-tick)))))
      (set! s.others (char-set-complement s.letters)))))

(test-equal "promises, forced or not" '(1 10 2 20 3 30 1 10 2 20 3 30 1 10 2 20 3 30)
  (played-and-replayed
   '(define promises '())
   '(define-system promise ()
      (let ((tick (current-tick)))
        (when (<= tick 3)
          (set! promises
                (append promises (list (cons (delay tick) (s45:delay (* 10 tick)))))))
        (for-each (lambda (both) (log! (force (car both)) (s45:force (cdr both))))
                  (if (> tick 3) promises (list (car promises))))))))

(test-equal "a promise is as it was when the recording started" '(1 2 2 1 2 2 1 2 2)
  (played-and-replayed
   '(define count 0)
   '(define (next!) (set! count (+ count 1)) count)
   '(define early (delay (next!)))
   '(define late (delay (next!)))
   '(define-system wait ()
      (log! (force early))
      (when (> (current-tick) 3)
        (log! (force late) count)))))

(test-equal "what play has done to a promise's value" '(4 5 6)
  (played-and-replayed
   '(define hero (delay (vector 0)))
   '(define port (delay (open-output-string)))
   '(define-system grow ()
      (display "outside" (force port))
      (vector-set! (force hero) 0 (+ 1 (vector-ref (force hero) 0)))
      (log! (vector-ref (force hero) 0)))))

(test-equal "also in the process that made it, whose present is left alone"
    "(#(3) #(1) #(3))"
  (script (game '(define hero (delay (vector 0)))
                '(define-system grow () (vector-set! (force hero) 0 (current-tick))))
          '(step!) '(start-recording!) '(step! 2)
          `(save-recording (stop-recording!) ,recording)
          `(define loaded (load-recording ,recording))
          '(define (look) (vector-copy (force hero)))
          '(write (let* ((present (look)) (start (begin (replay! loaded) (look))))
                    (step! 2)
                    (list present start (look))))))

(test-equal "streams" '(#t 16 d 3 #t 25 end 4 #t 36 end 5)
  (played-and-replayed
   '(define (rolls) (stream-cons (random 6) (rolls)))
   '(define dice (rolls))
   '(define-resource next (squares value) (letters value) (counts value))
   '(define-system begin-all ((n next)) #:set start
      (set! n.squares (stream-map (lambda (n) (* n n)) (stream-from 1)))
      (set! n.letters (stream-append (vector->stream #(a b)) (stream 'c 'd)))
      (set! n.counts (make-stream (lambda (n) (cons n (+ n 1))) 0)))
   '(define-system take ((n next))
      (log! (< (stream-car dice) 6) (stream-car n.squares)
            (if (stream-null? n.letters) 'end (stream-car n.letters)) (stream-car n.counts))
      (set! dice (stream-cdr dice))
      (set! n.squares (stream-cdr n.squares))
      (set! n.counts (stream-cdr n.counts))
      (unless (stream-null? n.letters)
        (set! n.letters (stream-cdr n.letters))))))

(test-equal "records of local types" '(4 "#<4>" #t #f 5 "#<5>" #t #f 6 "#<6>" #t #f)
  (played-and-replayed
   '(define (counters)
      (define-record-type <counter> (counter n self) counter?
        (n count set-count!) (self self set-self!))
      (set-record-type-printer! <counter>
        (lambda (it port) (format port "#<~a>" (count it))))
      (let ((one (counter 0 #f)))
        (set-self! one one)
        (list one counter? (lambda (it) (set-count! (self it) (+ (count it) 1)) (count it))
              counter)))
   '(define loaded (counters))
   '(define made #f)
   '(define other #f)
   '(define-system make () #:set start
      (set! made (counters))
      (set! other ((cadddr loaded) 0 #f)))
   '(define-system count-up ()
      (log! ((caddr made) (car made)) (object->string (car made))
            ((cadr loaded) other) ((cadr made) other)))))

(test-group "our streams"
  (define (guile name) (module-ref (resolve-interface '(srfi srfi-41)) name))
  (define (observed make arguments)
    "Return the start of a stream, between the calls that it makes; or the error."
    (define seen '())
    (define (see! item) (set! seen (cons item seen)) item)
    (define (watch argument)
      (if (procedure? argument) (lambda all (apply argument (see! all))) argument))
    (catch #t
      (lambda ()
        (let loop ((rest (see! (apply make (map watch arguments)))) (left 6))
          (unless (or (zero? left) (stream-null? rest))
            (see! (if (= left 5) 'skipped (stream-car rest)))
            (loop (stream-cdr rest) (- left 1)))))
      (lambda error (see! error)))
    (map (lambda (item) (or (stream? item) item)) seen))
  (define-syntax-rule (test-alike (name argument ...) ...)
    (begin (test-equal (object->string '(name argument ...))
             (observed (guile 'name) (list argument ...))
             (observed name (list argument ...)))
           ...))
  (define few (stream 1 2 3 4))
  (define (small? n) (< n 3))
  (test-alike (list->stream '(1 2)) (list->stream 5) (stream-append)
              (stream-append few stream-null few) (stream-concat (stream few few))
              (stream-concat (stream few 5)) (stream-constant) (stream-constant 1 2)
              (stream-drop-while small? few) (stream-filter even? few) (stream-from 2)
              (stream-from 2 -1/2) (stream-from 'a) (stream-iterate 1+ 0) (stream-map - few)
              (stream-map + few (stream 1 2 3)) (stream-map 5 few) (stream-range 1 4)
              (stream-range 4 1) (stream-range 0 5 2) (stream-range 1 0 0)
              (stream-reverse few) (stream-scan + 0 few) (stream-take 3 few)
              (stream-take 9 few) (stream-take -1 few) (stream-take-while small? few)
              (stream-unfold - small? 1+ 0) (stream-zip few few)))

(define-resource box (item value))
(define named-table (make-weak-key-hash-table))
(define (store! item) (resource-set! box 'item item) #t)

(test-group "a field"
  (for-each (lambda (name item)
              (test-refused name "field `item' of `box' takes only what can be saved"
                (store! (list 1 item))))
            '("refuses a snapshot" "a weak table" "a fluid" "and a closure of Guile's")
            (list (snapshot) (make-weak-key-hash-table) (make-fluid)
                  (record-predicate (make-record-type 'plain '()))))
  (test-assert "takes one that a variable names, or that a table needs"
    (store! (list named-table (make-hash-table equal?) (eval '(let ((n 1)) (lambda () n))
                                                             (current-module))))))

(test-equal "each entity has its own copy of a default whose type is local" #f
  (evaluate (define (fresh)
              (define-record-type <purse> (purse coins) purse? (coins coins))
              (purse 0))
            (define-component wallet (purse value (fresh)))
            (eq? (field-ref (spawn! wallet) wallet 'purse)
                 (field-ref (spawn! wallet) wallet 'purse))))

(test-group "what a recording cannot hold"
  (define file
    (game '(define out #f)
          '(define-resource box (item value))
          '(define-system open () #:set start
             (set! out (list (open-output-string)
                             (record-predicate (make-record-type 'plain '())))))
          '(define-system use ()
             (when (= (current-tick) 5) ((cadr out) 1)))))
  (define (saving . options)
    (script file '(step!) '(start-recording!) '(step! 2)
            `(save-recording (stop-recording!) ,recording ,@options)))
  (define (replaying . forms)
    (apply script file `(replay! (load-recording ,recording)) forms))
  (delete-file recording)
  (test-match "is refused, with its variable"
      "script.scm:[0-9]+: a recording cannot hold #<output: .* variable `out', and 1 more"
    (saving))
  (test-match "or its field" "cannot hold #<.* in the field `item' of `box'"
    (script file '(resource-set! box 'item `(,@(iota 40) ,(current-input-port)))
            '(start-recording!) `(save-recording (stop-recording!) ,recording)))
  (test-match "or its edit" "cannot hold #<snapshot of tick 1> in an edit after tick 1"
    (script file '(start-recording!) '(step!) '(set! out (snapshot))
            `(save-recording (stop-recording!) ,recording)))
  (test-assert "and no file is written" (not (file-exists? recording)))
  (test-match "can have a stand-in" "has a stand-in for #<output: .* in the variable `out'"
    (saving #:stand-ins? #t))
  (test-match "with which the rest replays" "has a stand-in for .*\\(3 #f\\)"
    (replaying '(step! 2) '(write (list (current-tick) (replay-divergence)))))
  (test-match "until it is called" "game.scm:[0-9]+: .*the recording could not hold #<proc"
    (replaying '(step! 4)))
  (test-match "or used" "Wrong type.*#<not in the recording: #<output: .* `out'>"
    (replaying '(display 1 (car out))))
  (test-equal "--record keeps the work" '(0 #t)
    (let ((again (in-scratch "again.recording")))
      (list (first (run "reprise" "run" file "--headless" "--ticks" "2"
                        "--replay" recording "--record" again))
            (string-suffix? "#<recording of 2 ticks>"
                            (script file `(write (load-recording ,again))))))))

(test-end)
