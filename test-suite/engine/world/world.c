/* Worlds: copying, ids, archetypes, hashing, ledgers, atoms and migration. */
#include "support/fixture.h"
#include "world/migrate.h"

#include <math.h>
#include <stdio.h>

static void a_copy_shares_until_a_chunk_is_written(void **state) {
    const rp_entity first = spawn_at(1);
    for (int i = 1; i < 10 * RP_CHUNK_ROWS; i++)
        spawn_at(i);
    const size_t before = used_bytes();
    rp_world *copy = rp_world_copy(world);
    assert_int_equal(used_bytes(), before);

    set_x(first, 1);
    assert_int_equal(used_bytes(), before);
    set_x(first, 2);
    assert_int_equal(used_bytes() - before,
                     sizeof(rp_chunk) + RP_CHUNK_ROWS * sizeof(double));
    assert_true(x_of(copy, first) == 1 && x_of(world, first) == 2);
    rp_world_free(copy);
}

static void a_slot_comes_back_in_a_new_generation(void **state) {
    const rp_entity old = spawn_at(1);
    rp_despawn(world, old, false);
    const rp_entity young = spawn_at(2);
    assert_int_equal((uint32_t)young, (uint32_t)old);
    assert_false(rp_alive(world, old));
    assert_true(rp_alive(world, young));
    assert_false(rp_alive(world, 0) || rp_alive(world, UINT64_MAX));
}

static void edits_leave_the_ids_of_play_alone(void **state) {
    rp_world *edited = rp_world_copy(world);
    spawn_as(edited, rp_entity_at(RP_EDITS, 0, 0), &position, 1);
    assert_int_equal(spawn(edited, position), spawn_at(0));
    rp_world_free(edited);
}

static void the_slots_of_levels_are_sparse(void **state) {
    enum { COUNT = 5000, STEP = 4096 * 52 }; /* so that they collide in the table */
    for (uint32_t i = 0; i < COUNT; i++) {
        const rp_entity entity = rp_entity_at(RP_LEVELS, i * STEP + i % 64, 3);
        assert_true(rp_entity_index_is_available(*rp_world_entity_index(world), entity));
        spawn_as(world, entity, &position, 1);
        set_x(entity, i);
    }
    rp_despawn(world, rp_entity_at(RP_LEVELS, 0, 3), false);
    for (uint32_t i = 1; i < COUNT; i++)
        assert_true(x_of(world, rp_entity_at(RP_LEVELS, i * STEP + i % 64, 3)) == i);
    assert_false(rp_alive(world, rp_entity_at(RP_LEVELS, 0, 3)));
    assert_false(rp_alive(world, rp_entity_at(RP_LEVELS, STEP + 1, 4)));
    assert_false(rp_alive(world, rp_entity_at(RP_LEVELS, 7, 0)));
    assert_in_range(used_bytes(), 0, 1 << 20);
}

static void archetypes_are_in_order_whenever_they_came(void **state) {
    enum { TAGS = 7, SETS = 1 << TAGS };
    const rp_schema *tags[TAGS];
    for (int i = 0; i < TAGS; i++)
        tags[i] = define((char[]){(char)('a' + i), 0}, NULL, NULL, 0);
    const rp_query query = {.with = {tags[3]}, .with_count = 1};
    char names[SETS][TAGS + 1] = {0}; /* by archetype */
    for (int i = 0; i < SETS; i++) {
        const int bits = i * 37 % SETS;
        const rp_schema *set[TAGS];
        uint32_t count = 0;
        for (int tag = 0; tag < TAGS; tag++)
            if (bits >> tag & 1) {
                names[i][count] = (char)('a' + tag);
                set[count++] = tags[tag];
            }
        assert_int_equal(rp_store_archetype(store, set, count), i);
        if (i % 11 == 0)
            rp_store_matches(store, &query);
        if (i % 29 == 0)
            assert_int_equal(rp_store_all_archetypes(store).count, i + 1);
    }
    const rp_archetypes lists[] = {rp_store_all_archetypes(store),
                                   rp_store_matches(store, &query)};
    assert_true(lists[0].count == SETS && lists[1].count == SETS / 2);
    for (const rp_archetypes *list = lists; list < lists + 2; list++)
        for (uint32_t i = 1; i < list->count; i++)
            assert_true(strcmp(names[list->numbers[i - 1]], names[list->numbers[i]]) < 0);
    for (uint32_t i = 0; i < lists[1].count; i++)
        assert_non_null(strchr(names[lists[1].numbers[i]], 'd'));
    for (uint32_t i = 0; i < SETS; i++)
        assert_int_equal(rp_store_satisfies(store, i, &query), !!strchr(names[i], 'd'));
}

static uint64_t hash_of_sample(double x) {
    rp_world_free(world);
    world = rp_world_new(store, 1, 0);
    spawn_at(x);
    const rp_entity named = spawn(world, label);
    rp_set(world, named, (rp_field_id){label, 0}, RP_PRESENT,
           (rp_cell){.atom = atom("hero")});
    return rp_world_hash(world);
}

static void the_hash_is_of_the_contents_alone(void **state) {
    const uint64_t hash = hash_of_sample(0.0);
    assert_int_not_equal(hash, hash_of_sample(-0.0));
    assert_int_equal(hash_of_sample(NAN), hash_of_sample(-NAN));

    tear_down(state);
    set_up(state);
    spawn(world, frozen);
    spawn(world, label);
    assert_int_equal(hash, hash_of_sample(0.0));
}

