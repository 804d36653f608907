;;; All the stock rules, in one import.

(define-module (reprise rules)
  #:use-module (reprise internal base re-exports)
  #:use-module (reprise rules action)
  #:use-module (reprise rules frequency)
  #:use-module (reprise rules graphics)
  #:use-module (reprise rules information)
  #:use-module (reprise rules interruption)
  #:use-module (reprise rules last-good)
  #:use-module (reprise rules motion)
  #:use-module (reprise rules position)
  #:use-module (reprise rules response)
  #:use-module (reprise rules state)
  #:use-module (reprise rules stupidity)
  #:use-module (reprise rules value))

(re-export-public-imports! (current-module))
