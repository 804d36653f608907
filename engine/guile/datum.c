#include "guile/datum.h"

#include "guile/primitives.h"
#include "guile/references.h"
#include "guile/symbols.h"
#include "guile/world.h"
#include "world/hash.h"
#include "world/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A circular datum runs into one of these. */
enum { MAX_BYTES = 16 << 20, MAX_DEPTH = 1020 };

/* Reading a number takes time as the square of its length. */
enum { MAX_DIGITS = 100000 };

/* An atom starts this deep, which leaves room for a recording to hold it. */
enum { ATOM_DEPTH = 20 };

typedef struct {
    rp_datum_buffer made; /* whose objects the datum keeps alive */
    size_t limit;
    SCM culprit; /* the last piece that was of no plain kind */
} buffer;

static inline bool put(buffer *out, const void *bytes, size_t size) {
    if (size > out->limit - out->made.size)
        return false;
    memcpy(rp_put_room(&out->made, size), bytes, size);
    return true;
}

static bool put_tag(buffer *out, rp_datum_tag kind) {
    return put(out, &(unsigned char){kind}, 1);
}

static bool put_counted(buffer *out, rp_datum_tag kind, size_t count) {
    return put_tag(out, kind) && put(out, &(uint32_t){count}, sizeof(uint32_t));
}

static bool put_name(buffer *out, rp_datum_tag kind, rp_name name) {
    return put_counted(out, kind, name.size) && put(out, name.text, name.size);
}

static bool put_text(buffer *out, rp_datum_tag kind, SCM string) {
    size_t size;
    char *text = scm_to_utf8_stringn(string, &size);
    const bool fits = put_name(out, kind, (rp_name){text, size});
    free(text);
    return fits;
}

static bool is_plain_bytevector(SCM datum) {
    return scm_is_bytevector(datum) &&
           scm_is_eq(scm_array_type(datum), scm_from_latin1_symbol("vu8"));
}

static bool encode(buffer *out, SCM datum, int depth);

static bool put_reference(buffer *out, SCM reference, int depth) {
    const rp_datum_tag kind = RP_TAG_SHARED + rp_reference_kind_of(reference);
    if (!put_tag(out, kind))
        return false;
    if (kind == RP_TAG_WRITTEN)
        return encode(out, rp_referent(reference), depth + 1);
    rp_put_object(&out->made, SCM_UNPACK_POINTER(rp_referent(reference)));
    return true;
}

static bool encode(buffer *out, SCM datum, int depth) {
    if (depth > MAX_DEPTH)
        return false;
    for (; scm_is_pair(datum); datum = SCM_CDR(datum))
        if (!put_tag(out, RP_TAG_PAIR) || !encode(out, SCM_CAR(datum), depth + 1))
            return false;

    if (scm_is_eq(datum, SCM_EOL))
        return put_tag(out, RP_TAG_EMPTY);
    if (scm_is_bool(datum))
        return put_tag(out, scm_is_true(datum) ? RP_TAG_TRUE : RP_TAG_FALSE);
    if (SCM_I_INUMP(datum))
        return put_tag(out, RP_TAG_FIXNUM) &&
               put(out, &(int64_t){SCM_I_INUM(datum)}, sizeof(int64_t));
    if (SCM_REALP(datum)) {
        const double real = isnan(SCM_REAL_VALUE(datum)) ? NAN : SCM_REAL_VALUE(datum);
        return put_tag(out, RP_TAG_FLONUM) && put(out, &real, sizeof real);
    }
    if (scm_is_symbol(datum))
        return scm_is_true(scm_symbol_interned_p(datum)) &&
               put_name(out, RP_TAG_SYMBOL, rp_name_of(datum));
    if (scm_is_string(datum))
        return put_text(out, RP_TAG_STRING, datum);
    if (scm_is_keyword(datum))
        return put_name(out, RP_TAG_KEYWORD, rp_name_of(scm_keyword_to_symbol(datum)));
    if (rp_is_reference(datum))
        return put_reference(out, datum, depth);
    if (scm_is_vector(datum)) {
        bool fits = put_counted(out, RP_TAG_VECTOR, scm_c_vector_length(datum));
        for (size_t i = 0; fits && i < scm_c_vector_length(datum); i++)
            fits = encode(out, scm_c_vector_ref(datum, i), depth + 1);
        return fits;
    }
    if (is_plain_bytevector(datum))
        return put_counted(out, RP_TAG_BYTES, SCM_BYTEVECTOR_LENGTH(datum)) &&
               put(out, SCM_BYTEVECTOR_CONTENTS(datum), SCM_BYTEVECTOR_LENGTH(datum));
    if (SCM_CHARP(datum))
        return put_counted(out, RP_TAG_CHARACTER, SCM_CHAR(datum));
    if (scm_is_array(datum))
        return put_tag(out, RP_TAG_ARRAY) &&
               encode(
                   out,
                   scm_list_3(scm_array_type(datum),
                              scm_call_1(scm_c_public_ref("guile", "array-shape"), datum),
                              scm_array_to_list(datum)),
                   depth + 1);
    if (!scm_is_number(datum)) {
        out->culprit = datum;
        return false;
    }
    SCM digits = scm_number_to_string(datum, SCM_UNDEFINED);
    return scm_c_string_length(digits) <= MAX_DIGITS &&
           put_text(out, RP_TAG_NUMBER, digits);
}

