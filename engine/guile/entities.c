#include "guile/entities.h"

#include "guile/cells.h"
#include "guile/datum.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/schemas.h"
#include "guile/spawn-layouts.h"
#include "guile/values.h"
#include "guile/world.h"

void rp_check_entity(SCM entity) {
    if (scm_is_true(entity) && !scm_is_exact_integer(entity))
        rp_raise("~s is not an entity", scm_list_1(entity));
}

SCM rp_from_entities(const rp_entity *entities, size_t count) {
    SCM list = SCM_EOL;
    while (count > 0)
        list = scm_cons(SCM_I_MAKINUM(entities[--count]), list);
    return list;
}

static void check_status(rp_status status, SCM entity) {
    if (status == RP_DEAD)
        rp_raise(scm_is_true(entity) ? "entity ~a is not alive" : "~a is not an entity",
                 scm_list_1(entity));
    if (status == RP_TOO_MANY_COMPONENTS)
        rp_raise_too_many_components();
}

static void check_field(rp_status status, SCM entity, rp_field_id field) {
    if (status == RP_MISSING_COMPONENT)
        rp_raise("entity ~a has no `~a'",
                 scm_list_2(rp_entity_label(entity), rp_from_atom(field.schema->name)));
    check_status(status, entity);
}

static void check_room(rp_world *world, SCM count) {
    const uint32_t room = rp_entity_index_room(*rp_world_entity_index(world));
    if (!SCM_I_INUMP(count) || (scm_t_bits)SCM_I_INUM(count) > room)
        rp_raise("there is no room for more than ~a entities",
                 scm_list_1(scm_from_int(RP_MAX_SLOTS)));
}

enum { MOST_NAMED = 8 /* of the entities in a cycle */ };

/* Raises if ENTITY would come to own itself by naming OWNER in FIELD. */
static void check_cycle(rp_world *world, rp_entity entity, rp_field_id field,
                        rp_cell owner) {
    if (!rp_field_is_owning(field) || !entity ||
        !rp_would_own_itself(world, entity, field, owner.entity))
        return;
    SCM cycle = scm_list_1(rp_entity_label(SCM_I_MAKINUM(entity)));
    for (int i = 1; owner.entity != entity && i <= MOST_NAMED; i++) {
        cycle = scm_cons(i < MOST_NAMED ? rp_entity_label(SCM_I_MAKINUM(owner.entity))
                                        : scm_from_latin1_string("..."),
                         cycle);
        rp_get(world, owner.entity, field, RP_PRESENT, &owner);
    }
    SCM text = rp_entity_label(SCM_I_MAKINUM(entity));
    for (; scm_is_pair(cycle); cycle = SCM_CDR(cycle))
        text = scm_simple_format(SCM_BOOL_F, scm_from_latin1_string("~a -> ~a"),
                                 scm_list_2(SCM_CAR(cycle), text));
    rp_raise("~a.~a would make a cycle of entities: ~a; break another of its links first",
             scm_list_3(rp_from_atom(field.schema->name),
                        rp_from_atom(field.schema->fields[field.index].name), text));
}

static void check_cycles(rp_world *world, rp_entity entity, const rp_spawn_layout *layout) {
    for (uint32_t i = 0; layout->has_owners && i < layout->field_count; i++)
        check_cycle(world, entity, layout->fields[i].id, layout->fields[i].cell);
}

static void own_values(rp_world *world, rp_entity entity, const rp_spawn_layout *layout) {
    for (uint32_t i = 0; layout->has_values && i < layout->field_count; i++)
        rp_own_value(world, entity, layout->fields[i].id);
}

SCM rp_spawn_in_play(rp_world *world, const rp_spawn_layout *layout) {
    check_room(world, SCM_INUM1);
    const rp_entity entity = rp_spawn_next(world, layout);
    own_values(world, entity, layout);
    return SCM_I_MAKINUM(entity);
}

/* These three take the next ids of play. */
static SCM spawn_recipe(SCM recipe, SCM origin) {
    rp_world *world = rp_world_to_write();
    scm_dynwind_begin(0);
    SCM entity = rp_spawn_in_play(world, rp_dynwind_spawn_layout(recipe, origin));
    scm_dynwind_end();
    return entity;
}

/* For OBJECTS and EDITION see spawn-layouts.h. What takes them returns #f, having done
 * nothing, if they have no layout. */
