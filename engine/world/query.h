/* Queries: listing and counting the entities that have some components and lack others. See
 * iterator.h for a query that hands out whole columns.
 *
 * A loop over a query's entities goes between rp_query_open() and rp_query_close(). Such
 * loops nest, and anything may change inside one. */
#ifndef RP_QUERY_H
#define RP_QUERY_H

#include "world/world.h"

/* Between these two no row moves, and the fields that an entity loses can still be reached
 * with RP_INCLUDING_REMOVED. Closing the outermost query carries out the moves and removals
 * that were deferred. */
void rp_query_open(rp_world *world);
void rp_query_close(rp_world *world);
bool rp_query_is_open(const rp_world *world);

/* Whether no row is waiting to be moved or removed. */
bool rp_query_is_flushed(const rp_world *world);

/* Whether a change that is still deferred is to one of QUERY's components. */
bool rp_query_is_affected(const rp_world *world, const rp_query *query);

bool rp_query_matches(const rp_world *world, const rp_query *query, rp_entity entity);

/* Whether any entity in the table of ARCHETYPE, which has rows, might match. */
bool rp_query_may_match(const rp_world *world, const rp_query *query, uint32_t archetype);

/* The entities that match now, by archetype and then by row; those that match only by a
 * change that is still deferred come last. Release the array with free(). */
rp_entity *rp_query_list(const rp_world *world, const rp_query *query, size_t *count);

/* How many entities rp_query_list() would give. It visits only those with a deferred
 * change. */
size_t rp_query_count(const rp_world *world, const rp_query *query);

/* Fills SLICE with COUNT of them, from the one at START; there must be that many.
 * Outside queries, it visits no other entity. */
void rp_query_slice(const rp_world *world, const rp_query *query, size_t start,
                    size_t count, rp_entity *slice);

#endif
