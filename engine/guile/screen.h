/* The one window, and what draws in it. */
#ifndef RP_SCREEN_H
#define RP_SCREEN_H

#include "guile/bindings.h"
#include "media/font.h"

/* These raise unless a frame is being drawn, on this thread. */
rp_batch *rp_the_batch(void);
rp_font *rp_the_font(void);

/* Raises with SDL's account of what went wrong in DOING. */
_Noreturn void rp_raise_from_sdl(const char *doing, SCM file);

#endif
