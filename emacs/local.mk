# The Emacs package.  It is installed as source, so building needs no Emacs.

emacsdir = $(datadir)/emacs/site-lisp
dist_emacs_DATA = emacs/reprise.el emacs/reprise-debugger.el emacs/reprise-fields.el \
  emacs/reprise-link.el emacs/reprise-past.el emacs/reprise-problems.el \
  emacs/reprise-syntax.el emacs/reprise-watches.el
EXTRA_DIST += emacs/reprise-tests.el

lint: $(dist_emacs_DATA:%=lint/%.stamp)

# Checkdoc has no exit status, so any output is a failure.
lint/%.el.stamp: %.el
	@$(MKDIR_P) $(@D)
	cp -f $< lint/$*.el
	emacs -Q --batch -L $(srcdir)/emacs --eval '(checkdoc-file "lint/$*.el")' \
	  -f batch-byte-compile lint/$*.el \
	  >$@.log 2>&1; status=$$?; cat $@.log; test $$status = 0 && test ! -s $@.log
	@touch $@
