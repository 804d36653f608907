#include "world/agenda.h"

#include "world/hash.h"
#include "world/memory.h"

#include <stdlib.h>

enum { BEFORE, AFTER };

struct rp_agenda {
    rp_agenda_item item;
    rp_agenda *sides[2];
    uint64_t priority; /* no less than those below */
    uint64_t earliest; /* when anything here or below is due */
    uint64_t hash;     /* of all that, or zero if it is not known */
    size_t refcount;
};

/* Whether SORT_KEY comes before NODE, at it, or after it. */
static int compare(rp_sort_key sort_key, const rp_agenda *node) {
    const rp_sort_key *other = &node->item.sort_key;
    if (sort_key.owner != other->owner)
        return sort_key.owner < other->owner ? -1 : 1;
    if (sort_key.group != other->group)
        return sort_key.group < other->group ? -1 : 1;
    if (sort_key.key != other->key)
        return sort_key.key < other->key ? -1 : 1;
    return (sort_key.order > other->order) - (sort_key.order < other->order);
}

rp_agenda *rp_agenda_retain(rp_agenda *agenda) {
    if (agenda)
        agenda->refcount++;
    return agenda;
}

void rp_agenda_release(rp_agenda *agenda) {
    if (!agenda || --agenda->refcount)
        return;
    rp_atom_release(agenda->item.value);
    rp_agenda_release(agenda->sides[BEFORE]);
    rp_agenda_release(agenda->sides[AFTER]);
    free(agenda);
}

void rp_agenda_visit(const rp_agenda *agenda, rp_sort_key first, rp_sort_key last,
                     rp_agenda_visitor *visit, void *context) {
    while (agenda)
        if (compare(first, agenda) > 0) {
            agenda = agenda->sides[AFTER];
        } else {
            if (compare(last, agenda) >= 0) {
                rp_agenda_visit(agenda->sides[AFTER], first, last, visit, context);
                visit(&agenda->item, context);
            }
            agenda = agenda->sides[BEFORE];
        }
}

void rp_agenda_visit_due(const rp_agenda *agenda, uint64_t tick, rp_agenda_visitor *visit,
                         void *context) {
    if (!agenda || agenda->earliest > tick)
        return;
    rp_agenda_visit_due(agenda->sides[AFTER], tick, visit, context);
    if (agenda->item.due <= tick)
        visit(&agenda->item, context);
    rp_agenda_visit_due(agenda->sides[BEFORE], tick, visit, context);
}

const rp_agenda_item *rp_agenda_from(const rp_agenda *agenda, uint64_t owner) {
    const rp_agenda_item *first = NULL;
    while (agenda) {
        const bool reached = agenda->item.sort_key.owner >= owner;
        if (reached)
            first = &agenda->item;
        agenda = agenda->sides[reached ? BEFORE : AFTER];
    }
    return first;
}

/* A copy of MODEL, with its own references to the value and the subtrees. */
static rp_agenda *new_node(rp_agenda model) {
    rp_agenda *node = rp_resize(NULL, 1, sizeof *node);
    *node = model;
    node->refcount = 1;
    rp_atom_retain(node->item.value);
    rp_agenda_retain(node->sides[BEFORE]);
    rp_agenda_retain(node->sides[AFTER]);
    return node;
}

/* The functions below take over the caller's reference to each tree, and return one. */

static rp_agenda *make_writable(rp_agenda *node) {
    if (node->refcount == 1)
        return node;
    node->refcount--;
    return new_node(*node);
}

static rp_agenda *updated(rp_agenda *node) {
    node->hash = 0;
    node->earliest = node->item.due;
    for (int side = BEFORE; side <= AFTER; side++)
        if (node->sides[side] && node->sides[side]->earliest < node->earliest)
            node->earliest = node->sides[side]->earliest;
    return node;
}

static rp_agenda *join(rp_agenda *before, rp_agenda *after) {
    if (!before || !after)
        return before ? before : after;
    if (before->priority >= after->priority) {
        before = make_writable(before);
        before->sides[AFTER] = join(before->sides[AFTER], after);
        return updated(before);
    }
    after = make_writable(after);
    after->sides[BEFORE] = join(before, after->sides[BEFORE]);
    return updated(after);
}

static rp_agenda *without_root(rp_agenda *node) {
    node = make_writable(node);
    rp_agenda *rest = join(node->sides[BEFORE], node->sides[AFTER]);
    node->sides[BEFORE] = node->sides[AFTER] = NULL;
    rp_agenda_release(node);
    return rest;
}

