#include "sim/compound.h"

#include <stdlib.h>
#include <string.h>

static void expand(const rp_piece *piece, const rp_vector *points, rp_convex *convex) {
    if (piece->kind == RP_BOX) {
        rp_convex_of_box((rp_box){points[0], rp_plus(points[0], points[1])}, convex);
        return;
    }
    convex->radius = piece->radius;
    convex->count = (int)piece->point_count;
    memcpy(convex->corners, points, piece->point_count * sizeof *points);
}

void rp_convex_of_piece(const rp_compound *compound, const rp_piece *piece,
                        rp_vector origin, rp_convex *convex) {
    expand(piece, rp_piece_points(compound, piece), convex);
    convex->origin = origin;
}

const rp_piece *rp_first_piece_of(const rp_compound *compound, rp_tile tile) {
    uint32_t low = 0, high = compound->count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (compound->pieces[middle].tile < tile)
            low = middle + 1;
        else
            high = middle;
    }
    const rp_piece *first = &compound->pieces[low];
    return low < compound->count && first->tile == tile ? first : NULL;
}

/* Checking pieces. */

/* The edge that leaves the corner INDEX, which may be one too low or too high. */
static rp_vector edge_of(const rp_convex *polygon, int index) {
    const int count = polygon->count;
    return rp_minus(polygon->corners[(index + 1) % count],
                    polygon->corners[(index + count) % count]);
}

static bool goes_straight_on(const rp_convex *polygon, int index) {
    const rp_vector in = edge_of(polygon, index - 1), out = edge_of(polygon, index);
    return rp_magnitude(out) <= RP_SKIN ||
           (rp_dot(in, out) > 0 &&
            fabs(rp_cross(in, out)) <= RP_SKIN * rp_magnitude(rp_plus(in, out)));
}

static void drop_needless_corners(rp_convex *polygon) {
    for (int i = polygon->count - 1; i >= 0; i--)
        if (goes_straight_on(polygon, i)) {
            memmove(&polygon->corners[i], &polygon->corners[i + 1],
                    (--polygon->count - i) * sizeof(rp_vector));
            i = polygon->count;
        }
}

/* It is convex if, for every edge, all the other corners are on the same side. */
static rp_piece_error tidy_polygon(rp_convex *polygon) {
    drop_needless_corners(polygon);
    rp_vector *const corners = polygon->corners;
    const int count = polygon->count;
    double least = INFINITY, most = -INFINITY, thinnest = count < 3 ? 0 : INFINITY;
    for (int i = 0; i < count; i++) {
        const rp_vector along = rp_unit(edge_of(polygon, i));
        double width = 0;
        for (int j = 2; j < count; j++) {
            const double aside =
                rp_cross(along, rp_minus(corners[(i + j) % count], corners[i]));
            least = rp_min(least, aside);
            most = rp_max(most, aside);
            width = rp_max(width, fabs(aside));
        }
        thinnest = rp_min(thinnest, width);
    }
    if (thinnest < RP_MIN_SIDE)
        return RP_PIECE_TOO_THIN;
    if (least <= 0 && most >= 0)
        return RP_PIECE_NOT_CONVEX;
    for (int i = 1, j = count - 1; most < 0 && i < j; i++, j--) {
        const rp_vector corner = corners[i];
        corners[i] = corners[j];
        corners[j] = corner;
    }
    return RP_GOOD_PIECE;
}

static bool is_near(double number) { return fabs(number) <= RP_MAX_PIECE_COORDINATE; }

static rp_piece_error tidy(rp_piece_kind kind, rp_convex *given) {
    bool near = is_near(given->radius);
    for (int i = 0; i < given->count; i++)
        near &= is_near(given->corners[i].x) && is_near(given->corners[i].y);
    if (!near)
        return RP_PIECE_TOO_FAR;
    if (kind == RP_POLYGON)
        return tidy_polygon(given);
    const double least = kind == RP_BOX ? rp_min(given->corners[1].x, given->corners[1].y)
                         : kind == RP_CAPSULE
                             ? rp_min(given->radius, rp_magnitude(edge_of(given, 0)))
                             : given->radius;
    return kind != RP_EMPTY && least < RP_MIN_SIDE ? RP_PIECE_TOO_THIN : RP_GOOD_PIECE;
}

/* Building. */

rp_piece_error rp_add_piece(rp_compound_builder *builder, rp_tile tile, rp_piece_kind kind,
                            rp_convex given) {
    const rp_piece_error error = tidy(kind, &given);
    if (error || builder->piece_count == RP_MAX_PIECES)
        return error ? error : RP_TOO_MANY_PIECES;
    rp_piece piece = {tile, kind, builder->point_count, given.count,
                      .radius = given.radius};
    if (kind != RP_EMPTY) {
        rp_convex convex = {0};
        expand(&piece, given.corners, &convex);
        piece.bounds = rp_convex_bounds(&convex);
    }
    builder->pieces = rp_reserve(builder->pieces, &builder->piece_capacity,
                                 builder->piece_count + 1, sizeof piece);
    builder->pieces[builder->piece_count++] = piece;
    /* With one to spare, so that even an empty piece has an address in there. */
    builder->points = rp_reserve(builder->points, &builder->point_capacity,
                                 builder->point_count + given.count + 1, sizeof(rp_vector));
    for (int i = 0; i < given.count; i++)
        builder->points[builder->point_count++] = given.corners[i];
    return RP_GOOD_PIECE;
}

/* Those of one tile stay in the order that they were added. */
static int compare_pieces(const void *first, const void *second) {
    const rp_piece *a = first, *b = second;
    if (a->tile != b->tile)
        return a->tile < b->tile ? -1 : 1;
    if (a->first_point != b->first_point)
        return a->first_point < b->first_point ? -1 : 1;
    return (int)a->kind - (int)b->kind;
}

rp_atom *rp_build_compound(rp_compound_builder *builder, rp_compound_kind kind,
                           rp_atoms *atoms) {
    if (!builder->piece_count)
        return NULL;
    qsort(builder->pieces, builder->piece_count, sizeof(rp_piece), compare_pieces);
    const size_t size = sizeof(rp_compound) + builder->piece_count * sizeof(rp_piece) +
                        builder->point_count * sizeof(rp_vector);
    rp_compound *compound = rp_allocate(1, size);
    *compound = (rp_compound){kind, builder->piece_count, builder->pieces[0].bounds};
    rp_vector *points = (rp_vector *)&compound->pieces[compound->count];
    for (uint32_t i = 0, used = 0; i < compound->count; i++) {
        rp_piece *piece = &compound->pieces[i];
        *piece = builder->pieces[i];
        memcpy(&points[used], &builder->points[piece->first_point],
               piece->point_count * sizeof *points);
        piece->first_point = used;
        used += piece->point_count;
        compound->bounds = rp_box_union(compound->bounds, piece->bounds);
    }
    rp_atom *atom = rp_intern(atoms, compound, size);
    free(compound);
    return atom;
}

void rp_compound_builder_clear(rp_compound_builder *builder) {
    free(builder->pieces);
    free(builder->points);
    *builder = (rp_compound_builder){0};
}