static SCM spawn(SCM objects, SCM edition) {
    rp_world *world = rp_world_to_write();
    const rp_spawn_layout *layout = rp_to_spawn_layout(objects, edition);
    return layout ? rp_spawn_in_play(world, layout) : SCM_BOOL_F;
}

static SCM spawn_many(SCM count, SCM objects, SCM edition) {
    rp_world *world = rp_world_to_write();
    const rp_spawn_layout *layout = rp_to_spawn_layout(objects, edition);
    check_room(world, count);
    if (!layout)
        return SCM_BOOL_F;
    const uint32_t wanted = (uint32_t)SCM_I_INUM(count);
    rp_entity *made = scm_gc_malloc_pointerless(wanted * sizeof *made, "entities");
    rp_spawn_many(world, layout, wanted, made);
    for (uint32_t i = 0; layout->has_values && i < wanted; i++)
        own_values(world, made[i], layout);
    return rp_from_entities(made, wanted);
}

/* Spawns the ids in the list ENTITIES, up to one that is taken. */
static SCM spawn_as(SCM entities, SCM recipe, SCM origin) {
    rp_world *world = rp_world_to_write();
    scm_dynwind_begin(0);
    const rp_spawn_layout *layout = rp_dynwind_spawn_layout(recipe, origin);
    for (; scm_is_pair(entities); entities = SCM_CDR(entities)) {
        const rp_entity entity = rp_to_entity(SCM_CAR(entities));
        check_cycles(world, entity, layout);
        if (rp_entity_index_is_available(*rp_world_entity_index(world), entity))
            rp_spawn(world, entity, layout);
        else if (!rp_cancel_despawn(world, entity))
            rp_raise("the id ~a is taken", scm_list_1(SCM_CAR(entities)));
        own_values(world, entity, layout);
    }
    scm_dynwind_end();
    return SCM_UNSPECIFIED;
}

static SCM despawn(SCM entity, SCM revivable) {
    rp_despawn(rp_world_to_write(), rp_to_entity(entity), scm_is_true(revivable));
    return SCM_UNSPECIFIED;
}

/* SCHEMA may be #f. */
static SCM dependents(SCM entity, SCM schema) {
    rp_entity_list found = {0};
    rp_list_dependents(rp_world_to_read(), rp_to_entity(entity),
                       scm_is_true(schema) ? rp_to_schema(schema) : NULL, &found);
    scm_dynwind_begin(0);
    scm_dynwind_free(found.items);
    SCM list = rp_from_entities(found.items, found.count);
    scm_dynwind_end();
    return list;
}

static rp_entity to_living(const rp_world *world, SCM entity) {
    check_status(rp_alive(world, rp_to_entity(entity)) ? RP_OK : RP_DEAD, entity);
    return rp_to_entity(entity);
}

static SCM get_origin(SCM entity) {
    rp_world *world = rp_world_to_read();
    return rp_from_atom(
        rp_entity_index_origin(*rp_world_entity_index(world), to_living(world, entity)));
}

SCM rp_entity_label(SCM entity) {
    SCM origin = rp_alive(rp_world_to_read(), rp_to_entity(entity)) ? get_origin(entity)
                                                                    : SCM_BOOL_F;
    if (!scm_is_pair(origin) || scm_is_false(SCM_CAR(origin)))
        return entity;
    return scm_simple_format(SCM_BOOL_F, scm_from_utf8_string("~a (~a)"),
                             scm_list_2(entity, SCM_CAR(origin)));
}

static SCM set_origin(SCM entity, SCM origin) {
    rp_world *world = rp_world_to_write();
    rp_entity_index_set_origin(rp_world_entity_index(world), to_living(world, entity),
                               rp_to_atom(origin));
    return SCM_UNSPECIFIED;
}

/* Returns their names. */
static SCM components(SCM entity) {
    const rp_schema *schemas[RP_MAX_COMPONENTS];
    SCM names = SCM_EOL;
    for (uint32_t i = rp_components(rp_world_to_read(), rp_to_entity(entity), schemas);
         i-- > 0;)
        names = scm_cons(rp_from_atom(schemas[i]->name), names);
    return names;
}

