/* Colliders: entities as physics sees them, read from the stock (built-in) components.
 *
 * An entity is one if it has a position and a hitbox or a `collider', or if it is a tile
 * map that is solid or a trigger. Where there are tiles or a shape, only the groups and the
 * mask of a hitbox count. */
#ifndef RP_COLLIDER_H
#define RP_COLLIDER_H

#include "sim/shape.h"
#include "sim/spatial-hash.h"
#include "world/world.h"

typedef enum {
    RP_POSITION,
    RP_HITBOX,
    RP_TILEMAP,
    RP_VELOCITY,
    RP_BODY,
    RP_SOLID,
    RP_TRIGGER,
    RP_COLLIDER,
    RP_FOOTING,
    RP_BOUNCE,
    RP_STOCK_COMPONENTS
} rp_stock_component;

typedef enum {
    RP_POSITION_X,
    RP_POSITION_Y,
    RP_HITBOX_X,
    RP_HITBOX_Y,
    RP_HITBOX_WIDTH,
    RP_HITBOX_HEIGHT,
    RP_HITBOX_GROUPS,
    RP_HITBOX_MASK,
    RP_TILEMAP_GRID,
    RP_TILEMAP_WIDTH,
    RP_TILEMAP_HEIGHT,
    RP_TILEMAP_ISOMETRIC,
    RP_COLLIDER_SHAPE,
    RP_COLLIDER_FIELDS, /* a collider follows from those above */
    RP_VELOCITY_X = RP_COLLIDER_FIELDS,
    RP_VELOCITY_Y,
    RP_BODY_GROUND,
    RP_BODY_CEILING,
    RP_BODY_WALL,
    RP_BODY_SIDE,
    RP_BODY_DROPPING,
    RP_SOLID_ONE_WAY,
    RP_COMMON_FIELDS, /* few tables have those below */
    RP_FOOTING_STEEPEST = RP_COMMON_FIELDS,
    RP_FOOTING_STEP,
    RP_BOUNCE_RESTITUTION,
    RP_BOUNCE_THRESHOLD,
    RP_STOCK_FIELDS
} rp_stock_field;

typedef struct {
    const char *name;
    rp_stock_component component;
    rp_type type;
    double most; /* of a setting, which is at least zero */
} rp_field_spec;

extern const rp_field_spec rp_field_specs[RP_STOCK_FIELDS];

/* The current schemas, and where each field is in its own. They must agree with the specs.
 * The tile map's may be NULL, and so may those from RP_COLLIDER on. */
typedef struct {
    const rp_schema *schemas[RP_STOCK_COMPONENTS];
    uint32_t fields[RP_STOCK_FIELDS];
} rp_stock_schemas;

static inline rp_field_id rp_stock_id(const rp_stock_schemas *stock, rp_stock_field field) {
    return (rp_field_id){stock->schemas[rp_field_specs[field].component],
                         stock->fields[field]};
}

/* Why the simulation cannot go on. Zero is no error. */
typedef struct {
    enum {
        RP_NO_ERROR,
        RP_OUT_OF_RANGE, /* the field is NaN, or beyond RP_MAX_COORDINATE */
        RP_TOO_SMALL,
        RP_BAD_SETTING,
        RP_WRONG_SHAPE, /* one of tiles for what is no tile map, or the other way round */
        RP_ISOMETRIC,
        RP_MOVING_MAP,
        RP_TOO_MANY_OVERLAPS /* see RP_MAX_OVERLAPS */
    } kind;
    rp_stock_field field;
    rp_entity entity;
} rp_physics_error;

/* The stock components of a table, until the world next changes. */
typedef struct {
    const rp_stock_schemas *stock;
    const rp_table *table;
    uint32_t starts[RP_STOCK_COMPONENTS]; /* their first columns; zero if they lack */
} rp_stock_columns;

/* Returns whether TABLE, which may be NULL, holds colliders, and sets *COLUMNS if so. */
bool rp_find_stock_columns(const rp_stock_schemas *stock, const rp_table *table,
                           rp_stock_columns *columns);

/* NULL if the table lacks FIELD. */
static inline const rp_column *rp_stock_column(const rp_stock_columns *columns,
                                               rp_stock_field field) {
    const uint32_t start = columns->starts[rp_field_specs[field].component];
    return start ? &columns->table->columns[start + columns->stock->fields[field]] : NULL;
}

/* A quicker way to the box that rp_read_collider() gives for a row with no tiles and no
 * `collider'. */
enum { RP_BOX_NUMBERS = RP_HITBOX_HEIGHT + 1 };
void rp_find_box_columns(const rp_stock_columns *columns, const rp_column **numbers);

/* Returns false for an error. */
static inline bool rp_read_box(const rp_column *const *numbers, uint32_t row, rp_box *box) {
    double n[RP_BOX_NUMBERS];
    bool valid = true;
    for (int i = 0; i < RP_BOX_NUMBERS; i++) {
        n[i] = rp_chunk_get(rp_column_chunk(numbers[i], row / RP_CHUNK_ROWS), RP_F64,
                            row % RP_CHUNK_ROWS)
                   .f64;
        valid &= fabs(n[i]) <= RP_MAX_COORDINATE;
    }
    box->low =
        (rp_vector){{n[RP_POSITION_X] + n[RP_HITBOX_X], n[RP_POSITION_Y] + n[RP_HITBOX_Y]}};
    box->high = rp_plus(box->low, (rp_vector){{n[RP_HITBOX_WIDTH], n[RP_HITBOX_HEIGHT]}});
    return valid && n[RP_HITBOX_WIDTH] >= RP_MIN_SIDE && n[RP_HITBOX_HEIGHT] >= RP_MIN_SIDE;
}

/* One entity's stock components. The cells of those that it lacks are zero. */
typedef struct {
    rp_entity entity;
    bool has[RP_STOCK_COMPONENTS];
    rp_cell cells[RP_STOCK_FIELDS];
} rp_stock_values;

/* Reads the first FIELD_COUNT fields. */
void rp_read_row(const rp_stock_columns *columns, uint32_t row, int field_count,
                 rp_stock_values *values);

/* Reads the collider's fields, and returns whether ENTITY is one. */
bool rp_read_entity(const rp_world *world, const rp_stock_schemas *stock, rp_entity entity,
                    rp_stock_values *values);

/* Reads the field X and the one after it, and sets *ERROR if either is out of range. */
rp_vector rp_read_vector(const rp_stock_values *values, rp_stock_field x,
                         rp_physics_error *error);

/* Whether ENTITY has what makes a collider of one that is no tile map. */
bool rp_has_own_shape(const rp_world *world, const rp_stock_schemas *stock,
                      rp_entity entity);

typedef struct {
    rp_entity entity;
    rp_shape shape; /* its origin is the position */
    uint32_t groups, mask;
} rp_collider;

/* Returns false for what has no tiles or no shape, and where it sets *ERROR, which was
 * zero. */
bool rp_read_collider(const rp_stock_values *values, rp_collider *collider,
                      rp_physics_error *error);

static inline rp_category rp_category_of(const rp_collider *collider, uint32_t role) {
    return (rp_category){collider->groups, collider->mask, role};
}

/* Whether COLLIDER and those of CATEGORY each have a group in the other's mask. */
static inline bool rp_masks_agree(const rp_collider *collider, rp_category category) {
    return (collider->groups & category.mask) && (category.groups & collider->mask);
}

#endif
