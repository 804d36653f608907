;;; From `reprise new' to a pack that runs where nothing is installed.

(use-modules (ice-9 ftw) (ice-9 regex) (srfi srfi-1) (srfi srfi-64)
             (support fonts) (support harness) (support ldtk) (support maps) (support process))

(test-begin "shipping")

(define (status-and-output result) (format #f "~a ~a" (car result) (cadr result)))
(define (reprise . arguments) (status-and-output (apply run "reprise" arguments)))

;;; The command.

(define commands
  (map (lambda (found) (match:substring found 1))
       (list-matches "\n  ([a-z]+) " (reprise "--help"))))

(for-each (lambda (command)
            (test-match (string-append command " has help") "^0 Usage: reprise "
              (reprise command "--help"))
            (test-match "and misuse gives 2" "^2 .*--help" (reprise command "--nonsense")))
          commands)

(define page (read-file "doc/reprise.1"))
(test-equal "the manual page has every command, and their options" (list commands #t)
  (list (map (lambda (found) (match:substring found 1))
             (list-matches "\n\\.SS ([a-z]+)" page))
        (number? (string-contains page ".TP\n\\fB\\-\\-ticks N\\fR\n"))))

(test-match "output that cannot be written is a failure" "^1 .*No space"
  (status-and-output (run "sh" "-c" "reprise --help >/dev/full")))
(test-equal "an example runs by its name" "0 "
  (reprise "run" "boxes" "--headless" "--ticks" "2"))
(test-match "a wrong name is offered the right ones" "^1 .*the examples are .*platformer"
  (reprise "run" "plat"))

;;; A new game.

(define game (in-scratch "work/Ça 2"))
(test-match "is made" "^0 Made a game" (reprise "new" game))
(test-match "but not over another" "^1 .*already has main.scm" (reprise "new" game))
(test-match "with its own name" "define-module .ça-2 main.*#:title \"Ça 2\""
  (read-file (in-vicinity game "main.scm")))
(test-match "and passes its test" "^0 ok .*\n3 passed.\n$" (reprise "test" game))

;;; Its pack.

(write-file "work/shared/count.scm"
            '(define-module (shared count)
               #:use-module (reprise) #:use-module (reprise draw)
               #:use-module (reprise ldtk) #:use-module (reprise tiled)
               #:use-module (reprise tiles))
            '(define-font lettering "../pixel.bdf")
            '(define-image stone "../stone.png")
            '(define-system measure () #:set start
               (format #t "stone ~a~%"
                       (call-with-values (lambda () (image-size stone)) list)))
            '(define-system read-aloud () #:set start
               (format #t "kana ~a~%" (+ (text-size "あ" #:size 8))))
            ";; ん is only in a comment."
            '(define-resource plays (count i32))
            '(define-component mote (x f64))
            '(define-system drift ((m mote)) (set! m.x (+ m.x dt)))
            '(define-system count-play ((p plays)) #:set start
               (load-progress! 'plays)
               (when (= (current-tick) 1)
                 (set! p.count (+ p.count 1)))
               (save-progress! 'plays plays)
               (dynamic-link "libSDL-later")
               (spawn! mote)
               (press-key! 'right)
               (format #t "play ~a, ~a~%" p.count (system-tier 'drift)))
            '(define-system descend ()
               (when (= (current-tick) 198) (load-level! "world.ldtk#Deep"))
               (when (= (current-tick) 199) (load-level! "cave.tmx")))
            '(define-system sound-depth ((l ldtk)) #:set start
               (format #t "level ~a~%" l.name))
            '(define-system survey ((entity e) tilemap) #:set start
               (format #t "cost ~a~%"
                       (tiled-property (tileset-tile (tile-ref e 0 0)) 'cost)))
            '(define-system stumble () (when (= (current-tick) 2) (car '()))))
(copy-file (in-source "games/studio/pixel.bdf") (in-scratch "work/pixel.bdf"))
(let ((imports (string-match "#:use-module" (read-file (in-vicinity game "main.scm")))))
  (write-file "work/Ça 2/main.scm"
              (regexp-substitute #f imports 'pre "#:use-module (shared count) " 0 'post)))
(copy-file (in-source "games/platformer/assets/coin.png") (in-scratch "work/stone.png"))
(write-tiled "work/stone.tsj"
             '(tileset #:tilewidth 8 #:tileheight 8 (image #:source "stone.png")
                       (tile #:id 0 (property "cost" int 5))))
(write-tiled "work/Ça 2/cave.tmx"
             '(map #:orientation "orthogonal" #:width 1 #:height 1
                   #:tilewidth 8 #:tileheight 8
                   (tileset #:firstgid 1 #:source "../stone.tsj")
                   (layer #:id 1 #:name "ground" #:width 1 #:height 1 (cells 1))))
(write-json "work/deep.ldtkl" (ldtk-level "Deep" '()))
(write-ldtk "work/Ça 2/world.ldtk"
            (list (ldtk-level "Deep" '() #:layerInstances 'null
                              #:externalRelPath "../deep.ldtkl")))
(write-file "work/Ça 2/.secret")
(write-file "work/Ça 2/explored/map.png")
(write-file "work/Ça 2/level.recovered.scm")
(write-file "work/private.txt")

(define root (in-scratch "root"))
(run "sh" (in-source "test-suite/support/bare-root.sh") root)
(test-match "does not take another folder's place" "^1 .*is in the way"
  (reprise "pack" game "--output" root))

;; As sdl2-compat does, a library opens another, which needs a third.
(define (library! name source . flags)
  (apply run "cc" "-shared" "-fPIC" "-o" (in-scratch (in-vicinity "lib" name))
         (write-file "lib/source.c" source) (string-append "-L" (in-scratch "lib")) flags))
(library! "libthird.so" "int third;")
(library! "libSDL-later.so" "extern int third; int later(void) { return third; }" "-lthird")
(library! "libopener.so" "#include <dlfcn.h>
__attribute__((constructor)) void open_it(void) { dlopen(\"libSDL-later.so\", RTLD_NOW); }")

(chmod (write-file "bin/cc" "#!/bin/sh"
                   (format #f "echo \"$*\" >>'~a'" (in-scratch "flags"))
                   (format #f "exec '~a' \"$@\"" (search-path (parse-path (getenv "PATH"))
                                                            "cc")))
       #o755)

(write-bdf "fonts/kana.bdf" 8 '((#\あ 7)))
(write-bdf "fonts/unused.bdf" 8 '((#\ん 7)))
(write-file "work/Ça 2/words.json" "[\"\\u0e01\\u200b\", \" \\u3042\\u3044\"]")

(test-match "is made, with a warning of letters that no font has"
  "^0 .*as boxes[^:]*: ก い\n.*Native systems: [1-9].*Play it with .*/out/Ça 2"
  (status-and-output
   (run "env" (string-append "PATH=" (in-scratch "bin") ":" (getenv "PATH"))
        (string-append "FONTCONFIG_FILE=" (write-font-settings "fonts"))
        (string-append "LD_LIBRARY_PATH=" (in-scratch "lib"))
        (string-append "LD_PRELOAD=" (in-scratch "lib/libopener.so"))
        "reprise" "pack" game "--output" (in-scratch "out/") "--no-archive")))
(test-match "for the first processors of its family" "-march=(x86-64|i686|armv8-a|rv64gc) "
  (last (string-split (string-trim-right (read-file (in-scratch "flags"))) #\newline)))
(define pack (in-vicinity root "it's moved"))
(rename-file (in-scratch "out") pack)

(define (files-in folder)
  (scandir (in-vicinity pack folder) (lambda (name) (not (member name '("." ".."))))))

(test-equal "has what the game uses, and no more"
  '(("deep.ldtkl" "pixel.bdf" "shared" "stone.png" "stone.tsj" "Ça 2")
    ("cave.tmx" "level.scm" "main.scm" "words.json" "world.ldtk"))
  (map (lambda (folder) (sort (files-in folder) string<?)) '("game" "game/Ça 2")))
(test-equal "has the fonts for its letters, and no others"
  '("0-DejaVuSans.ttf" "1-kana.bdf" "list.scm" "thbrk.tri")
  (files-in "engine/fonts"))
(test-equal "has the licences of its libraries and its font" '()
  (remove (lambda (start)
            (any (lambda (name) (string-prefix? start name)) (files-in "licenses")))
          '("guile-3.0" "guile-json" "libsdl2-2" "libopenal" "libimgui" "fonts-" "common")))
(test-equal "has a library that another opens, and what that needs" '(#t #t)
  (map (lambda (name) (file-exists? (in-vicinity pack name)))
       '("engine/lib/libSDL-later.so" "engine/spare/libthird.so/libthird.so")))
(test-equal "leaves the C library and OpenGL to the machine" '()
  (filter (lambda (name) (string-match "^lib(c|m|GL|GLX|EGL)\\." name))
          (append (files-in "engine/lib") (files-in "engine/spare"))))

;; Only root can enter another root, or whoever may pretend to be it.
(define enter
  (find (lambda (command) (zero? (car (apply run (append command '("/bin/sh" "-c" ":"))))))
        `(("chroot" ,root) ("unshare" "--map-root-user" "--root" ,root))))

