/* The one window, and what the bindings that draw in it share. */
#ifndef RP_SCREEN_H
#define RP_SCREEN_H

#include "guile/bindings.h"
#include "media/compositor.h"
#include "media/sheet.h"
#include "media/sprite-queue.h"
#include "media/window.h"

/* window.c: this raises unless there is a window, and this is the game's thread. */
rp_window *rp_the_window(void);

/* These also unless a frame is being drawn. */
rp_batch *rp_the_batch(void);
rp_sprite_queue *rp_the_sprite_queue(void);
rp_compositor *rp_the_compositor(void);

/* Raises with SDL's account of what went wrong in DOING. */
_Noreturn void rp_raise_from_sdl(const char *doing, SCM file);

/* geometry.c: a box is a list of an x, a y, a width and a height. */
double rp_to_real(SCM number);
rp_point rp_to_point(SCM x, SCM y);
rp_point rp_to_pair(SCM list);
rp_point3 rp_to_triple(SCM list);
rp_rectangle rp_to_rectangle(SCM box);
rp_color rp_to_color(SCM color, SCM alpha);

/* draw-states.c */
SCM rp_call_with_draw_state(rp_draw_state state, SCM thunk);

/* sheets.c */
rp_sheet *rp_to_sheet(SCM sheet);

#endif
