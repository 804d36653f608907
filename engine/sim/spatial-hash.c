#include "sim/spatial-hash.h"

#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

/* The coarsest cells are wider than any box. */
enum { GRID_COUNT = 32, MIN_BUCKETS = 2, GROUP_COUNT = 32 };

#define NONE UINT32_MAX

typedef struct {
    int64_t x, y;
} cell;

/* The groups and masks of many entries. By group, it tells exactly whether any of them
 * agrees with a given collider. */
typedef struct {
    uint32_t groups, mask;
    uint32_t masks[GROUP_COUNT]; /* of those that are in each group */
} summary;

/* The entries of one cell and category are a cluster, in which the others follow the first.
 * The firsts of one cell and role make a digital search tree, and a bucket lists roots. */
typedef struct {
    uint32_t children[2];
    uint32_t next_tree; /* of a root only */
    summary *below;     /* of all under it; NULL unless it has grandchildren */
} tree_node;

typedef struct {
    rp_box box;
    cell home; /* of its low corner */
    rp_category category;
    uint32_t next, previous; /* in the cluster */
    uint32_t grid;           /* NONE if it is not there */
    tree_node node;          /* of the first only */
} entry;

static const tree_node leaf = {{NONE, NONE}, NONE, NULL};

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
    for (size_t i = 0; i < index->count; i++)
        free(index->entries[i].node.below);
    free(index->entries);
    free(index);
}

static double cell_width(uint32_t level) { return (double)(UINT64_C(1) << 2 * level); }

static cell cell_at(uint32_t level, rp_vector point) {
    const rp_vector scaled = rp_times(point, 1 / cell_width(level));
    return (cell){rp_floor(scaled.x), rp_floor(scaled.y)};
}

static uint32_t *bucket_of(const grid *in, cell at) {
    const uint64_t hash =
        (uint64_t)at.x * 0x9e3779b97f4a7c15 + (uint64_t)at.y * 0xc2b2ae3d27d4eb4f;
    return &in->buckets[hash >> 32 & (in->bucket_count - 1)];
}

static bool same_cell(cell a, cell b) { return a.x == b.x && a.y == b.y; }

static bool same_category(rp_category a, rp_category b) {
    return !memcmp(&a, &b, sizeof a);
}

static bool has_children(const entry *entries, uint32_t number) {
    return number != NONE && (entries[number].node.children[0] != NONE ||
                              entries[number].node.children[1] != NONE);
}

/* Adds to TOTAL the categories of the subtree at NUMBER, which may be NONE. */
static void add_subtree(summary *total, const entry *entries, uint32_t number) {
    if (number == NONE)
        return;
    const entry *top = &entries[number];
    total->groups |= top->category.groups;
    total->mask |= top->category.mask;
    for (uint32_t groups = top->category.groups; groups; groups &= groups - 1)
        total->masks[__builtin_ctz(groups)] |= top->category.mask;
    if (!top->node.below) {
        add_subtree(total, entries, top->node.children[0]);
        add_subtree(total, entries, top->node.children[1]);
        return;
    }
    total->groups |= top->node.below->groups;
    total->mask |= top->node.below->mask;
    for (int i = 0; i < GROUP_COUNT; i++)
        total->masks[i] |= top->node.below->masks[i];
}

static void summarize(const entry *entries, tree_node *node) {
    free(node->below);
    node->below = NULL;
    if (has_children(entries, node->children[0]) ||
        has_children(entries, node->children[1])) {
        node->below = rp_allocate(1, sizeof(summary));
        add_subtree(node->below, entries, node->children[0]);
        add_subtree(node->below, entries, node->children[1]);
    }
}

/* The way from a root to CATEGORY: a bit for each turn, from the highest. No two have the
 * same, so no tree is more than 64 deep. */
static uint64_t path_to(rp_category category) {
    return ((uint64_t)category.groups << 32 | category.mask) * 0x9e3779b97f4a7c15;
}

/* Gives the entry HEIR the place in a tree that LINK is to. */
static void hand_over(entry *entries, uint32_t *link, uint32_t heir) {
    entries[heir].node = entries[*link].node;
    entries[*link].node = leaf;
    *link = heir;
}

/* Adds NUMBER by following PATH down from LINK. Returns whether its category is new there.
 */
static bool link_entry(entry *entries, uint32_t *link, uint64_t path, uint32_t number) {
    if (*link == NONE) {
        *link = number;
        return true;
    }
    entry *top = &entries[*link];
    if (same_category(top->category, entries[number].category)) {
        entries[number].next = *link;
        top->previous = number;
        hand_over(entries, link, number);
        return false;
    }
    const bool gained =
        link_entry(entries, &top->node.children[path >> 63], path << 1, number);
    if (gained && top->node.below)
        add_subtree(top->node.below, entries, number);
    else if (gained)
        summarize(entries, &top->node);
    return gained;
}

