/* Columns: growable vectors of cells, copied on write a chunk at a time.
 *
 * Row R is cell R % RP_CHUNK_ROWS of chunk R / RP_CHUNK_ROWS. */
#ifndef RP_COLUMN_H
#define RP_COLUMN_H

#include "world/chunk.h"

typedef struct {
    rp_heap *heap;
    rp_chunk **chunks;
    uint32_t length;
    rp_type type;
} rp_column;

static inline rp_column rp_column_empty(rp_heap *heap, rp_type type) {
    return (rp_column){.heap = heap, .type = type};
}

static inline uint32_t rp_chunks_for(uint32_t rows) {
    return (rows + RP_CHUNK_ROWS - 1) / RP_CHUNK_ROWS;
}

/* A column with the same cells, which shares all of COLUMN's chunks but pinned ones. */
rp_column rp_column_share(const rp_column *column);
void rp_column_clear(rp_column *column);

static inline void *rp_column_address(const rp_column *column, uint32_t row) {
    return column->chunks[row / RP_CHUNK_ROWS]->cells +
           row % RP_CHUNK_ROWS * rp_type_size(column->type);
}

static inline rp_cell rp_column_get(const rp_column *column, uint32_t row) {
    rp_cell cell = {0};
    rp_copy_cell(&cell, rp_column_address(column, row), column->type);
    return cell;
}

void rp_column_set(rp_column *column, uint32_t row, rp_cell cell);

/* Sets COUNT cells of one chunk, from ROW on, to CELLS. */
void rp_column_write(rp_column *column, uint32_t row, const void *cells, uint32_t count);

void rp_column_push(rp_column *column, rp_cell cell);

/* Pushes CELL COUNT times. */
void rp_column_fill(rp_column *column, rp_cell cell, uint32_t count);

/* Removes ROW by moving the last row into its place. */
void rp_column_remove(rp_column *column, uint32_t row);

/* Puts CHUNK in the place of chunk INDEX, unless their cells are the same: what did
 * not change stays shared. Takes over the caller's hold on CHUNK. */
void rp_column_replace(rp_column *column, uint32_t index, rp_chunk *chunk);

/* Gives chunk INDEX an address that no write, push or share will change, so that a
 * loop may read and write its cells directly. Returns what rp_column_unpin() needs.
 * No row may be removed in between. */
rp_chunk *rp_column_pin(rp_column *column, uint32_t index);
void rp_column_unpin(rp_column *column, uint32_t index, rp_chunk *original);

/* No chunk may be pinned. */
uint64_t rp_column_hash(const rp_column *column);

/* The memory that COLUMN does not share with OTHER, which may be NULL. */
size_t rp_column_bytes(const rp_column *column, const rp_column *other);

#endif
