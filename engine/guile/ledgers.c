/* Primitives for the world's ledgers, whose keys and values are plain data. Scheme gives
 * them meaning. */
#include "guile/datum.h"
#include "guile/init.h"
#include "guile/primitives.h"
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

static SCM get(SCM name, SCM key) {
    const rp_ledger *ledger = *ledger_of(rp_thread_world_to_read(), name);
    return rp_ledger_count(ledger)
               ? rp_from_atom(rp_ledger_get(ledger, rp_to_key_atom(key)))
               : SCM_BOOL_F;
}

static SCM is_empty(SCM name) {
    return scm_from_bool(!rp_ledger_count(*ledger_of(rp_thread_world_to_read(), name)));
}

static SCM has(SCM name, SCM key) {
    return scm_from_bool(
        rp_ledger_get(*ledger_of(rp_thread_world_to_read(), name), rp_to_key_atom(key)));
}

/* The entries, as an alist: those of KEY, or all if it is #f. */
static SCM entries(SCM name, SCM key) {
    const rp_ledger *ledger = *ledger_of(rp_thread_world_to_read(), name);
    size_t left = rp_ledger_count(ledger);
    const rp_atom *wanted = left ? rp_to_key_atom(key) : NULL;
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
    rp_ledger_put(ledger, (rp_entry){rp_to_key_atom(key), rp_to_atom(value)});
    return SCM_UNSPECIFIED;
}

static SCM append(SCM name, SCM key, SCM value) {
    rp_ledger **ledger = ledger_of(rp_thread_world_to_write(), name);
    rp_ledger_append(ledger, (rp_entry){rp_to_key_atom(key), rp_to_uninterned_atom(value)});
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
                                                {"%plain", 1, plain},
                                                {0}});
}
