#include "media/source.h"

#include <AL/alext.h>
#include <math.h>

enum { MAX_GAIN = 4, MAX_PITCH = 8 };

ALuint rp_source_new(void) {
    ALuint source = 0;
    alGenSources(1, &source);
    alSourcef(source, AL_MAX_GAIN, MAX_GAIN);
    return source;
}

/* The listener stays at the origin, and sources on a half circle in front of it. */
void rp_source_set_params(ALuint source, rp_sound_params params) {
    alSourcef(source, AL_GAIN, (float)fmin(params.gain, MAX_GAIN));
    alSourcef(source, AL_PITCH,
              (float)fmax(1.0 / MAX_PITCH, fmin(params.pitch, MAX_PITCH)));
    alSourcei(source, AL_SOURCE_SPATIALIZE_SOFT, params.panned ? AL_TRUE : AL_AUTO_SOFT);
    alSourcei(source, AL_DIRECT_CHANNELS_SOFT, !params.panned);
    alSource3f(source, AL_POSITION, (float)params.pan, 0,
               (float)-sqrt(1 - params.pan * params.pan));
}

ALint rp_source_get(ALuint source, ALenum property) {
    ALint value = 0;
    alGetSourcei(source, property, &value);
    return value;
}

void rp_buffer_fill(ALuint buffer, const rp_decoder *decoder, const float *samples,
                    size_t count) {
    const int channels = decoder->info.channels;
    alBufferData(buffer, channels == 1 ? AL_FORMAT_MONO_FLOAT32 : AL_FORMAT_STEREO_FLOAT32,
                 samples, (ALsizei)(count * channels * sizeof *samples),
                 decoder->info.samplerate);
}
