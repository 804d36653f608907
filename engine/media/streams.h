/* Streams: sounds that are read from their files as they play. Each is known by a number
 * below RP_STREAM_COUNT. The device of audio.h must be open.
 *
 * Any thread may call rp_streams_feed(). All else is for one thread. */
#ifndef RP_STREAMS_H
#define RP_STREAMS_H

#include "media/source.h"

enum { RP_STREAM_COUNT = 16 };

typedef struct {
    rp_sound_params params;
    bool loop;
    bool paused;
} rp_stream_state;

/* Makes stream NUMBER play FILE from SECONDS on, in the place of what it had. */
bool rp_stream_start(int number, const char *file, double seconds, rp_stream_state state);

/* These do nothing to a stream that has not been started. */
void rp_stream_set(int number, rp_stream_state state);
void rp_stream_stop(int number);

/* Reads ahead, by at least RP_STREAM_LEAD frames of each file. */
enum { RP_STREAM_LEAD = 7 * 8192 };
void rp_streams_feed(void);

#endif
