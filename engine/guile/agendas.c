/* The world's agendas, with data for topics and values. Scheme gives them meaning. */
#include "guile/bindings.h"

static rp_agenda **agenda_of(rp_world *world, SCM name) {
    return rp_world_agenda(world, scm_to_unsigned_integer(name, 0, RP_AGENDA_COUNT - 1));
}

static rp_heading to_heading(SCM owner, SCM topic, SCM order) {
    return (rp_heading){scm_to_uint64(owner), rp_to_atom(topic), scm_to_int64(order)};
}

/* DUE is #f for never. */
static SCM put(SCM name, SCM owner, SCM topic, SCM order, SCM value, SCM due, SCM alarm) {
    rp_agenda **agenda = agenda_of(rp_books_to_write(), name);
    rp_agenda_put(agenda, (rp_item){to_heading(owner, topic, order), rp_to_atom(value),
                                    scm_is_true(due) ? scm_to_uint64(due) : UINT64_MAX,
                                    scm_is_true(alarm)});
    return SCM_UNSPECIFIED;
}

static SCM remove_item(SCM name, SCM owner, SCM topic, SCM order) {
    rp_agenda **agenda = agenda_of(rp_books_to_write(), name);
    rp_agenda_remove(agenda, to_heading(owner, topic, order));
    return SCM_UNSPECIFIED;
}

static void add_value(const rp_item *item, void *alist) {
    *(SCM *)alist = scm_acons(scm_from_int64(item->heading.order),
                              rp_from_atom(item->value), *(SCM *)alist);
}

/* Returns an alist from orders, FIRST to LAST, to values. */
static SCM range(SCM name, SCM owner, SCM topic, SCM first, SCM last) {
    const rp_agenda *agenda = *agenda_of(rp_books_to_read(), name);
    SCM alist = SCM_EOL;
    if (agenda)
        rp_agenda_visit(agenda, to_heading(owner, topic, first), scm_to_int64(last),
                        add_value, &alist);
    return alist;
}

static void add_alarm(const rp_item *item, void *alist) {
    *(SCM *)alist = scm_acons(scm_from_uint64(item->heading.owner),
                              scm_from_int64(item->heading.order), *(SCM *)alist);
}

/* Forgets what has expired, and returns an alist of the owners and orders of the alarms
 * that are due. Those stay until they are removed. */
static SCM ring(SCM name) {
    rp_world *world = rp_books_to_write();
    rp_agenda **agenda = agenda_of(world, name);
    SCM alist = SCM_EOL;
    rp_agenda_expire(agenda, rp_world_tick(world));
    rp_agenda_visit_due(*agenda, rp_world_tick(world), add_alarm, &alist);
    return alist;
}

static SCM owners(SCM name) {
    const rp_agenda *agenda = *agenda_of(rp_books_to_read(), name);
    SCM list = SCM_EOL;
    for (const rp_item *item = rp_agenda_from(agenda, 0);
         item && item->heading.owner < UINT64_MAX;
         item = rp_agenda_from(agenda, item->heading.owner + 1))
        list = scm_cons(scm_from_uint64(item->heading.owner), list);
    return list;
}

static SCM forget(SCM name, SCM owner) {
    rp_agenda **agenda = agenda_of(rp_books_to_write(), name);
    const uint64_t unwanted = scm_to_uint64(owner);
    for (const rp_item *item;
         (item = rp_agenda_from(*agenda, unwanted)) && item->heading.owner == unwanted;)
        rp_agenda_remove(agenda, item->heading);
    return SCM_UNSPECIFIED;
}

static void add_item(const rp_item *item, void *list) {
    *(SCM *)list = scm_cons(
        scm_list_n(scm_from_uint64(item->heading.owner), rp_from_atom(item->heading.topic),
                   scm_from_int64(item->heading.order), rp_from_atom(item->value),
                   item->due == UINT64_MAX ? SCM_BOOL_F : scm_from_uint64(item->due),
                   scm_from_bool(item->alarm), SCM_UNDEFINED),
        *(SCM *)list);
}

/* Returns every item, as the arguments that would put it. */
static SCM items(SCM name) {
    SCM list = SCM_EOL;
    rp_agenda_visit_due(*agenda_of(rp_books_to_read(), name), UINT64_MAX, add_item, &list);
    return list;
}

/* Returns a fixnum that is the same for equal data in any process; or #f if DATUM is not
 * plain. */
static SCM datum_hash(SCM datum) {
    rp_atom *atom;
    return rp_try_atom(datum, &atom) ? scm_from_uint64(rp_atom_hash(atom) >> 4)
                                     : SCM_BOOL_F;
}

void rp_init_agendas(void) {
    rp_define_constant("%rule-memory", RP_RULE_MEMORY);
    rp_define_constant("%trail", RP_TRAIL);
    rp_define_primitives((const rp_primitive[]){{"%agenda-put!", 7, put},
                                                {"%agenda-remove!", 4, remove_item},
                                                {"%agenda-range", 5, range},
                                                {"%agenda-ring!", 1, ring},
                                                {"%agenda-owners", 1, owners},
                                                {"%agenda-forget!", 2, forget},
                                                {"%agenda-items", 1, items},
                                                {"%datum-hash", 1, datum_hash},
                                                {0}});
}
