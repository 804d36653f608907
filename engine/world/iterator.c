#include "world/iterator.h"

#include "world/memory.h"
#include "world/private.h"
#include "world/query.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define ABSENT UINT32_MAX

static const rp_cell zeros[RP_CHUNK_ROWS];

typedef struct {
    uint32_t archetype;
    uint32_t rows; /* when the sweep opened */
} visit;

/* One of the columns that a sweep hands out. The first is the entities. */
typedef struct {
    rp_access access;
    uint32_t column;    /* in the table being visited, or ABSENT */
    rp_chunk *original; /* while pinned */
} lane;

struct rp_sweep {
    rp_world *world;
    visit *visits;
    uint32_t visit_count;
    uint32_t visit;
    uint32_t chunk;
    uint32_t rows;       /* in the span; zero before the first */
    size_t records_seen; /* of the backlog */
    bool disturbed;      /* one of them was of a row that was yet to come */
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
    return rp_column_chunk(&table_of(sweep)->columns[sweep->lanes[index].column],
                           sweep->chunk);
}

static void unpin(rp_sweep *sweep) {
    for (lane *at = sweep->lanes; at < sweep->lanes + sweep->lane_count; at++) {
        if (at->original)
            rp_column_unpin(&table_of(sweep)->columns[at->column], sweep->chunk,
                            at->original);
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
        const uint32_t first = rp_table_find(table_of(sweep), field.schema);
        sweep->lanes[i].column = first ? first + field.index : ABSENT;
    }
    const uint32_t left = sweep->visits[sweep->visit].rows - sweep->chunk * RP_CHUNK_ROWS;
    return sweep->rows = left < RP_CHUNK_ROWS ? left : RP_CHUNK_ROWS;
}

const rp_table *rp_sweep_table(const rp_sweep *sweep) { return table_of(sweep); }

uint32_t rp_sweep_start(const rp_sweep *sweep) { return sweep->chunk * RP_CHUNK_ROWS; }

static void view(const rp_sweep *sweep, uint32_t chunk, const void **columns) {
    const rp_table *table = table_of(sweep);
    for (uint32_t i = 0; i < sweep->lane_count; i++) {
        const uint32_t column = sweep->lanes[i].column;
        columns[i] = column == ABSENT
                         ? (const void *)zeros
                         : rp_column_chunk(&table->columns[column], chunk)->cells;
    }
}

void rp_sweep_view(const rp_sweep *sweep, const void **columns) {
    view(sweep, sweep->chunk, columns);
}

static void pin(rp_sweep *sweep, void **columns, bool all) {
    rp_table *table = own_table(sweep);
    for (uint32_t i = 0; i < sweep->lane_count; i++) {
        lane *at = &sweep->lanes[i];
        if (all || at->access.written)
            at->original = rp_column_pin(&table->columns[at->column], sweep->chunk);
        columns[i] = chunk_of(sweep, i)->cells;
    }
}

void rp_sweep_pin(rp_sweep *sweep, void **columns) { pin(sweep, columns, true); }

void rp_sweep_pin_written(rp_sweep *sweep, void **columns) { pin(sweep, columns, false); }

/* Whether PLACE comes at or after ROW of the span. */
static bool is_ahead(const rp_sweep *sweep, uint32_t row, rp_place place) {
    for (uint32_t i = sweep->visit; i < sweep->visit_count; i++)
        if (sweep->visits[i].archetype == place.archetype)
            return place.row < sweep->visits[i].rows &&
                   (i > sweep->visit || place.row >= rp_sweep_start(sweep) + row);
    return false;
}

/* Most changes are to the row in hand, and those cost the rows to come nothing. */
static bool is_disturbed(rp_sweep *sweep, uint32_t row) {
    const rp_backlog *backlog = &sweep->world->backlog;
    while (!sweep->disturbed && sweep->records_seen < backlog->count)
        sweep->disturbed =
            is_ahead(sweep, row, backlog->records[sweep->records_seen++].place);
    return sweep->disturbed;
}

uint32_t rp_sweep_settled(rp_sweep *sweep, uint32_t first, uint32_t end) {
    if (!is_disturbed(sweep, first))
        return end;
    const rp_entity *entities = (const rp_entity *)chunk_of(sweep, 0)->cells;
    for (rp_whereabouts where; first < end; first++)
        if (!rp_backlog_locate(sweep->world, entities[first], &where) || where.record)
            break;
    return first;
}

static bool is_written(const lane *at) {
    return at->access.written && at->column != ABSENT;
}

void rp_sweep_write(rp_sweep *sweep, uint32_t first, uint32_t count, void *const *columns) {
    for (uint32_t i = 1; i < sweep->lane_count; i++) {
        if (!is_written(&sweep->lanes[i]))
            continue;
        const rp_chunk *chunk = chunk_of(sweep, i);
        const size_t size = rp_type_size(chunk->type);
        const unsigned char *cells = (const unsigned char *)columns[i] + first * size;
        if (memcmp(chunk->cells + first * size, cells, count * size) != 0)
            rp_column_write(&own_table(sweep)->columns[sweep->lanes[i].column],
                            rp_sweep_start(sweep) + first, cells, count);
    }
}

uint32_t rp_sweep_whole_spans(rp_sweep *sweep) {
    return is_disturbed(sweep, 0)
               ? 0
               : sweep->visits[sweep->visit].rows / RP_CHUNK_ROWS - sweep->chunk;
}

void rp_sweep_draft(const rp_sweep *sweep, uint32_t ahead, const void **in, void **out) {
    view(sweep, sweep->chunk + ahead, in);
    for (uint32_t i = 1; i < sweep->lane_count; i++) {
        const rp_access access = sweep->lanes[i].access;
        if (!access.written)
            continue;
        rp_chunk *chunk = rp_chunk_new(rp_store_heap(sweep->world->store),
                                       rp_field_type(access.field), RP_CHUNK_ROWS);
        chunk->count = RP_CHUNK_ROWS;
        out[i] = chunk->cells;
    }
}

static rp_chunk *chunk_around(void *cells) {
    return (rp_chunk *)((unsigned char *)cells - offsetof(rp_chunk, cells));
}

rp_field_set rp_sweep_compare(const rp_sweep *sweep, const void *const *in,
                              void *const *out) {
    rp_field_set changed = 0;
    for (uint32_t i = 1; i < sweep->lane_count; i++) {
        const size_t size = rp_type_size(rp_field_type(sweep->lanes[i].access.field));
        if (is_written(&sweep->lanes[i]) &&
            memcmp(in[i], out[i], RP_CHUNK_ROWS * size) != 0)
            changed |= UINT64_C(1) << (i - 1);
    }
    return changed;
}

void rp_sweep_adopt(rp_sweep *sweep, void *const *out, rp_field_set changed) {
    for (uint32_t i = 1; i < sweep->lane_count; i++)
        if (changed >> (i - 1) & 1)
            rp_column_replace(&own_table(sweep)->columns[sweep->lanes[i].column],
                              sweep->chunk, chunk_around(out[i]));
        else if (sweep->lanes[i].access.written)
            rp_chunk_drop(chunk_around(out[i]));
}
