#include "guile/runtime-world.h"

#include "guile/cells.h"
#include "guile/datum.h"
#include "guile/entities.h"
#include "guile/events.h"
#include "guile/init.h"
#include "guile/physics.h"
#include "guile/previous.h"
#include "guile/primitives.h"
#include "guile/queries.h"
#include "guile/spawn-layouts.h"
#include "guile/world.h"
#include "world/grid.h"
#include "world/query.h"

#include <stdlib.h>

_Static_assert(offsetof(rp_atom, hash) == RP_ATOM_HASH * sizeof(rp_word) &&
                   offsetof(rp_atom, bytes) == RP_ATOM_BYTES * sizeof(rp_word) &&
                   (int)RP_SHARED_TAG == (int)RP_TAG_SHARED,
               "native code has other atoms");

static rp_world *world_of(const rp_context *cx) { return (rp_world *)cx->world; }

/* Cursors. */

static const uint16_t *learn_columns(rp_linked *routine, uint32_t archetype,
                                     const rp_table *table) {
    if (archetype >= routine->archetype_count) {
        const size_t count = 2 * (size_t)archetype + 1;
        const uint16_t **all = scm_gc_malloc(count * sizeof *all, "columns");
        for (size_t i = 0; i < routine->archetype_count; i++)
            all[i] = routine->columns[i];
        routine->columns = all;
        routine->archetype_count = count;
    }
    uint16_t *columns = scm_gc_malloc_pointerless(
        (routine->component_count + 1) * sizeof *columns, "columns");
    for (size_t i = 0; i < routine->component_count; i++)
        columns[i] = (uint16_t)rp_table_find(table, routine->components[i]);
    return routine->columns[archetype] = columns;
}

/* WORLD has rows of ARCHETYPE. */
static inline const uint16_t *columns_of(rp_linked *routine, const rp_world *world,
                                         uint32_t archetype) {
    return archetype < routine->archetype_count && routine->columns[archetype]
               ? routine->columns[archetype]
               : learn_columns(routine, archetype, rp_world_table(world, archetype));
}

void rp_find_resources(rp_linked *routine, const rp_world *world) {
    for (size_t i = 0; i < routine->component_count; i++) {
        const uint32_t archetype = routine->components[i]->archetype;
        if (routine->components[i]->resource)
            routine->resources[i] = (rp_cursor){RP_FALSE, archetype, 0,
                                                rp_world_table(world, archetype)
                                                    ? columns_of(routine, world, archetype)
                                                    : routine->no_columns};
    }
}

static rp_cursor locate(rp_context *cx, rp_word word) {
    const rp_entity entity = rp_to_entity(rp_from_word(word));
    rp_linked *routine = rp_routine_of(cx);
    rp_location at;
    if (!rp_entity_index_find(cx->world->entity_index, entity, &at))
        return (rp_cursor){word, RP_NOT_ALIVE, 0, routine->no_columns};
    if (at.archetype >= cx->world->table_count)
        return (rp_cursor){word,
                           rp_alive(world_of(cx), entity) ? RP_BEING_MOVED : RP_NOT_ALIVE,
                           0, routine->no_columns};
    return (rp_cursor){word, at.archetype, at.row,
                       columns_of(routine, world_of(cx), at.archetype)};
}

static bool has(const rp_context *cx, rp_word entity, int component) {
    return rp_has(world_of(cx), rp_fixnum_value(entity),
                  rp_routine_of(cx)->components[component]);
}

/* Fields. */

static rp_field_id field_of(const rp_context *cx, rp_field_number field) {
    return (rp_field_id){rp_routine_of(cx)->components[field.component], field.index};
}

static rp_visibility visibility_of(rp_field_number field) {
    return field.bound ? RP_INCLUDING_REMOVED : RP_PRESENT;
}

static uint64_t read_cell(const rp_context *cx, rp_word entity, rp_field_number field) {
    return rp_read_field(rp_from_word(entity), field_of(cx, field), visibility_of(field))
        .entity;
}

static void write_cell(const rp_context *cx, rp_word entity, rp_field_number field,
                       uint64_t cell) {
    rp_write_field(rp_from_word(entity), field_of(cx, field), visibility_of(field),
                   (rp_cell){cell});
}

