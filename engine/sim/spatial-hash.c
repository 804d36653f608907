#include "sim/spatial-hash.h"

#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

/* The coarsest cells are wider than any box. */
enum { GRID_COUNT = 32, MIN_BUCKETS = 2 };

#define NONE UINT32_MAX

typedef struct {
    int64_t x, y;
} cell;

/* The entries of one cell and category are a cluster. A bucket lists only the first of
 * each, and the others follow that one. */
typedef struct {
    rp_box box;
    cell home; /* of its low corner */
    rp_category category;
    uint32_t next_cluster;   /* of the first only */
    uint32_t next, previous; /* in the cluster */
    uint32_t grid;           /* NONE if it is not there */
} entry;

typedef struct {
    uint32_t *buckets;
    uint32_t bucket_count; /* a power of two */
    uint32_t count;
    double widest; /* no box in it has had a longer side */
} grid;

struct rp_spatial_hash {
    entry *entries;
    size_t count;
    size_t capacity;
    uint32_t occupied; /* a bit for each grid */
    grid grids[GRID_COUNT];
};

void rp_id_list_add(rp_id_list *list, uint32_t number) {
    if (list->count == list->capacity)
        list->items =
            rp_reserve(list->items, &list->capacity, list->count + 1, sizeof number);
    list->items[list->count++] = number;
}

rp_spatial_hash *rp_spatial_hash_new(void) {
    return rp_allocate(1, sizeof(rp_spatial_hash));
}

void rp_spatial_hash_free(rp_spatial_hash *index) {
    for (int i = 0; i < GRID_COUNT; i++)
        free(index->grids[i].buckets);
    free(index->entries);
    free(index);
}

static double cell_width(uint32_t level) { return (double)(UINT64_C(1) << 2 * level); }

static cell cell_at(uint32_t level, rp_vector point) {
    const rp_vector scaled = rp_times(point, 1 / cell_width(level));
    return (cell){(int64_t)floor(scaled.x), (int64_t)floor(scaled.y)};
}

static uint32_t *bucket_of(const grid *in, cell at) {
    const uint64_t hash =
        (uint64_t)at.x * 0x9e3779b97f4a7c15 + (uint64_t)at.y * 0xc2b2ae3d27d4eb4f;
    return &in->buckets[hash >> 32 & (in->bucket_count - 1)];
}

static bool same_cell(cell a, cell b) { return a.x == b.x && a.y == b.y; }

static bool same_cluster(const entry *a, const entry *b) {
    return same_cell(a->home, b->home) &&
           !memcmp(&a->category, &b->category, sizeof a->category);
}

/* The link to the cluster that OF belongs in; or if there is none, its bucket's last. */
static uint32_t *cluster_link(const rp_spatial_hash *index, const entry *of) {
    uint32_t *link = bucket_of(&index->grids[of->grid], of->home);
    while (*link != NONE && !same_cluster(&index->entries[*link], of))
        link = &index->entries[*link].next_cluster;
    return link;
}

static void link_entry(rp_spatial_hash *index, uint32_t number) {
    entry *added = &index->entries[number];
    uint32_t *link = cluster_link(index, added);
    added->next_cluster = added->previous = NONE;
    added->next = *link;
    if (*link != NONE) {
        added->next_cluster = index->entries[*link].next_cluster;
        index->entries[*link].previous = number;
    }
    *link = number;
}

static void unlink_entry(rp_spatial_hash *index, const entry *gone) {
    if (gone->previous != NONE) {
        index->entries[gone->previous].next = gone->next;
    } else if (gone->next != NONE) {
        *cluster_link(index, gone) = gone->next;
        index->entries[gone->next].next_cluster = gone->next_cluster;
    } else {
        *cluster_link(index, gone) = gone->next_cluster;
    }
    if (gone->next != NONE)
        index->entries[gone->next].previous = gone->previous;
}

