AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/engine $(WORLD_CFLAGS) $(ENGINE_CFLAGS) \
  $(SLEEF_CFLAGS) \
  -DRP_SOURCE_FOLDER='"$(guilemoduledir)"' -DRP_COMPILED_FOLDER='"$(guileobjectdir)"' \
  -DRP_EXAMPLES_FOLDER='"$(pkgdatadir)/games"' -DRP_ENGINE_SOURCE='"$(top_srcdir)/engine"'
# GCC would move pairs of pointers through vector registers by way of memory, which stalls.
AM_CFLAGS = -std=c11 -ffp-contract=off -pthread -fno-plt -fno-semantic-interposition \
  -fno-tree-slp-vectorize \
  -Wall -Wextra -Wmissing-prototypes -Wstrict-prototypes -Wshadow
AM_CXXFLAGS = -std=c++17 -fno-exceptions -Wall -Wextra -Wshadow

world_sources = \
  engine/world/agenda.c engine/world/agenda.h \
  engine/world/atom.c engine/world/atom.h \
  engine/world/cell.h \
  engine/world/chunk.c engine/world/chunk.h \
  engine/world/clock.c engine/world/clock.h \
  engine/world/column.c engine/world/column.h \
  engine/world/deferred.c engine/world/deferred.h \
  engine/world/encoding.c engine/world/encoding.h \
  engine/world/dependents.c engine/world/dependents.h \
  engine/world/entity.c engine/world/entity.h \
  engine/world/entity-index.c engine/world/entity-index.h \
  engine/world/entity-list.c engine/world/entity-list.h \
  engine/world/facts.c engine/world/facts.h \
  engine/world/flush.c engine/world/flush.h \
  engine/world/grid.c engine/world/grid.h \
  engine/world/hash.h \
  engine/world/heap.c engine/world/heap.h \
  engine/world/interpolation.c engine/world/interpolation.h \
  engine/world/iterator.c engine/world/iterator.h \
  engine/world/keyed-log.c engine/world/keyed-log.h \
  engine/world/ledger.c engine/world/ledger.h \
  engine/world/math-choice.c engine/world/math-choice.h \
  engine/world/memory.c engine/world/memory.h \
  engine/world/migrate.c engine/world/migrate.h \
  engine/world/private.c engine/world/private.h \
  engine/world/query.c engine/world/query.h \
  engine/world/random.h \
  engine/world/regions.c engine/world/regions.h \
  engine/world/rows.c engine/world/rows.h \
  engine/world/rule-memory.c engine/world/rule-memory.h \
  engine/world/schema.h \
  engine/world/script-cell.h \
  engine/world/slabs.c engine/world/slabs.h \
  engine/world/sleepers.c engine/world/sleepers.h \
  engine/world/spawn-layout.c engine/world/spawn-layout.h \
  engine/world/store.c engine/world/store.h \
  engine/world/table.c engine/world/table.h \
  engine/world/undo-log.c engine/world/undo-log.h \
  engine/world/view.c engine/world/view.h \
  engine/world/world.c engine/world/world.h \
  engine/time/archive.c engine/time/archive.h \
  engine/time/timeline.c engine/time/timeline.h \
  engine/rules/event.c engine/rules/event.h \
  engine/rules/intervals.c engine/rules/intervals.h \
  engine/rules/joins.c engine/rules/joins.h \
  engine/rules/key-set.h \
  engine/rules/matcher.c engine/rules/matcher.h \
  engine/rules/network.h \
  engine/rules/plain-matches.c engine/rules/plain-matches.h \
  engine/rules/recall.c engine/rules/recall.h \
  engine/rules/streaks.c engine/rules/streaks.h \
  engine/rules/waiting.c engine/rules/waiting.h \
  engine/learn/observer.c engine/learn/observer.h \
  engine/learn/tally.c engine/learn/tally.h \
  engine/sim/bodies.c engine/sim/bodies.h \
  engine/sim/box.c engine/sim/box.h \
  engine/sim/collider.c engine/sim/collider.h \
  engine/sim/compound.c engine/sim/compound.h \
  engine/sim/convex.c engine/sim/convex.h \
  engine/sim/easing.c engine/sim/easing.h \
  engine/sim/motion.c engine/sim/motion.h \
  engine/sim/narrow-phase.c engine/sim/narrow-phase.h \
  engine/sim/nearest.c engine/sim/nearest.h \
  engine/sim/neighbours.c engine/sim/neighbours.h \
  engine/sim/packed-index.c engine/sim/packed-index.h \
  engine/sim/parents.c engine/sim/parents.h \
  engine/sim/path.c engine/sim/path.h \
  engine/sim/physics-result.h \
  engine/sim/scene.c engine/sim/scene.h \
  engine/sim/shape.c engine/sim/shape.h \
  engine/sim/sliding.c engine/sim/sliding.h \
  engine/sim/spatial-cache.c engine/sim/spatial-cache.h \
  engine/sim/spatial-hash.c engine/sim/spatial-hash.h \
  engine/sim/triggers.c engine/sim/triggers.h \
  engine/sim/tweens.c engine/sim/tweens.h

