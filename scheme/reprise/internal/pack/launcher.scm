;;; The shell script that starts a packed game.

(define-module (reprise internal pack launcher)
  #:use-module (ice-9 string-fun)
  #:export (launcher))

(define (quoted text)
  (string-append "'" (string-replace-substring text "'" "'\\''") "'"))

(define preamble "\
#!/bin/sh
# Starts the game, wherever this folder is.

here=$(dirname \"$(readlink -f \"$0\")\")
engine=$here/engine

refuse() {
    echo \"$0: $1\" >&2
    exit 127
}

case $here in
*[:\\;$]*) refuse 'move the game to a folder with no : ; or $ in its name' ;;
esac

# Some of our own libraries are opened by others, and the loader must be told of those.
lacking() {
    own=$(cd \"$engine/lib\" && echo *)
    LD_TRACE_LOADED_OBJECTS=1 LD_PRELOAD=$own \"$engine/reprise\" |
    while read -r name _ file; do
        [ \"$file\" != 'not found' ] || echo \"$name\"
    done
}

# A spare library is for a machine that has none of its own, and may need others in turn.
export LD_LIBRARY_PATH=\"$engine/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\"
while names=$(lacking); [ -n \"$names\" ]; do
    tried=$LD_LIBRARY_PATH:
    for name in $names; do
        case $tried in
        *\"/spare/$name:\"*) refuse \"this machine needs $name installed\" ;;
        esac
        LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$engine/spare/$name
    done
done

unset GUILE_LOAD_COMPILED_PATH GUILE_EXTENSIONS_PATH
export REPRISE_PACK=\"$here\" GUILE_AUTO_COMPILE=0 LIBTHAI_DICTDIR=\"$engine/fonts\"
export GUILE_SYSTEM_PATH=\"$engine/modules\" GUILE_SYSTEM_COMPILED_PATH=\"$engine/modules\"
")

(define (launcher main path)
  "Return the script for the game in the file MAIN, whose modules are in the folders PATH.
All are named from the pack's folder `game'."
  (define (in-game name) (string-append "\"$here\"/game/" (quoted name)))
  (simple-format #f "~aexport GUILE_LOAD_PATH=~a~%exec \"$engine/reprise\" ~a \"$@\"~%"
                 preamble
                 (string-join (map in-game (if (null? path) '(".") path)) ":")
                 (in-game main)))
