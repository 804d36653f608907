#include "world/column.h"

#include "world/hash.h"
#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

rp_column rp_column_share(const rp_column *column) {
    const uint32_t count = rp_chunks_for(column->length);
    rp_column copy = *column;
    copy.chunks = rp_resize(NULL, count, sizeof(rp_chunk *));
    for (uint32_t i = 0; i < count; i++) {
        rp_chunk *chunk = column->chunks[i];
        if (chunk->pinned)
            chunk = rp_chunk_copy(chunk, chunk->count);
        else
            chunk->holders++;
        copy.chunks[i] = chunk;
    }
    return copy;
}

void rp_column_clear(rp_column *column) {
    for (uint32_t i = 0; i < rp_chunks_for(column->length); i++)
        __builtin_prefetch(column->chunks[i], 1); /* each is in a page of its own */
    for (uint32_t i = 0; i < rp_chunks_for(column->length); i++)
        rp_chunk_drop(column->chunks[i]);
    free(column->chunks);
    *column = rp_column_empty(column->heap, column->type);
}

static rp_chunk *renew(rp_chunk **slot, uint32_t rows) {
    rp_chunk *old = *slot;
    *slot = rp_chunk_copy(old, rows > old->count ? rows : old->count);
    rp_chunk_drop(old);
    return *slot;
}

/* The chunk of ROW, made ready for ROW to be written. */
static inline rp_chunk *own(rp_column *column, uint32_t row) {
    rp_chunk **slot = &column->chunks[row / RP_CHUNK_ROWS];
    const uint32_t needed = row % RP_CHUNK_ROWS + 1;
    rp_chunk *chunk = *slot;
    if (chunk->holders > 1 || chunk->capacity < needed)
        chunk = renew(slot, needed);
    chunk->hashed = false;
    return chunk;
}

void rp_column_set(rp_column *column, uint32_t row, rp_cell cell) {
    const rp_cell old = rp_column_get(column, row);
    rp_cell narrowed = {0};
    rp_copy_cell(&narrowed, &cell, column->type);
    if (old.entity == narrowed.entity)
        return;
    own(column, row);
    rp_copy_cell(rp_column_address(column, row), &cell, column->type);
    if (rp_type_is_atom(column->type)) {
        rp_atom_hold(cell.atom);
        rp_atom_drop(old.atom);
    }
}

void rp_column_write(rp_column *column, uint32_t row, const void *cells, uint32_t count) {
    own(column, row);
    for (uint32_t i = 0; rp_type_is_atom(column->type) && i < count; i++) {
        rp_atom_hold(((rp_atom *const *)cells)[i]);
        rp_atom_drop(rp_column_get(column, row + i).atom);
    }
    memcpy(rp_column_address(column, row), cells, count * rp_type_size(column->type));
}

void rp_column_push(rp_column *column, rp_cell cell) {
    const uint32_t row = column->length++;
    if (row % RP_CHUNK_ROWS == 0) {
        const uint32_t index = row / RP_CHUNK_ROWS;
        column->chunks = rp_resize(column->chunks, index + 1, sizeof(rp_chunk *));
        column->chunks[index] =
            rp_chunk_new(column->heap, column->type, index ? RP_CHUNK_ROWS : 1);
    }
    own(column, row)->count++;
    rp_copy_cell(rp_column_address(column, row), &cell, column->type);
    if (rp_type_is_atom(column->type))
        rp_atom_hold(cell.atom);
}

void rp_column_fill(rp_column *column, rp_cell cell, uint32_t count) {
    for (const uint32_t end = column->length + count; column->length < end;) {
        rp_column_push(column, cell); /* which starts a chunk, if need be */
        const uint32_t limit = rp_chunks_for(column->length) * RP_CHUNK_ROWS;
        const uint32_t stop = end < limit ? end : limit;
        rp_chunk *chunk = own(column, stop - 1);
        for (; column->length < stop; column->length++, chunk->count++) {
            rp_copy_cell(rp_column_address(column, column->length), &cell, column->type);
            if (rp_type_is_atom(column->type))
                rp_atom_hold(cell.atom);
        }
    }
}

void rp_column_remove(rp_column *column, uint32_t row) {
    const uint32_t last = column->length - 1;
    const rp_cell moved = rp_column_get(column, last);
    rp_column_set(column, row, moved);
    if (last % RP_CHUNK_ROWS == 0) {
        rp_chunk_drop(column->chunks[last / RP_CHUNK_ROWS]);
    } else {
        own(column, last)->count--;
        if (rp_type_is_atom(column->type))
            rp_atom_drop(moved.atom);
    }
    column->length--;
}

void rp_column_replace(rp_column *column, uint32_t index, rp_chunk *chunk) {
    rp_chunk *old = column->chunks[index];
    if (rp_chunk_equal(old, chunk)) {
        rp_chunk_drop(chunk);
    } else {
        column->chunks[index] = chunk;
        rp_chunk_drop(old);
    }
}

rp_chunk *rp_column_pin(rp_column *column, uint32_t index) {
    rp_chunk *original = column->chunks[index];
    column->chunks[index] = rp_chunk_copy(original, RP_CHUNK_ROWS);
    column->chunks[index]->pinned = true;
    return original;
}

void rp_column_unpin(rp_column *column, uint32_t index, rp_chunk *original) {
    rp_chunk *chunk = column->chunks[index];
    chunk->pinned = false;
    if (chunk->count <= RP_CHUNK_ROWS / 2) { /* snapshots should not keep the slack */
        rp_chunk *roomy = chunk;
        chunk = rp_chunk_copy(roomy, roomy->count);
        rp_chunk_drop(roomy);
    }
    column->chunks[index] = original;
    rp_column_replace(column, index, chunk);
}

uint64_t rp_column_hash(const rp_column *column) {
    uint64_t hash = column->length;
    for (uint32_t i = 0; i < rp_chunks_for(column->length); i++)
        hash = rp_hash_add(hash, rp_chunk_hash(column->chunks[i]));
    return hash;
}

size_t rp_column_bytes(const rp_column *column, const rp_column *other) {
    const uint32_t count = rp_chunks_for(column->length);
    const uint32_t others = other ? rp_chunks_for(other->length) : 0;
    size_t bytes = count * sizeof(rp_chunk *) + RP_BLOCK_OVERHEAD;
    for (uint32_t i = 0; i < count; i++)
        bytes += rp_chunk_bytes(column->chunks[i], i < others ? other->chunks[i] : NULL);
    return bytes;
}
