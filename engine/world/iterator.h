/* Iterators: queries that hand out whole columns, for compiled systems and other fast
 * loops.
 *
 * Open one, call rp_iterator_next() until it returns zero, and close it. Each step is a
 * span: the rows of one chunk of one table, in the order of rp_query_list(). A span's
 * columns can be viewed, written, or replaced by staged output.
 *
 * An iterator is an open query. Inside another query it does not see changes of components
 * that are still deferred. */
#ifndef RP_ITERATOR_H
#define RP_ITERATOR_H

#include "world/world.h"

enum { RP_MAX_ITERATED_FIELDS = 64 };

typedef struct rp_iterator rp_iterator;

/* Bit i stands for access i. */
typedef uint64_t rp_field_set;

typedef struct {
    rp_field_id field;
    bool written;
    bool previous; /* for its caller: it is read as it was before the tick */
} rp_access;

/* ACCESSES that write are distinct, and none writes an owning field. */
rp_iterator *rp_iterator_open(rp_world *world, const rp_query *query,
                              const rp_access *accesses, uint32_t count);
void rp_iterator_close(rp_iterator *iterator);

/* Moves to the next span and returns its number of rows: zero after the last. Rows added
 * since the iterator opened are in no span. */
uint32_t rp_iterator_next(rp_iterator *iterator);

/* The span's table, until the world next changes; its archetype; and its first row there.
 */
const rp_table *rp_iterator_table(const rp_iterator *iterator);
uint32_t rp_iterator_archetype(const rp_iterator *iterator);
uint32_t rp_iterator_start(const rp_iterator *iterator);

/* The span's columns, until the world next changes: the entities, and then the cells of
 * each field. Those of a component that the table lacks are zero. */
void rp_iterator_view(const rp_iterator *iterator, const void **columns);

/* The first of the span's rows from FIRST up to END whose entity has been despawned or has
 * had its components changed, or else END. */
uint32_t rp_iterator_first_deferred(rp_iterator *iterator, uint32_t first, uint32_t end);

/* Copies COUNT rows from FIRST on, of the written fields, from COLUMNS to the span. What
 * comes out the same stays shared. */
void rp_iterator_write(rp_iterator *iterator, uint32_t first, uint32_t count,
                       void *const *columns);

/* Staged output: new chunks for the written fields of a whole span, none of which may be of
 * atoms. Any thread may fill and compare them. Each is then committed, when the iterator is
 * at its span; and until all have been, nothing else may change the world. */

/* How many spans from this one on, in its table, are full and sure to have no deferred
 * changes. */
uint32_t rp_iterator_whole_spans(rp_iterator *iterator);

/* Sets IN to a view of the span that is AHEAD of this one, and OUT to new chunks for its
 * output. */
void rp_iterator_stage(const rp_iterator *iterator, uint32_t ahead, const void **in,
                       void **out);

/* The fields in which the staged output OUT differs from its span IN. This is for the
 * thread that has just filled it, and has both at hand. */
rp_field_set rp_iterator_compare(const rp_iterator *iterator, const void *const *in,
                                 void *const *out);

/* Puts the CHANGED fields of OUT into the span. The others stay shared, so with none this
 * discards OUT, of whatever span. */
void rp_iterator_commit(rp_iterator *iterator, void *const *out, rp_field_set changed);

#endif
