/* An event of the keyboard, the mouse or a gamepad, as input.h and pads.h report it. Each
 * kind lists the fields that it sets. */
#ifndef RP_INPUT_EVENT_H
#define RP_INPUT_EVENT_H

#include <stdbool.h>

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

#endif
