/* Drawing with another draw state for the length of a call. draw-states.c has the
 * primitives that do so for views, cameras, transforms, clipping, masks, blending and
 * shaders. */
#ifndef RP_GUILE_DRAW_STATES_H
#define RP_GUILE_DRAW_STATES_H

#include "media/draw-state.h"

#include <libguile.h>

/* Calls THUNK with the batch in STATE, and restores the old state however THUNK is left.
 * Native code gives #f for THUNK, draws, and then ends the dynwind that this leaves open.
 */
SCM rp_call_with_draw_state(rp_draw_state state, SCM thunk);

#endif
