#include "sim/motion.h"

#include "sim/bodies.h"
#include "sim/triggers.h"
#include "world/entity.h"
#include "world/memory.h"

#include <stdlib.h>

static double read_setting(const rp_stock_values *values, rp_stock_field field,
                           rp_physics_error *error) {
    const double setting = values->cells[field].f64;
    if (!(setting >= 0 && setting <= rp_field_specs[field].most))
        *error = (rp_physics_error){RP_BAD_SETTING, field, values->entity};
    return setting;
}

static void read_settings(const rp_stock_values *values, rp_actor *body,
                          rp_physics_error *error) {
    body->footing = values->has[RP_FOOTING];
    body->steepest = read_setting(values, RP_FOOTING_STEEPEST, error);
    body->step = read_setting(values, RP_FOOTING_STEP, error);
    body->restitution = read_setting(values, RP_BOUNCE_RESTITUTION, error);
    body->threshold = read_setting(values, RP_BOUNCE_THRESHOLD, error);
}

static bool read_actor(const rp_stock_values *values, rp_actor *actor,
                       rp_physics_error *error) {
    *actor = (rp_actor){.moves = values->has[RP_VELOCITY],
                        .body = values->has[RP_BODY] && !values->has[RP_TILEMAP],
                        .solid = values->has[RP_SOLID],
                        .trigger = values->has[RP_TRIGGER],
                        .one_way = values->cells[RP_SOLID_ONE_WAY].flag};
    if (!rp_read_collider(values, &actor->collider, error))
        return false;
    if (actor->collider.shape.grid) {
        if (actor->moves)
            *error = (rp_physics_error){RP_MOVING_MAP, .entity = actor->collider.entity};
        return true;
    }
    const rp_compound *compound = actor->collider.shape.compound;
    const rp_cell *cells = values->cells;
    if (compound) {
        actor->offset = compound->bounds.low;
        actor->size = rp_minus(compound->bounds.high, compound->bounds.low);
    } else {
        actor->offset = (rp_vector){{cells[RP_HITBOX_X].f64, cells[RP_HITBOX_Y].f64}};
        actor->size =
            (rp_vector){{cells[RP_HITBOX_WIDTH].f64, cells[RP_HITBOX_HEIGHT].f64}};
    }
    actor->velocity = rp_read_vector(values, RP_VELOCITY_X, error);
    if (actor->body) {
        actor->dropping = values->cells[RP_BODY_DROPPING].flag;
        actor->touched = (rp_contacts){
            values->cells[RP_BODY_GROUND].entity, values->cells[RP_BODY_CEILING].entity,
            values->cells[RP_BODY_WALL].entity, values->cells[RP_BODY_SIDE].i32};
        if (values->has[RP_FOOTING] || values->has[RP_BOUNCE])
            read_settings(values, actor, error);
    }
    return true;
}

/* The actors are in the order of queries, which follows from the world. */
static rp_physics_error read_actors(rp_scene *scene, const rp_world *world,
                                    const rp_stock_schemas *stock) {
    const rp_archetypes all = rp_store_all_archetypes(rp_world_store(world));
    size_t capacity = 0;
    rp_physics_error error = {0};
    for (uint32_t i = 0; i < all.count; i++) {
        rp_stock_columns columns;
        if (!rp_find_stock_columns(stock, rp_world_table(world, all.numbers[i]), &columns))
            continue;
        const uint32_t rows = rp_table_rows(columns.table);
        const bool settings = columns.starts[RP_FOOTING] || columns.starts[RP_BOUNCE];
        scene->beyond_boxes |= rows > 0 && (settings || columns.starts[RP_COLLIDER]);
        scene->actors =
            rp_reserve(scene->actors, &capacity, scene->count + rows, sizeof(rp_actor));
        for (uint32_t row = 0; row < rows && !error.kind; row++) {
            rp_stock_values values;
            rp_read_row(&columns, row, settings ? RP_STOCK_FIELDS : RP_COMMON_FIELDS,
                        &values);
            scene->count += read_actor(&values, &scene->actors[scene->count], &error);
        }
    }
    return error;
}

static void write_actor(rp_world *world, const rp_stock_schemas *stock,
                        const rp_actor *actor) {
    const rp_vector position = rp_position_of(actor);
    const rp_vector velocity = rp_plus(actor->velocity, (rp_vector){0}); /* no minus zero */
    const rp_contacts now = actor->touching, then = actor->touched;
    const struct {
        bool wanted;
        rp_stock_field field;
        rp_cell cell;
    } writes[] = {
        {actor->moves || actor->body, RP_POSITION_X, {.f64 = position.x}},
        {actor->moves || actor->body, RP_POSITION_Y, {.f64 = position.y}},
        {actor->moves && (actor->deflected || velocity.x == 0),
         RP_VELOCITY_X,
         {.f64 = velocity.x}},
        {actor->moves && (actor->deflected || velocity.y == 0),
         RP_VELOCITY_Y,
         {.f64 = velocity.y}},
        {now.ground != then.ground, RP_BODY_GROUND, {now.ground}},
        {now.ceiling != then.ceiling, RP_BODY_CEILING, {now.ceiling}},
        {now.wall != then.wall, RP_BODY_WALL, {now.wall}},
        {now.side != then.side, RP_BODY_SIDE, {.i32 = now.side}},
    };
    for (size_t i = 0; i < sizeof writes / sizeof *writes; i++)
        if (writes[i].wanted)
            rp_set(world, actor->collider.entity, rp_stock_id(stock, writes[i].field),
                   RP_PRESENT, writes[i].cell);
}

static int compare_events(const void *first, const void *second) {
    const rp_physics_event *a = first, *b = second;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->who != b->who)
        return a->who < b->who ? -1 : 1;
    if (a->what != b->what)
        return a->what < b->what ? -1 : 1;
    for (int axis = RP_X; axis < RP_AXES; axis++)
        if (a->normal.on[axis] != b->normal.on[axis])
            return a->normal.on[axis] < b->normal.on[axis] ? -1 : 1;
    return (a->speed > b->speed) - (a->speed < b->speed);
}

rp_physics_error rp_move_bodies(rp_world *world, const rp_stock_schemas *stock, double dt,
                                rp_overlaps before, rp_physics_result *result) {
    rp_scene scene = {.dt = dt};
    rp_physics_error error = read_actors(&scene, world, stock);
    if (!error.kind) {
        rp_move_actors(&scene);
        error = rp_test_triggers(&scene, before);
    }
    if (error.kind) {
        free(scene.result.events);
        scene.result = (rp_physics_result){0};
    }
    for (uint32_t i = 0; i < scene.count && !error.kind; i++)
        write_actor(world, stock, &scene.actors[i]);
    *result = scene.result;
    if (result->event_count)
        qsort(result->events, result->event_count, sizeof(rp_physics_event),
              compare_events);
    free(scene.actors);
    free(scene.waypoints);
    free(scene.found.items);
    return error;
}
