/* The presenter: a thread that shows canvases in a window, so that no other has to wait
 * for the display. A swap lasts until the next refresh; or if the window is covered, on
 * some displays, for a second or more. */
#ifndef RP_PRESENTER_H
#define RP_PRESENTER_H

#include "media/canvas.h"

#include <SDL_video.h>

typedef struct rp_presenter rp_presenter;

/* Starts a thread with CONTEXT, which must share its textures with the calling thread's
 * and outlive the presenter. Returns NULL if that fails. */
rp_presenter *rp_presenter_new(SDL_Window *window, SDL_GLContext context);

/* Waits for the swap that is under way. */
void rp_presenter_free(rp_presenter *presenter);

/* Whether the last canvas has been shown. */
bool rp_presenter_is_ready(const rp_presenter *presenter);

/* Has PRESENTER, which is ready, show CANVAS in AREA, counted from the window's bottom
 * left. CANVAS must be left alone until the next call. */
void rp_presenter_show(rp_presenter *presenter, const rp_canvas *canvas, rp_area area);

#endif