static uint64_t previous_cell(const rp_context *cx, rp_word entity, rp_field_number field) {
    return rp_previous_field(rp_from_word(entity), field_of(cx, field)).entity;
}

static rp_word cell_object(const rp_context *cx, rp_field_number field, uint64_t bits) {
    const rp_cell cell = {bits};
    const rp_type type = rp_field_type(field_of(cx, field));
    const bool scalar = (type == RP_SYMBOL || type == RP_VALUE) && cell.atom &&
                        rp_kind_of_atom(cell.atom) == RP_ATOM_SCALAR;
    return rp_to_word(scalar ? rp_from_scalar_atom(cell.atom) : rp_from_cell(cell, type));
}

/* Loops. */

typedef struct {
    rp_query query;
    uint32_t archetypes_seen; /* how many the store had when the next two were made */
    uint32_t count;
    uint32_t *matches;
} native_query;

static SCM make_native_query(SCM with, SCM without) {
    native_query *made = scm_gc_malloc(sizeof *made, "query");
    rp_to_query(with, without, &made->query);
    return scm_from_pointer(made, NULL);
}

static void update_matches(native_query *query, rp_store *store) {
    const uint32_t all = rp_store_archetype_count(store);
    if (query->archetypes_seen == all)
        return;
    const rp_archetypes matches = rp_store_matches(store, &query->query);
    query->matches = scm_gc_malloc_pointerless((matches.count + 1) * sizeof all, "matches");
    for (uint32_t i = 0; i < matches.count; i++)
        query->matches[i] = matches.numbers[i];
    query->count = matches.count;
    query->archetypes_seen = all;
}

/* Room for COUNT, between the empty one and the last. */
static rp_segment *new_segments(rp_context *cx, size_t count) {
    const size_t size = (count + 2) * sizeof(rp_segment);
    rp_segment *segments = (rp_segment *)rp_take_scratch(cx, size / sizeof(rp_word));
    if (!segments)
        segments = scm_gc_malloc(size, "segments");
    segments[0] = (rp_segment){0};
    return segments;
}

/* Where changes of components are waiting, each entity is a segment. */
static const rp_segment *single_rows(rp_context *cx, const rp_query *query) {
    size_t count;
    rp_entity *entities = rp_query_list(world_of(cx), query, &count);
    rp_segment *segments = new_segments(cx, count);
    for (size_t i = 0; i < count; i++) {
        const rp_location at = rp_row_of(world_of(cx), entities[i]);
        segments[1 + i] =
            (rp_segment){at.archetype, at.row, at.row + 1,
                         columns_of(rp_routine_of(cx), world_of(cx), at.archetype)};
    }
    segments[1 + count] = (rp_segment){0};
    free(entities);
    return segments;
}

static const rp_segment *segments_of(rp_context *cx, rp_word pointer) {
    native_query *query = SCM_POINTER_VALUE(rp_from_word(pointer));
    const rp_world *world = world_of(cx);
    if (rp_query_is_affected(world, &query->query))
        return single_rows(cx, &query->query);
    update_matches(query, cx->world->store);
    rp_segment *segments = new_segments(cx, query->count), *last = segments;
    for (uint32_t i = 0; i < query->count; i++) {
        const uint32_t archetype = query->matches[i];
        const uint32_t rows = rp_table_rows(rp_world_table(world, archetype));
        if (rows)
            *++last = (rp_segment){archetype, 0, rows,
                                   columns_of(rp_routine_of(cx), world, archetype)};
    }
    last[1] = (rp_segment){0};
    return segments;
}

static void close_queries(const rp_context *cx, long left) {
    while (cx->world->open_queries > left)
        rp_query_close(world_of(cx));
}

/* Spawning and attaching. */

typedef struct {
    SCM objects, edition; /* as spawn-layouts.h takes them, with any values */
    SCM by_scheme;        /* takes a list of the entity, if any, and one of the values */
    rp_signature_cache signature;
} spawn_site;

static SCM make_spawn_site(SCM objects, SCM edition, SCM by_scheme) {
    spawn_site *site = scm_gc_malloc(sizeof *site, "spawn site");
    *site = (spawn_site){.objects = objects, .edition = edition, .by_scheme = by_scheme};
    return scm_from_pointer(site, NULL);
}

