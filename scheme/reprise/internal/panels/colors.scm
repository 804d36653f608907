;;; The colours of text that the stock panels share.

(define-module (reprise internal panels colors)
  #:export (dim
            accent
            alert
            bright
            transient))

(define dim #x9a98b0)                   ;hints, and what matters less
(define accent #xffd070)                ;headings, and what is unsaved
(define bright #x8fe0a8)                ;values that have been worked out
(define alert #xff8090)                 ;errors and violations
(define transient #xffb35c)             ;entities whose edits cannot persist
