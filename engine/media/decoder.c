#include "media/decoder.h"

#include <SDL.h>
#include <math.h>

bool rp_decoder_open(rp_decoder *decoder, const char *file) {
    *decoder = (rp_decoder){0};
    decoder->file = sf_open(file, SFM_READ, &decoder->info);
    if (!decoder->file) {
        SDL_SetError("%s", sf_strerror(NULL));
        return false;
    }
    if (decoder->info.channels > 2)
        SDL_SetError("it has %d channels; save it as mono or stereo",
                     decoder->info.channels);
    else if (decoder->info.frames < 1)
        SDL_SetError("it has no samples");
    else
        return true;
    rp_decoder_close(decoder);
    return false;
}

void rp_decoder_close(rp_decoder *decoder) {
    sf_close(decoder->file);
    decoder->file = NULL;
}

void rp_decoder_seek(rp_decoder *decoder, double seconds, bool loop) {
    const double length = (double)decoder->info.frames;
    const double frame = round(seconds * decoder->info.samplerate);
    const double wanted = loop ? fmod(frame, length) : frame;
    if (wanted >= length)
        sf_seek(decoder->file, 0, SEEK_END);
    else if (wanted > 0)
        sf_seek(decoder->file, (sf_count_t)wanted, SEEK_SET);
}

static size_t read_some(rp_decoder *decoder, float *samples, size_t count) {
    const size_t got = sf_readf_float(decoder->file, samples, (sf_count_t)count);
    /* A file of floats can hold anything, and one NaN would spoil the whole mix. */
    for (size_t i = 0; i < got * decoder->info.channels; i++)
        samples[i] = isnan(samples[i]) ? 0 : SDL_clamp(samples[i], -1, 1);
    return got;
}

size_t rp_decoder_read(rp_decoder *decoder, float *samples, size_t count, bool loop) {
    size_t done = read_some(decoder, samples, count);
    while (loop && done < count && sf_seek(decoder->file, 0, SEEK_SET) == 0) {
        const size_t got =
            read_some(decoder, samples + done * decoder->info.channels, count - done);
        if (got == 0)
            break;
        done += got;
    }
    return done;
}
