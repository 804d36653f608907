;;; The licences of what a pack carries, as Debian's packages state them.

(define-module (reprise internal pack licences)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal pack tree)
  #:use-module (srfi srfi-1)
  #:export (pack-licences!))

(define (packages-of files)
  "Return an alist from those of FILES that belong to a package to its name.  A package may
know its file by way of a link, as /lib for /usr/lib."
  (define (names file)
    (if (string-prefix? "/usr/lib" file) (list file (string-drop file 4)) (list file)))
  (filter-map (lambda (line)
                (let* ((colon (string-contains line ": /"))
                       (file (and colon (string-drop line (+ colon 2)))))
                  (and file (file-exists? file) (not (string-prefix? "diversion" line))
                       (cons (canonicalize-path file)
                             (string-take line (string-index line (char-set #\: #\,)))))))
              (apply lines-from "dpkg-query" "--search" (append-map names files))))

(define (licence-of package)
  (let ((file (string-append "/usr/share/doc/" package "/copyright")))
    (and (file-exists? file) file)))

(define (notice packages)
  (string-join
   `("This game carries parts of these packages, unchanged.  The terms of each are"
     "in the file of its name; what those call /usr/share/common-licenses is in the"
     "folder `common'.  After each package come the name and version of its source."
     ""
     ,@(apply lines-from "dpkg-query" "--show"
              "--showformat=${Package}: ${source:Package} ${source:Version}\n" packages))
   "\n" 'suffix))

(define (pack-licences! used folder)
  "Put in FOLDER the licences of the files USED, and warn of those that have none."
  (define (put! file . name)
    (put-copy! file (in-vicinity folder (string-concatenate name))))
  (let* ((files (map canonicalize-path (filter file-exists? used)))
         (owners (filter (compose licence-of cdr) (packages-of files)))
         (packages (delete-duplicates (map cdr owners))))
    (when (pair? packages)
      (for-each (lambda (package) (put! (licence-of package) package ".txt")) packages)
      (for-each (lambda (file) (put! file "common/" (basename file)))
                (files-under "/usr/share/common-licenses"))
      (put-text! (notice packages) (in-vicinity folder "README")))
    (match (remove (lambda (file) (assoc file owners)) files)
      (() #t)
      (unknown (warn-user "no licence was found for these; add theirs to `licenses': ~a"
                          (string-join (map basename unknown)))))))
