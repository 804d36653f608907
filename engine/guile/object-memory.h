/* The regions of memory that a change to an object will write to, by Guile's own layout of
 * each kind of object. These give them to rp_touch(). */
#ifndef RP_GUILE_OBJECT_MEMORY_H
#define RP_GUILE_OBJECT_MEMORY_H

#include "guile/changes.h"

enum { RP_PAGE_BYTES = 256 };

/* The elements of a vector of any kind. */
typedef struct {
    SCM object;
    unsigned char *bytes;
    size_t size;
    bool plain;
} rp_elements;

/* COUNT words of OBJECT, from its word FIRST. */
bool rp_touch_words(rp_change *now, SCM object, size_t first, size_t count);

rp_elements rp_elements_of_vector(SCM vector);

rp_elements rp_elements_of_bytevector(SCM bytes);

/* The pages that have any of SIZE bytes from OFFSET. */
void rp_touch_pages(rp_change *now, rp_elements all, size_t offset, size_t size);

void rp_touch_header(rp_change *now, SCM table);

void rp_touch_bucket(rp_change *now, SCM table, size_t index);

void rp_touch_buckets(rp_change *now, SCM table);

void rp_touch_object(rp_change *now, SCM object);

#endif
