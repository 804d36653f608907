#include "world/atom.h"

#include "world/hash.h"
#include "world/memory.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_SLOTS = 64, COLLECT_SLACK = 1 << 20, HOLDING_SLACK = 1 << 10 };

/* A slot has its atom's hash, so that probing need not visit the atoms: the timeline keeps
 * far more of them than fit in the processor's cache. */
typedef struct {
    uint64_t hash;
    rp_atom *atom;
} slot;

struct rp_atoms {
    slot *slots;       /* probed linearly; at most half are taken */
    size_t slot_count; /* a power of two */
    size_t count;
    rp_slabs slabs;       /* have the small atoms that are in no slot */
    rp_atom **uninterned; /* and these are the rest */
    size_t uninterned_count;
    size_t uninterned_capacity;
    size_t bytes; /* of those that are in no slab */
    size_t bytes_after_collection;
    uint32_t made;
    rp_allocator allocator; /* of those that hold objects */
    size_t holding, holding_after_collection;
};

rp_atoms *rp_atoms_new(void) {
    rp_atoms *atoms = rp_allocate(1, sizeof *atoms);
    atoms->slot_count = FIRST_SLOTS;
    atoms->slots = rp_allocate(FIRST_SLOTS, sizeof(slot));
    return atoms;
}

static void free_atom(rp_atoms *atoms, rp_atom *atom) {
    if (atom && atom->object_count) {
        atoms->holding--;
        atoms->allocator.release(atom);
    } else {
        free(atom);
    }
}

void rp_atoms_free(rp_atoms *atoms) {
    rp_slabs_free(&atoms->slabs);
    for (size_t i = 0; i < atoms->slot_count; i++)
        free_atom(atoms, atoms->slots[i].atom);
    for (size_t i = 0; i < atoms->uninterned_count; i++)
        free(atoms->uninterned[i]);
    free(atoms->slots);
    free(atoms->uninterned);
    free(atoms);
}

size_t rp_atoms_bytes(const rp_atoms *atoms) {
    return atoms->bytes + atoms->slabs.pages * RP_SLAB_PAGE_BYTES;
}

/* The slot of the atom with BYTES and HASH, or else the free one that it would take. */
static slot *find(const rp_atoms *atoms, const void *bytes, size_t size, uint64_t hash) {
    for (size_t i = hash;; i++) {
        slot *at = &atoms->slots[i & (atoms->slot_count - 1)];
        if (!at->atom || (at->hash == hash && at->atom->size == size &&
                          !memcmp(at->atom->bytes, bytes, size)))
            return at;
    }
}

static void rehash(rp_atoms *atoms, size_t slot_count) {
    slot *slots = rp_allocate(slot_count, sizeof(slot));
    for (size_t i = 0; i < atoms->slot_count; i++) {
        if (!atoms->slots[i].atom)
            continue;
        size_t at = atoms->slots[i].hash;
        while (slots[at & (slot_count - 1)].atom)
            at++;
        slots[at & (slot_count - 1)] = atoms->slots[i];
    }
    free(atoms->slots);
    atoms->slots = slots;
    atoms->slot_count = slot_count;
}

/* Returns whether it did. */
static bool free_if_unreferenced(rp_atoms *atoms, rp_atom *atom) {
    if (!atom || atom->refcount)
        return false;
    atoms->bytes -= rp_atom_bytes(atom);
    for (uint32_t i = 0; i < atom->child_count; i++)
        rp_atom_release(rp_atom_children(atom)[i]);
    free_atom(atoms, atom);
    return true;
}

/* Leaves holes that break probing, so rehash() must follow. */
static void collect_slots(rp_atoms *atoms) {
    for (size_t i = 0; i < atoms->slot_count; i++)
        if (free_if_unreferenced(atoms, atoms->slots[i].atom)) {
            atoms->slots[i].atom = NULL;
            atoms->count--;
        }
}

static void collect_uninterned(rp_atoms *atoms) {
    size_t kept = 0;
    for (size_t i = 0; i < atoms->uninterned_count; i++)
        if (!free_if_unreferenced(atoms, atoms->uninterned[i]))
            atoms->uninterned[kept++] = atoms->uninterned[i];
    atoms->uninterned_count = kept;
    rp_slabs_sweep(&atoms->slabs);
}

void rp_atoms_collect(rp_atoms *atoms) {
    /* The collector has to look at those that hold objects, so they are let go sooner. */
    if (rp_atoms_bytes(atoms) >= 2 * atoms->bytes_after_collection + COLLECT_SLACK ||
        atoms->holding >=
            atoms->holding_after_collection + atoms->slot_count / 16 + HOLDING_SLACK)
        rp_atoms_collect_now(atoms);
}

void rp_atoms_collect_now(rp_atoms *atoms) {
    collect_uninterned(atoms);
    collect_slots(atoms);
    collect_slots(atoms); /* the children of those */
    rehash(atoms, atoms->slot_count);
    atoms->bytes_after_collection = rp_atoms_bytes(atoms);
    atoms->holding_after_collection = atoms->holding;
}

