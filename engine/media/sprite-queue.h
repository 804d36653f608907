/* The sprite queue: sprites and tiles that are added in any order, and drawn from back to
 * front. */
#ifndef RP_SPRITE_QUEUE_H
#define RP_SPRITE_QUEUE_H

#include "media/batch.h"
#include "world/cell.h"

typedef struct rp_sprite_queue rp_sprite_queue;

/* The sort key, field by field. What is lower is behind, and equal sprites keep their
 * order. */
typedef struct {
    int32_t layer;
    float sort_y;
    float nearness;
    uint64_t tie;
    int32_t rank; /* in a family, whose members agree on the rest */
} rp_draw_order;

typedef struct {
    rp_patch patch;
    rp_transform transform;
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
