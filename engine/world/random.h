/* Random numbers, from SplitMix64, whose whole state is one word. Any word is a good
 * seed. The compiler puts this text in the C that it writes. */
#ifndef RP_RANDOM_H
#define RP_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} rp_random;

static inline uint64_t rp_random_bits(rp_random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* Uniform in [0, BOUND). BOUND must not be zero. */
static inline uint64_t rp_random_below(rp_random *random, uint64_t bound) {
    uint64_t bits = rp_random_bits(random);
    while (bits < bound && bits < -bound % bound) /* the second is 2^64 mod BOUND */
        bits = rp_random_bits(random);
    return bits % bound;
}

/* Uniform in [0, 1). */
static inline double rp_random_unit(rp_random *random) {
    return (double)(rp_random_bits(random) >> 11) * 0x1p-53;
}

#endif