/* DATUM's bytes until the next call, or NULL if it has none. */
static rp_datum_buffer *encoded(SCM datum) {
    static _Thread_local buffer scratch = {.limit = MAX_BYTES};
    scratch.made.size = scratch.made.object_count = 0;
    return encode(&scratch, datum, ATOM_DEPTH) ? &scratch.made : NULL;
}

static bool try_atom(SCM datum, bool interned, rp_atom **atom) {
    *atom = NULL;
    if (scm_is_false(datum))
        return true;
    rp_datum_buffer *made = encoded(datum);
    if (made)
        *atom = rp_take_atom(made, rp_store_atoms(rp_thread_store()), rp_root_allocator(),
                             interned);
    scm_remember_upto_here_1(datum);
    return made;
}

bool rp_is_plain(SCM datum) { return encoded(datum); }

bool rp_try_hash(SCM datum, uint64_t *hash) {
    const rp_datum_buffer *made = encoded(datum);
    if (made)
        *hash = XXH3_64bits(made->bytes, made->size);
    if (made && made->object_count)
        *hash =
            XXH3_64bits_withSeed(made->objects, made->object_count * sizeof(SCM), *hash);
    return made;
}

bool rp_try_atom(SCM datum, rp_atom **atom) { return try_atom(datum, true, atom); }

static _Noreturn void refuse(SCM datum) {
    buffer again = {.limit = MAX_BYTES, .culprit = datum};
    encode(&again, datum, ATOM_DEPTH);
    rp_datum_buffer_free(&again.made);
    rp_raise("the world keeps only plain data, of at most 16 MB; ~s is not",
             scm_list_1(again.culprit));
}

rp_atom *rp_to_atom(SCM datum) {
    rp_atom *atom;
    if (!rp_try_atom(datum, &atom))
        refuse(datum);
    return atom;
}

rp_atom *rp_to_shared_atom(SCM object) {
    const struct {
        unsigned char tag[sizeof(scm_t_bits)];
        SCM object;
    } bytes = {{RP_TAG_SHARED}, object};
    return rp_intern_with_objects(rp_store_atoms(rp_thread_store()), &bytes, sizeof bytes,
                                  1, rp_root_allocator());
}

rp_atom *rp_to_key_atom(SCM key) {
    static struct {
        SCM key;
        rp_atom *atom;
    } known[256];
    if (!(scm_is_symbol(key) || SCM_HAS_TYP7(key, scm_tc7_keyword)) || !rp_is_game_thread())
        return rp_to_atom(key);
    const size_t slot = SCM_UNPACK(key) / 32 % (sizeof known / sizeof *known);
    if (!scm_is_eq(known[slot].key, key)) {
        rp_atom *atom = rp_atom_retain(rp_to_atom(key));
        rp_atom_release(known[slot].atom);
        known[slot].atom = atom;
        known[slot].key = key;
    }
    return known[slot].atom;
}

