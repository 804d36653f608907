#include "guile/physics.h"

#include "guile/cells.h"
#include "guile/datum.h"
#include "guile/entities.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/queries.h"
#include "guile/schemas.h"
#include "guile/shape-data.h"
#include "guile/world.h"
#include "sim/motion.h"
#include "sim/neighbours.h"

static rp_spatial_cache *cache;
static rp_neighbours *neighbours;

/* SCHEMAS is a vector, in the order of rp_stock_component. */
static SCM make_stock(SCM schemas) {
    rp_stock_schemas *stock = scm_gc_malloc_pointerless(sizeof *stock, "stock");
    *stock = (rp_stock_schemas){0};
    for (int i = 0; i < RP_STOCK_COMPONENTS; i++)
        if (scm_is_true(scm_c_vector_ref(schemas, i)))
            stock->schemas[i] = rp_to_schema(scm_c_vector_ref(schemas, i));
    for (int i = 0; i < RP_STOCK_FIELDS; i++) {
        const rp_field_spec spec = rp_field_specs[i];
        if (!stock->schemas[spec.component])
            continue;
        SCM name = scm_from_utf8_symbol(spec.name);
        const rp_field_id field =
            rp_to_field(scm_c_vector_ref(schemas, spec.component), name);
        if (rp_field_type(field) != spec.type)
            rp_raise("physics needs the `~a' of `~a' to be of type ~a, not ~a",
                     scm_list_4(name, rp_from_atom(field.schema->name),
                                rp_from_type(spec.type),
                                rp_from_type(rp_field_type(field))));
        stock->fields[i] = field.index;
    }
    return scm_from_pointer(stock, NULL);
}

static void check(rp_physics_error error, const rp_stock_schemas *stock) {
    if (!error.kind)
        return;
    SCM entity = scm_from_uint64(error.entity), label = rp_entity_label(entity);
    if (error.kind == RP_ISOMETRIC)
        rp_raise("entity ~a is an isometric or staggered tile map, which cannot be solid "
                 "or a trigger",
                 scm_list_1(label));
    if (error.kind == RP_MOVING_MAP)
        rp_raise("entity ~a is a tile map that is solid or a trigger, which cannot have a "
                 "velocity; make a platform of a hitbox",
                 scm_list_1(label));
    if (error.kind == RP_TOO_MANY_OVERLAPS)
        rp_raise("more than ~a pairs of a trigger and a thing overlap, at entity ~a; keep "
                 "them apart with the `groups' and `mask' of their hitboxes",
                 scm_list_2(scm_from_int(RP_MAX_OVERLAPS), label));
    if (error.kind == RP_WRONG_SHAPE)
        rp_raise(
            "entity ~a has the wrong kind of shape: that of a tile map is (tiles ...), and nothing else can have that",
            scm_list_1(label));
    const rp_field_id field = rp_stock_id(stock, error.field);
    const char *format =
        "the `~a' of the `~a' of entity ~a is ~a; physics reaches to ~a from zero";
    double limit = RP_MAX_COORDINATE;
    if (error.kind == RP_TOO_SMALL) {
        format = "the `~a' of the `~a' of entity ~a is ~a; physics needs at least ~a";
        limit = RP_MIN_SIDE;
    } else if (error.kind == RP_BAD_SETTING) {
        format = "the `~a' of the `~a' of entity ~a is ~a; it can be from 0 to ~a";
        limit = rp_field_specs[error.field].most;
    }
    rp_raise(format,
             scm_list_5(scm_from_utf8_symbol(rp_field_specs[error.field].name),
                        rp_from_atom(field.schema->name), label,
                        rp_from_cell(rp_read_field(entity, field, RP_INCLUDING_REMOVED),
                                     rp_field_type(field)),
                        scm_from_double(limit)));
}

/* The parts of a normal that lies along an axis are exact. */
static SCM from_normal(rp_vector normal, int axis) {
    return normal.x == 0 || normal.y == 0
               ? scm_from_int((normal.on[axis] > 0) - (normal.on[axis] < 0))
               : scm_from_double(normal.on[axis]);
}

