#include "guile/events.h"

#include "guile/datum.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/runtime.h"
#include "guile/symbols.h"
#include "guile/values.h"
#include "guile/world.h"

#include <math.h>

static SCM cause_fluid; /* the repairs that have led to what is emitted now */

/* FIELDS is an alist of values, of which those that ORDER names are kept, in that order. */
static SCM event_content(SCM name, SCM duration, SCM fields, SCM order) {
    SCM specs = SCM_EOL;
    for (; scm_is_pair(order); order = SCM_CDR(order)) {
        SCM field = scm_sloppy_assq(SCM_CAR(order), fields);
        if (!scm_is_pair(field))
            continue;
        SCM value = SCM_CDR(field);
        if (!scm_is_number(value) && scm_is_true(rp_unsavable_part(value)))
            rp_raise_unsavable(name, SCM_CAR(field), value);
        specs = scm_acons(SCM_CAR(field), rp_value_to_spec(value), specs);
    }
    return scm_cons2(duration, scm_fluid_ref(cause_fluid), scm_reverse_x(specs, SCM_EOL));
}

static void append(rp_world *world, rp_entry event) {
    rp_ledger **events = rp_world_ledger(world, RP_EVENTS);
    if (!*events) /* a tick has about as many as the last */
        *events =
            rp_ledger_with_room(rp_ledger_count(*rp_world_ledger(world, RP_PAST_EVENTS)));
    rp_ledger_append(events, event);
}

static SCM emit(SCM name, SCM duration, SCM fields, SCM order) {
    SCM content = event_content(name, duration, fields, order);
    rp_world *world = rp_thread_world_to_write();
    append(world, (rp_entry){rp_to_key_atom(name), rp_to_uninterned_atom(content)});
    return SCM_UNSPECIFIED;
}

/* Native code writes the bytes of most events straight away. */

/* So many take memory before the watchdog is told of it. */
enum { EVENTS_UNWATCHED = 1024 };

typedef struct {
    rp_name name;
    size_t offset; /* of its value in the site's model */
} emitted_field;

typedef struct {
    SCM name, names;
    rp_atom *key; /* of its name, which is kept for good; or NULL until it is needed */
    SCM model;    /* a bytevector: the content of an event whose fields are all zero */
    emitted_field fields[];
} emit_site;

static void put_symbol(rp_datum_buffer *out, rp_name name) {
    rp_put_count(out, RP_TAG_SYMBOL, name.size);
    memcpy(rp_put_room(out, name.size), name.text, name.size);
}

/* Of an event that has no duration and no cause. */
static void put_start(rp_datum_buffer *out) {
    rp_put_tag(out, RP_TAG_PAIR);
    rp_put_fixnum(out, 0);
    rp_put_tag(out, RP_TAG_PAIR);
    rp_put_tag(out, RP_TAG_EMPTY);
}

static void put_field_name(rp_datum_buffer *out, rp_name name) {
    memset(rp_put_room(out, 2), RP_TAG_PAIR, 2);
    put_symbol(out, name);
}

/* NAMES is a list of fields, in the event's own order. */
static SCM make_emit_site(SCM name, SCM names) {
    const size_t count = scm_to_size_t(scm_length(names));
    emit_site *site =
        scm_gc_malloc(sizeof *site + count * sizeof(emitted_field), "emit site");
    site->name = name;
    site->names = names;
    rp_datum_buffer model = {0};
    put_start(&model);
    for (size_t i = 0; i < count; i++, names = SCM_CDR(names)) {
        site->fields[i].name = rp_name_of(SCM_CAR(names));
        put_field_name(&model, site->fields[i].name);
        site->fields[i].offset = model.size;
        rp_put_fixnum(&model, 0);
    }
    rp_put_tag(&model, RP_TAG_EMPTY);
    site->model = scm_c_make_bytevector(model.size);
    memcpy(SCM_BYTEVECTOR_CONTENTS(site->model), model.bytes, model.size);
    rp_datum_buffer_free(&model);
    return scm_from_pointer(site, NULL);
}

/* These two return an event's content, or NULL unless its VALUES are of their kind. */