rp_atom *rp_to_uninterned_atom(SCM datum) {
    rp_atom *atom;
    if (!try_atom(datum, false, &atom))
        refuse(datum);
    return atom;
}

const unsigned char *rp_dynwind_encode(SCM datum, size_t limit, size_t *size) {
    buffer out = {.limit = limit};
    const bool fits = encode(&out, datum, 0);
    scm_dynwind_free(out.made.bytes);
    free(out.made.objects);
    *size = out.made.size;
    return fits ? out.made.bytes : NULL;
}

typedef struct {
    rp_archive_window *window;
    size_t room;           /* for the elements of vectors: each will take a byte */
    void *const *objects;  /* or NULL, for references to #f */
    rp_unpacker *unpacker; /* that fills the window, or NULL if that has it all */
} reader;

static void expect(bool valid) {
    if (!valid)
        rp_raise("it is damaged", SCM_EOL);
}

static size_t bytes_left(const reader *in) { return in->window->left + in->window->beyond; }

static inline const unsigned char *peek(const reader *in, size_t size) {
    if (size > in->window->left)
        expect(in->unpacker && rp_unpacker_fill(in->unpacker, size));
    return in->window->next;
}

/* They last until the next call. */
static inline const void *take(const reader *in, size_t size) {
    const unsigned char *bytes = peek(in, size);
    in->window->next += size;
    in->window->left -= size;
    return bytes;
}

static SCM decode(reader *in, int depth);

static SCM decode_list(reader *in, int depth) {
    SCM list = scm_cons(decode(in, depth + 1), SCM_EOL), last = list;
    for (; *peek(in, 1) == RP_TAG_PAIR; last = SCM_CDR(last)) {
        take(in, 1);
        SCM_SETCDR(last, scm_cons(decode(in, depth + 1), SCM_EOL));
    }
    SCM_SETCDR(last, decode(in, depth));
    return list;
}

/* Guile makes an array before it looks at the elements, of which each took a byte. */
static SCM decode_array(reader *in, int depth) {
    const size_t left = bytes_left(in);
    SCM parts = decode(in, depth + 1), shape = scm_cadr(parts);
    double elements = 1;
    for (SCM rest = shape; !scm_is_null(rest); rest = scm_cdr(rest))
        elements *= scm_to_double(scm_cadar(rest)) - scm_to_double(scm_caar(rest)) + 1;
    expect(elements <= (double)(left - bytes_left(in)));
    return scm_list_to_typed_array(scm_car(parts), scm_is_null(shape) ? SCM_INUM0 : shape,
                                   scm_caddr(parts));
}

static SCM decode_counted(reader *in, rp_datum_tag kind, int depth) {
    uint32_t count;
    memcpy(&count, take(in, sizeof count), sizeof count);
    if (kind == RP_TAG_CHARACTER)
        return scm_integer_to_char(scm_from_uint32(count));
    expect(count <= bytes_left(in) && (kind != RP_TAG_NUMBER || count <= MAX_DIGITS));
    if (kind == RP_TAG_VECTOR) {
        expect(count <= in->room);
        in->room -= count;
        SCM vector = scm_c_make_vector(count, SCM_BOOL_F);
        for (uint32_t i = 0; i < count; i++)
            scm_c_vector_set_x(vector, i, decode(in, depth + 1));
        return vector;
    }
    const char *text = take(in, count);
    if (kind == RP_TAG_BYTES)
        return rp_from_bytes(text, count);
    if (kind == RP_TAG_SYMBOL)
        return rp_symbol_named((rp_name){text, count});
    if (kind == RP_TAG_KEYWORD)
        return scm_symbol_to_keyword(rp_symbol_named((rp_name){text, count}));
    SCM string = scm_from_utf8_stringn(text, count);
    return kind == RP_TAG_STRING ? string : scm_string_to_number(string, SCM_UNDEFINED);
}

