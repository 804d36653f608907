/* Compression for the body of a recording's file: one Zstandard frame, with its size and a
 * checksum. */
#ifndef RP_ARCHIVE_H
#define RP_ARCHIVE_H

#include <stddef.h>

enum { RP_LARGEST_ARCHIVE = 256 << 20 /* packed or not */ };

/* Release BYTES with free(). */
typedef struct {
    unsigned char *bytes;
    size_t size;
    const char *error; /* if not NULL, why there are no bytes */
} rp_archive;

rp_archive rp_archive_pack(const void *bytes, size_t size);

/* BYTES may be anything. */
rp_archive rp_archive_unpack(const void *bytes, size_t size);

#endif
