/* Compound shapes as plain Scheme data, and back.
 *
 * As data, a shape is #f, a piece, (union piece ...) or (tiles (tile piece ...) ...). A
 * piece is (box x y width height), (circle x y radius), (capsule x y x y radius) or
 * (polygon (x y) ...). */
#ifndef RP_GUILE_SHAPE_DATA_H
#define RP_GUILE_SHAPE_DATA_H

#include "sim/compound.h"

#include <libguile.h>

/* DATA may be anything. Returns #f and sets *SHAPE, or else a string that says what is
 * wrong with it. */
SCM rp_read_shape(SCM data, rp_atom **shape);

SCM rp_from_shape(const rp_atom *shape);

#endif
