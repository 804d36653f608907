/* The spatial cache against brute force, while the world changes in every way that it
 * can. */
#include "sim/spatial-cache.h"
#include "sim/neighbours.h"
#include "sim/packed-index.h"
#include "support/stock.h"
#include "world/query.h"

enum { TILES = 300, SIDE = 10, SPREAD = 700 };

static rp_spatial_cache *cache;
static rp_placement tiles[TILES];
static rp_entity map;
static size_t results;

static double anywhere(void) { return between(-SPREAD, SPREAD, SIDE); }
static double length(void) { return between(0.01, below(30) ? 30 : 900, SIDE); }
static void spawn_any(void) { spawn_box(anywhere(), anywhere(), length(), length()); }

static int compare(const void *a, const void *b) {
    const rp_entity *first = a, *second = b;
    return (*first > *second) - (*first < *second);
}

static bool includes(rp_spatial_result result, rp_entity entity) {
    return bsearch(&entity, result.entities, result.count, sizeof entity, compare);
}

typedef struct {
    enum { AREA, CIRCLE, OVERLAPS, RAY } kind;
    rp_moving_box sweep;
    double radius;
    rp_hit hit;
} probe;

static bool meets(probe *asked, rp_box box) {
    if (asked->kind == RAY)
        return rp_sweep_hit(asked->sweep, box, RP_ALL_FACES, &asked->hit);
    return asked->kind == CIRCLE ? rp_distance(asked->sweep.box.low, box) <= asked->radius
                                 : rp_overlap(asked->sweep.box, box);
}

static bool meets_entity(probe *asked, rp_entity entity) {
    if (entity != map)
        return rp_has(world, entity, stock.schemas[RP_HITBOX]) &&
               meets(asked, box_of(entity));
    bool met = false;
    for (int i = 0; i < TILES; i++)
        met |= meets(asked, tile_box(tiles[i].coord, SIDE));
    return met;
}

static void check(void) {
    const rp_query filter = {.without = {frozen}, .without_count = below(2)};
    const rp_spatial_query query = {world, &stock, &filter};
    size_t count;
    rp_entity *all = rp_query_list(world, &filter, &count);
    const rp_vector from = {{anywhere(), anywhere()}};
    const rp_vector to = {{below(4) ? anywhere() : from.x, below(4) ? anywhere() : from.y}};
    probe asked = {below(4), {{from, from}, rp_minus(to, from)}, length(), {.time = 1}};
    rp_entity self = 0;
    rp_collision hit;
    rp_spatial_result result;
    if (asked.kind == RAY) {
        const rp_collider ray = {.shape.box = {from, from}};
        result = rp_spatial_cache_cast(cache, query, &ray, asked.sweep.motion, &hit);
    } else if (asked.kind == CIRCLE) {
        result = rp_spatial_cache_circle(cache, query, from, asked.radius);
    } else if (asked.kind == AREA) {
        asked.sweep.box.high = rp_plus(from, (rp_vector){{length(), length()}});
        result = rp_spatial_cache_area(cache, query, asked.sweep.box);
    } else {
        while (!rp_has(world, self, stock.schemas[RP_HITBOX]))
            self = all[below((int)count)];
        asked.sweep.box = box_of(self);
        result = rp_spatial_cache_overlaps(cache, query, self);
    }

    size_t expected = 0;
    for (size_t i = 0; i < count; i++)
        if (all[i] != self && meets_entity(&asked, all[i])) {
            assert_true(asked.kind == RAY || includes(result, all[i]));
            expected++;
        }
    assert_int_equal(result.error.kind, RP_NO_ERROR);
    assert_int_equal(result.count, asked.kind == RAY ? expected > 0 : expected);
    if (asked.kind == RAY && expected) {
        assert_true(hit.impact.time == asked.hit.time);
        assert_true(meets_entity(&asked, result.entities[0]));
    }
    results += result.count;
    free(all);
}

static void change(void) {
    size_t count;
    rp_entity *all = rp_query_list(
        world, &(rp_query){{stock.schemas[RP_HITBOX]}, .with_count = 1}, &count);
    const rp_entity entity = all[below((int)count)];
    free(all);
    switch (count < 20 ? 5 : below(7)) {
    case 0:
        rp_despawn(world, entity, false);
        break;
    case 1:
        rp_detach(world, entity, &stock.schemas[RP_HITBOX], 1);
        break;
    case 2:
        rp_attach(world, entity, &frozen, 1);
        break;
    case 3:
        set_vector(entity, RP_HITBOX_WIDTH, length(), length());
        break;
    case 4:
        set_vector(entity, RP_POSITION_X, anywhere(), anywhere());
        break;
    default:
        spawn_any();
    }
}

static void populate(int count) {
    define_stock();
    cache = rp_spatial_cache_new(store);
    results = 0;
    /* No two are side by side, so every face counts. */
    for (int i = 0; i < TILES; i++)
        tiles[i] = (rp_placement){{2 * (below(70) - 35), 2 * (below(70) - 35)}, 1};
    map = spawn_map(SIDE, tiles, TILES);
    while (count--)
        spawn_any();
}

