# What takes too long for `make check': `make fuzz' and `make soak'.

fuzzers = test-suite/fuzz/readers.scm test-suite/fuzz/soak.scm
EXTRA_DIST += $(fuzzers)

SEED = 1
CALLS = 100000
CASES = 2000
READERS =
MINUTES = 30

# The command alone, for the same Scheme modules.  The collector must find all of the stack in
# its usual place, and holds memory by pointers that the leak checker cannot follow.
FUZZ_FLAGS = -g -O1 $(SANITIZERS) -fsanitize=float-cast-overflow
sanitized_script = ASAN_OPTIONS=detect_stack_use_after_return=0:detect_leaks=0 \
  UBSAN_OPTIONS=print_stacktrace=1 ./pre-inst-env sanitized/reprise script

sanitized/Makefile:
	$(MKDIR_P) $(@D) && cd $(@D) && \
	  $(abs_top_srcdir)/configure --quiet CFLAGS='$(FUZZ_FLAGS)' CXXFLAGS='$(FUZZ_FLAGS)'

sanitized/reprise: sanitized/Makefile
	$(MAKE) $(AM_MAKEFLAGS) -C $(@D) reprise

fuzz: fuzz-calls fuzz-readers

fuzz-calls: all sanitized/reprise
	@$(AM_TESTS_ENVIRONMENT) REPRISE_TEST_SEED=$(SEED) REPRISE_TEST_COUNT=$(CALLS) \
	  $(sanitized_script) $(srcdir)/test-suite/scheme/base/random-calls.scm | \
	  $(AWK) '{ print } /^not ok/ { bad = 1 } END { exit bad || !/^1\.\./ }'

fuzz-readers: all sanitized/reprise
	@$(AM_TESTS_ENVIRONMENT) \
	  $(sanitized_script) $(srcdir)/test-suite/fuzz/readers.scm $(CASES) $(SEED) $(READERS)

soak: all
	@$(AM_TESTS_ENVIRONMENT) \
	  $(SCM_LOG_COMPILER) $(srcdir)/test-suite/fuzz/soak.scm $(MINUTES) $(SEED)

distclean-local:
	rm -rf sanitized

.PHONY: sanitized/reprise fuzz fuzz-calls fuzz-readers soak