static void a_map_forgets_the_order_of_its_changes(void **state) {
    rp_ledger *a = NULL;
    rp_ledger *b = NULL;
    rp_ledger_put(&a, (rp_entry){atom("left"), atom("1")});
    rp_ledger_put(&a, (rp_entry){atom("up"), atom("2")});
    rp_ledger_put(&b, (rp_entry){atom("up"), atom("2")});
    rp_ledger_put(&b, (rp_entry){atom("down"), atom("3")});
    rp_ledger *earlier = rp_ledger_retain(b);
    rp_ledger_put(&b, (rp_entry){atom("left"), atom("1")});
    rp_ledger_put(&b, (rp_entry){atom("down"), NULL});
    assert_int_equal(rp_ledger_hash(a), rp_ledger_hash(b));
    assert_ptr_equal(rp_ledger_get(earlier, atom("down")), atom("3"));
    rp_ledger_release(a);
    rp_ledger_release(b);
    rp_ledger_release(earlier);
}

static void a_map_that_changes_in_place_is_hashed_again(void **state) {
    rp_ledger *map = NULL;
    rp_ledger_put(&map, (rp_entry){atom("left"), atom("1")});
    const uint64_t before = rp_ledger_hash(map);
    rp_ledger_put(&map, (rp_entry){atom("up"), atom("2")});
    assert_int_not_equal(rp_ledger_hash(map), before);
    rp_ledger_put(&map, (rp_entry){atom("up"), NULL});
    assert_int_equal(rp_ledger_hash(map), before);
    rp_ledger_release(map);
}

static void unreferenced_atoms_are_freed(void **state) {
    const rp_entity entity = spawn(world, label);
    char text[1000] = {0};
    for (int i = 0; i < 20000; i++) {
        snprintf(text, sizeof text, "%900d", i);
        rp_set(world, entity, (rp_field_id){label, 0}, RP_PRESENT,
               (rp_cell){.atom = atom(text)});
        rp_atoms_collect(rp_store_atoms(store));
    }
    assert_in_range(rp_store_bytes(store), 0, 2 << 20);
    assert_int_equal(atom(text)->refcount, 1);
}

static void pages_of_small_atoms_are_freed_around_those_in_use(void **state) {
    enum { COUNT = 200000, KEPT_EVERY = 1000 };
    rp_atoms *atoms = rp_store_atoms(store);
    rp_atom *kept[COUNT / KEPT_EVERY];
    for (int i = 0; i < COUNT; i++) {
        rp_atom *made = rp_atom_uninterned(atoms, (int[20]){i}, sizeof i * (1 + i % 20));
        if (i % KEPT_EVERY == 0)
            kept[i / KEPT_EVERY] = rp_atom_retain(made);
        rp_atoms_collect(atoms);
    }
    assert_in_range(rp_store_bytes(store), 0, 2 << 20);
    for (int i = 0; i < COUNT; i += KEPT_EVERY) {
        assert_memory_equal(kept[i / KEPT_EVERY]->bytes, &i, sizeof i);
        rp_atom_release(kept[i / KEPT_EVERY]);
    }
}

static void the_generator_is_splitmix64(void **state) {
    rp_random random = {0};
    assert_int_equal(rp_random_bits(&random), 0xe220a8397b1dcdaf);
    assert_int_equal(rp_random_bits(&random), 0x6e789e6aa1b965f4);
}

static bool to_i32(rp_cell *cell, rp_type from, const rp_field *to) {
    const double real = cell->f64;
    *cell = (rp_cell){.i32 = (int32_t)real};
    return cell->i32 == real;
}

static void an_old_world_migrates_through_every_version(void **state) {
    spawn_at(3);
    const rp_entity entity = spawn_at(4.5);
    const rp_schema *renamed = define(
        "position", position, &(rp_field){.name = atom("left"), .was = atom("x")}, 1);
    const rp_schema *latest = define("position", renamed,
                                     (rp_field[]){{.name = atom("y"), .initial.f64 = 9},
                                                  {.name = atom("left"), .type = RP_I32}},
                                     2);

    const rp_conversion_loss loss = rp_migrate(world, latest, to_i32);
    assert_int_equal(loss.entity, entity);
    assert_true(loss.cell.f64 == 4.5);
    rp_cell y = {0};
    rp_cell left = {0};
    rp_get(world, entity, (rp_field_id){latest, 0}, RP_PRESENT, &y);
    rp_get(world, entity, (rp_field_id){latest, 1}, RP_PRESENT, &left);
    assert_true(y.f64 == 9 && left.i32 == 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_copy_shares_until_a_chunk_is_written),
        TEST(a_slot_comes_back_in_a_new_generation),
        TEST(edits_leave_the_ids_of_play_alone),
        TEST(the_slots_of_levels_are_sparse),
        TEST(archetypes_are_in_order_whenever_they_came),
        TEST(the_hash_is_of_the_contents_alone),
        TEST(a_map_forgets_the_order_of_its_changes),
        TEST(a_map_that_changes_in_place_is_hashed_again),
        TEST(unreferenced_atoms_are_freed),
        TEST(pages_of_small_atoms_are_freed_around_those_in_use),
        TEST(the_generator_is_splitmix64),
        TEST(an_old_world_migrates_through_every_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
