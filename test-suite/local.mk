scheme_tests = \
  test-suite/end-to-end/assets.scm \
  test-suite/end-to-end/cache.scm \
  test-suite/end-to-end/clients.scm \
  test-suite/end-to-end/command.scm \
  test-suite/end-to-end/devices.scm \
  test-suite/end-to-end/display.scm \
  test-suite/end-to-end/emacs.scm \
  test-suite/end-to-end/endings.scm \
  test-suite/end-to-end/examples.scm \
  test-suite/end-to-end/explore.scm \
  test-suite/end-to-end/learn.scm \
  test-suite/end-to-end/geiser.scm \
  test-suite/end-to-end/interruptions.scm \
  test-suite/end-to-end/kernels.scm \
  test-suite/end-to-end/live.scm \
  test-suite/end-to-end/manual.scm \
  test-suite/end-to-end/math.scm \
  test-suite/end-to-end/monitor.scm \
  test-suite/end-to-end/refresh.scm \
  test-suite/end-to-end/repl.scm \
  test-suite/end-to-end/saving.scm \
  test-suite/end-to-end/scrubbing.scm \
  test-suite/end-to-end/shipping.scm \
  test-suite/end-to-end/test.scm \
  test-suite/end-to-end/tiled-live.scm \
  test-suite/end-to-end/tiled.scm \
  test-suite/end-to-end/tools.scm \
  test-suite/end-to-end/tutorial.scm \
  test-suite/end-to-end/violations.scm \
  test-suite/end-to-end/window.scm \
  test-suite/end-to-end/workbench.scm \
  test-suite/games/boxes.scm \
  test-suite/games/cards.scm \
  test-suite/games/island.scm \
  test-suite/games/learnt-rules.scm \
  test-suite/games/native.scm \
  test-suite/games/platformer-rules.scm \
  test-suite/games/platformer.scm \
  test-suite/games/swarm.scm \
  test-suite/games/tower-defense.scm \
  test-suite/games/vigil.scm \
  test-suite/scheme/audio/sound.scm \
  test-suite/scheme/base/extremes.scm \
  test-suite/scheme/base/generated-names.scm \
  test-suite/scheme/base/keeping.scm \
  test-suite/scheme/base/random-calls.scm \
  test-suite/scheme/base/threads.scm \
  test-suite/scheme/compiler/tiers-agree.scm \
  test-suite/scheme/compiler/tiers-callees.scm \
  test-suite/scheme/compiler/tiers-control.scm \
  test-suite/scheme/compiler/tiers-gameplay.scm \
  test-suite/scheme/compiler/tiers-programs.scm \
  test-suite/scheme/compiler/tiers-tick.scm \
  test-suite/scheme/compiler/tiers.scm \
  test-suite/scheme/debug/access.scm \
  test-suite/scheme/debug/evidence.scm \
  test-suite/scheme/debug/following.scm \
  test-suite/scheme/debug/inspect.scm \
  test-suite/scheme/debug/past.scm \
  test-suite/scheme/debug/labels.scm \
  test-suite/scheme/debug/slots.scm \
  test-suite/scheme/debug/staging.scm \
  test-suite/scheme/debug/stepping.scm \
  test-suite/scheme/debug/tracing.scm \
  test-suite/scheme/debug/watches.scm \
  test-suite/scheme/definitions/definitions.scm \
  test-suite/scheme/draw/canvases.scm \
  test-suite/scheme/draw/aseprite.scm \
  test-suite/scheme/draw/children.scm \
  test-suite/scheme/draw/drawing.scm \
  test-suite/scheme/draw/following.scm \
  test-suite/scheme/draw/formats.scm \
  test-suite/scheme/draw/interpolation.scm \
  test-suite/scheme/draw/pacing.scm \
  test-suite/scheme/draw/points.scm \
  test-suite/scheme/draw/scene.scm \
  test-suite/scheme/draw/text.scm \
  test-suite/scheme/draw/views.scm \
  test-suite/scheme/edit/editing.scm \
  test-suite/scheme/edit/source.scm \
  test-suite/scheme/edit/undoing.scm \
  test-suite/scheme/game/menus.scm \
  test-suite/scheme/game/progress.scm \
  test-suite/scheme/game/saves.scm \
  test-suite/scheme/gameplay/choices.scm \
  test-suite/scheme/gameplay/game-time.scm \
  test-suite/scheme/gameplay/hit-stops.scm \
  test-suite/scheme/gameplay/modes.scm \
  test-suite/scheme/gameplay/pausing.scm \
  test-suite/scheme/gameplay/queries.scm \
  test-suite/scheme/gameplay/questions.scm \
  test-suite/scheme/gameplay/random.scm \
  test-suite/scheme/gameplay/tiles.scm \
  test-suite/scheme/input/input.scm \
  test-suite/scheme/input/pads.scm \
  test-suite/scheme/level/families.scm \
  test-suite/scheme/level/levels.scm \
  test-suite/scheme/load/failed-imports.scm \
  test-suite/scheme/load/saves.scm \
  test-suite/scheme/load/saves-agree.scm \
  test-suite/scheme/monitor/objects.scm \
  test-suite/scheme/monitor/outside.scm \
  test-suite/scheme/monitor/protocol.scm \
  test-suite/scheme/monitor/routes.scm \
  test-suite/scheme/objects/edits.scm \
  test-suite/scheme/objects/fields.scm \
  test-suite/scheme/objects/procedures.scm \
  test-suite/scheme/objects/saves.scm \
  test-suite/scheme/objects/stored.scm \
  test-suite/scheme/objects/unusual.scm \
  test-suite/scheme/objects/worlds-agree.scm \
  test-suite/scheme/panels/debugger-panels.scm \
  test-suite/scheme/panels/definition-panels.scm \
  test-suite/scheme/panels/finding.scm \
  test-suite/scheme/panels/time-panels.scm \
  test-suite/scheme/panels/unfolding.scm \
  test-suite/scheme/panels/watches-panel.scm \
  test-suite/scheme/physics/flow-fields.scm \
  test-suite/scheme/physics/paths.scm \
  test-suite/scheme/physics/physics.scm \
  test-suite/scheme/physics/shapes.scm \
  test-suite/scheme/records/redefining.scm \
  test-suite/scheme/replay/recorded.scm \
  test-suite/scheme/replay/recordings.scm \
  test-suite/scheme/replay/replays.scm \
  test-suite/scheme/replay/stored.scm \
  test-suite/scheme/replay/stored-4.scm \
  test-suite/scheme/replay/stored-5.scm \
  test-suite/scheme/rules/compound-patterns.scm \
  test-suite/scheme/rules/crowds.scm \
  test-suite/scheme/rules/loops.scm \
  test-suite/scheme/rules/patterns.scm \
  test-suite/scheme/rules/repairs.scm \
  test-suite/scheme/rules/rules-agree.scm \
  test-suite/scheme/rules/rules.scm \
  test-suite/scheme/scripts/arguments.scm \
  test-suite/scheme/scripts/errors.scm \
  test-suite/scheme/scripts/recordings.scm \
  test-suite/scheme/scripts/redefinition.scm \
  test-suite/scheme/scripts/scripts-agree.scm \
  test-suite/scheme/scripts/tools.scm \
  test-suite/scheme/scripts/tweens.scm \
  test-suite/scheme/scripts/waits.scm \
  test-suite/scheme/rules/scaled-time.scm \
  test-suite/scheme/stock/stock-rules.scm \
  test-suite/scheme/systems/profile.scm \
  test-suite/scheme/systems/release.scm \
  test-suite/scheme/tick/time.scm \
  test-suite/scheme/tiled/colliders.scm \
  test-suite/scheme/tiled/tiled.scm \
  test-suite/scheme/timeline/model.scm \
  test-suite/scheme/timeline/timeline.scm \
  test-suite/scheme/ldtk/ldtk.scm \
  test-suite/scheme/learn/evidence.scm \
  test-suite/scheme/learn/findings.scm \
  test-suite/scheme/learn/limits.scm \
  test-suite/scheme/learn/ranking.scm \
  test-suite/scheme/learn/revisions.scm \
  test-suite/scheme/tools/duplicating.scm \
  test-suite/scheme/tools/tools.scm \
  test-suite/scheme/tools/tunables.scm \
  test-suite/scheme/tracking/libraries.scm \
  test-suite/scheme/tracking/mutators.scm \
  test-suite/scheme/workbench/workbench.scm \
  test-suite/scheme/tracking/changes.scm \
  test-suite/scheme/world/entities.scm \
  test-suite/scheme/world/migration.scm \
  test-suite/scheme/world/parents.scm \
  test-suite/scheme/world/parts.scm \
  test-suite/scheme/world/vectors.scm

