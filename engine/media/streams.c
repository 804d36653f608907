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

static void refill(stream *flow) {
    static float samples[2 * BUFFER_FRAMES];
    while (flow->idle > 0) {
        const size_t count =
            rp_decoder_read(&flow->decoder, samples, BUFFER_FRAMES, flow->state.loop);
        if (count == 0)
            return;
        const ALuint *buffer = &flow->buffers[--flow->idle];
        rp_buffer_fill(*buffer, &flow->decoder, samples, count);
        alSourceQueueBuffers(flow->source, 1, buffer);
    }
}

static void feed(stream *flow) {
    /* Asked first: a source that stops later still has buffers that it has played. */
    const bool playing = rp_source_get(flow->source, AL_SOURCE_STATE) == AL_PLAYING;
    const ALint played = rp_source_get(flow->source, AL_BUFFERS_PROCESSED);
    alSourceUnqueueBuffers(flow->source, played, flow->buffers + flow->idle);
    flow->idle += played;
    refill(flow);
    if (playing && flow->state.paused)
        alSourcePause(flow->source);
    else if (!playing && !flow->state.paused && flow->idle < BUFFER_COUNT)
        alSourcePlay(flow->source);
}

static void stop(stream *flow) {
    if (!flow->decoder.file)
        return;
    alSourceStop(flow->source);
    alSourceUnqueueBuffers(flow->source, BUFFER_COUNT - flow->idle,
                           flow->buffers + flow->idle);
    alDeleteSources(1, &flow->source);
    alDeleteBuffers(BUFFER_COUNT, flow->buffers);
    rp_decoder_close(&flow->decoder);
}

static void set(stream *flow, rp_stream_state state) {
    const bool toggled = state.paused != flow->state.paused;
    flow->state = state;
    rp_source_set_params(flow->source, state.params);
    if (toggled)
        feed(flow);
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
