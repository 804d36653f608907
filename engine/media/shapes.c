#include "media/shapes.h"

#include <cglm/cglm.h>

enum { MAX_SIDES = 256 /* around a circle */ };

static void fill(rp_batch *batch, rp_point a, rp_point b, rp_point c, rp_point d,
                 rp_color color) {
    rp_draw_quad(batch,
                 (rp_point3[]){{a.x, a.y, 0}, {b.x, b.y, 0}, {c.x, c.y, 0}, {d.x, d.y, 0}},
                 color);
}

static void fill_box(rp_batch *batch, double left, double top, double right, double bottom,
                     rp_color color) {
    if (left < right && top < bottom)
        fill(batch, (rp_point){left, top}, (rp_point){right, top},
             (rp_point){right, bottom}, (rp_point){left, bottom}, color);
}

static rp_point toward(rp_point from, rp_point direction, double distance) {
    return (rp_point){from.x + direction.x * distance, from.y + direction.y * distance};
}

static rp_point heading(double angle) { return (rp_point){cos(angle), sin(angle)}; }

static rp_point turned_by(rp_point way, rp_point turn) {
    return (rp_point){way.x * turn.x - way.y * turn.y, way.x * turn.y + way.y * turn.x};
}

void rp_draw_arc(rp_batch *batch, rp_point centre, double radius, double from, double to,
                 double outline, rp_color color) {
    /* This many sides keep the rim within a quarter of a dot. */
    const double dots =
        radius * sqrt(fabs(rp_determinant(rp_batch_state(batch)->transform)));
    const double sweep = fmin(fmax(to - from, -2 * M_PI), 2 * M_PI);
    const int sides =
        (int)ceil(fmin(fmax(5 * sqrt(dots), 12), MAX_SIDES) * fabs(sweep) / (2 * M_PI));
    const double inner = fmax(radius - outline, 0);
    if (!(radius > 0 && outline > 0 && sides > 0))
        return;
    const rp_point step = heading(sweep / sides);
    rp_point way = heading(from);
    for (int side = 0; side < sides; side++) {
        const rp_point last = way, next = way = turned_by(way, step);
        if (inner > 0) {
            fill(batch, toward(centre, last, radius), toward(centre, next, radius),
                 toward(centre, next, inner), toward(centre, last, inner), color);
            continue;
        }
        if (++side < sides) /* a quad has room for two slices */
            way = turned_by(way, step);
        fill(batch, centre, toward(centre, last, radius), toward(centre, next, radius),
             toward(centre, way, radius), color);
    }
}

void rp_draw_rectangle(rp_batch *batch, rp_rectangle box, double radius, double outline,
                       rp_color color) {
    box = rp_bounds_of(rp_box_transform(box));
    const double left = box.x, right = box.x + box.width;
    const double top = box.y, bottom = box.y + box.height;
    if (!(outline > 0))
        return;
    if (radius <= 0 && outline == RP_FILLED) {
        fill_box(batch, left, top, right, bottom, color);
        return;
    }
    /* Four corners, four sides and the middle, none over another. */
    const double half = fmin(box.width, box.height) / 2;
    const double rim = fmin(outline, half);
    const double r = fmin(fmax(radius, 0), half);
    const double band = fmin(r, rim);
    const double end = fmax(r, rim);
    const rp_point centres[] = {{right - r, bottom - r},
                                {left + r, bottom - r},
                                {left + r, top + r},
                                {right - r, top + r}};
    for (int i = 0; r > 0 && i < 4; i++)
        rp_draw_arc(batch, centres[i], r, i * M_PI_2, (i + 1) * M_PI_2, band, color);
    fill_box(batch, left + r, top, right - r, top + band, color);
    fill_box(batch, left + r, bottom - band, right - r, bottom, color);
    fill_box(batch, left, top + r, right, top + rim, color);
    fill_box(batch, left, bottom - rim, right, bottom - r, color);
    fill_box(batch, left, top + end, left + rim, bottom - end, color);
    fill_box(batch, right - rim, top + end, right, bottom - end, color);
}

/* The unit vector to the side of the way FROM one point TO another, or zero. */
static rp_point normal(rp_point from, rp_point to) {
    const double length = hypot(to.x - from.x, to.y - from.y);
    return length > 0 ? (rp_point){(from.y - to.y) / length, (to.x - from.x) / length}
                      : (rp_point){0, 0};
}

/* Where the edge of a line with the normal OWN meets that of its NEIGHBOUR. The line is
 * cut square where it has none, or turns so sharply that the corner would be a spike. */
static rp_point mitre(rp_point own, rp_point neighbour) {
    const double closeness = 1 + own.x * neighbour.x + own.y * neighbour.y;
    return closeness < 0.25 ? own
                            : (rp_point){(own.x + neighbour.x) / closeness,
                                         (own.y + neighbour.y) / closeness};
}

