# Prints make rules that compile each module after the modules that it uses, and
# again when they change: their macros and record accessors are copied into it.

FNR == 1 {
    object = FILENAME
    sub(/.*scheme\/reprise/, "scheme/reprise", object)
    sub(/\.scm$/, ".go", object)
}

/^  #:(use-module|autoload) \(+reprise[ )]/ {
    used = $0
    sub(/^[^(]*\(+/, "", used)
    sub(/\).*/, "", used)
    gsub(/ /, "/", used)
    print object ": scheme/" used ".go"
}
