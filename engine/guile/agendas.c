/* Primitives for the world's agendas, whose values are plain data. Scheme gives them
 * meaning. Only the engine writes in them, so these do not ask for the world to write. */
#include "guile/agendas.h"

#include "guile/datum.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/world.h"

static rp_agenda **agenda_of(SCM name) {
    return rp_world_agenda(rp_thread_world_to_read(), rp_to_index(name, RP_AGENDA_COUNT));
}

static int64_t to_int64(SCM number) {
    return SCM_I_INUMP(number) ? SCM_I_INUM(number) : scm_to_int64(number);
}

static rp_sort_key to_sort_key(SCM owner, SCM group, SCM key, SCM order) {
    return (rp_sort_key){to_int64(owner), to_int64(group), to_int64(key), to_int64(order)};
}

rp_agenda_item rp_to_agenda_item(SCM owner, SCM group, SCM key, SCM order, SCM value,
                                 SCM due, SCM alarm) {
    return (rp_agenda_item){
        to_sort_key(owner, group, key, order), rp_to_uninterned_atom(value),
        scm_is_true(due) ? (uint64_t)to_int64(due) : UINT64_MAX, scm_is_true(alarm)};
}

static SCM put(SCM name, SCM owner, SCM group, SCM key, SCM order, SCM value, SCM due,
               SCM alarm) {
    rp_agenda_put(agenda_of(name),
                  rp_to_agenda_item(owner, group, key, order, value, due, alarm));
    return SCM_UNSPECIFIED;
}

static SCM remove_item(SCM name, SCM owner, SCM group, SCM key, SCM order) {
    rp_agenda_remove(agenda_of(name), to_sort_key(owner, group, key, order));
    return SCM_UNSPECIFIED;
}

static void add_value(const rp_agenda_item *item, void *alist) {
    *(SCM *)alist = scm_acons(scm_from_int64(item->sort_key.order),
                              rp_from_atom(item->value), *(SCM *)alist);
}

/* Returns an alist from orders, FIRST to LAST, to values. */
static SCM range(SCM name, SCM owner, SCM group, SCM key, SCM first, SCM last) {
    SCM alist = SCM_EOL;
    rp_agenda_visit(*agenda_of(name), to_sort_key(owner, group, key, first),
                    to_sort_key(owner, group, key, last), add_value, &alist);
    return alist;
}

static void add_key(const rp_agenda_item *item, void *alist) {
    *(SCM *)alist = scm_acons(scm_from_int64(item->sort_key.key),
                              scm_from_int64(item->sort_key.order), *(SCM *)alist);
}

/* Returns an alist from the keys to the orders of OWNER's items in the groups FIRST to
 * LAST. */
static SCM keys(SCM name, SCM owner, SCM first, SCM last) {
    SCM alist = SCM_EOL;
    rp_agenda_visit(*agenda_of(name),
                    (rp_sort_key){to_int64(owner), to_int64(first), INT64_MIN, INT64_MIN},
                    (rp_sort_key){to_int64(owner), to_int64(last), INT64_MAX, INT64_MAX},
                    add_key, &alist);
    return alist;
}

static SCM is_empty(SCM name) { return scm_from_bool(!*agenda_of(name)); }

static SCM expire(SCM name, SCM tick) {
    rp_agenda_expire(agenda_of(name), scm_to_uint64(tick));
    return SCM_UNSPECIFIED;
}

static SCM owners(SCM name) {
    const rp_agenda *agenda = *agenda_of(name);
    SCM list = SCM_EOL;
    for (const rp_agenda_item *item = rp_agenda_from(agenda, 0);
         item && item->sort_key.owner < UINT64_MAX;
         item = rp_agenda_from(agenda, item->sort_key.owner + 1))
        list = scm_cons(scm_from_uint64(item->sort_key.owner), list);
    return list;
}

static SCM forget(SCM name, SCM owner) {
    rp_agenda **agenda = agenda_of(name);
    const uint64_t unwanted = scm_to_uint64(owner);
    for (const rp_agenda_item *item;
         (item = rp_agenda_from(*agenda, unwanted)) && item->sort_key.owner == unwanted;)
        rp_agenda_remove(agenda, item->sort_key);
    return SCM_UNSPECIFIED;
}

static void add_item(const rp_agenda_item *item, void *list) {
    *(SCM *)list = scm_cons(
        scm_list_n(scm_from_uint64(item->sort_key.owner),
                   scm_from_int64(item->sort_key.group), scm_from_int64(item->sort_key.key),
                   scm_from_int64(item->sort_key.order), rp_from_atom(item->value),
                   item->due == UINT64_MAX ? SCM_BOOL_F : scm_from_uint64(item->due),
                   scm_from_bool(item->alarm), SCM_UNDEFINED),
        *(SCM *)list);
}

SCM rp_from_agenda(const rp_agenda *agenda) {
    SCM list = SCM_EOL;
    rp_agenda_visit_due(agenda, UINT64_MAX, add_item, &list);
    return list;
}

static SCM items(SCM name) { return rp_from_agenda(*agenda_of(name)); }

/* Returns a fixnum that is the same for equal data in any process; or #f if DATUM is not
 * plain. */
static SCM datum_hash(SCM datum) {
    uint64_t hash;
    return rp_try_hash(datum, &hash) ? scm_from_uint64(hash >> 4) : SCM_BOOL_F;
}

void rp_init_agendas(void) {
    rp_define_constant("%kept-events", RP_KEPT_EVENTS);
    rp_define_constant("%scripts", RP_SCRIPTS);
    rp_define_constant("%tweens", RP_TWEENS);
    rp_define_constant("%frozen-events", RP_FROZEN_EVENTS);
    rp_define_constant("%clock-history", RP_CLOCK_HISTORY);
    rp_define_primitives((const rp_primitive[]){{"%agenda-put!", 8, put},
                                                {"%agenda-remove!", 5, remove_item},
                                                {"%agenda-range", 6, range},
                                                {"%agenda-keys", 4, keys},
                                                {"%agenda-empty?", 1, is_empty},
                                                {"%agenda-expire!", 2, expire},
                                                {"%agenda-owners", 1, owners},
                                                {"%agenda-forget!", 2, forget},
                                                {"%agenda-items", 1, items},
                                                {"%datum-hash", 1, datum_hash},
                                                {0}});
}
