/* The sound device, through OpenAL. See voices.h and streams.h for what plays on it.
 *
 * A thread that the collector does not know of feeds the streams, so they go on whatever
 * the game's thread is doing. */
#ifndef RP_AUDIO_H
#define RP_AUDIO_H

#include <stdbool.h>
#include <stddef.h>

enum { RP_LOOPBACK_RATE = 48000 };

/* Opens the default device, or with LOOPBACK one that plays only into rp_audio_render().
 * It prints nothing. No device may be open already. */
bool rp_audio_open(bool loopback);

/* False for good once the open device has gone, as when it is unplugged. */
bool rp_audio_is_connected(void);

/* Does nothing if no device is open. Clips are of no use afterwards. */
void rp_audio_close(void);

/* Mixes the next COUNT frames of the loopback device, as pairs of left and right. */
void rp_audio_render(float *samples, size_t count);

#endif
