;;; The gaps between the ticks of a game that runs in real time, while one of its systems is
;;; redefined every five seconds.  In the environment, REPRISE_BENCH_MINUTES says for how
;;; long, and REPRISE_BENCH_GAMES which, with spaces between their names.

(use-modules (ice-9 format) (ice-9 match) (srfi srfi-1) (support harness) (support process)
             (support timing))

(define minutes (string->number (or (getenv "REPRISE_BENCH_MINUTES") "1")))

(define games
  '(("arena" . "test-suite/bench/whole/arena.scm")
    ("cabs" . "test-suite/bench/whole/cabs.scm")
    ("colony" . "test-suite/bench/whole/colony.scm")
    ("sand" . "test-suite/bench/whole/sand.scm")
    ("platformer" . "games/platformer/main.scm")
    ("vigil" . "games/vigil/main.scm")))

(define (systems-in file)
  (call-with-input-file file
    (lambda (port)
      (filter (match-lambda (('define-system . _) #t) (_ #f))
              (unfold eof-object? identity (lambda (_) (read port)) (read port))))))

(define (changed system number)
  "Return the form SYSTEM with an addition, so that no cache has its code."
  `(,@system (when (= (current-tick) ,(- -1 number)) (error "before the start"))))

(define watch
  '(begin
     (define-set watching #:real-time? #t)
     (define gaps '())
     (define latest #f)
     (define-system note-gap () #:set watching
       (outside-world
        (let ((now (/ (get-internal-real-time) 1e6)))
          (when (and latest (> (- now latest) 20))
            (set! gaps (cons (- now latest) gaps)))
          (set! latest now))))))

(define (measure name file)
  (define path (in-scratch (string-append name ".sock")))
  (define game (start-game file "--headless" "--socket" path))
  (define client (connect-to path))
  (define systems (systems-in file))
  (define recording (in-vicinity (dirname file) "win.recording"))
  (when (file-exists? recording)
    (ask client `(replay! (load-recording ,recording) #:loop? #t)))
  (ask client watch)
  (do ((number 0 (+ number 1))) ((>= number (* 12 minutes)))
    (sleep 5)
    (ask client (changed (list-ref systems (modulo number (length systems))) number)))
  (let ((gaps (value-of client 'gaps))
        (frame (/ 1000.0 (value-of client '(seconds 1)))))
    (row name "~6,1f ms ~8d ~10d" (reduce max frame gaps)
         (count (lambda (gap) (>= gap (* 2 frame))) gaps) (value-of client '(current-tick))))
  (stop game))

(setenv "XDG_CACHE_HOME" (in-scratch "cache"))
(heading (format #f "Gaps between ticks, in ~a minute~:p with redefinitions" minutes))
(row "" "~9@a ~8@a ~10@a" "longest" "dropped" "last tick")
(for-each (lambda (name) (measure name (in-source (assoc-ref games name))))
          (match (getenv "REPRISE_BENCH_GAMES")
            (#f (map car games))
            (names (string-split names #\space))))
