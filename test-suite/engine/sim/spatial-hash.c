/* The spatial index against brute force, and the work that a search of it takes. */
#include "sim/spatial-hash.h"
#include "support/stock.h"

enum { BOXES = 400, CROWD = 3000 };

static size_t times_asked;

static bool has_role(rp_category category, const void *role) {
    times_asked++;
    return category.role == *(const uint32_t *)role;
}

static rp_id_list find(const rp_spatial_hash *index, rp_box area, uint32_t role) {
    rp_id_list found = {0};
    rp_spatial_hash_find(index, area, (rp_category_filter){has_role, &role}, &found);
    return found;
}

static rp_box any_box(void) {
    const rp_vector low = {{below(200), below(200)}};
    return (rp_box){low, rp_plus(low, (rp_vector){{1 + below(30), 1 + below(30)}})};
}

static void follows_moves_and_changes_of_category(void **state) {
    rp_spatial_hash *index = rp_spatial_hash_new();
    rp_box boxes[BOXES] = {0};
    uint32_t roles[BOXES] = {0}; /* zero for one that is not there */
    for (int round = 0; round < 4000; round++) {
        const int changed = below(BOXES);
        boxes[changed] = any_box();
        roles[changed] = below(4);
        if (roles[changed])
            rp_spatial_hash_put(index, changed, boxes[changed],
                                (rp_category){.role = roles[changed]});
        else
            rp_spatial_hash_remove(index, changed);

        const rp_box area = any_box();
        const uint32_t role = 1 + below(3);
        const rp_id_list found = find(index, area, role);
        int times[BOXES] = {0};
        for (size_t i = 0; i < found.count; i++)
            times[found.items[i]]++;
        for (int i = 0; i < BOXES; i++)
            assert_int_equal(times[i],
                             roles[i] == role && rp_overlap(rp_grown(area, 0.5), boxes[i]));
        free(found.items);
    }
    rp_spatial_hash_free(index);
}

static void passes_over_an_unwanted_crowd_at_once(void **state) {
    const rp_box box = {{{0, 0}}, {{16, 16}}};
    rp_spatial_hash *index = rp_spatial_hash_new();
    for (uint32_t i = 0; i < CROWD; i++)
        rp_spatial_hash_put(index, i, box, (rp_category){.role = i == CROWD / 2});
    times_asked = 0;
    const rp_id_list found = find(index, box, 1);
    assert_int_equal(found.count, 1);
    assert_int_equal(found.items[0], CROWD / 2);
    assert_int_equal(times_asked, 2);
    free(found.items);
    rp_spatial_hash_free(index);
}

static bool agrees(rp_category other, const void *context) {
    const rp_category *own = context;
    times_asked++;
    return (own->groups & other.mask) && (own->mask & other.groups);
}

static uint32_t few_bits(void) { return below(64) & below(64); }

/* The boxes share a few cells, so that those have deep trees. */
static void follows_changes_of_masks(void **state) {
    rp_spatial_hash *index = rp_spatial_hash_new();
    rp_box boxes[BOXES] = {0};
    rp_category categories[BOXES] = {0}; /* a role of zero for one that is not there */
    for (int round = 0; round < 6000; round++) {
        const int changed = below(BOXES);
        boxes[changed] =
            rp_shifted((rp_box){{{0, 0}}, {{20, 20}}}, (rp_vector){{below(80), below(40)}});
        if (below(2))
            categories[changed] =
                (rp_category){few_bits() << 26, few_bits() << 26, below(3)};
        if (categories[changed].role)
            rp_spatial_hash_put(index, changed, boxes[changed], categories[changed]);
        else
            rp_spatial_hash_remove(index, changed);

        const rp_box area = boxes[changed];
        const rp_category own = {few_bits() << 26, few_bits() << 26, 0};
        const uint32_t role = 1;
        const rp_category_filter filter = below(4) ? (rp_category_filter){agrees, &own}
                                                   : (rp_category_filter){has_role, &role};
        rp_id_list found = {0};
        rp_spatial_hash_find(index, area, filter, &found);
        int times[BOXES] = {0};
        for (size_t i = 0; i < found.count; i++)
            times[found.items[i]]++;
        for (int i = 0; i < BOXES; i++)
            assert_int_equal(times[i], categories[i].role &&
                                           filter.wants(categories[i], filter.context) &&
                                           rp_overlap(rp_grown(area, 0.5), boxes[i]));
        free(found.items);
    }
    rp_spatial_hash_free(index);
}

/* Each of three teams looks for the next, which does not look back. The other bits differ
 * from box to box, and match nothing. */
static rp_category of_team(uint32_t i) {
    return (rp_category){1U << i % 3 | i << 3, 1U << (i + 1) % 3 | i << 16, 0};
}

static void passes_over_a_crowd_whose_masks_all_differ(void **state) {
    const rp_box box = {{{0, 0}}, {{16, 16}}};
    const rp_category own = of_team(0), friend = {own.mask, own.groups, 0};
    rp_spatial_hash *index = rp_spatial_hash_new();
    for (uint32_t i = 0; i < CROWD; i++)
        rp_spatial_hash_put(index, i, box, of_team(i));
    /* Those that have left must leave no trace. */
    for (uint32_t i = CROWD; i < 2 * CROWD; i++)
        rp_spatial_hash_put(index, i, box,
                            (rp_category){own.mask, own.groups | i << 16, 0});
    for (uint32_t i = CROWD + 1; i < 2 * CROWD; i++)
        rp_spatial_hash_remove(index, i);
    rp_spatial_hash_put(index, CROWD, box, friend);

    rp_id_list found = {0};
    times_asked = 0;
    rp_spatial_hash_find(index, box, (rp_category_filter){agrees, &own}, &found);
    assert_int_equal(found.count, 1);
    assert_int_equal(found.items[0], CROWD);
    assert_in_range(times_asked, 1, CROWD / 10);
    free(found.items);
    rp_spatial_hash_free(index);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(follows_moves_and_changes_of_category),
        TEST(passes_over_an_unwanted_crowd_at_once),
        TEST(follows_changes_of_masks),
        TEST(passes_over_a_crowd_whose_masks_all_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