static SCM from_event(const rp_physics_event *event) {
    static const char *const kinds[] = {[RP_COLLIDED] = "collided",
                                        [RP_CRUSHED] = "crushed",
                                        [RP_ENTERED] = "entered",
                                        [RP_EXITED] = "left"};
    return scm_list_n(scm_from_utf8_symbol(kinds[event->kind]), scm_from_uint64(event->who),
                      scm_from_uint64(event->what), from_normal(event->normal, RP_X),
                      from_normal(event->normal, RP_Y), scm_from_double(event->speed),
                      SCM_UNDEFINED);
}

/* Overlaps are kept as a bytevector, or #f if there are none. */
static rp_overlaps to_overlaps(SCM bytes) {
    if (scm_is_false(bytes))
        return (rp_overlaps){0};
    const size_t count = scm_c_bytevector_length(bytes) / sizeof(rp_trigger_pair);
    return (rp_overlaps){(rp_trigger_pair *)SCM_BYTEVECTOR_CONTENTS(bytes), count};
}

static SCM from_overlaps(rp_overlaps overlaps) {
    if (!overlaps.count)
        return SCM_BOOL_F;
    return rp_from_bytes(overlaps.pairs, overlaps.count * sizeof(rp_trigger_pair));
}

/* Returns (overlaps (kind who what normal-x normal-y speed) ...). No query may be open. */
static SCM move_bodies(SCM stock, SCM dt, SCM overlaps) {
    rp_physics_result result;
    check(rp_move_bodies(rp_world_to_write(), scm_to_pointer(stock), scm_to_double(dt),
                         to_overlaps(overlaps), &result),
          scm_to_pointer(stock));
    scm_remember_upto_here_1(overlaps);
    scm_dynwind_begin(0);
    scm_dynwind_free(result.events);
    scm_dynwind_free(result.overlaps.pairs);
    SCM list = SCM_EOL;
    while (result.event_count > 0)
        list = scm_cons(from_event(&result.events[--result.event_count]), list);
    list = scm_cons(from_overlaps(result.overlaps), list);
    scm_dynwind_end();
    return list;
}

static double to_number(SCM number, const char *what, double least) {
    const double value = scm_is_real(number) ? scm_to_double(number) : NAN;
    if (!(value >= least && value <= RP_MAX_COORDINATE))
        rp_raise("expected ~a, from ~a to ~a, but got ~s",
                 scm_list_4(scm_from_utf8_string(what), scm_from_double(least),
                            scm_from_double(RP_MAX_COORDINATE), number));
    return value;
}

static double to_length(SCM number) { return to_number(number, "a length", 0); }

static rp_vector to_point(SCM x, SCM y) {
    return (rp_vector){{to_number(x, "a coordinate", -RP_MAX_COORDINATE),
                        to_number(y, "a coordinate", -RP_MAX_COORDINATE)}};
}

static rp_spatial_query to_spatial_query(SCM stock, SCM with, SCM without,
                                         rp_query *filter) {
    rp_to_query(with, without, filter);
    return (rp_spatial_query){rp_world_to_read(), scm_to_pointer(stock), filter};
}

typedef struct {
    rp_stock_schemas stock;
    rp_query filter;
} search_filter;

static SCM make_search_filter(SCM stock, SCM with, SCM without) {
    search_filter *filter = scm_gc_malloc_pointerless(sizeof *filter, "search filter");
    filter->stock = *(const rp_stock_schemas *)scm_to_pointer(stock);
    rp_to_query(with, without, &filter->filter);
    return scm_from_pointer(filter, NULL);
}

