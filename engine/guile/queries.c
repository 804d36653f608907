#include "guile/queries.h"

#include "guile/datum.h"
#include "guile/entities.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/schemas.h"
#include "guile/symbols.h"
#include "guile/world.h"
#include "sim/nearest.h"
#include "world/query.h"

static rp_nearest_cache *nearest_cache;
static SCM x_field, y_field;

static uint32_t to_schemas(SCM list, const rp_schema **schemas) {
    uint32_t count = 0;
    for (; scm_is_pair(list); list = SCM_CDR(list)) {
        const rp_schema *schema = rp_to_schema(SCM_CAR(list));
        if (count == RP_MAX_COMPONENTS)
            rp_raise("a query can name at most ~a components",
                     scm_list_1(scm_from_int(RP_MAX_COMPONENTS)));
        if (!schema->resource)
            schemas[count++] = schema;
    }
    return count;
}

void rp_to_query(SCM with, SCM without, rp_query *query) {
    query->with_count = to_schemas(with, query->with);
    query->without_count = to_schemas(without, query->without);
}

/* The entities that match, until the current dynwind ends. */
static const rp_entity *dynwind_matches(const rp_world *world, SCM with, SCM without,
                                        size_t *count) {
    rp_query query;
    rp_to_query(with, without, &query);
    rp_entity *entities = rp_query_list(world, &query, count);
    scm_dynwind_free(entities);
    return entities;
}

static void close_query(void *world) { rp_query_close(world); }

static void dynwind_query(rp_world *world) {
    rp_query_open(world);
    scm_dynwind_unwind_handler(close_query, world, SCM_F_WIND_EXPLICITLY);
}

static SCM list_matches(SCM with, SCM without) {
    scm_dynwind_begin(0);
    size_t count;
    const rp_entity *entities = dynwind_matches(rp_world_to_read(), with, without, &count);
    SCM list = rp_from_entities(entities, count);
    scm_dynwind_end();
    return list;
}

static SCM count_matches(SCM with, SCM without) {
    rp_query query;
    rp_to_query(with, without, &query);
    return scm_from_size_t(rp_query_count(rp_world_to_read(), &query));
}

/* START and END are natural numbers of any size, in order. */
static SCM slice_matches(SCM with, SCM without, SCM start, SCM end) {
    const rp_world *world = rp_world_to_read();
    rp_query query;
    rp_to_query(with, without, &query);
    SCM total = scm_from_size_t(rp_query_count(world, &query));
    const size_t first = scm_to_size_t(scm_min(start, total));
    const size_t count = scm_to_size_t(scm_min(end, total)) - first;
    rp_entity *slice = scm_gc_malloc_pointerless(count * sizeof *slice, "entities");
    rp_query_slice(world, &query, first, count, slice);
    return rp_from_entities(slice, count);
}

static SCM for_each_match(SCM with, SCM without, SCM procedure) {
    rp_world *world = rp_world_to_read();
    scm_dynwind_begin(0);
    size_t count;
    const rp_entity *entities = dynwind_matches(world, with, without, &count);
    dynwind_query(world);
    for (size_t i = 0; i < count; i++)
        if (rp_alive(world, entities[i]))
            scm_call_1(procedure, scm_from_uint64(entities[i]));
    scm_dynwind_end();
    return SCM_UNSPECIFIED;
}

static bool matches(const rp_world *world, SCM entity, SCM with, SCM without) {
    rp_query query;
    rp_to_query(with, without, &query);
    return rp_query_matches(world, &query, rp_to_entity(entity));
}

static SCM call_if_match(SCM entity, SCM with, SCM without, SCM procedure) {
    rp_world *world = rp_world_to_read();
    if (!matches(world, entity, with, without))
        return SCM_BOOL_F;
    scm_dynwind_begin(0);
    dynwind_query(world);
    SCM result = scm_call_1(procedure, entity);
    scm_dynwind_end();
    return result;
}

static rp_field_id to_coordinate_field(SCM schema, SCM name) {
    const rp_field_id field = rp_to_field(schema, name);
    const rp_type type = rp_field_type(field);
    if (type != RP_F64 && type != RP_F32 && type != RP_I32)
        rp_raise("the `~a' of `~a' must be of type f64, f32 or i32",
                 scm_list_2(name, rp_from_atom(field.schema->name)));
    return field;
}

/* Returns up to MOST entities, or for #f all, the nearest to the complex number FROM first.
 * The first of WITH is the schema of their positions. */
static SCM nearest_matches(SCM with, SCM without, SCM from, SCM radius, SCM except,
                           SCM most) {
    rp_query filter;
    rp_to_query(with, without, &filter);
    const rp_nearest_query query = {
        rp_world_to_read(),
        &filter,
        {to_coordinate_field(scm_car(with), x_field),
         to_coordinate_field(scm_car(with), y_field)},
        {{scm_c_real_part(from), scm_c_imag_part(from)}},
        scm_to_double(radius),
        rp_to_entity(except),
        scm_is_true(most) ? scm_to_unsigned_integer(most, 1, SIZE_MAX) : SIZE_MAX};
    rp_nearest_result result = rp_find_nearest(nearest_cache, query);
    SCM list = SCM_EOL;
    while (result.count > 0)
        list = scm_cons(scm_from_uint64(result.neighbours[--result.count].entity), list);
    return list;
}

void rp_init_queries(void) {
    nearest_cache = rp_nearest_cache_new(rp_the_store());
    x_field = rp_symbol("x");
    y_field = rp_symbol("y");
    rp_define_primitives((const rp_primitive[]){{"%matches", 2, list_matches},
                                                {"%count-matches", 2, count_matches},
                                                {"%slice-matches", 4, slice_matches},
                                                {"%nearest-matches", 6, nearest_matches},
                                                {"%for-each-match", 3, for_each_match},
                                                {"%call-if-match", 4, call_if_match},
                                                {0}});
}
