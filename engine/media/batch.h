/* The sprite batch, which all drawing goes through: quads, drawn in order in as few draw
 * calls as can be.
 *
 * A draw call ends only where the texture or the OpenGL state changes. Pictures are in an
 * atlas, and under a 2D camera quads are transformed on the CPU, so both seldom do. */
#ifndef RP_BATCH_H
#define RP_BATCH_H

#include "media/atlas.h"
#include "media/draw-state.h"

typedef struct rp_batch rp_batch;

/* Needs the window's context. */
rp_batch *rp_batch_new(void);
void rp_batch_free(rp_batch *batch);

/* Starts a frame. */
void rp_batch_begin(rp_batch *batch, rp_draw_state state);

const rp_draw_state *rp_batch_state(const rp_batch *batch);
void rp_batch_set_state(rp_batch *batch, rp_draw_state state);
rp_atlas *rp_batch_atlas(const rp_batch *batch);

/* Has the next 3D drawing start with nothing in front of it. */
void rp_batch_clear_depth(rp_batch *batch);

/* Opens a mask, of which there must be fewer than RP_MAX_MASKS. What is drawn with the
 * first of STATES is its shape. The second draws only within that; or if INVERTED, only
 * outside it. */
void rp_batch_open_mask(rp_batch *batch, bool inverted, rp_draw_state states[2]);

/* Draws what is waiting. */
void rp_batch_flush(rp_batch *batch);

/* The draw calls since the frame began. */
int rp_batch_calls(const rp_batch *batch);

/* Fills a convex quad. */
void rp_draw_quad(rp_batch *batch, const rp_point3 corners[4], rp_color color);

/* Draws PATCH where TRANSFORM takes the unit square, at the depth Z. */
void rp_draw_patch(rp_batch *batch, rp_patch patch, rp_transform transform, double z,
                   rp_color tint);

/* Draws the two triangles that fan out from the first corner. TEXELS are fractions of
 * PATCH. */
void rp_draw_fan(rp_batch *batch, rp_patch patch, const rp_point corners[4],
                 const rp_point texels[4], rp_color tint);

/* TEXEL is in fractions of a patch. */
typedef struct {
    rp_point at, texel;
    rp_color color;
} rp_vertex;

/* Draws a triangle whose colour goes smoothly from corner to corner. PATCH is zero for one
 * with no picture. */
void rp_draw_triangle(rp_batch *batch, rp_patch patch, const rp_vertex corners[3]);

/* Draws PATCH over rp_offscreen_area() of the draw state, which must not be 3D. */
void rp_draw_over_view(rp_batch *batch, rp_patch patch, rp_color tint);

#endif
