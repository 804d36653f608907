#include "sim/packed-index.h"

#include "world/entity.h"
#include "world/memory.h"
#include "world/query.h"

#include <stdlib.h>

/* How unlike the first a circle may be, and how far out: beyond that, rounding in a
 * survey's first look might decide its answer. */
#define LEEWAY 4
#define REACH 1e8

/* Up to this many are sorted by counting, for each, those that are lower. */
enum { FEW = 256 };

typedef int32_t quad __attribute__((vector_size(16), aligned(4), may_alias));

typedef struct {
    rp_resident resident;
    rp_box box;
} member;

/* A member is in the cell of its low corner. The grid wraps around, so that a stray does
 * not stretch it. */
struct rp_census {
    member *members;
    rp_resident *residents; /* in rising order: the index is the rank */
    rp_resident *found;
    size_t count, capacity;
    double radius, widest;
    double cells_per_unit;
    uint32_t side;    /* in cells; a power of two */
    uint32_t *starts; /* in the next two, of each cell, row by row */
    rp_box *boxes;
    int32_t *ranks;
    int32_t *hits;
    double last_radius, last_square;
};

void rp_census_free(rp_census *census) {
    if (!census)
        return;
    free(census->members);
    free(census->residents);
    free(census->found);
    free(census->starts);
    free(census->boxes);
    free(census->ranks);
    free(census->hits);
    free(census);
}

/* Taking it. */

static bool is_asked(rp_question question, const rp_view *view, rp_entity entity) {
    const rp_schema *const *schemas = question.stock->schemas;
    return rp_query_matches(question.world, question.filter, entity) &&
           (view->starts[RP_TILEMAP] ||
            (rp_has(question.world, entity, schemas[RP_POSITION]) &&
             rp_has(question.world, entity, schemas[RP_HITBOX])));
}

static bool count_table(rp_census *census, rp_question question, const rp_view *view,
                        size_t *allowance) {
    const rp_column *entities = &view->table->columns[RP_ENTITY_COLUMN];
    const bool alike = rp_query_is_settled(question.world);
    if (alike && !is_asked(question, view, rp_column_get(entities, 0).entity))
        return true;
    if (entities->length > *allowance)
        return false;
    *allowance -= entities->length;
    census->members = rp_reserve(census->members, &census->capacity,
                                 census->count + entities->length, sizeof(member));
    for (uint32_t row = 0; row < entities->length; row++) {
        const rp_entity entity = rp_column_get(entities, row).entity;
        if (!alike && !is_asked(question, view, entity))
            continue;
        rp_record record;
        rp_collider collider;
        rp_record_of_row(view, row, RP_HITBOX_MASK + 1, &record);
        if (record.has[RP_TILEMAP] || !rp_read_collider(&record, &collider, &(rp_flaw){0}))
            return false;
        const rp_box box = collider.shape.box;
        rp_place place;
        rp_world_find(question.world, entity, &place);
        census->widest = rp_most(census->widest,
                                 rp_most(box.high.x - box.low.x, box.high.y - box.low.y));
        census->members[census->count++] = (member){{entity, place}, box};
    }
    return true;
}

static int compare_members(const void *first, const void *second) {
    const rp_resident *a = first, *b = second;
    return (a->entity > b->entity) - (a->entity < b->entity);
}

static void sort_members(rp_census *census) {
    for (size_t i = 1; i < census->count; i++)
        if (census->members[i - 1].resident.entity > census->members[i].resident.entity) {
            qsort(census->members, census->count, sizeof(member), compare_members);
            return;
        }
}

/* Never falls as PLACE rises, which is all that has to be exact. */
static int64_t line_at(const rp_census *census, double place) {
    return (int64_t)((place + REACH) * census->cells_per_unit);
}

static size_t cell_of(const rp_census *census, const member *of) {
    const uint32_t mask = census->side - 1;
    return (size_t)(line_at(census, of->box.low.y) & mask) * census->side +
           (line_at(census, of->box.low.x) & mask);
}

