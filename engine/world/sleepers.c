#include "world/sleepers.h"

#include "world/hash.h"
#include "world/memory.h"

#include <math.h>
#include <stdlib.h>

enum { BITS = 5, WIDTH = 1 << BITS };

/* Suspensions. */

rp_suspension *rp_suspension_new(const rp_suspension *before, size_t same,
                                 const rp_script_cell *cells, size_t count) {
    enum { LINE_BYTES = 64, LINES_AHEAD = 8 };
    size_t bytes = sizeof(rp_suspension) + count * sizeof(rp_script_cell);
    rp_suspension *made = rp_resize(NULL, 1, bytes);
    for (size_t at = 0; at < bytes; at += LINE_BYTES) /* where the next few may be made */
        __builtin_prefetch((char *)made + at + (size_t)LINES_AHEAD * LINE_BYTES, 1);
    for (size_t i = 0; i < count; i++) {
        /* A field at a time, as they were just written, or reading them would stall. */
        const rp_script_cell *cell = i < same ? &before->cells[i] : &cells[i];
        rp_atom *atom = rp_atom_retain(cell->atom);
        made->cells[i] = (rp_script_cell){cell->word, cell->x, cell->y, atom};
        if (atom && (!before || i >= before->count || before->cells[i].atom != atom))
            bytes += rp_atom_bytes(atom);
    }
    made->refcount = 1;
    made->count = (uint32_t)count;
    made->hash = 0;
    made->bytes = bytes + RP_BLOCK_OVERHEAD;
    return made;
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
    uint32_t bytes[WIDTH]; /* of those, so that measuring need not fetch them */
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

void rp_sleepers_find(const rp_sleepers *sleepers, uint64_t serial, rp_sleeper *found) {
    const rp_sleepers *node = sleepers && reaches(sleepers, serial) ? sleepers : NULL;
    while (node && node->shift)
        node = node->children[index_in(node, serial)];
    if (node)
        *found = sleeper_in(node, serial);
    else
        *found = (rp_sleeper){.serial = serial};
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
    own->bytes[i] = sleeper->suspension ? (uint32_t)sleeper->suspension->bytes : 0;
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

void rp_sleepers_renew(rp_sleepers **sleepers, uint64_t serial, rp_suspension *suspension,
                       double due) {
    rp_sleepers *node;
    for (rp_sleepers **link = sleepers;; link = &node->children[index_in(node, serial)]) {
        if ((*link)->refcount > 1)
            *link = copy_node(*link);
        node = *link;
        node->hashed = node->timed = false;
        if (!node->shift)
            break;
    }
    const unsigned i = index_in(node, serial);
    node->due[i] = due;
    if (!suspension)
        return;
    page *own = writable_page(node);
    rp_suspension_release(own->suspensions[i]);
    own->suspensions[i] = suspension;
    own->bytes[i] = (uint32_t)suspension->bytes;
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
    for (uint64_t i = 0; node->shift && i < WIDTH; i++)
        if (node->children[i]) {
            visit_due(node->children[i], first + (i << node->shift), how);
            note_time(&earliest[0], node->children[i]->earliest[0]);
            note_time(&earliest[1], node->children[i]->earliest[1]);
        }
    for (uint64_t i = 0; !node->shift && i < WIDTH; i++)
        if (node->page->suspensions[i]) {
            const rp_sleeper sleeper = sleeper_in(node, first + i);
            if (sleeper.real_time) /* not as an index, which would keep them in memory */
                note_time(&earliest[1], sleeper.due);
            else
                note_time(&earliest[0], sleeper.due);
            if (sleeper.due <= how->times[sleeper.real_time])
                how->visit(&sleeper, how->context);
        }
    node->earliest[0] = earliest[0];
    node->earliest[1] = earliest[1];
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
    for (int i = 0; i < WIDTH; i++)
        bytes +=
            other && other->suspensions[i] == ours->suspensions[i] ? 0 : ours->bytes[i];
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
