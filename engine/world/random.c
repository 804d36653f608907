#include "world/random.h"

uint64_t rp_random_bits(rp_random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

uint64_t rp_random_below(rp_random *random, uint64_t bound) {
    const uint64_t uneven = -bound % bound; /* 2^64 mod BOUND */
    uint64_t bits = rp_random_bits(random);
    while (bits < uneven)
        bits = rp_random_bits(random);
    return bits % bound;
}

double rp_random_unit(rp_random *random) {
    return (double)(rp_random_bits(random) >> 11) * 0x1p-53;
}
