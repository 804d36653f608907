#include "world/column.h"

#include "world/hash.h"
#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

enum { AHEAD = 4 };

/* Chunks lie far apart, and asking for many at once overlaps the waits. */
static void fetch_chunks(const rp_spine *spine) {
    for (uint32_t i = 0; i < spine->count; i++)
        __builtin_prefetch(spine->chunks[i], 1);
}

static size_t spine_bytes(uint32_t count) {
    return sizeof(rp_spine) + count * sizeof(rp_chunk *);
}

static rp_spine *copy_spine(const rp_spine *spine) {
    rp_spine *copy = rp_resize(NULL, 1, spine_bytes(spine->count));
    *copy = (rp_spine){.holders = 1, .count = spine->count};
    fetch_chunks(spine);
    for (uint32_t i = 0; i < spine->count; i++) {
        rp_chunk *chunk = spine->chunks[i];
        if (chunk->pinned)
            chunk = rp_chunk_copy(chunk, chunk->count);
        else
            chunk->holders++;
        copy->chunks[i] = chunk;
    }
    return copy;
}

static rp_spine *own_spine(rp_column *column) {
    if (column->spine->holders > 1) {
        column->spine->holders--;
        column->spine = copy_spine(column->spine);
    }
    return column->spine;
}

rp_column rp_column_share(const rp_column *column) {
    rp_column copy = *column;
    if (copy.spine && copy.spine->pinned)
        copy.spine = copy_spine(copy.spine);
    else if (copy.spine)
        copy.spine->holders++;
    return copy;
}

void rp_column_clear(rp_column *column) {
    rp_spine *spine = column->spine;
    *column = rp_column_empty(column->heap, column->type);
    if (!spine || --spine->holders)
        return;
    fetch_chunks(spine);
    for (uint32_t i = 0; i < spine->count; i++)
        rp_chunk_drop(spine->chunks[i]);
    free(spine);
}

rp_chunk *rp_column_renew(rp_column *column, uint32_t row) {
    rp_chunk **slot = &own_spine(column)->chunks[row / RP_CHUNK_ROWS];
    rp_chunk *old = *slot;
    const uint32_t needed = row % RP_CHUNK_ROWS + 1;
    *slot = rp_chunk_copy(old, needed > old->count ? needed : old->count);
    rp_chunk_drop(old);
    return *slot;
}

void rp_column_start_chunk(rp_column *column) {
    const rp_spine head = column->spine ? *own_spine(column) : (rp_spine){.holders = 1};
    rp_spine *spine = column->spine =
        rp_resize(column->spine, 1, spine_bytes(head.count + 1));
    *spine = head;
    spine->chunks[spine->count++] =
        rp_chunk_new(column->heap, column->type, head.count ? RP_CHUNK_ROWS : 1);
}

void rp_column_drop_chunk(rp_column *column) {
    rp_spine *spine = own_spine(column);
    rp_chunk_drop(spine->chunks[--spine->count]);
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
    rp_spine *spine = own_spine(column);
    if (index + AHEAD < spine->count) /* they are replaced in order */
        __builtin_prefetch(spine->chunks[index + AHEAD], 1);
    rp_chunk_drop(spine->chunks[index]);
    spine->chunks[index] = chunk;
}

rp_chunk *rp_column_pin(rp_column *column, uint32_t index) {
    rp_spine *spine = own_spine(column);
    rp_chunk *original = spine->chunks[index];
    spine->chunks[index] = rp_chunk_copy(original, RP_CHUNK_ROWS);
    spine->chunks[index]->pinned = true;
    spine->pinned++;
    return original;
}

void rp_column_unpin(rp_column *column, uint32_t index, rp_chunk *original) {
    rp_chunk *chunk = rp_column_chunk(column, index);
    chunk->pinned = false;
    column->spine->pinned--;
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
        hash = rp_hash_add(hash, rp_chunk_hash(rp_column_chunk(column, i)));
    return hash;
}

size_t rp_column_bytes(const rp_column *column, const rp_column *other) {
    if (!column->spine || (other && other->spine == column->spine))
        return 0;
    const uint32_t count = rp_chunks_for(column->length);
    const uint32_t others = other ? rp_chunks_for(other->length) : 0;
    size_t bytes = spine_bytes(count) + RP_BLOCK_OVERHEAD;
    for (uint32_t i = 0; i < count; i++) {
        const rp_chunk *chunk = rp_column_chunk(column, i);
        const rp_chunk *counterpart = i < others ? rp_column_chunk(other, i) : NULL;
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