static rp_atom *new_atom(rp_atoms *atoms, const void *bytes, const rp_atom *header) {
    const size_t size = rp_atom_bytes(header);
    rp_atom *atom =
        header->object_count ? atoms->allocator.allocate(size) : rp_resize(NULL, 1, size);
    *atom = *header;
    memcpy(atom->bytes, bytes, header->size);
    atoms->bytes += size;
    atoms->holding += header->object_count > 0;
    return atom;
}

rp_atom *rp_atom_uninterned(rp_atoms *atoms, const void *bytes, size_t size) {
    const size_t total = sizeof(rp_atom) + size;
    rp_atom *atom;
    if (total <= RP_LARGEST_BLOCK) {
        atom = rp_slabs_take(&atoms->slabs, total);
    } else {
        atoms->uninterned = rp_reserve(atoms->uninterned, &atoms->uninterned_capacity,
                                       atoms->uninterned_count + 1, sizeof(rp_atom *));
        atom = atoms->uninterned[atoms->uninterned_count++] = rp_resize(NULL, 1, total);
        atoms->bytes += total;
    }
    *atom = (rp_atom){.size = (uint32_t)size};
    memcpy(atom->bytes, bytes, size);
    return atom;
}

uint64_t rp_atom_any_hash(const rp_atom *atom) {
    return atom && !atom->hash ? XXH3_64bits(atom->bytes, atom->size) : rp_atom_hash(atom);
}

/* KEY is a hash of all the bytes, by which the atom is found. */
static rp_atom *intern(rp_atoms *atoms, const void *bytes, uint64_t key,
                       const rp_atom *header) {
    slot *at = find(atoms, bytes, header->size, key);
    if (at->atom)
        return at->atom;
    rp_atom *atom = new_atom(atoms, bytes, header);
    atom->serial = atoms->made++;
    for (uint32_t i = 0; i < atom->child_count; i++)
        rp_atom_retain(rp_atom_children(atom)[i]);
    *at = (slot){key, atom};
    if (2 * ++atoms->count > atoms->slot_count)
        rehash(atoms, 2 * atoms->slot_count);
    return atom;
}

rp_atom *rp_intern(rp_atoms *atoms, const void *bytes, size_t size) {
    const uint64_t hash = XXH3_64bits(bytes, size);
    return intern(atoms, bytes, hash, &(rp_atom){.hash = hash, .size = (uint32_t)size});
}

rp_atom *rp_intern_with_children(rp_atoms *atoms, const void *bytes, size_t size,
                                 rp_atom *const *children, uint32_t count) {
    uint64_t hash = XXH3_64bits(bytes, size);
    for (uint32_t i = 0; i < count; i++)
        hash = rp_hash_add(hash, children[i]->hash);
    const size_t whole_size = size + count * sizeof(rp_atom *);
    unsigned char *whole = rp_resize(NULL, whole_size, 1);
    memcpy(whole, bytes, size);
    memcpy(whole + size, children, whole_size - size);
    rp_atom *atom = intern(
        atoms, whole, hash,
        &(rp_atom){.hash = hash, .size = (uint32_t)whole_size, .child_count = count});
    free(whole);
    return atom;
}

rp_atom *rp_intern_with_objects(rp_atoms *atoms, const void *bytes, size_t size,
                                uint32_t count, rp_allocator allocator) {
    atoms->allocator = allocator;
    return intern(atoms, bytes, XXH3_64bits(bytes, size),
                  &(rp_atom){.hash = XXH3_64bits(bytes, size - count * sizeof(void *)),
                             .size = (uint32_t)size,
                             .object_count = count});
}

size_t rp_atoms_holding(const rp_atoms *atoms) { return atoms->holding; }

void rp_atom_visit_objects(const rp_atom *atom, rp_object_visitor *visit, void *context) {
    for (uint32_t i = 0; atom && i < atom->object_count; i++)
        visit(rp_atom_objects(atom)[i], context);
}

void rp_atoms_visit_objects(const rp_atoms *atoms, rp_object_visitor *visit,
                            void *context) {
    for (size_t i = 0; i < atoms->slot_count; i++)
        rp_atom_visit_objects(atoms->slots[i].atom, visit, context);
}

size_t rp_atom_unshared_bytes(const rp_atom *atom, const rp_atom *other) {
    if (!atom || atom == other)
        return 0;
    size_t bytes = rp_atom_bytes(atom);
    for (uint32_t i = 0; i < atom->child_count; i++)
        bytes += rp_atom_unshared_bytes(
            rp_atom_children(atom)[i],
            other && i < other->child_count ? rp_atom_children(other)[i] : NULL);
    return bytes;
}

int rp_atom_compare(const rp_atom *a, const rp_atom *b) {
    if (!a || !b)
        return !b - !a;
    const int order = memcmp(a->bytes, b->bytes, a->size < b->size ? a->size : b->size);
    return order ? order : (a->size > b->size) - (a->size < b->size);
}
