/* Compression for the body of a recording's file: one Zstandard frame, with its size and a
 * checksum. */
#ifndef RP_ARCHIVE_H
#define RP_ARCHIVE_H

#include <stdbool.h>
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

/* Unpacking a little at a time. The reader takes bytes from the front of the window. */
typedef struct {
    const unsigned char *next;
    size_t left;   /* in the window */
    size_t beyond; /* that are still packed */
} rp_archive_window;

typedef struct rp_unpacker rp_unpacker;

/* BYTES must outlast it. Returns NULL for bad ones, and says why in *ERROR. */
rp_unpacker *rp_unpacker_new(const void *bytes, size_t size, const char **error);
void rp_unpacker_free(rp_unpacker *unpacker);
rp_archive_window *rp_unpacker_window(rp_unpacker *unpacker);

/* Has the window hold at least SIZE bytes, or returns false for damage. The checksum is
 * tested with the last of them. */
bool rp_unpacker_fill(rp_unpacker *unpacker, size_t size);

#endif
