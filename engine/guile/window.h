/* The one window, and the objects that draw in it. window.c has the primitives that open
 * and close it, draw a frame and take screenshots. */
#ifndef RP_GUILE_WINDOW_H
#define RP_GUILE_WINDOW_H

#include "media/compositor.h"
#include "media/sprite-queue.h"
#include "media/window.h"

#include <libguile.h>

/* Raises unless there is a window, and this is the game's thread. */
rp_window *rp_the_window(void);

/* These also raise unless a frame is being drawn. */
rp_batch *rp_the_batch(void);
rp_sprite_queue *rp_the_sprite_queue(void);
rp_compositor *rp_the_compositor(void);

/* Raises "cannot DOING FILE: reason", with the reason from SDL_GetError(). FILE may be
 * #f. */
_Noreturn void rp_raise_from_sdl(const char *doing, SCM file);

#endif
