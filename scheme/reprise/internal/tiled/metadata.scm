;;; The metadata that a Tiled map, layer, object and tile all have: an id, a name, a class
;;; and custom properties.

(define-module (reprise internal tiled metadata)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal tiled nodes)
  #:use-module (reprise internal tiled properties)
  #:export (metadata-id
            metadata-name
            metadata-class
            metadata-properties
            metadata-context
            read-metadata
            inherit-metadata))

(define-record-type <metadata>
  (make-metadata id name class properties context)
  metadata?
  (id metadata-id)                      ;each of these three may be #f
  (name metadata-name)
  (class metadata-class)
  (properties metadata-properties)
  (context metadata-context))           ;its `error-context', for errors found later

(define* (read-metadata node #:key typed?)
  "Return the metadata of NODE.  TYPED? is for objects and tiles, whose class is called
their type in every Tiled but 1.9."
  (make-metadata (get node "id" (whole 0 (ash 1 31)))
                 (get node "name" text)
                 (and=> (or (get node "class" text) (and typed? (get node "type" text)))
                        string->symbol)
                 (read-properties node)
                 (error-context)))

(define (inherit-metadata metadata base)
  "Return METADATA, with what it does not give taken from the metadata BASE."
  (make-metadata (metadata-id metadata)
                 (or (metadata-name metadata) (metadata-name base))
                 (or (metadata-class metadata) (metadata-class base))
                 (inherit (metadata-properties metadata) (metadata-properties base))
                 (metadata-context metadata)))
