/* The stage: pictures that are gathered in any order, and drawn from back to front. */
#ifndef RP_SPRITE_QUEUE_H
#define RP_SPRITE_QUEUE_H

#include "media/batch.h"
#include "world/cell.h"

typedef struct rp_stage rp_stage;

/* Lower ranks are behind. Pictures of equal rank keep their order. */
typedef struct {
    int32_t layer;
    float foot;
    float nearness;
    uint64_t tie;
} rp_rank;

typedef struct {
    rp_patch patch;
    rp_transform place;
    float z;
    rp_color tint;
} rp_prop;

rp_stage *rp_stage_new(void);
void rp_stage_free(rp_stage *stage);

void rp_stage_clear(rp_stage *stage);
void rp_stage_add(rp_stage *stage, rp_rank rank, rp_prop prop);
void rp_stage_draw(rp_stage *stage, rp_batch *batch);

#endif
