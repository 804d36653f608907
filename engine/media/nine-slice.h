/* Nine-slice panels: a picture fitted to a box, with its corners kept as they are. */
#ifndef RP_NINE_SLICE_H
#define RP_NINE_SLICE_H

#include "media/batch.h"

typedef struct {
    rp_patch patch;
    rp_point size;        /* of the picture, in its own pixels */
    rp_point first, last; /* its borders: left and top, and right and bottom */
    double scale;         /* of those, and of tiles */
    bool tiled;           /* whether the edges and the middle repeat, or are stretched */
} rp_nine_slice;

/* The borders must leave a middle. They shrink if BOX has no room for them. */
void rp_draw_nine_slice(rp_batch *batch, const rp_nine_slice *panel, rp_rectangle box,
                        rp_color tint);

#endif
