modules = \
  scheme/reprise.scm \
  scheme/reprise/debug.scm \
  scheme/reprise/draw.scm \
  scheme/reprise/input.scm \
  scheme/reprise/inspect.scm \
  scheme/reprise/internal/audio/channels.scm \
  scheme/reprise/internal/audio/mix.scm \
  scheme/reprise/internal/audio/output.scm \
  scheme/reprise/internal/base/clocks.scm \
  scheme/reprise/internal/base/datum-printer.scm \
  scheme/reprise/internal/base/datum-reader.scm \
  scheme/reprise/internal/base/effects.scm \
  scheme/reprise/internal/base/errors.scm \
  scheme/reprise/internal/base/excerpts.scm \
  scheme/reprise/internal/base/faults.scm \
  scheme/reprise/internal/base/files.scm \
  scheme/reprise/internal/base/folders.scm \
  scheme/reprise/internal/base/game-clock.scm \
  scheme/reprise/internal/base/generated-names.scm \
  scheme/reprise/internal/base/hints.scm \
  scheme/reprise/internal/base/kept-trees.scm \
  scheme/reprise/internal/base/lists.scm \
  scheme/reprise/internal/base/mailbox.scm \
  scheme/reprise/internal/base/memos.scm \
  scheme/reprise/internal/base/moves.scm \
  scheme/reprise/internal/base/notes.scm \
  scheme/reprise/internal/base/overrides.scm \
  scheme/reprise/internal/base/parsing.scm \
  scheme/reprise/internal/base/phase.scm \
  scheme/reprise/internal/base/places.scm \
  scheme/reprise/internal/base/point-arguments.scm \
  scheme/reprise/internal/base/primitives.scm \
  scheme/reprise/internal/base/processes.scm \
  scheme/reprise/internal/base/re-exports.scm \
  scheme/reprise/internal/base/range-errors.scm \
  scheme/reprise/internal/base/record-types.scm \
  scheme/reprise/internal/base/settings.scm \
  scheme/reprise/internal/base/source-lines.scm \
  scheme/reprise/internal/base/spelling.scm \
  scheme/reprise/internal/base/stepping.scm \
  scheme/reprise/internal/base/steps.scm \
  scheme/reprise/internal/base/threads.scm \
  scheme/reprise/internal/base/watchdog.scm \
  scheme/reprise/internal/base/workers.scm \
  scheme/reprise/internal/commands/explore.scm \
  scheme/reprise/internal/commands/learn.scm \
  scheme/reprise/internal/commands/learning-job.scm \
  scheme/reprise/internal/commands/main.scm \
  scheme/reprise/internal/commands/monitor.scm \
  scheme/reprise/internal/commands/new.scm \
  scheme/reprise/internal/commands/options.scm \
  scheme/reprise/internal/commands/pack.scm \
  scheme/reprise/internal/commands/player.scm \
  scheme/reprise/internal/commands/run.scm \
  scheme/reprise/internal/commands/saving.scm \
  scheme/reprise/internal/commands/script.scm \
  scheme/reprise/internal/commands/shutdown.scm \
  scheme/reprise/internal/commands/test.scm \
  scheme/reprise/internal/compiler/access.scm \
  scheme/reprise/internal/compiler/arguments.scm \
  scheme/reprise/internal/compiler/assumptions.scm \
  scheme/reprise/internal/compiler/background.scm \
  scheme/reprise/internal/compiler/bindings.scm \
  scheme/reprise/internal/compiler/build.scm \
  scheme/reprise/internal/compiler/c.scm \
  scheme/reprise/internal/compiler/callees.scm \
  scheme/reprise/internal/compiler/calls.scm \
  scheme/reprise/internal/compiler/closures.scm \
  scheme/reprise/internal/compiler/code.scm \
  scheme/reprise/internal/compiler/engine-access.scm \
  scheme/reprise/internal/compiler/events.scm \
  scheme/reprise/internal/compiler/fields.scm \
  scheme/reprise/internal/compiler/globals.scm \
  scheme/reprise/internal/compiler/hints.scm \
  scheme/reprise/internal/compiler/inputs.scm \
  scheme/reprise/internal/compiler/instructions.scm \
  scheme/reprise/internal/compiler/intrinsics.scm \
  scheme/reprise/internal/compiler/ir.scm \
  scheme/reprise/internal/compiler/library.scm \
  scheme/reprise/internal/compiler/lower.scm \
  scheme/reprise/internal/compiler/native.scm \
  scheme/reprise/internal/compiler/prelude.scm \
  scheme/reprise/internal/compiler/primitives.scm \
  scheme/reprise/internal/compiler/queries.scm \
  scheme/reprise/internal/compiler/scopes.scm \
  scheme/reprise/internal/compiler/scripts.scm \
  scheme/reprise/internal/compiler/select.scm \
  scheme/reprise/internal/compiler/spatial.scm \
  scheme/reprise/internal/compiler/spawning.scm \
  scheme/reprise/internal/compiler/tiers.scm \
  scheme/reprise/internal/compiler/types.scm \
  scheme/reprise/internal/compiler/values.scm \
  scheme/reprise/internal/compiler/variants.scm \
  scheme/reprise/internal/coroutines/builder.scm \
  scheme/reprise/internal/coroutines/calls.scm \
  scheme/reprise/internal/coroutines/contexts.scm \
  scheme/reprise/internal/coroutines/direct-calls.scm \
  scheme/reprise/internal/coroutines/emit.scm \
  scheme/reprise/internal/coroutines/formulas.scm \
  scheme/reprise/internal/coroutines/locals.scm \
  scheme/reprise/internal/coroutines/normal-form.scm \
  scheme/reprise/internal/coroutines/pass.scm \
  scheme/reprise/internal/coroutines/programs.scm \
  scheme/reprise/internal/coroutines/roles.scm \
  scheme/reprise/internal/coroutines/signatures.scm \
  scheme/reprise/internal/coroutines/slips.scm \
  scheme/reprise/internal/coroutines/stack-maps.scm \
  scheme/reprise/internal/coroutines/stacks.scm \
  scheme/reprise/internal/coroutines/suspensions.scm \
  scheme/reprise/internal/debug/breakpoints.scm \
  scheme/reprise/internal/debug/changes.scm \
  scheme/reprise/internal/debug/clips.scm \
  scheme/reprise/internal/debug/event-log.scm \
  scheme/reprise/internal/debug/explanations.scm \
  scheme/reprise/internal/debug/frames.scm \
  scheme/reprise/internal/debug/futures.scm \
  scheme/reprise/internal/debug/hindsight.scm \
  scheme/reprise/internal/debug/inspect.scm \
  scheme/reprise/internal/debug/instrumentation.scm \
  scheme/reprise/internal/debug/joins.scm \
  scheme/reprise/internal/debug/labels.scm \
  scheme/reprise/internal/debug/navigation.scm \
  scheme/reprise/internal/debug/on-screen.scm \
  scheme/reprise/internal/debug/past.scm \
  scheme/reprise/internal/debug/positions.scm \
  scheme/reprise/internal/debug/predicted-paths.scm \
  scheme/reprise/internal/debug/roles.scm \
  scheme/reprise/internal/debug/slot-text.scm \
  scheme/reprise/internal/debug/slots.scm \
  scheme/reprise/internal/debug/staging.scm \
  scheme/reprise/internal/debug/stop-text.scm \
  scheme/reprise/internal/debug/stops.scm \
  scheme/reprise/internal/debug/summaries.scm \
  scheme/reprise/internal/debug/tiers.scm \
  scheme/reprise/internal/debug/tracing.scm \
  scheme/reprise/internal/debug/value-text.scm \
  scheme/reprise/internal/debug/violation-names.scm \
  scheme/reprise/internal/debug/watch-history.scm \
  scheme/reprise/internal/debug/watch-values.scm \
  scheme/reprise/internal/debug/watch.scm \
  scheme/reprise/internal/debug/who.scm \
  scheme/reprise/internal/debug/why-not.scm \
  scheme/reprise/internal/definitions/game-options.scm \
  scheme/reprise/internal/definitions/handles.scm \
  scheme/reprise/internal/definitions/references.scm \
  scheme/reprise/internal/definitions/registry.scm \
  scheme/reprise/internal/definitions/syntax.scm \
  scheme/reprise/internal/draw/aseprite.scm \
  scheme/reprise/internal/draw/audit.scm \
  scheme/reprise/internal/draw/banner.scm \
  scheme/reprise/internal/draw/cameras.scm \
  scheme/reprise/internal/draw/canvases.scm \
  scheme/reprise/internal/draw/fonts.scm \
  scheme/reprise/internal/draw/framing.scm \
  scheme/reprise/internal/draw/images.scm \
  scheme/reprise/internal/draw/interpolation.scm \
  scheme/reprise/internal/draw/meshes.scm \
  scheme/reprise/internal/draw/particles.scm \
  scheme/reprise/internal/draw/picking.scm \
  scheme/reprise/internal/draw/picture.scm \
  scheme/reprise/internal/draw/pointer.scm \
  scheme/reprise/internal/draw/projections.scm \
  scheme/reprise/internal/draw/render-state.scm \
  scheme/reprise/internal/draw/renderer.scm \
  scheme/reprise/internal/draw/scene.scm \
  scheme/reprise/internal/draw/shaders.scm \
  scheme/reprise/internal/draw/shapes.scm \
  scheme/reprise/internal/draw/sheets.scm \
  scheme/reprise/internal/draw/targets.scm \
  scheme/reprise/internal/draw/text.scm \
  scheme/reprise/internal/draw/tool-overlay.scm \
  scheme/reprise/internal/draw/views.scm \
  scheme/reprise/internal/draw/window.scm \
  scheme/reprise/internal/edit/changes.scm \
  scheme/reprise/internal/edit/edits.scm \
  scheme/reprise/internal/edit/history.scm \
  scheme/reprise/internal/edit/log.scm \
  scheme/reprise/internal/edit/rewriting.scm \
  scheme/reprise/internal/edit/selection.scm \
  scheme/reprise/internal/edit/undo.scm \
  scheme/reprise/internal/edit/unpersisted.scm \
  scheme/reprise/internal/explore/archive.scm \
  scheme/reprise/internal/explore/clips.scm \
  scheme/reprise/internal/explore/controls.scm \
  scheme/reprise/internal/explore/detours.scm \
  scheme/reprise/internal/explore/failures.scm \
  scheme/reprise/internal/explore/job.scm \
  scheme/reprise/internal/explore/map.scm \
  scheme/reprise/internal/explore/moves.scm \
  scheme/reprise/internal/explore/object-facts.scm \
  scheme/reprise/internal/explore/progress.scm \
  scheme/reprise/internal/explore/random.scm \
  scheme/reprise/internal/explore/search.scm \
  scheme/reprise/internal/explore/shrink.scm \
  scheme/reprise/internal/explore/steering.scm \
  scheme/reprise/internal/game/batch.scm \
  scheme/reprise/internal/game/frame.scm \
  scheme/reprise/internal/game/game.scm \
  scheme/reprise/internal/game/pacing.scm \
  scheme/reprise/internal/game/progress-folder.scm \
  scheme/reprise/internal/game/progress.scm \
  scheme/reprise/internal/game/saved-worlds.scm \
  scheme/reprise/internal/game/settings-file.scm \
  scheme/reprise/internal/gameplay/choices.scm \
  scheme/reprise/internal/gameplay/entities.scm \
  scheme/reprise/internal/gameplay/events.scm \
  scheme/reprise/internal/gameplay/game-time.scm \
  scheme/reprise/internal/gameplay/kept-input.scm \
  scheme/reprise/internal/gameplay/modes.scm \
  scheme/reprise/internal/gameplay/points.scm \
  scheme/reprise/internal/gameplay/previous.scm \
  scheme/reprise/internal/gameplay/queries.scm \
  scheme/reprise/internal/gameplay/questions.scm \
  scheme/reprise/internal/gameplay/random.scm \
  scheme/reprise/internal/gameplay/rigs.scm \
  scheme/reprise/internal/gameplay/sets.scm \
  scheme/reprise/internal/gameplay/shakes.scm \
  scheme/reprise/internal/gameplay/staggering.scm \
  scheme/reprise/internal/gameplay/tiles.scm \
  scheme/reprise/internal/gameplay/viewports.scm \
  scheme/reprise/internal/input/actions.scm \
  scheme/reprise/internal/input/devices.scm \
  scheme/reprise/internal/input/gamepads.scm \
  scheme/reprise/internal/input/player-settings.scm \
  scheme/reprise/internal/input/reads.scm \
  scheme/reprise/internal/input/state.scm \
  scheme/reprise/internal/ldtk/entries.scm \
  scheme/reprise/internal/ldtk/fields.scm \
  scheme/reprise/internal/ldtk/frames.scm \
  scheme/reprise/internal/ldtk/level.scm \
  scheme/reprise/internal/ldtk/levels.scm \
  scheme/reprise/internal/ldtk/names.scm \
  scheme/reprise/internal/ldtk/pictures.scm \
  scheme/reprise/internal/ldtk/projects.scm \
  scheme/reprise/internal/ldtk/tiles.scm \
  scheme/reprise/internal/learn/duplicates.scm \
  scheme/reprise/internal/learn/effect-invariants.scm \
  scheme/reprise/internal/learn/effect-observer.scm \
  scheme/reprise/internal/learn/event-invariants.scm \
  scheme/reprise/internal/learn/event-observer.scm \
  scheme/reprise/internal/learn/evidence.scm \
  scheme/reprise/internal/learn/field-invariants.scm \
  scheme/reprise/internal/learn/game-loading.scm \
  scheme/reprise/internal/learn/gauges.scm \
  scheme/reprise/internal/learn/imports.scm \
  scheme/reprise/internal/learn/invariants.scm \
  scheme/reprise/internal/learn/learning.scm \
  scheme/reprise/internal/learn/limits.scm \
  scheme/reprise/internal/learn/merge.scm \
  scheme/reprise/internal/learn/observer.scm \
  scheme/reprise/internal/learn/owners.scm \
  scheme/reprise/internal/learn/ranges.scm \
  scheme/reprise/internal/learn/ranking.scm \
  scheme/reprise/internal/learn/revisions.scm \
  scheme/reprise/internal/learn/rule-file.scm \
  scheme/reprise/internal/learn/rule-text.scm \
  scheme/reprise/internal/learn/rule-words.scm \
  scheme/reprise/internal/learn/subjects.scm \
  scheme/reprise/internal/learn/timeline.scm \
  scheme/reprise/internal/learn/variable-observer.scm \
  scheme/reprise/internal/learn/written-rules.scm \
  scheme/reprise/internal/level/entries.scm \
  scheme/reprise/internal/level/families.scm \
  scheme/reprise/internal/level/format.scm \
  scheme/reprise/internal/level/play.scm \
  scheme/reprise/internal/level/store.scm \
  scheme/reprise/internal/load/assets.scm \
  scheme/reprise/internal/load/cache-keys.scm \
  scheme/reprise/internal/load/cache.scm \
  scheme/reprise/internal/load/comparison.scm \
  scheme/reprise/internal/load/compile.scm \
  scheme/reprise/internal/load/file-kinds.scm \
  scheme/reprise/internal/load/flow.scm \
  scheme/reprise/internal/load/foreign.scm \
  scheme/reprise/internal/load/forms.scm \
  scheme/reprise/internal/load/install.scm \
  scheme/reprise/internal/load/loader.scm \
  scheme/reprise/internal/load/module-refs.scm \
  scheme/reprise/internal/load/operand-order.scm \
  scheme/reprise/internal/load/outlines.scm \
  scheme/reprise/internal/load/passes.scm \
  scheme/reprise/internal/load/plan.scm \
  scheme/reprise/internal/load/project.scm \
  scheme/reprise/internal/load/random-seeding.scm \
  scheme/reprise/internal/load/refilling.scm \
  scheme/reprise/internal/load/source-text.scm \
  scheme/reprise/internal/load/succession.scm \
  scheme/reprise/internal/load/variables.scm \
  scheme/reprise/internal/load/versions.scm \
  scheme/reprise/internal/load/watch-sites.scm \
  scheme/reprise/internal/menus/items.scm \
  scheme/reprise/internal/menus/layout.scm \
  scheme/reprise/internal/menus/options.scm \
  scheme/reprise/internal/menus/skin.scm \
  scheme/reprise/internal/menus/working.scm \
  scheme/reprise/internal/monitor/brokers.scm \
  scheme/reprise/internal/monitor/counts.scm \
  scheme/reprise/internal/monitor/coverage.scm \
  scheme/reprise/internal/monitor/evaluator.scm \
  scheme/reprise/internal/monitor/evidence.scm \
  scheme/reprise/internal/monitor/membership.scm \
  scheme/reprise/internal/monitor/messages.scm \
  scheme/reprise/internal/monitor/placement.scm \
  scheme/reprise/internal/monitor/portability.scm \
  scheme/reprise/internal/monitor/private-broker.scm \
  scheme/reprise/internal/monitor/protocol.scm \
  scheme/reprise/internal/monitor/remote.scm \
  scheme/reprise/internal/monitor/routes.scm \
  scheme/reprise/internal/monitor/service.scm \
  scheme/reprise/internal/monitor/summary.scm \
  scheme/reprise/internal/monitor/thread.scm \
  scheme/reprise/internal/monitor/values.scm \
  scheme/reprise/internal/objects/char-sets.scm \
  scheme/reprise/internal/objects/copy.scm \
  scheme/reprise/internal/objects/differences.scm \
  scheme/reprise/internal/objects/earlier.scm \
  scheme/reprise/internal/objects/globals.scm \
  scheme/reprise/internal/objects/graph.scm \
  scheme/reprise/internal/objects/hash.scm \
  scheme/reprise/internal/objects/kinds.scm \
  scheme/reprise/internal/objects/local-types.scm \
  scheme/reprise/internal/objects/names.scm \
  scheme/reprise/internal/objects/patches.scm \
  scheme/reprise/internal/objects/paths.scm \
  scheme/reprise/internal/objects/promises.scm \
  scheme/reprise/internal/objects/stand-ins.scm \
  scheme/reprise/internal/objects/tables.scm \
  scheme/reprise/internal/objects/types.scm \
  scheme/reprise/internal/objects/written.scm \
  scheme/reprise/internal/pack/fonts.scm \
  scheme/reprise/internal/pack/game.scm \
  scheme/reprise/internal/pack/launcher.scm \
  scheme/reprise/internal/pack/licences.scm \
  scheme/reprise/internal/pack/runtime.scm \
  scheme/reprise/internal/pack/tree.scm \
  scheme/reprise/internal/panels/colors.scm \
  scheme/reprise/internal/panels/components.scm \
  scheme/reprise/internal/panels/connections.scm \
  scheme/reprise/internal/panels/debugger.scm \
  scheme/reprise/internal/panels/entities.scm \
  scheme/reprise/internal/panels/events.scm \
  scheme/reprise/internal/panels/fields.scm \
  scheme/reprise/internal/panels/filters.scm \
  scheme/reprise/internal/panels/game.scm \
  scheme/reprise/internal/panels/highlights.scm \
  scheme/reprise/internal/panels/history.scm \
  scheme/reprise/internal/panels/inspector.scm \
  scheme/reprise/internal/panels/profiler.scm \
  scheme/reprise/internal/panels/rules.scm \
  scheme/reprise/internal/panels/scripts.scm \
  scheme/reprise/internal/panels/scrubber.scm \
  scheme/reprise/internal/panels/source-editing.scm \
  scheme/reprise/internal/panels/staging.scm \
  scheme/reprise/internal/panels/systems.scm \
  scheme/reprise/internal/panels/templates.scm \
  scheme/reprise/internal/panels/throttle.scm \
  scheme/reprise/internal/panels/time.scm \
  scheme/reprise/internal/panels/tools.scm \
  scheme/reprise/internal/panels/tuning.scm \
  scheme/reprise/internal/panels/unfolding.scm \
  scheme/reprise/internal/panels/variables.scm \
  scheme/reprise/internal/panels/view.scm \
  scheme/reprise/internal/panels/watches.scm \
  scheme/reprise/internal/physics/bodies.scm \
  scheme/reprise/internal/physics/flow-fields.scm \
  scheme/reprise/internal/physics/paths.scm \
  scheme/reprise/internal/physics/polygons.scm \
  scheme/reprise/internal/records/instances.scm \
  scheme/reprise/internal/records/overrides.scm \
  scheme/reprise/internal/records/positions.scm \
  scheme/reprise/internal/records/syntax.scm \
  scheme/reprise/internal/records/types.scm \
  scheme/reprise/internal/repl/commands.scm \
  scheme/reprise/internal/repl/controls.scm \
  scheme/reprise/internal/repl/debugger-commands.scm \
  scheme/reprise/internal/repl/describe.scm \
  scheme/reprise/internal/repl/editor.scm \
  scheme/reprise/internal/repl/evaluate.scm \
  scheme/reprise/internal/repl/geiser.scm \
  scheme/reprise/internal/repl/locations.scm \
  scheme/reprise/internal/repl/past-commands.scm \
  scheme/reprise/internal/repl/peers.scm \
  scheme/reprise/internal/repl/relocate.scm \
  scheme/reprise/internal/repl/server.scm \
  scheme/reprise/internal/repl/session.scm \
  scheme/reprise/internal/repl/staging-commands.scm \
  scheme/reprise/internal/replay/following.scm \
  scheme/reprise/internal/replay/input-queue.scm \
  scheme/reprise/internal/replay/item-streams.scm \
  scheme/reprise/internal/replay/journal.scm \
  scheme/reprise/internal/replay/player.scm \
  scheme/reprise/internal/replay/recorded-levels.scm \
  scheme/reprise/internal/replay/recorder.scm \
  scheme/reprise/internal/replay/recording-file.scm \
  scheme/reprise/internal/replay/recording.scm \
  scheme/reprise/internal/replay/session.scm \
  scheme/reprise/internal/rules/bounds.scm \
  scheme/reprise/internal/rules/causes.scm \
  scheme/reprise/internal/rules/conditions.scm \
  scheme/reprise/internal/rules/definition.scm \
  scheme/reprise/internal/rules/expansion.scm \
  scheme/reprise/internal/rules/firing.scm \
  scheme/reprise/internal/rules/guards.scm \
  scheme/reprise/internal/rules/join-keys.scm \
  scheme/reprise/internal/rules/log.scm \
  scheme/reprise/internal/rules/loops.scm \
  scheme/reprise/internal/rules/matching.scm \
  scheme/reprise/internal/rules/memory.scm \
  scheme/reprise/internal/rules/networks.scm \
  scheme/reprise/internal/rules/patterns.scm \
  scheme/reprise/internal/rules/plans.scm \
  scheme/reprise/internal/rules/probes.scm \
  scheme/reprise/internal/rules/relations.scm \
  scheme/reprise/internal/rules/repair-queue.scm \
  scheme/reprise/internal/rules/repairs.scm \
  scheme/reprise/internal/rules/retention.scm \
  scheme/reprise/internal/rules/scopes.scm \
  scheme/reprise/internal/rules/stage.scm \
  scheme/reprise/internal/rules/steps.scm \
  scheme/reprise/internal/rules/syntax.scm \
  scheme/reprise/internal/rules/times.scm \
  scheme/reprise/internal/rules/violations.scm \
  scheme/reprise/internal/scripts/arguments.scm \
  scheme/reprise/internal/scripts/changes.scm \
  scheme/reprise/internal/scripts/describe.scm \
  scheme/reprise/internal/scripts/migration.scm \
  scheme/reprise/internal/scripts/native.scm \
  scheme/reprise/internal/scripts/restarting.scm \
  scheme/reprise/internal/scripts/sleepers.scm \
  scheme/reprise/internal/scripts/stage.scm \
  scheme/reprise/internal/scripts/starting.scm \
  scheme/reprise/internal/scripts/syntax.scm \
  scheme/reprise/internal/scripts/tweens.scm \
  scheme/reprise/internal/scripts/updates.scm \
  scheme/reprise/internal/scripts/waits.scm \
  scheme/reprise/internal/systems/profiler.scm \
  scheme/reprise/internal/systems/release.scm \
  scheme/reprise/internal/systems/schedule.scm \
  scheme/reprise/internal/systems/systems.scm \
  scheme/reprise/internal/testing/suite.scm \
  scheme/reprise/internal/testing/verdicts.scm \
  scheme/reprise/internal/tick/attempt.scm \
  scheme/reprise/internal/tick/controls.scm \
  scheme/reprise/internal/tick/holding.scm \
  scheme/reprise/internal/tick/hot-reload.scm \
  scheme/reprise/internal/tick/state.scm \
  scheme/reprise/internal/tick/tick.scm \
  scheme/reprise/internal/tiled/appearance.scm \
  scheme/reprise/internal/tiled/cells.scm \
  scheme/reprise/internal/tiled/classes.scm \
  scheme/reprise/internal/tiled/colliders.scm \
  scheme/reprise/internal/tiled/entries.scm \
  scheme/reprise/internal/tiled/files.scm \
  scheme/reprise/internal/tiled/frames.scm \
  scheme/reprise/internal/tiled/geometry.scm \
  scheme/reprise/internal/tiled/layers.scm \
  scheme/reprise/internal/tiled/level.scm \
  scheme/reprise/internal/tiled/lookup.scm \
  scheme/reprise/internal/tiled/maps.scm \
  scheme/reprise/internal/tiled/metadata.scm \
  scheme/reprise/internal/tiled/names.scm \
  scheme/reprise/internal/tiled/nodes.scm \
  scheme/reprise/internal/tiled/objects.scm \
  scheme/reprise/internal/tiled/outlines.scm \
  scheme/reprise/internal/tiled/picture.scm \
  scheme/reprise/internal/tiled/properties.scm \
  scheme/reprise/internal/tiled/reloading.scm \
  scheme/reprise/internal/tiled/tilesets.scm \
  scheme/reprise/internal/tiled/xml.scm \
  scheme/reprise/internal/timeline/answers.scm \
  scheme/reprise/internal/timeline/branches.scm \
  scheme/reprise/internal/timeline/diff.scm \
  scheme/reprise/internal/timeline/items.scm \
  scheme/reprise/internal/timeline/jumps.scm \
  scheme/reprise/internal/timeline/marks.scm \
  scheme/reprise/internal/timeline/recorded.scm \
  scheme/reprise/internal/timeline/script-diff.scm \
  scheme/reprise/internal/timeline/snapshots.scm \
  scheme/reprise/internal/timeline/state.scm \
  scheme/reprise/internal/timeline/tapes.scm \
  scheme/reprise/internal/tools/collisions.scm \
  scheme/reprise/internal/tools/duplicating.scm \
  scheme/reprise/internal/tools/gizmo.scm \
  scheme/reprise/internal/tools/painter.scm \
  scheme/reprise/internal/tools/placing.scm \
  scheme/reprise/internal/tools/selection-edits.scm \
  scheme/reprise/internal/tools/state.scm \
  scheme/reprise/internal/tools/tunables.scm \
  scheme/reprise/internal/tracking/barrier-calls.scm \
  scheme/reprise/internal/tracking/barriers.scm \
  scheme/reprise/internal/tracking/boxes.scm \
  scheme/reprise/internal/tracking/closures.scm \
  scheme/reprise/internal/tracking/escapes.scm \
  scheme/reprise/internal/tracking/goops.scm \
  scheme/reprise/internal/tracking/imports.scm \
  scheme/reprise/internal/tracking/lifting.scm \
  scheme/reprise/internal/tracking/mutators.scm \
  scheme/reprise/internal/tracking/pass.scm \
  scheme/reprise/internal/tracking/procedures.scm \
  scheme/reprise/internal/tracking/pruning.scm \
  scheme/reprise/internal/tracking/streams.scm \
  scheme/reprise/internal/tracking/substitutes.scm \
  scheme/reprise/internal/tracking/table-order.scm \
  scheme/reprise/internal/tracking/trees.scm \
  scheme/reprise/internal/tracking/variables.scm \
  scheme/reprise/internal/workbench/bar.scm \
  scheme/reprise/internal/workbench/layout.scm \
  scheme/reprise/internal/workbench/overlay.scm \
  scheme/reprise/internal/workbench/panels.scm \
  scheme/reprise/internal/workbench/pictures.scm \
  scheme/reprise/internal/workbench/scale.scm \
  scheme/reprise/internal/workbench/shell.scm \
  scheme/reprise/internal/workbench/shortcuts.scm \
  scheme/reprise/internal/workbench/widgets.scm \
  scheme/reprise/internal/world/components.scm \
  scheme/reprise/internal/world/contents.scm \
  scheme/reprise/internal/world/held.scm \
  scheme/reprise/internal/world/kept-events.scm \
  scheme/reprise/internal/world/loans.scm \
  scheme/reprise/internal/world/names.scm \
  scheme/reprise/internal/world/object-edits.scm \
  scheme/reprise/internal/world/offsets.scm \
  scheme/reprise/internal/world/operations.scm \
  scheme/reprise/internal/world/origins.scm \
  scheme/reprise/internal/world/overrides.scm \
  scheme/reprise/internal/world/recorded-objects.scm \
  scheme/reprise/internal/world/spawning.scm \
  scheme/reprise/internal/world/specs.scm \
  scheme/reprise/internal/world/templates.scm \
  scheme/reprise/internal/world/xy.scm \
  scheme/reprise/monitor.scm \
  scheme/reprise/profile.scm \
  scheme/reprise/questions.scm \
  scheme/reprise/scripts.scm \
  scheme/reprise/settings.scm \
  scheme/reprise/sound.scm \
  scheme/reprise/source.scm \
  scheme/reprise/tools.scm \
  scheme/reprise/ui.scm \
  scheme/reprise/vectors.scm \
  scheme/reprise/watches.scm

