/* Runs of a native system, with kernels that are written here in C. */
#include "native/run.h"
#include "support/fixture.h"

/* Adds its argument to x, and cannot do that to a negative one. Like a kernel that has been
 * vectorized, it writes the rows after such a one too. */
static long add(long first, long end, const rp_span *call) {
    long stop = end;
    for (long row = end; row-- > first;) {
        const double x = ((const double *)call->in[1])[row];
        ((double *)call->out[1])[row] = x + *(const double *)call->arguments;
        stop = x < 0 ? row : stop;
    }
    return stop;
}

/* The same, slowly enough for the worker pool to be used. */
static long add_slowly(long first, long end, const rp_span *call) {
    for (int i = 0; i < 20; i++)
        add(first, end, call);
    return add(first, end, call);
}

static rp_run *open_over_x(rp_kernel *kernel) {
    static rp_native_system system;
    system = (rp_native_system){.kernel = kernel,
                                .query = {.with = {position}, .with_count = 1},
                                .fields = {{.field = {position, 0}, .written = true}},
                                .field_count = 1};
    return rp_run_open(world, &system);
}

/* The entity of the next row that is left, or zero at the end. */
static rp_entity next_left(rp_run *run, double amount) {
    rp_entity left = 0;
    while (!left && rp_run_has_rows(run))
        left = rp_run_compute(run, &(rp_arguments){.values = &amount});
    return left;
}

static void rows_are_done_once_and_in_order(void **state) {
    enum { COUNT = 40 * RP_CHUNK_ROWS + 7 };
    static const int negative[] = {0, 1, 5000, 8 * RP_CHUNK_ROWS, 30000, COUNT - 1};
    static rp_entity all[COUNT];
    for (int i = 0; i < COUNT; i++)
        all[i] = spawn_at(1);
    for (size_t i = 0; i < sizeof negative / sizeof *negative; i++)
        set_x(all[negative[i]], -1);

    rp_run *run = open_over_x(add_slowly);
    for (size_t i = 0; i < sizeof negative / sizeof *negative; i++) {
        assert_int_equal(next_left(run, 2), all[negative[i]]);
        for (int j = 0; j < COUNT; j++)
            assert_true(x_of(world, all[j]) == -1 ||
                        x_of(world, all[j]) == (j <= negative[i] ? 3 : 1));
        assert_true(x_of(world, all[negative[i]]) == -1);
    }
    assert_int_equal(next_left(run, 2), 0);
    assert_int_equal(rp_run_rows(run), COUNT);
    rp_run_close(run);
}

static void the_dead_are_passed_over_and_the_changed_are_skipped(void **state) {
    const rp_entity first = spawn_at(-1);
    const rp_entity dead = spawn_at(1), changed = spawn_at(1), plain = spawn_at(1);
    rp_run *run = open_over_x(add);
    assert_int_equal(next_left(run, 2), first);
    rp_despawn(world, dead, false);
    rp_attach(world, changed, &frozen, 1);
    const rp_entity late = spawn_at(1);
    assert_int_equal(next_left(run, 2), changed);
    assert_int_equal(next_left(run, 2), 0);
    rp_run_close(run);
    assert_true(x_of(world, changed) == 1 && x_of(world, plain) == 3);
    assert_true(x_of(world, late) == 1);
}

static void what_comes_out_the_same_stays_shared(void **state) {
    for (int i = 0; i < 3000; i++)
        spawn_at(i);
    rp_world *copy = rp_world_copy(world);
    const size_t before = used_bytes();
    rp_run *run = open_over_x(add);
    assert_int_equal(next_left(run, 0), 0);
    rp_run_close(run);
    assert_int_equal(used_bytes(), before);
    rp_world_free(copy);
}

/* Kernels that write nothing. */

static long rows_tried;

/* Bails out where x has grown by more than its argument, or with one field, where x is. */
static long test_growth(long first, long end, const rp_span *call, bool since_before) {
    rows_tried += end - first;
    for (long row = first; row < end; row++)
        if (((const double *)call->in[1])[row] -
                (since_before ? ((const double *)call->in[2])[row] : 0) >
            *(const double *)call->arguments)
            return row;
    return end;
}

static long too_far(long first, long end, const rp_span *call) {
    return test_growth(first, end, call, false);
}

static long too_fast(long first, long end, const rp_span *call) {
    return test_growth(first, end, call, true);
}

/* Returns how many rows are left to the caller. */
static int count_left(const rp_world *before, double limit) {
    static uint64_t passed[2][RP_PASSED_SPANS];
    const rp_native_system system = {
        .kernel = before ? too_fast : too_far,
        .query = {.with = {position}, .with_count = 1},
        .fields = {{.field = {position, 0}}, {.field = {position, 0}, .previous = true}},
        .field_count = before ? 2 : 1,
        .passed = passed[before != NULL]};
    const rp_arguments arguments = {&limit, 1 + (uint64_t)limit, before};
    rp_run *run = rp_run_open(world, &system);
    int left = 0;
    rows_tried = 0;
    while (rp_run_has_rows(run))
        left += rp_run_compute(run, &arguments) != 0;
    rp_run_close(run);
    return left;
}

static void only_the_chunks_that_have_changed_are_tried_again(void **state) {
    enum { COUNT = 3 * RP_CHUNK_ROWS + 7 };
    static rp_entity all[COUNT];
    for (int i = 0; i < COUNT; i++)
        all[i] = spawn_at(5);
    assert_int_equal(count_left(NULL, 10), 0);
    assert_int_equal(rows_tried, COUNT);
    assert_int_equal(count_left(NULL, 10), 0);
    assert_int_equal(rows_tried, 0);
    set_x(all[2000], 6);
    assert_int_equal(count_left(NULL, 10), 0);
    assert_int_equal(rows_tried, RP_CHUNK_ROWS);
    set_x(all[2000], 11);
    assert_int_equal(count_left(NULL, 10), 1);
    assert_int_equal(count_left(NULL, 10), 1);
    assert_int_equal(count_left(NULL, 4), COUNT);
}

static void old_cells_are_found_wherever_their_rows_were(void **state) {
    const rp_entity gone = spawn_at(0), still = spawn_at(100), cold = spawn_at(200);
    const rp_entity moved = spawn_at(300);
    rp_world *before = rp_world_copy(world);
    set_x(still, 102);
    assert_int_equal(count_left(before, 1), 1);
    assert_int_equal(count_left(before, 2), 0);
    rp_despawn(world, gone, false);
    rp_attach(world, cold, &frozen, 1);
    spawn_at(900);
    assert_int_equal(count_left(before, 2), 0);
    set_x(cold, 203);
    set_x(moved, 303);
    assert_int_equal(count_left(before, 2), 2);
    rp_world_free(before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(rows_are_done_once_and_in_order),
        TEST(the_dead_are_passed_over_and_the_changed_are_skipped),
        TEST(what_comes_out_the_same_stays_shared),
        TEST(only_the_chunks_that_have_changed_are_tried_again),
        TEST(old_cells_are_found_wherever_their_rows_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