static void enlarge(rp_spatial_hash *index, grid *full) {
    const grid old = *full;
    full->bucket_count = old.bucket_count ? 4 * old.bucket_count : MIN_BUCKETS;
    full->buckets = rp_resize(NULL, full->bucket_count, sizeof(uint32_t));
    memset(full->buckets, 0xff, full->bucket_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < old.bucket_count; i++)
        for (uint32_t number = old.buckets[i], next; number != NONE; number = next) {
            entry *first = &index->entries[number];
            uint32_t *bucket = bucket_of(full, first->home);
            next = first->next_cluster;
            first->next_cluster = *bucket;
            *bucket = number;
        }
    free(old.buckets);
}

void rp_spatial_hash_remove(rp_spatial_hash *index, uint32_t number) {
    if (number >= index->count || index->entries[number].grid == NONE)
        return;
    entry *gone = &index->entries[number];
    grid *from = &index->grids[gone->grid];
    unlink_entry(index, gone);
    if (--from->count == 0)
        index->occupied &= ~(UINT32_C(1) << gone->grid);
    gone->grid = NONE;
}

void rp_spatial_hash_put(rp_spatial_hash *index, uint32_t number, rp_box box,
                         rp_category category) {
    index->entries =
        rp_reserve(index->entries, &index->capacity, number + 1, sizeof(entry));
    while (index->count <= number)
        index->entries[index->count++].grid = NONE;
    rp_spatial_hash_remove(index, number);

    const double side = rp_max(box.high.x - box.low.x, box.high.y - box.low.y);
    uint32_t level = 0;
    while (cell_width(level) < 1.5 * side)
        level++;
    grid *to = &index->grids[level];
    if (2 * ++to->count > to->bucket_count)
        enlarge(index, to);
    to->widest = rp_max(to->widest, side);
    index->occupied |= UINT32_C(1) << level;
    index->entries[number] = (entry){box, cell_at(level, box.low), category, .grid = level};
    link_entry(index, number);
}

static bool touch(const rp_box *a, const rp_box *b) {
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y &&
           b->low.y <= a->high.y;
}

typedef struct {
    const rp_spatial_hash *index;
    rp_box area;
    rp_category_filter filter;
    rp_id_list *found;
} search;

static void find_in_cluster(const search *work, uint32_t number) {
    const entry *entries = work->index->entries, *first = &entries[number];
    /* A lone box is ruled out sooner by its place than by the filter. */
    if ((first->next == NONE && !touch(&first->box, &work->area)) ||
        !work->filter.wants(first->category, work->filter.context))
        return;
    for (; number != NONE; number = entries[number].next)
        if (touch(&entries[number].box, &work->area))
            rp_id_list_add(work->found, number);
}

/* Looks at the clusters from NUMBER on: those of the cell ONLY, unless that is NULL. */
static void find_in_bucket(const search *work, uint32_t number, const cell *only) {
    const entry *entries = work->index->entries;
    for (; number != NONE; number = entries[number].next_cluster)
        if (!only || same_cell(entries[number].home, *only))
            find_in_cluster(work, number);
}

static void find_in_grid(const search *work, uint32_t level) {
    const grid *in = &work->index->grids[level];
    const cell first = cell_at(level, rp_grown(work->area, in->widest + RP_SKIN).low);
    const cell last = cell_at(level, work->area.high);
    if ((double)(last.x - first.x + 1) * (double)(last.y - first.y + 1) >
        in->bucket_count) {
        for (uint32_t i = 0; i < in->bucket_count; i++)
            find_in_bucket(work, in->buckets[i], NULL);
        return;
    }
    for (cell at = first; at.y <= last.y; at.y++)
        for (at.x = first.x; at.x <= last.x; at.x++)
            find_in_bucket(work, *bucket_of(in, at), &at);
}

void rp_spatial_hash_find(const rp_spatial_hash *index, rp_box area,
                          rp_category_filter filter, rp_id_list *found) {
    const search work = {index, area, filter, found};
    for (uint32_t levels = index->occupied; levels; levels &= levels - 1)
        find_in_grid(&work, __builtin_ctz(levels));
}
