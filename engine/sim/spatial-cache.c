#include "sim/spatial-cache.h"

#include "sim/spatial-hash.h"
#include "world/entity.h"
#include "world/memory.h"
#include "world/query.h"

#include <stdlib.h>
#include <string.h>

/* Rows that are compared at once; and how far a ray is followed at first. */
enum { STRIDE = 64, FIRST_RAY_DISTANCE = 64 };

/* The role of an item in the index is its archetype, or this. */
#define INVALID UINT32_MAX

/* A table as it was last seen. */
typedef struct {
    rp_column entities;
    rp_column fields[RP_COLLIDER_FIELDS];
    rp_id_list items; /* by row */
} mirror;

/* A collider. One with an error is indexed as being everywhere, so that every query reports
 * it. */
typedef struct {
    rp_collider collider;
    rp_physics_error error;
    bool tiled;
} item;

struct rp_spatial_cache {
    const rp_store *store;
    rp_world_stamp stamp;
    rp_stock_schemas stock;
    mirror *mirrors; /* by archetype */
    uint32_t mirror_count;
    item *items;
    size_t item_count, item_capacity;
    rp_id_list spare; /* items */
    rp_id_list changed, found;
    rp_spatial_hash *index;
    rp_entity *entities;
    size_t entity_capacity;
};

rp_spatial_cache *rp_spatial_cache_new(const rp_store *store) {
    rp_spatial_cache *cache = rp_allocate(1, sizeof *cache);
    cache->store = store;
    cache->index = rp_spatial_hash_new();
    return cache;
}

/* Keeping up with the world. */

static void truncate_mirror(rp_spatial_cache *cache, mirror *seen, uint32_t rows) {
    while (seen->items.count > rows) {
        const uint32_t number = seen->items.items[--seen->items.count];
        rp_spatial_hash_remove(cache->index, number);
        rp_id_list_add(&cache->spare, number);
    }
}

static void clear_mirror(rp_spatial_cache *cache, mirror *seen) {
    if (!seen->items.count)
        return;
    truncate_mirror(cache, seen, 0);
    rp_column_clear(&seen->entities);
    for (int i = 0; i < RP_COLLIDER_FIELDS; i++)
        rp_column_clear(&seen->fields[i]);
}

void rp_spatial_cache_free(rp_spatial_cache *cache) {
    for (uint32_t i = 0; i < cache->mirror_count; i++) {
        clear_mirror(cache, &cache->mirrors[i]);
        free(cache->mirrors[i].items.items);
    }
    rp_spatial_hash_free(cache->index);
    free(cache->mirrors);
    free(cache->items);
    free(cache->spare.items);
    free(cache->changed.items);
    free(cache->found.items);
    free(cache->entities);
    free(cache);
}

/* Adds to CHANGED the rows that two chunks, which start at row FIRST, disagree on. */
static void compare_chunks(const rp_chunk *a, const rp_chunk *b, uint32_t first,
                           rp_id_list *changed) {
    const size_t size = rp_type_size(a->type);
    const uint32_t count = a->count < b->count ? a->count : b->count;
    if (!memcmp(a->cells, b->cells, count * size))
        return;
    for (uint32_t start = 0; start < count; start += STRIDE) {
        const uint32_t end = start + STRIDE < count ? start + STRIDE : count;
        if (!memcmp(a->cells + start * size, b->cells + start * size, (end - start) * size))
            continue;
        for (uint32_t row = start; row < end; row++)
            if (size == sizeof(rp_cell)
                    ? ((const uint64_t *)a->cells)[row] != ((const uint64_t *)b->cells)[row]
                    : memcmp(a->cells + row * size, b->cells + row * size, size) != 0)
                rp_id_list_add(changed, first + row);
    }
}

static void sync_column(rp_column *seen, const rp_column *live, rp_id_list *changed) {
    if (seen->list == live->list)
        return;
    const uint32_t rows = seen->length < live->length ? seen->length : live->length;
    bool stale = seen->length != live->length;
    for (uint32_t i = 0; i < rp_chunks_for(rows); i++) {
        const rp_chunk *then = rp_column_chunk(seen, i), *now = rp_column_chunk(live, i);
        if (then != now) {
            compare_chunks(then, now, i * RP_CHUNK_ROWS, changed);
            stale = true;
        }
    }
    if (stale) {
        rp_column_clear(seen);
        *seen = rp_column_share(live);
    }
}

static uint32_t new_item(rp_spatial_cache *cache) {
    if (cache->spare.count)
        return cache->spare.items[--cache->spare.count];
    cache->items = rp_reserve(cache->items, &cache->item_capacity, cache->item_count + 1,
                              sizeof(item));
    return cache->item_count++;
}

