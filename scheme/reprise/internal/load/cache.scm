;;; Compiled files and kernels, kept on disk from one run to the next.
;;;
;;; An entry is named by a digest of all that it was made from, so it never changes, and
;;; processes can share the folder with no lock.  Whatever goes wrong is only a miss.

(define-module (reprise internal load cache)
  #:use-module (ice-9 match)
  #:autoload (ice-9 ftw) (file-system-fold scandir)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base folders)
  #:use-module (reprise internal base primitives)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (read-cache-file
            write-cache-file!
            cached?
            cache-ref
            cache-set!))

;;; Files.

(define megabytes-kept 32)              ;in each folder

(define (room-taken size)
  (max 4096 size))

(define (discard! file)
  "Remove FILE, whatever kind of thing it is, if that can be done."
  (define (by remove) (lambda (file status _) (false-if-exception (remove file))))
  (file-system-fold (const #t) (by delete-file) (const #f) (by rmdir) (const #f) (const #f)
                    #f file))

(define (trim! folder)
  "Remove from FOLDER what has been unused for longest, until the rest fits."
  (define files
    (filter-map (lambda (name)
                  (let* ((file (in-vicinity folder name))
                         (status (stat file #f)))
                    (and status (eq? (stat:type status) 'regular) (cons file status))))
                (scandir folder (const #t) string<?)))
  (fold (match-lambda*
          (((file . status) room)
           (let ((room (- room (room-taken (stat:size status)))))
             (when (negative? room)
               (discard! file))
             room)))
        (ash megabytes-kept 20)
        (sort files (lambda (a b) (> (stat:mtime (cdr a)) (stat:mtime (cdr b)))))))

(define bytes-between-trims (ash 1 20))
(define written '())                    ;each folder's growth since this process trimmed it

(define (make-room! folder size)
  "Trim FOLDER before the first SIZE bytes that it gets, and now and then after that."
  (let ((growth (+ (or (assoc-ref written folder) bytes-between-trims) (room-taken size))))
    (when (> growth bytes-between-trims)
      (trim! (make-folder! folder #o700)))
    (set! written (acons folder (if (> growth bytes-between-trims) 0 growth)
                         (alist-delete folder written)))))

(define (read-cache-file file)
  "Return the bytes of FILE, which may be damaged, or #f.  It counts as used."
  (and (file-exists? file)
       (begin (false-if-exception (utime file))
              (false-if-exception (read-bytes file megabytes-kept)))))

(define (write-cache-file! file . pieces)
  "Put the bytevectors PIECES in FILE, in the place of whatever is there."
  (make-room! (dirname file) (apply + (map bytevector-length pieces)))
  (let ((status (false-if-exception (lstat file))))
    (when (and status (not (and (eq? (stat:type status) 'regular) (access? file W_OK))))
      (discard! file)))
  (apply replace-file! file pieces))

;;; Compiled Scheme.

(define (entry-file key)
  (in-vicinity (cache-folder "code") key))

(define (cached? key)
  (file-exists? (entry-file key)))

(define (cache-ref key)
  "Return the datum that was stored under KEY, a digest, or #f."
  (match (and=> (read-cache-file (entry-file key))
                (lambda (bytes) (false-if-exception (%unpack bytes))))
    (((? (lambda (name) (equal? name key))) . datum) datum)
    (_ #f)))

(define (cache-set! key datum)
  "Store DATUM, which is plain data, under KEY, if that can be done."
  (false-if-exception (write-cache-file! (entry-file key) (%pack (cons key datum)))))
