ACLOCAL_AMFLAGS = -I build-aux/m4

CLEANFILES =
DISTCLEANFILES =
EXTRA_DIST = HACKING NEWS README.md dev .ci/run .clang-format .clang-tidy .dir-locals.el \
  build-aux/check-imports.scm build-aux/check-includes.awk build-aux/layers \
  build-aux/count-results.awk build-aux/packages build-aux/scheme-dependencies.awk

include games/local.mk
include engine/local.mk
include scheme/local.mk
include rules/local.mk
include emacs/local.mk
include test-suite/local.mk
include build-aux/lint.mk

info_TEXINFOS = doc/reprise.texi
doc_reprise_TEXINFOS = $(addprefix doc/, installing.texi tutorial.texi concepts.texi \
  commands.texi repl.texi emacs.texi language.texi data.texi time.texi recordings.texi \
  finding.texi debugger.texi debugger.png debugger-emacs.png pausing.texi modes.texi \
  menus.texi menu.png \
  levels.texi rules.texi repairs.texi stock-rules.texi evidence.texi monitor.texi testing.texi \
  learning.texi \
  input.texi drawing.texi views.texi parents.texi tiles.texi tiled.texi physics.texi \
  aseprite.texi canvases.texi collision-shapes.texi ldtk.texi \
  questions.texi scripts.texi vectors.texi \
  sound.texi workbench.texi inspect.texi profile.texi watches.texi tools.texi panels.texi \
  games.texi shipping.texi formats.texi speed.texi limits.texi boxes.png cards.png \
  explored.png faults.png future.png island.png meteors.png platformer.png \
  tower-defense.png vigil.png workbench-tools.png workbench.png)
AM_DISTCHECK_DVI_TARGET = html
CLEANFILES += doc/reprise.info

# The entries of the manual, for ,describe and Geiser.  They are found on the load path.
entriesdir = $(guilemoduledir)/reprise/internal/repl
nodist_entries_DATA = scheme/reprise/internal/repl/manual.entries
EXTRA_DIST += build-aux/manual-entries.scm
CLEANFILES += $(nodist_entries_DATA)

scheme/reprise/internal/repl/manual.entries: doc/reprise.info build-aux/manual-entries.scm
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(GUILE) --no-auto-compile \
	  $(srcdir)/build-aux/manual-entries.scm $< >$@.new && mv $@.new $@

nodist_man1_MANS = doc/reprise.1
EXTRA_DIST += build-aux/manual-page.scm
CLEANFILES += doc/reprise.1

doc/reprise.1: build-aux/manual-page.scm $(filter scheme/reprise/internal/commands/%, $(modules)) \
  | reprise $(manifest)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && ./pre-inst-env reprise script $< >$@.new && mv $@.new $@

# What is installed must stand alone, so this runs in an empty folder with no environment.
EXTRA_DIST += build-aux/check-installation
installcheck-local:
	$(SHELL) $(srcdir)/build-aux/check-installation '$(bindir)' '$(guilemoduledir)' \
	  '$(guileobjectdir)' '$(guileextensiondir)' '$(infodir)' '$(man1dir)' '$(emacsdir)'

# The README's animation.  This writes in the source tree, and needs ImageMagick.
EXTRA_DIST += doc/jump.gif doc/jump.scm

animation: all
	rm -rf frames && mkdir frames && cd frames && \
	  ../pre-inst-env reprise script $(abs_srcdir)/doc/jump.scm && \
	  convert -delay 5 frame-*.png +dither +remap -layers Optimize $(abs_srcdir)/doc/jump.gif
	rm -r frames

.PHONY: animation
