/* The undo log against a model, in which each version is a whole copy of the memory. */
#include "world/undo-log.h"

#include "world/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { REGIONS = 24, WORDS = 4, WORLDS = 12, MOVES = 4000, SEEDS = 8 };

typedef struct {
    uint64_t words[REGIONS][WORDS];
} memory;

typedef struct {
    rp_version *version;
    memory expected;
} world;

static void write_to(rp_undo_log *log, world *live, memory *real, size_t index,
                     uint64_t word) {
    void *address = real->words[index];
    rp_region *region = rp_regions_find(&log->regions, address);
    if (!region) {
        region = rp_regions_add(
            &log->regions, (rp_extent){real, address, sizeof real->words[0], index % 2});
        region->of_world = true;
    }
    if (!rp_undo_log_has(log, region))
        rp_undo_log_add(log, &live->version, region);
    real->words[index][word % WORDS] = live->expected.words[index][word % WORDS] = word;
}

static void replace(world *old, world new) {
    rp_version_retain(new.version);
    rp_version_release(old->version);
    *old = new;
}

static void walk(uint64_t seed) {
    rp_undo_log log = {.regions.allocator = {malloc, free}};
    rp_random dice = {seed};
    memory real = {0};
    world worlds[WORLDS] = {0}, *live = worlds;
    for (int move = 0; move < MOVES; move++) {
        world *other = &worlds[rp_random_bits(&dice) % WORLDS];
        const uint64_t roll = rp_random_bits(&dice);
        if (roll % 8 < 4) {
            write_to(&log, live, &real, roll / 8 % REGIONS, rp_random_bits(&dice));
        } else if (roll % 8 == 4) {
            live = other;
            rp_undo_log_enter(&log, &live->version);
        } else if (other != live) {
            static const world initial;
            replace(other, roll % 64 == 5 ? initial : *live);
        }
        assert_memory_equal(&real, &live->expected, sizeof real);
    }
    for (int i = 0; i < WORLDS; i++)
        rp_version_release(worlds[i].version);
    assert_null(log.live);
    assert_int_equal(log.bytes, 0);
    rp_regions_free(&log.regions);
}

static void each_version_has_its_own_memory(void **state) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        walk(seed);
}

static void versions_that_are_let_go_are_merged(void **state) {
    rp_undo_log log = {.regions.allocator = {malloc, free}};
    memory real = {0};
    world live = {0}, first = {0}, last = {0};
    write_to(&log, &live, &real, 0, 1);
    replace(&first, live);
    for (uint64_t tick = 0; tick < 100000; tick++) {
        replace(&last, live);
        write_to(&log, &live, &real, tick % REGIONS, tick);
    }
    assert_in_range(log.bytes, 1, 64 << 10);
    rp_undo_log_enter(&log, &first.version);
    assert_memory_equal(&real, &first.expected, sizeof real);
    rp_version_release(first.version);
    rp_version_release(last.version);
    rp_version_release(live.version);
    rp_regions_free(&log.regions);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_version_has_its_own_memory),
        cmocka_unit_test(versions_that_are_let_go_are_merged)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
