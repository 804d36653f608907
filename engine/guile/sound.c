/* Primitives for the sound device, its clips and its streams. Only (reprise internal audio
 * output) uses these, and all but the first two only while the device is open. */
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/window.h"
#include "media/audio.h"
#include "media/streams.h"
#include "media/voices.h"

static SCM open_audio(SCM loopback) {
    return scm_from_bool(rp_audio_open(scm_is_true(loopback)));
}

static SCM close_audio(void) {
    rp_audio_close();
    return SCM_UNSPECIFIED;
}

static SCM audio_connected(void) { return scm_from_bool(rp_audio_is_connected()); }

/* Returns a bytevector of floats. */
static SCM render_audio(SCM frames) {
    const size_t count = scm_to_uint32(frames);
    SCM samples = scm_c_make_bytevector(2 * count * sizeof(float));
    rp_audio_render((void *)SCM_BYTEVECTOR_CONTENTS(samples), count);
    return samples;
}

/* PARAMS is a list of a gain, a pitch, and a pan or #f. */
static rp_sound_params to_params(SCM params) {
    const bool panned = scm_is_true(scm_caddr(params));
    return (rp_sound_params){scm_to_double(scm_car(params)),
                             scm_to_double(scm_cadr(params)), panned,
                             panned ? scm_to_double(scm_caddr(params)) : 0};
}

static SCM load_clip(SCM file) {
    scm_dynwind_begin(0);
    const rp_clip clip = rp_clip_load(rp_dynwind_text(file));
    if (!clip)
        rp_raise_from_sdl("read the sound", file);
    scm_dynwind_end();
    return scm_from_uint(clip);
}

static SCM free_clip(SCM clip) {
    rp_clip_free(scm_to_uint(clip));
    return SCM_UNSPECIFIED;
}

static SCM play_clip(SCM clip, SCM params, SCM scaled) {
    rp_voices_play(scm_to_uint(clip), to_params(params), scm_is_true(scaled));
    return SCM_UNSPECIFIED;
}

static SCM set_clip_scale(SCM scale) {
    rp_voices_set_scale(scm_to_double(scale));
    return SCM_UNSPECIFIED;
}

static SCM set_clip_gain(SCM gain) {
    rp_voices_set_gain(scm_to_double(gain));
    return SCM_UNSPECIFIED;
}

/* Raises unless FILE can be streamed. */
static SCM check_stream(SCM file) {
    scm_dynwind_begin(0);
    rp_decoder decoder;
    if (!rp_decoder_open(&decoder, rp_dynwind_text(file)))
        rp_raise_from_sdl("read the sound", file);
    rp_decoder_close(&decoder);
    scm_dynwind_end();
    return SCM_BOOL_T;
}

static int to_stream(SCM number) {
    return (int)scm_to_signed_integer(number, 0, RP_STREAM_COUNT - 1);
}

/* A file that has gone since it was checked leaves the stream silent. */
static SCM start_stream(SCM number, SCM file, SCM seconds, SCM params, SCM loop) {
    scm_dynwind_begin(0);
    rp_stream_start(to_stream(number), rp_dynwind_text(file), scm_to_double(seconds),
                    (rp_stream_state){to_params(params), scm_is_true(loop), false});
    scm_dynwind_end();
    return SCM_UNSPECIFIED;
}

static SCM set_stream(SCM number, SCM params, SCM loop, SCM paused) {
    rp_stream_set(to_stream(number), (rp_stream_state){to_params(params), scm_is_true(loop),
                                                       scm_is_true(paused)});
    return SCM_UNSPECIFIED;
}

static SCM stop_stream(SCM number) {
    rp_stream_stop(to_stream(number));
    return SCM_UNSPECIFIED;
}

void rp_init_sound(void) {
    rp_define_constant("%stream-count", RP_STREAM_COUNT);
    rp_define_primitives((const rp_primitive[]){{"%open-audio", 1, open_audio},
                                                {"%close-audio", 0, close_audio},
                                                {"%audio-connected?", 0, audio_connected},
                                                {"%render-audio", 1, render_audio},
                                                {"%load-clip", 1, load_clip},
                                                {"%free-clip!", 1, free_clip},
                                                {"%play-clip!", 3, play_clip},
                                                {"%set-clip-scale!", 1, set_clip_scale},
                                                {"%set-clip-gain!", 1, set_clip_gain},
                                                {"%check-stream", 1, check_stream},
                                                {"%start-stream!", 5, start_stream},
                                                {"%set-stream!", 4, set_stream},
                                                {"%stop-stream!", 1, stop_stream},
                                                {0}});
}
