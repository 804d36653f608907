/* Decoding sound files, to interleaved floats from -1 to 1. libsndfile knows the
 * formats. */
#ifndef RP_DECODER_H
#define RP_DECODER_H

#include <sndfile.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    SNDFILE *file;
    SF_INFO info; /* of one or two channels, and at least one frame */
} rp_decoder;

bool rp_decoder_open(rp_decoder *decoder, const char *file);
void rp_decoder_close(rp_decoder *decoder);

/* Goes to SECONDS from the start. Beyond the end, a LOOP has gone round again. */
void rp_decoder_seek(rp_decoder *decoder, double seconds, bool loop);

/* Reads up to COUNT frames, and returns how many. A LOOP goes on from the start. */
size_t rp_decoder_read(rp_decoder *decoder, float *samples, size_t count, bool loop);

#endif
