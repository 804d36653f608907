/* Key sets: the keys of one tick's events, for telling at once that none has some key. */
#ifndef RP_KEY_SET_H
#define RP_KEY_SET_H

#include "world/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* It keeps a part of each key's hash, so now and then it has a key that was not added. */
typedef struct {
    uint16_t *tags; /* probed linearly; zero is none. Release them with free(). */
    size_t mask;
} rp_key_set;

static inline rp_key_set rp_key_set_new(size_t most) {
    size_t size = 8;
    while (size < 2 * most)
        size *= 2;
    return (rp_key_set){rp_allocate(size, sizeof(uint16_t)), size - 1};
}

/* The place that has KEY's tag, or else would. */
static inline uint16_t *rp_key_set_find(rp_key_set set, int64_t key, uint16_t *tag) {
    const uint64_t hash = (uint64_t)key * UINT64_C(0x9e3779b97f4a7c15);
    size_t at = hash >> 32;
    *tag = (uint16_t)(hash >> 16) | 1;
    while (set.tags[at & set.mask] && set.tags[at & set.mask] != *tag)
        at++;
    return set.tags + (at & set.mask);
}

static inline void rp_key_set_add(rp_key_set set, int64_t key) {
    uint16_t tag;
    uint16_t *place = rp_key_set_find(set, key, &tag);
    *place = tag;
}

static inline bool rp_key_set_may_have(rp_key_set set, int64_t key) {
    uint16_t tag;
    return *rp_key_set_find(set, key, &tag) != 0;
}

#endif
