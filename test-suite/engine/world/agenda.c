/* Agendas against a sorted array. */
#include "world/agenda.h"
#include "support/fixture.h"

enum { OWNERS = 3, TOPICS = 3, ORDERS = 12, ITEMS = OWNERS * TOPICS * ORDERS };
enum { LOWEST = -4, LATEST = 40, COPIES = 4 };

/* There is an item for every sort key, in order. One with no value is empty. */
typedef struct {
    rp_agenda_item items[ITEMS];
    rp_agenda *agenda;
} model;

/* What a visitor was shown. */
typedef struct {
    rp_agenda_item items[ITEMS];
    int count;
} visit_log;

/* A topic is a group and a key. */
static rp_sort_key sort_key_at(int index) {
    static const int64_t topics[TOPICS][2] = {{-1, INT64_MAX}, {2, INT64_MIN}, {2, 0}};
    const int64_t *topic = topics[index / ORDERS % TOPICS];
    return (rp_sort_key){(uint64_t)(index / ORDERS / TOPICS) << 62, topic[0], topic[1],
                         LOWEST + index % ORDERS};
}

static void see(const rp_agenda_item *item, void *context) {
    visit_log *seen = context;
    seen->items[seen->count++] = *item;
}

static void assert_same(rp_agenda_item a, rp_agenda_item b) {
    assert_memory_equal(&a.sort_key, &b.sort_key, sizeof a.sort_key);
    assert_ptr_equal(a.value, b.value);
    assert_int_equal(a.due, b.due);
    assert_int_equal(a.alarm, b.alarm);
}

/* SEEN should have the items from LAST down to FIRST that are due by TICK. */
static void assert_seen(visit_log *seen, const model *expected, int first, int last,
                        uint64_t tick) {
    for (int index = first; index <= last; index++)
        if (expected->items[index].value && expected->items[index].due <= tick) {
            assert_true(seen->count > 0);
            assert_same(seen->items[--seen->count], expected->items[index]);
        }
    assert_int_equal(seen->count, 0);
}

static void check_visits(const model *expected) {
    visit_log seen = {0};
    const uint64_t ticks[] = {below(LATEST), UINT64_MAX};
    for (int i = 0; i < 2; i++) {
        rp_agenda_visit_due(expected->agenda, ticks[i], see, &seen);
        assert_seen(&seen, expected, 0, ITEMS - 1, ticks[i]);
    }
    const int first = below(ITEMS), last = first - first % ORDERS + below(ORDERS);
    rp_agenda_visit(expected->agenda, sort_key_at(first), sort_key_at(last), see, &seen);
    assert_seen(&seen, expected, first, last, UINT64_MAX);
}

static void check_first_of_owner(const model *expected) {
    int index = below(OWNERS) * TOPICS * ORDERS;
    const rp_agenda_item *found =
        rp_agenda_from(expected->agenda, sort_key_at(index).owner);
    while (index < ITEMS && !expected->items[index].value)
        index++;
    assert_int_equal(found != NULL, index < ITEMS);
    if (found)
        assert_same(*found, expected->items[index]);
}

static void check_that_history_leaves_no_trace(const model *expected) {
    rp_agenda *fresh = NULL;
    for (int index = 0; index < ITEMS; index++)
        if (expected->items[index].value)
            rp_agenda_put(&fresh, expected->items[index]);
    assert_int_equal(rp_agenda_hash(fresh), rp_agenda_hash(expected->agenda));
    rp_agenda_release(fresh);
}

static void change(model *changed) {
    const int index = below(ITEMS), choice = below(40);
    if (choice == 0) {
        const uint64_t tick = below(LATEST);
        rp_agenda_expire(&changed->agenda, tick);
        for (int i = 0; i < ITEMS; i++)
            if (changed->items[i].due <= tick && !changed->items[i].alarm)
                changed->items[i].value = NULL;
    } else if (choice < 12) {
        rp_agenda_remove(&changed->agenda, sort_key_at(index));
        changed->items[index].value = NULL;
    } else {
        changed->items[index] = (rp_agenda_item){
            sort_key_at(index), atom(below(2) ? "x" : "y"), below(LATEST), below(4) == 0};
        rp_agenda_put(&changed->agenda, changed->items[index]);
    }
}

static void copies_agree_with_arrays_while_they_share(void **state) {
    static model copies[COPIES];
    for (int round = 0; round < 2000; round++) {
        model *chosen = &copies[below(COPIES)];
        if (below(20) == 0) {
            const model original = copies[below(COPIES)];
            rp_agenda_retain(original.agenda);
            rp_agenda_release(chosen->agenda);
            *chosen = original;
        }
        change(chosen);
        /* This frees any atom that no agenda holds. */
        rp_atoms_collect(rp_store_atoms(store));
        for (int i = 0; i < COPIES; i++) {
            check_visits(&copies[i]);
            check_first_of_owner(&copies[i]);
        }
        check_that_history_leaves_no_trace(chosen);
    }
    for (int i = 0; i < COPIES; i++)
        rp_agenda_release(copies[i].agenda);
}

static uint64_t hash_of(rp_agenda_item item) {
    rp_agenda *agenda = NULL;
    rp_agenda_put(&agenda, item);
    const uint64_t hash = rp_agenda_hash(agenda);
    rp_agenda_release(agenda);
    return hash;
}

static void every_part_of_an_item_reaches_the_hash(void **state) {
    rp_atom *a = atom("a"), *b = atom("b");
    const rp_agenda_item items[] = {
        {{0, 0, 0, 0}, a, 0, false}, {{1, 0, 0, 0}, a, 0, false},
        {{0, 1, 0, 0}, a, 0, false}, {{0, 0, 1, 0}, a, 0, false},
        {{0, 0, 0, 1}, a, 0, false}, {{0, 0, 0, 0}, b, 0, false},
        {{0, 0, 0, 0}, a, 1, false}, {{0, 0, 0, 0}, a, 0, true}};
    for (size_t i = 1; i < sizeof items / sizeof *items; i++)
        assert_int_not_equal(hash_of(items[i]), hash_of(items[0]));
}

static void a_change_copies_little_of_a_large_agenda(void **state) {
    enum { COUNT = 20000 };
    rp_agenda *old = NULL;
    for (int order = 0; order < COUNT; order++)
        rp_agenda_put(&old, (rp_agenda_item){{0, 0, 0, order}, atom("x"), order, false});
    const size_t whole = rp_agenda_bytes(old, NULL);
    for (int order = 0; order < COUNT; order += 97) {
        rp_agenda *new = rp_agenda_retain(old);
        assert_int_equal(rp_agenda_bytes(new, old), 0);
        rp_agenda_put(&new, (rp_agenda_item){{0, 0, 0, order}, atom("y"), order, false});
        rp_agenda_expire(&new, 0);
        assert_in_range(rp_agenda_bytes(new, old), 1, whole / COUNT * 100);
        rp_agenda_release(new);
    }
    rp_agenda_release(old);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(copies_agree_with_arrays_while_they_share),
                                       TEST(every_part_of_an_item_reaches_the_hash),
                                       TEST(a_change_copies_little_of_a_large_agenda)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
