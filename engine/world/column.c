#include "world/column.h"

#include "world/hash.h"
#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

enum { AHEAD = 4 };

/* Chunks lie far apart, and asking for many at once overlaps the waits. */
static void fetch_chunks(const rp_column *column) {
    for (uint32_t i = 0; i < rp_chunks_for(column->length); i++)
        __builtin_prefetch(column->chunks[i], 1);
}

rp_column rp_column_share(const rp_column *column) {
    const uint32_t count = rp_chunks_for(column->length);
    rp_column copy = *column;
    copy.chunks = rp_resize(NULL, count, sizeof(rp_chunk *));
    fetch_chunks(column);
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
    fetch_chunks(column);
    for (uint32_t i = 0; i < rp_chunks_for(column->length); i++)
        rp_chunk_drop(column->chunks[i]);
    free(column->chunks);
    *column = rp_column_empty(column->heap, column->type);
}

rp_chunk *rp_column_renew(rp_column *column, uint32_t row) {
    rp_chunk **slot = &column->chunks[row / RP_CHUNK_ROWS];
    rp_chunk *old = *slot;
    const uint32_t needed = row % RP_CHUNK_ROWS + 1;
    *slot = rp_chunk_copy(old, needed > old->count ? needed : old->count);
    rp_chunk_drop(old);
    return *slot;
}

void rp_column_start_chunk(rp_column *column) {
    const uint32_t index = column->length / RP_CHUNK_ROWS;
    column->chunks = rp_resize(column->chunks, index + 1, sizeof(rp_chunk *));
    column->chunks[index] =
        rp_chunk_new(column->heap, column->type, index ? RP_CHUNK_ROWS : 1);
}

void rp_column_write(rp_column *column, uint32_t row, const void *cells, uint32_t count) {
    rp_column_own(column, row);
    for (uint32_t i = 0; rp_type_is_atom(column->type) && i < count; i++) {
        rp_atom_hold(((rp_atom *const *)cells)[i]);
        rp_atom_drop(rp_column_get(column, row + i).atom);
    }
    memcpy(rp_column_address(column, row), cells, count * rp_type_size(column->type));
}

void rp_column_fill(rp_column *column, rp_cell cell, uint32_t count) {
    const rp_type type = column->type;
    for (const uint32_t end = column->length + count; column->length < end;) {
        if (column->length % RP_CHUNK_ROWS == 0)
            rp_column_start_chunk(column);
        const uint32_t first = column->length % RP_CHUNK_ROWS;
        const uint32_t left = end - column->length, room = RP_CHUNK_ROWS - first;
        const uint32_t added = left < room ? left : room;
        column->length += added;
        rp_chunk *chunk = rp_column_own(column, column->length - 1);
        chunk->count += added;
        for (uint32_t i = first; i < first + added; i++)
            rp_chunk_put(chunk, type, i, cell);
    }
    if (rp_type_is_atom(type) && cell.atom)
        cell.atom->holders += count;
}

void rp_column_replace(rp_column *column, uint32_t index, rp_chunk *chunk) {
    if (index + AHEAD < rp_chunks_for(column->length)) /* they are replaced in order */
        __builtin_prefetch(column->chunks[index + AHEAD], 1);
    rp_chunk_drop(column->chunks[index]);
    column->chunks[index] = chunk;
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
    if (rp_chunk_equal(original, chunk)) {
        rp_column_replace(column, index, original);
        return;
    }
    rp_chunk_drop(original);
    if (chunk->count <= RP_CHUNK_ROWS / 2) /* snapshots should not keep the slack */
        rp_column_replace(column, index, rp_chunk_copy(chunk, chunk->count));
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
    for (uint32_t i = 0; i < count; i++) {
        const rp_chunk *chunk = column->chunks[i];
        const rp_chunk *counterpart = i < others ? other->chunks[i] : NULL;
        if (chunk == counterpart)
            continue;
        /* All but the last are full, and need not be fetched to tell. */
        bytes +=
            rp_chunk_bytes(column->type, i + 1 < count ? RP_CHUNK_ROWS : chunk->capacity);
        if (rp_type_is_atom(column->type))
            bytes += rp_chunk_atom_bytes(chunk, counterpart);
    }
    return bytes;
}
