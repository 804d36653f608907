#include "sim/neighbours.h"

#include "sim/packed-index.h"
#include "world/memory.h"
#include "world/query.h"

#include <stdlib.h>
#include <string.h>

/* An index pays once it has had so many queries, and one for so many colliders. */
enum { SEARCHES = 8, FEWEST_QUERIES = 16, COLLIDERS_A_QUERY = 16 };

/* A filter that has been asked about, with radii of one order of size. */
typedef struct {
    rp_query filter;
    double radius;
    size_t asked;        /* since colliders last changed */
    size_t asked_before; /* in the last such stretch that had any */
    bool tried;
    rp_packed_index *packed; /* may be NULL though it has been tried */
} search;

/* It shares the colliders' columns, so a change to one gives it a new list of chunks. */
struct rp_neighbours {
    rp_spatial_cache *cache;
    rp_world_stamp stamp;
    rp_stock_schemas stock;
    rp_column *columns;
    size_t column_count, column_capacity;
    size_t collider_count;
    search searches[SEARCHES];
    size_t search_count;
};

rp_neighbours *rp_neighbours_new(rp_spatial_cache *cache) {
    rp_neighbours *neighbours = rp_allocate(1, sizeof *neighbours);
    neighbours->cache = cache;
    return neighbours;
}

static void forget_index(search *of) {
    rp_packed_index_free(of->packed);
    of->packed = NULL;
    of->tried = false;
    of->asked_before = of->asked ? of->asked : of->asked_before;
    of->asked = 0;
}

static void keep_columns(rp_neighbours *neighbours, size_t count) {
    while (neighbours->column_count > count)
        rp_column_clear(&neighbours->columns[--neighbours->column_count]);
}

void rp_neighbours_free(rp_neighbours *neighbours) {
    for (int i = 0; i < SEARCHES; i++)
        forget_index(&neighbours->searches[i]);
    keep_columns(neighbours, 0);
    free(neighbours->columns);
    free(neighbours);
}

/* Makes LIVE the column at INDEX, and returns whether it was that already. */
static bool follow_column(rp_neighbours *neighbours, size_t index, const rp_column *live) {
    if (index < neighbours->column_count && neighbours->columns[index].list == live->list)
        return true;
    keep_columns(neighbours, index);
    neighbours->columns = rp_reserve(neighbours->columns, &neighbours->column_capacity,
                                     index + 1, sizeof *live);
    neighbours->columns[neighbours->column_count++] = rp_column_share(live);
    return false;
}

static void follow_world(rp_neighbours *neighbours, rp_spatial_query query) {
    bool same = !memcmp(neighbours->stock.schemas, query.stock->schemas,
                        sizeof query.stock->schemas);
    if (same && rp_world_is_as_stamped(query.world, neighbours->stamp))
        return;
    const uint32_t archetypes = rp_store_archetype_count(rp_world_store(query.world));
    size_t count = 0;
    neighbours->collider_count = 0;
    for (uint32_t i = 0; i < archetypes; i++) {
        rp_stock_columns found;
        if (!rp_find_stock_columns(query.stock, rp_world_table(query.world, i), &found))
            continue;
        neighbours->collider_count += rp_table_rows(found.table);
        same &= follow_column(neighbours, count++, &found.table->columns[RP_ENTITY_COLUMN]);
        for (int j = 0; j < RP_COLLIDER_FIELDS; j++)
            if (rp_stock_column(&found, j))
                same &= follow_column(neighbours, count++, rp_stock_column(&found, j));
    }
    same &= count == neighbours->column_count;
    keep_columns(neighbours, count);
    for (int i = 0; !same && i < SEARCHES; i++)
        forget_index(&neighbours->searches[i]);
    neighbours->stock = *query.stock;
    neighbours->stamp = rp_stamp_world(query.world);
}

static bool same_schemas(const rp_schema *const *a, const rp_schema *const *b,
                         uint32_t count) {
    while (count > 0 && a[count - 1] == b[count - 1])
        count--;
    return count == 0;
}

static search *search_for(rp_neighbours *neighbours, const rp_query *filter,
                          double radius) {
    for (size_t i = 0; i < SEARCHES && i < neighbours->search_count; i++) {
        search *known = &neighbours->searches[i];
        if (known->filter.with_count == filter->with_count &&
            known->filter.without_count == filter->without_count &&
            same_schemas(known->filter.with, filter->with, filter->with_count) &&
            same_schemas(known->filter.without, filter->without, filter->without_count) &&
            rp_packed_index_suits(known->radius, radius))
            return known;
    }
    search *oldest = &neighbours->searches[neighbours->search_count++ % SEARCHES];
    rp_packed_index_free(oldest->packed);
    *oldest = (search){.filter = *filter, .radius = radius};
    return oldest;
}

/* Whether a change of components that is still deferred could alter the answer. */
static bool is_unsettled(rp_spatial_query query) {
    if (rp_query_is_flushed(query.world))
        return false;
    rp_query stock;
    stock.with_count = stock.without_count = 0;
    for (int i = 0; i < RP_STOCK_COMPONENTS; i++)
        stock.with[stock.with_count++] = query.stock->schemas[i];
    return rp_query_is_affected(query.world, query.filter) ||
           rp_query_is_affected(query.world, &stock);
}

rp_spatial_result rp_find_neighbours(rp_neighbours *neighbours, rp_spatial_query query,
                                     rp_vector centre, double radius) {
    if (!is_unsettled(query)) {
        follow_world(neighbours, query);
        search *it = search_for(neighbours, query.filter, radius);
        const size_t enough =
            FEWEST_QUERIES + neighbours->collider_count / COLLIDERS_A_QUERY;
        if (!it->tried && (++it->asked > enough || it->asked_before > enough)) {
            it->tried = true;
            it->packed = rp_packed_index_new(query, it->radius);
        } else if (it->tried) {
            it->asked++;
        }
        rp_spatial_result result = {0};
        if (it->packed && rp_packed_index_circle(it->packed, centre, radius, &result))
            return result;
    }
    return rp_spatial_cache_circle(neighbours->cache, query, centre, radius);
}
