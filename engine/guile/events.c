#include "guile/events.h"

#include "guile/datum.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/runtime.h"
#include "guile/symbols.h"
#include "guile/values.h"
#include "guile/world.h"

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

static SCM emit(SCM name, SCM duration, SCM fields, SCM order) {
    SCM content = event_content(name, duration, fields, order);
    rp_ledger **events = rp_world_ledger(rp_thread_world_to_write(), RP_EVENTS);
    rp_ledger_append(events,
                     (rp_entry){rp_to_key_atom(name), rp_to_uninterned_atom(content)});
    return SCM_UNSPECIFIED;
}

/* Native code writes the bytes of most events straight away. */

typedef struct {
    SCM name, fields;
    rp_name field_names[];
} emit_site;

/* FIELDS is a list of names, in the event's own order. */
static SCM make_emit_site(SCM name, SCM fields) {
    const size_t count = scm_to_size_t(scm_length(fields));
    emit_site *site = scm_gc_malloc(sizeof *site + count * sizeof(rp_name), "emit site");
    *site = (emit_site){name, fields};
    for (size_t i = 0; i < count; i++, fields = SCM_CDR(fields))
        site->field_names[i] = rp_name_of(SCM_CAR(fields));
    return scm_from_pointer(site, NULL);
}

static void put_symbol(rp_datum_buffer *out, rp_name name) {
    rp_put_count(out, RP_TAG_SYMBOL, name.size);
    memcpy(rp_put_room(out, name.size), name.text, name.size);
}

static bool put_scalar(rp_datum_buffer *out, rp_any value) {
    if (rp_holds_flonum(value))
        rp_put_flonum(out, value.x);
    else if (rp_is_fixnum(value.tag))
        rp_put_fixnum(out, rp_fixnum_value(value.tag));
    else if (value.tag == RP_FALSE || value.tag == RP_TRUE)
        rp_put_tag(out, value.tag == RP_TRUE ? RP_TAG_TRUE : RP_TAG_FALSE);
    else if (rp_is_symbol(value.tag) && rp_is_scalar(rp_from_word(value.tag)))
        put_symbol(out, rp_name_of(rp_from_word(value.tag)));
    else
        return false;
    return true;
}

static bool put_content(rp_datum_buffer *out, const emit_site *site, long count,
                        const rp_any *values) {
    static const unsigned char start[] = {RP_TAG_PAIR, RP_TAG_FIXNUM,
                                          [1 + RP_NUMBER_SIZE] = RP_TAG_PAIR, RP_TAG_EMPTY};
    out->size = 0;
    memcpy(rp_put_room(out, sizeof start), start, sizeof start);
    for (long i = 0; i < count; i++) {
        memset(rp_put_room(out, 2), RP_TAG_PAIR, 2);
        put_symbol(out, site->field_names[i]);
        if (!put_scalar(out, values[i]))
            return false;
    }
    rp_put_tag(out, RP_TAG_EMPTY);
    return true;
}

void rp_emit_at(SCM pointer, long count, const rp_any *values) {
    static rp_datum_buffer buffer;
    const emit_site *site = SCM_POINTER_VALUE(pointer);
    rp_world *world = rp_world_to_write();
    if (scm_is_null(scm_fluid_ref(cause_fluid)) &&
        put_content(&buffer, site, count, values)) {
        rp_ledger_append(rp_world_ledger(world, RP_EVENTS),
                         (rp_entry){rp_to_key_atom(site->name),
                                    rp_atom_uninterned(rp_world_atoms(world), buffer.bytes,
                                                       buffer.size)});
        return;
    }
    SCM fields = SCM_EOL;
    for (SCM names = site->fields; scm_is_pair(names); names = SCM_CDR(names))
        fields = scm_acons(SCM_CAR(names), rp_from_any(*values++), fields);
    emit(site->name, SCM_INUM0, fields, site->fields);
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
