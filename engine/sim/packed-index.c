#include "sim/packed-index.h"

#include "world/entity.h"
#include "world/memory.h"
#include "world/query.h"

#include <stdlib.h>

/* How far from the origin a circle may be. Beyond that, rounding in the spatial cache's
 * broad phase might decide its result, and the two could disagree. */
#define MAX_DISTANCE 1e8

/* Up to this many are sorted by counting, for each, those that are lower. */
enum { FEW = 256 };

typedef int32_t quad __attribute__((vector_size(16), aligned(4), may_alias));

typedef struct {
    rp_entity entity;
    rp_box box;
} member;

/* A member is in the cell of its low corner. The grid wraps around, so that one distant
 * member does not stretch it. */
struct rp_packed_index {
    member *members;
    rp_entity *entries; /* in rising order: the index is the rank */
    rp_entity *found;
    size_t count, capacity;
    double radius, widest, total_width;
    double cells_per_unit;
    uint32_t side;    /* in cells; a power of two */
    uint32_t *starts; /* in the next two, of each cell, row by row */
    rp_box *boxes;
    int32_t *ranks;
    int32_t *hits;
    double last_radius, last_square;
};

void rp_packed_index_free(rp_packed_index *packed) {
    if (!packed)
        return;
    free(packed->members);
    free(packed->entries);
    free(packed->found);
    free(packed->starts);
    free(packed->boxes);
    free(packed->ranks);
    free(packed->hits);
    free(packed);
}

/* Building the index. */

static bool is_candidate(rp_spatial_query query, const rp_stock_columns *columns,
                         rp_entity entity) {
    return rp_query_matches(query.world, query.filter, entity) &&
           (columns->starts[RP_TILEMAP] ||
            rp_has_own_shape(query.world, query.stock, entity));
}

static bool add_table(rp_packed_index *packed, rp_spatial_query query,
                      const rp_stock_columns *columns) {
    const rp_column *entities = &columns->table->columns[RP_ENTITY_COLUMN];
    const bool alike = rp_query_is_flushed(query.world);
    if (alike && !is_candidate(query, columns, rp_column_get(entities, 0).entity))
        return true;
    packed->members = rp_reserve(packed->members, &packed->capacity,
                                 packed->count + entities->length, sizeof(member));
    if (columns->starts[RP_TILEMAP] || columns->starts[RP_COLLIDER]) {
        for (uint32_t row = 0; row < entities->length; row++)
            if (is_candidate(query, columns, rp_column_get(entities, row).entity))
                return false;
        return true;
    }
    const rp_column *numbers[RP_BOX_NUMBERS];
    rp_find_box_columns(columns, numbers);
    for (uint32_t row = 0; row < entities->length; row++) {
        const rp_entity entity = rp_column_get(entities, row).entity;
        rp_box box;
        if (!alike && !is_candidate(query, columns, entity))
            continue;
        if (!rp_read_box(numbers, row, &box))
            return false;
        const double width = rp_max(box.high.x - box.low.x, box.high.y - box.low.y);
        packed->widest = rp_max(packed->widest, width);
        packed->total_width += width;
        packed->members[packed->count++] = (member){entity, box};
    }
    return true;
}

/* A radix sort by entity, which passes over the bytes in which none differ. */
static void sort_members(rp_packed_index *packed) {
    rp_entity differing = 0;
    bool sorted = true;
    for (size_t i = 1; i < packed->count; i++) {
        differing |= packed->members[i].entity ^ packed->members[0].entity;
        sorted &= packed->members[i - 1].entity < packed->members[i].entity;
    }
    if (sorted)
        return;
    member *spare = rp_resize(NULL, packed->count, sizeof *spare);
    for (int shift = 0; shift < 64; shift += 8) {
        if (!(differing >> shift & 255))
            continue;
        member *from = packed->members;
        uint32_t starts[257] = {0};
        for (size_t i = 0; i < packed->count; i++)
            starts[1 + (from[i].entity >> shift & 255)]++;
        for (int i = 1; i < 256; i++)
            starts[i] += starts[i - 1];
        for (size_t i = 0; i < packed->count; i++)
            spare[starts[from[i].entity >> shift & 255]++] = from[i];
        packed->members = spare;
        spare = from;
    }
    free(spare);
}

/* Never falls as COORDINATE rises, which is all that has to be exact. */
static int64_t line_at(const rp_packed_index *packed, double coordinate) {
    return (int64_t)((coordinate + MAX_DISTANCE) * packed->cells_per_unit);
}

static size_t cell_of(const rp_packed_index *packed, const member *of) {
    const uint32_t mask = packed->side - 1;
    return (size_t)(line_at(packed, of->box.low.y) & mask) * packed->side +
           (line_at(packed, of->box.low.x) & mask);
}

