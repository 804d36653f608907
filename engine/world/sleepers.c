#include "world/sleepers.h"

#include "world/hash.h"
#include "world/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BITS = 5, WIDTH = 1 << BITS };

/* Suspensions. */

static size_t suspension_bytes(uint32_t count) {
    return sizeof(rp_suspension) + count * sizeof(rp_script_cell);
}

rp_suspension *rp_suspension_new(uint32_t count) {
    rp_suspension *made = rp_resize(NULL, 1, suspension_bytes(count));
    *made = (rp_suspension){.refcount = 1, .count = count};
    return made;
}

void rp_suspension_seal(rp_suspension *suspension) {
    for (uint32_t i = 0; i < suspension->count; i++)
        rp_atom_retain(suspension->cells[i].atom);
}

static rp_suspension *retain_suspension(rp_suspension *suspension) {
    if (suspension)
        suspension->refcount++;
    return suspension;
}

void rp_suspension_release(rp_suspension *suspension) {
    if (!suspension || --suspension->refcount)
        return;
    for (uint32_t i = 0; i < suspension->count; i++)
        rp_atom_release(suspension->cells[i].atom);
    free(suspension);
}

static uint64_t suspension_hash(rp_suspension *suspension) {
    if (suspension->hash)
        return suspension->hash;
    for (uint32_t i = 0; i < suspension->count; i++) {
        const rp_script_cell *cell = &suspension->cells[i];
        const struct {
            uint64_t word;
            double x, y;
        } piece = {cell->atom ? cell->atom->hash : (uint64_t)cell->word,
                   isnan(cell->x) ? NAN : cell->x, isnan(cell->y) ? NAN : cell->y};
        suspension->hash = XXH3_64bits_withSeed(&piece, sizeof piece, suspension->hash);
    }
    return suspension->hash;
}

/* The tree. */

/* What a leaf has besides its times. */
typedef struct {
    uint32_t refcount;
    uint32_t real_time; /* a bit for each */
    rp_entity entities[WIDTH];
    rp_suspension *suspensions[WIDTH];
} page;

struct rp_sleepers {
    uint32_t refcount;
    uint8_t shift; /* of a serial, for its index here; zero in a leaf */
    uint8_t count; /* of its children, or of its sleepers */
    /* These two are worked out when they are next needed. */
    bool hashed, timed;
    uint64_t hash;
    double earliest[2];
    page *page;
    union {
        rp_sleepers *children[WIDTH];
        double due[WIDTH];
    };
};

static unsigned index_in(const rp_sleepers *node, uint64_t serial) {
    return serial >> node->shift & (WIDTH - 1);
}

static bool reaches(const rp_sleepers *root, uint64_t serial) {
    return serial >> root->shift < WIDTH;
}

rp_sleepers *rp_sleepers_retain(rp_sleepers *sleepers) {
    if (sleepers)
        sleepers->refcount++;
    return sleepers;
}

void rp_sleepers_release(rp_sleepers *sleepers) {
    if (!sleepers || --sleepers->refcount)
        return;
    if (sleepers->shift) {
        for (int i = 0; i < WIDTH; i++)
            rp_sleepers_release(sleepers->children[i]);
    } else if (--sleepers->page->refcount == 0) {
        for (int i = 0; i < WIDTH; i++)
            rp_suspension_release(sleepers->page->suspensions[i]);
        free(sleepers->page);
    }
    free(sleepers);
}

static rp_sleeper sleeper_in(const rp_sleepers *leaf, uint64_t serial) {
    const unsigned i = index_in(leaf, serial);
    return (rp_sleeper){serial, leaf->page->entities[i], leaf->page->suspensions[i],
                        leaf->due[i], leaf->page->real_time >> i & 1};
}

rp_sleeper rp_sleepers_find(const rp_sleepers *sleepers, uint64_t serial) {
    const rp_sleepers *node = sleepers && reaches(sleepers, serial) ? sleepers : NULL;
    while (node && node->shift)
        node = node->children[index_in(node, serial)];
    return node ? sleeper_in(node, serial) : (rp_sleeper){.serial = serial};
}

static rp_sleepers *new_node(unsigned shift) {
    rp_sleepers *node = rp_allocate(1, sizeof *node);
    node->refcount = 1;
    node->shift = (uint8_t)shift;
    if (!shift) {
        node->page = rp_allocate(1, sizeof(page));
        node->page->refcount = 1;
    }
    return node;
}

static rp_sleepers *copy_node(rp_sleepers *shared) {
    rp_sleepers *copy = rp_resize(NULL, 1, sizeof *copy);
    *copy = *shared;
    copy->refcount = 1;
    shared->refcount--;
    for (int i = 0; copy->shift && i < WIDTH; i++)
        rp_sleepers_retain(copy->children[i]);
    if (!copy->shift)
        copy->page->refcount++;
    return copy;
}

static page *writable_page(rp_sleepers *leaf) {
    if (leaf->page->refcount > 1) {
        page *copy = rp_resize(NULL, 1, sizeof *copy);
        leaf->page->refcount--;
        *copy = *leaf->page;
        copy->refcount = 1;
        for (int i = 0; i < WIDTH; i++)
            retain_suspension(copy->suspensions[i]);
        leaf->page = copy;
    }
    return leaf->page;
}

