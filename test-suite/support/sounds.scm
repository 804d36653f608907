;;; Writing sound files for the tests, with libsndfile.

(define-module (support sounds)
  #:use-module (support harness)
  #:use-module (system foreign)
  #:use-module (system foreign-library)
  #:export (rate
            write-sound))

(define rate 48000)                     ;that of the loopback device

(define (sndfile name result . arguments)
  (foreign-library-function "libsndfile" name #:return-type result #:arg-types arguments))

(define sf-open (sndfile "sf_open" '* '* int '*))
(define sf-write (sndfile "sf_write_float" int64 '* '* int64))
(define sf-close (sndfile "sf_close" int '*))

(define (write-sound name seconds . channels)
  "Write the scratch file NAME, Ogg Vorbis or a WAV of floats as it says, and return its
full name.  Each of CHANNELS gives the sample for a time in seconds."
  (let* ((file (in-scratch name))
         (frames (inexact->exact (round (* seconds rate))))
         (count (length channels))
         (samples (make-f32vector (* frames count)))
         (encoding (if (string-suffix? ".ogg" name) #x200060 #x010006))
         (for-writing #x20)
         (out (sf-open (string->pointer file) for-writing
                       (make-c-struct (list int64 int int int int int)
                                      (list 0 rate count encoding 0 0)))))
    (do ((index 0 (+ index 1))) ((= index (* frames count)))
      (f32vector-set! samples index ((list-ref channels (remainder index count))
                                     (/ (quotient index count) 1.0 rate))))
    (sf-write out (bytevector->pointer samples) (* frames count))
    (sf-close out)
    file))
