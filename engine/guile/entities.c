/* Making, changing and reading entities. A call that raises has changed nothing. */
#include "guile/bindings.h"

rp_entity rp_to_entity(SCM entity) {
    rp_cell cell;
    if (!rp_try_cell(entity, RP_ENTITY, &cell) && !scm_is_exact_integer(entity))
        rp_raise("~s is not an entity", scm_list_1(entity));
    return cell.entity;
}

SCM rp_from_entities(const rp_entity *entities, size_t count) {
    SCM list = SCM_EOL;
    while (count > 0)
        list = scm_cons(SCM_I_MAKINUM(entities[--count]), list);
    return list;
}

static void check(rp_status status, SCM entity) {
    if (status == RP_DEAD)
        rp_raise(scm_is_true(entity) ? "entity ~a is not alive" : "~a is not an entity",
                 scm_list_1(entity));
    if (status == RP_FULL)
        rp_raise("an entity can have at most ~a components",
                 scm_list_1(scm_from_int(RP_MOST_COMPONENTS)));
}

static void check_field(rp_status status, SCM entity, rp_field_id field) {
    if (status == RP_LACKING)
        rp_raise("entity ~a has no `~a'",
                 scm_list_2(entity, rp_from_atom(field.schema->name)));
    check(status, entity);
}

typedef struct {
    rp_field_id field;
    rp_cell cell;
} assignment;

/* Parts, checked and converted. */
typedef struct {
    const rp_schema *schemas[RP_MOST_COMPONENTS];
    uint32_t schema_count;
    assignment *assignments;
    size_t assignment_count;
    assignment few[16]; /* where they are, if they fit */
} recipe;

static void add_schema(recipe *parts, const rp_schema *schema) {
    for (uint32_t i = 0; i < parts->schema_count; i++)
        if (parts->schemas[i]->id == schema->id)
            return;
    if (schema->resource)
        rp_raise("the resource `~a' is no component",
                 scm_list_1(rp_from_atom(schema->name)));
    if (parts->schema_count == RP_MOST_COMPONENTS)
        check(RP_FULL, SCM_BOOL_F);
    parts->schemas[parts->schema_count++] = schema;
}

static assignment to_assignment(SCM schema, SCM name, SCM value) {
    const rp_field_id field = rp_to_field(schema, name);
    return (assignment){
        field, rp_to_cell(value, field.schema->name, &field.schema->fields[field.index])};
}

/* PARTS is a list of (schema (field . value) ...). */
static void to_recipe(SCM parts, recipe *result) {
    size_t count = 0;
    for (SCM rest = parts; scm_is_pair(rest); rest = SCM_CDR(rest))
        for (SCM fields = scm_cdr(SCM_CAR(rest)); scm_is_pair(fields);
             fields = SCM_CDR(fields))
            count++;
    const size_t size = count * sizeof(assignment);
    result->assignments = size <= sizeof result->few
                              ? result->few
                              : scm_gc_malloc_pointerless(size, "assignments");
    result->schema_count = result->assignment_count = 0;
    for (; scm_is_pair(parts); parts = SCM_CDR(parts)) {
        SCM schema = scm_car(SCM_CAR(parts));
        add_schema(result, rp_to_schema(schema));
        for (SCM fields = SCM_CDAR(parts); scm_is_pair(fields); fields = SCM_CDR(fields))
            result->assignments[result->assignment_count++] =
                to_assignment(schema, scm_car(SCM_CAR(fields)), SCM_CDAR(fields));
    }
}

static void assign(rp_world *world, rp_entity entity, const recipe *parts) {
    for (size_t i = 0; i < parts->assignment_count; i++)
        rp_set(world, entity, parts->assignments[i].field, RP_PRESENT,
               parts->assignments[i].cell);
}

/* Returns a list of COUNT new entities, with the next ids of play. */
static SCM spawn(SCM count, SCM parts, SCM origin) {
    rp_world *world = rp_world_to_write();
    recipe each;
    to_recipe(parts, &each);
    rp_atom *made_from = rp_to_atom(origin);
    if (!scm_is_unsigned_integer(count, 0, rp_directory_room(*rp_world_directory(world))))
        rp_raise("there is no room for more than ~a entities",
                 scm_list_1(scm_from_int(RP_MOST_SLOTS)));
    if (scm_is_eq(count, SCM_INUM0))
        return SCM_EOL;
    const rp_entity first =
        rp_spawn_next(world, each.schemas, each.schema_count, made_from);
    assign(world, first, &each);

    const uint32_t others = (uint32_t)SCM_I_INUM(count) - 1;
    SCM rest = SCM_EOL;
    if (others > 0) {
        rp_entity *clones = scm_gc_malloc_pointerless(others * sizeof *clones, "entities");
        rp_clone(world, first, others, clones);
        rest = rp_from_entities(clones, others);
    }
    return scm_cons(SCM_I_MAKINUM(first), rest);
}

