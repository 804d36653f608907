/* Iterators that pin columns, while the world is changed and copied. */
#include "world/iterator.h"
#include "support/fixture.h"

static rp_iterator *open_over_x(void) {
    return rp_iterator_open(world, &(rp_query){.with = {position}, .with_count = 1},
                            &(rp_access){{position, 0}, true}, 1);
}

static void what_comes_out_the_same_stays_shared(void **state) {
    for (int i = 0; i < 3000; i++)
        spawn_at(i);
    rp_world *copy = rp_world_copy(world);
    const size_t before = used_bytes();
    rp_iterator *iterator = open_over_x();
    for (void *columns[2]; rp_iterator_next(iterator);)
        rp_iterator_pin(iterator, columns);
    rp_iterator_close(iterator);
    assert_in_range(used_bytes(), before, before + 1000);
    rp_world_free(copy);
}

static void pinned_memory_stays_the_worlds_own(void **state) {
    const rp_entity kept = spawn_at(1);
    const rp_entity doomed = spawn_at(2);
    rp_iterator *iterator = open_over_x();
    assert_int_equal(rp_iterator_next(iterator), 2);
    void *columns[2];
    rp_iterator_pin(iterator, columns);
    double *xs = columns[1];

    for (int i = 0; i < 2000; i++)
        spawn_at(0);
    rp_despawn(world, doomed, false);
    rp_world *copy = rp_world_copy(world);
    set_x(kept, 5);
    assert_true(xs[0] == 5 && ((const int64_t *)columns[0])[1] < 0);
    xs[0] = 6;
    assert_int_equal(rp_iterator_next(iterator), 0);
    rp_iterator_close(iterator);

    assert_true(x_of(world, kept) == 6 && x_of(copy, kept) == 1);
    assert_false(rp_alive(copy, doomed));
    rp_world_free(copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(what_comes_out_the_same_stays_shared),
        TEST(pinned_memory_stays_the_worlds_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
