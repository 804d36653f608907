/* What the player does. Keys are named for their place on a US keyboard, in lower
 * case with hyphens: "a", "space", "left-shift", "digit-1". Mouse buttons count as keys:
 * "mouse-left". Names need no window. */
#ifndef RP_INPUT_H
#define RP_INPUT_H

#include <stdbool.h>

enum { RP_KEY_COUNT = 512 + 6 };

typedef struct {
    char text[32];
} rp_key_name;

typedef enum {
    RP_INPUT_QUIT,
    RP_INPUT_KEY,    /* control, down */
    RP_INPUT_TEXT,   /* text */
    RP_INPUT_MOTION, /* x, y */
    RP_INPUT_WHEEL,  /* amount: to the right, and away from the player */
    RP_INPUT_PAD,    /* player, and down if it is plugged in */
    RP_INPUT_BUTTON, /* player, control, down */
    RP_INPUT_AXIS    /* player, control, amount[0] */
} rp_input_kind;

typedef struct {
    rp_input_kind kind;
    int control; /* the number of a key, or of a pad's button or axis */
    int player;
    bool down;
    int x, y; /* of the mouse, in the window */
    double amount[2];
    char text[32]; /* UTF-8 */
} rp_input;

/* The empty string for a number that is no key. */
rp_key_name rp_key_name_of(int key);

/* Text comes, and a held key goes down again and again, only while text is WANTED: an
 * input method may then keep keys for itself. */
void rp_input_want_text(bool wanted);

/* Takes the next thing that happened, if there is one. The first call opens the pads. */
bool rp_input_poll(rp_input *input);

#endif
