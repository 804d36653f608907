;;; Converting Tiled's XML into the nodes that its JSON has for the same things.

(define-module (reprise internal tiled xml)
  #:use-module (ice-9 match)
  #:use-module (srfi srfi-1)
  #:export (sxml->node))

(define (attributes element)
  (match element
    ((_ ('@ (names values) ...) . _) (map cons (map symbol->string names) values))
    (_ '())))

(define (attribute element name)
  (assoc-ref (attributes element) name))

(define (children element . tags)
  (filter (lambda (child) (and (pair? child) (memq (car child) tags))) (cdr element)))

(define (content element)
  (string-concatenate (filter string? (cdr element))))

(define (each convert element . tags)
  (list->vector (map convert (apply children element tags))))

(define (points element)
  (list->vector
   (map (lambda (point) (map cons '("x" "y") (string-split point #\,)))
        (string-tokenize (or (attribute element "points") "")))))

(define (property element)
  (acons "value"
         (match (attribute element "type")
           ("class" (or (assoc-ref (element->node element) "properties") #()))
           ("list" (each property element 'item))
           (_ (or (attribute element "value") (content element))))
         (attributes element)))

(define (cells element encoding)
  (if encoding
      (content element)
      (each (lambda (tile) (or (attribute tile "gid") 0)) element 'tile)))

(define (data element)
  (let ((encoding (attribute element "encoding")))
    `(,@(attributes element)
      ,(if (null? (children element 'chunk))
           (cons "data" (cells element encoding))
           (cons "chunks" (each (lambda (chunk)
                                  (acons "data" (cells chunk encoding) (attributes chunk)))
                                element 'chunk))))))

(define (image element)
  (map (match-lambda ((key . name) (cons key (or (attribute element name) ""))))
       '(("image" . "source") ("imagewidth" . "width") ("imageheight" . "height")
         ("transparentcolor" . "trans"))))

(define (details child)
  "Return what CHILD, of which there is one, adds to its parent's node."
  (match child
    (('properties . _) `(("properties" . ,(each property child 'property))))
    (('animation . _) `(("animation" . ,(each attributes child 'frame))))
    (('data . _) (data child))
    (('image . _) (acons "embedded" (pair? (children child 'data)) (image child)))
    (('tileoffset . _) `(("tileoffset" . ,(attributes child))))
    (('text . _) `(("text" ("text" . ,(content child)) ,@(attributes child))))
    (((and tag (or 'polygon 'polyline)) . _) `((,(symbol->string tag) . ,(points child))))
    (((and tag (or 'ellipse 'capsule 'point)) . _) `((,(symbol->string tag) . #t)))
    (_ '())))

(define (element->node element)
  (define (all key . tags)
    (cons key (apply each element->node element tags)))
  (define (only tag)
    (map (lambda (child) (cons (symbol->string tag) (element->node child)))
         (children element tag)))
  (define (layers)
    (all "layers" 'layer 'objectgroup 'imagelayer 'group))
  (append (match (car element)
            ('map `(("type" . "map") ,(all "tilesets" 'tileset) ,(layers)))
            ('tileset `(("type" . "tileset") ,(all "tiles" 'tile)))
            ('tile (only 'objectgroup))
            ('template `(("type" . "template") ,@(only 'tileset) ,@(only 'object)))
            ('layer '(("type" . "tilelayer")))
            ('objectgroup `(("type" . "objectgroup") ,(all "objects" 'object)))
            ('imagelayer '(("type" . "imagelayer")))
            ('group `(("type" . "group") ,(layers)))
            (_ '()))
          (append-map details (cdr element))
          (attributes element)))

(define (sxml->node document)
  (element->node (last document)))
