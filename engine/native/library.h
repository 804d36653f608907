/* Kernels from C source: built by the system's cc, cached on disk, and loaded.
 *
 * These functions block, touch no world, and may run on any thread. */
#ifndef RP_LIBRARY_H
#define RP_LIBRARY_H

#include "native/kernel.h"

typedef struct rp_library rp_library;

typedef struct {
    char text[1024];
} rp_build_error;

/* Loads SOURCE, which defines an rp_kernel named "kernel". It is built unless the
 * folder CACHE has it for this processor. Returns NULL, with ERROR set, on failure. */
rp_library *rp_library_open(const char *source, const char *cache, rp_build_error *error);
void rp_library_close(rp_library *library);

rp_kernel *rp_library_kernel(const rp_library *library);

#endif
