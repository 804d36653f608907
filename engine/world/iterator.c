#include "world/iterator.h"

#include "world/deferred.h"
#include "world/memory.h"
#include "world/query.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define ABSENT UINT32_MAX

static const rp_cell zeros[RP_CHUNK_ROWS];

typedef struct {
    uint32_t archetype;
    uint32_t rows; /* when the iterator opened */
} visit;

/* One of the columns that an iterator hands out. The first is the entities. */
typedef struct {
    rp_access access;
    uint32_t column; /* in the table being visited, or ABSENT */
} term;

struct rp_iterator {
    rp_world *world;
    visit *visits;
    uint32_t visit_count;
    uint32_t visit;
    uint32_t chunk;
    uint32_t rows;       /* in the span; zero before the first */
    size_t records_seen; /* of the world's deferred records */
    bool deferred_ahead; /* one of them was of a row that was yet to come */
    uint32_t term_count;
    term terms[];
};

rp_iterator *rp_iterator_open(rp_world *world, const rp_query *query,
                              const rp_access *accesses, uint32_t count) {
    rp_iterator *iterator = rp_allocate(1, sizeof *iterator + (1 + count) * sizeof(term));
    iterator->world = world;
    iterator->term_count = 1 + count;
    iterator->terms[0].column = RP_ENTITY_COLUMN;
    for (uint32_t i = 0; i < count; i++)
        iterator->terms[1 + i].access = accesses[i];

    const rp_archetypes matches = rp_store_matches(world->store, query);
    iterator->visits = rp_allocate(matches.count, sizeof(visit));
    for (uint32_t i = 0; i < matches.count; i++) {
        const uint32_t rows = rp_table_rows(rp_world_table(world, matches.numbers[i]));
        if (rows)
            iterator->visits[iterator->visit_count++] = (visit){matches.numbers[i], rows};
    }
    rp_query_open(world);
    return iterator;
}

static rp_table *table_of(const rp_iterator *iterator) {
    return iterator->world->tables[iterator->visits[iterator->visit].archetype];
}

static rp_table *writable_table(const rp_iterator *iterator) {
    return rp_world_writable_table(iterator->world,
                                   iterator->visits[iterator->visit].archetype);
}

static rp_chunk *chunk_of(const rp_iterator *iterator, uint32_t index) {
    return rp_column_chunk(&table_of(iterator)->columns[iterator->terms[index].column],
                           iterator->chunk);
}

void rp_iterator_close(rp_iterator *iterator) {
    rp_query_close(iterator->world);
    free(iterator->visits);
    free(iterator);
}

uint32_t rp_iterator_next(rp_iterator *iterator) {
    if (iterator->rows &&
        ++iterator->chunk == rp_chunks_for(iterator->visits[iterator->visit].rows)) {
        iterator->visit++;
        iterator->chunk = 0;
    }
    if (iterator->visit == iterator->visit_count)
        return iterator->rows = 0;

    for (uint32_t i = 1; iterator->chunk == 0 && i < iterator->term_count; i++) {
        const rp_field_id field = iterator->terms[i].access.field;
        const uint32_t first = rp_table_find(table_of(iterator), field.schema);
        iterator->terms[i].column = first ? first + field.index : ABSENT;
    }
    const uint32_t left =
        iterator->visits[iterator->visit].rows - iterator->chunk * RP_CHUNK_ROWS;
    return iterator->rows = left < RP_CHUNK_ROWS ? left : RP_CHUNK_ROWS;
}

const rp_table *rp_iterator_table(const rp_iterator *iterator) {
    return table_of(iterator);
}

uint32_t rp_iterator_archetype(const rp_iterator *iterator) {
    return iterator->visits[iterator->visit].archetype;
}

uint32_t rp_iterator_start(const rp_iterator *iterator) {
    return iterator->chunk * RP_CHUNK_ROWS;
}

static void view(const rp_iterator *iterator, uint32_t chunk, const void **columns) {
    const rp_table *table = table_of(iterator);
    for (uint32_t i = 0; i < iterator->term_count; i++) {
        const uint32_t column = iterator->terms[i].column;
        columns[i] = column == ABSENT
                         ? (const void *)zeros
                         : rp_column_chunk(&table->columns[column], chunk)->cells;
    }
}

