#include "time/archive.h"

#include "world/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <zstd.h>
#include <zstd_errors.h>

static rp_archive checked(unsigned char *bytes, size_t result, const char *error) {
    if (!ZSTD_isError(result))
        return (rp_archive){bytes, result, NULL};
    free(bytes);
    return (rp_archive){.error = error};
}

rp_archive rp_archive_pack(const void *bytes, size_t size) {
    const size_t capacity = ZSTD_compressBound(size);
    unsigned char *packed = rp_resize(NULL, capacity, 1);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    const size_t result = ZSTD_compress2(context, packed, capacity, bytes, size);
    ZSTD_freeCCtx(context);
    return checked(packed, result, ZSTD_getErrorName(result));
}

/* Only the size, or an error. */
static rp_archive measure(const void *bytes, size_t size) {
    const size_t frame = ZSTD_findFrameCompressedSize(bytes, size);
    if (ZSTD_getErrorCode(frame) == ZSTD_error_srcSize_wrong)
        return (rp_archive){.error = "it is cut short"};
    const unsigned long long full = ZSTD_getFrameContentSize(bytes, size);
    if (frame != size || full >= ZSTD_CONTENTSIZE_ERROR)
        return (rp_archive){.error = "it is damaged"};
    if (full > RP_LARGEST_ARCHIVE)
        return (rp_archive){.error = "it holds more than 256 MB"};
    return (rp_archive){.size = full};
}

rp_archive rp_archive_unpack(const void *bytes, size_t size) {
    const rp_archive full = measure(bytes, size);
    if (full.error)
        return full;
    unsigned char *unpacked = rp_resize(NULL, full.size, 1);
    return checked(unpacked, ZSTD_decompress(unpacked, full.size, bytes, size),
                   "it is damaged");
}

struct rp_unpacker {
    rp_archive_window window;
    unsigned char *buffer;
    size_t capacity;
    ZSTD_DCtx *context;
    ZSTD_inBuffer input;
};

rp_unpacker *rp_unpacker_new(const void *bytes, size_t size, const char **error) {
    enum { FIRST_CAPACITY = 64 << 10 };
    const rp_archive full = measure(bytes, size);
    *error = full.error;
    if (full.error)
        return NULL;
    rp_unpacker *unpacker = rp_resize(NULL, 1, sizeof *unpacker);
    unsigned char *buffer = rp_resize(NULL, FIRST_CAPACITY, 1);
    *unpacker = (rp_unpacker){.window = {.next = buffer, .beyond = full.size},
                              .buffer = buffer,
                              .capacity = FIRST_CAPACITY,
                              .context = ZSTD_createDCtx(),
                              .input = {bytes, size, 0}};
    return unpacker;
}

void rp_unpacker_free(rp_unpacker *unpacker) {
    ZSTD_freeDCtx(unpacker->context);
    free(unpacker->buffer);
    free(unpacker);
}

rp_archive_window *rp_unpacker_window(rp_unpacker *unpacker) { return &unpacker->window; }

bool rp_unpacker_fill(rp_unpacker *unpacker, size_t size) {
    rp_archive_window *window = &unpacker->window;
    const size_t rest = window->left + window->beyond;
    if (size > rest)
        return false;
    memmove(unpacker->buffer, window->next, window->left);
    window->next = unpacker->buffer =
        rp_reserve(unpacker->buffer, &unpacker->capacity, size, 1);
    ZSTD_outBuffer out = {unpacker->buffer, MIN(unpacker->capacity, rest), window->left};
    const size_t wanted = ZSTD_decompressStream(unpacker->context, &out, &unpacker->input);
    window->left = out.pos;
    window->beyond = rest - out.pos;
    return !ZSTD_isError(wanted) && out.pos == out.size && (window->beyond || !wanted);
}
