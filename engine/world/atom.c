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

static void free_unheld(rp_atoms *atoms) {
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
            for (uint32_t j = 0; j < atom->part_count; j++)
                rp_atom_drop(rp_atom_parts(atom)[j]);
            free(atom);
        }
}

void rp_atoms_tidy(rp_atoms *atoms) {
    if (atoms->bytes < 2 * atoms->bytes_after_tidy + TIDY_SLACK)
        return;
    free_unheld(atoms);
    free_unheld(atoms); /* the parts of those */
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

static rp_atom *intern(rp_atoms *atoms, const void *bytes, size_t size, uint64_t hash,
                       uint32_t part_count) {
    for (rp_atom *atom = *bucket(atoms, hash); atom; atom = atom->next)
        if (atom->hash == hash && atom->size == size && !memcmp(atom->bytes, bytes, size))
            return atom;

    rp_atom *atom = rp_allocate(1, sizeof *atom + size);
    atom->hash = hash;
    atom->serial = atoms->made++;
    atom->size = (uint32_t)size;
    atom->part_count = part_count;
    memcpy(atom->bytes, bytes, size);
    for (uint32_t i = 0; i < part_count; i++)
        rp_atom_hold(rp_atom_parts(atom)[i]);
    if (++atoms->count > atoms->bucket_count)
        double_buckets(atoms);
    link_atom(atoms, atom);
    atoms->bytes += sizeof *atom + size;
    return atom;
}

rp_atom *rp_intern(rp_atoms *atoms, const void *bytes, size_t size) {
    return intern(atoms, bytes, size, XXH3_64bits(bytes, size), 0);
}

rp_atom *rp_intern_whole(rp_atoms *atoms, const void *bytes, size_t size,
                         rp_atom *const *parts, uint32_t count) {
    uint64_t hash = XXH3_64bits(bytes, size);
    for (uint32_t i = 0; i < count; i++)
        hash = rp_hash_add(hash, parts[i]->hash);
    const size_t whole_size = size + count * sizeof(rp_atom *);
    unsigned char *whole = rp_resize(NULL, whole_size, 1);
    memcpy(whole, bytes, size);
    memcpy(whole + size, parts, whole_size - size);
    rp_atom *atom = intern(atoms, whole, whole_size, hash, count);
    free(whole);
    return atom;
}

size_t rp_atom_bytes_beyond(const rp_atom *atom, const rp_atom *other) {
    if (!atom || atom == other)
        return 0;
    size_t bytes = rp_atom_bytes(atom);
    for (uint32_t i = 0; i < atom->part_count; i++)
        bytes += rp_atom_bytes_beyond(rp_atom_parts(atom)[i], other && i < other->part_count
                                                                  ? rp_atom_parts(other)[i]
                                                                  : NULL);
    return bytes;
}

int rp_atom_compare(const rp_atom *a, const rp_atom *b) {
    if (!a || !b)
        return !b - !a;
    const int order = memcmp(a->bytes, b->bytes, a->size < b->size ? a->size : b->size);
    return order ? order : (a->size > b->size) - (a->size < b->size);
}