static void put_in_leaf(rp_sleepers *leaf, const rp_sleeper *sleeper) {
    const unsigned i = index_in(leaf, sleeper->serial);
    rp_suspension *old = leaf->page->suspensions[i];
    leaf->due[i] = sleeper->due;
    if (old == sleeper->suspension)
        return;
    page *own = writable_page(leaf);
    own->entities[i] = sleeper->entity;
    own->suspensions[i] = retain_suspension(sleeper->suspension);
    own->real_time = (own->real_time & ~(1U << i)) | (uint32_t)sleeper->real_time << i;
    leaf->count += (sleeper->suspension != NULL) - (old != NULL);
    rp_suspension_release(old);
}

/* Returns what is to take the place of NODE, which may be NULL and is at SHIFT. */
static rp_sleepers *with(rp_sleepers *node, unsigned shift, const rp_sleeper *sleeper) {
    node = !node ? new_node(shift) : node->refcount > 1 ? copy_node(node) : node;
    node->hashed = node->timed = false;
    if (shift) {
        rp_sleepers **child = &node->children[index_in(node, sleeper->serial)];
        node->count -= *child != NULL;
        *child = with(*child, shift - BITS, sleeper);
        node->count += *child != NULL;
    } else {
        put_in_leaf(node, sleeper);
    }
    if (node->count)
        return node;
    rp_sleepers_release(node);
    return NULL;
}

void rp_sleepers_put(rp_sleepers **sleepers, rp_sleeper sleeper) {
    rp_sleepers *root = *sleepers ? *sleepers : new_node(0);
    while (!reaches(root, sleeper.serial)) {
        rp_sleepers *above = new_node(root->shift + BITS);
        if (root->count)
            above->children[above->count++] = root;
        else
            rp_sleepers_release(root);
        root = above;
    }
    *sleepers = with(root, root->shift, &sleeper);
}

/* Visiting. */

typedef struct {
    const double *times;
    rp_sleeper_visitor *visit;
    void *context;
} search;

static void note_time(double *earliest, double time) {
    *earliest = time < *earliest ? time : *earliest;
}

/* FIRST is the least serial that NODE could have. */
static void visit_due(rp_sleepers *node, uint64_t first, const search *how) {
    if (node->timed && node->earliest[0] > how->times[0] &&
        node->earliest[1] > how->times[1])
        return;
    double earliest[2] = {INFINITY, INFINITY};
    for (uint64_t i = 0; i < WIDTH; i++)
        if (node->shift && node->children[i]) {
            visit_due(node->children[i], first + (i << node->shift), how);
            note_time(&earliest[0], node->children[i]->earliest[0]);
            note_time(&earliest[1], node->children[i]->earliest[1]);
        } else if (!node->shift && node->page->suspensions[i]) {
            const rp_sleeper sleeper = sleeper_in(node, first + i);
            note_time(&earliest[sleeper.real_time], sleeper.due);
            if (sleeper.due <= how->times[sleeper.real_time])
                how->visit(&sleeper, how->context);
        }
    memcpy(node->earliest, earliest, sizeof earliest);
    node->timed = true;
}

void rp_sleepers_visit(rp_sleepers *sleepers, const double times[2],
                       rp_sleeper_visitor *visit, void *context) {
    if (sleepers)
        visit_due(sleepers, 0, &(search){times, visit, context});
}

/* It is a sum, so the height of the tree makes no difference. */
static uint64_t hash_of(rp_sleepers *node, uint64_t first) {
    if (!node || node->hashed)
        return node ? node->hash : 0;
    node->hash = 0;
    for (uint64_t i = 0; i < WIDTH; i++)
        if (node->shift) {
            node->hash += hash_of(node->children[i], first + (i << node->shift));
        } else if (node->page->suspensions[i]) {
            const rp_sleeper it = sleeper_in(node, first + i);
            const struct {
                uint64_t serial, entity, suspension, real_time;
                double due;
            } piece = {it.serial, it.entity, suspension_hash(it.suspension), it.real_time,
                       it.due};
            node->hash += XXH3_64bits(&piece, sizeof piece);
        }
    node->hashed = true;
    return node->hash;
}

uint64_t rp_sleepers_hash(rp_sleepers *sleepers) { return hash_of(sleepers, 0); }

static size_t page_bytes(const page *ours, const page *other) {
    if (ours == other)
        return 0;
    size_t bytes = sizeof *ours + RP_BLOCK_OVERHEAD;
    for (int i = 0; i < WIDTH; i++) {
        const rp_suspension *own = ours->suspensions[i];
        const rp_suspension *theirs = other ? other->suspensions[i] : NULL;
        if (!own || own == theirs)
            continue;
        bytes += suspension_bytes(own->count) + RP_BLOCK_OVERHEAD;
        for (uint32_t j = 0; j < own->count; j++)
            if (!theirs || j >= theirs->count ||
                own->cells[j].atom != theirs->cells[j].atom)
                bytes += rp_atom_bytes(own->cells[j].atom);
    }
    return bytes;
}

size_t rp_sleepers_bytes(const rp_sleepers *sleepers, const rp_sleepers *other) {
    while (sleepers && other && other->shift > sleepers->shift)
        other = other->children[0];
    if (!sleepers || sleepers == other)
        return 0;
    size_t bytes = sizeof *sleepers + RP_BLOCK_OVERHEAD;
    if (!sleepers->shift)
        return bytes + page_bytes(sleepers->page, other ? other->page : NULL);
    const bool level = other && other->shift == sleepers->shift;
    for (int i = 0; i < WIDTH; i++)
        bytes += rp_sleepers_bytes(sleepers->children[i], level    ? other->children[i]
                                                          : i == 0 ? other
                                                                   : NULL);
    return bytes;
}
