/* Parents and children. A child is an entity whose `offset' names a living parent, and
 * placing it sets its position, and its sprite's angle, scale and flips, from those of its
 * parent. Nothing here recurses, so a family may be of any depth. */
#ifndef RP_PARENTS_H
#define RP_PARENTS_H

#include "world/entity.h"

#define RP_OFFSET_FIELDS                                                                   \
    "parent entity name symbol x f64 y f64 z f64 angle f32 scale-x f32 scale-y f32 "       \
    "flip-x? bool flip-y? bool order i32"

enum { RP_OFFSET_PARENT = 0, RP_OFFSET_X = 2, RP_OFFSET_ORDER = 10 };

/* Where an entity's pose is. Each is the first of fields that run as they do in OFFSET. */
typedef struct {
    const rp_schema *offset;
    rp_field_id x;     /* then y and z */
    rp_field_id angle; /* then the scales and the flips */
} rp_pose_fields;

/* Adds to LIST, once each, the parents that are not children. */
void rp_list_roots(const rp_world *world, const rp_schema *offset, rp_entity_list *list);

/* Places ENTITY, if it is a child, and its descendants. Those of an entity that names a
 * parent who is yet to be spawned are left until that is placed. */
void rp_place_family(rp_world *world, const rp_pose_fields *fields, rp_entity entity);

/* Places every child. What does not move stays shared with older worlds. */
void rp_place_children(rp_world *world, const rp_pose_fields *fields);

#endif