/* Takes some leaf out of the subtree at LINK, and returns it. */
static uint32_t take_leaf(entry *entries, uint32_t *link) {
    const uint32_t top = *link;
    tree_node *node = &entries[top].node;
    if (!has_children(entries, top)) {
        *link = node->next_tree;
        *node = leaf;
        return top;
    }
    const uint32_t taken = take_leaf(entries, &node->children[node->children[0] == NONE]);
    summarize(entries, node);
    return taken;
}

/* Removes the first of a cluster, NUMBER, by following PATH down from LINK. */
static void unlink_first(entry *entries, uint32_t *link, uint64_t path, uint32_t number) {
    entry *top = &entries[*link];
    if (*link != number) {
        unlink_first(entries, &top->node.children[path >> 63], path << 1, number);
        if (entries[number].next == NONE)
            summarize(entries, &top->node);
        return;
    }
    const uint32_t heir = top->next != NONE ? top->next : take_leaf(entries, link);
    if (heir != number)
        hand_over(entries, link, heir);
}

/* The link to the tree that OF belongs in; or if there is none, its bucket's last. */
static uint32_t *tree_link(const rp_spatial_hash *index, const entry *of) {
    uint32_t *link = bucket_of(&index->grids[of->grid], of->home);
    while (*link != NONE && !(same_cell(index->entries[*link].home, of->home) &&
                              index->entries[*link].category.role == of->category.role))
        link = &index->entries[*link].node.next_tree;
    return link;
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
            next = first->node.next_tree;
            first->node.next_tree = *bucket;
            *bucket = number;
        }
    free(old.buckets);
}

void rp_spatial_hash_remove(rp_spatial_hash *index, uint32_t number) {
    if (number >= index->count || index->entries[number].grid == NONE)
        return;
    entry *gone = &index->entries[number];
    grid *from = &index->grids[gone->grid];
    if (gone->previous != NONE)
        index->entries[gone->previous].next = gone->next;
    else
        unlink_first(index->entries, tree_link(index, gone), path_to(gone->category),
                     number);
    if (gone->next != NONE)
        index->entries[gone->next].previous = gone->previous;
    if (--from->count == 0)
        index->occupied &= ~(UINT32_C(1) << gone->grid);
    gone->grid = NONE;
}

void rp_spatial_hash_put(rp_spatial_hash *index, uint32_t number, rp_box box,
                         rp_category category) {
    index->entries =
        rp_reserve(index->entries, &index->capacity, number + 1, sizeof(entry));
    while (index->count <= number)
        index->entries[index->count++] = (entry){.grid = NONE};

    const double side = rp_max(box.high.x - box.low.x, box.high.y - box.low.y);
    uint32_t level = 0;
    while (cell_width(level) < 1.5 * side)
        level++;
    grid *to = &index->grids[level];
    to->widest = rp_max(to->widest, side);
    entry *moved = &index->entries[number];
    const cell home = cell_at(level, box.low);
    if (moved->grid == level && same_cell(moved->home, home) &&
        same_category(moved->category, category)) {
        moved->box = box;
        return;
    }

    rp_spatial_hash_remove(index, number);
    if (2 * ++to->count > to->bucket_count)
        enlarge(index, to);
    index->occupied |= UINT32_C(1) << level;
    *moved = (entry){box, home, category, NONE, NONE, level, leaf};
    link_entry(index->entries, tree_link(index, moved), path_to(category), number);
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

static bool wants(const search *work, rp_category category) {
    return work->filter.wants(category, work->filter.context);
}

static bool wants_any(const search *work, const summary *of, uint32_t role) {
    if (!wants(work, (rp_category){of->groups, of->mask, role}))
        return false;
    for (uint32_t groups = of->groups; groups; groups &= groups - 1) {
        const int group = __builtin_ctz(groups);
        if (wants(work, (rp_category){UINT32_C(1) << group, of->masks[group], role}))
            return true;
    }
    return wants(work, (rp_category){.role = role}); /* for those in no group */
}

static void find_in_cluster(const search *work, uint32_t number) {
    const entry *entries = work->index->entries, *first = &entries[number];
    /* A lone box is ruled out sooner by its place than by the filter. */
    if ((first->next == NONE && !touch(&first->box, &work->area)) ||
        !wants(work, first->category))
        return;
    for (; number != NONE; number = entries[number].next)
        if (touch(&entries[number].box, &work->area))
            rp_id_list_add(work->found, number);
}

static void find_in_tree(const search *work, uint32_t number) {
    const entry *top = &work->index->entries[number];
    find_in_cluster(work, number);
    if (top->node.below && !wants_any(work, top->node.below, top->category.role))
        return;
    for (int i = 0; i < 2; i++)
        if (top->node.children[i] != NONE)
            find_in_tree(work, top->node.children[i]);
}

/* Looks at the trees from NUMBER on: those of the cell ONLY, unless that is NULL. */
static void find_in_bucket(const search *work, uint32_t number, const cell *only) {
    const entry *entries = work->index->entries;
    for (; number != NONE; number = entries[number].node.next_tree)
        if (!only || same_cell(entries[number].home, *only))
            find_in_tree(work, number);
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
