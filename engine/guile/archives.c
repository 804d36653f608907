/* Primitives for turning data into compressed bytes and back, as recordings are. */
#include "guile/datum.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "time/archive.h"

static _Noreturn void refuse(const char *error) {
    rp_raise("~a", scm_list_1(scm_from_utf8_string(error)));
}

static rp_archive dynwind_archive(rp_archive archive) {
    if (archive.error)
        refuse(archive.error);
    scm_dynwind_free(archive.bytes);
    return archive;
}

static SCM pack(SCM datum) {
    scm_dynwind_begin(0);
    size_t size;
    const unsigned char *plain = rp_dynwind_encode(datum, RP_LARGEST_ARCHIVE, &size);
    if (!plain)
        rp_raise("it would hold more than 256 MB", SCM_EOL);
    const rp_archive packed = dynwind_archive(rp_archive_pack(plain, size));
    SCM bytes = rp_from_bytes(packed.bytes, packed.size);
    scm_dynwind_end();
    return bytes;
}

static SCM unpack(SCM bytes) {
    const size_t size = scm_c_bytevector_length(bytes);
    scm_dynwind_begin(0);
    const rp_archive plain =
        dynwind_archive(rp_archive_unpack(SCM_BYTEVECTOR_CONTENTS(bytes), size));
    SCM datum = rp_decode(plain.bytes, plain.size);
    scm_dynwind_end();
    return datum;
}

/* The same without compression. The first gives #f for what has no bytes. */

static SCM encode(SCM datum) {
    scm_dynwind_begin(0);
    size_t size;
    const unsigned char *plain = rp_dynwind_encode(datum, RP_LARGEST_ARCHIVE, &size);
    SCM bytes = plain ? rp_from_bytes(plain, size) : SCM_BOOL_F;
    scm_dynwind_end();
    return bytes;
}

static SCM decode(SCM bytes) {
    const size_t size = scm_c_bytevector_length(bytes);
    return rp_decode((const unsigned char *)SCM_BYTEVECTOR_CONTENTS(bytes), size);
}

/* Unpacking a datum in pieces, from first to last. */

static SCM unpacker_type;

static void free_unpacker(SCM unpacker) {
    rp_unpacker_free(scm_foreign_object_ref(unpacker, 0));
}

static SCM make_unpacker(SCM bytes) {
    const char *error;
    const size_t size = scm_c_bytevector_length(bytes);
    rp_unpacker *unpacker = rp_unpacker_new(SCM_BYTEVECTOR_CONTENTS(bytes), size, &error);
    if (!unpacker)
        refuse(error);
    return scm_make_foreign_object_2(unpacker_type, unpacker, SCM_UNPACK_POINTER(bytes));
}

static rp_unpacker *to_unpacker(SCM unpacker) {
    scm_assert_foreign_object_type(unpacker_type, unpacker);
    return scm_foreign_object_ref(unpacker, 0);
}

static SCM unpack_next(SCM unpacker) {
    SCM datum = rp_decode_next(to_unpacker(unpacker));
    scm_remember_upto_here_1(unpacker);
    return datum;
}

static SCM enter(SCM unpacker, rp_datum_tag kind) {
    const size_t count = rp_enter_next(to_unpacker(unpacker), kind);
    scm_remember_upto_here_1(unpacker);
    return scm_from_size_t(count);
}

static SCM enter_pair(SCM unpacker) { return enter(unpacker, RP_TAG_PAIR); }
static SCM enter_vector(SCM unpacker) { return enter(unpacker, RP_TAG_VECTOR); }

void rp_init_archives(void) {
    unpacker_type = scm_gc_protect_object(scm_make_foreign_object_type(
        scm_from_utf8_symbol("unpacker"),
        scm_list_2(scm_from_utf8_symbol("state"), scm_from_utf8_symbol("bytes")),
        free_unpacker));
    rp_define_primitives((const rp_primitive[]){{"%pack", 1, pack},
                                                {"%unpack", 1, unpack},
                                                {"%encode", 1, encode},
                                                {"%decode", 1, decode},
                                                {"%make-unpacker", 1, make_unpacker},
                                                {"%unpack-next!", 1, unpack_next},
                                                {"%enter-pair!", 1, enter_pair},
                                                {"%enter-vector!", 1, enter_vector},
                                                {0}});
}
