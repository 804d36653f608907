/* Gamepads, by player slot from 1.
 *
 * A slot remembers its pad, and is kept for it as long as there are slots that have never
 * been used. Pads of one model are told apart by their serial numbers, or failing that by
 * their paths. Names need no pad. */
#ifndef RP_PADS_H
#define RP_PADS_H

#include "media/input-event.h"

#include <SDL.h>

enum { RP_MAX_PLAYERS = 8, RP_BUTTON_COUNT = 21, RP_AXIS_COUNT = 6 };

extern const char *const rp_button_names[RP_BUTTON_COUNT];
extern const char *const rp_axis_names[RP_AXIS_COUNT];

/* Either may be called at any time. Where SDL cannot look for pads, there are none. */
void rp_pads_open(void);
void rp_pads_close(void);

/* Whether EVENT is a pad coming or going, or one of its buttons. */
bool rp_pads_translate(const SDL_Event *event, rp_input *input);

/* Takes an axis that is not where it was last reported, if there is one. A stick goes from
 * -1 to 1 and a trigger from 0 to 1, in coarse steps, and both are 0 in a dead zone. */
bool rp_pads_next_motion(rp_input *input);

/* Runs the LOW and the HIGH motor, each from 0 to 1, if PLAYER's pad has them. */
void rp_pads_rumble(int player, double low, double high, Uint32 milliseconds);

#endif
