#include "world/sweep.h"

#include "world/memory.h"
#include "world/private.h"
#include "world/query.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t archetype;
    uint32_t rows; /* when the sweep opened */
} visit;

/* One of the columns that a sweep hands out. The first is the entities. */
typedef struct {
    rp_access access;
    uint32_t column;    /* in the table being visited */
    rp_chunk *original; /* while pinned */
} lane;

struct rp_sweep {
    rp_world *world;
    visit *visits;
    uint32_t visit_count;
    uint32_t visit;
    uint32_t chunk;
    uint32_t rows; /* in the span; zero before the first */
    uint32_t lane_count;
    lane lanes[];
};

rp_sweep *rp_sweep_open(rp_world *world, const rp_query *query, const rp_access *accesses,
                        uint32_t count) {
    rp_sweep *sweep = rp_allocate(1, sizeof *sweep + (1 + count) * sizeof(lane));
    sweep->world = world;
    sweep->lane_count = 1 + count;
    sweep->lanes[0].column = RP_ENTITY_COLUMN;
    for (uint32_t i = 0; i < count; i++)
        sweep->lanes[1 + i].access = accesses[i];

    const rp_archetypes matches = rp_store_matches(world->store, query);
    sweep->visits = rp_allocate(matches.count, sizeof(visit));
    for (uint32_t i = 0; i < matches.count; i++) {
        const uint32_t rows = rp_table_rows(rp_world_table(world, matches.numbers[i]));
        if (rows)
            sweep->visits[sweep->visit_count++] = (visit){matches.numbers[i], rows};
    }
    rp_query_open(world);
    return sweep;
}

static rp_table *table_of(const rp_sweep *sweep) {
    return sweep->world->tables[sweep->visits[sweep->visit].archetype];
}

static rp_table *own_table(const rp_sweep *sweep) {
    return rp_world_own_table(sweep->world, sweep->visits[sweep->visit].archetype);
}

static rp_chunk *chunk_of(const rp_sweep *sweep, uint32_t index) {
    return table_of(sweep)->columns[sweep->lanes[index].column].chunks[sweep->chunk];
}

static void unpin(rp_sweep *sweep) {
    for (lane *at = sweep->lanes; at < sweep->lanes + sweep->lane_count && at->original;
         at++) {
        rp_column_unpin(&table_of(sweep)->columns[at->column], sweep->chunk, at->original);
        at->original = NULL;
    }
}

void rp_sweep_close(rp_sweep *sweep) {
    unpin(sweep);
    rp_query_close(sweep->world);
    free(sweep->visits);
    free(sweep);
}

uint32_t rp_sweep_next(rp_sweep *sweep) {
    unpin(sweep);
    if (sweep->rows && ++sweep->chunk == rp_chunks_for(sweep->visits[sweep->visit].rows)) {
        sweep->visit++;
        sweep->chunk = 0;
    }
    if (sweep->visit == sweep->visit_count)
        return sweep->rows = 0;

    for (uint32_t i = 1; sweep->chunk == 0 && i < sweep->lane_count; i++) {
        const rp_field_id field = sweep->lanes[i].access.field;
        sweep->lanes[i].column = rp_table_find(table_of(sweep), field.schema) + field.index;
    }
    const uint32_t left = sweep->visits[sweep->visit].rows - sweep->chunk * RP_CHUNK_ROWS;
    return sweep->rows = left < RP_CHUNK_ROWS ? left : RP_CHUNK_ROWS;
}

void rp_sweep_view(const rp_sweep *sweep, const void **columns) {
    for (uint32_t i = 0; i < sweep->lane_count; i++)
        columns[i] = chunk_of(sweep, i)->cells;
}

void rp_sweep_pin(rp_sweep *sweep, void **columns) {
    rp_table *table = own_table(sweep);
    for (uint32_t i = 0; i < sweep->lane_count; i++) {
        lane *at = &sweep->lanes[i];
        at->original = rp_column_pin(&table->columns[at->column], sweep->chunk);
        columns[i] = chunk_of(sweep, i)->cells;
    }
}

/* A chunk to take the place of OLD, whose first ROWS cells are yet to be written. */
static rp_chunk *successor(const rp_chunk *old, uint32_t rows) {
    rp_chunk *chunk = rp_chunk_new(old->heap, old->type, old->count);
    const size_t size = rp_type_size(old->type);
    chunk->count = old->count;
    memcpy(chunk->cells + rows * size, old->cells + rows * size,
           (old->count - rows) * size);
    return chunk;
}

bool rp_sweep_transform(rp_sweep *sweep, rp_kernel *kernel, const double *arguments) {
    const uint32_t count = sweep->lane_count;
    const void *in[1 + RP_MOST_SWEPT_FIELDS];
    void *out[1 + RP_MOST_SWEPT_FIELDS];
    rp_chunk *results[1 + RP_MOST_SWEPT_FIELDS];
    rp_sweep_view(sweep, in);
    for (uint32_t i = 0; i < count; i++) {
        const bool written = sweep->lanes[i].access.written;
        results[i] = written ? successor(chunk_of(sweep, i), sweep->rows) : NULL;
        out[i] = written ? results[i]->cells : NULL;
    }

    const bool done = kernel(sweep->rows, in, out, arguments) == 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!results[i])
            continue;
        if (done)
            rp_column_replace(&own_table(sweep)->columns[sweep->lanes[i].column],
                              sweep->chunk, results[i]);
        else
            rp_chunk_drop(results[i]);
    }
    return done;
}
