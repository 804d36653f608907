;;; What drawing remembers from one frame to the next.  None of it is in the world.

(define-module (reprise internal draw renderer)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal gameplay viewports)
  #:export (renderer
            renderer-full-screen?
            set-renderer-full-screen!
            renderer-viewport
            set-renderer-viewport!
            renderer-last-audit
            set-renderer-last-audit!
            renderer-failed
            renderer-failed-tools
            call-unless-failed
            current-area
            note-camera!))

(define-record-type <renderer>
  (make-renderer failed failed-tools)
  renderer?
  (full-screen? renderer-full-screen? set-renderer-full-screen!) ;as the game has asked
  ;; A list of the area and the camera that this frame first drew through, or #f.  Tools use
  ;; that one, since later cameras are likely to be for a minimap.
  (viewport renderer-viewport set-renderer-viewport!)
  (last-audit renderer-last-audit set-renderer-last-audit!) ;a tick, or #f
  ;; What has failed since the game last ran, as keys: the game's systems and views, and
  ;; tools.  These are skipped, and the rest go on drawing.
  (failed renderer-failed)
  (failed-tools renderer-failed-tools))

(define renderer (make-renderer (make-hash-table) (make-hash-table)))

(define (call-unless-failed failed key on-fault thunk)
  "Call THUNK under the watchdog, unless KEY is in the table FAILED.  If it fails, put KEY
there, and call ON-FAULT on the fault."
  (unless (hashq-ref failed key)
    (call-limited (time-limit) thunk
                  (lambda (fault)
                    (hashq-set! failed key #t)
                    (on-fault fault)))))

;; The area of the view that is being drawn, or #f.
(define current-area (make-parameter #f))

(define (note-camera! camera)
  "Note that CAMERA is being drawn through."
  (unless (renderer-viewport renderer)
    (set-renderer-viewport! renderer (list (or (current-area) (whole-area)) camera))))
