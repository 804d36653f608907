/* The batch: coloured and textured quads, drawn in order in as few calls as can be.
 *
 * A draw call ends only where the texture changes or the buffer fills. Shapes have no
 * texture, so they never end one. Coordinates are canvas pixels, with y down. */
#ifndef RP_BATCH_H
#define RP_BATCH_H

#include "media/texture.h"

typedef struct rp_batch rp_batch;

typedef struct {
    float x, y;
} rp_point;

typedef struct {
    float x, y, width, height;
} rp_box;

typedef struct {
    uint8_t red, green, blue, alpha;
} rp_color;

/* Needs the window's context. */
rp_batch *rp_batch_new(void);
void rp_batch_free(rp_batch *batch);

/* Starts a frame on a canvas of this size, with the camera at the origin. */
void rp_batch_begin(rp_batch *batch, int width, int height);

/* From now on, CORNER is at the canvas's top left. */
void rp_batch_look_at(rp_batch *batch, rp_point corner);

/* Draws what is waiting. */
void rp_batch_flush(rp_batch *batch);

/* The draw calls since the frame began. */
int rp_batch_calls(const rp_batch *batch);

void rp_draw_box(rp_batch *batch, rp_box box, rp_color color);
void rp_draw_line(rp_batch *batch, rp_point from, rp_point to, float width, rp_color color);
void rp_draw_circle(rp_batch *batch, rp_point centre, float radius, rp_color color);

/* Draws the PART of TEXTURE, in its pixels, over BOX. A negative width mirrors it. */
void rp_draw_texture(rp_batch *batch, rp_texture texture, rp_box part, rp_box box,
                     rp_color tint);

#endif