void rp_draw_lines(rp_batch *batch, const rp_point *points, size_t count, bool closed,
                   double width, rp_color color) {
    for (size_t i = 0; i + !closed < count; i++) {
        const rp_point from = points[i];
        const rp_point to = points[(i + 1) % count];
        const rp_point before = closed || i > 0 ? points[(i + count - 1) % count] : from;
        const rp_point after = closed || i + 2 < count ? points[(i + 2) % count] : to;
        const rp_point start = mitre(normal(from, to), normal(before, from));
        const rp_point end = mitre(normal(from, to), normal(to, after));
        if (from.x != to.x || from.y != to.y)
            fill(batch, toward(from, start, width / 2), toward(to, end, width / 2),
                 toward(to, end, -width / 2), toward(from, start, -width / 2), color);
    }
}

/* Positive if the way from A through B to C turns clockwise. */
static double turn(rp_point a, rp_point b, rp_point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* Whether the corner at INDEX of a clockwise polygon can be cut off. */
static bool is_ear(const rp_point *points, size_t count, size_t index) {
    const rp_point a = points[(index + count - 1) % count];
    const rp_point b = points[index];
    const rp_point c = points[(index + 1) % count];
    if (turn(a, b, c) < 0)
        return false;
    for (size_t i = 2; i + 1 < count; i++) {
        const rp_point p = points[(index + i) % count];
        if (turn(a, b, p) > 0 && turn(b, c, p) > 0 && turn(c, a, p) >= 0)
            return false;
    }
    return true;
}

void rp_draw_polygon(rp_batch *batch, const rp_point *points, size_t count,
                     rp_color color) {
    double area = 0;
    for (size_t i = 2; i < count; i++)
        area += turn(points[0], points[i - 1], points[i]);
    rp_point left[RP_MAX_CORNERS];
    for (size_t i = 0; i < count; i++)
        left[i] = points[area < 0 ? count - 1 - i : i];

    /* One that crosses itself may have no ear, and then any corner goes. */
    for (size_t ear = 0; count >= 3; count--) {
        for (size_t tries = 0; tries < count && !is_ear(left, count, ear % count); tries++)
            ear++;
        ear %= count;
        const rp_point next = left[(ear + 1) % count];
        fill(batch, left[(ear + count - 1) % count], left[ear], next, next, color);
        memmove(left + ear, left + ear + 1, (count - ear - 1) * sizeof *left);
    }
}

static rp_color lit(rp_color color, vec3 facing) {
    vec3 toward_light = {-0.33F, -0.80F, -0.50F};
    const float light = 0.64F + 0.36F * glm_vec3_dot(facing, toward_light) / 0.8F;
    const float share = glm_clamp(light, 0.3F, 1);
    return (rp_color){(uint8_t)((float)color.red * share),
                      (uint8_t)((float)color.green * share),
                      (uint8_t)((float)color.blue * share), color.alpha};
}

/* Whether a face that is AT a point, FACING some way, has its front to the camera. */
static bool faces_camera(const rp_draw_state *state, rp_point3 at, vec3 facing) {
    const rp_camera camera = state->gl.camera;
    if (!state->gl.is_3d)
        return facing[2] < 0;
    const rp_transform linear = {state->transform.across, state->transform.down, {0, 0}};
    const rp_point way = rp_apply(linear, (rp_point){facing[0], facing[1]});
    const rp_point coord = rp_apply(state->transform, (rp_point){at.x, at.y});
    const rp_point3 seen = camera.kind == RP_PERSPECTIVE
                               ? (rp_point3){coord.x, coord.y, at.z + state->z}
                               : camera.target;
    return way.x * (camera.eye.x - seen.x) + way.y * (camera.eye.y - seen.y) +
               facing[2] * (camera.eye.z - seen.z) >
           0;
}

void rp_draw_cuboid(rp_batch *batch, rp_point3 centre, rp_point3 size, rp_point3 angles,
                    rp_color color) {
    static const float around[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    vec3 half = {(float)fabs(size.x) / 2, (float)fabs(size.y) / 2, (float)fabs(size.z) / 2};
    mat4 turned;
    glm_euler_zyx((vec3){(float)angles.x, (float)angles.y, (float)angles.z}, turned);
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2;
        const float side = face % 2 ? 1 : -1;
        rp_point3 corners[4];
        for (int i = 0; i < 4; i++) {
            vec3 corner;
            corner[axis] = side;
            corner[(axis + 1) % 3] = around[i][0];
            corner[(axis + 2) % 3] = around[i][1];
            glm_vec3_mul(corner, half, corner);
            glm_mat4_mulv3(turned, corner, 0, corner);
            corners[i] = (rp_point3){centre.x + corner[0], centre.y + corner[1],
                                     centre.z + corner[2]};
        }
        vec3 facing;
        glm_vec3_scale(turned[axis], side, facing);
        if (faces_camera(rp_batch_state(batch), corners[0], facing))
            rp_draw_quad(batch, corners, lit(color, facing));
    }
}
