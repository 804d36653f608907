/* The blend modes of a painting program's layers. They are those of the W3C's "Compositing
 * and Blending", and three more, weighted by alpha and rounded as in Aseprite. */
#ifndef RP_BLEND_MODES_H
#define RP_BLEND_MODES_H

#include "media/geometry.h"

/* In the order of their numbers in Aseprite's files. */
typedef enum {
    RP_LAYER_NORMAL,
    RP_LAYER_MULTIPLY,
    RP_LAYER_SCREEN,
    RP_LAYER_OVERLAY,
    RP_LAYER_DARKEN,
    RP_LAYER_LIGHTEN,
    RP_LAYER_DODGE,
    RP_LAYER_BURN,
    RP_LAYER_HARD_LIGHT,
    RP_LAYER_SOFT_LIGHT,
    RP_LAYER_DIFFERENCE,
    RP_LAYER_EXCLUSION,
    RP_LAYER_HUE,
    RP_LAYER_SATURATION,
    RP_LAYER_COLOR,
    RP_LAYER_LUMINOSITY,
    RP_LAYER_ADDITION,
    RP_LAYER_SUBTRACT,
    RP_LAYER_DIVIDE,
    RP_LAYER_MODE_COUNT
} rp_layer_mode;

/* A times B, where 255 stands for one. A may be negative. */
int rp_scale_level(int a, int b);

/* TOP, with OPACITY out of 255, over BOTTOM. No colour is multiplied by its alpha. */
rp_color rp_blend_layer(rp_layer_mode mode, rp_color bottom, rp_color top, int opacity);

#endif
