#include "sim/scene.h"

#include "world/entity.h"
#include "world/memory.h"

#include <stdlib.h>

void rp_report(rp_scene *scene, rp_incident_kind kind, rp_entity who, rp_entity what,
               rp_hit face, double speed) {
    rp_outcome *outcome = &scene->outcome;
    outcome->incidents = rp_reserve(outcome->incidents, &scene->incident_capacity,
                                    outcome->incident_count + 1, sizeof(rp_incident));
    rp_incident *added = &outcome->incidents[outcome->incident_count++];
    *added = (rp_incident){kind, who, what, .speed = speed};
    added->normal[face.axis] = face.sign;
}

static bool read_actor(const rp_record *record, rp_actor *actor, rp_flaw *flaw) {
    *actor = (rp_actor){.moves = record->has[RP_VELOCITY],
                        .body = record->has[RP_BODY] && !record->has[RP_TILEMAP],
                        .solid = record->has[RP_SOLID],
                        .trigger = record->has[RP_TRIGGER],
                        .one_way = record->cells[RP_SOLID_ONE_WAY].flag};
    if (!rp_read_collider(record, &actor->collider, flaw))
        return false;
    if (actor->collider.shape.grid) {
        if (actor->moves)
            *flaw = (rp_flaw){RP_MOVING_MAP, .entity = actor->collider.entity};
        return true;
    }
    actor->offset = rp_read_vector(record, RP_HITBOX_X, flaw);
    actor->size = rp_read_vector(record, RP_HITBOX_WIDTH, flaw);
    actor->velocity = rp_read_vector(record, RP_VELOCITY_X, flaw);
    if (actor->body) {
        actor->dropping = record->cells[RP_BODY_DROPPING].flag;
        actor->touched = (rp_contacts){
            record->cells[RP_BODY_GROUND].entity, record->cells[RP_BODY_CEILING].entity,
            record->cells[RP_BODY_WALL].entity, record->cells[RP_BODY_SIDE].i32};
    }
    return true;
}

/* The actors are in the order of queries, which follows from the world. */
static rp_flaw read_actors(rp_scene *scene, const rp_store *store, const rp_world *world,
                           const rp_stock *stock) {
    const rp_archetypes all = rp_store_all_archetypes(store);
    size_t capacity = 0;
    rp_flaw flaw = {0};
    for (uint32_t i = 0; i < all.count; i++) {
        rp_view view;
        if (!rp_view_table(stock, rp_world_table(world, all.numbers[i]), &view))
            continue;
        const uint32_t rows = rp_table_rows(view.table);
        scene->actors =
            rp_reserve(scene->actors, &capacity, scene->count + rows, sizeof(rp_actor));
        for (uint32_t row = 0; row < rows && !flaw.kind; row++) {
            rp_record record;
            rp_record_of_row(&view, row, RP_STOCK_FIELDS, &record);
            scene->count += read_actor(&record, &scene->actors[scene->count], &flaw);
        }
    }
    return flaw;
}

static void write_actor(rp_world *world, const rp_stock *stock, const rp_actor *actor) {
    const rp_vector position = rp_position_of(actor);
    const rp_contacts now = actor->touching, then = actor->touched;
    const struct {
        bool wanted;
        rp_stock_field field;
        rp_cell cell;
    } writes[] = {
        {actor->moves || actor->body, RP_POSITION_X, {.f64 = position.x}},
        {actor->moves || actor->body, RP_POSITION_Y, {.f64 = position.y}},
        {actor->moves && actor->velocity.x == 0, RP_VELOCITY_X, {0}},
        {actor->moves && actor->velocity.y == 0, RP_VELOCITY_Y, {0}},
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

static int compare_incidents(const void *first, const void *second) {
    const rp_incident *a = first, *b = second;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->who != b->who)
        return a->who < b->who ? -1 : 1;
    if (a->what != b->what)
        return a->what < b->what ? -1 : 1;
    if (a->normal[RP_X] != b->normal[RP_X])
        return a->normal[RP_X] - b->normal[RP_X];
    if (a->normal[RP_Y] != b->normal[RP_Y])
        return a->normal[RP_Y] - b->normal[RP_Y];
    return (a->speed > b->speed) - (a->speed < b->speed);
}

rp_flaw rp_move(rp_store *store, rp_world *world, const rp_stock *stock, double dt,
                rp_overlaps before, rp_outcome *outcome) {
    rp_scene scene = {.dt = dt};
    rp_flaw flaw = read_actors(&scene, store, world, stock);
    if (!flaw.kind) {
        rp_move_actors(&scene);
        flaw = rp_test_triggers(&scene, before);
    }
    if (flaw.kind) {
        free(scene.outcome.incidents);
        scene.outcome = (rp_outcome){0};
    }
    for (uint32_t i = 0; i < scene.count && !flaw.kind; i++)
        write_actor(world, stock, &scene.actors[i]);
    *outcome = scene.outcome;
    if (outcome->incident_count)
        qsort(outcome->incidents, outcome->incident_count, sizeof(rp_incident),
              compare_incidents);
    free(scene.actors);
    free(scene.found.items);
    return flaw;
}
