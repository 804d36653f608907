;;; Labels: what a map, a layer, an object and a tile have alike.

(define-module (reprise internal tiled metadata)
  #:use-module (reprise internal tiled nodes)
  #:use-module (reprise internal tiled properties)
  #:use-module (srfi srfi-9)
  #:export (label-id
            label-name
            label-class
            label-properties
            label-trail
            read-label
            label-after))

(define-record-type <label>
  (make-label id name class properties trail)
  label?
  (id label-id)                         ;each of these three may be #f
  (name label-name)
  (class label-class)
  (properties label-properties)
  (trail label-trail))                  ;for errors that are found later

(define* (read-label node #:key typed?)
  "Return the label of NODE.  TYPED? is for objects and tiles, whose class is called their
type in every Tiled but 1.9."
  (make-label (get node "id" (whole 0 (ash 1 31)))
              (get node "name" text)
              (and=> (or (get node "class" text) (and typed? (get node "type" text)))
                     string->symbol)
              (read-properties node)
              (trail)))

(define (label-after label base)
  "Return LABEL, with what it leaves unsaid taken from the label BASE."
  (make-label (label-id label)
              (or (label-name label) (label-name base))
              (or (label-class label) (label-class base))
              (inherit (label-properties label) (label-properties base))
              (label-trail label)))
