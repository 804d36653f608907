/* The engine's own functions for tiles and space, called from C for each of some points.
 * queries.scm gives them the world that it has made. Each returns how much it has found. */
#include "sim/spatial-cache.h"
#include "world/entity.h"
#include "world/grid.h"

static rp_spatial_cache *cache;

static rp_spatial_query query_in(const rp_world *world, const rp_stock_schemas *stock) {
    static const rp_query any;
    if (!cache)
        cache = rp_spatial_cache_new(rp_world_store(world));
    return (rp_spatial_query){world, stock, &any};
}

long tile_refs(const rp_world *world, const rp_stock_schemas *stock, rp_entity map,
               long count, const double *points) {
    const rp_field_id field = rp_stock_id(stock, RP_TILEMAP_GRID);
    long found = 0;
    for (const double *at = points; at < points + 2 * count; at += 2) {
        rp_cell grid;
        rp_get(world, map, field, RP_PRESENT, &grid);
        if (rp_grid_get(grid.atom, (rp_tile_coord){(int32_t)at[0], (int32_t)at[1]}))
            found++;
    }
    return found;
}

long overlaps(const rp_world *world, const rp_stock_schemas *stock, long count,
              const rp_entity *entities) {
    const rp_spatial_query query = query_in(world, stock);
    long found = 0;
    for (long i = 0; i < count; i++)
        found += rp_spatial_cache_overlaps(cache, query, entities[i]).count > 0;
    return found;
}

long rays(const rp_world *world, const rp_stock_schemas *stock, long count,
          const double *points) {
    const rp_spatial_query query = query_in(world, stock);
    long found = 0;
    for (const double *at = points; at < points + 2 * count; at += 2) {
        const rp_vector from = {{at[0], at[1]}};
        found += (long)rp_spatial_cache_cast(
                     cache, query, &(rp_collider){.shape = {{from, from}, .origin = from}},
                     (rp_vector){{300, 200}}, &(rp_collision){0})
                     .count;
    }
    return found;
}
