/* The bytes of plain Scheme data, and reading and writing them without Guile.
 *
 * A datum is a tag byte, then its content. A list is a PAIR tag and a datum for each
 * element, then its tail. Rarer numbers are kept as text. Counts and numbers are
 * little-endian. Recordings are stored in this form, so a tag keeps its number and its
 * meaning for good.
 *
 * A reference to an object is only a tag. An atom has the objects after its datum, in
 * order. */
#ifndef RP_ENCODING_H
#define RP_ENCODING_H

#include "world/atom.h"

#include <stdbool.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they are");

typedef enum {
    RP_TAG_FALSE,
    RP_TAG_TRUE,
    RP_TAG_EMPTY,
    RP_TAG_FIXNUM,
    RP_TAG_FLONUM,
    RP_TAG_STRING,
    RP_TAG_SYMBOL,
    RP_TAG_KEYWORD,
    RP_TAG_PAIR,
    RP_TAG_VECTOR,
    RP_TAG_BYTES,
    RP_TAG_NUMBER,
    RP_TAG_CHARACTER,
    RP_TAG_ARRAY,
    RP_TAG_SHARED, /* these three are in the order of rp_reference_kind */
    RP_TAG_PROTOTYPE,
    RP_TAG_WRITTEN
} rp_datum_tag;

/* With its tag: of a fixnum or a flonum, and of a count. */
enum { RP_NUMBER_SIZE = 9, RP_COUNT_SIZE = 5 };

/* A symbol's name, in UTF-8. */
typedef struct {
    const char *text;
    size_t size;
} rp_name;

/* Reading. A datum in an atom is well formed, but may be of any shape. */

typedef struct {
    const unsigned char *bytes;
    void *const *objects; /* from its first reference on */
} rp_datum;

#define RP_FALSE_DATUM ((rp_datum){(const unsigned char *)"", NULL})

static inline rp_datum rp_datum_in(const rp_atom *atom) {
    return atom ? (rp_datum){atom->bytes, rp_atom_objects(atom)} : RP_FALSE_DATUM;
}

static inline bool rp_datum_is(rp_datum datum, rp_datum_tag tag) {
    return *datum.bytes == tag;
}

static inline rp_datum rp_datum_plus(rp_datum datum, size_t bytes) {
    return (rp_datum){datum.bytes + bytes, datum.objects};
}

static inline int64_t rp_datum_fixnum(rp_datum datum) {
    int64_t number;
    memcpy(&number, datum.bytes + 1, sizeof number);
    return number;
}

static inline uint32_t rp_datum_count(rp_datum datum) {
    uint32_t count;
    memcpy(&count, datum.bytes + 1, sizeof count);
    return count;
}

/* A fixnum or a flonum; and anything else is zero. */
static inline double rp_datum_real(rp_datum datum) {
    double number = 0;
    if (rp_datum_is(datum, RP_TAG_FIXNUM))
        return (double)rp_datum_fixnum(datum);
    if (rp_datum_is(datum, RP_TAG_FLONUM))
        memcpy(&number, datum.bytes + 1, sizeof number);
    return number;
}

rp_datum rp_datum_after_any(rp_datum datum);

/* What follows DATUM, as the next element of a vector does. */
static inline rp_datum rp_datum_after(rp_datum datum) {
    if (*datum.bytes <= RP_TAG_FLONUM)
        return rp_datum_plus(datum, *datum.bytes < RP_TAG_FIXNUM ? 1 : RP_NUMBER_SIZE);
    return rp_datum_after_any(datum);
}

/* These give #f for what is no pair. */
static inline rp_datum rp_datum_car(rp_datum pair) {
    return rp_datum_is(pair, RP_TAG_PAIR) ? rp_datum_plus(pair, 1) : RP_FALSE_DATUM;
}

static inline rp_datum rp_datum_cdr(rp_datum pair) {
    return rp_datum_is(pair, RP_TAG_PAIR) ? rp_datum_after(rp_datum_plus(pair, 1))
                                          : RP_FALSE_DATUM;
}

/* And this for what has no such element. */
rp_datum rp_datum_element(rp_datum vector, uint32_t index);

/* Names are short, and a call of memcmp() would take longer. */
static inline bool rp_is_named(rp_datum symbol, rp_name name) {
    if (rp_datum_count(symbol) != name.size)
        return false;
    size_t i = 0;
    while (i < name.size && symbol.bytes[RP_COUNT_SIZE + i] == (unsigned char)name.text[i])
        i++;
    return i == name.size;
}

/* The value of the symbol NAME in ALIST, or #f. */
static inline rp_datum rp_datum_lookup(rp_datum alist, rp_name name) {
    while (alist.bytes[0] == RP_TAG_PAIR && alist.bytes[1] == RP_TAG_PAIR &&
           alist.bytes[2] == RP_TAG_SYMBOL) {
        const rp_datum key = rp_datum_plus(alist, 2);
        const rp_datum value = rp_datum_plus(key, RP_COUNT_SIZE + rp_datum_count(key));
        if (rp_is_named(key, name))
            return value;
        alist = rp_datum_after(value);
    }
    return RP_FALSE_DATUM;
}

/* Writing. A buffer starts out as zeros, and can be emptied and used again. */

typedef struct {
    unsigned char *bytes;
    size_t size, capacity;
    void **objects;
    size_t object_count, object_capacity;
} rp_datum_buffer;

void rp_datum_buffer_free(rp_datum_buffer *buffer);

/* Adds SIZE bytes, for the caller to fill. */
static inline unsigned char *rp_put_room(rp_datum_buffer *out, size_t size) {
    out->bytes = rp_reserve(out->bytes, &out->capacity, out->size + size + 1, 1);
    out->size += size;
    return out->bytes + out->size - size;
}

static inline void rp_put_tag(rp_datum_buffer *out, rp_datum_tag tag) {
    *rp_put_room(out, 1) = tag;
}

static inline void rp_put_tagged(rp_datum_buffer *out, rp_datum_tag tag,
                                 const void *content, size_t size) {
    unsigned char *room = rp_put_room(out, 1 + size);
    *room = tag;
    memcpy(room + 1, content, size);
}

static inline void rp_put_fixnum(rp_datum_buffer *out, int64_t number) {
    rp_put_tagged(out, RP_TAG_FIXNUM, &number, sizeof number);
}

static inline void rp_put_count(rp_datum_buffer *out, rp_datum_tag tag, size_t count) {
    rp_put_tagged(out, tag, &(uint32_t){count}, sizeof(uint32_t));
}

void rp_put_flonum(rp_datum_buffer *out, double number);
void rp_put_object(rp_datum_buffer *out, void *object);

/* Adds the bytes and the objects from FIRST up to END. */
void rp_put_span(rp_datum_buffer *out, rp_datum first, rp_datum end);

/* The atom of BUFFER, which is then empty. If it has objects it is made by ALLOCATOR, and
 * is interned in any case. */
rp_atom *rp_take_atom(rp_datum_buffer *buffer, rp_atoms *atoms, rp_allocator allocator,
                      bool interned);

#endif
