/* Clips, which are sounds held whole, and the voices that play each once to its end.
 * The device of audio.h must be open. */
#ifndef RP_VOICES_H
#define RP_VOICES_H

#include "media/source.h"

enum { RP_VOICE_COUNT = 32 };

/* Zero is no clip. */
typedef ALuint rp_clip;

rp_clip rp_clip_load(const char *file);

/* Stops the voices that are playing CLIP. */
void rp_clip_free(rp_clip clip);

void rp_voices_open(void);
void rp_voices_close(void);

/* When every voice is busy, the one that began first gives way. */
void rp_voices_play(rp_clip clip, rp_sound_params params, bool scaled);

/* Scales the speed of the voices that were played as SCALED. At 0 they wait. */
void rp_voices_set_scale(double scale);

/* Scales the gain of every voice, also of those that are playing. */
void rp_voices_set_gain(double gain);

#endif
