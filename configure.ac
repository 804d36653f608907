AC_INIT([Reprise], [0.1.0], [], [reprise])
AC_CONFIG_SRCDIR([engine/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects info-in-builddir -Wall -Wno-portability])
AM_SILENT_RULES([yes])

dnl Unless the user has chosen flags, GCC optimizes at link time, which takes a twentieth off
dnl a small tick.
reprise_own_flags=${CFLAGS+no}
AC_PROG_CC
AC_PROG_CXX
AC_CHECK_DECL([__clang__], [],
  [AS_IF([test "$GCC" = yes && test -z "$reprise_own_flags"],
     [CFLAGS="$CFLAGS -flto=auto" LDFLAGS="$LDFLAGS -flto=auto"])])
AC_PROG_AWK
AM_PROG_AR
LT_INIT([disable-static])

GUILE_PKG([3.0])
GUILE_PROGS([3.0.8])
PKG_CHECK_MODULES([WORLD], [libxxhash >= 0.8 libzstd])
PKG_CHECK_MODULES([ENGINE],
  [guile-3.0 >= 3.0.8 bdw-gc sdl2 >= 2.24 SDL2_image fontconfig glew
   freetype2 harfbuzz fribidi >= 1.0 libthai >= 0.1.25
   cglm gdk-pixbuf-2.0 libtiff-4 >= 4.5 openal sndfile zlib nettle imgui
   libmosquitto >= 2.0])
AC_CHECK_HEADER([unilbrk.h], [ENGINE_LIBS="$ENGINE_LIBS -lunistring"],
  [AC_MSG_ERROR([libunistring is missing])])
GUILE_MODULE_REQUIRED([json])
PKG_CHECK_MODULES([SLEEF], [sleef >= 3.5])
PKG_CHECK_MODULES([JEMALLOC], [jemalloc >= 5])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
  [AC_MSG_WARN([`make check' needs cmocka])])

# Under Guile's own prefix, go where it looks: on Debian that is not the default libdir.
guilelibdir='${libdir}'
AS_IF([test "$prefix" = "$($PKG_CONFIG --variable=prefix guile-3.0)"],
  [guilelibdir=$($PKG_CONFIG --variable=libdir guile-3.0)])
AC_SUBST([guilemoduledir], ['${datadir}/guile/site/3.0'])
AC_SUBST([guileobjectdir], ["$guilelibdir/guile/3.0/site-ccache"])
AC_SUBST([guileextensiondir], ["$guilelibdir/guile/3.0/extensions"])

AC_CONFIG_FILES([Makefile scheme/reprise/internal/base/config.scm])
AC_CONFIG_FILES([pre-inst-env:build-aux/pre-inst-env.in], [chmod +x pre-inst-env])
AC_OUTPUT
