/* Primitives for the game's timeline. */
#include "time/timeline.h"

#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/world.h"

static rp_timeline *timeline;

/* Uses up the handle BEFORE. */
static SCM record(SCM before, SCM budget) {
    const size_t bytes = scm_to_size_t(budget);
    rp_timeline_record(timeline, rp_take_world(before), rp_world_to_read(), bytes);
    return SCM_UNSPECIFIED;
}

static SCM thin(SCM budget) {
    rp_check_game_thread();
    rp_timeline_thin(timeline, scm_to_size_t(budget));
    return SCM_UNSPECIFIED;
}

static SCM keep_present(void) {
    rp_timeline_keep_present(timeline, rp_world_to_read());
    return SCM_UNSPECIFIED;
}

static SCM drop(SCM tick) {
    rp_check_game_thread();
    return scm_from_bool(rp_timeline_drop(timeline, scm_to_uint64(tick)));
}

/* Returns a handle on a copy, or #f. */
static SCM nearest(SCM tick) {
    rp_check_game_thread();
    const rp_world *world = rp_timeline_nearest(timeline, scm_to_uint64(tick));
    return world ? rp_from_world(rp_world_copy(world)) : SCM_BOOL_F;
}

static SCM nearest_tick(SCM tick) {
    rp_check_game_thread();
    const rp_world *world = rp_timeline_nearest(timeline, scm_to_uint64(tick));
    return world ? scm_from_uint64(rp_world_tick(world)) : SCM_BOOL_F;
}

static SCM timeline_bytes(void) { return scm_from_size_t(rp_timeline_bytes(timeline)); }

/* What the handle WORLD does not share with OTHER. */
static SCM world_bytes(SCM world, SCM other) {
    return scm_from_size_t(rp_world_bytes(rp_to_world(world), rp_to_world(other)));
}

void rp_init_timeline(void) {
    timeline = rp_timeline_new();
    rp_define_primitives(
        (const rp_primitive[]){{"%timeline-record!", 2, record},
                               {"%timeline-keep-present!", 0, keep_present},
                               {"%timeline-thin!", 1, thin},
                               {"%timeline-drop!", 1, drop},
                               {"%timeline-nearest", 1, nearest},
                               {"%timeline-nearest-tick", 1, nearest_tick},
                               {"%timeline-bytes", 0, timeline_bytes},
                               {"%world-bytes", 2, world_bytes},
                               {0}});
}
