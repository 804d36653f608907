#include "sim/nearest.h"

#include "world/entity.h"
#include "world/memory.h"
#include "world/query.h"

#include <stdlib.h>
#include <string.h>

/* Making a tree costs about as much as this many scans of its chunk. */
enum { SCANS_BEFORE_TREE = 32, LEAF_POINTS = 16 };

/* Up to so many neighbours are kept in order as they are found. */
enum { FEW = 64 };

typedef struct {
    rp_vector at;
    uint32_t row; /* in the chunk */
} point;

/* Node 1 has all the points, and nodes 2N and 2N + 1 each have half of those of node N. */
typedef struct {
    uint32_t node, first, end;
} branch;

typedef struct {
    rp_chunk *chunks[RP_AXES];
    rp_box boxes[2 * RP_CHUNK_ROWS / LEAF_POINTS]; /* by node */
    uint32_t count;
    point points[];
} tree;

/* What is known of one chunk's worth of a table. */
typedef struct {
    uintptr_t addresses[RP_AXES]; /* of the chunks that were last there */
    uint32_t scans;               /* of those */
    tree *tree;                   /* or NULL */
} slot;

typedef struct {
    slot *slots;
    size_t count;
} slot_list;

struct rp_nearest_cache {
    rp_store *store;
    slot_list *tables; /* by archetype */
    size_t table_count;
    rp_neighbour *found;
    size_t found_capacity;
};

static double to_number(rp_cell cell, rp_type type) {
    return type == RP_F64 ? cell.f64 : type == RP_F32 ? (double)cell.f32 : (double)cell.i32;
}

static inline double number_at(const rp_chunk *chunk, uint32_t row) {
    return chunk->type == RP_F64
               ? ((const double *)chunk->cells)[row]
               : to_number(rp_chunk_get(chunk, chunk->type, row), chunk->type);
}

static inline rp_vector position_at(rp_chunk *const *chunks, uint32_t row) {
    return (rp_vector){{number_at(chunks[RP_X], row), number_at(chunks[RP_Y], row)}};
}

static bool is_finite(rp_vector at) { return isfinite(at.x) && isfinite(at.y); }

/* Trees. */

static bool is_leaf(branch part) { return part.end - part.first <= LEAF_POINTS; }

static branch half(branch part, bool upper) {
    const uint32_t middle = (part.first + part.end) / 2;
    return upper ? (branch){2 * part.node + 1, middle, part.end}
                 : (branch){2 * part.node, part.first, middle};
}

/* Hoare's selection: leaves no point of PART's lower half beyond one of its upper. */
static void partition(point *points, branch part, int axis) {
    const int middle = (int)half(part, true).first;
    for (int low = (int)part.first, high = (int)part.end - 1; low < high;) {
        const double pivot = points[middle].at.on[axis];
        int i = low, j = high;
        while (i <= j) {
            while (points[i].at.on[axis] < pivot)
                i++;
            while (points[j].at.on[axis] > pivot)
                j--;
            if (i <= j) {
                const point swapped = points[i];
                points[i++] = points[j];
                points[j--] = swapped;
            }
        }
        low = j < middle ? i : low;
        high = middle < i ? j : high;
    }
}

static void build(tree *made, branch part) {
    rp_box box = {{{INFINITY, INFINITY}}, {{-INFINITY, -INFINITY}}};
    for (uint32_t i = part.first; i < part.end; i++)
        for (int axis = RP_X; axis < RP_AXES; axis++) {
            box.low.on[axis] = rp_min(box.low.on[axis], made->points[i].at.on[axis]);
            box.high.on[axis] = rp_max(box.high.on[axis], made->points[i].at.on[axis]);
        }
    made->boxes[part.node] = box;
    if (is_leaf(part))
        return;
    const rp_vector size = rp_minus(box.high, box.low);
    partition(made->points, part, size.x > size.y ? RP_X : RP_Y);
    build(made, half(part, false));
    build(made, half(part, true));
}

static branch root(const tree *of) { return (branch){1, 0, of->count}; }