# These define components and events, or import those that do.  They have no compiled files,
# so that they come and go with a game as its own modules do.
stock_modules = \
  scheme/reprise/cameras.scm \
  scheme/reprise/game.scm \
  scheme/reprise/menus.scm \
  scheme/reprise/ldtk.scm \
  scheme/reprise/modes.scm \
  scheme/reprise/parents.scm \
  scheme/reprise/physics.scm \
  scheme/reprise/reports.scm \
  scheme/reprise/rules.scm \
  scheme/reprise/saves.scm \
  scheme/reprise/shapes.scm \
  scheme/reprise/space.scm \
  scheme/reprise/sprites.scm \
  scheme/reprise/tiled.scm \
  scheme/reprise/tiles.scm \
  scheme/reprise/time.scm

objects = $(modules:.scm=.go) scheme/reprise/internal/base/config.go

stockdir = $(guilemoduledir)/reprise
dist_stock_DATA = $(stock_modules)

EXTRA_DIST += $(modules)
CLEANFILES += $(objects) $(objects:=.log)
DISTCLEANFILES += scheme/dependencies.mk

all-local: $(objects)

# This tells one build from another, for the cache of compiled games.  Half a build has none.
manifest = scheme/reprise/internal/manifest.txt
internaldir = $(guilemoduledir)/reprise/internal
nodist_internal_DATA = $(manifest)
CLEANFILES += $(manifest)

