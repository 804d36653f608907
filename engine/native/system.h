/* A native system: a kernel, with the query and the fields that it runs over. */
#ifndef RP_SYSTEM_H
#define RP_SYSTEM_H

#include "native/kernel.h"
#include "world/iterator.h"

enum { RP_MAX_TESTED_COMPONENTS = 64, RP_PASSED_SPANS = 1024 };

typedef struct {
    rp_kernel *kernel;
    rp_query query;
    rp_access fields[RP_MAX_ITERATED_FIELDS];
    uint32_t field_count;
    const rp_schema *components[RP_MAX_TESTED_COMPONENTS];
    uint32_t component_count;
    uint64_t
        *passed; /* NULL, unless it writes no field: RP_PASSED_SPANS, for read-only.h */
} rp_native_system;

/* What a kernel is given besides its columns. */
typedef struct {
    const void *values;
    uint64_t fingerprint; /* of all that it can read through those, or zero if not known */
    const rp_world *before; /* the world that the tick began from, if it reads that */
} rp_arguments;

/* Which of SYSTEM's components the entities of TABLE have. */
static inline rp_component_set rp_tested_components(const rp_native_system *system,
                                                    const rp_table *table) {
    rp_component_set has = 0;
    for (uint32_t i = 0; i < system->component_count; i++)
        if (rp_table_find(table, system->components[i]))
            has |= UINT64_C(1) << i;
    return has;
}

#endif
