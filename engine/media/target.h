/* Targets: the canvases that a game defines. Each comes with a sheet of one frame, by which
 * it is drawn as any image is. Only drawing on one needs a window. */
#ifndef RP_TARGET_H
#define RP_TARGET_H

#include "media/batch.h"
#include "media/sheet.h"

typedef struct rp_target rp_target;

typedef struct {
    rp_point size, origin; /* of its frame, in pixels */
    bool follows_view;     /* whether it stands for the view that it is drawn on from */
    double resolution;     /* its dots for each of the view's, or else for each pixel */
    bool smooth;
} rp_target_spec;

/* It starts transparent. */
rp_target *rp_target_new(rp_target_spec spec);

/* Needs the window that it has been drawn on in, unless that has CLOSED. */
void rp_target_free(rp_target *target, bool closed);

rp_sheet *rp_target_sheet(const rp_target *target);

/* Makes TARGET transparent, at no cost until it is drawn on. Nothing that shows it may be
 * waiting in a batch. */
void rp_target_wipe(rp_target *target);

void rp_target_fill(rp_target *target, rp_batch *batch, rp_color color);

/* Returns a draw state for TARGET, with BATCH's blending and shader. If it follows the
 * view, that also has BATCH's coordinates. It is wiped if the view has changed in size. */
rp_draw_state rp_target_begin(rp_target *target, rp_batch *batch);

/* Whether anything since then has been left out, because it would have read TARGET. */
bool rp_target_fed_back(const rp_target *target);

#endif