static rp_agenda *with(rp_agenda *tree, rp_agenda *added) {
    if (!tree)
        return added;
    tree = make_writable(tree);
    const int order = compare(added->item.sort_key, tree);
    if (order == 0) {
        const rp_agenda_item replaced = tree->item;
        tree->item = added->item;
        added->item = replaced;
        rp_agenda_release(added);
        return updated(tree);
    }
    const int side = order > 0;
    rp_agenda *below = tree->sides[side] = with(tree->sides[side], added);
    if (below->priority <= tree->priority)
        return updated(tree);
    tree->sides[side] = below->sides[!side];
    below->sides[!side] = updated(tree);
    return updated(below);
}

static rp_agenda *without(rp_agenda *tree, rp_sort_key sort_key) {
    if (!tree)
        return NULL;
    const int order = compare(sort_key, tree);
    if (order == 0)
        return without_root(tree);
    tree = make_writable(tree);
    tree->sides[order > 0] = without(tree->sides[order > 0], sort_key);
    return updated(tree);
}

static rp_agenda *unexpired(rp_agenda *tree, uint64_t tick) {
    if (!tree || tree->earliest > tick)
        return tree;
    tree = make_writable(tree);
    for (int side = BEFORE; side <= AFTER; side++)
        tree->sides[side] = unexpired(tree->sides[side], tick);
    return tree->item.due <= tick && !tree->item.alarm ? without_root(tree) : updated(tree);
}

void rp_agenda_put(rp_agenda **agenda, rp_agenda_item item) {
    const uint64_t priority = XXH3_64bits(&item.sort_key, sizeof item.sort_key);
    *agenda = with(*agenda, new_node((rp_agenda){
                                .item = item, .priority = priority, .earliest = item.due}));
}

void rp_agenda_remove(rp_agenda **agenda, rp_sort_key sort_key) {
    *agenda = without(*agenda, sort_key);
}

void rp_agenda_expire(rp_agenda **agenda, uint64_t tick) {
    *agenda = unexpired(*agenda, tick);
}

uint64_t rp_agenda_hash(rp_agenda *agenda) {
    if (agenda && !agenda->hash) {
        const uint64_t pieces[] = {rp_agenda_hash(agenda->sides[BEFORE]),
                                   agenda->priority,
                                   rp_atom_any_hash(agenda->item.value),
                                   agenda->item.due,
                                   agenda->item.alarm,
                                   rp_agenda_hash(agenda->sides[AFTER])};
        agenda->hash = XXH3_64bits(pieces, sizeof pieces);
    }
    return agenda ? agenda->hash : 0;
}

static const rp_agenda *find(const rp_agenda *tree, rp_sort_key sort_key) {
    for (int order; tree && (order = compare(sort_key, tree));)
        tree = tree->sides[order > 0];
    return tree;
}

/* The smallest tree under TREE that has all its nodes between LOW and HIGH, either of which
 * may be NULL. */
static const rp_agenda *between(const rp_agenda *tree, const rp_agenda *low,
                                const rp_agenda *high) {
    while (tree)
        if (low && compare(low->item.sort_key, tree) >= 0)
            tree = tree->sides[AFTER];
        else if (high && compare(high->item.sort_key, tree) <= 0)
            tree = tree->sides[BEFORE];
        else
            break;
    return tree;
}

/* The memory of TREE that OTHER does not share. TREE is all that its agenda has between LOW
 * and HIGH. */
static size_t unshared(const rp_agenda *tree, const rp_agenda *other, const rp_agenda *low,
                       const rp_agenda *high) {
    if (!tree || tree == other)
        return 0;
    other = between(other, low, high);
    const rp_agenda *counterpart = find(other, tree->item.sort_key);
    if (tree == counterpart)
        return 0;
    size_t bytes = sizeof *tree + RP_BLOCK_OVERHEAD;
    if (!counterpart || counterpart->item.value != tree->item.value)
        bytes += rp_atom_bytes(tree->item.value) + RP_BLOCK_OVERHEAD;
    const bool alike = counterpart && counterpart == other;
    return bytes +
           unshared(tree->sides[BEFORE], alike ? counterpart->sides[BEFORE] : other, low,
                    tree) +
           unshared(tree->sides[AFTER], alike ? counterpart->sides[AFTER] : other, tree,
                    high);
}

size_t rp_agenda_bytes(const rp_agenda *agenda, const rp_agenda *other) {
    return unshared(agenda, other, NULL, NULL);
}