rp_spatial_result rp_search_area(const rp_world *world, SCM filter, bool round,
                                 const double *area) {
    const search_filter *among = SCM_POINTER_VALUE(filter);
    const rp_spatial_query query = {world, &among->stock, &among->filter};
    const rp_vector point = {{area[0], area[1]}}, size = {{area[2], area[3]}};
    const rp_spatial_result result =
        round ? rp_find_neighbours(neighbours, query, point, size.x)
              : rp_spatial_cache_area(cache, query, (rp_box){point, rp_plus(point, size)});
    check(result.error, &among->stock);
    return result;
}

static SCM from_result(rp_spatial_result result, SCM stock) {
    check(result.error, scm_to_pointer(stock));
    return rp_from_entities(result.entities, result.count);
}

static SCM entities_in(SCM stock, SCM with, SCM without, SCM x, SCM y, SCM width,
                       SCM height) {
    rp_query filter;
    const rp_vector corner = to_point(x, y);
    const rp_vector size = {{to_length(width), to_length(height)}};
    return from_result(
        rp_spatial_cache_area(cache, to_spatial_query(stock, with, without, &filter),
                              (rp_box){corner, rp_plus(corner, size)}),
        stock);
}

static SCM entities_near(SCM stock, SCM with, SCM without, SCM x, SCM y, SCM radius) {
    rp_query filter;
    return from_result(rp_find_neighbours(neighbours,
                                          to_spatial_query(stock, with, without, &filter),
                                          to_point(x, y), to_length(radius)),
                       stock);
}

static void read_shaped(rp_spatial_query query, SCM entity, rp_stock_values *values) {
    if (!rp_read_entity(query.world, query.stock, rp_to_entity(entity), values))
        rp_raise(rp_alive(query.world, rp_to_entity(entity))
                     ? "entity ~a has no shape; give it a `position' and a `hitbox'"
                     : "entity ~a is not alive",
                 scm_list_1(rp_entity_label(entity)));
}

static SCM overlapping(SCM stock, SCM with, SCM without, SCM entity) {
    rp_query filter;
    const rp_spatial_query query = to_spatial_query(stock, with, without, &filter);
    read_shaped(query, entity, &(rp_stock_values){0});
    return from_result(rp_spatial_cache_overlaps(cache, query, rp_to_entity(entity)),
                       stock);
}

/* Returns (entity x y normal-x normal-y), or #f. */
static SCM cast(rp_spatial_query query, const rp_collider *mover, rp_vector to) {
    const rp_shape *shape = &mover->shape;
    const rp_vector motion = rp_minus(to, shape->origin);
    rp_collision hit;
    const rp_spatial_result struck =
        rp_spatial_cache_cast(cache, query, mover, motion, &hit);
    check(struck.error, query.stock);
    if (!struck.count)
        return SCM_BOOL_F;
    rp_vector point = rp_plus(shape->origin, rp_times(motion, hit.impact.time));
    if (hit.face.sign) {
        const rp_vector edge = hit.face.sign < 0 ? shape->box.high : shape->box.low;
        point.on[hit.face.axis] =
            hit.face.plane - rp_minus(edge, shape->origin).on[hit.face.axis];
    }
    return scm_list_5(scm_from_uint64(struck.entities[0]), scm_from_double(point.x),
                      scm_from_double(point.y), from_normal(hit.impact.normal, RP_X),
                      from_normal(hit.impact.normal, RP_Y));
}

static SCM cast_ray(SCM stock, SCM with, SCM without, SCM x, SCM y, SCM to_x, SCM to_y) {
    rp_query filter;
    const rp_vector from = to_point(x, y), to = to_point(to_x, to_y);
    return cast(to_spatial_query(stock, with, without, &filter),
                &(rp_collider){.shape = {{from, from}, .origin = from}}, to);
}

/* Sets *MOVER to the collider of ENTITY, as it would be at FROM. */
static bool entity_to_cast(rp_spatial_query query, SCM entity, rp_vector from,
                           rp_collider *mover) {
    rp_stock_values values;
    read_shaped(query, entity, &values);
    if (values.has[RP_TILEMAP])
        rp_raise("entity ~a is a tile map, which cannot be cast",
                 scm_list_1(rp_entity_label(entity)));
    values.cells[RP_POSITION_X].f64 = from.x;
    values.cells[RP_POSITION_Y].f64 = from.y;
    rp_physics_error error = {0};
    const bool shaped = rp_read_collider(&values, mover, &error);
    check(error, query.stock);
    return shaped;
}

