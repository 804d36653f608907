#include "sim/scene.h"

#include "world/memory.h"

void rp_scene_add_event(rp_scene *scene, rp_physics_event_kind kind, rp_entity who,
                        rp_entity what, rp_hit face, double speed) {
    rp_physics_result *result = &scene->result;
    result->events = rp_reserve(result->events, &scene->event_capacity,
                                result->event_count + 1, sizeof(rp_physics_event));
    rp_physics_event *added = &result->events[result->event_count++];
    *added = (rp_physics_event){kind, who, what, .speed = speed};
    added->normal[face.axis] = face.sign;
}
