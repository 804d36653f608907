#include "world/column.h"

#include "world/hash.h"
#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

enum { PREFETCH_DISTANCE = 4 };

/* Chunks lie far apart in memory, and prefetching them all overlaps the cache misses. */
static void prefetch_chunks(const rp_chunk_list *list) {
    for (uint32_t i = 0; i < list->count; i++)
        __builtin_prefetch(list->chunks[i], 1);
}

static size_t list_bytes(uint32_t count) {
    return sizeof(rp_chunk_list) + count * sizeof(rp_chunk *);
}

static rp_chunk_list *copy_list(const rp_chunk_list *list) {
    rp_chunk_list *copy = rp_resize(NULL, 1, list_bytes(list->count));
    *copy = (rp_chunk_list){.refcount = 1, .count = list->count};
    prefetch_chunks(list);
    for (uint32_t i = 0; i < list->count; i++) {
        copy->chunks[i] = list->chunks[i];
        copy->chunks[i]->refcount++;
    }
    return copy;
}

static rp_chunk_list *writable_list(rp_column *column) {
    if (column->list->refcount > 1) {
        column->list->refcount--;
        column->list = copy_list(column->list);
    }
    return column->list;
}

rp_column rp_column_share(const rp_column *column) {
    rp_column copy = *column;
    if (copy.list)
        copy.list->refcount++;
    return copy;
}

void rp_column_clear(rp_column *column) {
    rp_chunk_list *list = column->list;
    *column = rp_column_empty(column->heap, column->type);
    if (!list)
        return;
    column->heap->revision++;
    if (--list->refcount)
        return;
    prefetch_chunks(list);
    for (uint32_t i = 0; i < list->count; i++)
        rp_chunk_release(list->chunks[i]);
    free(list);
}

rp_chunk *rp_column_copy_chunk(rp_column *column, uint32_t row) {
    rp_chunk **slot = &writable_list(column)->chunks[row / RP_CHUNK_ROWS];
    rp_chunk *old = *slot;
    const uint32_t needed = row % RP_CHUNK_ROWS + 1;
    *slot = rp_chunk_copy(old, needed > old->count ? needed : old->count);
    rp_chunk_release(old);
    return *slot;
}

void rp_column_push_chunk(rp_column *column) {
    const rp_chunk_list head =
        column->list ? *writable_list(column) : (rp_chunk_list){.refcount = 1};
    rp_chunk_list *list = column->list =
        rp_resize(column->list, 1, list_bytes(head.count + 1));
    *list = head;
    list->chunks[list->count++] =
        rp_chunk_new(column->heap, column->type, head.count ? RP_CHUNK_ROWS : 1);
}

void rp_column_pop_chunk(rp_column *column) {
    rp_chunk_list *list = writable_list(column);
    rp_chunk_release(list->chunks[--list->count]);
}

void rp_column_truncate(rp_column *column, uint32_t length) {
    for (; rp_chunks_for(column->length) > rp_chunks_for(length);
         column->length = (rp_chunks_for(column->length) - 1) * RP_CHUNK_ROWS)
        rp_column_pop_chunk(column);
    if (column->length <= length)
        return;
    rp_column_writable_chunk(column, length)->count -= column->length - length;
    for (uint32_t row = length; rp_type_is_atom(column->type) && row < column->length;
         row++)
        rp_atom_release(rp_column_get(column, row).atom);
    column->length = length;
}

void rp_column_write(rp_column *column, uint32_t row, const void *cells, uint32_t count) {
    rp_column_writable_chunk(column, row);
    for (uint32_t i = 0; rp_type_is_atom(column->type) && i < count; i++) {
        rp_atom_retain(((rp_atom *const *)cells)[i]);
        rp_atom_release(rp_column_get(column, row + i).atom);
    }
    memcpy(rp_column_address(column, row), cells, count * rp_type_size(column->type));
}

void rp_column_fill(rp_column *column, rp_cell cell, uint32_t count) {
    const rp_type type = column->type;
    for (const uint32_t end = column->length + count; column->length < end;) {
        if (column->length % RP_CHUNK_ROWS == 0)
            rp_column_push_chunk(column);
        const uint32_t first = column->length % RP_CHUNK_ROWS;
        const uint32_t left = end - column->length, room = RP_CHUNK_ROWS - first;
        const uint32_t added = left < room ? left : room;
        column->length += added;
        rp_chunk *chunk = rp_column_writable_chunk(column, column->length - 1);
        chunk->count += added;
        for (uint32_t i = first; i < first + added; i++)
            rp_chunk_put(chunk, type, i, cell);
    }
    if (rp_type_is_atom(type) && cell.atom)
        *rp_atom_references(cell.atom) += count;
}

void rp_column_replace(rp_column *column, uint32_t index, rp_chunk *chunk) {
    rp_chunk_list *list = writable_list(column);
    if (index + PREFETCH_DISTANCE < list->count) /* they are replaced in order */
        __builtin_prefetch(list->chunks[index + PREFETCH_DISTANCE], 1);
    rp_chunk_release(list->chunks[index]);
    list->chunks[index] = chunk;
}

uint64_t rp_column_hash(const rp_column *column) {
    uint64_t hash = column->length;
    for (uint32_t i = 0; i < rp_chunks_for(column->length); i++)
        hash = rp_hash_add(hash, rp_chunk_hash(rp_column_chunk(column, i)));
    return hash;
}

size_t rp_column_bytes(const rp_column *column, const rp_column *other) {
    if (!column->list || (other && other->list == column->list))
        return 0;
    const uint32_t count = rp_chunks_for(column->length);
    const uint32_t others = other ? rp_chunks_for(other->length) : 0;
    size_t bytes = list_bytes(count) + RP_BLOCK_OVERHEAD;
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
