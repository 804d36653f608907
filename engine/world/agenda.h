/* Agendas: large sorted collections, in which each item has a tick when it is due.
 *
 * An agenda is a persistent treap: copies share nodes, and a change copies only the path to
 * its item, in logarithmic time. Its shape follows from its contents, so the order of
 * changes does not affect its hash. NULL is the empty agenda. */
#ifndef RP_AGENDA_H
#define RP_AGENDA_H

#include "world/atom.h"

#include <stdbool.h>

/* The agendas that each world has. Scheme decides what is in them, and knows them by the
 * names in guile/agendas.c. */
typedef enum {
    RP_KEPT_EVENTS, /* events that are kept for systems that have yet to see them */
    RP_SCRIPTS,
    RP_TWEENS,
    RP_FROZEN_EVENTS, /* events that are kept for when game time goes on */
    RP_CLOCK_HISTORY, /* which belongs to clock.h */
    RP_AGENDA_COUNT
} rp_agenda_name;

typedef struct rp_agenda rp_agenda;

/* Items are sorted by these, in turn. */
typedef struct {
    uint64_t owner;
    int64_t group;
    int64_t key;
    int64_t order;
} rp_sort_key;

typedef struct {
    rp_sort_key sort_key;
    rp_atom *value;
    uint64_t due; /* a tick */
    bool alarm;   /* whether it is then to be acted on, rather than forgotten */
} rp_agenda_item;

typedef void rp_agenda_visitor(const rp_agenda_item *item, void *context);

rp_agenda *rp_agenda_retain(rp_agenda *agenda);
void rp_agenda_release(rp_agenda *agenda);

/* These visit from the last to the first: the items from FIRST to LAST; and those that are
 * due by TICK. */
void rp_agenda_visit(const rp_agenda *agenda, rp_sort_key first, rp_sort_key last,
                     rp_agenda_visitor *visit, void *context);
void rp_agenda_visit_due(const rp_agenda *agenda, uint64_t tick, rp_agenda_visitor *visit,
                         void *context);

/* The first item whose owner is OWNER or greater, or NULL. */
const rp_agenda_item *rp_agenda_from(const rp_agenda *agenda, uint64_t owner);

/* These copy what *AGENDA shares before they change it. An item replaces one with the same
 * sort key. Expiring removes what is due by TICK, except for alarms. */
void rp_agenda_put(rp_agenda **agenda, rp_agenda_item item);
void rp_agenda_remove(rp_agenda **agenda, rp_sort_key sort_key);
void rp_agenda_expire(rp_agenda **agenda, uint64_t tick);

uint64_t rp_agenda_hash(rp_agenda *agenda);

/* The memory that AGENDA does not share with OTHER. */
size_t rp_agenda_bytes(const rp_agenda *agenda, const rp_agenda *other);

#endif
