/* Despawning entities with their owners, against a plain array. */
#include "support/fixture.h"
#include "world/migrate.h"
#include "world/query.h"

enum { SLOTS = 200, STEPS = 60000 };

static const rp_schema *define_owned(const rp_schema *previous, bool owning) {
    return define("owned", previous,
                  &(rp_field){.name = atom("owner"), .type = RP_ENTITY, .owning = owning},
                  1);
}

static rp_entity spawn_owned(const rp_schema *owned, rp_entity owner, bool many) {
    rp_spawn_layout *layout = rp_spawn_layout_new(store, &owned, 1, NULL);
    rp_layout_field_set(&layout->fields[0], (rp_cell){.entity = owner});
    rp_entity entity;
    if (many)
        rp_spawn_many(world, layout, 1, &entity);
    else
        entity = rp_spawn_next(world, layout);
    rp_spawn_layout_free(layout);
    return entity;
}

typedef struct {
    rp_entity ids[SLOTS]; /* zero for the dead */
    rp_entity owners[SLOTS];
} model;

static void despawn_in_model(model *it, int slot) {
    const rp_entity entity = it->ids[slot];
    it->ids[slot] = 0;
    for (int i = 0; i < SLOTS; i++)
        if (it->ids[i] && it->owners[i] == entity)
            despawn_in_model(it, i);
}

static void change(model *it, const rp_schema *owned) {
    const int slot = below(SLOTS), roll = below(10);
    const rp_entity entity = it->ids[slot], other = it->ids[below(SLOTS)];
    if (!entity) {
        it->ids[slot] = spawn_owned(owned, it->owners[slot] = other, roll % 2);
    } else if (roll == 0) {
        rp_despawn(world, entity, false);
        despawn_in_model(it, slot);
    } else if (roll < 4) {
        rp_detach(world, entity, &owned, 1);
        it->owners[slot] = 0;
    } else {
        rp_attach(world, entity, &owned, 1);
        rp_set(world, entity, (rp_field_id){owned, 0}, RP_PRESENT,
               (rp_cell){.entity = it->owners[slot] = other});
    }
}

static void check(const model *it) {
    size_t living = 0;
    for (int i = 0; i < SLOTS; i++) {
        living += it->ids[i] != 0;
        assert_int_equal(rp_alive(world, it->ids[i]), it->ids[i] != 0);
    }
    assert_int_equal(rp_query_count(world, &(rp_query){0}), living);
}

static void dependents_go_with_their_owners_in_queries_and_copies(void **state) {
    const rp_schema *owned = define_owned(NULL, true);
    model now = {0}, then = {0};
    rp_world *kept = rp_world_copy(world);
    for (int step = 0; step < STEPS; step++) {
        change(&now, owned);
        if (below(50))
            continue;
        check(&now);
        if (!rp_query_is_open(world)) {
            rp_query_open(world);
            continue;
        }
        rp_world *copy = rp_world_copy(world);
        const model copied = now;
        rp_query_close(world);
        if (below(2)) { /* go back */
            rp_world_free(world);
            world = kept;
            now = then;
        } else {
            rp_world_free(kept);
        }
        kept = copy;
        then = copied;
    }
    if (rp_query_is_open(world))
        rp_query_close(world);
    rp_world_free(kept);
}

static void a_long_chain_goes_at_once(void **state) {
    const rp_schema *owned = define_owned(NULL, true);
    const rp_entity first = spawn_at(0);
    rp_entity last = first;
    for (int i = 0; i < 200000; i++)
        last = spawn_owned(owned, last, false);
    rp_despawn(world, first, false);
    assert_int_equal(rp_query_count(world, &(rp_query){0}), 0);
}

static void a_field_owns_once_it_is_migrated(void **state) {
    const rp_schema *plain = define_owned(NULL, false);
    const rp_entity owner = spawn_at(0), dependent = spawn_owned(plain, owner, false);
    rp_migrate(world, define_owned(plain, true), NULL);
    rp_despawn(world, owner, false);
    assert_false(rp_alive(world, dependent));
}

static void the_index_does_not_grow_with_the_dead(void **state) {
    const rp_schema *owned = define_owned(NULL, true);
    const rp_entity owner = spawn_at(0);
    rp_world *before = rp_world_copy(world);
    for (int i = 0; i < 100000; i++)
        rp_despawn(world, spawn_owned(owned, owner, false), false);
    assert_in_range(rp_world_bytes(world, before), 0, 1 << 15);
    rp_world_free(before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(dependents_go_with_their_owners_in_queries_and_copies),
        TEST(a_long_chain_goes_at_once), TEST(a_field_owns_once_it_is_migrated),
        TEST(the_index_does_not_grow_with_the_dead)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
