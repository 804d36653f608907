/* Sleepers against an array. */
#include "world/sleepers.h"
#include "support/fixture.h"

#include <math.h>

enum { SLOTS = 60, LATEST = 30, COPIES = 4 };

typedef struct {
    bool present, real_time;
    double due, local;
} slot;

typedef struct {
    slot slots[SLOTS];
    rp_sleepers *sleepers;
} model;

/* Some share a leaf, and some need the tallest tree. */
static uint64_t serial_at(int index) {
    return index < 40 ? (uint64_t)index * 3 : (uint64_t)index << (index - 40) * 2 << 5;
}

static rp_suspension *suspension_of(slot it) {
    const rp_script_cell cells[] = {{.x = it.local},
                                    {.atom = atom(it.local < 2 ? "x" : "y")}};
    return rp_suspension_new(NULL, 0, cells, 2);
}

static rp_sleeper find(const rp_sleepers *sleepers, uint64_t serial) {
    rp_sleeper found;
    rp_sleepers_find(sleepers, serial, &found);
    return found;
}

static void put(rp_sleepers **sleepers, uint64_t serial, slot it) {
    rp_suspension *suspension = it.present ? suspension_of(it) : NULL;
    rp_sleepers_put(sleepers, (rp_sleeper){serial, 7, suspension, it.due, it.real_time});
    rp_suspension_release(suspension);
}

typedef struct {
    uint64_t serials[SLOTS];
    int count;
} visit_log;

static void see(const rp_sleeper *sleeper, void *context) {
    visit_log *seen = context;
    seen->serials[seen->count++] = sleeper->serial;
}

static void check(const model *expected) {
    const double times[2] = {below(LATEST), below(LATEST)};
    visit_log seen = {0}, due = {0};
    rp_sleepers_visit(expected->sleepers, times, see, &seen);
    for (int i = 0; i < SLOTS; i++) {
        const slot it = expected->slots[i];
        const rp_sleeper found = find(expected->sleepers, serial_at(i));
        assert_int_equal(found.suspension != NULL, it.present);
        if (!it.present)
            continue;
        assert_true(found.due == it.due && found.real_time == it.real_time);
        assert_true(found.suspension->cells[0].x == it.local);
        assert_ptr_equal(found.suspension->cells[1].atom, atom(it.local < 2 ? "x" : "y"));
        if (it.due <= times[it.real_time])
            see(&found, &due);
    }
    assert_int_equal(seen.count, due.count);
    assert_memory_equal(seen.serials, due.serials, sizeof due.serials);
}

static void check_that_history_leaves_no_trace(const model *expected) {
    rp_sleepers *fresh = NULL;
    for (int i = 0; i < SLOTS; i++)
        if (expected->slots[i].present)
            put(&fresh, serial_at(i), expected->slots[i]);
    assert_int_equal(rp_sleepers_hash(fresh), rp_sleepers_hash(expected->sleepers));
    rp_sleepers_release(fresh);
}

static void change(model *changed) {
    const int index = below(SLOTS);
    const double due = below(8) ? below(LATEST) : INFINITY;
    slot *it = &changed->slots[index];
    if (it->present && below(3) == 0) {
        rp_sleeper same = find(changed->sleepers, serial_at(index));
        same.due = it->due = due;
        rp_sleepers_put(&changed->sleepers, same);
    } else if (it->present && below(2) == 0) {
        const int local = below(4);
        const bool changes = local != it->local;
        it->local = local;
        rp_sleepers_renew(&changed->sleepers, serial_at(index),
                          changes ? suspension_of(*it) : NULL, it->due = due);
    } else {
        *it = (slot){below(3) > 0, below(2), due, below(4)};
        put(&changed->sleepers, serial_at(index), *it);
    }
}

static void copies_agree_with_arrays_while_they_share(void **state) {
    static model copies[COPIES];
    for (int round = 0; round < 2000; round++) {
        model *chosen = &copies[below(COPIES)];
        if (below(20) == 0) {
            const model original = copies[below(COPIES)];
            rp_sleepers_retain(original.sleepers);
            rp_sleepers_release(chosen->sleepers);
            *chosen = original;
        }
        change(chosen);
        /* This frees any atom that no suspension holds. */
        rp_atoms_collect(rp_store_atoms(store));
        for (int i = 0; i < COPIES; i++)
            check(&copies[i]);
        check_that_history_leaves_no_trace(chosen);
    }
    for (int i = 0; i < COPIES; i++)
        rp_sleepers_release(copies[i].sleepers);
}

static uint64_t hash_of(uint64_t serial, slot it) {
    rp_sleepers *sleepers = NULL;
    put(&sleepers, serial, it);
    const uint64_t hash = rp_sleepers_hash(sleepers);
    rp_sleepers_release(sleepers);
    return hash;
}

static void every_part_of_a_sleeper_reaches_the_hash(void **state) {
    const uint64_t plain = hash_of(0, (slot){true, false, 0, 0});
    assert_int_not_equal(hash_of(1, (slot){true, false, 0, 0}), plain);
    assert_int_not_equal(hash_of(0, (slot){true, true, 0, 0}), plain);
    assert_int_not_equal(hash_of(0, (slot){true, false, 1, 0}), plain);
    assert_int_not_equal(hash_of(0, (slot){true, false, 0, 1}), plain);
}

static void a_change_copies_little_of_many(void **state) {
    enum { COUNT = 20000 };
    rp_sleepers *old = NULL;
    for (int serial = 0; serial < COUNT; serial++)
        put(&old, serial, (slot){true, false, serial, 0});
    const size_t whole = rp_sleepers_bytes(old, NULL);
    for (int serial = 0; serial < COUNT; serial += 97) {
        rp_sleepers *new = rp_sleepers_retain(old);
        assert_int_equal(rp_sleepers_bytes(new, old), 0);
        put(&new, serial, (slot){true, false, 0, 3});
        assert_in_range(rp_sleepers_bytes(new, old), 1, whole / COUNT * 100);
        rp_sleepers_release(new);
    }
    rp_sleepers_release(old);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(copies_agree_with_arrays_while_they_share),
        TEST(every_part_of_a_sleeper_reaches_the_hash),
        TEST(a_change_copies_little_of_many),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
