/* The compositor: draws a view off screen, so that a shader, a blend mode or an alpha can
 * be applied to all of it.
 *
 * Additive and multiplicative blending depend on what is below the view, so it is drawn
 * over a copy of that backdrop. The backdrop is then taken out again. This leaves a picture
 * with ordinary alpha, which looks as the view would have when it is drawn over the same
 * backdrop. */
#ifndef RP_COMPOSITOR_H
#define RP_COMPOSITOR_H

#include "media/batch.h"

typedef struct rp_compositor rp_compositor;

/* Needs the window's context. */
rp_compositor *rp_compositor_new(void);
void rp_compositor_free(rp_compositor *compositor);

/* Returns a draw state that draws BATCH's current view off screen. One that is ISOLATED is
 * drawn over nothing, instead of its backdrop. */
rp_draw_state rp_compositor_begin(rp_compositor *compositor, rp_batch *batch,
                                  bool isolated);

/* Draws the result with BATCH's draw state, which must be for the same view again. */
void rp_compositor_draw(rp_compositor *compositor, rp_batch *batch, double alpha);

#endif