static void read_item(rp_spatial_cache *cache, const rp_stock_columns *columns,
                      uint32_t archetype, uint32_t row) {
    const uint32_t number = cache->mirrors[archetype].items.items[row];
    item *read = &cache->items[number];
    read->error = (rp_physics_error){0};
    read->tiled = columns->starts[RP_TILEMAP];
    rp_stock_values values;
    rp_read_row(columns, row, RP_COLLIDER_FIELDS, &values);
    if (rp_read_collider(&values, &read->collider, &read->error))
        rp_spatial_hash_put(cache->index, number, read->collider.shape.box,
                            rp_category_of(&read->collider, archetype));
    else if (read->error.kind)
        rp_spatial_hash_put(cache->index, number,
                            rp_grown((rp_box){0}, 4 * RP_MAX_COORDINATE),
                            (rp_category){.role = INVALID});
    else
        rp_spatial_hash_remove(cache->index, number);
}

static void sync_table(rp_spatial_cache *cache, const rp_stock_columns *columns,
                       uint32_t archetype) {
    mirror *seen = &cache->mirrors[archetype];
    rp_id_list *changed = &cache->changed;
    sync_column(&seen->entities, &columns->table->columns[RP_ENTITY_COLUMN], changed);
    for (int i = 0; i < RP_COLLIDER_FIELDS; i++) {
        const rp_column *live = rp_stock_column(columns, i);
        if (live)
            sync_column(&seen->fields[i], live, changed);
    }
    const uint32_t rows = rp_table_rows(columns->table);
    truncate_mirror(cache, seen, rows);
    while (seen->items.count < rows) {
        rp_id_list_add(changed, seen->items.count);
        rp_id_list_add(&seen->items, new_item(cache));
    }
    while (changed->count)
        read_item(cache, columns, archetype, changed->items[--changed->count]);
}

static void sync_world(rp_spatial_cache *cache, rp_spatial_query query) {
    const bool redefined = memcmp(cache->stock.schemas, query.stock->schemas,
                                  sizeof cache->stock.schemas) != 0;
    if (!redefined && rp_world_is_as_stamped(query.world, cache->stamp))
        return;
    const uint32_t count = rp_store_archetype_count(cache->store);
    if (cache->mirror_count < count)
        cache->mirrors = rp_resize(cache->mirrors, count, sizeof(mirror));
    while (cache->mirror_count < count)
        cache->mirrors[cache->mirror_count++] = (mirror){0};

    cache->stock = *query.stock;
    for (uint32_t i = 0; i < count; i++) {
        rp_stock_columns columns;
        const bool wanted =
            rp_find_stock_columns(query.stock, rp_world_table(query.world, i), &columns);
        if (redefined || !wanted)
            clear_mirror(cache, &cache->mirrors[i]);
        if (wanted)
            sync_table(cache, &columns, i);
    }
    cache->stamp = rp_stamp_world(query.world);
}

/* Queries. */

/* A row outlasts its entity and its components until the outermost query ends. */
static bool is_collider(rp_spatial_query query, const item *candidate) {
    const rp_world *world = query.world;
    const rp_schema *const *schemas = query.stock->schemas;
    const rp_entity entity = candidate->collider.entity;
    if (!candidate->tiled)
        return rp_has_own_shape(world, query.stock, entity);
    return rp_has(world, entity, schemas[RP_TILEMAP]) &&
           (rp_has(world, entity, schemas[RP_SOLID]) ||
            rp_has(world, entity, schemas[RP_TRIGGER]));
}

typedef struct {
    rp_spatial_query query;
    const rp_collider *self; /* whose masks count, or NULL */
} criteria;

static bool may_match(rp_category category, const void *context) {
    const criteria *wanted = context;
    return category.role == INVALID ||
           ((!wanted->self || rp_masks_agree(wanted->self, category)) &&
            rp_query_may_match(wanted->query.world, wanted->query.filter, category.role));
}

/* The broad phase. Sets the cache's found items to those without an error that match QUERY
 * and touch AREA, and whose masks agree with those of SELF unless that is NULL. */
static rp_physics_error gather(rp_spatial_cache *cache, rp_spatial_query query, rp_box area,
                               const rp_collider *self) {
    rp_id_list *found = &cache->found;
    found->count = 0;
    rp_spatial_hash_find(cache->index, area,
                         (rp_category_filter){may_match, &(criteria){query, self}}, found);
    rp_physics_error error = {0};
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        const item *candidate = &cache->items[found->items[i]];
        if (!rp_query_matches(query.world, query.filter, candidate->collider.entity) ||
            !is_collider(query, candidate))
            continue;
        if (!candidate->error.kind)
            found->items[kept++] = found->items[i];
        else if (!error.kind || candidate->error.entity < error.entity)
            error = candidate->error;
    }
    found->count = kept;
    cache->entities =
        rp_reserve(cache->entities, &cache->entity_capacity, kept + 1, sizeof(rp_entity));
    return error;
}

static const rp_collider *found_at(const rp_spatial_cache *cache, size_t index) {
    return &cache->items[cache->found.items[index]].collider;
}

