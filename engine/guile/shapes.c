/* Primitives that draw shapes of one colour. An outline is a width, or #f to fill. */
#include "media/shapes.h"

#include "guile/datum.h"
#include "guile/geometry.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/queries.h"
#include "guile/schemas.h"
#include "guile/window.h"
#include "guile/world.h"
#include "world/iterator.h"

static double to_outline(SCM width) {
    return scm_is_true(width) ? rp_to_real(width) : RP_FILLED;
}

static SCM draw_rectangle(SCM x, SCM y, SCM width, SCM height, SCM radius, SCM outline,
                          SCM color, SCM alpha) {
    rp_draw_rectangle(
        rp_the_batch(),
        (rp_rectangle){rp_to_real(x), rp_to_real(y), rp_to_real(width), rp_to_real(height)},
        rp_to_real(radius), to_outline(outline), rp_to_color(color, alpha));
    return SCM_UNSPECIFIED;
}

static SCM draw_arc(SCM x, SCM y, SCM radius, SCM from, SCM to, SCM outline, SCM color,
                    SCM alpha) {
    rp_draw_arc(rp_the_batch(), rp_to_point(x, y), rp_to_real(radius), rp_to_real(from),
                rp_to_real(to), to_outline(outline), rp_to_color(color, alpha));
    return SCM_UNSPECIFIED;
}

static const rp_point *to_points(SCM list, size_t *count) {
    const long length = scm_ilength(list);
    if (length < 0)
        rp_raise("expected a list of points, such as ((0 0) (8 4)), but got ~s",
                 scm_list_1(list));
    *count = length;
    rp_point *points = scm_gc_malloc_pointerless(*count * sizeof *points, "points");
    for (size_t i = 0; i < *count; i++, list = SCM_CDR(list))
        points[i] = rp_to_pair(SCM_CAR(list));
    return points;
}

static SCM draw_lines(SCM list, SCM closed, SCM width, SCM color, SCM alpha) {
    size_t count;
    const rp_point *points = to_points(list, &count);
    rp_draw_lines(rp_the_batch(), points, count, scm_is_true(closed), rp_to_real(width),
                  rp_to_color(color, alpha));
    return SCM_UNSPECIFIED;
}

static SCM draw_polygon(SCM list, SCM color, SCM alpha) {
    size_t count;
    const rp_point *points = to_points(list, &count);
    if (count > RP_MAX_CORNERS)
        rp_raise("a polygon can have at most ~a corners",
                 scm_list_1(scm_from_int(RP_MAX_CORNERS)));
    rp_draw_polygon(rp_the_batch(), points, count, rp_to_color(color, alpha));
    return SCM_UNSPECIFIED;
}

static SCM draw_cuboid(SCM centre, SCM size, SCM angles, SCM color, SCM alpha) {
    rp_draw_cuboid(rp_the_batch(), rp_to_triple(centre), rp_to_triple(size),
                   rp_to_triple(angles), rp_to_color(color, alpha));
    return SCM_UNSPECIFIED;
}

static rp_access to_coordinate(SCM schema, const char *name) {
    const rp_field_id field = rp_to_field(schema, scm_from_utf8_symbol(name));
    if (rp_field_type(field) != RP_F64 && rp_field_type(field) != RP_F32)
        rp_raise("dots need the x and y of `~a' to be f64 or f32",
                 scm_list_1(rp_from_atom(field.schema->name)));
    return (rp_access){.field = field};
}

static double coordinate(const void *column, rp_access access, uint32_t row) {
    return rp_field_type(access.field) == RP_F64 ? ((const double *)column)[row]
                                                 : ((const float *)column)[row];
}

/* Draws a square on each entity that has all of SCHEMAS, at the first one's x and y. */
static SCM draw_dots(SCM schemas, SCM size, SCM color, SCM alpha) {
    rp_batch *batch = rp_the_batch();
    const rp_access fields[] = {to_coordinate(scm_car(schemas), "x"),
                                to_coordinate(scm_car(schemas), "y")};
    const double side = rp_to_real(size);
    const rp_color paint = rp_to_color(color, alpha);
    rp_query query;
    rp_to_query(schemas, SCM_EOL, &query);

    rp_iterator *iterator = rp_iterator_open(rp_world_to_read(), &query, fields, 2);
    for (uint32_t rows; (rows = rp_iterator_next(iterator));) {
        const void *columns[3];
        rp_iterator_view(iterator, columns);
        for (uint32_t row = 0; row < rows; row++)
            rp_draw_rectangle(
                batch,
                (rp_rectangle){coordinate(columns[1], fields[0], row) - side / 2,
                               coordinate(columns[2], fields[1], row) - side / 2, side,
                               side},
                0, RP_FILLED, paint);
    }
    rp_iterator_close(iterator);
    return SCM_UNSPECIFIED;
}

void rp_init_shapes(void) {
    rp_define_primitives((const rp_primitive[]){{"%draw-rectangle", 8, draw_rectangle},
                                                {"%draw-arc", 8, draw_arc},
                                                {"%draw-lines", 5, draw_lines},
                                                {"%draw-polygon", 3, draw_polygon},
                                                {"%draw-cuboid", 5, draw_cuboid},
                                                {"%draw-dots", 4, draw_dots},
                                                {0}});
}