static bool shape_to_cast(SCM data, rp_vector from, rp_collider *mover) {
    rp_atom *atom;
    SCM wrong = rp_read_shape(data, &atom);
    if (scm_is_true(wrong))
        rp_raise("`cast-shape' takes an entity or a shape: ~a", scm_list_1(wrong));
    const rp_compound *compound = rp_compound_in(atom);
    if (compound && compound->kind == RP_TILE_PIECES)
        rp_raise("the shapes of tiles cannot be cast", SCM_EOL);
    if (compound)
        *mover = (rp_collider){.shape = rp_compound_shape(compound, from)};
    return compound;
}

/* WHAT is an entity or a shape. */
static SCM cast_shape(SCM stock, SCM with, SCM without, SCM what, SCM x, SCM y, SCM to_x,
                      SCM to_y) {
    rp_query filter;
    const rp_spatial_query query = to_spatial_query(stock, with, without, &filter);
    const rp_vector from = to_point(x, y), to = to_point(to_x, to_y);
    rp_collider mover;
    const bool shaped = scm_is_number(what) ? entity_to_cast(query, what, from, &mover)
                                            : shape_to_cast(what, from, &mover);
    return shaped ? cast(query, &mover, to) : SCM_BOOL_F;
}

typedef struct {
    rp_piece_search search;
    SCM list;
    size_t room;
} piece_list;

static bool list_piece(rp_piece_search *search, const rp_convex *piece) {
    piece_list *found = (piece_list *)search;
    SCM corners = SCM_EOL;
    for (int i = piece->count; i-- > 0;) {
        const rp_vector corner = rp_plus(piece->origin, piece->corners[i]);
        corners = scm_cons(scm_list_2(scm_from_double(corner.x), scm_from_double(corner.y)),
                           corners);
    }
    found->list = scm_acons(scm_from_double(piece->radius), corners, found->list);
    return --found->room == 0;
}

/* Returns (radius (x y) ...) for each convex piece of ENTITY that is near a rectangle; or
 * #f if there are more than MOST. */
static SCM pieces_in(SCM stock, SCM entity, SCM x, SCM y, SCM width, SCM height, SCM most) {
    const rp_vector corner = to_point(x, y), size = {{to_length(width), to_length(height)}};
    piece_list found = {{{.box = {corner, rp_plus(corner, size)}}, .visit = list_piece},
                        SCM_EOL,
                        scm_to_size_t(most) + 1};
    rp_stock_values values;
    rp_collider collider;
    if (!rp_read_entity(rp_world_to_read(), scm_to_pointer(stock), rp_to_entity(entity),
                        &values) ||
        !rp_read_collider(&values, &collider, &(rp_physics_error){0}))
        return SCM_EOL;
    return rp_search_pieces(&collider.shape, &found.search) ? SCM_BOOL_F : found.list;
}

void rp_init_physics(void) {
    cache = rp_spatial_cache_new(rp_the_store());
    neighbours = rp_neighbours_new(cache);
    scm_c_define("%reach", scm_from_double(RP_MAX_COORDINATE));
    scm_c_export("%reach", NULL);
    rp_define_primitives(
        (const rp_primitive[]){{"%physics-stock", 1, make_stock},
                               {"%move-bodies!", 3, move_bodies},
                               {"%make-search-filter", 3, make_search_filter},
                               {"%entities-in", 7, entities_in},
                               {"%entities-near", 6, entities_near},
                               {"%overlapping", 4, overlapping},
                               {"%cast-ray", 7, cast_ray},
                               {"%cast-shape", 8, cast_shape},
                               {"%pieces-in", 7, pieces_in},
                               {0}});
}