static const rp_spawn_layout *layout_at(spawn_site *site, long count,
                                        const rp_any *values) {
    const rp_signature *signature =
        rp_cached_signature(&site->signature, site->objects, site->edition);
    for (long i = 0; signature->layout && i < count; i++) {
        rp_layout_field *field = signature->targets[i];
        if (field && rp_holds_flonum(values[i]) && rp_field_type(field->id) == RP_F64)
            field->cell.f64 = values[i].x;
        else if (field)
            rp_give_field(field, rp_from_any(values[i]));
    }
    return signature->layout;
}

static rp_word by_scheme(const spawn_site *site, SCM entities, long count,
                         const rp_any *values) {
    SCM list = SCM_EOL;
    while (count > 0)
        list = scm_cons(rp_from_any(values[--count]), list);
    return rp_to_word(scm_call_2(site->by_scheme, entities, list));
}

static rp_word spawn(rp_word pointer, long count, const rp_any *values) {
    spawn_site *site = SCM_POINTER_VALUE(rp_from_word(pointer));
    rp_world *world = rp_world_to_write();
    const rp_spawn_layout *layout = layout_at(site, count, values);
    return layout ? rp_to_word(rp_spawn_in_play(world, layout))
                  : by_scheme(site, SCM_EOL, count, values);
}

static rp_word attach(rp_word pointer, rp_word entity, long count, const rp_any *values) {
    spawn_site *site = SCM_POINTER_VALUE(rp_from_word(pointer));
    rp_world *world = rp_world_to_write();
    const rp_spawn_layout *layout = layout_at(site, count, values);
    if (!layout)
        return by_scheme(site, scm_list_1(rp_from_word(entity)), count, values);
    rp_attach_in_play(world, rp_from_word(entity), layout);
    return RP_UNSPECIFIED;
}

/* These three are never compiled where the world is read-only. */

static void detach(const rp_context *cx, rp_word entity, int component) {
    rp_count_change();
    rp_detach_in_play(world_of(cx), rp_from_word(entity),
                      &rp_routine_of(cx)->components[component], 1);
}

static void despawn(const rp_context *cx, rp_word entity) {
    rp_count_change();
    rp_despawn(world_of(cx), rp_to_entity(rp_from_word(entity)), false);
}

static void emit(const rp_context *cx, rp_word site, long count, const rp_any *values) {
    rp_emit_at(world_of(cx), rp_from_word(site), count, values);
}

/* Spatial queries. */

static rp_word search(rp_context *cx, rp_word filter, bool round, const double *area,
                      bool in_scratch) {
    const rp_spatial_result found =
        rp_search_area(world_of(cx), rp_from_word(filter), round, area);
    rp_word *pairs = in_scratch ? rp_take_scratch(cx, 2 * found.count) : NULL;
    if (!pairs || !found.count)
        return rp_to_word(rp_from_entities(found.entities, found.count));
    for (size_t i = 0; i < found.count; i++) {
        pairs[2 * i] = rp_fixnum((long)found.entities[i]);
        pairs[2 * i + 1] = (rp_word)&pairs[2 * i + 2];
    }
    pairs[2 * found.count - 1] = RP_NULL;
    return (rp_word)pairs;
}

static rp_word tile_at(long grid, long column, long row) {
    const rp_tile tile = rp_is_i32(column) && rp_is_i32(row)
                             ? rp_grid_get((rp_cell){grid}.atom,
                                           (rp_tile_coord){(int32_t)column, (int32_t)row})
                             : 0;
    return tile ? rp_fixnum(rp_tile_frame(tile)) : RP_FALSE;
}

const rp_world_runtime rp_engine_runtime = {.locate = locate,
                                            .has = has,
                                            .read = read_cell,
                                            .write = write_cell,
                                            .previous = previous_cell,
                                            .object = cell_object,
                                            .segments = segments_of,
                                            .close_queries = close_queries,
                                            .spawn = spawn,
                                            .attach = attach,
                                            .detach = detach,
                                            .despawn = despawn,
                                            .emit = emit,
                                            .search = search,
                                            .tile = tile_at};

void rp_init_runtime_world(void) {
    rp_define_primitives(
        (const rp_primitive[]){{"%make-native-query", 2, make_native_query},
                               {"%make-spawn-site", 3, make_spawn_site},
                               {0}});
}
