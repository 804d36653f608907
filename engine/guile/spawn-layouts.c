#include "guile/spawn-layouts.h"

#include "guile/cells.h"
#include "guile/datum.h"
#include "guile/parts.h"
#include "guile/primitives.h"
#include "guile/schemas.h"
#include "guile/values.h"
#include "guile/world.h"
#include "world/memory.h"

enum { MAX_SIGNATURES = 4096 };

void rp_raise_too_many_components(void) {
    rp_raise("an entity can have at most ~a components",
             scm_list_1(scm_from_int(RP_MAX_COMPONENTS)));
}

void rp_add_component(const rp_schema **schemas, uint32_t *count, SCM schema) {
    const rp_schema *added = rp_to_schema(schema);
    for (uint32_t i = 0; i < *count; i++)
        if (schemas[i]->id == added->id)
            return;
    if (added->resource)
        rp_raise("the resource `~a' is no component",
                 scm_list_1(rp_from_atom(added->name)));
    if (*count == RP_MAX_COMPONENTS)
        rp_raise_too_many_components();
    schemas[(*count)++] = added;
}

static void set_field(rp_layout_field *field, SCM spec) {
    const rp_schema *schema = field->id.schema;
    rp_layout_field_set(
        field, rp_spec_to_cell(spec, schema->name, &schema->fields[field->id.index]));
}

static void free_layout(void *layout) { rp_spawn_layout_free(layout); }

/* The layout of RECIPE. It is freed if the current dynwind is left by an error, or also as
 * FLAGS say. */
static rp_spawn_layout *to_layout(SCM recipe, SCM origin, scm_t_wind_flags flags) {
    const rp_schema *schemas[RP_MAX_COMPONENTS];
    uint32_t count = 0;
    for (SCM rest = recipe; scm_is_pair(rest); rest = SCM_CDR(rest))
        rp_add_component(schemas, &count, scm_caar(rest));
    rp_spawn_layout *layout =
        rp_spawn_layout_new(rp_the_store(), schemas, count, rp_to_atom(origin));
    scm_dynwind_unwind_handler(free_layout, layout, flags);
    for (; scm_is_pair(recipe); recipe = SCM_CDR(recipe))
        for (SCM fields = SCM_CDAR(recipe); scm_is_pair(fields); fields = SCM_CDR(fields))
            set_field(rp_spawn_layout_field(
                          layout, rp_to_field(SCM_CAAR(recipe), scm_caar(fields))),
                      SCM_CDAR(fields));
    return layout;
}

const rp_spawn_layout *rp_dynwind_spawn_layout(SCM recipe, SCM origin) {
    return to_layout(recipe, origin, SCM_F_WIND_EXPLICITLY);
}

/* The cache. Signatures are numbered as the store numbers archetypes. Their keys are the
 * addresses of handles and names, which stay alive for as long as the definitions do. */
static struct {
    scm_t_bits edition;
    uint64_t generation; /* how often it has been emptied */
    rp_atoms *keys;
    rp_signature *signatures[MAX_SIGNATURES];
    uint32_t count;
    scm_t_bits *key;
    size_t key_capacity;
} cache;

static void forget_signatures(SCM edition) {
    for (; cache.count > 0; cache.count--) {
        rp_signature **last = &cache.signatures[cache.count - 1];
        if (*last)
            rp_spawn_layout_free((*last)->layout);
        free(*last);
        *last = NULL;
    }
    if (cache.keys)
        rp_atoms_free(cache.keys);
    cache.keys = rp_atoms_new();
    cache.edition = SCM_UNPACK(edition);
    cache.generation++;
}

/* A child is a new list each time, and any will do for another. */
static SCM identity(SCM object) { return scm_is_pair(object) ? SCM_UNDEFINED : object; }

static uint32_t number_signature(SCM objects) {
    size_t length = 0;
    for (; scm_is_pair(objects); objects = SCM_CDR(objects)) {
        const rp_part *part = rp_as_part(SCM_CAR(objects));
        const size_t count = part ? part->count : 0;
        cache.key = rp_reserve(cache.key, &cache.key_capacity, length + 2 + count,
                               sizeof *cache.key);
        cache.key[length++] = SCM_UNPACK(part ? part->owner : identity(SCM_CAR(objects)));
        cache.key[length++] = count;
        for (size_t i = 0; i < count; i++)
            cache.key[length++] = SCM_UNPACK(part->fields[i].name);
    }
    const uint32_t number =
        rp_intern(cache.keys, length ? (void *)cache.key : "", length * sizeof *cache.key)
            ->serial;
    cache.count += number == cache.count;
    return number;
}

static rp_signature *to_signature(SCM objects) {
    SCM plan = scm_call_1(
        scm_c_public_ref("reprise internal world templates", "objects->plan"), objects);
    if (scm_is_false(plan))
        return rp_allocate(1, sizeof(rp_signature));
    scm_dynwind_begin(0);
    rp_spawn_layout *layout = to_layout(scm_car(plan), scm_cadr(plan), 0);
    SCM fields = scm_caddr(plan);
    rp_signature *made =
        rp_allocate(1, sizeof *made + scm_ilength(fields) * sizeof(rp_layout_field *));
    made->layout = layout;
    for (rp_layout_field **field = made->targets; scm_is_pair(fields);
         fields = SCM_CDR(fields), field++)
        if (scm_is_true(SCM_CAR(fields)))
            *field = rp_spawn_layout_field(layout,
                                           rp_to_field(SCM_CAAR(fields), SCM_CDAR(fields)));
    scm_dynwind_end();
    return made;
}

static const rp_signature *signature_of(SCM objects, SCM edition) {
    if (SCM_UNPACK(edition) != cache.edition || cache.count == MAX_SIGNATURES)
        forget_signatures(edition);
    rp_signature **found = &cache.signatures[number_signature(objects)];
    if (!*found)
        *found = to_signature(objects);
    return *found;
}

const rp_signature *rp_cached_signature(rp_signature_cache *known, SCM objects,
                                        SCM edition) {
    if (!known->signature || known->generation != cache.generation) {
        known->signature = signature_of(objects, edition);
        known->generation = cache.generation;
    }
    return known->signature;
}

void rp_give_field(rp_layout_field *target, SCM value) {
    set_field(target,
              rp_field_type(target->id) == RP_VALUE ? rp_value_to_spec(value) : value);
}

const rp_spawn_layout *rp_to_spawn_layout(SCM objects, SCM edition) {
    const rp_signature *found = signature_of(objects, edition);
    rp_layout_field *const *field = found->targets;
    for (; found->layout && scm_is_pair(objects); objects = SCM_CDR(objects)) {
        const rp_part *part = rp_as_part(SCM_CAR(objects));
        for (size_t i = 0; part && i < part->count; i++, field++)
            if (*field)
                rp_give_field(*field, part->fields[i].value);
    }
    return found->layout;
}
