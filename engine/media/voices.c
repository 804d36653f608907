#include "media/voices.h"

#include "world/memory.h"

#include <SDL.h>
#include <stdlib.h>

enum { MAX_FRAMES = 1 << 23 }; /* about three minutes */

typedef struct {
    ALuint source;
    rp_sound_params params;
    bool scaled;
    uint64_t serial; /* of the sound that it plays */
} voice;

static struct {
    voice all[RP_VOICE_COUNT];
    uint64_t serials;
    double gain;
    double scale;
} voices;

rp_clip rp_clip_load(const char *file) {
    rp_decoder decoder;
    if (!rp_decoder_open(&decoder, file))
        return 0;
    /* A file that was cut short may claim any length. */
    const size_t room = SDL_min(decoder.info.frames, MAX_FRAMES + 1);
    float *samples = rp_allocate(room * decoder.info.channels, sizeof *samples);
    const size_t count = rp_decoder_read(&decoder, samples, room, false);
    rp_clip clip = 0;
    if (count == 0) {
        SDL_SetError("it has no samples");
    } else if (count > MAX_FRAMES) {
        SDL_SetError("it is too long for an effect; play it as music");
    } else {
        alGenBuffers(1, &clip);
        rp_buffer_fill(clip, &decoder, samples, count);
    }
    free(samples);
    rp_decoder_close(&decoder);
    return clip;
}

static void load(const voice *player, rp_clip clip) {
    alSourceStop(player->source);
    alSourcei(player->source, AL_BUFFER, (ALint)clip);
}

void rp_clip_free(rp_clip clip) {
    for (int i = 0; i < RP_VOICE_COUNT; i++)
        if ((rp_clip)rp_source_get(voices.all[i].source, AL_BUFFER) == clip)
            load(&voices.all[i], 0);
    alDeleteBuffers(1, &clip);
}

void rp_voices_open(void) {
    voices.gain = voices.scale = 1;
    for (int i = 0; i < RP_VOICE_COUNT; i++)
        voices.all[i] = (voice){.source = rp_source_new()};
}

void rp_voices_close(void) {
    for (int i = 0; i < RP_VOICE_COUNT; i++)
        alDeleteSources(1, &voices.all[i].source);
}

static void tune(const voice *player) {
    rp_sound_params params = player->params;
    params.gain *= voices.gain;
    params.pitch *= player->scaled ? voices.scale : 1;
    rp_source_set_params(player->source, params);
}

static void pause_or_resume(const voice *player) {
    if (player->scaled && voices.scale == 0)
        alSourcePause(player->source);
    else if (rp_source_get(player->source, AL_SOURCE_STATE) == AL_PAUSED)
        alSourcePlay(player->source);
}

static voice *idle_or_oldest(void) {
    voice *oldest = voices.all;
    for (voice *next = voices.all; next < voices.all + RP_VOICE_COUNT; next++) {
        const ALint state = rp_source_get(next->source, AL_SOURCE_STATE);
        if (state != AL_PLAYING && state != AL_PAUSED)
            return next;
        if (next->serial < oldest->serial)
            oldest = next;
    }
    return oldest;
}

void rp_voices_play(rp_clip clip, rp_sound_params params, bool scaled) {
    voice *player = idle_or_oldest();
    player->params = params;
    player->scaled = scaled;
    player->serial = ++voices.serials;
    load(player, clip);
    tune(player);
    alSourcePlay(player->source);
    pause_or_resume(player);
}

void rp_voices_set_scale(double scale) {
    if (scale == voices.scale)
        return;
    voices.scale = scale;
    for (int i = 0; i < RP_VOICE_COUNT; i++) {
        tune(&voices.all[i]);
        pause_or_resume(&voices.all[i]);
    }
}

void rp_voices_set_gain(double gain) {
    if (gain == voices.gain)
        return;
    voices.gain = gain;
    for (int i = 0; i < RP_VOICE_COUNT; i++)
        tune(&voices.all[i]);
}
