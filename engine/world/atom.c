#include "world/atom.h"

#include "world/hash.h"
#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_BUCKETS = 64, TIDY_SLACK = 1 << 20 };

struct rp_atoms {
    rp_atom **buckets;
    size_t bucket_count; /* a power of two */
    size_t count;
    size_t bytes;
    size_t bytes_after_tidy;
    uint32_t made;
};

rp_atoms *rp_atoms_new(void) {
    rp_atoms *atoms = rp_allocate(1, sizeof *atoms);
    atoms->bucket_count = FIRST_BUCKETS;
    atoms->buckets = rp_allocate(FIRST_BUCKETS, sizeof(rp_atom *));
    return atoms;
}

void rp_atoms_free(rp_atoms *atoms) {
    for (size_t i = 0; i < atoms->bucket_count; i++)
        for (rp_atom *atom = atoms->buckets[i], *next; atom; atom = next) {
            next = atom->next;
            free(atom);
        }
    free(atoms->buckets);
    free(atoms);
}

size_t rp_atoms_bytes(const rp_atoms *atoms) { return atoms->bytes; }

void rp_atoms_tidy(rp_atoms *atoms) {
    if (atoms->bytes < 2 * atoms->bytes_after_tidy + TIDY_SLACK)
        return;
    for (size_t i = 0; i < atoms->bucket_count; i++)
        for (rp_atom **link = &atoms->buckets[i]; *link;) {
            rp_atom *atom = *link;
            if (atom->holders) {
                link = &atom->next;
                continue;
            }
            *link = atom->next;
            atoms->count--;
            atoms->bytes -= rp_atom_bytes(atom);
            free(atom);
        }
    atoms->bytes_after_tidy = atoms->bytes;
}

static rp_atom **bucket(const rp_atoms *atoms, uint64_t hash) {
    return &atoms->buckets[hash & (atoms->bucket_count - 1)];
}

static void link_atom(rp_atoms *atoms, rp_atom *atom) {
    rp_atom **head = bucket(atoms, atom->hash);
    atom->next = *head;
    *head = atom;
}

static void double_buckets(rp_atoms *atoms) {
    rp_atom **old = atoms->buckets;
    const size_t old_count = atoms->bucket_count;
    atoms->bucket_count *= 2;
    atoms->buckets = rp_allocate(atoms->bucket_count, sizeof(rp_atom *));
    for (size_t i = 0; i < old_count; i++)
        for (rp_atom *atom = old[i], *next; atom; atom = next) {
            next = atom->next;
            link_atom(atoms, atom);
        }
    free(old);
}

rp_atom *rp_intern(rp_atoms *atoms, const void *bytes, size_t size) {
    const uint64_t hash = XXH3_64bits(bytes, size);
    for (rp_atom *atom = *bucket(atoms, hash); atom; atom = atom->next)
        if (atom->hash == hash && atom->size == size && !memcmp(atom->bytes, bytes, size))
            return atom;

    rp_atom *atom = rp_allocate(1, sizeof *atom + size);
    atom->hash = hash;
    atom->serial = atoms->made++;
    atom->size = (uint32_t)size;
    memcpy(atom->bytes, bytes, size);
    if (++atoms->count > atoms->bucket_count)
        double_buckets(atoms);
    link_atom(atoms, atom);
    atoms->bytes += sizeof *atom + size;
    return atom;
}

int rp_atom_compare(const rp_atom *a, const rp_atom *b) {
    if (!a || !b)
        return !b - !a;
    const int order = memcmp(a->bytes, b->bytes, a->size < b->size ? a->size : b->size);
    return order ? order : (a->size > b->size) - (a->size < b->size);
}
