#include "world/chunk.h"

#include "world/hash.h"
#include "world/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MIN_ROWS = 4 };

static size_t footprint(rp_type type, uint32_t capacity) {
    return sizeof(rp_chunk) + capacity * rp_type_size(type);
}

static rp_atom *const *atoms_of(const rp_chunk *chunk) {
    return (rp_atom *const *)chunk->cells;
}

rp_chunk *rp_chunk_new(rp_heap *heap, rp_type type, uint32_t rows) {
    uint16_t capacity = MIN_ROWS;
    while (capacity < rows)
        capacity *= 2;
    const size_t bytes = footprint(type, capacity);
    rp_chunk *chunk = capacity < RP_CHUNK_ROWS
                          ? rp_resize(NULL, 1, bytes)
                          : rp_free_list_take(&heap->free_lists[rp_type_size(type)], bytes);
    heap->used_bytes += bytes;
    heap->revision++;
    *chunk = (rp_chunk){.heap = heap, .refcount = 1, .capacity = capacity, .type = type};
    return chunk;
}

rp_chunk *rp_chunk_copy(const rp_chunk *chunk, uint32_t rows) {
    rp_chunk *copy = rp_chunk_new(chunk->heap, chunk->type, rows);
    copy->count = chunk->count;
    memcpy(copy->cells, chunk->cells, chunk->count * rp_type_size(chunk->type));
    if (rp_type_is_atom(chunk->type))
        for (uint32_t i = 0; i < chunk->count; i++)
            rp_atom_retain(atoms_of(chunk)[i]);
    return copy;
}

void rp_chunk_release(rp_chunk *chunk) {
    chunk->heap->revision++;
    if (--chunk->refcount)
        return;
    if (rp_type_is_atom(chunk->type))
        for (uint32_t i = 0; i < chunk->count; i++)
            rp_atom_release(atoms_of(chunk)[i]);

    rp_heap *heap = chunk->heap;
    const size_t bytes = footprint(chunk->type, chunk->capacity);
    heap->used_bytes -= bytes;
    if (chunk->capacity < RP_CHUNK_ROWS)
        free(chunk);
    else
        rp_free_list_give(&heap->free_lists[rp_type_size(chunk->type)], chunk, bytes);
}

bool rp_chunk_equal(const rp_chunk *a, const rp_chunk *b) {
    return a->count == b->count &&
           !memcmp(a->cells, b->cells, a->count * rp_type_size(a->type));
}

/* A word that stands for cell I in any process. */
static uint64_t canonical(const rp_chunk *chunk, uint32_t i) {
    const rp_cell cell = rp_chunk_get(chunk, chunk->type, i);
    if (rp_type_is_atom(chunk->type))
        return rp_atom_hash(cell.atom);
    if ((chunk->type == RP_F64 && isnan(cell.f64)) ||
        (chunk->type == RP_F32 && isnan(cell.f32)))
        return UINT64_MAX;
    return cell.entity;
}

uint64_t rp_chunk_hash(rp_chunk *chunk) {
    if (chunk->known != RP_HASH) {
        uint64_t words[RP_CHUNK_ROWS];
        for (uint32_t i = 0; i < chunk->count; i++)
            words[i] = canonical(chunk, i);
        chunk->hash = XXH3_64bits(words, chunk->count * sizeof *words);
        chunk->known = RP_HASH;
    }
    return chunk->hash;
}

uint64_t rp_chunk_fingerprint(rp_chunk *chunk) {
    if (chunk->known == RP_UNKNOWN) {
        chunk->hash = ++chunk->heap->fingerprints;
        chunk->known = RP_FINGERPRINT;
    }
    return chunk->hash;
}

size_t rp_chunk_bytes(rp_type type, uint32_t capacity) {
    return footprint(type, capacity) + RP_BLOCK_OVERHEAD;
}

size_t rp_chunk_atom_bytes(const rp_chunk *chunk, const rp_chunk *other) {
    size_t bytes = 0;
    const uint32_t comparable = other && other->type == chunk->type ? other->count : 0;
    for (uint32_t i = 0; i < chunk->count; i++) {
        const rp_atom *atom = atoms_of(chunk)[i];
        const rp_atom *counterpart = i < comparable ? atoms_of(other)[i] : NULL;
        if (atom != counterpart && (i == 0 || atom != atoms_of(chunk)[i - 1]))
            bytes += rp_atom_unshared_bytes(atom, counterpart);
    }
    return bytes;
}
