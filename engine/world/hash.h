/* Building one 64-bit hash out of many pieces. The order of the pieces matters. */
#ifndef RP_HASH_H
#define RP_HASH_H

#include <stdint.h>

#define XXH_INLINE_ALL /* the pieces are small, and a call would cost more than they do */
#include <xxhash.h>

static inline uint64_t rp_hash_add(uint64_t hash, uint64_t piece) {
    return XXH3_64bits_withSeed(&piece, sizeof piece, hash);
}

#endif
