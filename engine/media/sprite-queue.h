/* The stage: pictures that are gathered in any order, and drawn from back to front. */
#ifndef RP_SPRITE_QUEUE_H
#define RP_SPRITE_QUEUE_H

#include "media/batch.h"
#include "world/cell.h"

typedef struct rp_sprite_queue rp_sprite_queue;

/* Lower ranks are behind. Pictures of equal rank keep their order. */
typedef struct {
    int32_t layer;
    float foot;
    float nearness;
    uint64_t tie;
} rp_draw_order;

typedef struct {
    rp_patch patch;
    rp_transform place;
    float z;
    rp_color tint;
} rp_queued_sprite;

rp_sprite_queue *rp_sprite_queue_new(void);
void rp_sprite_queue_free(rp_sprite_queue *queue);

void rp_sprite_queue_clear(rp_sprite_queue *queue);
void rp_sprite_queue_add(rp_sprite_queue *queue, rp_draw_order order,
                         rp_queued_sprite sprite);
void rp_sprite_queue_draw(rp_sprite_queue *queue, rp_batch *batch);

#endif
