/* Drawing glyphs. Each is rendered for the dots that it will cover, or for a pixel font's
 * grid, and kept in the atlas. */
#ifndef RP_GLYPHS_H
#define RP_GLYPHS_H

#include "media/batch.h"
#include "media/font.h"

/* How the glyphs of a face are drawn in some draw state. */
typedef struct {
    rp_strike *strike;
    int size;     /* of the em, in texels */
    double texel; /* in the text's units */
    bool color;   /* whether some may have colours of their own */
} rp_pen;

rp_pen rp_pen_for(rp_face face, const rp_draw_state *state);

/* AT is on the baseline. A glyph that has colours of its own takes only COLOR's alpha. */
void rp_draw_glyph(rp_batch *batch, const rp_pen *pen, uint32_t glyph, rp_point at,
                   rp_color color);

#endif