static void fill_cells(rp_packed_index *packed) {
    packed->cells_per_unit = 1 / (packed->radius + packed->widest / 2 + RP_MIN_SIDE);
    for (packed->side = 4 * RP_RADIUS_RATIO;
         (size_t)packed->side * packed->side < 4 * packed->count;)
        packed->side *= 2;
    const size_t cells = (size_t)packed->side * packed->side;
    uint32_t *starts = packed->starts = rp_allocate(cells + 1, sizeof *starts);
    packed->entries = rp_resize(NULL, packed->count, sizeof(rp_entity));
    packed->found = rp_resize(NULL, packed->count, sizeof(rp_entity));
    packed->boxes = rp_resize(NULL, packed->count, sizeof(rp_box));
    packed->ranks = rp_resize(NULL, packed->count, sizeof(int32_t));
    packed->hits = rp_resize(NULL, packed->count + 4, sizeof(int32_t));

    for (size_t i = 0; i < packed->count; i++)
        starts[cell_of(packed, &packed->members[i])]++;
    for (size_t i = 0; i < cells; i++)
        starts[i + 1] += starts[i];
    for (size_t i = packed->count; i-- > 0;) {
        const uint32_t at = --starts[cell_of(packed, &packed->members[i])];
        packed->boxes[at] = packed->members[i].box;
        packed->ranks[at] = (int32_t)i;
        packed->entries[i] = packed->members[i].entity;
    }
}

rp_packed_index *rp_packed_index_new(rp_spatial_query query, double radius) {
    rp_packed_index *packed = rp_allocate(1, sizeof *packed);
    packed->radius = radius;
    const uint32_t tables = rp_store_archetype_count(rp_world_store(query.world));
    bool valid = true;
    for (uint32_t i = 0; valid && i < tables; i++) {
        rp_stock_columns columns;
        if (rp_find_stock_columns(query.stock, rp_world_table(query.world, i), &columns))
            valid = add_table(packed, query, &columns);
    }
    const double usual = packed->total_width / rp_max((double)packed->count, 1);
    if (!valid || packed->widest > RP_RADIUS_RATIO * rp_max(radius, usual)) {
        rp_packed_index_free(packed);
        return NULL;
    }
    sort_members(packed);
    fill_cells(packed);
    return packed;
}

/* Queries. */

/* The greatest number whose square root is within RADIUS. */
static double square_of(rp_packed_index *packed, double radius) {
    if (radius != packed->last_radius) {
        double square = radius * radius;
        while (sqrt(square) <= radius)
            square = nextafter(square, INFINITY);
        while (sqrt(square) > radius)
            square = nextafter(square, 0);
        packed->last_radius = radius;
        packed->last_square = square;
    }
    return packed->last_square;
}

/* Adds to the COUNT hits those in the cells from FIRST up to END. Which they are cannot be
 * foreseen, so nothing here branches on it. */
static size_t scan(const rp_packed_index *packed, size_t first, size_t end,
                   rp_vector centre, double square, size_t count) {
    const rp_box *boxes = packed->boxes;
    const int32_t *ranks = packed->ranks;
    int32_t *hits = packed->hits;
    for (size_t i = packed->starts[first], last = packed->starts[end]; i < last; i++) {
        hits[count] = ranks[i];
        count += rp_distance_squared(centre, boxes[i]) <= square;
    }
    return count;
}

static int compare_ranks(const void *first, const void *second) {
    return *(const int32_t *)first - *(const int32_t *)second;
}

static void list_hits(const rp_packed_index *packed, size_t count) {
    int32_t *hits = packed->hits;
    rp_entity *found = packed->found;
    if (count < 2) {
        if (count)
            found[0] = packed->entries[hits[0]];
        return;
    }
    if (count > FEW) {
        qsort(hits, count, sizeof *hits, compare_ranks);
        for (size_t i = 0; i < count; i++)
            found[i] = packed->entries[hits[i]];
        return;
    }
    *(quad *)&hits[count] = (quad){INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX};
    for (size_t i = 0; i < count; i += 4) {
        const quad four = *(const quad *)&hits[i];
        quad lower = {0};
        for (size_t j = 0; j < count; j++)
            lower -= hits[j] < four;
        for (size_t j = 0; j < 4 && i + j < count; j++)
            found[lower[j]] = packed->entries[four[j]];
    }
}

bool rp_packed_index_circle(rp_packed_index *packed, rp_vector centre, double radius,
                            rp_spatial_result *result) {
    if (rp_max(fabs(centre.x), fabs(centre.y)) + RP_RADIUS_RATIO * radius > MAX_DISTANCE)
        return false;
    const double square = square_of(packed, radius);
    const double before = radius + packed->widest + RP_SKIN, after = radius + RP_SKIN;
    const size_t side = packed->side;
    const int64_t left = line_at(packed, centre.x - before);
    const size_t first = left & (side - 1);
    const size_t end = first + (line_at(packed, centre.x + after) - left) + 1;

    size_t count = 0;
    const int64_t bottom = line_at(packed, centre.y + after);
    for (int64_t line = line_at(packed, centre.y - before); line <= bottom; line++) {
        const size_t row = (line & (side - 1)) * side;
        count = scan(packed, row + first, row + (end < side ? end : side), centre, square,
                     count);
        if (end > side)
            count = scan(packed, row, row + end - side, centre, square, count);
    }
    list_hits(packed, count);
    *result = (rp_spatial_result){.entities = packed->found, .count = count};
    return true;
}
