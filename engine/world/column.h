/* Columns: growable vectors of cells, copied on write a chunk at a time. A table has one
 * for each field.
 *
 * Row R is cell R % RP_CHUNK_ROWS of chunk R / RP_CHUNK_ROWS. */
#ifndef RP_COLUMN_H
#define RP_COLUMN_H

#include "world/chunk.h"

/* The list of a column's chunks. Copies of a column share it until one of them changes. */
typedef struct {
    uint32_t refcount;
    uint32_t count;
    rp_chunk *chunks[];
} rp_chunk_list;

typedef struct {
    rp_heap *heap;
    rp_chunk_list *list; /* may be NULL while it is empty */
    uint32_t length;
    rp_type type;
} rp_column;

static inline rp_column rp_column_empty(rp_heap *heap, rp_type type) {
    return (rp_column){.heap = heap, .type = type};
}

static inline uint32_t rp_chunks_for(uint32_t rows) {
    return (rows + RP_CHUNK_ROWS - 1) / RP_CHUNK_ROWS;
}

/* A column with the same cells, which shares COLUMN's chunks. */
rp_column rp_column_share(const rp_column *column);
void rp_column_clear(rp_column *column);

static inline rp_chunk *rp_column_chunk(const rp_column *column, uint32_t index) {
    return column->list->chunks[index];
}

static inline void *rp_column_address(const rp_column *column, uint32_t row) {
    return rp_column_chunk(column, row / RP_CHUNK_ROWS)->cells +
           row % RP_CHUNK_ROWS * rp_type_size(column->type);
}

static inline rp_cell rp_column_get(const rp_column *column, uint32_t row) {
    return rp_chunk_get(rp_column_chunk(column, row / RP_CHUNK_ROWS), column->type,
                        row % RP_CHUNK_ROWS);
}

/* Spawning and moving an entity change a cell of each of many columns, so those changes
 * are inline. These are their rare cases. */
rp_chunk *rp_column_copy_chunk(rp_column *column, uint32_t row);
void rp_column_push_chunk(rp_column *column);
void rp_column_pop_chunk(rp_column *column);

/* The chunk of ROW, made ready for ROW to be written. */
static inline rp_chunk *rp_column_writable_chunk(rp_column *column, uint32_t row) {
    rp_chunk *chunk = rp_column_chunk(column, row / RP_CHUNK_ROWS);
    if (column->list->refcount > 1 || chunk->refcount > 1 ||
        chunk->capacity <= row % RP_CHUNK_ROWS)
        chunk = rp_column_copy_chunk(column, row);
    chunk->known = RP_UNKNOWN;
    return chunk;
}

/* The address of a cell, for a caller that knows its C type. The second is ready to be
 * written, and is not for atoms. */
#define RP_CELL(type, column, row)                                                         \
    ((const type *)rp_column_chunk(column, (row) / RP_CHUNK_ROWS)->cells +                 \
     (row) % RP_CHUNK_ROWS)
#define RP_WRITABLE_CELL(type, column, row)                                                \
    ((type *)rp_column_writable_chunk(column, row)->cells + (row) % RP_CHUNK_ROWS)

static inline void rp_column_set(rp_column *column, uint32_t row, rp_cell cell) {
    const rp_type type = column->type;
    const rp_cell old = rp_column_get(column, row);
    rp_cell narrowed = {0};
    rp_copy_cell(&narrowed, &cell, type);
    if (old.entity == narrowed.entity)
        return;
    rp_chunk_put(rp_column_writable_chunk(column, row), type, row % RP_CHUNK_ROWS, cell);
    if (rp_type_is_atom(type)) {
        rp_atom_retain(cell.atom);
        rp_atom_release(old.atom);
    }
}

static inline void rp_column_push(rp_column *column, rp_cell cell) {
    const rp_type type = column->type;
    if (column->length % RP_CHUNK_ROWS == 0)
        rp_column_push_chunk(column);
    rp_chunk *chunk = rp_column_writable_chunk(column, column->length++);
    rp_chunk_put(chunk, type, chunk->count++, cell);
    if (rp_type_is_atom(type))
        rp_atom_retain(cell.atom);
}

/* Removes the last row. */
static inline void rp_column_pop(rp_column *column) {
    const uint32_t last = --column->length;
    if (last % RP_CHUNK_ROWS == 0) {
        rp_column_pop_chunk(column);
        return;
    }
    rp_column_writable_chunk(column, last)->count--;
    if (rp_type_is_atom(column->type))
        rp_atom_release(rp_column_get(column, last).atom);
}

/* Removes the rows from LENGTH on. */
void rp_column_truncate(rp_column *column, uint32_t length);

/* Sets COUNT cells of one chunk, from ROW on, to CELLS. */
void rp_column_write(rp_column *column, uint32_t row, const void *cells, uint32_t count);

/* Pushes CELL COUNT times. */
void rp_column_fill(rp_column *column, rp_cell cell, uint32_t count);

/* Puts CHUNK in the place of chunk INDEX. Takes over the caller's reference to CHUNK. */
void rp_column_replace(rp_column *column, uint32_t index, rp_chunk *chunk);

uint64_t rp_column_hash(const rp_column *column);

/* The memory that COLUMN does not share with OTHER, which may be NULL. */
size_t rp_column_bytes(const rp_column *column, const rp_column *other);

#endif
