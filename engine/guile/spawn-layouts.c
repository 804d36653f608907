/* Moulds of what is given to `spawn!' and `attach!'.
 *
 * Play gives the same templates, components and fields over and over, and only the values
 * differ. So Scheme works out once what each such shape comes to, and its mould is kept
 * until a definition changes. */
#include "guile/bindings.h"
#include "world/memory.h"

enum { MOST_SHAPES = 4096 };

void rp_add_component(const rp_schema **schemas, uint32_t *count, SCM schema) {
    const rp_schema *added = rp_to_schema(schema);
    for (uint32_t i = 0; i < *count; i++)
        if (schemas[i]->id == added->id)
            return;
    if (added->resource)
        rp_raise("the resource `~a' is no component",
                 scm_list_1(rp_from_atom(added->name)));
    if (*count == RP_MOST_COMPONENTS)
        rp_check(RP_FULL, SCM_BOOL_F);
    schemas[(*count)++] = added;
}

static void give(rp_slot *slot, SCM value) {
    const rp_schema *schema = slot->field.schema;
    rp_slot_give(slot, rp_to_cell(value, schema->name, &schema->fields[slot->field.index]));
}

static void free_mould(void *mould) { rp_mould_free(mould); }

/* Until the current dynwind is left by an error, or also as FLAGS say. */
static rp_mould *to_mould(SCM recipe, SCM origin, scm_t_wind_flags flags) {
    const rp_schema *schemas[RP_MOST_COMPONENTS];
    uint32_t count = 0;
    for (SCM rest = recipe; scm_is_pair(rest); rest = SCM_CDR(rest))
        rp_add_component(schemas, &count, scm_caar(rest));
    rp_mould *mould = rp_mould_new(rp_the_store(), schemas, count, rp_to_atom(origin));
    scm_dynwind_unwind_handler(free_mould, mould, flags);
    for (; scm_is_pair(recipe); recipe = SCM_CDR(recipe))
        for (SCM fields = SCM_CDAR(recipe); scm_is_pair(fields); fields = SCM_CDR(fields))
            give(rp_mould_slot(mould, rp_to_field(SCM_CAAR(recipe), scm_caar(fields))),
                 SCM_CDAR(fields));
    return mould;
}

const rp_mould *rp_dynwind_mould(SCM recipe, SCM origin) {
    return to_mould(recipe, origin, SCM_F_WIND_EXPLICITLY);
}

typedef struct {
    rp_mould *mould;
    rp_slot *slots[]; /* for each value that is given; NULL if it is overridden */
} shape;

/* Shapes are numbered as the store numbers archetypes. Their keys are the addresses of
 * handles and names, which stay alive for as long as the definitions do. */
static struct {
    scm_t_bits edition;
    rp_atoms *keys;
    shape *shapes[MOST_SHAPES];
    uint32_t count;
    scm_t_bits *key;
    size_t key_capacity;
} known;

static void forget_shapes(SCM edition) {
    for (; known.count > 0; known.count--) {
        shape **last = &known.shapes[known.count - 1];
        if (*last)
            rp_mould_free((*last)->mould);
        free(*last);
        *last = NULL;
    }
    if (known.keys)
        rp_atoms_free(known.keys);
    known.keys = rp_atoms_new();
    known.edition = SCM_UNPACK(edition);
}

static uint32_t number_shape(SCM objects) {
    size_t length = 0;
    for (; scm_is_pair(objects); objects = SCM_CDR(objects)) {
        const rp_part *part = rp_as_part(SCM_CAR(objects));
        const size_t count = part ? part->count : 0;
        known.key = rp_reserve(known.key, &known.key_capacity, length + 2 + count,
                               sizeof *known.key);
        known.key[length++] = SCM_UNPACK(part ? part->owner : SCM_CAR(objects));
        known.key[length++] = count;
        for (size_t i = 0; i < count; i++)
            known.key[length++] = SCM_UNPACK(part->givens[i].name);
    }
    const uint32_t number =
        rp_intern(known.keys, length ? (void *)known.key : "", length * sizeof *known.key)
            ->serial;
    known.count += number == known.count;
    return number;
}

static shape *to_shape(SCM objects) {
    SCM plan = scm_call_1(scm_c_public_ref("reprise internal templates", "objects->plan"),
                          objects);
    scm_dynwind_begin(0);
    rp_mould *mould = to_mould(scm_car(plan), scm_cadr(plan), 0);
    SCM fields = scm_caddr(plan);
    shape *made = rp_allocate(1, sizeof *made + scm_ilength(fields) * sizeof(rp_slot *));
    made->mould = mould;
    for (rp_slot **slot = made->slots; scm_is_pair(fields);
         fields = SCM_CDR(fields), slot++)
        if (scm_is_true(SCM_CAR(fields)))
            *slot = rp_mould_slot(mould, rp_to_field(SCM_CAAR(fields), SCM_CDAR(fields)));
    scm_dynwind_end();
    return made;
}

const rp_mould *rp_to_mould(SCM objects, SCM edition) {
    if (SCM_UNPACK(edition) != known.edition || known.count == MOST_SHAPES)
        forget_shapes(edition);
    shape **found = &known.shapes[number_shape(objects)];
    if (!*found)
        *found = to_shape(objects);

    rp_slot *const *slot = (*found)->slots;
    for (; scm_is_pair(objects); objects = SCM_CDR(objects)) {
        const rp_part *part = rp_as_part(SCM_CAR(objects));
        for (size_t i = 0; part && i < part->count; i++, slot++)
            if (*slot)
                give(*slot, part->givens[i].value);
    }
    return (*found)->mould;
}