static void fill_cells(rp_census *census) {
    census->cells_per_unit = 1 / (census->radius + census->widest / 2 + RP_SMALLEST);
    for (census->side = 4 * LEEWAY; (size_t)census->side * census->side < census->count;)
        census->side *= 2;
    const size_t cells = (size_t)census->side * census->side;
    uint32_t *starts = census->starts = rp_allocate(cells + 1, sizeof *starts);
    census->residents = rp_resize(NULL, census->count, sizeof(rp_resident));
    census->found = rp_resize(NULL, census->count, sizeof(rp_resident));
    census->boxes = rp_resize(NULL, census->count, sizeof(rp_box));
    census->ranks = rp_resize(NULL, census->count, sizeof(int32_t));
    census->hits = rp_resize(NULL, census->count + 4, sizeof(int32_t));

    for (size_t i = 0; i < census->count; i++)
        starts[cell_of(census, &census->members[i])]++;
    for (size_t i = 0; i < cells; i++)
        starts[i + 1] += starts[i];
    for (size_t i = census->count; i-- > 0;) {
        const uint32_t at = --starts[cell_of(census, &census->members[i])];
        census->boxes[at] = census->members[i].box;
        census->ranks[at] = (int32_t)i;
        census->residents[i] = census->members[i].resident;
    }
}

rp_census *rp_census_take(rp_question question, double radius, size_t *allowance) {
    rp_census *census = rp_allocate(1, sizeof *census);
    census->radius = radius;
    const uint32_t tables = rp_store_all_archetypes(rp_world_store(question.world)).count;
    bool sound = true;
    for (uint32_t i = 0; sound && i < tables; i++) {
        rp_view view;
        if (rp_view_table(question.stock, rp_world_table(question.world, i), &view))
            sound = count_table(census, question, &view, allowance);
    }
    if (!sound || census->widest > LEEWAY * radius) {
        rp_census_free(census);
        return NULL;
    }
    sort_members(census);
    fill_cells(census);
    return census;
}

/* Asking it. */

/* The greatest number whose square root is within RADIUS. */
static double square_of(rp_census *census, double radius) {
    if (radius != census->last_radius) {
        double square = radius * radius;
        while (sqrt(square) <= radius)
            square = nextafter(square, INFINITY);
        while (sqrt(square) > radius)
            square = nextafter(square, 0);
        census->last_radius = radius;
        census->last_square = square;
    }
    return census->last_square;
}

/* Adds to the COUNT hits those in the cells from FIRST up to END. Which they are cannot be
 * foreseen, so nothing here branches on it. */
static size_t scan(const rp_census *census, size_t first, size_t end, rp_vector centre,
                   double square, size_t count) {
    const rp_box *boxes = census->boxes;
    const int32_t *ranks = census->ranks;
    int32_t *hits = census->hits;
    for (size_t i = census->starts[first], last = census->starts[end]; i < last; i++) {
        hits[count] = ranks[i];
        count += rp_distance_squared(centre, boxes[i]) <= square;
    }
    return count;
}

static int compare_ranks(const void *first, const void *second) {
    return *(const int32_t *)first - *(const int32_t *)second;
}

static void list_hits(const rp_census *census, size_t count) {
    int32_t *hits = census->hits;
    rp_resident *found = census->found;
    if (count > FEW) {
        qsort(hits, count, sizeof *hits, compare_ranks);
        for (size_t i = 0; i < count; i++)
            found[i] = census->residents[hits[i]];
        return;
    }
    *(quad *)&hits[count] = (quad){INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX};
    for (size_t i = 0; i < count; i += 4) {
        const quad four = *(const quad *)&hits[i];
        quad lower = {0};
        for (size_t j = 0; j < count; j++)
            lower -= hits[j] < four;
        for (size_t j = 0; j < 4 && i + j < count; j++)
            found[lower[j]] = census->residents[four[j]];
    }
}

long rp_census_circle(rp_census *census, rp_vector centre, double radius,
                      const rp_resident **found) {
    if (radius > LEEWAY * census->radius || LEEWAY * radius < census->radius ||
        rp_most(fabs(centre.x), fabs(centre.y)) + LEEWAY * radius > REACH)
        return -1;
    const double square = square_of(census, radius);
    const double before = radius + census->widest + RP_SKIN, after = radius + RP_SKIN;
    const size_t side = census->side;
    const int64_t left = line_at(census, centre.x - before);
    const size_t first = left & (side - 1);
    const size_t end = first + (line_at(census, centre.x + after) - left) + 1;

    size_t count = 0;
    const int64_t bottom = line_at(census, centre.y + after);
    for (int64_t line = line_at(census, centre.y - before); line <= bottom; line++) {
        const size_t row = (line & (side - 1)) * side;
        count = scan(census, row + first, row + (end < side ? end : side), centre, square,
                     count);
        if (end > side)
            count = scan(census, row, row + end - side, centre, square, count);
    }
    list_hits(census, count);
    *found = census->found;
    return (long)count;
}
