/* Allocation that cannot fail.
 *
 * Every size that a user chooses is checked against a limit before it gets here, so
 * an allocator that says no means that the machine is out of memory. */
#ifndef RP_MEMORY_H
#define RP_MEMORY_H

#include <stddef.h>

/* COUNT zeroed items of SIZE bytes. Release them with free(). */
void *rp_allocate(size_t count, size_t size);

/* SIZE uninitialised bytes, a power of two, at a multiple of it. */
void *rp_allocate_aligned(size_t size);

/* ITEMS, which may be NULL, resized to COUNT items of SIZE bytes. */
void *rp_resize(void *items, size_t count, size_t size);

/* ITEMS, with room for at least NEEDED of them. CAPACITY is doubled as required. */
void *rp_enlarge(void *items, size_t *capacity, size_t needed, size_t size);

static inline void *rp_reserve(void *items, size_t *capacity, size_t needed, size_t size) {
    return needed <= *capacity ? items : rp_enlarge(items, capacity, needed, size);
}

/* About what the allocator adds to each block. */
enum { RP_BLOCK_OVERHEAD = 24 };

/* For blocks that a garbage collector must scan. */
typedef struct {
    void *(*allocate)(size_t size); /* cannot fail */
    void (*release)(void *block);
} rp_allocator;

#endif
