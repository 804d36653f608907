/* Random changes, inside and outside queries, against a plain array of entities. */
#include "support/fixture.h"
#include "world/query.h"

enum { SLOTS = 3000, STEPS = 200000, KEPT = 4 };

typedef struct {
    rp_entity id;
    bool alive;
    bool has[3];
    double x;
    const char *text;
} thing;

typedef struct {
    thing things[SLOTS];
} model;

static const rp_schema *schema(int index) {
    return (const rp_schema *[]){position, label, frozen}[index];
}

static void check(const rp_world *real, const model *expected) {
    size_t matches = 0;
    for (const thing *it = expected->things; it < expected->things + SLOTS; it++) {
        assert_int_equal(rp_alive(real, it->id), it->alive);
        if (!it->alive)
            continue;
        for (int i = 0; i < 3; i++)
            assert_int_equal(rp_has(real, it->id, schema(i)), it->has[i]);
        if (it->has[0])
            assert_true(x_of(real, it->id) == it->x);
        rp_cell text = {0};
        rp_get(real, it->id, (rp_field_id){label, 0}, RP_PRESENT, &text);
        assert_ptr_equal(text.atom, it->has[1] && it->text ? atom(it->text) : NULL);
        matches += it->has[0] && !it->has[2];
    }
    size_t count;
    free(rp_query_list(real, &(rp_query){{position}, {frozen}, 1, 1}, &count));
    assert_int_equal(count, matches);
}

static void change(thing *it, rp_random *random) {
    const int which = (int)rp_random_below(random, 3);
    const rp_schema *chosen = schema(which);
    const uint64_t roll = rp_random_below(random, 10);
    if (!it->alive) {
        *it = (thing){.id = spawn_at(1), .alive = true, .has = {true}, .x = 1};
    } else if (roll == 0) {
        rp_despawn(world, it->id, false);
        it->alive = false;
    } else if (roll < 4) {
        assert_int_equal(rp_attach(world, it->id, &chosen, 1), RP_OK);
        it->has[which] = true;
    } else if (roll < 6) {
        assert_int_equal(rp_detach(world, it->id, &chosen, 1), RP_OK);
        it->has[which] = false;
    } else if (it->has[1] && roll < 8) {
        it->text = (const char *[]){"a", "b", "c"}[which];
        rp_set(world, it->id, (rp_field_id){label, 0}, RP_PRESENT,
               (rp_cell){.atom = atom(it->text)});
    } else if (it->has[0]) {
        it->x = rp_random_unit(random);
        set_x(it->id, it->x);
    }
    it->x = it->has[0] ? it->x : 0;
    it->text = it->has[1] ? it->text : NULL;
}

static void worlds_and_their_copies_follow_the_model(void **state) {
    static model present;
    static model pasts[KEPT];
    rp_world *copies[KEPT];
    for (int i = 0; i < KEPT; i++)
        copies[i] = rp_world_copy(world);

    rp_random random = {42};
    for (int step = 0; step < STEPS; step++) {
        /* Half of the changes fall on a few entities, so that they pile up. */
        change(&present.things[rp_random_below(&random, step % 2 ? SLOTS : 20)], &random);
        if (rp_random_below(&random, 300) == 0)
            (rp_query_is_open(world) ? rp_query_close : rp_query_open)(world);
        if (step % 997 == 0) {
            const uint64_t i = rp_random_below(&random, KEPT);
            check(world, &present);
            check(copies[i], &pasts[i]);
            rp_world_free(copies[i]);
            copies[i] = rp_world_copy(world);
            pasts[i] = present;
            assert_int_equal(rp_world_hash(copies[i]), rp_world_hash(world));
        }
    }
    if (rp_query_is_open(world))
        rp_query_close(world);
    for (int i = 0; i < KEPT; i++)
        rp_world_free(copies[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(worlds_and_their_copies_follow_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
