/* Chunks: reference-counted arrays of up to RP_CHUNK_ROWS cells of one type. A column is a
 * list of chunks, and a chunk is the unit that copies of a world share, and copy on
 * write. */
#ifndef RP_CHUNK_H
#define RP_CHUNK_H

#include "world/heap.h"

enum { RP_CHUNK_ROWS = 1024 };

/* What a chunk's HASH is. Writing a cell makes it unknown. */
enum { RP_UNKNOWN, RP_FINGERPRINT, RP_HASH };

typedef struct {
    rp_heap *heap;
    uint64_t hash; /* as KNOWN says */
    uint32_t refcount;
    uint16_t count;
    uint16_t capacity;
    uint8_t type;
    uint8_t known;
    _Alignas(16) unsigned char cells[];
} rp_chunk;

/* These two take the chunk's TYPE, which the caller has at hand. They leave the reference
 * counts of atoms alone. */
static inline rp_cell rp_chunk_get(const rp_chunk *chunk, rp_type type, uint32_t index) {
    rp_cell cell = {0};
    rp_copy_cell(&cell, chunk->cells + index * rp_type_size(type), type);
    return cell;
}

static inline void rp_chunk_put(rp_chunk *chunk, rp_type type, uint32_t index,
                                rp_cell cell) {
    rp_copy_cell(chunk->cells + index * rp_type_size(type), &cell, type);
}

/* An empty chunk with room for at least ROWS cells. */
rp_chunk *rp_chunk_new(rp_heap *heap, rp_type type, uint32_t rows);

/* An unshared copy of CHUNK with room for at least ROWS cells. */
rp_chunk *rp_chunk_copy(const rp_chunk *chunk, uint32_t rows);

void rp_chunk_release(rp_chunk *chunk);

bool rp_chunk_equal(const rp_chunk *a, const rp_chunk *b);

/* Depends on the cells' contents alone. All NaNs hash as one. */
uint64_t rp_chunk_hash(rp_chunk *chunk);

/* A number that only chunks with the same cells have, and that costs nothing to make. It
 * may change though they do not. */
uint64_t rp_chunk_fingerprint(rp_chunk *chunk);

/* The memory of a chunk of TYPE with room for CAPACITY cells, less that of its atoms. */
size_t rp_chunk_bytes(rp_type type, uint32_t capacity);

/* The memory of CHUNK's atoms that OTHER, which may be NULL, does not share. */
size_t rp_chunk_atom_bytes(const rp_chunk *chunk, const rp_chunk *other);

#endif
