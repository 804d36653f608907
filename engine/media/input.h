/* What the player does. Keys are named for their place on a US keyboard, in lower
 * case with hyphens: "a", "space", "left-shift", "digit-1". Mouse buttons count as keys:
 * "mouse-left". Names need no window. */
#ifndef RP_INPUT_H
#define RP_INPUT_H

#include <stdbool.h>

enum { RP_KEY_COUNT = 512 + 4 };

typedef struct {
    char text[32];
} rp_key_name;

typedef struct {
    enum { RP_INPUT_QUIT, RP_INPUT_KEY, RP_INPUT_MOTION } kind;
    int key;
    bool down;
    int x, y; /* of the mouse, in the window */
} rp_input;

/* The empty string for a number that is no key. */
rp_key_name rp_key_name_of(int key);

/* Takes the next thing that happened, if there is one. Key repeats are left out. */
bool rp_input_poll(rp_input *input);

#endif
