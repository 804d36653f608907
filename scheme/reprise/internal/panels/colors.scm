;;; The colours of text that the stock panels share.

(define-module (reprise internal panels colors)
  #:export (dim
            accent
            alert
            bright))

(define dim #x9a98b0)                   ;hints, and what matters less
(define accent #xffd070)                ;headings, and what is unsaved
(define bright #x8fe0a8)                ;values that have been worked out
(define alert #xff8090)                 ;errors and violations
