/* Primitives for the rules' memories, of which WHICH is true for that of real time.
 *
 * Only the engine writes in them, and it does so while rules run, when the world is
 * otherwise read-only. So these do not ask for the world to write. */
#include "guile/agendas.h"
#include "guile/datum.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/world.h"

static rp_rule_memory **memory_of(SCM which) {
    return rp_world_rule_memory(rp_thread_world_to_read(), scm_is_true(which));
}

static rp_log_name to_name(SCM owner, SCM group) {
    return (rp_log_name){scm_to_uint64(owner), scm_to_int64(group), false};
}

/* Groups that have one value for each key. */

static SCM get(SCM which, SCM owner, SCM group, SCM key) {
    const rp_keyed_log *log = rp_rule_memory_log(*memory_of(which), to_name(owner, group));
    const rp_log_place at = rp_keyed_log_next(log, scm_to_int64(key), 0);
    return at ? rp_from_atom(rp_keyed_log_item(log, at)->value) : SCM_BOOL_F;
}

/* A VALUE of #f removes KEY. DUE is #f for never. */
static SCM set(SCM which, SCM owner, SCM group, SCM key, SCM value, SCM due) {
    const rp_log_item item = {.key = scm_to_int64(key),
                              .value = rp_to_uninterned_atom(value),
                              .due = scm_is_true(due) ? scm_to_uint64(due) : RP_NEVER};
    rp_keyed_log **log = rp_rule_memory_open(memory_of(which), to_name(owner, group));
    const rp_log_place at = rp_keyed_log_next(*log, item.key, 0);
    if (at)
        rp_keyed_log_remove(log, at);
    if (item.value)
        rp_keyed_log_add(log, &item);
    return SCM_UNSPECIFIED;
}

/* Owners. */

typedef struct {
    uint64_t tick; /* by which an alarm must be due, or RP_NEVER for any item */
    SCM owners;
} owner_list;

static void add_owner(rp_log_name name, const rp_keyed_log *log, void *context) {
    owner_list *list = context;
    if ((name.alarms || list->tick == RP_NEVER) &&
        rp_keyed_log_next_due(log, list->tick, 0) &&
        !(scm_is_pair(list->owners) && scm_to_uint64(SCM_CAR(list->owners)) == name.owner))
        list->owners = scm_cons(scm_from_uint64(name.owner), list->owners);
}

static SCM owners(SCM which) {
    owner_list list = {RP_NEVER, SCM_EOL};
    rp_rule_memory_visit(*memory_of(which), add_owner, &list);
    return list.owners;
}

static SCM forget(SCM which, SCM owner) {
    rp_rule_memory_forget(memory_of(which), scm_to_uint64(owner));
    return SCM_UNSPECIFIED;
}

/* Has both memories forget what has expired, and returns the owners of the alarms that are
 * due. */
static SCM expire(void) {
    rp_world *world = rp_thread_world_to_read();
    const uint64_t tick = rp_world_tick(world);
    owner_list list = {.owners = SCM_EOL};
    for (int real_time = false; real_time <= true; real_time++) {
        rp_rule_memory **memory = rp_world_rule_memory(world, real_time);
        if (!*memory)
            continue;
        const rp_clock clock = real_time ? RP_UNSCALED_CLOCK : *rp_world_clock(world);
        const double now = rp_clock_time(clock, tick);
        list.tick = (uint64_t)now;
        rp_rule_memory_expire(memory, list.tick,
                              now > clock.scale ? (uint64_t)(now - clock.scale) : 0);
        rp_rule_memory_visit(*memory, add_owner, &list);
    }
    return list.owners;
}

static void note_latest(rp_log_name name, const rp_keyed_log *log, void *context) {
    uint64_t *owner_and_latest = context;
    if (name.owner != owner_and_latest[0] || name.group == RP_CONSUMED)
        return;
    const uint64_t due = rp_keyed_log_latest(log);
    if (due > owner_and_latest[1])
        owner_and_latest[1] = due;
}

/* Returns the last tick at which any of OWNER's events or matches is due, or 0. */
static SCM latest(SCM which, SCM owner) {
    uint64_t owner_and_latest[] = {scm_to_uint64(owner), 0};
    rp_rule_memory_visit(*memory_of(which), note_latest, owner_and_latest);
    return scm_from_uint64(owner_and_latest[1]);
}

/* As data. */

static SCM items(SCM which) {
    rp_agenda *agenda =
        rp_rule_memory_to_agenda(*memory_of(which), rp_store_atoms(rp_thread_store()));
    SCM list = rp_from_agenda(agenda);
    rp_agenda_release(agenda);
    return list;
}

static SCM add(SCM which, SCM owner, SCM group, SCM key, SCM order, SCM value, SCM due,
               SCM alarm) {
    rp_rule_memory_add(memory_of(which),
                       rp_to_agenda_item(owner, group, key, order, value, due, alarm));
    return SCM_UNSPECIFIED;
}

void rp_init_rule_memory(void) {
    rp_define_constant("%streaks", RP_STREAKS);
    rp_define_constant("%consumed", RP_CONSUMED);
    rp_define_primitives((const rp_primitive[]){{"%memory-ref", 4, get},
                                                {"%memory-set!", 6, set},
                                                {"%memory-owners", 1, owners},
                                                {"%memory-forget!", 2, forget},
                                                {"%memory-expire!", 0, expire},
                                                {"%memory-latest", 2, latest},
                                                {"%memory-items", 1, items},
                                                {"%memory-add!", 8, add},
                                                {0}});
}
