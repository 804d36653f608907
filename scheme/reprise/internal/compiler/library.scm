;;; Compiling C with the system's `cc', caching the library, and loading it.
;;;
;;; The dynamic loader trusts what it maps, so a cached library ends in a checksum of its
;;; key and its contents.  One whose checksum is wrong is built again.

(define-module (reprise internal compiler library)
  #:use-module (ice-9 match)
  #:use-module (ice-9 rdelim)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base folders)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base processes)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal load cache)
  #:use-module (rnrs bytevectors)
  #:export (c-compiler-seconds
            cached-library
            open-library
            open-draft))

;;; The processor.

;; What every processor of each family can run.  A compiler's own default may ask for more.
(define baselines
  '(("x86_64" . "x86-64") ("i686" . "i686") ("aarch64" . "armv8-a") ("riscv64" . "rv64gc")))

(define (target-processor)
  (let ((machine (utsname:machine (uname))))
    (cond ((not pack-folder) "native")
          ((assoc-ref baselines machine))
          (else (fail "no baseline processor is known for ~a" machine)))))

(define (read-features port)
  (match (read-line port)
    ((? eof-object?) #f)
    (line (if (or (string-prefix? "flags" line) (string-prefix? "Features" line))
              line
              (read-features port)))))

;; Part of the cache key: a home folder may be shared by machines with different processors.
(define processor-features
  (delay (and (not pack-folder)
              (false-if-exception (call-with-input-file "/proc/cpuinfo" read-features)))))

;;; Compiling.

;; Native code must compute what Guile would, bit for bit: no fused multiply-add, no folding
;; of sin() and its like by anything but the C library, and, which -frounding-math sees
;; to, no rewriting of 0.0 - i as -i.
(define (flags level)
  `(,level "-ffp-contract=off" "-fno-trapping-math" "-fno-math-errno"
    "-ffreestanding" "-frounding-math" "-fPIC" "-shared" "-pipe" "-w"
    ,(string-append "-march=" (target-processor)) ,@(without-fused-instructions)))

(define (without-fused-instructions)
  "GCC 12.2 vectorizes a * b - c beside a * b + c as one fused instruction, whatever
-ffp-contract says.  Return the flags that leave it none."
  (if (member (utsname:machine (uname)) '("x86_64" "i686"))
      '("-mno-fma" "-mno-fma4" "-mno-avx512f")
      '()))

(define c-compiler-seconds (make-parameter 20))
(define c-compiler-megabytes 1024)
(define most-megabytes 16)              ;of a library

(define (run-compiler compiler flags source object)
  (receive (status output)
      (call-untimed
       (lambda ()
         ;; If it is killed, its temporary files are trimmed with the cache.
         (run-process `("env" ,(string-append "TMPDIR=" (dirname object))
                        ,compiler ,@flags "-xc" "-" "-o" ,object "-lm")
                      #:input source
                      #:seconds (c-compiler-seconds) #:megabytes c-compiler-megabytes)))
    (unless (eqv? status 0)
      (fail "the C compiler ~a~a" (describe-ending status)
            (if (string-null? output)
                ""
                (string-append ": "
                               (string-take output (min 900 (string-length output)))))))))

(define (call-with-compiled flags source proceed)
  "Call PROCEED on the name of a file that has a library made of SOURCE, until it returns."
  (let* ((compiler (or (find-program "cc")
                       (fail "cannot run the C compiler: there is no `cc'")))
         (folder (make-folder! (cache-folder "kernels") #o700))
         (file (call-with-port (mkstemp (in-vicinity folder ".reprise-XXXXXX"))
                 port-filename)))
    (unwind-protect (begin (run-compiler compiler flags source file)
                           (proceed file))
      (false-if-exception (delete-file file)))))

(define (or-reason thunk)
  (catch 'reprise-error
    (lambda () (explaining "build the system's C" thunk))
    (lambda (_ message) message)))

(define (open-draft source)
  "Do as `open-library' in half the time, for code that may take a few times as long."
  (or-reason (lambda () (call-with-compiled (flags "-Og") source %open-library))))

;;; The cache.

(define (digest . data)
  (%digest (string->utf8 (object->string data))))

(define (checksum key contents)
  (string->utf8 (digest key (%digest contents))))

(define checksum-size 32)

(define (intact? key bytes)
  (define (part start size)
    (let ((part (make-bytevector size)))
      (bytevector-copy! bytes start part 0 size)
      part))
  (let ((size (- (bytevector-length bytes) checksum-size)))
    (and (positive? size) (equal? (part size checksum-size) (checksum key (part 0 size))))))

(define (best-flags vectorize?)
  (flags (if vectorize? "-O3" "-O2")))

(define (key-of source vectorize?)
  (digest (%digest (string->utf8 source)) (best-flags vectorize?)
          (force processor-features)))

(define (file-of key)
  (in-vicinity (cache-folder "kernels") (string-append key ".so")))

(define (cached-library source vectorize?)
  "Return what `open-library' would if that is in the cache, or else #f."
  (false-if-exception
   (let ((key (key-of source vectorize?)))
     (and (and=> (read-cache-file (file-of key)) (lambda (bytes) (intact? key bytes)))
          (%open-library (file-of key))))))

(define (open-library source vectorize?)
  "Return the library of SOURCE, which is C that defines `entry'; or a string that says
why there is none.  Any thread may call this."
  (define (build)
    (let ((key (key-of source vectorize?))
          (contents (call-with-compiled (best-flags vectorize?) source
                                        (lambda (file) (read-bytes file most-megabytes)))))
      (write-cache-file! (file-of key) contents (checksum key contents))
      (%open-library (file-of key))))
  (or (cached-library source vectorize?) (or-reason build)))
