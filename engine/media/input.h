/* Polling for input events, and the names of keys.
 *
 * Keys are named for their place on a US keyboard, in lower case with hyphens: "a",
 * "space", "left-shift", "digit-1". Mouse buttons count as keys: "mouse-left". Names need
 * no window. */
#ifndef RP_INPUT_H
#define RP_INPUT_H

#include "media/input-event.h"

enum { RP_KEY_COUNT = 512 + 6 };

typedef struct {
    char text[32];
} rp_key_name;

/* The empty string for a number that is no key. */
rp_key_name rp_key_name_of(int key);

/* Text events come, and held keys repeat, only while text is WANTED: an input method may
 * then keep keys for itself. */
void rp_input_want_text(bool wanted);

/* Takes the next thing that happened, if there is one. The first call opens the pads. */
bool rp_input_poll(rp_input *input);

#endif
