#include "time/archive.h"

#include "world/memory.h"

#include <stdlib.h>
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

rp_archive rp_archive_unpack(const void *bytes, size_t size) {
    const size_t frame = ZSTD_findFrameCompressedSize(bytes, size);
    if (ZSTD_getErrorCode(frame) == ZSTD_error_srcSize_wrong)
        return (rp_archive){.error = "it is cut short"};
    const unsigned long long full = ZSTD_getFrameContentSize(bytes, size);
    if (frame != size || full >= ZSTD_CONTENTSIZE_ERROR)
        return (rp_archive){.error = "it is damaged"};
    if (full > RP_LARGEST_ARCHIVE)
        return (rp_archive){.error = "it holds more than 256 MB"};
    unsigned char *unpacked = rp_resize(NULL, full, 1);
    return checked(unpacked, ZSTD_decompress(unpacked, full, bytes, size), "it is damaged");
}
