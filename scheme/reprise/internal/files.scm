;;; Reading and replacing the files that users keep.  Whatever the engine saves, it saves
;;; with `replace-file!'.

(define-module (reprise internal files)
  #:use-module (ice-9 binary-ports)
  #:use-module (reprise internal errors)
  #:export (read-bytes
            replace-file!
            absolute-name
            file-signature))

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
             (if (file-exists? file)
                 (canonicalize-path file)
                 (in-vicinity (canonicalize-path (dirname file)) (basename file))))))

(define (replace-file! file . pieces)
  "Make FILE hold the bytevectors PIECES.  Whatever happens, it is whole: either as
it was, or as it should be."
  (on-file
   "write" file
   (lambda ()
     (when (file-exists? file)
       (check-regular "write" file))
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
             (rename-file draft target))
         (close-port port)
         (when (file-exists? draft)
           (delete-file draft)))))))

(define (file-signature file)
  "Return something that changes when FILE is saved, in place or by renaming; or #f."
  (let ((status (stat file #f)))
    (and status
         (map (lambda (field) (field status))
              (list stat:ino stat:size stat:mtime stat:mtimensec)))))
