/* Primitives for the world's ledgers, whose keys and values are plain data. Scheme gives
 * them meaning. */
#include "guile/datum.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/values.h"
#include "guile/world.h"

static const char *const names[RP_LEDGER_COUNT] = {
    [RP_QUEUED_INPUT] = "%queued-input",
    [RP_KEYS_DOWN] = "%keys-down",
    [RP_KEYS_PRESSED] = "%keys-pressed",
    [RP_SWITCHES] = "%switches",
    [RP_EVENTS] = "%events",
    [RP_PAST_EVENTS] = "%past-events",
    [RP_ASKED_REPAIRS] = "%asked-repairs",
    [RP_WAITING_REPAIRS] = "%waiting-repairs",
    [RP_MOUSE] = "%mouse",
    [RP_LEVEL] = "%level",
    [RP_NAMES] = "%names",
    [RP_OVERLAPS] = "%overlaps",
    [RP_KEYS_RELEASED] = "%keys-released",
    [RP_PASSING_INPUT] = "%passing-input",
    [RP_PADS] = "%pads",
    [RP_INPUT_SETTINGS] = "%input-settings",
    [RP_CHANNELS] = "%channels",
    [RP_SOUND_SETTINGS] = "%sound-settings",
    [RP_KEPT_TICKS] = "%kept-ticks",
    [RP_TIME] = "%time",
    [RP_MODES] = "%modes",
    [RP_VIOLATIONS] = "%violations",
    [RP_NOTES] = "%notes",
    [RP_ANSWERS] = "%answers",
    [RP_PARTICLES] = "%particles",
    [RP_SYSTEMS_RUN] = "%systems-run",
    [RP_STACK_MAPS] = "%stack-maps",
};

/* The ledgers that a rule thread's worlds keep up. The others would seem, wrongly, to be
 * empty there. */
static const bool of_rules[RP_LEDGER_COUNT] = {
    [RP_SWITCHES] = true,      [RP_EVENTS] = true,     [RP_PAST_EVENTS] = true,
    [RP_ASKED_REPAIRS] = true, [RP_VIOLATIONS] = true, [RP_NOTES] = true};

static rp_ledger **ledger_of(rp_world *world, SCM name) {
    const unsigned number = rp_to_index(name, RP_LEDGER_COUNT);
    if (!of_rules[number])
        rp_world_to_read(); /* which raises on a rule thread */
    return rp_world_ledger(world, number);
}

/* Most keys are a few symbols, whose atoms the game's thread keeps at hand. */
static rp_atom *to_key(SCM key) {
    static struct {
        SCM key;
        rp_atom *atom;
    } known[256];
    if (!(scm_is_symbol(key) || SCM_HAS_TYP7(key, scm_tc7_keyword)) || !rp_is_game_thread())
        return rp_to_atom(key);
    const size_t slot = SCM_UNPACK(key) / 32 % (sizeof known / sizeof *known);
    if (!scm_is_eq(known[slot].key, key)) {
        rp_atom *atom = rp_atom_retain(rp_to_atom(key));
        rp_atom_release(known[slot].atom);
        known[slot].atom = atom;
        known[slot].key = key;
    }
    return known[slot].atom;
}

static SCM get(SCM name, SCM key) {
    const rp_ledger *ledger = *ledger_of(rp_thread_world_to_read(), name);
    return rp_ledger_count(ledger) ? rp_from_atom(rp_ledger_get(ledger, to_key(key)))
                                   : SCM_BOOL_F;
}

static SCM is_empty(SCM name) {
    return scm_from_bool(!rp_ledger_count(*ledger_of(rp_thread_world_to_read(), name)));
}

static SCM has(SCM name, SCM key) {
    return scm_from_bool(
        rp_ledger_get(*ledger_of(rp_thread_world_to_read(), name), to_key(key)));
}

/* The entries, as an alist: those of KEY, or all if it is #f. */
static SCM entries(SCM name, SCM key) {
    const rp_ledger *ledger = *ledger_of(rp_thread_world_to_read(), name);
    size_t left = rp_ledger_count(ledger);
    const rp_atom *wanted = left ? to_key(key) : NULL;
    SCM alist = SCM_EOL;
    while (left > 0) {
        const rp_entry entry = rp_ledger_entry(ledger, --left);
        if (!wanted || entry.key == wanted)
            alist = scm_acons(wanted ? key : rp_from_atom(entry.key),
                              rp_from_atom(entry.value), alist);
    }
    return alist;
}

static SCM put(SCM name, SCM key, SCM value) {
    rp_ledger **ledger = ledger_of(rp_thread_world_to_write(), name);
    rp_ledger_put(ledger, (rp_entry){to_key(key), rp_to_atom(value)});
    return SCM_UNSPECIFIED;
}

