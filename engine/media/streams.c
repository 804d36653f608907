#include "media/streams.h"

#include <pthread.h>

enum { BUFFER_FRAMES = 8192, BUFFER_COUNT = RP_STREAM_LEAD / BUFFER_FRAMES + 1 };

typedef struct {
    rp_decoder decoder; /* with no file while the stream is stopped */
    rp_stream_state state;
    ALuint source;
    ALuint buffers[BUFFER_COUNT];
    int idle; /* how many of the first buffers are not in the source's queue */
} stream;

static stream streams[RP_STREAM_COUNT];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void refill(stream *self) {
    static float samples[2 * BUFFER_FRAMES];
    while (self->idle > 0) {
        const size_t count =
            rp_decoder_read(&self->decoder, samples, BUFFER_FRAMES, self->state.loop);
        if (count == 0)
            return;
        const ALuint *buffer = &self->buffers[--self->idle];
        rp_buffer_fill(*buffer, &self->decoder, samples, count);
        alSourceQueueBuffers(self->source, 1, buffer);
    }
}

static void feed(stream *self) {
    /* Asked first: a source that stops later still has buffers that it has played. */
    const bool playing = rp_source_get(self->source, AL_SOURCE_STATE) == AL_PLAYING;
    const ALint played = rp_source_get(self->source, AL_BUFFERS_PROCESSED);
    alSourceUnqueueBuffers(self->source, played, self->buffers + self->idle);
    self->idle += played;
    refill(self);
    if (playing && self->state.paused)
        alSourcePause(self->source);
    else if (!playing && !self->state.paused && self->idle < BUFFER_COUNT)
        alSourcePlay(self->source);
}

static void stop(stream *self) {
    if (!self->decoder.file)
        return;
    alSourceStop(self->source);
    alSourceUnqueueBuffers(self->source, BUFFER_COUNT - self->idle,
                           self->buffers + self->idle);
    alDeleteSources(1, &self->source);
    alDeleteBuffers(BUFFER_COUNT, self->buffers);
    rp_decoder_close(&self->decoder);
}

static void set(stream *self, rp_stream_state state) {
    const bool toggled = state.paused != self->state.paused;
    self->state = state;
    rp_source_set_params(self->source, state.params);
    if (toggled)
        feed(self);
}

bool rp_stream_start(int number, const char *file, double seconds, rp_stream_state state) {
    rp_stream_stop(number);
    stream fresh = {.state = state, .idle = BUFFER_COUNT};
    if (!rp_decoder_open(&fresh.decoder, file))
        return false;
    rp_decoder_seek(&fresh.decoder, seconds, state.loop);
    fresh.source = rp_source_new();
    rp_source_set_params(fresh.source, state.params);
    alGenBuffers(BUFFER_COUNT, fresh.buffers);

    pthread_mutex_lock(&lock);
    streams[number] = fresh;
    feed(&streams[number]);
    pthread_mutex_unlock(&lock);
    return true;
}

void rp_stream_set(int number, rp_stream_state state) {
    pthread_mutex_lock(&lock);
    if (streams[number].decoder.file)
        set(&streams[number], state);
    pthread_mutex_unlock(&lock);
}

void rp_stream_stop(int number) {
    pthread_mutex_lock(&lock);
    stop(&streams[number]);
    pthread_mutex_unlock(&lock);
}

void rp_streams_feed(void) {
    for (int i = 0; i < RP_STREAM_COUNT; i++) {
        pthread_mutex_lock(&lock);
        if (streams[i].decoder.file)
            feed(&streams[i]);
        pthread_mutex_unlock(&lock);
    }
}
