/* Drawing the entities that have sprites or tile maps, straight from their columns. Fill in
 * an rp_entity_pass, and give it to rp_draw_entities(). */
#ifndef RP_ENTITY_RENDERER_H
#define RP_ENTITY_RENDERER_H

#include "media/inheritance.h"
#include "media/sheet.h"
#include "media/sprite-queue.h"
#include "world/world.h"

/* The fields that the stock components begin with. */
#define RP_POSITION_FIELDS "x f64 y f64 z f64"
#define RP_SPRITE_FIELDS                                                                   \
    "image symbol frame i32 animation symbol since i32 layer i32 angle f32 scale-x f32 "   \
    "scale-y f32 flip-x? bool flip-y? bool tint i32 alpha f32 hidden? bool"
#define RP_TILEMAP_FIELDS                                                                  \
    "image symbol grid grid tile-width f32 tile-height f32 isometric? bool order symbol "  \
    "layer i32 tint i32 alpha f32 hidden? bool"
#define RP_STAGGER_FIELDS "columns? bool even? bool side f32"
#define RP_PARALLAX_FIELDS "x f32 y f32 repeat-x? bool repeat-y? bool"

/* A sprite's `since' has this added if its animation was started in real time. */
#define RP_REAL_TIME_MARK INT32_MIN

typedef struct {
    int32_t first, last;
} rp_layers;

typedef enum { RP_DRAWN, RP_MISSING_IMAGE, RP_MISSING_FRAME } rp_draw_status;

typedef struct rp_entity_pass {
    const rp_world *world;
    rp_archetypes archetypes; /* each of which has POSITION */
    const rp_schema *position;
    const rp_schema *sprite, *tilemap, *parallax, *offset; /* any of these may be NULL */
    const rp_schema *stagger;                              /* as may this */
    rp_inheritance inheritance;
    rp_layers drawn;
    rp_layers sorted; /* sorted by y: what is lower down is in front */
    double tick_length;
    bool real_time; /* whether every animation is to ignore game time */

    /* These may not change the world, but may raise an error. */
    rp_sheet *(*sheet_named)(const struct rp_entity_pass *pass, const rp_atom *image);
    void (*miss_animation)(const struct rp_entity_pass *pass, const rp_atom *image,
                           const rp_atom *animation);

    /* Unless this is NULL, it is told of each entity that is drawn, or is out of sight. */
    void (*note_status)(const struct rp_entity_pass *pass, rp_entity entity,
                        rp_draw_status status);
} rp_entity_pass;

/* Sets the inheritance of PASS, whose world is WORLD, for the caller to free. */
void rp_find_inheritance(rp_entity_pass *pass, rp_world *world);

void rp_draw_entities(rp_batch *batch, rp_sprite_queue *queue, const rp_entity_pass *pass);

#endif
