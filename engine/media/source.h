/* What voices and streams share: an OpenAL source that is panned, and its buffers. */
#ifndef RP_SOURCE_H
#define RP_SOURCE_H

#include "media/decoder.h"

#include <AL/al.h>

/* How a sound is to be heard. The gain is held to 4, and the pitch to three octaves. */
typedef struct {
    double gain;
    double pitch;
    bool panned; /* as a point; otherwise a stereo sound keeps its two sides */
    double pan;  /* from -1, the left, to 1 */
} rp_sound_params;

ALuint rp_source_new(void);
void rp_source_set_params(ALuint source, rp_sound_params params);
ALint rp_source_get(ALuint source, ALenum property);

/* Fills BUFFER with COUNT frames that DECODER has read. */
void rp_buffer_fill(ALuint buffer, const rp_decoder *decoder, const float *samples,
                    size_t count);

#endif