void rp_iterator_view(const rp_iterator *iterator, const void **columns) {
    view(iterator, iterator->chunk, columns);
}

/* Whether LOCATION comes at or after ROW of the span. */
static bool is_ahead(const rp_iterator *iterator, uint32_t row, rp_location location) {
    for (uint32_t i = iterator->visit; i < iterator->visit_count; i++)
        if (iterator->visits[i].archetype == location.archetype)
            return location.row < iterator->visits[i].rows &&
                   (i > iterator->visit ||
                    location.row >= rp_iterator_start(iterator) + row);
    return false;
}

/* Whether a deferred change affects ROW of the span or a later row. Most are to the current
 * row, and those cost the later rows nothing. */
static bool has_deferred_ahead(rp_iterator *iterator, uint32_t row) {
    const rp_deferred *deferred = &iterator->world->deferred;
    while (!iterator->deferred_ahead && iterator->records_seen < deferred->count)
        iterator->deferred_ahead =
            is_ahead(iterator, row, deferred->records[iterator->records_seen++].location);
    return iterator->deferred_ahead;
}

uint32_t rp_iterator_first_deferred(rp_iterator *iterator, uint32_t first, uint32_t end) {
    if (!has_deferred_ahead(iterator, first))
        return end;
    const rp_entity *entities = (const rp_entity *)chunk_of(iterator, 0)->cells;
    for (rp_lookup where; first < end; first++)
        if (!rp_deferred_locate(iterator->world, entities[first], &where) || where.record)
            break;
    return first;
}

static bool is_written(const term *at) {
    return at->access.written && at->column != ABSENT;
}

void rp_iterator_write(rp_iterator *iterator, uint32_t first, uint32_t count,
                       void *const *columns) {
    for (uint32_t i = 1; i < iterator->term_count; i++) {
        if (!is_written(&iterator->terms[i]))
            continue;
        const rp_chunk *chunk = chunk_of(iterator, i);
        const size_t size = rp_type_size(chunk->type);
        const unsigned char *cells = (const unsigned char *)columns[i] + first * size;
        if (memcmp(chunk->cells + first * size, cells, count * size) != 0)
            rp_column_write(&writable_table(iterator)->columns[iterator->terms[i].column],
                            rp_iterator_start(iterator) + first, cells, count);
    }
}

uint32_t rp_iterator_whole_spans(rp_iterator *iterator) {
    return has_deferred_ahead(iterator, 0)
               ? 0
               : iterator->visits[iterator->visit].rows / RP_CHUNK_ROWS - iterator->chunk;
}

void rp_iterator_stage(const rp_iterator *iterator, uint32_t ahead, const void **in,
                       void **out) {
    view(iterator, iterator->chunk + ahead, in);
    for (uint32_t i = 1; i < iterator->term_count; i++) {
        const rp_access access = iterator->terms[i].access;
        if (!access.written)
            continue;
        rp_chunk *chunk = rp_chunk_new(rp_store_heap(iterator->world->store),
                                       rp_field_type(access.field), RP_CHUNK_ROWS);
        chunk->count = RP_CHUNK_ROWS;
        out[i] = chunk->cells;
    }
}

static rp_chunk *chunk_around(void *cells) {
    return (rp_chunk *)((unsigned char *)cells - offsetof(rp_chunk, cells));
}

rp_field_set rp_iterator_compare(const rp_iterator *iterator, const void *const *in,
                                 void *const *out) {
    rp_field_set changed = 0;
    for (uint32_t i = 1; i < iterator->term_count; i++) {
        const size_t size = rp_type_size(rp_field_type(iterator->terms[i].access.field));
        if (is_written(&iterator->terms[i]) &&
            memcmp(in[i], out[i], RP_CHUNK_ROWS * size) != 0)
            changed |= UINT64_C(1) << (i - 1);
    }
    return changed;
}

void rp_iterator_commit(rp_iterator *iterator, void *const *out, rp_field_set changed) {
    for (uint32_t i = 1; i < iterator->term_count; i++)
        if (changed >> (i - 1) & 1)
            rp_column_replace(&writable_table(iterator)->columns[iterator->terms[i].column],
                              iterator->chunk, chunk_around(out[i]));
        else if (iterator->terms[i].access.written)
            rp_chunk_release(chunk_around(out[i]));
}
