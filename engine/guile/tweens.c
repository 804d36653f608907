/* Primitives for tweens. The world's agenda of them has each as a bytevector, with its
 * script's serial for a group and its script's entity for an order. */
#include "guile/tweens.h"

#include "guile/datum.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/schemas.h"
#include "guile/world.h"
#include "sim/easing.h"

#include <stdlib.h>

static struct {
    rp_tween_batch *all, *one;
    uint64_t agenda_hash; /* of what ALL has */
    SCM schemas;          /* a variable with the list that it was looked up in */
} batches;

/* FIELDS has a list for each: its name, its two values, and whether it is a colour. */
static SCM make_tween(SCM target, SCM schema, SCM fields, SCM start, SCM ticks, SCM ease,
                      SCM real_time) {
    const uint32_t count = rp_to_index(scm_length(fields), RP_MAX_FIELDS + 1);
    SCM bytes = scm_make_bytevector(scm_from_size_t(rp_tween_size(count)), SCM_INUM0);
    rp_tween *tween = (rp_tween *)SCM_BYTEVECTOR_CONTENTS(bytes);
    *tween = (rp_tween){.target = scm_is_true(target) ? scm_to_uint64(target) : 0,
                        .component = rp_to_schema(schema)->name->hash,
                        .start = scm_to_double(start),
                        .ticks = scm_to_double(ticks),
                        .ease = rp_to_index(ease, RP_EASE_COUNT),
                        .real_time = scm_is_true(real_time),
                        .field_count = count};
    for (uint32_t i = 0; i < count; i++, fields = SCM_CDR(fields)) {
        SCM field = SCM_CAR(fields);
        const rp_field_id id = rp_to_field(schema, scm_car(field));
        tween->fields[i] = (rp_tweened_field){
            id.schema->fields[id.index].name->hash, scm_to_double(scm_cadr(field)),
            scm_to_double(scm_caddr(field)), scm_is_true(scm_cadddr(field))};
    }
    return bytes;
}

/* Resets BATCH, until the current dynwind ends, for the list SCHEMAS. */
static void dynwind_reset(rp_tween_batch *batch, SCM schemas) {
    const size_t count = scm_to_size_t(scm_length(schemas));
    const rp_schema **array = rp_allocate(count + 1, sizeof(rp_schema *));
    scm_dynwind_free((void *)array);
    for (size_t i = 0; i < count; i++, schemas = SCM_CDR(schemas))
        array[i] = rp_to_schema(SCM_CAR(schemas));
    rp_tween_batch_reset(batch, array, count);
}

typedef struct {
    const rp_agenda_item **items;
    size_t count, capacity;
} item_list;

static void list_item(const rp_agenda_item *item, void *context) {
    item_list *list = context;
    list->items = (const rp_agenda_item **)rp_reserve(
        (void *)list->items, &list->capacity, list->count + 1, sizeof(rp_agenda_item *));
    list->items[list->count++] = item;
}

static void add_all(rp_tween_batch *batch, const rp_agenda *agenda) {
    item_list list = {0};
    rp_agenda_visit_due(agenda, UINT64_MAX, list_item, &list);
    while (list.count > 0) {
        const rp_agenda_item *item = list.items[--list.count];
        size_t size;
        const void *bytes = rp_atom_bytevector(item->value, &size);
        rp_tween_batch_add(batch, (rp_script){item->sort_key.group, item->sort_key.order},
                           bytes, size);
    }
    free((void *)list.items);
}

bool rp_load_tweens(SCM schemas) {
    rp_agenda *agenda = *rp_world_agenda(rp_world_to_read(), RP_TWEENS);
    if (rp_agenda_hash(agenda) != batches.agenda_hash ||
        !scm_is_eq(schemas, scm_variable_ref(batches.schemas))) {
        scm_dynwind_begin(0);
        scm_variable_set_x(batches.schemas, SCM_BOOL_F);
        dynwind_reset(batches.all, schemas);
        add_all(batches.all, agenda);
        batches.agenda_hash = rp_agenda_hash(agenda);
        scm_variable_set_x(batches.schemas, schemas);
        scm_dynwind_end();
    }
    return agenda;
}

rp_script rp_step_loaded_tweens(int64_t first, int64_t end) {
    return rp_step_tweens(batches.all, rp_world_to_write(), first, end);
}

/* Steps the one tween BYTES, of a component among SCHEMAS, and returns #f if it is over. */
static SCM step_tween(SCM bytes, SCM schemas) {
    const size_t size = scm_c_bytevector_length(bytes);
    rp_world *world = rp_world_to_write();
    scm_dynwind_begin(0);
    dynwind_reset(batches.one, schemas);
    rp_tween_batch_add(batches.one, (rp_script){0}, SCM_BYTEVECTOR_CONTENTS(bytes), size);
    scm_dynwind_end();
    return scm_from_bool(rp_step_tween(batches.one, world));
}

/* A list of the names of the curves, as symbols. */
static SCM curves(void) {
    SCM names = SCM_EOL;
    for (int i = RP_CURVE_COUNT; i > 0; i--)
        names = scm_cons(scm_from_utf8_symbol(rp_curve_names[i - 1]), names);
    return names;
}

void rp_init_tweens(void) {
    scm_c_define("%time-tolerance", scm_from_double(RP_TIME_TOLERANCE));
    scm_c_export("%time-tolerance", NULL);
    batches.all = rp_tween_batch_new();
    batches.one = rp_tween_batch_new();
    batches.schemas = scm_gc_protect_object(scm_make_variable(SCM_BOOL_F));
    rp_define_primitives((const rp_primitive[]){{"%make-tween", 7, make_tween},
                                                {"%step-tween!", 2, step_tween},
                                                {"%curves", 0, curves},
                                                {0}});
}
