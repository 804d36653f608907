rule_modules = $(addprefix rules/reprise/internal/stock/, checks.scm common.scm) \
  $(addprefix rules/reprise/rules/, action.scm frequency.scm information.scm \
    interruption.scm last-good.scm motion.scm position.scm state.scm stupidity.scm \
    value.scm)

# These use the events of (reprise reports), and like it have no compiled files.
uncompiled_rule_modules = $(addprefix rules/reprise/rules/, graphics.scm response.scm)

rule_objects = $(rule_modules:.scm=.go)

rulesdir = $(guilemoduledir)/reprise/rules
dist_rules_DATA = $(uncompiled_rule_modules)

EXTRA_DIST += $(rule_modules)
CLEANFILES += $(rule_objects) $(rule_objects:=.log)

noinst_DATA = $(rule_objects)

$(rule_objects): scheme/reprise.go | pre-inst-env
rules/reprise/internal/stock/common.go: rules/reprise/internal/stock/checks.go
$(filter rules/reprise/rules/%, $(rule_objects)): rules/reprise/internal/stock/common.go

install-data-hook: $(rule_objects)
	for name in $(rule_modules:rules/%.scm=%); do \
	  $(MKDIR_P) "$(DESTDIR)$(guilemoduledir)/$$(dirname $$name)" \
	             "$(DESTDIR)$(guileobjectdir)/$$(dirname $$name)" && \
	  $(INSTALL_DATA) $(srcdir)/rules/$$name.scm "$(DESTDIR)$(guilemoduledir)/$$name.scm" && \
	  $(INSTALL_DATA) rules/$$name.go "$(DESTDIR)$(guileobjectdir)/$$name.go" || exit; \
	done

uninstall-hook:
	for name in $(rule_modules:rules/%.scm=%); do \
	  rm -f "$(DESTDIR)$(guilemoduledir)/$$name.scm" "$(DESTDIR)$(guileobjectdir)/$$name.go"; \
	done