static SCM decode(reader *in, int depth) {
    const rp_datum_tag kind = *(const unsigned char *)take(in, 1);
    expect(kind <= RP_TAG_WRITTEN && depth <= MAX_DEPTH);
    int64_t integer;
    double real;
    switch (kind) {
    case RP_TAG_FALSE:
    case RP_TAG_TRUE:
        return scm_from_bool(kind == RP_TAG_TRUE);
    case RP_TAG_EMPTY:
        return SCM_EOL;
    case RP_TAG_FIXNUM:
        memcpy(&integer, take(in, sizeof integer), sizeof integer);
        return scm_from_int64(integer);
    case RP_TAG_FLONUM:
        memcpy(&real, take(in, sizeof real), sizeof real);
        return scm_from_double(real);
    case RP_TAG_PAIR:
        return decode_list(in, depth);
    case RP_TAG_ARRAY:
        return decode_array(in, depth);
    case RP_TAG_SHARED:
    case RP_TAG_PROTOTYPE:
        return rp_reference(kind - RP_TAG_SHARED,
                            in->objects ? SCM_PACK_POINTER(*in->objects++) : SCM_BOOL_F);
    case RP_TAG_WRITTEN:
        return rp_reference(RP_WRITTEN, decode(in, depth + 1));
    default:
        return decode_counted(in, kind, depth);
    }
}

static SCM decode_bytes(const unsigned char *bytes, size_t size, void *const *objects) {
    return decode(&(reader){&(rp_archive_window){bytes, size, 0}, size, objects, NULL}, 0);
}

SCM rp_decode(const unsigned char *bytes, size_t size) {
    return decode_bytes(bytes, size, NULL);
}

static reader reader_of(rp_unpacker *unpacker) {
    reader in = {.window = rp_unpacker_window(unpacker), .unpacker = unpacker};
    in.room = bytes_left(&in);
    return in;
}

SCM rp_decode_next(rp_unpacker *unpacker) {
    reader in = reader_of(unpacker);
    return decode(&in, 0);
}

size_t rp_enter_next(rp_unpacker *unpacker, rp_datum_tag kind) {
    const reader in = reader_of(unpacker);
    uint32_t count = 2;
    expect(*(const unsigned char *)take(&in, 1) == kind);
    if (kind == RP_TAG_VECTOR)
        memcpy(&count, take(&in, sizeof count), sizeof count);
    return count;
}

SCM rp_from_atom(const rp_atom *atom) {
    return atom ? decode_bytes(atom->bytes, atom->size, rp_atom_objects(atom)) : SCM_BOOL_F;
}

SCM rp_from_datum(rp_datum datum) {
    if (rp_datum_is(datum, RP_TAG_FIXNUM))
        return SCM_I_MAKINUM(rp_datum_fixnum(datum));
    return decode_bytes(datum.bytes, MAX_BYTES, datum.objects);
}

rp_known_scalar rp_known_scalars[RP_KNOWN_SCALARS];

SCM rp_from_scalar_atom(const rp_atom *atom) {
    rp_known_scalar *known = &rp_known_scalars[atom->hash % RP_KNOWN_SCALARS];
    if (known->hash != atom->hash)
        *known = (rp_known_scalar){atom->hash, (rp_word)SCM_UNPACK(rp_from_atom(atom))};
    return SCM_PACK(known->datum);
}

const void *rp_atom_bytevector(const rp_atom *atom, size_t *size) {
    const size_t header = 1 + sizeof(uint32_t);
    *size = atom && atom->bytes[0] == RP_TAG_BYTES ? atom->size - header : 0;
    return *size ? (const void *)(atom->bytes + header) : "";
}

rp_atom_kind rp_kind_of_atom(const rp_atom *atom) {
    switch (atom ? atom->bytes[0] : RP_TAG_FALSE) {
    case RP_TAG_SHARED:
        return RP_ATOM_SHARED;
    case RP_TAG_STRING:
    case RP_TAG_PAIR:
    case RP_TAG_VECTOR:
    case RP_TAG_BYTES:
    case RP_TAG_ARRAY:
    case RP_TAG_PROTOTYPE:
    case RP_TAG_WRITTEN:
        return RP_ATOM_TO_COPY;
    default:
        return RP_ATOM_SCALAR;
    }
}
