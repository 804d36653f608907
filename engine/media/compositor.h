/* The compositor: draws a view aside, so that a shader can be applied to all of it.
 *
 * Adding and multiplying depend on what is below the view, so it is drawn over a copy of
 * that. What is below is then taken out again. This leaves a picture with ordinary alpha,
 * which looks as the view would have when it is drawn over the same ground. */
#ifndef RP_COMPOSITOR_H
#define RP_COMPOSITOR_H

#include "media/batch.h"

typedef struct rp_compositor rp_compositor;

/* Needs the window's context. */
rp_compositor *rp_compositor_new(void);
void rp_compositor_free(rp_compositor *compositor);

/* Returns the pen that draws aside the view of BATCH's pen. */
rp_draw_state rp_compositor_begin(rp_compositor *compositor, rp_batch *batch);

/* Draws that view with BATCH's pen, which is for the same view again. */
void rp_compositor_draw(rp_compositor *compositor, rp_batch *batch);

#endif
