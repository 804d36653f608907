ACLOCAL_AMFLAGS = -I build-aux/m4

CLEANFILES =
DISTCLEANFILES =
EXTRA_DIST = README.md dev .ci/run .clang-format .clang-tidy .dir-locals.el \
  build-aux/packages build-aux/scheme-dependencies.awk

include engine/local.mk
include scheme/local.mk
