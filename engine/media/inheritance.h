/* What children inherit when they are drawn: their place in the order, their fading and
 * their parallax. It is worked out afresh for each pass, and is no part of the world. */
#ifndef RP_INHERITANCE_H
#define RP_INHERITANCE_H

#include "world/world.h"

/* How an entity is drawn by itself. */
typedef struct {
    bool leads; /* it has a sprite with an image, which others can be ordered with */
    bool hidden;
    bool has_parallax;
    int32_t layer;
    float alpha;
} rp_look;

typedef rp_look rp_look_reader(const void *context, rp_entity entity);

/* How a member of a family is drawn, all told. */
typedef struct {
    rp_entity entity;
    rp_entity leader;   /* the ancestor that it is ordered with, or zero */
    rp_entity parallax; /* itself or the nearest ancestor that has one, or zero */
    int32_t rank;       /* among those of its leader, whose own is zero */
    int32_t layer;
    float alpha;
    bool hidden;
} rp_inherited;

/* Free MEMBERS with free(). */
typedef struct {
    rp_inherited *members;
    size_t count;
} rp_inheritance;

rp_inheritance rp_inheritance_of(rp_world *world, const rp_schema *offset,
                                 rp_look_reader *look_of, const void *context);

/* NULL if ENTITY is in no family. */
const rp_inherited *rp_inheritance_find(rp_inheritance inheritance, rp_entity entity);

#endif
