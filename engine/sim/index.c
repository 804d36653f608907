#include "sim/index.h"

#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

/* The coarsest cells are wider than any box. */
enum { GRID_COUNT = 32, FEWEST_BUCKETS = 2 };

#define NONE UINT32_MAX

typedef struct {
    int64_t x, y;
} cell;

typedef struct {
    rp_box box;
    cell home; /* of its low corner */
    uint32_t next, previous;
    uint32_t grid; /* NONE if it is not there */
} entry;

typedef struct {
    uint32_t *buckets;
    uint32_t bucket_count; /* a power of two */
    uint32_t count;
    double widest; /* no box in it has had a longer side */
} grid;

struct rp_index {
    entry *entries;
    size_t count;
    size_t capacity;
    uint32_t occupied; /* a bit for each grid */
    grid grids[GRID_COUNT];
};

void rp_numbers_add(rp_numbers *list, uint32_t number) {
    if (list->count == list->capacity)
        list->items =
            rp_reserve(list->items, &list->capacity, list->count + 1, sizeof number);
    list->items[list->count++] = number;
}

rp_index *rp_index_new(void) { return rp_allocate(1, sizeof(rp_index)); }

void rp_index_free(rp_index *index) {
    for (int i = 0; i < GRID_COUNT; i++)
        free(index->grids[i].buckets);
    free(index->entries);
    free(index);
}

static double cell_width(uint32_t level) { return (double)(UINT64_C(1) << 2 * level); }

static cell cell_at(uint32_t level, rp_vector point) {
    const rp_vector place = rp_times(point, 1 / cell_width(level));
    return (cell){(int64_t)floor(place.x), (int64_t)floor(place.y)};
}

static uint32_t *bucket_of(const grid *in, cell at) {
    const uint64_t hash =
        (uint64_t)at.x * 0x9e3779b97f4a7c15 + (uint64_t)at.y * 0xc2b2ae3d27d4eb4f;
    return &in->buckets[hash >> 32 & (in->bucket_count - 1)];
}

static void link_entry(rp_index *index, uint32_t number) {
    entry *added = &index->entries[number];
    uint32_t *bucket = bucket_of(&index->grids[added->grid], added->home);
    added->previous = NONE;
    added->next = *bucket;
    if (*bucket != NONE)
        index->entries[*bucket].previous = number;
    *bucket = number;
}

static void enlarge(rp_index *index, grid *full) {
    const grid old = *full;
    full->bucket_count = old.bucket_count ? 4 * old.bucket_count : FEWEST_BUCKETS;
    full->buckets = rp_resize(NULL, full->bucket_count, sizeof(uint32_t));
    memset(full->buckets, 0xff, full->bucket_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < old.bucket_count; i++)
        for (uint32_t number = old.buckets[i], next; number != NONE; number = next) {
            next = index->entries[number].next;
            link_entry(index, number);
        }
    free(old.buckets);
}

void rp_index_remove(rp_index *index, uint32_t number) {
    if (number >= index->count || index->entries[number].grid == NONE)
        return;
    entry *gone = &index->entries[number];
    grid *from = &index->grids[gone->grid];
    *(gone->previous == NONE ? bucket_of(from, gone->home)
                             : &index->entries[gone->previous].next) = gone->next;
    if (gone->next != NONE)
        index->entries[gone->next].previous = gone->previous;
    if (--from->count == 0)
        index->occupied &= ~(UINT32_C(1) << gone->grid);
    gone->grid = NONE;
}

void rp_index_put(rp_index *index, uint32_t number, rp_box box) {
    index->entries =
        rp_reserve(index->entries, &index->capacity, number + 1, sizeof(entry));
    while (index->count <= number)
        index->entries[index->count++].grid = NONE;
    rp_index_remove(index, number);

    const double side = rp_most(box.high.x - box.low.x, box.high.y - box.low.y);
    uint32_t level = 0;
    while (cell_width(level) < 1.5 * side)
        level++;
    grid *to = &index->grids[level];
    if (2 * ++to->count > to->bucket_count)
        enlarge(index, to);
    to->widest = rp_most(to->widest, side);
    index->occupied |= UINT32_C(1) << level;
    index->entries[number] = (entry){box, cell_at(level, box.low), .grid = level};
    link_entry(index, number);
}

static bool touch(const rp_box *a, const rp_box *b) {
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y &&
           b->low.y <= a->high.y;
}

/* Looks at the entries from NUMBER on: those of the cell ONLY, unless that is NULL. */
static void find_in_bucket(const rp_index *index, uint32_t number, const cell *only,
                           const rp_box *area, rp_numbers *found) {
    for (; number != NONE; number = index->entries[number].next) {
        const entry *at = &index->entries[number];
        if (touch(&at->box, area) &&
            (!only || (at->home.x == only->x && at->home.y == only->y)))
            rp_numbers_add(found, number);
    }
}

static void find_in_grid(const rp_index *index, uint32_t level, rp_box area,
                         rp_numbers *found) {
    const grid *in = &index->grids[level];
    const cell first = cell_at(level, rp_grown(area, in->widest + RP_SKIN).low);
    const cell last = cell_at(level, area.high);
    if ((double)(last.x - first.x + 1) * (double)(last.y - first.y + 1) >
        in->bucket_count) {
        for (uint32_t i = 0; i < in->bucket_count; i++)
            find_in_bucket(index, in->buckets[i], NULL, &area, found);
        return;
    }
    for (cell at = first; at.y <= last.y; at.y++)
        for (at.x = first.x; at.x <= last.x; at.x++)
            find_in_bucket(index, *bucket_of(in, at), &at, &area, found);
}

void rp_index_find(const rp_index *index, rp_box area, rp_numbers *found) {
    for (uint32_t levels = index->occupied; levels; levels &= levels - 1)
        find_in_grid(index, __builtin_ctz(levels), area, found);
}