c_tests = \
  test-suite/engine/link/queue.test \
  test-suite/engine/media/viewport.test \
  test-suite/engine/native/run.test \
  test-suite/engine/sim/motion.test \
  test-suite/engine/sim/nearest.test \
  test-suite/engine/sim/path.test \
  test-suite/engine/sim/shapes.test \
  test-suite/engine/sim/spatial-cache.test \
  test-suite/engine/sim/spatial-hash.test \
  test-suite/engine/sines.test \
  test-suite/engine/time/timeline.test \
  test-suite/engine/world/agenda.test \
  test-suite/engine/world/column.test \
  test-suite/engine/world/dependents.test \
  test-suite/engine/world/grid.test \
  test-suite/engine/world/heap.test \
  test-suite/engine/world/keyed-log.test \
  test-suite/engine/world/model.test \
  test-suite/engine/world/sleepers.test \
  test-suite/engine/world/undo-log.test \
  test-suite/engine/world/world.test

test_support = \
  $(addprefix test-suite/support/, arguments.scm bare-root.sh bounce.scm contexts.scm \
    aseprite.scm bytes.scm ldtk.scm \
    coroutines.scm scripts.scm \
    commands.scm emacs.scm examples.scm find-geiser.el fixture.h fonts.conf geiser-session.el \
    harness.scm learning.scm maps.scm matcher.scm mutations.scm mutations-of-guile.scm \
    fonts.scm outside.scm pictures.scm plain-game.c \
    playground.scm process.scm random-programs.scm random-rules.scm sounds.scm \
    refreshing-display.c scenes.h stalled-display.c stock.h stories.scm timing.scm \
    workbench.scm)

