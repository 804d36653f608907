#include "world/private.h"

#include "world/memory.h"

rp_table *rp_world_table_for(rp_world *world, uint32_t archetype,
                             const rp_schema *const *schemas, uint32_t count) {
    if (archetype >= world->table_count) {
        world->tables = rp_resize(world->tables, archetype + 1, sizeof(rp_table *));
        while (world->table_count <= archetype)
            world->tables[world->table_count++] = NULL;
    }
    if (!world->tables[archetype]) {
        const rp_schema *sorted[RP_MAX_COMPONENTS];
        memcpy(sorted, schemas, count * sizeof(rp_schema *));
        rp_sort_schemas(sorted, count);
        world->tables[archetype] = rp_table_new(rp_store_heap(world->store), sorted, count);
    }
    return rp_world_writable_table(world, archetype);
}
