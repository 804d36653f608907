;;; Compiled files, kept on disk from one run to the next.
;;;
;;; An entry is named by a digest of all that it was made from, so it never changes, and
;;; processes can share the folder with no lock.  Whatever goes wrong is only a miss.

(define-module (reprise internal cache)
  #:use-module (ice-9 match)
  #:autoload (ice-9 ftw) (scandir)
  #:use-module (reprise internal core)
  #:use-module (reprise internal files)
  #:use-module (reprise internal folders)
  #:use-module (srfi srfi-1)
  #:export (cached?
            cache-ref
            cache-set!))

(define megabytes-kept 32)

(define (entry-file key)
  (in-vicinity (cache-folder "code") key))

(define (cached? key)
  (file-exists? (entry-file key)))

(define (cache-ref key)
  "Return the datum that was stored under KEY, a digest, or #f."
  (let ((file (entry-file key)))
    (match (and (cached? key)
                (false-if-exception (%unpack (read-bytes file megabytes-kept))))
      (((? (lambda (name) (equal? name key))) . datum)
       (false-if-exception (utime file))
       datum)
      (_ #f))))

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
           (let ((room (- room (max 4096 (stat:size status)))))
             (when (negative? room)
               (false-if-exception (delete-file file)))
             room)))
        (ash megabytes-kept 20)
        (sort files (lambda (a b) (> (stat:mtime (cdr a)) (stat:mtime (cdr b)))))))

;; A process stores each of its files at most once, so one trimming is enough.
(define made-ready
  (delay (trim! (make-folder! (cache-folder "code") #o700))))

(define (cache-set! key datum)
  "Store DATUM, which is plain data, under KEY, if that can be done."
  (false-if-exception
   (begin (force made-ready)
          (replace-file! (entry-file key) (%pack (cons key datum))))))
