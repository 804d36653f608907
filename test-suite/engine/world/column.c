/* Columns: what their copies share, and that a change to one leaves the others alone. */
#include "world/column.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { ROWS = 2 * RP_CHUNK_ROWS };

static rp_heap heap;
static rp_column column, copy;

static int set_up(void **state) {
    (void)state;
    column = rp_column_empty(&heap, RP_I32);
    for (int row = 0; row < ROWS; row++)
        rp_column_push(&column, (rp_cell){.i32 = row});
    copy = rp_column_share(&column);
    return 0;
}

/* Whatever the column has been through, its copy is as it was. */
static int tear_down(void **state) {
    (void)state;
    rp_column_clear(&column);
    for (int row = 0; row < ROWS; row++)
        assert_int_equal(rp_column_get(&copy, row).i32, row);
    rp_column_clear(&copy);
    assert_int_equal(heap.used_bytes, 0);
    rp_heap_clear(&heap);
    return 0;
}

static void a_copy_costs_nothing_until_a_cell_changes(void **state) {
    (void)state;
    rp_column_set(&column, 5, (rp_cell){.i32 = 5});
    assert_int_equal(rp_column_bytes(&copy, &column), 0);
    rp_column_set(&column, 5, (rp_cell){.i32 = -5});
    const size_t chunk = rp_chunk_bytes(RP_I32, RP_CHUNK_ROWS);
    assert_in_range(rp_column_bytes(&copy, &column), chunk, chunk + 100);
}

static void a_shared_column_grows_by_a_chunk(void **state) {
    (void)state;
    rp_column_push(&column, (rp_cell){.i32 = -1});
    assert_int_equal(rp_column_get(&column, ROWS).i32, -1);
}

static void a_shared_column_loses_a_chunk(void **state) {
    (void)state;
    rp_column_push(&column, (rp_cell){.i32 = -1});
    rp_column longer = rp_column_share(&column);
    rp_column_pop(&column);
    assert_int_equal(rp_column_get(&longer, ROWS).i32, -1);
    rp_column_clear(&longer);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_copy_costs_nothing_until_a_cell_changes),
        TEST(a_shared_column_grows_by_a_chunk),
        TEST(a_shared_column_loses_a_chunk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