manifest_sources = $(modules) $(stock_modules) $(rule_modules) $(uncompiled_rule_modules)
$(manifest): $(manifest_sources) $(objects) $(rule_objects)
	$(AM_V_GEN)(cd $(srcdir) && sha256sum $(manifest_sources)) >$@.new && mv $@.new $@

# Level 2 takes ten times as long to compile, and is for what runs in every tick.
GUILE_OPTIMIZATION = -O1
busy = base/lists objects/promises \
  objects/hash objects/kinds objects/paths tracking/closures tracking/table-order \
  base/effects base/errors base/notes base/phase base/settings base/watchdog \
  base/game-clock definitions/game-options gameplay/game-time rules/times \
  compiler/globals gameplay/modes systems/release tick/state world/kept-events \
  compiler/assumptions compiler/native compiler/types compiler/variants compiler/tiers \
  debug/watch \
  debug/watch-history debug/watch-values definitions/handles definitions/registry \
  gameplay/entities gameplay/events gameplay/queries gameplay/sets gameplay/tiles \
  input/actions input/gamepads input/state monitor/counts monitor/evaluator \
  monitor/placement monitor/protocol monitor/membership monitor/service monitor/values \
  panels/entities physics/bodies replay/input-queue replay/journal replay/player \
  replay/recorder replay/session rules/conditions \
  rules/firing rules/matching rules/memory rules/networks rules/patterns \
  rules/plans rules/probes rules/relations rules/stage rules/steps rules/violations \
  systems/profiler \
  gameplay/kept-input gameplay/rigs input/reads rules/definition rules/repair-queue \
  systems/schedule timeline/marks world/object-edits world/offsets world/operations \
  systems/systems tick/attempt tick/controls tick/tick timeline/answers timeline/snapshots \
  timeline/tapes records/instances records/types \
  coroutines/stacks scripts/sleepers scripts/stage coroutines/suspensions scripts/waits \
  draw/fonts draw/images draw/sheets draw/text load/assets input/player-settings \
  gameplay/points gameplay/questions physics/flow-fields \
  tracking/barriers tracking/pruning rules/loops rules/causes rules/repairs level/play \
  workbench/widgets world/components world/origins world/specs world/templates world/xy
