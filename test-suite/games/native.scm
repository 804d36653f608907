;;; Every system of the games is native, and plays them as bytecode does.

(use-modules (ice-9 ftw) (reprise) (reprise internal definitions handles)
             (reprise internal definitions registry) (reprise internal replay session)
             (srfi srfi-1) (srfi srfi-64) (support harness))

(define (in-game game file) (in-source (string-append "games/" game "/" file)))

(define games
  (filter (lambda (game) (file-exists? (in-game game "main.scm")))
          (scandir (in-source "games"))))

(define (hashes-of recording tier)
  (with-tier tier
    (replay! recording)
    (let next ((hashes '()))
      (if (replaying?)
          (begin (step! 100) (next (cons (world-hash) hashes)))
          hashes))))

(test-begin "the games' systems")

(define (check game)
  (load-game (in-game game "main.scm"))
  (let ((names (map definition-name (definitions 'system))))
    (test-equal (string-append "are native in " game) '()
      (filter-map (lambda (name)
                    (and (not (eq? (system-tier name) 'native)) (list name (explain name))))
                  names))
    (when (file-exists? (in-game game "win.recording"))
      (let* ((recording (load-recording (in-game game "win.recording")))
             (expected (hashes-of recording 'bytecode)))
        (test-assert (string-append "which has a long recording") (> (length expected) 3))
        (test-equal "that both tiers play alike" expected (hashes-of recording 'native))))
    (length names)))

(test-assert "and are many" (> (apply + (map-in-order check games)) 100))

(test-end)
