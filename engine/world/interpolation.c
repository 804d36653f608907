#include "world/interpolation.h"

#include "world/private.h"

#include <math.h>

/* How many times as far as in the last tick a thing can go, and not be teleporting. */
static const double greatest_speedup = 5;

/* A chunk's worth of a table's rows. */
typedef struct {
    const rp_table *table;
    uint32_t archetype, chunk, count;
} rows;

/* A number for each axis of a track, in each of some rows. */
typedef struct {
    double axes[RP_MAX_AXES][RP_CHUNK_ROWS];
} samples;

static const rp_chunk *chunk_of(const rp_table *table, uint32_t column, uint32_t chunk) {
    return rp_column_chunk(&table->columns[column], chunk);
}

/* WORLD's table, if that has the entities of SOME in the same rows; or else NULL. */
static const rp_table *aligned_table(const rp_world *world, rows some,
                                     const rp_track *track) {
    const rp_table *table = rp_world_table(world, some.archetype);
    return rp_chunks_for(rp_table_rows(table)) > some.chunk &&
                   rp_table_find(table, track->schema) &&
                   chunk_of(table, RP_ENTITY_COLUMN, some.chunk) ==
                       chunk_of(some.table, RP_ENTITY_COLUMN, some.chunk)
               ? table
               : NULL;
}

static const rp_chunk *axis_chunk(const rp_table *table, const rp_track *track,
                                  uint32_t axis, uint32_t chunk) {
    return chunk_of(table, rp_table_find(table, track->schema) + track->fields[axis],
                    chunk);
}

static bool is_at_rest(const rp_world *before, rows some, const rp_track *track) {
    const rp_table *table = aligned_table(before, some, track);
    for (uint32_t axis = 0; table && axis < track->count; axis++)
        if (axis_chunk(table, track, axis, some.chunk) !=
            axis_chunk(some.table, track, axis, some.chunk))
            return false;
    return table != NULL;
}

static double number_at(const rp_chunk *chunk, uint32_t index) {
    return chunk->type == RP_F64 ? ((const double *)chunk->cells)[index]
                                 : ((const float *)chunk->cells)[index];
}

static void read_entity(const rp_world *world, rp_entity entity, const rp_track *track,
                        samples *into, uint32_t index) {
    rp_location at = {0};
    const rp_table *table =
        rp_world_find(world, entity, &at) ? rp_world_table(world, at.archetype) : NULL;
    const bool found = table && rp_table_find(table, track->schema);
    for (uint32_t axis = 0; axis < track->count; axis++)
        into->axes[axis][index] =
            found ? number_at(axis_chunk(table, track, axis, at.row / RP_CHUNK_ROWS),
                              at.row % RP_CHUNK_ROWS)
                  : NAN;
}

/* Reads what the entities of SOME have in WORLD, with NaN for what they lack. */
static void read_rows(const rp_world *world, rows some, const rp_track *track,
                      samples *into) {
    const rp_table *table = aligned_table(world, some, track);
    const rp_entity *entities =
        (const rp_entity *)chunk_of(some.table, RP_ENTITY_COLUMN, some.chunk)->cells;
    for (uint32_t i = 0; !table && i < some.count; i++)
        read_entity(world, entities[i], track, into, i);
    for (uint32_t axis = 0; table && axis < track->count; axis++) {
        const rp_chunk *chunk = axis_chunk(table, track, axis, some.chunk);
        for (uint32_t i = 0; i < some.count; i++)
            into->axes[axis][i] = number_at(chunk, i);
    }
}

static double change(const rp_track *track, double from, double to) {
    const double way = to - from;
    return track->is_angle && fabs(fabs(way) - 2 * M_PI) < 1 ? way - copysign(2 * M_PI, way)
                                                             : way;
}

static void write_number(rp_column *column, uint32_t row, double number) {
    if (column->type == RP_F64)
        *RP_WRITABLE_CELL(double, column, row) = number;
    else
        *RP_WRITABLE_CELL(float, column, row) = (float)number;
}

static void interpolate_rows(rp_world *world, const rp_world *const past[2], rows some,
                             const rp_track *track, double lag) {
    samples now, before, earlier;
    read_rows(world, some, track, &now);
    read_rows(past[0], some, track, &before);
    read_rows(past[1], some, track, &earlier);
    rp_table *table = rp_world_writable_table(world, some.archetype);
    rp_column *columns = &table->columns[rp_table_find(table, track->schema)];
    for (uint32_t i = 0; i < some.count; i++) {
        double way[RP_MAX_AXES], square = 0, last_square = 0;
        for (uint32_t axis = 0; axis < track->count; axis++) {
            const double last = change(track, earlier.axes[axis][i], before.axes[axis][i]);
            way[axis] = change(track, before.axes[axis][i], now.axes[axis][i]);
            square += way[axis] * way[axis];
            last_square += last * last;
        }
        if (!(square < greatest_speedup * greatest_speedup * last_square))
            continue;
        for (uint32_t axis = 0; axis < track->count; axis++)
            if (way[axis] != 0)
                write_number(&columns[track->fields[axis]], some.chunk * RP_CHUNK_ROWS + i,
                             now.axes[axis][i] - lag * way[axis]);
    }
}

void rp_interpolate(rp_world *world, const rp_world *before, const rp_world *earlier,
                    const rp_track *track, double lag) {
    for (uint32_t archetype = 0; archetype < world->table_count; archetype++) {
        const uint32_t count = rp_table_rows(world->tables[archetype]);
        if (!count || !rp_table_find(world->tables[archetype], track->schema))
            continue;
        for (uint32_t chunk = 0; chunk < rp_chunks_for(count); chunk++) {
            const rp_table *table = world->tables[archetype];
            const rows some = {table, archetype, chunk,
                               chunk_of(table, RP_ENTITY_COLUMN, chunk)->count};
            if (!is_at_rest(before, some, track))
                interpolate_rows(world, (const rp_world *[]){before, earlier}, some, track,
                                 lag);
        }
    }
}
