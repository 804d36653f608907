/* Serialization of plain Scheme data, such as numbers, strings, symbols, lists and vectors.
 * Data that are equal? give the same bytes (world/encoding.h) in any process. They may have
 * references in them (references.h), whose objects an atom keeps, and bytes do not.
 *
 * This is how a world holds Scheme values, as atoms, and how recordings are stored. The
 * atom of #f is NULL. Atoms are made in rp_thread_store(). */
#ifndef RP_GUILE_DATUM_H
#define RP_GUILE_DATUM_H

#include "guile/routine.h"
#include "time/archive.h"
#include "world/encoding.h"

#include <libguile.h>
#include <stdbool.h>

bool rp_is_plain(SCM datum);

/* These two return false if DATUM is not plain, or is too large. */
bool rp_try_atom(SCM datum, rp_atom **atom);
bool rp_try_hash(SCM datum, uint64_t *hash);

rp_atom *rp_to_atom(SCM datum);
rp_atom *rp_to_uninterned_atom(SCM datum);

/* The atom of a shared reference to OBJECT, without making that. */
rp_atom *rp_to_shared_atom(SCM object);

/* For the key of a ledger. Most are a few symbols, whose atoms the game's thread keeps at
 * hand. */
rp_atom *rp_to_key_atom(SCM key);

SCM rp_from_atom(const rp_atom *atom);
SCM rp_from_datum(rp_datum datum);

/* The same for an ATOM that is not NULL, and whose datum cannot change. It has a cache, and
 * is for the game's thread. */
SCM rp_from_scalar_atom(const rp_atom *atom);
extern rp_known_scalar rp_known_scalars[RP_KNOWN_SCALARS];

/* The contents of the bytevector that ATOM is. For any other, *SIZE is zero. */
const void *rp_atom_bytevector(const rp_atom *atom, size_t *size);

typedef enum {
    RP_ATOM_SCALAR, /* a number, a symbol or the like, which cannot change */
    RP_ATOM_SHARED, /* just a reference of that kind */
    RP_ATOM_TO_COPY
} rp_atom_kind;

rp_atom_kind rp_kind_of_atom(const rp_atom *atom);

/* DATUM's bytes until the current dynwind ends, or NULL if it has none within LIMIT. */
const unsigned char *rp_dynwind_encode(SCM datum, size_t limit, size_t *size);

/* Raises if BYTES, which may be anything, are not a datum's. */
SCM rp_decode(const unsigned char *bytes, size_t size);

/* The same for the datum that UNPACKER is at. The second only goes inside that, which must
 * be a pair or a vector as KIND says, and returns how many parts it has. */
SCM rp_decode_next(rp_unpacker *unpacker);
size_t rp_enter_next(rp_unpacker *unpacker, rp_datum_tag kind);

#endif
