;;; Every kind of save, cut short by a full disk and by a kill.
;;;
;;; A limit on the size of files stands in for both.  The write that reaches it fails if
;;; SIGXFSZ is ignored, and otherwise ends the process there and then.

(use-modules (ice-9 binary-ports) (ice-9 match) (srfi srfi-1) (srfi srfi-64)
             (support harness) (support maps) (support pictures) (support process))

(test-begin "interruptions")

(setenv "SDL_VIDEODRIVER" "offscreen")
(setenv "MESA_SHADER_CACHE_DISABLE" "true") ;which would meet the limit first
(setenv "REPRISE_NATIVE" "0")
(setenv "XDG_STATE_HOME" (in-scratch "kept"))
(setenv "XDG_DATA_HOME" (in-scratch "kept"))

(define (kept name) (in-scratch (in-vicinity "kept" name)))

(write-file "kept/level.scm" '(reprise-level 1) '(entity hero (health #:points 1)))
(write-file "kept/game.scm"
            '(use-modules (reprise))
            '(define-game #:size '(64 64) #:level "level.scm")
            '(define-component health (points i32))
            '(define-resource purse (coins i32))
            '(define-template goblin (health #:points 5))
            '(define-rule always (when (state (health))) (then #t)))
(write-picture "tiles.xpm" "rg")
(write-tiled "map.tmx"
             '(map #:orientation "orthogonal" #:width 2 #:height 1 #:tilewidth 1
                   #:tileheight 1
                   (tileset #:firstgid 1 #:name "tiles" #:tilewidth 1 #:tileheight 1
                            #:tilecount 2 (image #:source "tiles.xpm" #:width 2 #:height 1))
                   (layer #:id 1 #:name "ground" #:width 2 #:height 1 (cells 1 2))))

;; Each is the end of the file's name, what makes a change, and what saves it.
(define saves
  `(("level.scm"
     (persisting (field-set! (named 'hero) health 'points (fresh)))
     (save-level!))
    ("game.scm"
     (revise-template! goblin health 'points (fresh))
     (save-definition! goblin))
    ("one.scm"
     (resource-set! purse 'coins (fresh))
     (save-progress! 'one purse))
    (".layout"
     (begin (open-workbench!) (open-panel! 'time))
     (close-workbench!))
    ("run.recording"
     (begin (start-recording!) (step! 3) (stop-recording!))
     (save-recording (last-recording) "run.recording"))
    ("clip.recording"
     (step!)
     (save-recording (violation-clip (car (violations))) "clip.recording"))
    ("shot.png" #t (save-screenshot "shot.png"))
    ("map.png" #t (save-map-image ,(in-scratch "map.tmx") "map.png"))))

(define (run-saving . forms)
  "Evaluate FORMS in a process of their own, whose output is a pipe, and so has no limit."
  (cadr (run "sh" "-c" "{ reprise script \"$0\"; echo ended with $?; } 2>&1 | cat"
             (apply write-file "script.scm"
                    '(use-modules (reprise draw) (reprise internal game progress) (reprise profile)
                                  (reprise source) (reprise tiled) (reprise ui))
                    `(chdir ,(kept ""))
                    '(load-game "game.scm")
                    '(keep-progress-of! "toy")
                    '(setrlimit 'core 0 0)
                    '(define (fresh) (getpid))
                    '(define (limit! bytes) (setrlimit 'fsize bytes #f))
                    forms))))

(define (contents name)
  (match (run "find" (kept "") "-name" (string-append "*" name) "-printf" "%p")
    ((0 file) (call-with-input-file file get-bytevector-all #:binary #t))))

(define (drafts)
  (match (run "find" (kept "") "-name" ".reprise-*" "-printf" "%s " "-delete")
    ((0 sizes) (map string->number (string-tokenize sizes)))))

(apply run-saving (append-map cdr saves))
(define before (map (compose contents car) saves))

(test-group "a full disk"
  (let ((output (apply run-saving '(sigaction SIGXFSZ SIG_IGN)
                       (append-map (match-lambda
                                     ((_ change save)
                                      `(,change
                                        (limit! 20)
                                        (catch 'reprise-error
                                          (lambda () ,save)
                                          (lambda (_ message) (display message) (newline)))
                                        (limit! #f))))
                                   saves))))
    (for-each (lambda (name bytes)
                (test-match (string-append "is reported for " name)
                            (string-append "cannot write [^\n]*" name ": File too large")
                  output)
                (test-equal (string-append "leaves " name) bytes (contents name)))
              (map car saves) before)
    (test-equal "leaves no drafts" '() (drafts))
    (test-match "leaves the level's edits unsaved, not lost" "unsaved edits" output)))

(test-group "a kill"
  (for-each (match-lambda*
              (((name change save) bytes)
               (let ((output (run-saving change '(limit! 20) save)))
                 (test-equal (string-append "after 20 bytes leaves " name)
                   (list #t '(20) bytes)
                   (list (string-suffix? (format #f "ended with ~a\n" (+ 128 SIGXFSZ)) output)
                         (drafts) (contents name))))))
            saves before))

(test-group "an earlier pack"
  (mkdir (in-scratch "pack"))
  (define files
    (map (lambda (name) (write-file name "earlier"))
         '("pack/game" "pack/engine/reprise" "pack/engine/modules" "pack.tar.gz")))
  (define (pack-with trap)
    (car (run "sh" "-c" "trap \"$0\" XFSZ; ulimit -c 0; ulimit -f 100; exec \"$@\"" trap
              "reprise" "pack" (kept "game.scm") "--output" (in-scratch "pack"))))
  (test-equal "outlasts both" `((1 ,(- SIGXFSZ)) ,(make-list 4 "earlier\n"))
    (let ((statuses (map-in-order pack-with '("" "-"))))
      (list statuses (map read-file files)))))

(test-group "what is not a file"
  (mknod (kept "pipe") 'fifo #o600 0)
  (test-match "is not replaced" "cannot write pipe: it is not a file"
    (run-saving '(save-screenshot "pipe"))))

(test-end)
