/* The heap: a slab allocator for full-sized chunks.
 *
 * A tick frees as many full chunks as the next one needs, so the heap keeps their blocks on
 * free lists. It cuts them from slabs of one huge page each, as a large world is otherwise
 * spread over more pages than the processor's TLB holds. */
#ifndef RP_HEAP_H
#define RP_HEAP_H

#include "world/cell.h"

/* Blocks of one size that are free. */
typedef struct {
    void **blocks;
    size_t count;
    size_t capacity;
    size_t stranded; /* how many were last found in slabs that are partly in use */
    size_t slabs_made;
    void *next_slab; /* or NULL */
} rp_free_list;

/* Zero is an empty heap. */
typedef struct {
    rp_free_list free_lists[sizeof(rp_cell) + 1]; /* by the size of a cell */
    size_t used_bytes;
    uint64_t revision;     /* see rp_world_stamp */
    uint64_t fingerprints; /* given to chunks so far */
} rp_heap;

/* A block of SIZE bytes, aligned for vector loads. SIZE is a few kilobytes, and always the
 * same for one FREE_LIST. */
void *rp_free_list_take(rp_free_list *free_list, size_t size);
void rp_free_list_give(rp_free_list *free_list, void *block, size_t size);

/* Frees the heap's memory, all of whose blocks must have been given back. */
void rp_heap_clear(rp_heap *heap);

#endif