benchmarks = \
  $(addprefix test-suite/bench/, canvases.scm \
    cores.scm debugging.scm events.scm explore.scm flock.scm \
    games.scm history.scm latency.scm learning.scm monitor.scm objects.scm pauses.scm \
    physics.scm queries.scm repl.scm rules.scm scripts.scm shapes.scm spawning.scm \
    sprites.scm start.scm tick.scm text.scm vectors.scm vigil.scm whole.scm workbench.scm)

# Each plays a game to its end, and saves the recording.
players = \
  $(addprefix test-suite/players/, island.scm platformer.scm tower-defense.scm vigil.scm)

EXTRA_DIST += $(scheme_tests) $(c_tests:.test=.c) $(test_support) $(benchmarks) \
  $(addprefix test-suite/stored/1/, best.scm game.scm heartbeat.json level.scm \
    play.recording report.json) \
  $(addprefix test-suite/stored/2/, game.scm level.scm play.recording) \
  $(addprefix test-suite/stored/3/, best.scm game.scm level.scm play.recording) \
  $(addprefix test-suite/stored/4/, game.scm level.scm play.recording rules.recording \
    rules.scm) \
  test-suite/stored/learnt-1/rules.scm test-suite/stored/settings-1/player.settings \
  $(addprefix test-suite/stored/5/, game.scm heartbeat.json play.recording) \
  $(players) $(addprefix test-suite/bench/, baseline.c baseline.lua events.clp queries.c \
    love/between.lua love/canvases.lua love/conf.lua love/main.lua love/shapes.lua \
    love/sprites.lua love/text.lua love/vigil.lua \
    blur.glsl bright.glsl start/conf.lua start/main.lua start/main.scm start/platformer.scm \
    $(addprefix whole/, arena.lua arena.scm cabs.lua cabs.scm colony.lua colony.scm play.lua \
      sand.lua sand.scm))
CLEANFILES += $(c_tests) test-suite/bench/baseline.so test-suite/bench/queries.so

