;;; Drawing, views and cameras.  The manual documents every name here.

(define-module (reprise draw)
  #:use-module (reprise internal draw cameras)
  #:use-module (reprise internal draw canvases)
  #:use-module (reprise internal draw fonts)
  #:use-module (reprise internal draw images)
  #:use-module (reprise internal draw interpolation)
  #:use-module (reprise internal draw meshes)
  #:use-module (reprise internal draw particles)
  #:use-module (reprise internal draw picture)
  #:use-module (reprise internal draw render-state)
  #:use-module (reprise internal draw scene)
  #:use-module (reprise internal draw shaders)
  #:use-module (reprise internal draw shapes)
  #:use-module (reprise internal draw text)
  #:use-module (reprise internal draw views)
  #:use-module (reprise internal draw window)
  #:re-export (;; Shapes.
               draw-rectangle
               draw-circle
               draw-line
               draw-lines
               draw-polygon
               draw-dots
               draw-box
               draw-plane

               ;; Images, text and particles.
               define-image
               draw-image
               image-size
               draw-nine-slice
               draw-mesh
               image-slice
               draw-entities
               define-font
               draw-text
               text-size
               text-length
               define-particles
               emit-particles!
               draw-particles

               ;; How they are drawn.
               with-transform
               with-clip
               with-mask
               with-blend
               define-shader
               with-shader

               ;; Canvases.
               define-canvas
               with-canvas
               clear-canvas
               draw-canvas

               ;; Cameras, views and the window.
               camera
               with-camera
               visible-area
               define-view
               view-at
               pixel->world
               world->pixel
               shown-time
               full-screen?
               set-full-screen!
               save-screenshot))
