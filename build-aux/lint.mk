# `make lint': the formatter and the linters on all code, and the type checks on the
# source.  Each check that passes leaves a stamp under lint/.

c_source = $(engine_sources) $(reprise_SOURCES)
c_other = $(c_tests:.test=.c) test-suite/bench/baseline.c test-suite/bench/queries.c \
  $(filter %.c %.h, $(test_support))
scheme_unbuilt = $(stock_modules) $(uncompiled_rule_modules) $(scheme_tests) $(benchmarks) \
  $(fuzzers) $(players) $(filter %.scm, $(test_support)) $(asset_sources) \
  doc/jump.scm $(filter-out games/starter/tests/%, $(game_modules))
shell_all = dev .ci/run build-aux/pre-inst-env.in build-aux/check-installation \
  test-suite/support/bare-root.sh

lint: lint-format lint-cppcheck lint-shell lint-layers lint-modules \
  $(patsubst %, lint/%.stamp, $(filter %.c %.cpp, $(c_source)) $(scheme_unbuilt))

lint-format:
	cd $(srcdir) && clang-format --dry-run --Werror $(c_source) $(c_other)

lint-cppcheck:
	cd $(srcdir) && cppcheck --quiet --error-exitcode=1 --std=c11 --inline-suppr \
	  --enable=warning,performance,portability -Iengine -Itest-suite \
	  $(filter %.c %.cpp, $(c_source) $(c_other))

lint-shell:
	cd $(srcdir) && shellcheck $(shell_all)

lint-layers:
	cd $(srcdir) && $(AWK) -f build-aux/check-includes.awk build-aux/layers $(c_source)
	cd $(srcdir) && $(GUILE) --no-auto-compile -s build-aux/check-imports.scm \
	  build-aux/layers $(modules) $(stock_modules)

# The analyzer's budget for each function is that of its shallow mode, which halves the time.
tidy_flags = $(AM_CPPFLAGS) -Xclang -analyzer-config -Xclang max-nodes=75000

lint/%.c.stamp: %.c $(filter %.h, $(c_source)) .clang-tidy
	@$(MKDIR_P) $(@D)
	$(CC) $(AM_CPPFLAGS) $(AM_CFLAGS) -O2 -Werror -c -o /dev/null $<
	clang-tidy --quiet $< -- $(tidy_flags) -std=c11 2>$@.log
	@touch $@

lint/%.cpp.stamp: %.cpp $(filter %.h, $(c_source)) .clang-tidy
	@$(MKDIR_P) $(@D)
	$(CXX) $(AM_CPPFLAGS) $(AM_CXXFLAGS) -O2 -Werror -c -o /dev/null $<
	clang-tidy --quiet $< -- $(tidy_flags) -std=c++17 2>$@.log
	@touch $@

# Guile has no switch that makes warnings errors.  It also reports the variables that
# `match' and `define-record-type' make for themselves as unused, so that is left out.
# The build has kept the warnings of what it compiled.
lint-modules: $(objects) $(rule_objects)
	grep -H . $(^:=.log); test $$? = 1

# An `include' is looked for from the top of the source.
lint/%.scm.stamp: %.scm $(objects) $(rule_objects)
	@$(MKDIR_P) $(@D)
	(cd $(srcdir) && GUILE_AUTO_COMPILE=0 $(abs_builddir)/pre-inst-env $(GUILD) compile -O1 \
	  $(GUILE_WARNINGS) -L . -L test-suite -o $(abs_builddir)/$@.go $*.scm) \
	  >/dev/null 2>$@.log; \
	  status=$$?; cat $@.log; test $$status = 0 && test ! -s $@.log
	@touch $@

# Tests define things again on purpose.
lint/test-suite/%: private GUILE_WARNINGS = -W1

clean-local:
	rm -rf lint

.PHONY: lint lint-format lint-cppcheck lint-shell lint-layers lint-modules
