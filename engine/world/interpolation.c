#include "world/interpolation.h"

#include "world/private.h"

#include <math.h>

/* How many times as far as in the last tick a thing can go, and not be teleporting. */
static const double greatest_speedup = 5;

/* A chunk's worth of a table's rows. */
typedef struct {
    uint32_t archetype, chunk, count;
    const rp_chunk *entities;
} rows;

/* Room for a number in each of some rows. */
typedef double numbers[RP_CHUNK_ROWS];

static const rp_chunk *chunk_of(const rp_table *table, uint32_t column, uint32_t chunk) {
    return rp_column_chunk(&table->columns[column], chunk);
}

/* The chunk of FIELD in WORLD, if that has the entities of SOME in the same rows. */
static const rp_chunk *aligned_chunk(const rp_world *world, rows some, rp_field_id field) {
    const rp_table *table = rp_world_table(world, some.archetype);
    if (rp_chunks_for(rp_table_rows(table)) <= some.chunk ||
        chunk_of(table, RP_ENTITY_COLUMN, some.chunk) != some.entities)
        return NULL;
    const uint32_t first = rp_table_find(table, field.schema);
    return first ? chunk_of(table, first + field.index, some.chunk) : NULL;
}

static double number_at(const rp_chunk *chunk, uint32_t index) {
    return chunk->type == RP_F64 ? ((const double *)chunk->cells)[index]
                                 : ((const float *)chunk->cells)[index];
}

/* NaN if ENTITY lacks FIELD. */
static double number_of(const rp_world *world, rp_entity entity, rp_field_id field) {
    rp_location at;
    const rp_table *table =
        rp_world_find(world, entity, &at) ? rp_world_table(world, at.archetype) : NULL;
    const uint32_t first = table ? rp_table_find(table, field.schema) : 0;
    return first ? number_at(chunk_of(table, first + field.index, at.row / RP_CHUNK_ROWS),
                             at.row % RP_CHUNK_ROWS)
                 : NAN;
}

/* Returns FIELD of the entities of SOME, in WORLD. It may use ROOM for those. */
static const double *read_field(const rp_world *world, rows some, rp_field_id field,
                                numbers room) {
    const rp_chunk *chunk = aligned_chunk(world, some, field);
    if (chunk && chunk->type == RP_F64)
        return (const double *)chunk->cells;
    for (uint32_t i = 0; i < some.count; i++)
        room[i] =
            chunk ? number_at(chunk, i)
                  : number_of(world, ((const rp_entity *)some.entities->cells)[i], field);
    return room;
}

static double change(double from, double to, bool is_angle) {
    const double way = to - from;
    return is_angle && fabs(fabs(way) - 2 * M_PI) < 1 ? way - copysign(2 * M_PI, way) : way;
}

/* Takes LAG of WAYS from FIELD, in those of SOME that have a positive LEEWAY. */
static void take_back(rp_world *world, rows some, rp_field_id field, const numbers ways,
                      const numbers leeway, double lag) {
    rp_table *table = rp_world_writable_table(world, some.archetype);
    rp_column *column = &table->columns[rp_table_find(table, field.schema) + field.index];
    rp_chunk *chunk = rp_column_writable_chunk(column, some.chunk * RP_CHUNK_ROWS);
    for (uint32_t i = 0; i < some.count; i++)
        if (leeway[i] > 0 && column->type == RP_F64)
            ((double *)chunk->cells)[i] -= lag * ways[i];
        else if (leeway[i] > 0)
            ((float *)chunk->cells)[i] -= (float)(lag * ways[i]);
}

static void interpolate_rows(rp_world *world, const rp_world *const past[2], rows some,
                             const rp_track *track, double lag) {
    rp_field_id moved[RP_MAX_AXES];
    uint32_t count = 0;
    for (uint32_t axis = 0; axis < track->count; axis++) {
        const rp_field_id field = {track->schema, track->fields[axis]};
        if (aligned_chunk(past[0], some, field) != aligned_chunk(world, some, field))
            moved[count++] = field;
    }
    if (!count)
        return;
    numbers room[3], ways[RP_MAX_AXES];
    numbers leeway = {
        0}; /* the square of how far each could go, less that of how far it did */
    for (uint32_t axis = 0; axis < count; axis++) {
        const double *now = read_field(world, some, moved[axis], room[0]);
        const double *before = read_field(past[0], some, moved[axis], room[1]);
        const double *earlier = read_field(past[1], some, moved[axis], room[2]);
        for (uint32_t i = 0; i < some.count; i++) {
            const double limit =
                greatest_speedup * change(earlier[i], before[i], track->is_angle);
            const double way = ways[axis][i] = change(before[i], now[i], track->is_angle);
            leeway[i] += limit * limit - way * way;
        }
    }
    for (uint32_t axis = 0; axis < count; axis++)
        take_back(world, some, moved[axis], ways[axis], leeway, lag);
}

void rp_interpolate(rp_world *world, const rp_world *before, const rp_world *earlier,
                    const rp_track *track, double lag) {
    for (uint32_t archetype = 0; archetype < world->table_count; archetype++) {
        const uint32_t count = rp_table_rows(world->tables[archetype]);
        if (!count || !rp_table_find(world->tables[archetype], track->schema))
            continue;
        for (uint32_t chunk = 0; chunk < rp_chunks_for(count); chunk++) {
            const rp_chunk *entities =
                chunk_of(world->tables[archetype], RP_ENTITY_COLUMN, chunk);
            const rows some = {archetype, chunk, entities->count, entities};
            interpolate_rows(world, (const rp_world *[]){before, earlier}, some, track,
                             lag);
        }
    }
}
