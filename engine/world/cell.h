/* Cells: the value of one field of one entity, and the types that a field can have. */
#ifndef RP_CELL_H
#define RP_CELL_H

#include "world/atom.h"

#include <stdbool.h>
#include <string.h>

/* Zero is no entity. Others fit in 61 bits, so that they are fixnums to Guile. */
typedef uint64_t rp_entity;

/* A new type needs these. Scheme files are named from scheme/reprise/internal/.
 *
 *   Always       Its member of rp_cell and its size, below, and for a size other than 1, 4
 *                or 8 a branch in rp_copy_cell; its name and conversions in guile/cells.c,
 *                whose error for an unknown type lists them; its case in world/facts.c;
 *                `types' in panels/components.scm; and the table in doc/language.texi.
 *   A number     `number-type?' in world/components.scm; guile/picking.c and queries.c;
 *                sim/nearest.c and tweens.c; and stock/common.scm, which is under rules/.
 *   A float      Also chunk.c, for NaN; guile/shapes.c; and level/format.scm, for its text.
 *   An integer   Also guile/schemas.c, to migrate; draw/projections.scm; tiled/classes.scm.
 *   Not an atom  `plain?', `storage-type' and `coerced!' in compiler/fields.scm; its C type
 *                in compiler/c.scm; and RP_FIELDS in guile/routine.h. */
typedef enum {
    RP_F64,
    RP_F32,
    RP_I32,
    RP_BOOL,
    RP_ENTITY,
    RP_SYMBOL,
    RP_VALUE,
    RP_GRID,
    RP_SHAPE,
    RP_TYPE_COUNT
} rp_type;

typedef union {
    rp_entity entity; /* first and widest, so that {0} is the zero of every type */
    double f64;
    float f32;
    int32_t i32;
    uint8_t flag;
    rp_atom *atom; /* for RP_SYMBOL, RP_VALUE, RP_GRID and RP_SHAPE */
} rp_cell;

static inline bool rp_type_is_atom(rp_type type) {
    return type == RP_SYMBOL || type == RP_VALUE || type == RP_GRID || type == RP_SHAPE;
}

/* The bytes that a cell of TYPE takes in a column. */
static inline size_t rp_type_size(rp_type type) {
    switch (type) {
    case RP_BOOL:
        return sizeof(uint8_t);
    case RP_F32:
    case RP_I32:
        return sizeof(int32_t);
    default:
        return sizeof(rp_cell);
    }
}

/* Sizes that the compiler can see make these copies single moves. */
static inline void rp_copy_cell(void *to, const void *from, rp_type type) {
    if (rp_type_size(type) == sizeof(rp_cell))
        memcpy(to, from, sizeof(rp_cell));
    else if (rp_type_size(type) == sizeof(int32_t))
        memcpy(to, from, sizeof(int32_t));
    else
        memcpy(to, from, sizeof(uint8_t));
}

#endif
