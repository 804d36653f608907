#include "sim/triggers.h"

#include "sim/narrow-phase.h"
#include "world/memory.h"

#include <stdlib.h>

/* How far from where it has ended ACTOR was at TIME. */
static rp_vector offset_at(const rp_actor *actor, double time) {
    const rp_trajectory *trajectory = &actor->trajectory;
    for (int i = 1; i < trajectory->count; i++) {
        const double start = trajectory->points[i - 1].time,
                     end = trajectory->points[i].time;
        const rp_vector from = trajectory->points[i - 1].position;
        if (time < end)
            return rp_plus(rp_minus(from, rp_position_of(actor)),
                           rp_times(rp_minus(trajectory->points[i].position, from),
                                    (time - start) / (end - start)));
    }
    return (rp_vector){{0, 0}};
}

/* The first time after TIME at which ACTOR turns or ends. */
static double next_turn(const rp_actor *actor, double time) {
    for (int i = 1; i < actor->trajectory.count; i++)
        if (actor->trajectory.points[i].time > time)
            return actor->trajectory.points[i].time;
    return 1;
}

static rp_box swept_bounds(const rp_actor *actor) {
    rp_box reach = rp_box_of(actor);
    for (int i = 0; i < actor->trajectory.count - 1; i++) {
        const rp_vector offset =
            rp_minus(actor->trajectory.points[i].position, rp_position_of(actor));
        reach = rp_box_union(reach, rp_shifted(rp_box_of(actor), offset));
    }
    return reach;
}

/* Whether VISITOR, moved to FROM, overlaps ZONE on its way from there by MOTION. */
static bool enters_on_leg(const rp_shape *visitor, rp_vector from, rp_vector motion,
                          const rp_shape *zone, rp_vector *normal) {
    if (visitor->compound || zone->compound) {
        const rp_shape moved = rp_shifted_shape(visitor, from);
        return rp_pieces_sweep_overlap(&moved, motion, zone, normal);
    }
    rp_hit face = {.time = 1};
    const bool entered = rp_shape_sweep_overlap(
        zone, (rp_moving_box){rp_shifted(visitor->box, from), motion}, &face);
    *normal = rp_normal_of(face);
    return entered;
}

/* Whether VISITOR overlapped ZONE during the update. Between two turns of
 * either, the one goes straight as the other sees it. */
static bool has_entered(const rp_actor *visitor, const rp_actor *zone, rp_vector *normal) {
    rp_vector from = rp_minus(offset_at(visitor, 0), offset_at(zone, 0));
    for (double time = 0; time < 1;) {
        time = rp_min(next_turn(visitor, time), next_turn(zone, time));
        const rp_vector to = rp_minus(offset_at(visitor, time), offset_at(zone, time));
        if (enters_on_leg(rp_shape_of(visitor), from, rp_minus(to, from), rp_shape_of(zone),
                          normal))
            return true;
        from = to;
    }
    *normal = (rp_vector){0};
    return false;
}

typedef struct {
    rp_trigger_pair pair;
    rp_vector normal;
    bool inside; /* at the end of the update */
} visit;

static bool is_static(const rp_actor *actor) {
    return actor->collider.shape.grid ||
           ((actor->solid || actor->trigger) && !actor->moves && !actor->body);
}

/* A trigger's role in the index is whether it is static. Two of those never meet. */
static bool may_visit(rp_category trigger, const void *context) {
    const rp_actor *who = context;
    return rp_masks_agree(&who->collider, trigger) && !(trigger.role && is_static(who));
}

static bool find_visit(const rp_actor *trigger, const rp_actor *who, visit *found) {
    if (trigger == who)
        return false;
    const bool reversed = who->collider.shape.grid;
    const rp_actor *visitor = reversed ? trigger : who, *zone = reversed ? who : trigger;
    found->pair = (rp_trigger_pair){trigger->collider.entity, who->collider.entity};
    found->inside = rp_shapes_overlap(rp_shape_of(visitor), rp_shape_of(zone));

    /* A body and a solid took turns to move, so their trajectories may cross where they did
     * not. */
    if (!found->inside && ((trigger->body && who->solid) || (trigger->solid && who->body)))
        return false;
    const bool entered = has_entered(visitor, zone, &found->normal);
    if (reversed)
        found->normal = rp_times(found->normal, -1);
    return entered || found->inside;
}

static int compare_pairs(const void *first, const void *second) {
    const rp_trigger_pair *a = first, *b = second;
    if (a->trigger != b->trigger)
        return a->trigger < b->trigger ? -1 : 1;
    return (a->who > b->who) - (a->who < b->who);
}

typedef struct {
    visit *items;
    size_t count;
    size_t capacity;
} visit_list;

static rp_physics_error find_visits(rp_scene *scene, const rp_spatial_hash *triggers,
                                    visit_list *visits) {
    for (uint32_t i = 0; i < scene->count; i++) {
        const rp_actor *who = &scene->actors[i];
        rp_spatial_hash_find(triggers, swept_bounds(who),
                             (rp_category_filter){may_visit, who}, &scene->found);
        while (scene->found.count) {
            const rp_actor *trigger = rp_pop_actor(scene);
            visits->items = rp_reserve(visits->items, &visits->capacity, visits->count + 1,
                                       sizeof(visit));
            visits->count += find_visit(trigger, who, &visits->items[visits->count]);
        }
        if (visits->count > RP_MAX_OVERLAPS)
            return (rp_physics_error){RP_TOO_MANY_OVERLAPS, .entity = who->collider.entity};
    }
    if (visits->count)
        qsort(visits->items, visits->count, sizeof(visit), compare_pairs);
    return (rp_physics_error){0};
}

static void add_exit(rp_scene *scene, rp_trigger_pair pair) {
    rp_scene_add_event(scene, RP_EXITED, pair.who, pair.trigger, (rp_vector){0}, 0);
}

static void compare_visits(rp_scene *scene, rp_overlaps before, visit_list visits) {
    rp_overlaps *now = &scene->result.overlaps;
    now->pairs = rp_allocate(visits.count, sizeof(rp_trigger_pair));
    size_t old = 0;
    for (size_t i = 0; i < visits.count; i++) {
        const visit *at = &visits.items[i];
        while (old < before.count && compare_pairs(&before.pairs[old], &at->pair) < 0)
            add_exit(scene, before.pairs[old++]);
        if (old < before.count && compare_pairs(&before.pairs[old], &at->pair) == 0)
            old++;
        else
            rp_scene_add_event(scene, RP_ENTERED, at->pair.who, at->pair.trigger,
                               at->normal, 0);
        if (at->inside)
            now->pairs[now->count++] = at->pair;
        else
            add_exit(scene, at->pair);
    }
    while (old < before.count)
        add_exit(scene, before.pairs[old++]);
}

rp_physics_error rp_test_triggers(rp_scene *scene, rp_overlaps before) {
    rp_spatial_hash *triggers = rp_spatial_hash_new();
    for (uint32_t i = 0; i < scene->count; i++) {
        const rp_actor *actor = &scene->actors[i];
        if (actor->trigger)
            rp_spatial_hash_put(triggers, i, swept_bounds(actor),
                                rp_category_of(&actor->collider, is_static(actor)));
    }
    visit_list visits = {0};
    const rp_physics_error error = find_visits(scene, triggers, &visits);
    if (!error.kind)
        compare_visits(scene, before, visits);
    free(visits.items);
    rp_spatial_hash_free(triggers);
    return error;
}
