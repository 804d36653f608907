#include "sim/parents.h"

#include "world/query.h"

#include <math.h>
#include <stdlib.h>

enum { X, Y, Z, ANGLE, SCALE_X, SCALE_Y, FLIP_X, FLIP_Y, POSE_CELLS };

typedef struct {
    rp_cell cells[POSE_CELLS];
} pose;

/* The parent that ENTITY names, alive or not. */
static rp_entity named_parent(const rp_world *world, const rp_schema *offset,
                              rp_entity entity) {
    rp_cell parent = {0};
    rp_get(world, entity, (rp_field_id){offset, RP_OFFSET_PARENT}, RP_PRESENT, &parent);
    return parent.entity;
}

void rp_list_roots(const rp_world *world, const rp_schema *offset, rp_entity_list *list) {
    const size_t start = list->count;
    size_t count;
    rp_entity *children =
        rp_query_list(world, &(rp_query){.with = {offset}, .with_count = 1}, &count);
    rp_entity previous = 0; /* siblings are mostly together */
    for (size_t i = 0; i < count; i++) {
        const rp_entity parent = named_parent(world, offset, children[i]);
        if (parent != previous && rp_alive(world, parent) &&
            !rp_alive(world, named_parent(world, offset, parent)))
            rp_entity_list_add(list, parent);
        previous = parent;
    }
    free(children);
    rp_entity_list_sort(list, start);
}

/* Without a position it is at the origin, and without a sprite it is upright. */
static pose pose_of(const rp_world *world, const rp_pose_fields *fields, rp_entity entity) {
    pose it = {{[SCALE_X].f32 = 1, [SCALE_Y].f32 = 1}};
    rp_get_fields(world, entity, fields->x, ANGLE - X, &it.cells[X]);
    rp_get_fields(world, entity, fields->angle, POSE_CELLS - ANGLE, &it.cells[ANGLE]);
    return it;
}

/* A parent's pose, ready for its children. */
typedef struct {
    pose own;
    double across, down; /* its scales, negative if flipped */
    double sine, cosine;
} frame;

static frame frame_of(pose parent) {
    const rp_cell *cells = parent.cells;
    const double angle = cells[ANGLE].f32;
    return (frame){parent, cells[FLIP_X].flag ? -cells[SCALE_X].f32 : cells[SCALE_X].f32,
                   cells[FLIP_Y].flag ? -cells[SCALE_Y].f32 : cells[SCALE_Y].f32,
                   angle == 0 ? 0 : sin(angle), angle == 0 ? 1 : cos(angle)};
}

/* The pose that OFFSET comes to IN a frame. world/offsets.scm has the inverse. */
static pose compose(const frame *in, const rp_cell *offset) {
    const rp_cell *parent = in->own.cells;
    const double x = offset[X].f64 * in->across, y = offset[Y].f64 * in->down;
    const bool mirrored = (in->across < 0) != (in->down < 0);
    pose it = {0};
    it.cells[X].f64 = parent[X].f64 + (x * in->cosine - y * in->sine);
    it.cells[Y].f64 = parent[Y].f64 + (x * in->sine + y * in->cosine);
    it.cells[Z].f64 = parent[Z].f64 + offset[Z].f64;
    it.cells[ANGLE].f32 =
        parent[ANGLE].f32 + (mirrored ? -offset[ANGLE].f32 : offset[ANGLE].f32);
    for (int i = SCALE_X; i <= SCALE_Y; i++)
        it.cells[i].f32 = parent[i].f32 * offset[i].f32;
    for (int i = FLIP_X; i <= FLIP_Y; i++)
        it.cells[i].flag = parent[i].flag != offset[i].flag;
    return it;
}

static void place(rp_world *world, const rp_pose_fields *fields, const frame *in,
                  rp_entity child) {
    rp_cell offset[POSE_CELLS] = {0};
    rp_get_fields(world, child, (rp_field_id){fields->offset, RP_OFFSET_X}, POSE_CELLS,
                  offset);
    const pose it = compose(in, offset);
    rp_set_fields(world, child, fields->x, ANGLE - X, &it.cells[X]);
    rp_set_fields(world, child, fields->angle, POSE_CELLS - ANGLE, &it.cells[ANGLE]);
}

/* FAMILY is for scratch. A damaged recording can have a cycle, which leads back to TOP. */
static void place_descendants(rp_world *world, const rp_pose_fields *fields, rp_entity top,
                              rp_entity_list *family) {
    family->count = 0;
    rp_entity_list_add(family, top);
    for (size_t next = 0; next < family->count; next++) {
        const rp_entity parent = family->items[next];
        const size_t first = family->count;
        if (next == 0 || parent != top)
            rp_list_dependents(world, parent, fields->offset, family);
        if (first == family->count)
            continue;
        const frame in = frame_of(pose_of(world, fields, parent));
        for (size_t i = first; i < family->count; i++)
            place(world, fields, &in, family->items[i]);
    }
}

void rp_place_family(rp_world *world, const rp_pose_fields *fields, rp_entity entity) {
    const rp_entity parent = named_parent(world, fields->offset, entity);
    if (!rp_alive(world, parent ? parent : entity))
        return;
    if (parent) {
        const frame in = frame_of(pose_of(world, fields, parent));
        place(world, fields, &in, entity);
    }
    rp_entity_list family = {0};
    place_descendants(world, fields, entity, &family);
    free(family.items);
}

void rp_place_children(rp_world *world, const rp_pose_fields *fields) {
    rp_entity_list roots = {0}, family = {0};
    rp_list_roots(world, fields->offset, &roots);
    for (size_t i = 0; i < roots.count; i++)
        place_descendants(world, fields, roots.items[i], &family);
    free(roots.items);
    free(family.items);
}
