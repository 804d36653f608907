/* Primitives that decode the tile layers of Tiled's maps. Each gives #f for damaged
 * input. */
#include "guile/init.h"
#include "guile/primitives.h"

#include <nettle/base64.h>
#include <zlib.h>
#include <zstd.h>

static size_t size_of(SCM bytes) { return scm_c_bytevector_length(bytes); }

static void *contents_of(SCM bytes) { return SCM_BYTEVECTOR_CONTENTS(bytes); }

/* The first SIZE of BYTES. */
static SCM cut(SCM bytes, size_t size) {
    SCM start = rp_from_bytes(contents_of(bytes), size);
    scm_remember_upto_here_1(bytes);
    return start;
}

/* TEXT is a bytevector, and may have white space. */
static SCM decode_base64(SCM text) {
    const size_t length = size_of(text);
    size_t size = BASE64_DECODE_LENGTH(length);
    SCM bytes = scm_c_make_bytevector(size);
    struct base64_decode_ctx state;
    base64_decode_init(&state);
    const bool valid =
        base64_decode_update(&state, &size, contents_of(bytes), length, contents_of(text));
    scm_remember_upto_here_1(text);
    return valid ? cut(bytes, size) : SCM_BOOL_F;
}

/* PACKED is in zlib's format or gzip's. It is damaged if it holds more than MOST bytes. */
static SCM unpack_zlib(SCM packed, SCM most) {
    enum { EITHER_HEADER = 32 };
    z_stream stream = {.avail_in = scm_to_uint(scm_bytevector_length(packed)),
                       .avail_out = scm_to_uint(most)};
    SCM bytes = scm_c_make_bytevector(stream.avail_out);
    stream.next_in = contents_of(packed);
    stream.next_out = contents_of(bytes);
    const bool valid = inflateInit2(&stream, MAX_WBITS + EITHER_HEADER) == Z_OK &&
                       inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    scm_remember_upto_here_1(packed);
    return valid ? cut(bytes, stream.total_out) : SCM_BOOL_F;
}

static SCM unpack_zstd(SCM packed, SCM most) {
    const size_t length = size_of(packed);
    SCM bytes = scm_c_make_bytevector(scm_to_uint(most));
    const size_t size =
        ZSTD_decompress(contents_of(bytes), size_of(bytes), contents_of(packed), length);
    scm_remember_upto_here_1(packed);
    return ZSTD_isError(size) ? SCM_BOOL_F : cut(bytes, size);
}

void rp_init_unpacking(void) {
    rp_define_primitives((const rp_primitive[]){{"%decode-base64", 1, decode_base64},
                                                {"%unpack-zlib", 2, unpack_zlib},
                                                {"%unpack-zstd", 2, unpack_zstd},
                                                {0}});
}
