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

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(follows_moves_and_changes_of_category),
        TEST(passes_over_an_unwanted_crowd_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