(define (player . arguments)
  (status-and-output
   (apply run "env" "-i" "PATH=/usr/bin:/bin:/usr/sbin" "HOME=/home"
          (append enter '("/it's moved/Ça 2") arguments))))

(define (compiled)
  (map (lambda (name) (stat:ino (stat (string-append pack "/compiled/code/" name))))
       (files-in "compiled/code")))

(test-group-if enter "in another root"
  (let* ((before (compiled))
         (output (player "--headless" "--ticks" "200")))
    (test-match "runs in a bare root, with native code" "^0 .*play 1, native" output)
    (test-match "plays on after an error" "count.scm:[0-9]+: .*it is skipped" output)
    (test-match "with its rules on" "off-screen" output)
    (test-match "reads a PNG" "stone \\(48 12\\)" output)
    (test-match "finds a letter in a font that it has brought" "kana 7.0" output)
    (test-match "and a level from LDtk" "level deep" output)
    (test-match "and reads a map from Tiled" "cost 5" output)
    (test-equal "compiles none of its files" (list 14 before)
      (list (length before) (compiled))))
  (test-match "remembers the player" "play 2" (player "--headless" "--ticks" "1"))
  (test-match "offers no REPL" "^2 .*no option --listen" (player "--listen"))
  (test-equal "and makes nothing but the player's folder" '("." ".." ".local")
    (scandir (in-vicinity root "home")))
  (run "sh" "-c" "rm \"$0\"/lib/*/libGL.so.1" root)
  (test-match "says what the machine lacks" "^127 .*this machine needs libGL.so.1"
    (player)))

(let ((playing (start "env" (string-append "XDG_DATA_HOME=" (in-scratch "data"))
                      (in-vicinity pack "Ça 2") "--headless")))
  (await-output playing "off-screen|skipped")
  (test-equal "in real time it has no socket open" '()
    (let ((folder (format #f "/proc/~a/fd/" (process-id playing))))
      (filter (lambda (name)
                (string-prefix? "socket" (or (false-if-exception
                                              (readlink (string-append folder name)))
                                             "")))
              (scandir folder))))
  (stop playing))

(test-end)
