/* Keyed logs against plain arrays. */
#include "world/keyed-log.h"
#include "support/fixture.h"

enum { MOST = 200, KEYS = 24, LATEST = 60, COPIES = 5 };

typedef struct {
    rp_log_item items[MOST];
    int count;
    rp_keyed_log *log;
} model;

static int64_t key_at(int index) { return index % 2 ? INT64_MIN + index : index; }

static void assert_at(const rp_keyed_log *log, rp_log_place place, rp_log_item expected) {
    assert_in_range(place, 1, rp_keyed_log_end(log));
    const size_t unpadded = offsetof(rp_log_item, hole) + sizeof expected.hole;
    assert_memory_equal(rp_keyed_log_item(log, place), &expected, unpadded);
    assert_true(rp_atom_bytes(expected.value) > 0); /* which has not been freed */
}

static void check_key(const model *expected, int64_t key) {
    const rp_keyed_log *log = expected->log;
    rp_log_place at = 0;
    for (int i = 0; i < expected->count; i++)
        if (expected->items[i].key == key)
            assert_at(log, at = rp_keyed_log_next(log, key, at), expected->items[i]);
    assert_int_equal(rp_keyed_log_next(log, key, at), 0);
    at = 0;
    for (int i = expected->count - 1; i >= 0; i--)
        if (expected->items[i].key == key)
            assert_at(log, at = rp_keyed_log_previous(log, key, at), expected->items[i]);
    assert_int_equal(rp_keyed_log_previous(log, key, at), 0);
}

static void check_due(const model *expected, uint64_t tick) {
    const rp_keyed_log *log = expected->log;
    rp_log_place at = 0;
    uint64_t latest = 0;
    for (int i = 0; i < expected->count; i++) {
        const uint64_t due = expected->items[i].due;
        if (due <= tick)
            assert_at(log, at = rp_keyed_log_next_due(log, tick, at), expected->items[i]);
        assert_true(rp_keyed_log_earliest(log) <= due);
        latest = due != RP_NEVER && due > latest ? due : latest;
    }
    assert_int_equal(rp_keyed_log_next_due(log, tick, at), 0);
    assert_int_equal(rp_keyed_log_latest(log), latest);
    assert_int_equal(rp_keyed_log_count(log), expected->count);
}

static void drop(model *changed, int index) {
    rp_log_item *item = &changed->items[index];
    memmove(item, item + 1, (--changed->count - index) * sizeof *item);
}

static void remove_one(model *changed, int index) {
    rp_log_place at = 0;
    for (int i = 0; i <= index; i++)
        at = rp_keyed_log_next_due(changed->log, RP_NEVER, at);
    rp_keyed_log_remove(&changed->log, at);
    drop(changed, index);
}

static void change(model *changed, int order) {
    const int choice = below(200);
    if (choice == 0) {
        const uint64_t tick = below(LATEST);
        rp_keyed_log_expire(&changed->log, tick);
        for (int i = changed->count - 1; i >= 0; i--)
            if (changed->items[i].due <= tick)
                drop(changed, i);
    } else if (changed->count == MOST || (choice < 60 && changed->count)) {
        remove_one(changed, below(changed->count));
    } else {
        const char text[] = {(char)('a' + below(26)), (char)('a' + below(26)), 0};
        const rp_log_item item = {.key = key_at(below(KEYS)),
                                  .order = order,
                                  .value = atom(text),
                                  .due = below(8) ? (uint64_t)below(LATEST) : RP_NEVER};
        changed->items[changed->count++] = item;
        rp_keyed_log_add(&changed->log, &item);
    }
}

/* One copy goes on for a while, as a game does between jumps. */
static void copies_agree_with_arrays_while_they_share(void **state) {
    static model copies[COPIES];
    model *chosen = copies;
    for (int round = 0; round < 6000; round++) {
        if (below(12) == 0)
            chosen = &copies[below(COPIES)];
        if (below(6) == 0) {
            model *replaced = &copies[below(COPIES)];
            const model original = below(2) ? *chosen : copies[below(COPIES)];
            rp_keyed_log_retain(original.log);
            rp_keyed_log_release(replaced->log);
            *replaced = original;
        }
        change(chosen, round);
        /* This frees any atom that no log holds. */
        rp_atoms_collect(rp_store_atoms(store));
        for (int i = 0; i < COPIES; i++) {
            check_key(&copies[i], key_at(below(KEYS)));
            check_due(&copies[i], below(2) ? (uint64_t)below(LATEST) : RP_NEVER);
        }
    }
    for (int i = 0; i < COPIES; i++)
        rp_keyed_log_release(copies[i].log);
}

static void add(rp_keyed_log **log, int number) {
    rp_keyed_log_add(
        log,
        &(rp_log_item){.key = number, .order = number, .value = atom("x"), .due = number});
}

static void a_change_copies_little_of_a_large_log(void **state) {
    rp_keyed_log *old = NULL;
    for (int number = 0; number < 5000; number++)
        add(&old, number);
    rp_keyed_log *new = rp_keyed_log_retain(old);
    assert_int_equal(rp_keyed_log_bytes(new, old), 0);
    add(&new, 5000);
    rp_keyed_log_expire(&new, 99);
    assert_in_range(rp_keyed_log_bytes(new, old), 1, rp_keyed_log_bytes(old, NULL) / 100);
    rp_keyed_log_release(new);
    rp_keyed_log_release(old);
}

static void a_log_that_keeps_little_stays_small(void **state) {
    rp_keyed_log *log = NULL;
    for (int number = 10; number < 20000; number++) {
        add(&log, number);
        rp_keyed_log_expire(&log, number - 10);
        assert_in_range(rp_keyed_log_end(log), 1, 64);
    }
    assert_int_equal(rp_keyed_log_count(log), 10);
    rp_keyed_log_release(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(copies_agree_with_arrays_while_they_share),
                                       TEST(a_change_copies_little_of_a_large_log),
                                       TEST(a_log_that_keeps_little_stays_small)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
