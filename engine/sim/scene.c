#include "sim/scene.h"

#include "world/memory.h"

/* The role of an actor in an index is whether it is solid. */
static void index_actor(const rp_scene *scene, rp_spatial_hash *index,
                        const rp_actor *actor) {
    rp_spatial_hash_put(index, actor - scene->actors, rp_box_of(actor),
                        rp_category_of(&actor->collider, actor->solid));
}

static bool may_block(rp_category other, const void *context) {
    const rp_actor *actor = context;
    return (actor->solid || other.role) && rp_masks_agree(&actor->collider, other);
}

void rp_find_blockers(rp_scene *scene, const rp_actor *actor, const rp_spatial_hash *index,
                      rp_box area) {
    rp_spatial_hash_find(index, area, (rp_category_filter){may_block, actor},
                         &scene->found);
}

void rp_set_position(rp_scene *scene, rp_actor *actor, rp_vector position) {
    rp_shape *shape = &actor->collider.shape;
    shape->origin = position;
    shape->box.low = rp_plus(position, actor->offset);
    shape->box.high = rp_plus(shape->box.low, actor->size);
    if (actor->solid)
        index_actor(scene, scene->solids, actor);
    if (actor->body && scene->bodies)
        index_actor(scene, scene->bodies, actor);
}

void rp_index_actors(rp_scene *scene) {
    scene->solids = rp_spatial_hash_new();
    for (uint32_t i = 0; i < scene->count; i++) {
        const rp_actor *actor = &scene->actors[i];
        if (actor->solid)
            index_actor(scene, scene->solids, actor);
        /* Only a solid that moves ever looks for bodies. */
        if (actor->solid && (actor->moves || actor->body) && !scene->bodies)
            scene->bodies = rp_spatial_hash_new();
    }
    for (uint32_t i = 0; i < scene->count && scene->bodies; i++)
        if (scene->actors[i].body)
            index_actor(scene, scene->bodies, &scene->actors[i]);
}

void rp_scene_add_event(rp_scene *scene, rp_physics_event_kind kind, rp_entity who,
                        rp_entity what, rp_vector normal, double speed) {
    rp_physics_result *result = &scene->result;
    result->events = rp_reserve(result->events, &scene->event_capacity,
                                result->event_count + 1, sizeof(rp_physics_event));
    result->events[result->event_count++] =
        (rp_physics_event){kind, who, what, normal, speed};
}

/* What CONTACTS have on the side where FACE would be. */
static rp_entity contact(rp_contacts contacts, rp_hit face) {
    if (face.axis == RP_X)
        return contacts.side == -face.sign ? contacts.wall : 0;
    return face.sign < 0 ? contacts.ground : contacts.ceiling;
}

static void set_contact(rp_contacts *contacts, rp_hit face, rp_entity entity) {
    if (face.axis == RP_X) {
        contacts->wall = entity;
        contacts->side = -face.sign;
    } else {
        *(face.sign < 0 ? &contacts->ground : &contacts->ceiling) = entity;
    }
}

void rp_record_contact(rp_scene *scene, rp_actor *body, const rp_actor *other, rp_hit face,
                       rp_vector normal, double speed) {
    const rp_entity entity = other->collider.entity;
    if (contact(body->touched, face) != entity && contact(body->touching, face) != entity)
        rp_scene_add_event(scene, RP_COLLIDED, body->collider.entity, entity, normal,
                           speed);
    set_contact(&body->touching, face, entity);
}

/* Several things may push side by side, so a push is reported only on a side that was
 * free. */
void rp_record_push(rp_scene *scene, rp_actor *body, const rp_actor *mover, rp_hit face,
                    rp_vector normal, double speed) {
    if (!contact(body->touched, face) && !contact(body->touching, face))
        rp_scene_add_event(scene, RP_COLLIDED, body->collider.entity,
                           mover->collider.entity, normal, speed);
    set_contact(&body->touching, face, mover->collider.entity);
}