void rp_attach_in_play(rp_world *world, SCM entity, const rp_spawn_layout *layout) {
    check_cycles(world, rp_to_entity(entity), layout);
    check_status(rp_attach_layout(world, rp_to_entity(entity), layout), entity);
    own_values(world, rp_to_entity(entity), layout);
}

static SCM attach(SCM entity, SCM objects, SCM edition) {
    rp_world *world = rp_world_to_write();
    const rp_spawn_layout *layout = rp_to_spawn_layout(objects, edition);
    if (!layout)
        return SCM_BOOL_F;
    rp_attach_in_play(world, entity, layout);
    return SCM_UNSPECIFIED;
}

static SCM attach_recipe(SCM entity, SCM recipe) {
    rp_world *world = rp_world_to_write();
    scm_dynwind_begin(0);
    rp_attach_in_play(world, entity, rp_dynwind_spawn_layout(recipe, SCM_BOOL_F));
    scm_dynwind_end();
    return SCM_UNSPECIFIED;
}

void rp_detach_in_play(rp_world *world, SCM entity, const rp_schema *const *schemas,
                       uint32_t count) {
    check_status(rp_detach(world, rp_to_entity(entity), schemas, count), entity);
}

static SCM detach(SCM entity, SCM schemas) {
    rp_world *world = rp_world_to_write();
    const rp_schema *removed[RP_MAX_COMPONENTS];
    uint32_t count = 0;
    for (; scm_is_pair(schemas); schemas = SCM_CDR(schemas))
        rp_add_component(removed, &count, SCM_CAR(schemas));
    rp_detach_in_play(world, entity, removed, count);
    return SCM_UNSPECIFIED;
}

static SCM is_alive(SCM entity) {
    return scm_from_bool(rp_alive(rp_world_to_read(), rp_to_entity(entity)));
}

static SCM has(SCM entity, SCM schema) {
    return scm_from_bool(
        rp_has(rp_world_to_read(), rp_to_entity(entity), rp_to_schema(schema)));
}

static rp_visibility to_visibility(SCM bound) {
    return scm_is_true(bound) ? RP_INCLUDING_REMOVED : RP_PRESENT;
}

rp_cell rp_read_field(SCM entity, rp_field_id field, rp_visibility visibility) {
    rp_cell cell = {0};
    check_field(rp_get(rp_world_to_read(), rp_to_entity(entity), field, visibility, &cell),
                entity, field);
    return cell;
}

void rp_write_field(SCM entity, rp_field_id field, rp_visibility visibility, rp_cell cell) {
    check_field(rp_set(rp_world_to_read(), rp_to_entity(entity), field, visibility, cell),
                entity, field);
}

static SCM get_field(SCM entity, SCM schema, SCM name, SCM bound) {
    const rp_field_id field = rp_to_field(schema, name);
    return rp_from_cell(rp_read_field(entity, field, to_visibility(bound)),
                        rp_field_type(field));
}

static SCM set_field(SCM entity, SCM schema, SCM name, SCM bound, SCM value) {
    rp_world *world = rp_world_to_write();
    const rp_field_id field = rp_to_field(schema, name);
    const rp_cell cell =
        rp_to_cell(value, field.schema->name, &field.schema->fields[field.index]);
    if (rp_field_is_owning(field) && cell.entity)
        check_cycle(world, rp_to_entity(entity), field,
                    (rp_cell){.entity = to_living(world, value)});
    rp_write_field(entity, field, to_visibility(bound), cell);
    return SCM_UNSPECIFIED;
}

void rp_init_entities(void) {
    rp_define_primitives((const rp_primitive[]){{"%spawn!", 2, spawn},
                                                {"%spawn-many!", 3, spawn_many},
                                                {"%spawn-recipe!", 2, spawn_recipe},
                                                {"%spawn-as!", 3, spawn_as},
                                                {"%origin", 1, get_origin},
                                                {"%set-origin!", 2, set_origin},
                                                {"%components", 1, components},
                                                {"%despawn!", 2, despawn},
                                                {"%dependents", 2, dependents},
                                                {"%attach-objects!", 3, attach},
                                                {"%attach!", 2, attach_recipe},
                                                {"%detach!", 2, detach},
                                                {"%alive?", 1, is_alive},
                                                {"%has?", 2, has},
                                                {"%field-ref", 4, get_field},
                                                {"%field-set!", 5, set_field},
                                                {0}});
}
