/* The slab allocator: which memory it keeps, and which it gives back. */
#include "world/heap.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { SIZE = 8224, COUNT = 10000 }; /* more than is kept spare */

static rp_heap heap;
static rp_free_list *const free_list = &heap.free_lists[8];
static int *blocks[COUNT];

static int *last_of(int *block) { return &block[SIZE / sizeof(int) - 1]; }

static void take(int first, int step) {
    for (int i = first; i < COUNT; i += step) {
        blocks[i] = rp_free_list_take(free_list, SIZE);
        *blocks[i] = *last_of(blocks[i]) = i;
    }
}

static void give(int first, int step) {
    for (int i = first; i < COUNT; i += step) {
        assert_int_equal(*blocks[i], i);
        assert_int_equal(*last_of(blocks[i]), i);
        rp_free_list_give(free_list, blocks[i], SIZE);
    }
}

static void a_heap_gives_back_what_it_has_too_much_of(void **state) {
    (void)state;
    take(0, 1);
    give(0, 1);
    assert_in_range(free_list->count, 1, COUNT / 2);
    rp_heap_clear(&heap);
}

static void a_block_in_use_keeps_its_slab(void **state) {
    (void)state;
    take(0, 1);
    for (int first = 1; first < 100; first++)
        give(first, 100);
    for (int first = 1; first < 100; first++)
        take(first, 100);
    give(0, 1);
    rp_heap_clear(&heap);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heap_gives_back_what_it_has_too_much_of),
        cmocka_unit_test(a_block_in_use_keeps_its_slab),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
