;;; `reprise explore': starting the worker processes that play the game, reporting the
;;; failures that they find, and stopping them.

(define-module (reprise internal commands explore)
  #:use-module (ice-9 format)
  #:use-module (ice-9 match)
  #:use-module (ice-9 threads)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base folders)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base workers)
  #:use-module (reprise internal commands options)
  #:use-module (reprise internal commands shutdown)
  #:use-module (reprise internal explore failures)
  #:use-module (reprise internal explore job)
  #:use-module (reprise internal explore progress)
  #:use-module (reprise internal game game)
  #:use-module (srfi srfi-1)
  #:export (main))

(define usage "\
Usage: reprise explore GAME [OPTION]...
Play GAME unattended, in search of rules that fire and errors, and save a clip of
each.  The status is 1 if there were any.  NAMES are separated by commas.
")

(define (names option text)
  (match (string-tokenize text (char-set-complement (char-set #\, #\space)))
    (() (usage-error "--~a takes names, with commas between them" option))
    (names (map string->symbol names))))

(define options
  (list (value-option "seconds" "N" "search for so long (60, or with --ticks no limit)"
                      #:convert (whole-number 1))
        (value-option "ticks" "N" "play about N ticks in each job"
                      #:convert (whole-number 1))
        (flag "first" "stop at the first failure")
        (value-option "seed" "S" "the seed of the player's choices"
                      #:convert (whole-number))
        (value-option "jobs" "J" "play in J processes (one for each core)"
                      #:convert (whole-number 1 256))
        (value-option "out" "DIR" "put the clips and the map in DIR (explored)")
        (value-option "level" "FILE" "start in this level")
        (value-option "enable" "NAMES" "start with these sets, systems or rules on"
                      #:convert names)
        (value-option "disable" "NAMES" "start with these off" #:convert names)
        (value-option "avoid" "NAMES" "never touch these inputs or actions" #:convert names)
        (flag "repairs" "make the repairs that rules ask for")
        (flag "no-frames" "never run the game's drawing systems")))

(define (prepare-folder! folder)
  (make-folder! folder)
  (unless (and (file-is-directory? folder) (access? folder W_OK))
    (fail "~a is not a folder that can be written in" folder)))

;;; Jobs.

(define-record-type <job>
  (make-job worker state ticks cells result)
  job?
  (worker job-worker)
  (state job-state set-job-state!)      ;`busy', `done' or `gone'
  (ticks job-ticks set-job-ticks!)
  (cells job-cells set-job-cells!)
  (result job-result set-job-result!))  ;once done: the inputs read, and positions visited

(define (in-state state jobs)
  (filter (lambda (job) (eq? (job-state job) state)) jobs))

(define (broadcast! jobs message)
  (for-each (lambda (job) (tell-worker! (job-worker job) message)) (in-state 'busy jobs)))

(define (give-up text)
  (clear-progress!)
  (display text (current-error-port))
  (exit 1))

;;; Findings.

;; How long a clip that is being shrunk may keep the command past its time.
(define seconds-of-grace 10)

(define (show-finding failure clips)
  (announce "~a~{~%    ~a~}" (failure-name failure)
            (append (string-split (failure-text failure) #\newline)
                    (match clips
                      (() '("It did not come again in a replay, so it has no clip.  Try \
`reprise run --check-determinism'."))
                      (_ (map (match-lambda
                                ((file ticks) (format #f "~a (~:d tick~:p)" file ticks)))
                              clips))))))

