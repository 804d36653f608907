/* What the tests of motion share: a seeded world, and the steps of its bodies. */
#ifndef RP_TEST_SCENES_H
#define RP_TEST_SCENES_H

#include "sim/motion.h"
#include "support/stock.h"

static rp_physics_result result;

static inline void step(void) {
    const rp_physics_result last = result;
    assert_int_equal(rp_move_bodies(world, &stock, 1, last.overlaps, &result).kind,
                     RP_NO_ERROR);
    free(last.events);
    free(last.overlaps.pairs);
}

static inline void start_scene(uint64_t seed) {
    free(result.events);
    free(result.overlaps.pairs);
    result = (rp_physics_result){0};
    rp_world_free(world);
    world = rp_world_new(store, seed, 0);
}

#endif
