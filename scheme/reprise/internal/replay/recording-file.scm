;;; Recordings on disk: a line with the format's version, then a packed datum of
;;; the replay point's contents, the items, and if it has Scheme objects, a graph of those.

(define-module (reprise internal replay recording-file)
  #:use-module (ice-9 iconv)
  #:use-module (ice-9 match)
  #:use-module (ice-9 regex)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal objects graph)
  #:use-module (reprise internal replay item-streams)
  #:use-module (reprise internal replay recording)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world contents)
  #:use-module (reprise internal world recorded-objects)
  #:use-module (reprise internal world specs)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (bytes->recording
            check-recording-bytes
            recording->pieces
            check-recording-file
            unreadable-recording?
            save-recording
            save-new-recording
            load-recording
            stream-recording))

(define version 5)
(define heading "reprise-recording ")
(define most-megabytes 256)

(define (losses items graphs)
  "Return a phrase for the objects that ITEMS and GRAPHS could not hold, or #f for none."
  ;; `append-map' would need stack for each item.
  (define (add-graphs item found) (append-reverse (item-graphs item) found))
  (match (append-map graph-losses
                     (append graphs (reverse (fold add-graphs '() (vector->list items)))))
    (() #f)
    ((only) only)
    ((first . rest) (simple-format #f "~a, and ~a more" first (length rest)))))

(define (warn-of-losses lost)
  (warn-user "the recording has a stand-in for ~a; to use one is an error" lost))

;;; Reading.

(define (slice bytes start end)
  (let ((part (make-bytevector (- end start))))
    (bytevector-copy! bytes start part 0 (- end start))
    part))

(define (body-of bytes)
  "Return the packed part of BYTES, and as a second value their format."
  (let* ((size (bytevector-length bytes))
         (start (string-map (lambda (letter) (if (char=? letter #\nul) #\? letter))
                            (bytevector->string (slice bytes 0 (min size 32))
                                                "ISO-8859-1"))))
    (match (string-match (string-append "^" heading "([0-9]+)\n") start)
      (#f (fail (cond ((string-prefix? (string-trim-right start char-set:digit) heading)
                       "it is cut short")
                      ((string-prefix? heading start)
                       "it is damaged; it may have been copied as text")
                      (else "it is not a recording"))))
      (line (let ((number (string->number (match:substring line 1))))
              (unless (<= 1 number version)
                (fail "it is of format ~a, and this Reprise reads up to ~a; use a newer \
Reprise" number version))
              (values (slice bytes (match:end line) size) number))))))

(define (check-recording-bytes bytes)
  "Refuse BYTES if they are damaged, cut short or too new."
  (%unpack (body-of bytes))
  #t)

(define (warn-of-unknown-components contents file)
  (match (delete-duplicates
          (remove owner-named
                  (append-map (match-lambda ((_ _ (names . _) ...) names))
                              (assq-ref contents 'tables))))
    (() #t)
    (names (warn-user "~a has components that this game does not define: ~a" file names))))

(define (update-items! items format)
  "Format 2 had lists and the like in the hash of the tables."
  (when (= format 2)
    (array-map! items (match-lambda (('hash hash) (list 'hash hash #f)) (item item)) items)))

(define (update-contents contents format)
  "Before format 4, games were played with the C library's `sin' and its like."
  (map (match-lambda
         (('notes . notes)
          (cons 'notes (if (< format 4) (acons 'system-math? #t notes) notes)))
         (other other))
       contents))

(define (replay-point-of contents graph format file)
  (let ((start (world->snapshot (%new-world 0 (assq-ref contents 'tick)))))
    (apply fill-world! (snapshot-world start) (update-contents contents format) graph)
    (warn-of-unknown-components contents file)
    start))

(define (bytes->recording bytes file)
  (define-values (body format) (body-of bytes))
  (match (%unpack body)
    ((contents (? vector? items) . graph)
     (let ((start (replay-point-of contents graph format file)))
       (and=> (losses items graph) warn-of-losses)
       (update-items! items format)
       (make-recording start items)))))

(define (bytes->streamed-recording bytes file)
  (define-values (body format) (body-of bytes))
  (define-values (contents length lossy graph) (scan-body body))
  (let ((start (replay-point-of contents graph format file)))
    (and=> (losses lossy graph) warn-of-losses)
    (make-streamed-recording start length (lambda () (open-items body)))))

(define (read-recording file decode)
  (let ((bytes (read-bytes file most-megabytes)))
    (call-catching (lambda () (call-untimed (lambda () (decode bytes file))))
                   (lambda (fault)
                     (let ((error (fault-exception fault)))
                       (fail "cannot read the recording ~a: ~a" file
                             (if (reprise-error? error)
                                 (reprise-error-text error)
                                 "it is damaged")))))))

(define (load-recording file)
  "Return the recording in FILE."
  (read-recording file bytes->recording))

(define (stream-recording file)
  "Return the recording in FILE, for one replay that compares no hashes.  Its items are
unpacked as they are played."
  (read-recording file bytes->streamed-recording))

;;; Writing.

(define (check-recording-file file)
  (check-replaceable file "a recording" (lambda (file) (file-starts-with? file heading))))

(define (recording->pieces recording stand-ins?)
  (define (refuse lost)
    (fail "a recording cannot hold ~a; keep that out of the world with `outside-world', or \
save with `#:stand-ins? #t'" lost))
  (define (body)
    (let* ((contents (world-contents))
           (items (recording-items recording))
           (graphs (delq #f (list (contents-graph contents (recording-thunks recording))))))
      (and=> (losses items graphs) (if stand-ins? warn-of-losses refuse))
      (cons* contents items graphs)))
  (let ((start (snapshot-world (recording-start recording))))
    (list (string->utf8 (simple-format #f "~a~a\n" heading version))
          (%pack (call-on-copy start body)))))

(define (unreadable-recording? file)
  (and (file-exists? file)
       (positive? (stat:size (stat file)))
       (not (false-if-exception (check-recording-bytes (read-bytes file most-megabytes))))))

(define* (save-recording recording file #:key stand-ins?)
  "Write RECORDING to FILE.  An object that cannot be saved is an error, unless STAND-INS?."
  (call-untimed
   (lambda ()
     (let ((pieces (recording->pieces recording stand-ins?)))
       (check-recording-file file)
       (when (unreadable-recording? file)
         (warn-user "the recording that could not be read is now in ~a"
                    (set-aside! file "unread")))
       (apply replace-file! file pieces)))))

(define (save-new-recording recording stem)
  "Write RECORDING to a new file that is named from STEM, and return its name.  It has
stand-ins for the objects that cannot be saved."
  (apply create-file! stem ".recording" (recording->pieces recording #t)))