(define (supervise jobs seconds first?)
  "Handle the messages of JOBS until all are done.  Return a list of each failure and where
in the level it was."
  (define failures '())
  (define findings '())
  (define deadline +inf.0)              ;until a job has loaded the game
  (define (handle-message! job)
    (match (hear-worker (job-worker job))
      (('progress ticks cells)
       (set! deadline (min deadline (+ (elapsed) (or seconds +inf.0))))
       (set-job-ticks! job ticks)
       (set-job-cells! job cells))
      (('found failure)
       (tell-worker! (job-worker job)
                     (list 'first? (not (member failure failures same-failure?))))
       (unless (member failure failures same-failure?)
         (set! failures (cons failure failures))
         (announce "Found ~a after ~,1f s and ~:d ticks." (failure-name failure) (elapsed)
                   (apply + (map job-ticks jobs)))
         (broadcast! jobs (list 'known failure))
         (when first?
           (broadcast! jobs '(stop)))))
      (('clip failure position . clips)
       (show-finding failure clips)
       (set! findings (cons (list failure position) findings)))
      (('done . result) (set-job-state! job 'done) (set-job-result! job result))
      (('broken text) (give-up text))
      (#f (set-job-state! job 'gone)
          (announce "A job ~a before it was done." (dismiss-worker! (job-worker job))))))
  (sigaction SIGINT (lambda _
                      (sigaction SIGINT SIG_DFL)
                      (end-by-signal! SIGINT)
                      (set! deadline -inf.0)))
  (let loop ()
    (match (in-state 'busy jobs)
      (() (reverse findings))
      (busy
       (let ((ready (ready-workers (map job-worker busy) 0.2)))
         (for-each handle-message!
                   (filter (lambda (job) (memq (job-worker job) ready)) busy)))
       (cond ((> (elapsed) (+ deadline seconds-of-grace)) (broadcast! jobs '(hurry)))
             ((> (elapsed) deadline) (broadcast! jobs '(stop))))
       (show-progress "~:d ticks, ~:d states, ~d failure~:p"
                      (apply + (map job-ticks jobs)) (apply max (map job-cells jobs))
                      (length failures))
       (loop)))))

(define (draw-map! jobs findings file)
  "Have one of JOBS, which are done, draw where they all have been."
  (let* ((all (map (compose second job-result) jobs))
         (steered? (any car all))
         (worker (job-worker (first jobs))))
    (tell-worker! worker
                  (list 'draw
                        (cons steered? (append-map cdr (if steered? (filter car all) all)))
                        (filter-map (match-lambda
                                      ((failure position)
                                       (and position
                                            `(,@position ,(failure-name failure)))))
                                    findings)
                        file))
    (match (hear-worker worker)
      (('drawn) (announce "The map is ~a." file))
      (('broken text) (announce "There is no map: ~a" (string-trim-right text)))
      (#f (announce "There is no map: its job has ended.")))))

(define (read-names jobs)
  (sort (delete-duplicates
         (map (match-lambda ((or (_ name _) name) (symbol->string name)))
              (append-map (compose first job-result) jobs)))
        string<?))

(define (gathered key keywords)
  "Return a list of KEY and of all the names that it has in KEYWORDS, which may repeat it."
  (list key (concatenate (filter-map (lambda (item next) (and (eq? item key) next))
                                     (cons #f keywords) keywords))))

(define* (explore game #:key ticks (seconds (and (not ticks) 60)) (first? #f #:first)
                  (seed (random 1000000 (random-state-from-platform)))
                  (count (current-processor-count) #:jobs) (out "explored")
                  #:allow-other-keys #:rest keywords)
  "Explore GAME with the options of `reprise explore', and return true if all was well."
  (define (start index)
    (make-job (start-worker "explore"
                            `(,game ,@keywords
                                    #:out ,out #:seed ,(simple-format #f "~a ~a" seed index)
                                    ,@(append-map (lambda (key) (gathered key keywords))
                                                  '(#:enable #:disable #:avoid))))
              'busy 0 0 #f))
  (announce "Exploring ~a in ~d job~:p, with --seed ~a." (game-name (find-game game))
            count seed)
  (prepare-folder! out)
  (let* ((jobs (map-in-order start (iota count)))
         (findings (supervise jobs seconds first?))
         (done (in-state 'done jobs)))
    (unless (null? done)
      (announce "The game read ~a."
                (match (read-names done) (() "no input") (names (string-join names ", "))))
      (draw-map! done findings (in-vicinity out "map.png")))
    (for-each (compose dismiss-worker! job-worker) done)
    (announce "~a failure~p in ~:d ticks and ~d s."
              (if (null? findings) "No" (length findings)) (length findings)
              (apply + (map job-ticks jobs))
              (inexact->exact (round (elapsed))))
    (and (null? findings) (= (length done) count))))

(define (main arguments)
  (match arguments
    (("--worker") (serve-as-worker explore-game))
    (_ (match (parse-arguments arguments usage options)
         (((game) . keywords) (exit (apply explore game keywords)))
         (_ (usage-error "`explore' takes one game"))))))