$(busy:%=scheme/reprise/internal/%.go): private GUILE_OPTIMIZATION = -O2

GUILE_WARNINGS = -W1 -Wshadowed-toplevel

guild_verbose = $(guild_verbose_@AM_V@)
guild_verbose_ = $(guild_verbose_@AM_DEFAULT_V@)
guild_verbose_0 = @echo "  GUILEC   $@";

%.go: %.scm | libreprise.la
	$(guild_verbose)rm -f $(manifest); $(MKDIR_P) $(@D); GUILE_AUTO_COMPILE=0 ./pre-inst-env \
	  $(GUILD) compile $(GUILE_OPTIMIZATION) $(GUILE_WARNINGS) -o $@ $< >/dev/null 2>$@.log; \
	  status=$$?; cat $@.log >&2; exit $$status

# Make may do this before it has read of a new module, so the files are found anew.
scheme/dependencies.mk: $(modules) Makefile build-aux/scheme-dependencies.awk
	$(AM_V_GEN)$(AWK) -f $(srcdir)/build-aux/scheme-dependencies.awk \
	  $$(find $(srcdir)/scheme -name '*.scm') >$@

-include scheme/dependencies.mk

# Guile ignores a compiled file that is older than its source, so those go last.
install-data-local: $(objects)
	for file in $(objects:.go=); do \
	  name=$${file#scheme/}; source=$$file.scm; \
	  test -f $$source || source=$(srcdir)/$$source; \
	  $(MKDIR_P) "$(DESTDIR)$(guilemoduledir)/$$(dirname $$name)" \
	             "$(DESTDIR)$(guileobjectdir)/$$(dirname $$name)" && \
	  $(INSTALL_DATA) $$source "$(DESTDIR)$(guilemoduledir)/$$name.scm" && \
	  $(INSTALL_DATA) $$file.go "$(DESTDIR)$(guileobjectdir)/$$name.go" || exit; \
	done

uninstall-local:
	for file in $(objects:.go=); do \
	  name=$${file#scheme/}; \
	  rm -f "$(DESTDIR)$(guilemoduledir)/$$name.scm" "$(DESTDIR)$(guileobjectdir)/$$name.go"; \
	done
