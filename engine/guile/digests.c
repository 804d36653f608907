/* A primitive that hashes bytes to 128 bits, for cache keys and for telling whether
 * something has changed. */
#include "guile/init.h"
#include "guile/primitives.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

/* Returns 32 hexadecimal digits for BYTES. Any thread may call it. */
static SCM digest(SCM bytes) {
    const size_t size = scm_c_bytevector_length(bytes);
    const XXH128_hash_t hash = XXH3_128bits(SCM_BYTEVECTOR_CONTENTS(bytes), size);
    scm_remember_upto_here_1(bytes);
    char digits[33];
    snprintf(digits, sizeof digits, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return scm_from_latin1_string(digits);
}

void rp_init_digests(void) {
    rp_define_primitives((const rp_primitive[]){{"%digest", 1, digest}, {0}});
}
