/* What the C tests share: a store with a few components, and a world in it. */
#ifndef RP_FIXTURE_H
#define RP_FIXTURE_H

#include "world/entity.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static rp_store *store;
static rp_world *world;
static const rp_schema *position; /* x and y, both f64 */
static const rp_schema *label;    /* text, a value */
static const rp_schema *frozen;   /* a tag */

static inline rp_atom *atom(const char *text) {
    return rp_intern(rp_store_atoms(store), text, strlen(text));
}

static inline const rp_schema *define(const char *name, const rp_schema *previous,
                                      const rp_field *fields, uint32_t count) {
    return rp_store_define(store,
                           (rp_schema_spec){atom(name), false, previous, fields, count});
}

static inline int set_up(void **state) {
    (void)state;
    store = rp_store_new();
    world = rp_world_new(store, 1, 0);
    position =
        define("position", NULL,
               (rp_field[]){{.name = atom("x")}, {.name = atom("y"), .initial.f64 = 7}}, 2);
    label = define("label", NULL, &(rp_field){.name = atom("text"), .type = RP_VALUE}, 1);
    frozen = define("frozen", NULL, NULL, 0);
    return 0;
}

/* Fails if a chunk outlives the last world. */
static inline int tear_down(void **state) {
    (void)state;
    rp_world_free(world);
    const size_t leaked = rp_store_heap(store)->used_bytes;
    rp_store_free(store);
    return leaked != 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static inline double x_of(const rp_world *in, rp_entity entity) {
    rp_cell cell = {0};
    assert_int_equal(rp_get(in, entity, (rp_field_id){position, 0}, RP_PRESENT, &cell),
                     RP_OK);
    return cell.f64;
}

static inline void set_x(rp_entity entity, double x) {
    assert_int_equal(
        rp_set(world, entity, (rp_field_id){position, 0}, RP_PRESENT, (rp_cell){.f64 = x}),
        RP_OK);
}

/* As ENTITY, or with the next id of play if that is zero. */
static inline rp_entity spawn_as(rp_world *in, rp_entity entity,
                                 const rp_schema *const *schemas, uint32_t count) {
    rp_spawn_layout *layout = rp_spawn_layout_new(store, schemas, count, NULL);
    if (entity)
        rp_spawn(in, entity, layout);
    else
        entity = rp_spawn_next(in, layout);
    rp_spawn_layout_free(layout);
    return entity;
}

static inline rp_entity spawn(rp_world *in, const rp_schema *schema) {
    return spawn_as(in, 0, &schema, 1);
}

static inline rp_entity spawn_at(double x) {
    const rp_entity entity = spawn(world, position);
    set_x(entity, x);
    return entity;
}

/* A random number from zero to below BOUND. */
static inline int below(int bound) {
    return (int)rp_random_below(rp_world_random(world), bound);
}

static inline size_t used_bytes(void) { return rp_store_heap(store)->used_bytes; }

#endif