static tree *new_tree(rp_chunk *const *chunks) {
    tree *made = rp_allocate(1, sizeof *made + chunks[RP_X]->count * sizeof(point));
    for (int axis = RP_X; axis < RP_AXES; axis++) {
        made->chunks[axis] = chunks[axis];
        chunks[axis]->refcount++;
    }
    for (uint32_t row = 0; row < chunks[RP_X]->count; row++)
        if (is_finite(position_at(chunks, row)))
            made->points[made->count++] = (point){position_at(chunks, row), row};
    build(made, root(made));
    return made;
}

static void free_tree(tree *old) {
    for (int axis = RP_X; old && axis < RP_AXES; axis++)
        rp_chunk_release(old->chunks[axis]);
    free(old);
}

/* The cache. */

rp_nearest_cache *rp_nearest_cache_new(rp_store *store) {
    rp_nearest_cache *cache = rp_allocate(1, sizeof *cache);
    cache->store = store;
    cache->found = rp_reserve(NULL, &cache->found_capacity, 1, sizeof *cache->found);
    return cache;
}

void rp_nearest_cache_free(rp_nearest_cache *cache) {
    for (size_t i = 0; i < cache->table_count; i++) {
        for (size_t j = 0; j < cache->tables[i].count; j++)
            free_tree(cache->tables[i].slots[j].tree);
        free(cache->tables[i].slots);
    }
    free(cache->tables);
    free(cache->found);
    free(cache);
}

/* ITEMS, with zeroed ones added if their *COUNT is less than NEEDED. */
static void *extended(void *items, size_t *count, size_t needed, size_t size) {
    const size_t before = *count;
    if (needed <= before)
        return items;
    unsigned char *bytes = rp_reserve(items, count, needed, size);
    memset(bytes + before * size, 0, (*count - before) * size);
    return bytes;
}

static slot *slots_of(rp_nearest_cache *cache, uint32_t archetype, uint32_t count) {
    cache->tables =
        extended(cache->tables, &cache->table_count, archetype + 1, sizeof(slot_list));
    slot_list *list = &cache->tables[archetype];
    return list->slots = extended(list->slots, &list->count, count, sizeof(slot));
}

/* The tree of CHUNKS, or NULL if they are to be scanned. Pinned ones change in place. */
static const tree *tree_for(slot *known, rp_chunk *const *chunks) {
    const slot fresh = {.addresses = {(uintptr_t)chunks[RP_X], (uintptr_t)chunks[RP_Y]}};
    if (chunks[RP_X]->count <= LEAF_POINTS)
        return NULL;
    if (memcmp(known->addresses, fresh.addresses, sizeof fresh.addresses) != 0) {
        free_tree(known->tree);
        *known = fresh;
    }
    if (!known->tree && ++known->scans > SCANS_BEFORE_TREE)
        known->tree = new_tree(chunks);
    return known->tree;
}

/* Searching. */

typedef struct {
    rp_nearest_cache *cache;
    rp_nearest_query query;
    rp_neighbour limit; /* none that comes after this is wanted now */
    size_t count, examined;
    const rp_entity *entities; /* of the rows under way */
} search;

static inline double square_between(rp_vector a, rp_vector b) {
    const rp_vector way = rp_minus(a, b);
    return way.x * way.x + way.y * way.y;
}

static int compare_neighbours(const void *first, const void *second) {
    const rp_neighbour *a = first, *b = second;
    return a->square != b->square ? (a->square > b->square) - (a->square < b->square)
                                  : (a->entity > b->entity) - (a->entity < b->entity);
}

static void keep_nearest(search *work) {
    if (work->query.most > FEW)
        qsort(work->cache->found, work->count, sizeof(rp_neighbour), compare_neighbours);
    if (work->count >= work->query.most) {
        work->count = work->query.most;
        work->limit = work->cache->found[work->count - 1];
    }
}

static void offer(search *work, rp_neighbour near) {
    rp_nearest_cache *cache = work->cache;
    const rp_nearest_query *query = &work->query;
    if (near.entity == query->except || compare_neighbours(&near, &work->limit) > 0 ||
        !(rp_query_is_flushed(query->world) ||
          rp_query_matches(query->world, query->filter, near.entity)))
        return;
    cache->found =
        rp_reserve(cache->found, &cache->found_capacity, work->count + 1, sizeof near);
    size_t at = work->count++;
    for (; query->most <= FEW && at && compare_neighbours(&near, &cache->found[at - 1]) < 0;
         at--)
        cache->found[at] = cache->found[at - 1];
    cache->found[at] = near;
    if (work->count / (query->most <= FEW ? 1 : 2) >= query->most)
        keep_nearest(work);
}

