;;; Reading and writing the files that users keep.  Whatever the engine saves, it saves
;;; with `replace-file!' or `create-file!', and never over a file of another kind.

(define-module (reprise internal base files)
  #:use-module (ice-9 binary-ports)
  #:use-module (ice-9 iconv)
  #:use-module (reprise internal base errors)
  #:export (read-bytes
            file-starts-with?
            absolute-name
            file-signature
            check-replaceable
            replace-file!
            create-file!
            create-recovery-file!
            set-aside!
            copy-aside!
            call-with-folder-lock))

(define (on-file verb file thunk)
  (unless (string? file)
    (fail "expected the name of a file, but got ~s" file))
  (explaining (string-append verb " " file) thunk))

(define (check-regular verb file)
  (unless (eq? (stat:type (stat file)) 'regular)
    (fail "cannot ~a ~a: it is not a file" verb file)))

(define (read-bytes file megabytes)
  "Return the contents of FILE, which may be at most MEGABYTES long."
  (on-file "read" file
           (lambda ()
             (check-regular "read" file)
             (when (> (stat:size (stat file)) (ash megabytes 20))
               (fail "cannot read ~a: it is larger than ~a MB" file megabytes))
             (let ((bytes (call-with-input-file file get-bytevector-all #:binary #t)))
               (if (eof-object? bytes) #vu8() bytes)))))

(define (absolute-name file)
  "Return FILE, which need not exist, with its links resolved."
  (on-file "find" file
           (lambda ()
             (cond ((file-exists? file) (canonicalize-path file))
                   ((file-exists? (dirname file))
                    (in-vicinity (canonicalize-path (dirname file)) (basename file)))
                   (else (fail "cannot find ~a: there is no folder ~a"
                               file (dirname file)))))))

(define (file-starts-with? file prefix)
  "Return true if FILE starts with PREFIX, a string with a character for each byte."
  (equal? (on-file "read" file
                   (lambda ()
                     (call-with-input-file file
                       (lambda (port) (get-bytevector-n port (string-length prefix)))
                       #:binary #t)))
          (string->bytevector prefix "ISO-8859-1")))

(define (file-signature file)
  "Return something that changes when FILE is saved, in place or by renaming; or #f."
  (let ((status (stat file #f)))
    (and status
         (map (lambda (field) (field status))
              (list stat:ino stat:size stat:mtime stat:mtimensec)))))

;;; Writing.

(define (check-replaceable file kind of-kind?)
  "Raise an error unless FILE is missing or empty, or is OF-KIND?.  KIND is a phrase."
  (on-file "write" file
           (lambda ()
             (when (file-exists? file)
               (check-regular "write" file)
               (unless (or (zero? (stat:size (stat file))) (of-kind? file))
                 (fail "~a is not ~a, and was left alone" file kind))))))

(define (call-with-folder folder proceed)
  (let ((descriptor (open-fdes folder (logior O_RDONLY O_CLOEXEC))))
    (unwind-protect (proceed descriptor)
      (close-fdes descriptor))))

(define (rename-durably! from to)
  "Rename a file within its folder, so that a power cut cannot take that back."
  (rename-file from to)
  ;; Not every file system can, and the file is in its place by now.
  (false-if-exception (call-with-folder (dirname to) fsync)))

(define (replace-file! file . pieces)
  "Make FILE hold the bytevectors PIECES.  Whatever happens, it is whole: either as
it was, or as it should be."
  (on-file
   "write" file
   (lambda ()
     (when (file-exists? file)
       (check-regular "write" file)
       (unless (access? file W_OK)
         (fail "cannot write ~a: it is read-only" file)))
     (let* ((target (if (file-exists? file) (canonicalize-path file) file))
            (port (mkstemp (in-vicinity (dirname target) ".reprise-XXXXXX")))
            (draft (port-filename port)))
       (unwind-protect
           (begin
             (setvbuf port 'none)
             (for-each (lambda (bytes) (put-bytevector port bytes)) pieces)
             (chmod port (if (file-exists? target)
                             (stat:perms (stat target))
                             (logand #o666 (lognot (umask)))))
             (fsync port)
             (rename-durably! draft target))
         (close-port port)
         (when (file-exists? draft)
           (delete-file draft)))))))

(define (call-with-new-file stem suffix fill!)
  "Make the empty file STEM + SUFFIX, with -2, -3 and so on between them if that is taken.
Call FILL! on its name, and return that."
  (define (reserve number)
    (let ((file (simple-format #f "~a~a~a" stem (if (= number 1) "" (- number)) suffix)))
      (catch 'system-error
        (lambda () (close-fdes (open-fdes file (logior O_WRONLY O_CREAT O_EXCL))) file)
        (lambda error
          (if (= (system-error-errno error) EEXIST)
              (reserve (+ number 1))
              (apply throw error))))))
  (let ((file (on-file "write" (string-append stem suffix) (lambda () (reserve 1))))
        (filled? #f))
    (unwind-protect (begin (fill! file) (set! filled? #t) file)
      (unless filled?
        (delete-file file)))))

(define (create-file! stem suffix . pieces)
  "Write PIECES to a new file that is named from STEM and SUFFIX, and return its name."
  (call-with-new-file stem suffix (lambda (file) (apply replace-file! file pieces))))

(define (create-recovery-file! file bytes)
  "Write BYTES, which are FILE with unsaved changes, to a new file beside it.  Return that."
  (create-file! (string-append (dirname file) "/" (basename file ".scm") ".recovered")
                ".scm" bytes))

(define (set-aside! file reason)
  "Give FILE a new name that ends in REASON, a word, and return that."
  (call-with-new-file (string-append file "." reason) ""
                      (lambda (other)
                        (on-file "rename" file (lambda () (rename-durably! file other))))))

(define (copy-aside! file reason)
  "Like `set-aside!', but leave FILE in its place too."
  (call-with-new-file (string-append file "." reason) ""
                      (lambda (other)
                        (on-file "copy" file (lambda () (copy-file file other))))))

(define (call-with-folder-lock folder thunk)
  "Call THUNK while no other process holds the lock of FOLDER."
  (on-file "write in" folder
           (lambda ()
             (call-with-folder folder
                               (lambda (descriptor) (flock descriptor LOCK_EX) (thunk))))))
