/* Random numbers, from SplitMix64, whose whole state is one word. Any word is a good
 * seed. */
#ifndef RP_RANDOM_H
#define RP_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} rp_random;

uint64_t rp_random_bits(rp_random *random);

/* Uniform in [0, BOUND). BOUND must not be zero. */
uint64_t rp_random_below(rp_random *random, uint64_t bound);

/* Uniform in [0, 1). */
double rp_random_unit(rp_random *random);

#endif