static rp_atom *of_numbers(rp_atoms *atoms, const emit_site *site, long count,
                           const rp_any *values) {
    for (long i = 0; i < count; i++)
        if (rp_holds_flonum(values[i]) ? isnan(values[i].x) : !rp_is_fixnum(values[i].tag))
            return NULL;
    rp_atom *content = rp_atom_uninterned(atoms, SCM_BYTEVECTOR_CONTENTS(site->model),
                                          SCM_BYTEVECTOR_LENGTH(site->model));
    for (long i = 0; i < count; i++) {
        unsigned char *number = content->bytes + site->fields[i].offset;
        if (rp_holds_flonum(values[i])) {
            *number = RP_TAG_FLONUM;
            memcpy(number + 1, &values[i].x, sizeof(double));
        } else {
            memcpy(number + 1, &(int64_t){rp_fixnum_value(values[i].tag)}, sizeof(int64_t));
        }
    }
    return content;
}

static rp_atom *of_scalars(rp_atoms *atoms, const emit_site *site, long count,
                           const rp_any *values) {
    static rp_datum_buffer out;
    out.size = 0;
    put_start(&out);
    for (long i = 0; i < count; i++) {
        const rp_word tag = values[i].tag;
        put_field_name(&out, site->fields[i].name);
        if (rp_holds_flonum(values[i]))
            rp_put_flonum(&out, values[i].x);
        else if (rp_is_fixnum(tag))
            rp_put_fixnum(&out, rp_fixnum_value(tag));
        else if (tag == RP_FALSE || tag == RP_TRUE)
            rp_put_tag(&out, tag == RP_TRUE ? RP_TAG_TRUE : RP_TAG_FALSE);
        else if (rp_is_symbol(tag) && rp_is_scalar(rp_from_word(tag)))
            put_symbol(&out, rp_name_of(rp_from_word(tag)));
        else
            return NULL;
    }
    rp_put_tag(&out, RP_TAG_EMPTY);
    return rp_atom_uninterned(atoms, out.bytes, out.size);
}

void rp_emit_at(rp_world *world, SCM pointer, long count, const rp_any *values) {
    emit_site *site = SCM_POINTER_VALUE(pointer);
    rp_atom *content = NULL;
    if (rp_ledger_count(*rp_world_ledger(world, RP_EVENTS)) % EVENTS_UNWATCHED == 0)
        rp_world_to_write();
    if (scm_is_null(scm_fluid_ref(cause_fluid)) &&
        !(content = of_numbers(rp_world_atoms(world), site, count, values)))
        content = of_scalars(rp_world_atoms(world), site, count, values);
    if (content) {
        if (!site->key)
            site->key = rp_atom_retain(rp_to_key_atom(site->name));
        append(world, (rp_entry){site->key, content});
        return;
    }
    SCM fields = SCM_EOL;
    for (SCM names = site->names; scm_is_pair(names); names = SCM_CDR(names))
        fields = scm_acons(SCM_CAR(names), rp_from_any(*values++), fields);
    emit(site->name, SCM_INUM0, fields, site->names);
}

/* Returns the names of this tick's events, once each. */
static SCM event_names(void) {
    rp_ledger *events = *rp_world_ledger(rp_thread_world_to_read(), RP_EVENTS);
    const uint32_t *firsts = NULL;
    SCM names = SCM_EOL;
    for (size_t left = rp_ledger_firsts(events, &firsts); left > 0; left--)
        names = scm_cons(rp_from_atom(rp_ledger_entry(events, firsts[left - 1] - 1).key),
                         names);
    return names;
}

/* Whether the running code might see an event NAME: the last tick had one, or some are
 * kept. */
static SCM may_have_events(SCM name) {
    rp_world *world = rp_thread_world_to_read();
    rp_ledger *past = *rp_world_ledger(world, RP_PAST_EVENTS);
    return scm_from_bool(
        (past && rp_ledger_first_with(past, rp_atom_hash(rp_to_key_atom(name)))) ||
        *rp_world_agenda(world, RP_KEPT_EVENTS) ||
        *rp_world_agenda(world, RP_FROZEN_EVENTS));
}

void rp_init_events(void) {
    cause_fluid = scm_gc_protect_object(scm_make_fluid_with_default(SCM_EOL));
    scm_c_define("%cause", cause_fluid);
    scm_c_export("%cause", NULL);
    rp_define_primitives((const rp_primitive[]){{"%event-content", 4, event_content},
                                                {"%emit!", 4, emit},
                                                {"%make-emit-site", 2, make_emit_site},
                                                {"%event-names", 0, event_names},
                                                {"%may-have-events?", 1, may_have_events},
                                                {0}});
}
