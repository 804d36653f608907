/* Queries from Scheme. queries.c has the primitives that list and count the entities that
 * match, find the nearest, or call a procedure on each. However that call is left, the
 * query is closed, and no continuation can enter it again. */
#ifndef RP_GUILE_QUERIES_H
#define RP_GUILE_QUERIES_H

#include "world/store.h"

#include <libguile.h>

/* WITH and WITHOUT are lists of schemas. Resources among them are ignored. */
void rp_to_query(SCM with, SCM without, rp_query *query);

#endif
