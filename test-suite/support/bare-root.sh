#!/bin/sh
# Usage: bare-root.sh ROOT [FILE]...
# Makes ROOT a machine with a shell, the C library, OpenGL's front, and the FILEs, each with
# the libraries that it needs.  It has no Guile, no compiler and no fonts.
set -eu

root=$1
shift
lib=$(dirname "$(ldd /bin/sh | awk '/libc\.so/ { print $3 }')")

for file in /bin/sh /usr/bin/readlink /usr/bin/dirname "$lib/libGL.so.1" "$lib/libm.so.6" \
    "$lib/libdl.so.2" "$lib/libpthread.so.0" /usr/lib/locale/C.utf8/LC_CTYPE "$@"; do
    echo "$file"
    ldd "$file" 2>/dev/null | grep -o '/[^ ]*' || true
done | sort -u | while read -r file; do
    mkdir -p "$root${file%/*}"
    cp "$file" "$root$file"
done