engine_sources = $(world_sources) \
  engine/native/kernel.h \
  engine/native/read-only.c engine/native/read-only.h \
  engine/native/run.c engine/native/run.h \
  engine/native/system.h \
  engine/native/worker-pool.c engine/native/worker-pool.h \
  engine/link/link.c engine/link/link.h \
  engine/link/queue.c engine/link/queue.h \
  engine/media/aseprite-file.c engine/media/aseprite-file.h \
  engine/media/aseprite.c engine/media/aseprite.h \
  engine/media/atlas.c engine/media/atlas.h \
  engine/media/audio.c engine/media/audio.h \
  engine/media/batch.c engine/media/batch.h \
  engine/media/blend-modes.c engine/media/blend-modes.h \
  engine/media/camera.c engine/media/camera.h \
  engine/media/canvas.c engine/media/canvas.h \
  engine/media/compositor.c engine/media/compositor.h \
  engine/media/decoder.c engine/media/decoder.h \
  engine/media/draw-state.c engine/media/draw-state.h \
  engine/media/entity-renderer.c engine/media/entity-renderer.h \
  engine/media/font-choice.c engine/media/font-choice.h \
  engine/media/font.c engine/media/font.h \
  engine/media/glyphs.c engine/media/glyphs.h \
  engine/media/shaping.c engine/media/shaping.h \
  engine/media/system-fonts.c engine/media/system-fonts.h \
  engine/media/text-breaks.c engine/media/text-breaks.h \
  engine/media/text.c engine/media/text.h \
  engine/media/geometry.h \
  engine/media/icon.c engine/media/icon.h \
  engine/media/image-file.c engine/media/image-file.h \
  engine/media/image-format.c engine/media/image-format.h \
  engine/media/inheritance.c engine/media/inheritance.h \
  engine/media/input.c engine/media/input.h \
  engine/media/input-event.h \
  engine/media/netpbm.c engine/media/netpbm.h \
  engine/media/nine-slice.c engine/media/nine-slice.h \
  engine/media/orientation.c engine/media/orientation.h \
  engine/media/pads.c engine/media/pads.h \
  engine/media/particles.c engine/media/particles.h \
  engine/media/pcx.c engine/media/pcx.h \
  engine/media/picture.c engine/media/picture.h \
  engine/media/presenter.c engine/media/presenter.h \
  engine/media/shader.c engine/media/shader.h \
  engine/media/target.c engine/media/target.h \
  engine/media/shapes.c engine/media/shapes.h \
  engine/media/sheet.c engine/media/sheet.h \
  engine/media/source.c engine/media/source.h \
  engine/media/sprite-queue.c engine/media/sprite-queue.h \
  engine/media/streams.c engine/media/streams.h \
  engine/media/tga.c engine/media/tga.h \
  engine/media/tiff.c engine/media/tiff.h \
  engine/media/tiles.c engine/media/tiles.h \
  engine/media/truncation.c engine/media/truncation.h \
  engine/media/viewport.c engine/media/viewport.h \
  engine/media/voices.c engine/media/voices.h \
  engine/media/window.c engine/media/window.h \
  engine/media/xcf.c engine/media/xcf.h \
  engine/ui/paint.c engine/ui/paint.h \
  engine/ui/ui.cpp engine/ui/ui.h \
  engine/guile/agendas.c engine/guile/agendas.h \
  engine/guile/archives.c \
  engine/guile/aseprite.c \
  engine/guile/barrier.c \
  engine/guile/canvases.c \
  engine/guile/cells.c engine/guile/cells.h \
  engine/guile/changes.c engine/guile/changes.h \
  engine/guile/contents.c \
  engine/guile/counters.c \
  engine/guile/crashes.c \
  engine/guile/datum.c engine/guile/datum.h \
  engine/guile/digests.c \
  engine/guile/draw-states.c engine/guile/draw-states.h \
  engine/guile/entities.c engine/guile/entities.h \
  engine/guile/events.c engine/guile/events.h \
  engine/guile/extension.c engine/guile/extension.h \
  engine/guile/facts.c \
  engine/guile/flows.c \
  engine/guile/geometry.c engine/guile/geometry.h \
  engine/guile/grid-data.c engine/guile/grid-data.h \
  engine/guile/grids.c engine/guile/grids.h \
  engine/guile/init.h \
  engine/guile/in-place.c \
  engine/guile/input.c \
  engine/guile/interpolation.c \
  engine/guile/ledgers.c \
  engine/guile/link.c \
  engine/guile/linked.c engine/guile/linked.h \
  engine/guile/loans.c engine/guile/loans.h \
  engine/guile/logged.c engine/guile/logged.h \
  engine/guile/matching.c engine/guile/matching.h \
  engine/guile/meshes.c \
  engine/guile/native.c \
  engine/guile/networks.c engine/guile/networks.h \
  engine/guile/object-memory.c engine/guile/object-memory.h \
  engine/guile/observers.c \
  engine/guile/parents.c \
  engine/guile/parts.c engine/guile/parts.h \
  engine/guile/paths.c \
  engine/guile/physics.c engine/guile/physics.h \
  engine/guile/picking.c \
  engine/guile/preemption.c engine/guile/preemption.h \
  engine/guile/previous.c engine/guile/previous.h \
  engine/guile/primitives.c engine/guile/primitives.h \
  engine/guile/processes.c \
  engine/guile/queries.c engine/guile/queries.h \
  engine/guile/random.c \
  engine/guile/pruning.c \
  engine/guile/reachability.c engine/guile/reachability.h \
  engine/guile/references.c engine/guile/references.h \
  engine/guile/rendering.c \
  engine/guile/routine.h \
  engine/guile/rule-memory.c \
  engine/guile/rule-schedule.c \
  engine/guile/runtime.c engine/guile/runtime.h \
  engine/guile/runtime-world.c engine/guile/runtime-world.h \
  engine/guile/schedule.c \
  engine/guile/schemas.c engine/guile/schemas.h \
  engine/guile/script-points.c engine/guile/script-points.h \
  engine/guile/script-routine.h \
  engine/guile/script-runtime.c engine/guile/script-runtime.h \
  engine/guile/shape-data.c engine/guile/shape-data.h \
  engine/guile/shapes.c \
  engine/guile/sheets.c engine/guile/sheets.h \
  engine/guile/sound.c \
  engine/guile/spawn-layouts.c engine/guile/spawn-layouts.h \
  engine/guile/suspensions.c engine/guile/suspensions.h \
  engine/guile/symbols.c engine/guile/symbols.h \
  engine/guile/text.c \
  engine/guile/timeline.c \
  engine/guile/turns.c \
  engine/guile/tweens.c engine/guile/tweens.h \
  engine/guile/ui.c \
  engine/guile/unpacking.c \
  engine/guile/values.c engine/guile/values.h \
  engine/guile/watchpoint.c engine/guile/watchpoint.h \
  engine/guile/window.c engine/guile/window.h \
  engine/guile/words.h \
  engine/guile/world.c engine/guile/world.h

# One library, for plain Guile to load.  The command has the same objects linked in.
noinst_LTLIBRARIES = libengine.la
libengine_la_SOURCES = $(engine_sources)
libengine_la_LIBADD = $(WORLD_LIBS) $(ENGINE_LIBS) -lm

guileextension_LTLIBRARIES = libreprise.la
libreprise_la_SOURCES =
libreprise_la_LIBADD = libengine.la
libreprise_la_LDFLAGS = -module -avoid-version -export-symbols-regex '^rp_init_extension$$'

# It names the folders above, which `configure' may have changed.
engine/guile/extension.lo: config.status

# jemalloc takes the place of malloc(): the timeline frees many small blocks long after they
# were made, which the C library's is slow at.
bin_PROGRAMS = reprise
reprise_SOURCES = engine/main.c engine/collector.c engine/collector.h \
  engine/portable-math.c engine/sines.h
reprise_LDADD = libengine.la $(SLEEF_LIBS) $(JEMALLOC_LIBS)

# Files that do not exist, which have both linked as C++.
nodist_EXTRA_libreprise_la_SOURCES = library.cpp
nodist_EXTRA_reprise_SOURCES = command.cpp
