#include "media/audio.h"

#include "media/streams.h"
#include "media/voices.h"

#define AL_ALEXT_PROTOTYPES
#include <AL/alext.h>
#include <SDL.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

enum { FEEDING_MILLISECONDS = 20, FEEDING_FRAMES = 1024 };

static struct {
    ALCdevice *device;
    ALCcontext *context;
    SDL_Thread *feeder;
    atomic_bool closing;
} audio;

bool rp_audio_is_connected(void) {
    ALCint connected = 0;
    alcGetIntegerv(audio.device, ALC_CONNECTED, 1, &connected);
    return connected;
}

static int feed_until_closed(void *unused) {
    (void)unused;
    while (!atomic_load(&audio.closing) && rp_audio_is_connected()) {
        rp_streams_feed();
        SDL_Delay(FEEDING_MILLISECONDS);
    }
    return 0;
}

static void open_device(bool loopback) {
    /* clang-format off */
    static const ALCint loopback_format[] = {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
                                             ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT,
                                             ALC_FREQUENCY, RP_LOOPBACK_RATE, 0};
    /* clang-format on */
    static const ALCint no_hrtf[] = {ALC_HRTF_SOFT, ALC_FALSE, 0};
    audio.device = loopback ? alcLoopbackOpenDeviceSOFT(NULL) : alcOpenDevice(NULL);
    if (audio.device)
        audio.context =
            alcCreateContext(audio.device, loopback ? loopback_format : no_hrtf);
}

/* OpenAL and the libraries under it each print their own account of a missing device,
 * and share no switch to stop that. */
static void open_device_quietly(bool loopback) {
    const int errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDERR_FILENO);
    open_device(loopback);
    dup2(errors, STDERR_FILENO);
    close(nowhere);
    close(errors);
}

bool rp_audio_open(bool loopback) {
    open_device_quietly(loopback);
    if (!audio.context) {
        if (audio.device)
            alcCloseDevice(audio.device);
        return false;
    }
    alcMakeContextCurrent(audio.context);
    alDistanceModel(AL_NONE);
    rp_voices_open();
    atomic_store(&audio.closing, false);
    audio.feeder = loopback ? NULL : SDL_CreateThread(feed_until_closed, "streams", NULL);
    return true;
}

void rp_audio_close(void) {
    if (!audio.context)
        return;
    atomic_store(&audio.closing, true);
    SDL_WaitThread(audio.feeder, NULL);
    for (int i = 0; i < RP_STREAM_COUNT; i++)
        rp_stream_stop(i);
    rp_voices_close();
    alcMakeContextCurrent(NULL);
    alcDestroyContext(audio.context);
    alcCloseDevice(audio.device);
    audio.context = NULL;
}

void rp_audio_render(float *samples, size_t count) {
    for (size_t done = 0; done < count; done += FEEDING_FRAMES) {
        rp_streams_feed();
        alcRenderSamplesSOFT(audio.device, samples + 2 * done,
                             (ALCsizei)SDL_min(count - done, FEEDING_FRAMES));
    }
}
