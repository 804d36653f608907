/* Primitives that look a point up in a flow field. FLOWS is what %find-flows has made, and
 * FRAME an f64vector that says where those lie in the world. Either may have come from a
 * damaged file. */
#include "guile/init.h"
#include "guile/primitives.h"
#include "sim/path.h"

#include <math.h>
#include <string.h>

typedef struct {
    double left, top, width, height, isometric; /* of the tile map */
    double column, row, columns, rows;          /* its bounds */
} flow_frame;

typedef struct {
    flow_frame frame;
    double column, row;
    rp_flow flow;
} place;

static bool try_item(SCM bytes, double index, size_t size, void *item) {
    const size_t count = scm_c_bytevector_length(bytes) / size;
    if (!(index >= 0 && index < (double)count))
        return false;
    memcpy(item, SCM_BYTEVECTOR_CONTENTS(bytes) + (size_t)index * size, size);
    return true;
}

/* Returns false if there is no way from POINT. Its tile is the one `world->tile' gives. */
static bool try_place(SCM flows, SCM frame, SCM point, place *at) {
    const flow_frame *map = &at->frame;
    if (!try_item(frame, 0, sizeof at->frame, &at->frame))
        return false;
    const double across = (scm_c_real_part(point) - map->left) / map->width;
    const double down = (scm_c_imag_part(point) - map->top) / map->height;
    at->column = floor(map->isometric ? down + across : across);
    at->row = floor(map->isometric ? down - across : down);
    const double column = at->column - map->column, row = at->row - map->row;
    return column >= 0 && column < map->columns &&
           try_item(flows, row * map->columns + column, sizeof at->flow, &at->flow) &&
           at->flow.cost < INFINITY;
}

static SCM flow_cost(SCM flows, SCM frame, SCM point) {
    place at;
    return try_place(flows, frame, point, &at) ? scm_from_double(at.flow.cost) : SCM_BOOL_F;
}

/* Returns the middle of the next tile, one of the vector GOALS, or #f. */
static SCM flow_waypoint(SCM flows, SCM frame, SCM goals, SCM point) {
    place at;
    if (!try_place(flows, frame, point, &at))
        return SCM_BOOL_F;
    if (!at.flow.right && !at.flow.down)
        return scm_vector_ref(goals, scm_from_uint32(at.flow.goal));
    const flow_frame *map = &at.frame;
    const double column = at.column + at.flow.right, row = at.row + at.flow.down;
    const double across = map->isometric ? (column - row) / 2 : column + 0.5;
    const double down = map->isometric ? (column + row + 1) / 2 : row + 0.5;
    return scm_c_make_rectangular(map->left + map->width * across,
                                  map->top + map->height * down);
}

void rp_init_flows(void) {
    rp_define_primitives((const rp_primitive[]){
        {"%flow-cost", 3, flow_cost}, {"%flow-waypoint", 4, flow_waypoint}, {0}});
}