static void finish(void) {
    assert_true(results > 200);
    rp_spatial_cache_free(cache);
}

static void follows_changes_and_other_worlds(void **state) {
    populate(30);
    rp_world *other = rp_world_copy(world);
    for (int i = 0; i < 4000; i++) {
        change();
        if (i % 10 == 0) {
            rp_world *left = world;
            world = other;
            other = left;
        }
        check();
    }
    rp_world_free(other);
    finish();
}

static void follows_changes_in_an_open_query(void **state) {
    populate(RP_CHUNK_ROWS + 100);
    for (int round = 0; round < 3; round++) {
        rp_query_open(world);
        for (int i = 0; i < 120; i++) {
            check();
            change();
        }
        rp_query_close(world);
        check();
    }
    finish();
}

static void heeds_components_that_wait_for_a_query_to_end(void **state) {
    populate(0);
    const rp_entity thawed = spawn_box(1, 1, 5, 5), chilled = spawn_box(1, 1, 5, 5);
    rp_attach(world, thawed, &frozen, 1);
    rp_query_open(world);
    rp_detach(world, thawed, &frozen, 1);
    rp_attach(world, chilled, &frozen, 1);
    for (int cold = 0; cold < 2; cold++) {
        const rp_query filter = {{frozen}, {frozen}, cold, !cold};
        const rp_spatial_result result = rp_spatial_cache_circle(
            cache, (rp_spatial_query){world, &stock, &filter}, (rp_vector){{2, 2}}, 1);
        assert_int_equal(includes(result, chilled), cold);
        assert_int_equal(includes(result, thawed), !cold);
    }
    rp_query_close(world);
    rp_spatial_cache_free(cache);
}

static void expect_as_cached(rp_spatial_result found, rp_spatial_query query,
                             rp_vector centre, double radius) {
    rp_entity *kept = calloc(found.count + 1, sizeof *kept);
    for (size_t i = 0; i < found.count; i++)
        kept[i] = found.entities[i];
    const rp_spatial_result result = rp_spatial_cache_circle(cache, query, centre, radius);
    assert_int_equal(found.count, result.count);
    for (size_t i = 0; i < result.count; i++)
        assert_int_equal(kept[i], result.entities[i]);
    results += result.count;
    free(kept);
}

static void compare_packed_index(rp_spatial_query query, double radius) {
    rp_packed_index *packed = rp_packed_index_new(query, radius);
    assert_non_null(packed);
    for (int i = 0; i < 40; i++) {
        rp_spatial_result found;
        const rp_vector centre = {{anywhere(), anywhere()}};
        const double size = i % 2 ? radius : between(radius / 3, 3 * radius, SIDE);
        assert_true(rp_packed_index_circle(packed, centre, size, &found));
        expect_as_cached(found, query, centre, size);
    }
    rp_packed_index_free(packed);
}

static void neighbours_follow_changes_and_other_worlds(void **state) {
    populate(0);
    rp_despawn(world, map, false);
    for (int i = 0; i < 60; i++)
        spawn_box(anywhere(), anywhere(), 20, 20);
    rp_spatial_cache *own = rp_spatial_cache_new(store);
    rp_neighbours *neighbours = rp_neighbours_new(own);
    rp_world *other = rp_world_copy(world);
    for (int round = 0; round < 300; round++) {
        const rp_query filter = {.without = {frozen}, .without_count = below(2)};
        const rp_spatial_query query = {world, &stock, &filter};
        const bool open = below(2);
        if (open)
            rp_query_open(world);
        for (int i = 0; i < 90; i++) {
            const rp_vector centre = {{anywhere(), anywhere()}};
            expect_as_cached(rp_find_neighbours(neighbours, query, centre, 400), query,
                             centre, 400);
            if (i % 30 == 29)
                change();
        }
        if (open)
            rp_query_close(world);
        if (round % 5 == 0) {
            rp_world *left = world;
            world = other;
            other = left;
        }
    }
    rp_world_free(other);
    rp_neighbours_free(neighbours);
    rp_spatial_cache_free(own);
    finish();
}

static void a_packed_index_agrees(void **state) {
    populate(0);
    const rp_query filter = {{stock.schemas[RP_HITBOX]}, {frozen}, 1, 1};
    const rp_spatial_query query = {world, &stock, &filter};
    for (int round = 0; round < 40; round++) {
        rp_query_open(world);
        for (int i = 0; i < 40; i++) {
            const rp_entity entity =
                spawn_box(i ? anywhere() : 1e12, anywhere(), between(0.01, 30, SIDE),
                          between(0.01, 30, SIDE));
            if (round % 2 && !below(6))
                rp_despawn(world, entity, false);
            else if (round % 2 && !below(6))
                rp_attach(world, entity, &frozen, 1);
        }
        compare_packed_index(query, 30 + 10 * below(20));
        rp_query_close(world);
    }
    finish();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(follows_changes_and_other_worlds),
        TEST(follows_changes_in_an_open_query),
        TEST(heeds_components_that_wait_for_a_query_to_end),
        TEST(a_packed_index_agrees),
        TEST(neighbours_follow_changes_and_other_worlds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