static int compare_entities(const void *first, const void *second) {
    const rp_entity a = *(const rp_entity *)first, b = *(const rp_entity *)second;
    return (a > b) - (a < b);
}

static rp_spatial_result sorted_result(rp_spatial_cache *cache, rp_physics_error error,
                                       size_t count) {
    qsort(cache->entities, count, sizeof(rp_entity), compare_entities);
    return (rp_spatial_result){error, cache->entities, count};
}

rp_spatial_result rp_spatial_cache_area(rp_spatial_cache *cache, rp_spatial_query query,
                                        rp_box area) {
    /* A point on a seam is in what begins there. */
    for (int axis = RP_X; axis < RP_AXES; axis++)
        area.high.on[axis] = rp_max(area.high.on[axis], area.low.on[axis] + 2 * RP_SKIN);
    sync_world(cache, query);
    const rp_physics_error error = gather(cache, query, area, NULL);
    const rp_shape box = {.box = area};
    size_t count = 0;
    for (size_t i = 0; i < cache->found.count; i++)
        if (rp_shapes_overlap(&box, &found_at(cache, i)->shape))
            cache->entities[count++] = found_at(cache, i)->entity;
    return sorted_result(cache, error, count);
}

rp_spatial_result rp_spatial_cache_circle(rp_spatial_cache *cache, rp_spatial_query query,
                                          rp_vector centre, double radius) {
    sync_world(cache, query);
    const rp_physics_error error =
        gather(cache, query, rp_grown((rp_box){centre, centre}, radius + RP_SKIN), NULL);
    size_t count = 0;
    for (size_t i = 0; i < cache->found.count; i++) {
        const rp_shape *shape = &found_at(cache, i)->shape;
        if (shape->compound ? rp_pieces_within(shape, centre, radius)
                            : rp_shape_within(shape, centre, radius))
            cache->entities[count++] = found_at(cache, i)->entity;
    }
    return sorted_result(cache, error, count);
}

rp_spatial_result rp_spatial_cache_overlaps(rp_spatial_cache *cache, rp_spatial_query query,
                                            rp_entity entity) {
    sync_world(cache, query);
    rp_stock_values values;
    rp_collider self;
    rp_physics_error error = {0};
    if (!rp_read_entity(query.world, query.stock, entity, &values) ||
        !rp_read_collider(&values, &self, &error))
        return (rp_spatial_result){.error = error};

    error = gather(cache, query, self.shape.box, &self);
    size_t count = 0;
    for (size_t i = 0; i < cache->found.count; i++) {
        const rp_collider *other = found_at(cache, i);
        const rp_shape *a = &self.shape, *b = &other->shape;
        if (other->entity != entity &&
            (a->grid ? !b->grid && rp_shapes_overlap(b, a) : rp_shapes_overlap(a, b)))
            cache->entities[count++] = other->entity;
    }
    return sorted_result(cache, error, count);
}

/* Whether MOVER strikes SHAPE on its way by MOTION, by the time UNTIL; and if so sets *HIT.
 */
static bool strikes(const rp_shape *mover, rp_vector motion, const rp_shape *shape,
                    double until, rp_collision *hit) {
    if (mover->compound || shape->compound)
        return rp_pieces_sweep_hit(mover, motion, shape, RP_ALL_FACES, hit) &&
               hit->impact.time <= until;
    rp_hit face = {.time = until};
    if (!rp_shape_sweep_hit(shape, (rp_moving_box){mover->box, motion}, RP_ALL_FACES,
                            &face))
        return false;
    *hit = (rp_collision){{face.time, .normal = rp_normal_of(face)}, face.time, face};
    return true;
}

/* Most casts end soon, so it is followed a little way, and then ever farther. */
rp_spatial_result rp_spatial_cache_cast(rp_spatial_cache *cache, rp_spatial_query query,
                                        const rp_collider *mover, rp_vector motion,
                                        rp_collision *hit) {
    sync_world(cache, query);
    const rp_moving_box swept = {mover->shape.box, motion};
    const double length = rp_max(fabs(motion.x), fabs(motion.y));
    double distance = FIRST_RAY_DISTANCE;
    for (;;) {
        double until = distance < length ? distance / length : 1;
        const rp_physics_error error = gather(cache, query, rp_swept_bounds(swept, until),
                                              mover->entity ? mover : NULL);
        size_t count = 0;
        for (size_t i = 0; i < cache->found.count; i++) {
            const rp_collider *other = found_at(cache, i);
            rp_collision next;
            if (other->entity != mover->entity &&
                strikes(&mover->shape, motion, &other->shape, until, &next) &&
                (!count || next.rank < hit->rank ||
                 (next.rank == hit->rank && other->entity < cache->entities[0]))) {
                *hit = next;
                until = rp_min(until, next.rank);
                cache->entities[0] = other->entity;
                count = 1;
            }
        }
        if (count || distance >= length)
            return sorted_result(cache, error, count);
        distance *= 4;
    }
}