static SCM append(SCM name, SCM key, SCM value) {
    rp_ledger **ledger = ledger_of(rp_thread_world_to_write(), name);
    rp_ledger_append(ledger, (rp_entry){to_key(key), rp_to_uninterned_atom(value)});
    return SCM_UNSPECIFIED;
}

static void clear(rp_ledger **ledger) {
    rp_ledger_release(*ledger);
    *ledger = NULL;
}

/* Keeps the newest COUNT entries. */
static SCM trim(SCM name, SCM count) {
    rp_ledger **ledger = ledger_of(rp_thread_world_to_write(), name);
    const size_t kept = scm_to_size_t(count);
    if (kept == 0)
        clear(ledger);
    while (rp_ledger_count(*ledger) > kept)
        rp_ledger_remove(ledger, 0);
    return SCM_UNSPECIFIED;
}

static SCM move(SCM from_name, SCM to_name) {
    rp_ledger **from = ledger_of(rp_thread_world_to_write(), from_name);
    rp_ledger **to = ledger_of(rp_thread_world_to_write(), to_name);
    rp_ledger *moved = *from;
    *from = NULL;
    clear(to);
    *to = moved;
    return SCM_UNSPECIFIED;
}

/* A small integer that depends on all the entries. */
static SCM stamp(SCM name) {
    return SCM_I_MAKINUM(rp_ledger_hash(*ledger_of(rp_thread_world_to_read(), name)) >> 8);
}

/* The same for all the ledgers in LIST. */
static SCM joint_stamp(SCM list) {
    uint64_t sum = 0;
    for (; scm_is_pair(list); list = SCM_CDR(list))
        sum = sum * 31 + SCM_I_INUM(stamp(SCM_CAR(list)));
    return SCM_I_MAKINUM(sum & UINT64_MAX >> 8);
}

/* Empties each of the ledgers in LIST. */
static SCM clear_all(SCM list) {
    rp_world *world = rp_thread_world_to_write();
    for (; scm_is_pair(list); list = SCM_CDR(list))
        clear(ledger_of(world, SCM_CAR(list)));
    return SCM_UNSPECIFIED;
}

/* Events. The world has each under its name, as (DURATION CAUSE . FIELDS). */

/* FIELDS is an alist of values, of which those that ORDER names are kept, in that order. */
static SCM event_content(SCM name, SCM duration, SCM cause, SCM fields, SCM order) {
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
    return scm_cons2(duration, cause, scm_reverse_x(specs, SCM_EOL));
}

static SCM emit(SCM name, SCM duration, SCM cause, SCM fields, SCM order) {
    return append(SCM_I_MAKINUM(RP_EVENTS), name,
                  event_content(name, duration, cause, fields, order));
}

/* Whether the running code might see an event NAME: the last tick had one, or some are
 * kept. */
static SCM may_have_events(SCM name) {
    rp_world *world = rp_thread_world_to_read();
    const rp_ledger *past = *rp_world_ledger(world, RP_PAST_EVENTS);
    const rp_atom *wanted = past ? to_key(name) : NULL;
    for (size_t i = 0; i < rp_ledger_count(past); i++)
        if (rp_ledger_entry(past, i).key == wanted)
            return SCM_BOOL_T;
    return scm_from_bool(*rp_world_agenda(world, RP_KEPT_EVENTS) ||
                         *rp_world_agenda(world, RP_FROZEN_EVENTS));
}

/* A copy of DATUM as a ledger would give it back. */
static SCM plain(SCM datum) { return rp_from_atom(rp_to_atom(datum)); }

void rp_init_ledgers(void) {
    for (int i = 0; i < RP_LEDGER_COUNT; i++)
        rp_define_constant(names[i], i);
    rp_define_primitives((const rp_primitive[]){{"%ledger-ref", 2, get},
                                                {"%ledger-empty?", 1, is_empty},
                                                {"%ledger-has?", 2, has},
                                                {"%ledger-entries", 2, entries},
                                                {"%ledger-put!", 3, put},
                                                {"%ledger-append!", 3, append},
                                                {"%ledger-trim!", 2, trim},
                                                {"%ledger-move!", 2, move},
                                                {"%ledger-stamp", 1, stamp},
                                                {"%ledgers-stamp", 1, joint_stamp},
                                                {"%clear-ledgers!", 1, clear_all},
                                                {"%event-content", 5, event_content},
                                                {"%emit!", 5, emit},
                                                {"%may-have-events?", 1, may_have_events},
                                                {"%plain", 1, plain},
                                                {0}});
}
