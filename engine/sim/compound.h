/* Compound shapes: what a field of the type `shape' holds.
 *
 * One is an atom with a list of convex pieces. In the shape of a tile map, each piece
 * belongs to a tile. NULL is no shape. */
#ifndef RP_COMPOUND_H
#define RP_COMPOUND_H

#include "sim/convex.h"
#include "world/grid.h"

#define RP_MIN_SIDE 0.001 /* of a hitbox, a tile or a piece; and the least radius */
#define RP_MAX_PIECE_COORDINATE 1e9

enum { RP_MAX_PIECES = 65536 };

typedef enum { RP_ONE_PIECE, RP_UNION, RP_TILE_PIECES } rp_compound_kind;

/* The points of a box are its corner and its size. An empty piece has none, and says that
 * its tile is not in the way. */
typedef enum { RP_EMPTY, RP_BOX, RP_CIRCLE, RP_CAPSULE, RP_POLYGON } rp_piece_kind;

/* These two have no padding, since atoms are hashed by their bytes. */
typedef struct {
    rp_tile tile;
    rp_piece_kind kind;
    uint32_t first_point, point_count;
    double radius;
    rp_box bounds;
} rp_piece;

typedef struct {
    rp_compound_kind kind;
    uint32_t count;
    rp_box bounds;
    rp_piece pieces[]; /* in the order of their tiles; and after them, the points */
} rp_compound;

static inline const rp_compound *rp_compound_in(const rp_atom *atom) {
    return atom ? (const rp_compound *)atom->bytes : NULL;
}

static inline const rp_vector *rp_piece_points(const rp_compound *compound,
                                               const rp_piece *piece) {
    return (const rp_vector *)&compound->pieces[compound->count] + piece->first_point;
}

/* PIECE is not empty. */
void rp_convex_of_piece(const rp_compound *compound, const rp_piece *piece,
                        rp_vector origin, rp_convex *convex);

/* The first piece of TILE, which the others follow; or NULL. */
const rp_piece *rp_first_piece_of(const rp_compound *compound, rp_tile tile);

/* Making one. A builder starts out as zeros. */

typedef struct {
    rp_piece *pieces;
    rp_vector *points;
    size_t piece_count, piece_capacity, point_count, point_capacity;
} rp_compound_builder;

typedef enum {
    RP_GOOD_PIECE,
    RP_PIECE_TOO_FAR, /* a number is NaN, or beyond RP_MAX_PIECE_COORDINATE */
    RP_PIECE_TOO_THIN,
    RP_PIECE_NOT_CONVEX,
    RP_TOO_MANY_PIECES
} rp_piece_error;

/* Adds a piece whose points and radius are those of GIVEN, unless it is bad. A polygon may
 * go either way round, and loses the points at which it does not turn. */
rp_piece_error rp_add_piece(rp_compound_builder *builder, rp_tile tile, rp_piece_kind kind,
                            rp_convex given);

/* NULL if there are no pieces. */
rp_atom *rp_build_compound(rp_compound_builder *builder, rp_compound_kind kind,
                           rp_atoms *atoms);

void rp_compound_builder_clear(rp_compound_builder *builder);

#endif
