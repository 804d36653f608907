#include "world/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *memory) {
    if (!memory) {
        perror("reprise");
        abort();
    }
    return memory;
}

/* calloc() would pass by the thread's cache of small blocks. */
void *rp_allocate(size_t count, size_t size) {
    return memset(rp_resize(NULL, count, size), 0, count * size);
}

void *rp_allocate_aligned(size_t size) { return checked(aligned_alloc(size, size)); }

void *rp_resize(void *items, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count ? count : 1, size, &bytes))
        return checked(NULL);
    return checked(items ? realloc(items, bytes) : malloc(bytes)); /* which is quicker */
}

void *rp_enlarge(void *items, size_t *capacity, size_t needed, size_t size) {
    enum { LEAST_BYTES = 256 }; /* or what grows from nothing is moved again and again */
    const size_t usual = *capacity ? 2 * *capacity : LEAST_BYTES / size;
    *capacity = needed > usual ? needed : usual;
    return rp_resize(items, *capacity, size);
}
