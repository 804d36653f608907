#include "world/chunk.h"

#include "world/hash.h"
#include "world/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_ROWS = 4, MOST_SPARE_BYTES = 64 << 20 };

static size_t footprint(rp_type type, uint32_t capacity) {
    return sizeof(rp_chunk) + capacity * rp_type_size(type);
}

static rp_atom *const *atoms_of(const rp_chunk *chunk) {
    return (rp_atom *const *)chunk->cells;
}

void rp_heap_clear(rp_heap *heap) {
    for (size_t size = 0; size <= sizeof(rp_cell); size++) {
        rp_spares *spares = &heap->spares[size];
        while (spares->count)
            free(spares->chunks[--spares->count]);
        free(spares->chunks);
        *spares = (rp_spares){0};
    }
    heap->spare_bytes = 0;
}

rp_chunk *rp_chunk_new(rp_heap *heap, rp_type type, uint32_t rows) {
    uint16_t capacity = LEAST_ROWS;
    while (capacity < rows)
        capacity *= 2;
    const size_t bytes = footprint(type, capacity);
    rp_spares *spares = &heap->spares[rp_type_size(type)];
    rp_chunk *chunk;
    if (capacity < RP_CHUNK_ROWS) {
        chunk = rp_resize(NULL, 1, bytes);
    } else if (spares->count) {
        chunk = spares->chunks[--spares->count];
        heap->spare_bytes -= bytes;
    } else {
        chunk = rp_allocate_aligned(bytes);
    }
    heap->used_bytes += bytes;
    *chunk = (rp_chunk){.heap = heap, .holders = 1, .capacity = capacity, .type = type};
    return chunk;
}

rp_chunk *rp_chunk_copy(const rp_chunk *chunk, uint32_t rows) {
    rp_chunk *copy = rp_chunk_new(chunk->heap, chunk->type, rows);
    copy->count = chunk->count;
    memcpy(copy->cells, chunk->cells, chunk->count * rp_type_size(chunk->type));
    if (rp_type_is_atom(chunk->type))
        for (uint32_t i = 0; i < chunk->count; i++)
            rp_atom_hold(atoms_of(chunk)[i]);
    return copy;
}

void rp_chunk_drop(rp_chunk *chunk) {
    if (--chunk->holders)
        return;
    if (rp_type_is_atom(chunk->type))
        for (uint32_t i = 0; i < chunk->count; i++)
            rp_atom_drop(atoms_of(chunk)[i]);

    rp_heap *heap = chunk->heap;
    const size_t bytes = footprint(chunk->type, chunk->capacity);
    heap->used_bytes -= bytes;
    if (chunk->capacity < RP_CHUNK_ROWS || heap->spare_bytes >= MOST_SPARE_BYTES) {
        free(chunk);
        return;
    }
    rp_spares *spares = &heap->spares[rp_type_size(chunk->type)];
    spares->chunks = rp_reserve(spares->chunks, &spares->capacity, spares->count + 1,
                                sizeof(rp_chunk *));
    spares->chunks[spares->count++] = chunk;
    heap->spare_bytes += bytes;
}

bool rp_chunk_equal(const rp_chunk *a, const rp_chunk *b) {
    return a->count == b->count &&
           !memcmp(a->cells, b->cells, a->count * rp_type_size(a->type));
}

/* A word that stands for cell I in any process. */
static uint64_t canonical(const rp_chunk *chunk, uint32_t i) {
    const size_t size = rp_type_size(chunk->type);
    rp_cell cell = {0};
    memcpy(&cell, chunk->cells + i * size, size);
    if (rp_type_is_atom(chunk->type))
        return rp_atom_hash(cell.atom);
    if ((chunk->type == RP_F64 && isnan(cell.f64)) ||
        (chunk->type == RP_F32 && isnan(cell.f32)))
        return UINT64_MAX;
    return cell.entity;
}

uint64_t rp_chunk_hash(rp_chunk *chunk) {
    if (!chunk->hashed) {
        uint64_t words[RP_CHUNK_ROWS];
        for (uint32_t i = 0; i < chunk->count; i++)
            words[i] = canonical(chunk, i);
        chunk->hash = XXH3_64bits(words, chunk->count * sizeof *words);
        chunk->hashed = true;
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
        const bool repeated = i > 0 && atom == atoms_of(chunk)[i - 1];
        if (!repeated)
            bytes += rp_atom_bytes_beyond(atom, i < comparable ? atoms_of(other)[i] : NULL);
    }
    return bytes;
}
