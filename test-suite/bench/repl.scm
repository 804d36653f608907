;;; The tick rate of a game, in real time, while its REPL is misused.

(use-modules (ice-9 textual-ports) (srfi srfi-1) (support harness) (support process)
             (support timing))

(define path (in-scratch "game.sock"))
(define game
  (start-game (write-file "game.scm"
                          '(define-module (game) #:use-module (reprise))
                          '(define-component position (x f64))
                          '(define times '())
                          '(define-system populate () #:set start
                             (spawn-many! 1000 position))
                          '(define-system move ((p position)) (set! p.x (+ p.x dt)))
                          '(define-system clock ()
                             (set! times (cons (get-internal-real-time) times))))
              "--headless" "--socket" path))
(define observer (connect-to path))

(define (during label misuse)
  (ask observer '(set! times '()))
  (let ((client (connect-to path)))
    (misuse client)
    (let* ((times (value-of observer 'times))
           (gaps (map (lambda (later earlier) (/ (- later earlier) 1e6)) times
                      (cdr times))))
      (row label "~7,1f ~14,1f ms" (/ (* 1000 (length gaps)) (reduce + 0 gaps))
           (reduce max 0 gaps)))
    (close-port client)))

(define (send text)
  (lambda (client) (put-string client text) (force-output client) (sleep 3)))

(heading "A game at 60 ticks a second, while a client...")
(row "" "~7@a ~17@a" "ticks/s" "longest gap")
(during "does nothing" (send ""))
(during "makes 1,000 errors" (lambda (client)
                               (for-each (lambda (i) (ask client `(car ,i))) (iota 1000))))
(during "leaves a form half typed" (send "(define (half"))
(during "stops reading" (send (string-join (make-list 50 "(make-string 100000 #\\x)"))))
(during "makes 5,000 definitions"
        (lambda (client)
          (for-each (lambda (i)
                      (ask client (if (even? i)
                                      `(define (helper x) (+ x ,i))
                                      `(define-system move ((p position))
                                         (set! p.x (+ p.x (* ,i dt)))))))
                    (iota 5000))))
(stop game)