/* Gives life to the ids in the list ENTITIES, up to one that is taken. */
static SCM spawn_as(SCM entities, SCM parts, SCM origin) {
    rp_world *world = rp_world_to_write();
    recipe each;
    to_recipe(parts, &each);
    rp_atom *made_from = rp_to_atom(origin);
    for (; scm_is_pair(entities); entities = SCM_CDR(entities)) {
        const rp_entity entity = rp_to_entity(SCM_CAR(entities));
        if (rp_directory_admits(*rp_world_directory(world), entity)) {
            rp_spawn(world, entity, each.schemas, each.schema_count);
            assign(world, entity, &each);
            rp_directory_set_origin(rp_world_directory(world), entity, made_from);
        } else if (!rp_reprieve(world, entity)) {
            rp_raise("the id ~a is taken", scm_list_1(SCM_CAR(entities)));
        }
    }
    return SCM_UNSPECIFIED;
}

static SCM despawn(SCM entity, SCM revivable) {
    rp_despawn(rp_world_to_write(), rp_to_entity(entity), scm_is_true(revivable));
    return SCM_UNSPECIFIED;
}

static rp_entity to_living(const rp_world *world, SCM entity) {
    check(rp_alive(world, rp_to_entity(entity)) ? RP_OK : RP_DEAD, entity);
    return rp_to_entity(entity);
}

static SCM get_origin(SCM entity) {
    rp_world *world = rp_world_to_read();
    return rp_from_atom(
        rp_directory_origin(*rp_world_directory(world), to_living(world, entity)));
}

static SCM set_origin(SCM entity, SCM origin) {
    rp_world *world = rp_world_to_write();
    rp_directory_set_origin(rp_world_directory(world), to_living(world, entity),
                            rp_to_atom(origin));
    return SCM_UNSPECIFIED;
}

/* Returns their names. */
static SCM components(SCM entity) {
    const rp_schema *schemas[RP_MOST_COMPONENTS];
    SCM names = SCM_EOL;
    for (uint32_t i = rp_components(rp_world_to_read(), rp_to_entity(entity), schemas);
         i-- > 0;)
        names = scm_cons(rp_from_atom(schemas[i]->name), names);
    return names;
}

static SCM attach(SCM entity, SCM parts) {
    rp_world *world = rp_world_to_write();
    recipe added;
    to_recipe(parts, &added);
    check(rp_attach(world, rp_to_entity(entity), added.schemas, added.schema_count),
          entity);
    assign(world, rp_to_entity(entity), &added);
    return SCM_UNSPECIFIED;
}

static SCM detach(SCM entity, SCM schemas) {
    rp_world *world = rp_world_to_write();
    recipe removed;
    removed.schema_count = 0;
    for (; scm_is_pair(schemas); schemas = SCM_CDR(schemas))
        add_schema(&removed, rp_to_schema(SCM_CAR(schemas)));
    check(rp_detach(world, rp_to_entity(entity), removed.schemas, removed.schema_count),
          entity);
    return SCM_UNSPECIFIED;
}

static SCM is_alive(SCM entity) {
    return scm_from_bool(rp_alive(rp_world_to_read(), rp_to_entity(entity)));
}

static SCM has(SCM entity, SCM schema) {
    return scm_from_bool(
        rp_has(rp_world_to_read(), rp_to_entity(entity), rp_to_schema(schema)));
}

static rp_reach to_reach(SCM bound) { return scm_is_true(bound) ? RP_BOUND : RP_PRESENT; }

rp_cell rp_read_field(SCM entity, rp_field_id field, rp_reach reach) {
    rp_cell cell = {0};
    check_field(rp_get(rp_world_to_read(), rp_to_entity(entity), field, reach, &cell),
                entity, field);
    return cell;
}

static SCM get_field(SCM entity, SCM schema, SCM name, SCM bound) {
    const rp_field_id field = rp_to_field(schema, name);
    return rp_from_cell(rp_read_field(entity, field, to_reach(bound)),
                        rp_field_type(field));
}

static SCM set_field(SCM entity, SCM schema, SCM name, SCM bound, SCM value) {
    rp_world *world = rp_world_to_write();
    const assignment change = to_assignment(schema, name, value);
    check_field(
        rp_set(world, rp_to_entity(entity), change.field, to_reach(bound), change.cell),
        entity, change.field);
    return SCM_UNSPECIFIED;
}

void rp_init_entities(void) {
    rp_define_primitives((const rp_primitive[]){{"%spawn!", 3, spawn},
                                                {"%spawn-as!", 3, spawn_as},
                                                {"%origin", 1, get_origin},
                                                {"%set-origin!", 2, set_origin},
                                                {"%components", 1, components},
                                                {"%despawn!", 2, despawn},
                                                {"%attach!", 2, attach},
                                                {"%detach!", 2, detach},
                                                {"%alive?", 1, is_alive},
                                                {"%has?", 2, has},
                                                {"%field-ref", 4, get_field},
                                                {"%field-set!", 5, set_field},
                                                {0}});
}
