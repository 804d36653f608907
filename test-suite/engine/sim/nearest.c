/* The nearest entities, and counts, against lists of all that match, as a world changes. */
#include "sim/nearest.h"
#include "support/stock.h"
#include "world/query.h"

enum { CROWD = 1500, MOST = 40 };

static rp_nearest_cache *cache;
static rp_entity crowd[CROWD];

static void place(rp_entity entity, double span) {
    for (uint32_t axis = RP_X; axis < RP_AXES; axis++)
        rp_set(world, entity, (rp_field_id){position, axis}, RP_PRESENT,
               (rp_cell){.f64 = below(200) ? between(0, span, 10)
                                : below(2) ? NAN
                                           : INFINITY});
}

static rp_entity spawn_within(double span) {
    const rp_entity entity = spawn(world, position);
    place(entity, span);
    return entity;
}

static rp_nearest_query query_from(const rp_query *filter, double span) {
    rp_nearest_query query = {
        world, filter, {{position, RP_X}, {position, RP_Y}}, .radius = INFINITY, .most = 1};
    query.from.x = between(-span / 4, span, 10);
    query.from.y = between(-span / 4, span, 10);
    return query;
}

/* Not a number, for an entity that is to be left out. */
static double square_of(rp_nearest_query query, rp_entity entity) {
    rp_cell y;
    rp_get(world, entity, query.fields[RP_Y], RP_PRESENT, &y);
    const rp_vector way = rp_minus((rp_vector){{x_of(world, entity), y.f64}}, query.from);
    const double square = way.x * way.x + way.y * way.y;
    return entity != query.except && isfinite(square) &&
                   square <= query.radius * query.radius
               ? square
               : NAN;
}

static int compare(const void *first, const void *second) {
    const rp_neighbour *a = first, *b = second;
    return a->square < b->square || (a->square == b->square && a->entity < b->entity) ? -1
                                                                                      : 1;
}

static void check_a_search(void) {
    const rp_query filters[] = {{{position}, {0}, 1, 0},
                                {{position, frozen}, {0}, 2, 0},
                                {{position}, {frozen}, 1, 1}};
    rp_nearest_query query = query_from(&filters[below(3)], 300);
    query.radius = below(2) ? INFINITY : between(0, 50, 10);
    query.most = below(2) ? 1 : 1 + below(MOST);
    query.except = crowd[below(CROWD)];

    size_t matches, count = 0;
    rp_entity *all = rp_query_list(world, query.filter, &matches);
    assert_int_equal(rp_query_count(world, query.filter), matches);
    rp_neighbour wanted[CROWD] = {0};
    for (size_t i = 0; i < matches; i++) {
        const double square = square_of(query, all[i]);
        if (!isnan(square))
            wanted[count++] = (rp_neighbour){square, all[i]};
    }
    free(all);
    qsort(wanted, count, sizeof *wanted, compare);

    for (int again = below(4) ? 1 : 40; again > 0; again--) {
        const rp_nearest_result result = rp_find_nearest(cache, query);
        assert_int_equal(result.count, count < query.most ? count : query.most);
        assert_memory_equal(result.neighbours, wanted, result.count * sizeof *wanted);
    }
}

static void change_some(void) {
    for (int changes = below(3) ? 0 : below(60); changes > 0; changes--) {
        rp_entity *entity = &crowd[below(CROWD)];
        const rp_schema *const *schema = below(2) ? &position : &frozen;
        switch (below(4)) {
        case 0:
            rp_despawn(world, *entity, false);
            *entity = spawn_within(300);
            break;
        case 1:
            rp_detach(world, *entity, schema, 1);
            break;
        default:
            rp_attach(world, *entity, schema, 1);
            place(*entity, 300);
        }
    }
}

static void searches_equal_sorted_lists(void **state) {
    cache = rp_nearest_cache_new(store);
    for (int i = 0; i < CROWD; i++)
        crowd[i] = spawn_within(300);
    for (int round = 0; round < 60; round++) {
        rp_world *before = below(4) ? NULL : rp_world_copy(world);
        rp_entity crowd_before[CROWD];
        memcpy(crowd_before, crowd, sizeof crowd);
        const bool open = below(2);
        if (open)
            rp_query_open(world);
        for (int i = 0; i < 8; i++) {
            change_some();
            check_a_search();
        }
        if (open)
            rp_query_close(world);
        if (before) {
            rp_world_free(world);
            world = before;
            memcpy(crowd, crowd_before, sizeof crowd);
        }
    }
    rp_nearest_cache_free(cache);
}

static void a_crowd_examines_few_of_another(void **state) {
    const rp_query placed = {{position}, {0}, 1, 0};
    cache = rp_nearest_cache_new(store);
    for (size_t size = 1000, spawned = 0; size <= 10000; size *= 10) {
        for (; spawned < size; spawned++)
            spawn_within(5000);
        size_t examined = 0;
        for (size_t i = 0; i < size; i++)
            examined += rp_find_nearest(cache, query_from(&placed, 5000)).examined;
        assert_in_range(examined, size, size * 200);
    }
    rp_nearest_cache_free(cache);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(searches_equal_sorted_lists),
                                       TEST(a_crowd_examines_few_of_another)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