static inline void examine(search *work, rp_vector at, uint32_t row) {
    const double square = square_between(at, work->query.from);
    work->examined++;
    if (square <= work->limit.square && is_finite(at))
        offer(work, (rp_neighbour){square, work->entities[row]});
}

static double square_to(const search *work, rp_box box) {
    const rp_vector from = work->query.from;
    return square_between((rp_vector){{rp_max(box.low.x, rp_min(from.x, box.high.x)),
                                       rp_max(box.low.y, rp_min(from.y, box.high.y))}},
                          from);
}

static void search_tree(search *work, const tree *in, branch part) {
    if (is_leaf(part)) {
        for (uint32_t i = part.first; i < part.end; i++)
            examine(work, in->points[i].at, in->points[i].row);
        return;
    }
    const double squares[] = {square_to(work, in->boxes[half(part, false).node]),
                              square_to(work, in->boxes[half(part, true).node])};
    const bool nearer = squares[true] < squares[false];
    if (squares[nearer] <= work->limit.square)
        search_tree(work, in, half(part, nearer));
    if (squares[!nearer] <= work->limit.square)
        search_tree(work, in, half(part, !nearer));
}

/* For rows whose positions, if any, were attached in a query that is still open. */
static void search_deferred(search *work, uint32_t rows) {
    const rp_world *world = work->query.world;
    const rp_field_id *fields = work->query.fields;
    for (uint32_t row = 0; row < rows; row++) {
        rp_cell x, y;
        if (rp_get(world, work->entities[row], fields[RP_X], RP_PRESENT, &x) == RP_OK &&
            rp_get(world, work->entities[row], fields[RP_Y], RP_PRESENT, &y) == RP_OK)
            examine(work,
                    (rp_vector){{to_number(x, rp_field_type(fields[RP_X])),
                                 to_number(y, rp_field_type(fields[RP_Y]))}},
                    row);
    }
}

static void search_chunks(search *work, slot *known, rp_chunk *const *chunks) {
    const tree *index = tree_for(known, chunks);
    if (index)
        search_tree(work, index, root(index));
    else
        for (uint32_t row = 0; row < chunks[RP_X]->count; row++)
            examine(work, position_at(chunks, row), row);
}

static void search_table(search *work, const rp_table *table, uint32_t archetype) {
    const rp_field_id *fields = work->query.fields;
    const uint32_t first = rp_table_find(table, fields[RP_X].schema);
    const uint32_t count = rp_chunks_for(rp_table_rows(table));
    slot *slots = slots_of(work->cache, archetype, count);
    for (uint32_t i = 0; i < count; i++) {
        const rp_chunk *entities = rp_column_chunk(&table->columns[RP_ENTITY_COLUMN], i);
        work->entities = (const rp_entity *)entities->cells;
        if (first)
            search_chunks(
                work, &slots[i],
                (rp_chunk *[]){
                    rp_column_chunk(&table->columns[first + fields[RP_X].index], i),
                    rp_column_chunk(&table->columns[first + fields[RP_Y].index], i)});
        else
            search_deferred(work, entities->count);
    }
}

rp_nearest_result rp_find_nearest(rp_nearest_cache *cache, rp_nearest_query query) {
    search work = {cache, query, .limit = {query.radius * query.radius, UINT64_MAX}};
    const rp_archetypes archetypes = rp_query_is_flushed(query.world)
                                         ? rp_store_matches(cache->store, query.filter)
                                         : rp_store_all_archetypes(cache->store);
    for (uint32_t i = 0; i < archetypes.count; i++) {
        const uint32_t archetype = archetypes.numbers[i];
        const rp_table *table = rp_world_table(query.world, archetype);
        if (rp_table_rows(table) &&
            rp_query_may_match(query.world, query.filter, archetype))
            search_table(&work, table, archetype);
    }
    keep_nearest(&work);
    return (rp_nearest_result){cache->found, work.count, work.examined};
}
