;;; The wheel and text in a real window, and games that run with and without speakers.

(use-modules (ice-9 binary-ports) (ice-9 regex) (rnrs bytevectors) (srfi srfi-1)
             (srfi srfi-64) (support harness) (support process) (support sounds))

(test-begin "devices")

(write-sound "hum.wav" 0.1 (const 0.25) (const 0.25))
(define file
  (write-file "form.scm"
              '(define-module (form)
                 #:use-module (reprise) #:use-module (reprise input)
                 #:use-module (reprise sound))
              '(define-game #:size '(64 64))
              '(define-sound hum "hum.wav")
              '(define-resource form (text value "") (x f64) (y f64) (erased i32))
              '(define-system fill ((f form))
                 (call-with-values mouse-wheel
                   (lambda (x y) (set! f.x (+ f.x x)) (set! f.y (+ f.y y))))
                 (set! f.text (string-append f.text (typed-text)))
                 (when (key-typed? 'backspace)
                   (set! f.erased (+ f.erased 1))))))

(define server (start-display "320x240"))
(setenv "LC_ALL" "C.UTF-8")
(run "setxkbmap"
     "de")                  ;which has dead keys, and Y and Z the other way round

;; ALSA with no devices, about which it and OpenAL have much to say.
(setenv "ALSOFT_DRIVERS" "alsa")
(setenv "ALSA_CONFIG_PATH" (write-file "asound.conf"))

(define (call-with-game procedure . options)
  "Call PROCEDURE on a client of the game, and return what that printed after its prompt."
  (let* ((path (in-scratch "game.sock"))
         (game (apply start-game file "--socket" path options))
         (output #f))
    (dynamic-wind
      (const #t)
      (lambda ()
        (let ((client (connect-to path)))
          (ask client '(time-limit 120))
          (procedure client)))
      (lambda () (set! output (cadr (stop game)))))
    (string-trim-both (match:suffix (string-match "scheme@[^>]*>" output)))))


(define (await client form)
  (eventually form (lambda () (value-of client form))))

(define (await-frame client)
  (await client `(> (current-tick) ,(+ (value-of client '(current-tick)) 20))))

(define (make-sounds client)
  (ask client '(play-sound! hum))
  (await-frame client)
  (ask client '(play-music! hum))
  (await-frame client))

(define (use-window client)
  (define (once what form) (test-assert what (await client form)))
  (xdotool "search" "--sync" "--class" "reprise" "windowfocus"
           "mousemove" "--window" "%1" "40" "40")
  (xdotool "click" "4" "click" "4" "click" "4" "click" "5" "click" "7")
  (once "the wheel turns both ways"
        '(and (= (resource-ref form 'y) 2) (= (resource-ref form 'x) 1)))
  (xdotool "key" "q" "mousedown" "8")
  (once "a side button is a key" '(key-down? 'mouse-back))
  (ask client '(restart!))
  (once "the mouse is found again after a restart"
        '(and (key-down? 'mouse-back) (positive? (call-with-values mouse-position min))))
  (xdotool "key" "q" "mouseup" "8")
  (await client '(not (key-down? 'mouse-back)))
  (ask client '(start-text-input!))
  (await-frame client)
  (xdotool "key" "Z" "y" "space" "dead_acute" "e")
  (once "text is typed, once it is asked for" '(equal? (resource-ref form 'text) "Zy é"))
  (xdotool "keydown" "BackSpace")
  (once "and backspace repeats" '(> (resource-ref form 'erased) 2))
  (xdotool "keyup" "BackSpace"))

(define mix (in-scratch "mix.wav"))

(define (seconds-of-hum)
  "Return how long the hum at the end of the mix has gone on without a break."
  (let* ((bytes (call-with-input-file mix get-bytevector-all #:binary #t))
         (end (if (bytevector? bytes) (quotient (bytevector-length bytes) 4) 0)))
    (let loop ((count 0))
      (if (and (< count end)
               (< 0.2 (bytevector-ieee-single-native-ref bytes (* 4 (- end count 1))) 0.3))
          (loop (+ count 1))
          (/ count 2 rate)))))

(define (hum-while-busy client)
  (ask client '(play-music! hum))
  (await-frame client)
  (let ((before (stat:size (stat mix))))
    (ask client `(while (< (stat:size (stat ,mix)) ,(+ before (* 2 8 rate)))
                   (gc) (usleep 50000)))
    (test-assert "music streams on through a long evaluation" (>= (seconds-of-hum) 2))))

(define (mix-into! target)
  (symlink target (in-scratch "link"))
  (rename-file (in-scratch "link") mix))

(define (hums?)
  (eventually "a hum" (lambda () (and (file-exists? mix) (> (seconds-of-hum) 0)))))

(define (plug-in-late client)
  (mix-into! (in-scratch "nowhere/mix.wav"))
  (make-sounds client)
  (mix-into! (in-scratch "late.wav"))
  (test-assert "music is heard on a device that comes later" (hums?)))

(define (unplug client)
  (mix-into! "/dev/full")               ;which opens, and then fails as it plays
  (make-sounds client)
  (mix-into! (in-scratch "other.wav"))
  (test-assert "music goes on with another device when one is lost" (hums?))
  (ask client '(stop-music!))
  (eventually "silence" (lambda () (= (seconds-of-hum) 0)))
  (ask client '(define-system repeat ()
                 (when (zero? (modulo (current-tick) 60))
                   (play-sound! hum))))
  (test-assert "and so do the effects that the lost one had loaded" (hums?)))

(dynamic-wind
  (const #t)
  (lambda ()
    (let ((said (call-with-game use-window)))
      (test-equal "a game that makes no sound needs no device" "" said))
    (test-equal "one that does warns once"
      "reprise: there is no sound device, so the game is silent"
      (call-with-game make-sounds))
    (test-equal "unless it is headless" "" (call-with-game make-sounds "--headless"))

    (setenv "ALSOFT_DRIVERS" "wave")
    (setenv "ALSOFT_CONF"
            (write-file "alsoft.conf" "[general]" "frequency = 48000" "channels = stereo"
                        "sample-type = float32" "[wave]" (string-append "file = " mix)))
    (let ((said (call-with-game hum-while-busy)))
      (test-equal "a game with a device ends quietly" "" said))
    (call-with-game plug-in-late)
    (call-with-game unplug))
  (lambda () (stop server)))

(test-end)
