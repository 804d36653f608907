/* Atoms: immutable strings of bytes, interned and reference-counted. A world holds its
 * symbols, its Scheme data and its tile grids as atoms.
 *
 * Equal bytes give the same atom, so atoms compare by address. An atom with no references
 * stays valid until the next rp_atoms_collect(): a caller may intern several and then give
 * up, with nothing to undo. NULL is a valid atom wherever one is stored.
 *
 * An atom may also have other atoms as children, and holds a reference to each. Or it may
 * hold objects of a garbage collector's, which it keeps alive. */
#ifndef RP_ATOM_H
#define RP_ATOM_H

#include "world/memory.h"
#include "world/slabs.h"

#include <stddef.h>
#include <stdint.h>

typedef struct rp_atoms rp_atoms;

typedef struct rp_atom {
    uint64_t hash;         /* of the contents alone; or zero, if it is not interned */
    uint64_t refcount;     /* unless it is in a slab */
    uint32_t child_count;  /* their addresses are the last of the bytes */
    uint32_t object_count; /* likewise; they are not in its hash */
    uint32_t serial;       /* how many atoms its pool had made before it */
    uint32_t size;
    _Alignas(void *) unsigned char bytes[];
} rp_atom;

rp_atoms *rp_atoms_new(void);
void rp_atoms_free(rp_atoms *atoms);

/* The memory that the pool's atoms take. */
size_t rp_atoms_bytes(const rp_atoms *atoms);

/* Frees the atoms that have no references, when the pool has grown enough to be worth
 * it. */
void rp_atoms_collect(rp_atoms *atoms);

/* Frees them now. */
void rp_atoms_collect_now(rp_atoms *atoms);

rp_atom *rp_intern(rp_atoms *atoms, const void *bytes, size_t size);

/* A new atom, which is not interned: for a value that is read, and never compared. */
rp_atom *rp_atom_uninterned(rp_atoms *atoms, const void *bytes, size_t size);

/* The atom of SIZE BYTES, a multiple of eight, and COUNT CHILDREN that are not NULL. */
rp_atom *rp_intern_with_children(rp_atoms *atoms, const void *bytes, size_t size,
                                 rp_atom *const *children, uint32_t count);

static inline rp_atom *const *rp_atom_children(const rp_atom *atom) {
    return (rp_atom *const *)(atom->bytes + atom->size) - atom->child_count;
}

/* The atom of SIZE BYTES, a multiple of eight, whose last are the addresses of COUNT
 * objects. It is made by ALLOCATOR, which must be the same for all of the pool's. */
rp_atom *rp_intern_with_objects(rp_atoms *atoms, const void *bytes, size_t size,
                                uint32_t count, rp_allocator allocator);

static inline void *const *rp_atom_objects(const rp_atom *atom) {
    return (void *const *)(atom->bytes + atom->size) - atom->object_count;
}

/* How many of the pool's atoms hold objects. */
size_t rp_atoms_holding(const rp_atoms *atoms);

typedef void rp_object_visitor(void *object, void *context);

/* Visit the objects of one atom, which may be NULL, or of all in the pool. */
void rp_atom_visit_objects(const rp_atom *atom, rp_object_visitor *visit, void *context);
void rp_atoms_visit_objects(const rp_atoms *atoms, rp_object_visitor *visit, void *context);

/* The memory of ATOM and its parts that OTHER, which may be NULL, does not share. */
size_t rp_atom_unshared_bytes(const rp_atom *atom, const rp_atom *other);

/* Orders two atoms by their bytes, as memcmp() does. NULL comes first. */
int rp_atom_compare(const rp_atom *a, const rp_atom *b);

static inline uint64_t rp_atom_hash(const rp_atom *atom) { return atom ? atom->hash : 0; }

/* The same for one that may not be interned. */
uint64_t rp_atom_any_hash(const rp_atom *atom);

static inline size_t rp_atom_bytes(const rp_atom *atom) {
    return atom ? sizeof *atom + atom->size : 0;
}

static inline uint64_t *rp_atom_references(rp_atom *atom) {
    return rp_is_block(atom) ? rp_page_references(atom) : &atom->refcount;
}

static inline rp_atom *rp_atom_retain(rp_atom *atom) {
    if (atom)
        ++*rp_atom_references(atom);
    return atom;
}

static inline void rp_atom_release(rp_atom *atom) {
    if (atom)
        --*rp_atom_references(atom);
}

#endif