# Every test reports in TAP.  Kernels, sockets and files all go to a scratch folder.
TESTS = $(scheme_tests) $(c_tests)
TEST_EXTENSIONS = .scm .test
AM_TESTS_ENVIRONMENT = \
  REPRISE_SOURCE='$(abs_top_srcdir)'; GUILE_LOAD_PATH='$(abs_top_srcdir)/test-suite'; \
  REPRISE_SCRATCH=$$(mktemp -d); trap 'rm -rf "$$REPRISE_SCRATCH"' EXIT; \
  XDG_CACHE_HOME=$$REPRISE_SCRATCH; XDG_STATE_HOME=$$REPRISE_SCRATCH; \
  XDG_RUNTIME_DIR=$$REPRISE_SCRATCH; XDG_DATA_HOME=$$REPRISE_SCRATCH; \
  CMOCKA_MESSAGE_OUTPUT=TAP; ALSOFT_DRIVERS=null; unset REPRISE_NATIVE; \
  export REPRISE_SOURCE GUILE_LOAD_PATH REPRISE_SCRATCH XDG_CACHE_HOME XDG_RUNTIME_DIR \
    CMOCKA_MESSAGE_OUTPUT ALSOFT_DRIVERS XDG_STATE_HOME XDG_DATA_HOME;
run_script = ./pre-inst-env reprise script

# A test's result may not depend on the machine's fonts, language, display or settings.
SCM_LOG_COMPILER = env -u DISPLAY -u WAYLAND_DISPLAY -u SDL_VIDEODRIVER -u LANGUAGE \
  LC_ALL=C.UTF-8 LIBGL_ALWAYS_SOFTWARE=1 XDG_CONFIG_HOME="$$REPRISE_SCRATCH" \
  FONTCONFIG_FILE='$(abs_top_srcdir)/test-suite/support/fonts.conf' $(run_script)
SCM_LOG_DRIVER = AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/build-aux/tap-driver.sh --comments
TEST_LOG_DRIVER = $(SCM_LOG_DRIVER)

# The C tests take in the folders that need neither Guile nor SDL, under sanitizers.
tested_sources = $(world_sources) $(filter engine/native/%, $(engine_sources)) \
  engine/link/queue.c engine/link/queue.h engine/media/viewport.c engine/media/viewport.h
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all

sanitized_objects = $(patsubst %.c, %.sanitized.o, $(filter %.c, $(tested_sources)))
CLEANFILES += $(sanitized_objects)

$(sanitized_objects): %.sanitized.o: %.c $(filter %.h, $(tested_sources))
	$(AM_V_CC)$(MKDIR_P) $(@D) && \
	  $(CC) $(AM_CPPFLAGS) $(AM_CFLAGS) -g -O1 $(SANITIZERS) -c -o $@ $<

$(c_tests): %.test: %.c $(filter %.h, $(test_support)) $(sanitized_objects)
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && \
	  $(CC) $(AM_CPPFLAGS) -I$(srcdir)/test-suite $(CMOCKA_CFLAGS) $(AM_CFLAGS) -g -O1 \
	    -Wno-unused-parameter $(SANITIZERS) -o $@ $(filter %.c %.o, $^) \
	    $(WORLD_LIBS) $(CMOCKA_LIBS) -lm $(wrapped)

test-suite/engine/time/timeline.test: wrapped = -Wl,--wrap=rp_world_bytes

counted-check: all
	@$(MAKE) $(AM_MAKEFLAGS) check; status=$$?; \
	  $(AWK) -f $(srcdir)/build-aux/count-results.awk $(TEST_LOGS:.log=.trs); exit $$status

test-suite/bench/baseline.so: test-suite/bench/baseline.c
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && \
	  $(CC) -O3 -march=native -ffp-contract=off -fno-trapping-math -shared -fPIC -o $@ $<

test-suite/bench/queries.so: test-suite/bench/queries.c libengine.la
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(CC) $(AM_CPPFLAGS) $(CFLAGS) -shared -fPIC -o $@ $< \
	  .libs/libengine.a $(WORLD_LIBS) -lm

bench: all test-suite/bench/baseline.so test-suite/bench/queries.so
	@$(AM_TESTS_ENVIRONMENT) for benchmark in $(benchmarks); do \
	  $(run_script) $(srcdir)/$$benchmark "$$PWD/test-suite/bench/baseline.so" || exit; \
	done

.PHONY: counted-check bench

include test-suite/fuzz/local.mk
