#include "native/read-only.h"

#include "world/entity.h"
#include "world/hash.h"
#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

/* The chunk of TABLE that has FIELD for the span from the row START, or NULL. */
static rp_chunk *chunk_at(const rp_table *table, rp_field_id field, uint32_t start) {
    const uint32_t first =
        start < rp_table_rows(table) ? rp_table_find(table, field.schema) : 0;
    return first ? rp_column_chunk(&table->columns[first + field.index],
                                   start / RP_CHUNK_ROWS)
                 : NULL;
}

static rp_chunk *entities_at(const rp_table *table, uint32_t start) {
    return rp_column_chunk(&table->columns[RP_ENTITY_COLUMN], start / RP_CHUNK_ROWS);
}

/* A span, and the table of its archetype before the tick. */
typedef struct {
    const rp_table *table, *old;
    uint32_t start;
    bool aligned; /* OLD has the same entities there */
} span;

static uint64_t fingerprint_of(const rp_native_system *system, span at,
                               uint64_t arguments) {
    uint64_t words[2 + RP_MAX_ITERATED_FIELDS] = {
        rp_chunk_fingerprint(entities_at(at.table, at.start)),
        rp_tested_components(system, at.table)};
    for (uint32_t i = 0; i < system->field_count; i++) {
        const rp_access access = system->fields[i];
        if (access.previous && !at.aligned)
            return 0;
        rp_chunk *chunk =
            chunk_at(access.previous ? at.old : at.table, access.field, at.start);
        words[2 + i] = chunk ? rp_chunk_fingerprint(chunk) : 0;
    }
    return XXH3_64bits_withSeed(words, (2 + system->field_count) * sizeof *words,
                                arguments);
}

/* Fills RANGE of CELLS with what FIELD was in BEFORE, or for an entity that lacked it, with
 * what it is. Most entities are still in their rows. */
static void gather(const rp_world *before, span at, rp_field_id field, rp_test_range range,
                   unsigned char *cells) {
    const rp_type type = rp_field_type(field);
    const rp_chunk *now = chunk_at(at.table, field, at.start);
    const rp_chunk *then = chunk_at(at.old, field, at.start);
    const uint32_t shared = !then ? 0 : then->count < range.end ? then->count : range.end;
    const rp_entity *entities = (const rp_entity *)entities_at(at.table, at.start)->cells;
    const rp_entity *earlier =
        then ? (const rp_entity *)entities_at(at.old, at.start)->cells : NULL;
    if (then)
        memcpy(cells, then->cells, shared * rp_type_size(type));
    for (uint32_t row = range.first; row < range.end; row++) {
        if (row < shared && earlier[row] == entities[row])
            continue;
        rp_cell cell = {0};
        if (rp_get(before, entities[row], field, RP_PRESENT, &cell) != RP_OK && now)
            cell = rp_chunk_get(now, type, row);
        rp_copy_cell(cells + row * rp_type_size(type), &cell, type);
    }
}

/* Points the COLUMNS that SYSTEM reads as they were at their old cells. Returns any block
 * that those have been gathered in, which the caller frees. */
static rp_cell *view_previous(const rp_native_system *system, const rp_world *before,
                              span at, rp_test_range range, const void **columns) {
    rp_cell *block = NULL;
    for (uint32_t i = 0; i < system->field_count; i++) {
        const rp_field_id field = system->fields[i].field;
        if (!system->fields[i].previous)
            continue;
        const rp_chunk *then = at.aligned ? chunk_at(at.old, field, at.start) : NULL;
        if (then) {
            columns[1 + i] = then->cells;
            continue;
        }
        if (!block)
            block =
                rp_resize(NULL, (size_t)system->field_count * range.count, sizeof *block);
        columns[1 + i] = block + (size_t)i * range.count;
        gather(before, at, field, range,
               (unsigned char *)(block + (size_t)i * range.count));
    }
    return block;
}

uint32_t rp_test_rows(const rp_native_system *system, const rp_iterator *iterator,
                      const rp_arguments *arguments, rp_test_range range) {
    span at = {.table = rp_iterator_table(iterator), .start = rp_iterator_start(iterator)};
    if (arguments->before) {
        at.old = rp_world_table(arguments->before, rp_iterator_archetype(iterator));
        at.aligned = at.start < rp_table_rows(at.old) &&
                     entities_at(at.old, at.start) == entities_at(at.table, at.start);
    }
    /* Rows that were added since the run began are in the chunks, but not in the span. */
    const bool whole =
        range.first == 0 && range.end == entities_at(at.table, at.start)->count;
    const uint64_t fingerprint = whole && arguments->fingerprint
                                     ? fingerprint_of(system, at, arguments->fingerprint)
                                     : 0;
    uint64_t *passed = &system->passed[range.number % RP_PASSED_SPANS];
    if (fingerprint && *passed == fingerprint)
        return range.end;

    const void *in[1 + RP_MAX_ITERATED_FIELDS];
    rp_iterator_view(iterator, in);
    rp_cell *block = view_previous(system, arguments->before, at, range, in);
    const rp_span call = {.in = in,
                          .arguments = arguments->values,
                          .has = rp_tested_components(system, at.table)};
    const uint32_t reached = (uint32_t)system->kernel(range.first, range.end, &call);
    free(block);
    if (fingerprint && reached == range.end)
        *passed = fingerprint;
    return reached;
}
