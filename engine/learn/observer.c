#include "learn/observer.h"

#include "world/entity.h"
#include "world/memory.h"

#include <stdlib.h>

/* What is kept for an archetype. STARTS has, for each row of its table in the last world,
 * the time at which each streak began: first the fields', and then the components'. */
typedef struct {
    rp_archetype_tally *tally; /* or NULL */
    double *starts;
    double *next_starts; /* for the new world, while its rows are not the last's */
} watch;

typedef struct {
    const rp_schema *schema;
    uint32_t now, before;
    rp_spread spread;
} population;

/* Where an entity was in the last world. The table is NULL if it is new. */
typedef struct {
    const rp_table *table;
    rp_location location;
} origin;

struct rp_observer {
    rp_world *last;
    double time;
    uint64_t tick;
    bool tallied; /* all the values of the last world are in the tallies */
    watch *watches;
    size_t watch_count;
    population *populations; /* by the ids of schemas */
    size_t population_count;
    origin *origins; /* of the rows of one table */
    size_t origin_capacity;
};

static void *with_zeros(void *items, size_t *count, size_t needed, size_t size) {
    if (needed <= *count)
        return items;
    char *more = rp_resize(items, needed, size);
    memset(more + *count * size, 0, (needed - *count) * size);
    *count = needed;
    return more;
}

static void watch_archetypes(rp_observer *observer, const rp_world *world) {
    observer->watches =
        with_zeros(observer->watches, &observer->watch_count,
                   rp_store_archetype_count(rp_world_store(world)), sizeof(watch));
}

static uint32_t fields_in(const rp_table *table) {
    return table->column_count - RP_FIRST_FIELD_COLUMN;
}

static size_t streaks_in(const rp_table *table) {
    return fields_in(table) + table->schema_count;
}

static rp_archetype_tally *tally_of(rp_observer *observer, uint32_t archetype,
                                    const rp_table *table) {
    rp_archetype_tally **tally = &observer->watches[archetype].tally;
    if (!*tally)
        *tally = rp_tally_new(table);
    return *tally;
}

static double *new_starts(const rp_table *table, double time) {
    const size_t count = rp_table_rows(table) * streaks_in(table);
    double *starts = rp_resize(NULL, count + 1, sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[i] = time;
    return starts;
}

static bool is_watched(rp_type type) { return type == RP_SYMBOL || !rp_type_is_atom(type); }

static rp_cell field_at(const rp_table *table, uint32_t field, uint32_t row) {
    return rp_column_get(&table->columns[RP_FIRST_FIELD_COLUMN + field], row);
}

/* Streaks that have not ended. */

static void note_streaks(rp_observer *observer, uint32_t archetype, uint32_t row) {
    const rp_table *table = rp_world_table(observer->last, archetype);
    rp_archetype_tally *tally = tally_of(observer, archetype, table);
    const double *start = observer->watches[archetype].starts + row * streaks_in(table);
    for (uint32_t i = 0; i < tally->field_count; i++, start++)
        if (is_watched(rp_field_type(tally->fields[i].field)))
            rp_widen(&rp_state_streaks(&tally->fields[i], field_at(table, i, row))->lengths,
                     observer->time - *start, observer->tick);
    for (uint32_t i = 0; i < tally->component_count; i++, start++)
        rp_widen(&tally->components[i].streaks.lengths, observer->time - *start,
                 observer->tick);
}

static void note_all_streaks(rp_observer *observer) {
    for (uint32_t archetype = 0; archetype < observer->watch_count; archetype++) {
        const uint32_t rows = rp_table_rows(rp_world_table(observer->last, archetype));
        for (uint32_t row = 0; row < rows; row++)
            note_streaks(observer, archetype, row);
    }
}

/* Entities that come and go. */

static rp_entity entity_at(const rp_table *table, uint32_t row) {
    return *RP_CELL(rp_entity, &table->columns[RP_ENTITY_COLUMN], row);
}

static bool same_entities(const rp_table *a, const rp_table *b) {
    const uint32_t rows = rp_table_rows(a);
    bool same = rows == rp_table_rows(b);
    for (uint32_t i = 0; same && i < rp_chunks_for(rows); i++)
        same = rp_column_chunk(&a->columns[RP_ENTITY_COLUMN], i) ==
               rp_column_chunk(&b->columns[RP_ENTITY_COLUMN], i);
    return same;
}

/* Where WORLD has the entity that another world has at AT, in TABLE. */
static origin find_again(const rp_world *world, const rp_table *table, rp_location at) {
    const rp_entity entity = entity_at(table, at.row);
    const rp_table *there = rp_world_table(world, at.archetype);
    if (at.row < rp_table_rows(there) && entity_at(there, at.row) == entity)
        return (origin){there, at};
    return entity && rp_world_find(world, entity, &at)
               ? (origin){rp_world_table(world, at.archetype), at}
               : (origin){0};
}

static void note_departures(rp_observer *observer, const rp_world *world,
                            uint32_t archetype) {
    const rp_table *table = rp_world_table(observer->last, archetype);
    for (uint32_t row = 0; row < rp_table_rows(table); row++) {
        const origin now = find_again(world, table, (rp_location){archetype, row});
        if (now.table && now.location.archetype == archetype)
            continue;
        note_streaks(observer, archetype, row);
        const watch *its = &observer->watches[archetype];
        const double *starts = its->starts + row * streaks_in(table) + fields_in(table);
        for (uint32_t i = 0; i < table->schema_count; i++)
            if (!now.table || !rp_table_find(now.table, table->schemas[i]))
                rp_end_streak(&its->tally->components[i].streaks,
                              observer->time - starts[i], observer->tick);
    }
}

/* Fills in those of STARTS, for a row of TABLE, whose streaks go on from FROM. */
static void carry_streaks(const rp_observer *observer, origin from, const rp_table *table,
                          double *starts) {
    const double *old = observer->watches[from.location.archetype].starts +
                        from.location.row * streaks_in(from.table);
    for (uint32_t i = 0; i < from.table->schema_count; i++) {
        const rp_schema *schema = from.table->schemas[i];
        for (uint32_t j = 0; j < table->schema_count; j++)
            if (table->schemas[j] == schema) {
                starts[fields_in(table) + j] = old[fields_in(from.table) + i];
                memcpy(starts + rp_table_find(table, schema) - RP_FIRST_FIELD_COLUMN,
                       old + rp_table_find(from.table, schema) - RP_FIRST_FIELD_COLUMN,
                       schema->field_count * sizeof *old);
            }
    }
}

/* Works out the origins and the next starts of TABLE's rows. */
static void note_arrivals(rp_observer *observer, uint32_t archetype,
                          const rp_table *table) {
    watch *its = &observer->watches[archetype];
    const size_t width = streaks_in(table);
    uint32_t arrivals = 0;
    its->next_starts = new_starts(table, observer->time);
    observer->origins = rp_reserve(observer->origins, &observer->origin_capacity,
                                   rp_table_rows(table), sizeof(origin));
    for (uint32_t row = 0; row < rp_table_rows(table); row++) {
        const origin from =
            find_again(observer->last, table, (rp_location){archetype, row});
        double *starts = its->next_starts + row * width;
        observer->origins[row] = from;
        if (from.table && from.location.archetype == archetype) {
            memcpy(starts, its->starts + from.location.row * width, width * sizeof *starts);
            continue;
        }
        arrivals++;
        if (from.table)
            carry_streaks(observer, from, table, starts);
    }
    if (arrivals) {
        rp_widen(&its->tally->arrivals, arrivals, observer->tick);
        its->tally->arrivals.count++;
    }
}

/* Fields. */

/* A symbol is no number, but this is the same for the same one. */
static inline double number_of(rp_cell cell, rp_type type) {
    switch (type) {
    case RP_F64:
        return cell.f64;
    case RP_F32:
        return cell.f32;
    case RP_I32:
        return cell.i32;
    case RP_BOOL:
        return cell.flag;
    case RP_ENTITY:
        return cell.entity != 0;
    default:
        return (double)(uintptr_t)cell.atom;
    }
}

/* Notes that a field is NOW, and unless BEFORE is NULL was that. START is its streak's. */
static inline void note_cell(const rp_observer *observer, rp_field_tally *tally,
                             rp_type type, rp_cell now, const rp_cell *before,
                             double *start) {
    const double number = number_of(now, type);
    rp_widen(&tally->values, number, observer->tick);
    if (before && number == number_of(*before, type))
        return;
    rp_widen(&tally->fresh, number, observer->tick);
    tally->fresh.count++;
    if (!before)
        return;
    tally->values.count++;
    tally->steps.count++;
    const double old = number_of(*before, type);
    const double pause = observer->time - *start;
    rp_widen(&tally->steps, number - old, observer->tick);
    rp_widen(&tally->sizes, fabs(number - old), observer->tick);
    rp_widen(&tally->pauses, pause, observer->tick);
    if (pause > 1)
        rp_widen(&tally->rests, old, observer->tick);
    rp_end_streak(rp_state_streaks(tally, *before), pause, observer->tick);
    *start = observer->time;
}

/* For a TABLE with the same entities as OLD. */
static void note_column(const rp_observer *observer, const watch *its, uint32_t field,
                        const rp_table *table, const rp_table *old) {
    const rp_column *column = &table->columns[RP_FIRST_FIELD_COLUMN + field];
    for (uint32_t index = 0; index < rp_chunks_for(column->length); index++) {
        const rp_chunk *now = rp_column_chunk(column, index);
        const rp_chunk *then =
            rp_column_chunk(&old->columns[RP_FIRST_FIELD_COLUMN + field], index);
        double *start = its->starts + streaks_in(table) * index * RP_CHUNK_ROWS + field;
        if (now == then && observer->tallied)
            continue;
        for (uint32_t row = 0; row < now->count; row++, start += streaks_in(table)) {
            const rp_cell before = rp_chunk_get(then, column->type, row);
            note_cell(observer, &its->tally->fields[field], column->type,
                      rp_chunk_get(now, column->type, row), &before, start);
        }
    }
}

static void note_moved_column(const rp_observer *observer, const watch *its, uint32_t field,
                              const rp_table *table, const rp_table *old) {
    rp_field_tally *tally = &its->tally->fields[field];
    const rp_type type = rp_field_type(tally->field);
    for (uint32_t row = 0; row < rp_table_rows(table); row++) {
        const origin from = observer->origins[row];
        const uint32_t first = !from.table ? 0
                               : from.table == old
                                   ? RP_FIRST_FIELD_COLUMN + field - tally->field.index
                                   : rp_table_find(from.table, tally->field.schema);
        rp_cell before = {0};
        if (first)
            before = rp_column_get(&from.table->columns[first + tally->field.index],
                                   from.location.row);
        note_cell(observer, tally, type, field_at(table, field, row),
                  first ? &before : NULL,
                  its->next_starts + row * streaks_in(table) + field);
    }
}

/* Pairs of fields. */

typedef struct {
    double x, y;
} point;

static point point_at(const rp_column *x, int32_t partner, uint32_t row) {
    const rp_column *y = x + partner;
    return (point){number_of(rp_column_get(x, row), x->type),
                   number_of(rp_column_get(y, row), y->type)};
}

static void note_point(const rp_observer *observer, rp_field_tally *tally, point now,
                       const point *before) {
    rp_widen(&tally->lengths, now.x * now.x + now.y * now.y, observer->tick);
    if (before && now.x == before->x && now.y == before->y)
        return;
    tally->lengths.count++;
    if (!before)
        return;
    const point step = {now.x - before->x, now.y - before->y};
    rp_widen(&tally->strides, step.x * step.x + step.y * step.y, observer->tick);
    tally->strides.count++;
}

/* X and OLD are columns of the same entities. */
static void note_pair(const rp_observer *observer, rp_field_tally *tally,
                      const rp_column *x, const rp_column *old) {
    const int32_t partner = tally->partner;
    for (uint32_t index = 0; index < rp_chunks_for(x->length); index++) {
        const rp_chunk *chunk = rp_column_chunk(x, index);
        if (observer->tallied && chunk == rp_column_chunk(old, index) &&
            rp_column_chunk(x + partner, index) == rp_column_chunk(old + partner, index))
            continue;
        for (uint32_t i = 0, row = index * RP_CHUNK_ROWS; i < chunk->count; i++, row++) {
            const point before = point_at(old, partner, row);
            note_point(observer, tally, point_at(x, partner, row), &before);
        }
    }
}

static void note_moved_pair(const rp_observer *observer, rp_field_tally *tally,
                            const rp_column *x) {
    for (uint32_t row = 0; row < x->length; row++) {
        const origin from = observer->origins[row];
        const uint32_t first =
            from.table ? rp_table_find(from.table, tally->field.schema) : 0;
        point before = {0};
        if (first)
            before = point_at(&from.table->columns[first + tally->field.index],
                              tally->partner, from.location.row);
        note_point(observer, tally, point_at(x, tally->partner, row),
                   first ? &before : NULL);
    }
}

static void note_table(rp_observer *observer, uint32_t archetype, const rp_table *table) {
    const rp_table *old = rp_world_table(observer->last, archetype);
    const bool same = same_entities(table, old);
    const watch *its = &observer->watches[archetype];
    rp_archetype_tally *tally = tally_of(observer, archetype, table);
    rp_widen(&tally->rows, rp_table_rows(table), observer->tick);
    tally->rows.count += rp_table_rows(table);
    if (!same)
        note_arrivals(observer, archetype, table);
    for (uint32_t field = 0; field < tally->field_count; field++) {
        rp_field_tally *one = &tally->fields[field];
        const uint32_t column = RP_FIRST_FIELD_COLUMN + field;
        if (is_watched(rp_field_type(one->field)))
            (same ? note_column : note_moved_column)(observer, its, field, table, old);
        if (one->partner && same)
            note_pair(observer, one, &table->columns[column], &old->columns[column]);
        else if (one->partner)
            note_moved_pair(observer, one, &table->columns[column]);
    }
}

/* Populations. */

static void count_populations(rp_observer *observer, const rp_world *world) {
    for (size_t id = 0; id < observer->population_count; id++) {
        observer->populations[id].before = observer->populations[id].now;
        observer->populations[id].now = 0;
    }
    for (uint32_t archetype = 0; archetype < observer->watch_count; archetype++) {
        const rp_table *table = rp_world_table(world, archetype);
        for (uint32_t i = 0; rp_table_rows(table) && i < table->schema_count; i++) {
            const rp_schema *schema = table->schemas[i];
            observer->populations =
                with_zeros(observer->populations, &observer->population_count,
                           schema->id + 1, sizeof(population));
            population *its = &observer->populations[schema->id];
            if (!its->schema)
                *its = (population){.schema = schema, .spread = RP_NO_SPREAD};
            its->now += rp_table_rows(table);
        }
    }
}

static void note_populations(rp_observer *observer, const rp_world *world) {
    count_populations(observer, world);
    for (size_t id = 0; id < observer->population_count; id++) {
        population *its = &observer->populations[id];
        rp_widen(&its->spread, its->now, observer->tick);
        its->spread.count += its->now > its->before;
    }
}

/* The observer. */

rp_observer *rp_observer_new(void) { return rp_allocate(1, sizeof(rp_observer)); }

void rp_observer_free(rp_observer *observer) {
    for (size_t i = 0; i < observer->watch_count; i++) {
        rp_tally_free(observer->watches[i].tally);
        free(observer->watches[i].starts);
    }
    if (observer->last)
        rp_world_free(observer->last);
    free(observer->watches);
    free(observer->populations);
    free(observer->origins);
    free(observer);
}

static void keep_world(rp_observer *observer, const rp_world *world) {
    if (observer->last)
        rp_world_free(observer->last);
    observer->last = rp_world_copy(world);
}

void rp_observer_start(rp_observer *observer, const rp_world *world, double time) {
    if (observer->tallied)
        note_all_streaks(observer);
    watch_archetypes(observer, world);
    for (uint32_t archetype = 0; archetype < observer->watch_count; archetype++) {
        const rp_table *table = rp_world_table(world, archetype);
        free(observer->watches[archetype].starts);
        observer->watches[archetype].starts = table ? new_starts(table, time) : NULL;
    }
    count_populations(observer, world);
    keep_world(observer, world);
    observer->time = time;
    observer->tallied = false;
}

void rp_observe(rp_observer *observer, const rp_world *world, double time) {
    observer->time = time;
    observer->tick = rp_world_tick(world);
    watch_archetypes(observer, world);
    for (uint32_t archetype = 0; archetype < observer->watch_count; archetype++) {
        const rp_table *table = rp_world_table(world, archetype);
        if (!same_entities(table, rp_world_table(observer->last, archetype)))
            note_departures(observer, world, archetype);
        if (rp_table_rows(table))
            note_table(observer, archetype, table);
    }
    for (watch *its = observer->watches; its < observer->watches + observer->watch_count;
         its++)
        if (its->next_starts) {
            free(its->starts);
            *its = (watch){its->tally, its->next_starts, NULL};
        }
    note_populations(observer, world);
    keep_world(observer, world);
    observer->tallied = true;
}

const rp_world *rp_observed_world(const rp_observer *observer) { return observer->last; }

bool rp_observed_change(const rp_observer *observer, const rp_world *world,
                        rp_entity entity, rp_field_id field, double *change) {
    const rp_type type = rp_field_type(field);
    rp_cell now = {0};
    rp_cell before = {0};
    if (rp_get(world, entity, field, RP_PRESENT, &now) != RP_OK ||
        rp_get(observer->last, entity, field, RP_PRESENT, &before) != RP_OK)
        return false;
    *change = number_of(now, type) - number_of(before, type);
    return true;
}

void rp_observer_drain(rp_observer *observer, rp_tally_visitor visit, void *context) {
    if (observer->tallied)
        note_all_streaks(observer);
    observer->tallied = false;
    for (size_t i = 0; i < observer->watch_count; i++) {
        rp_archetype_tally **tally = &observer->watches[i].tally;
        if (*tally)
            visit.tally(*tally, context);
        rp_tally_free(*tally);
        *tally = NULL;
    }
    for (size_t id = 0; id < observer->population_count; id++) {
        population *its = &observer->populations[id];
        if (its->schema)
            visit.population(its->schema, its->spread, context);
        its->spread = RP_NO_SPREAD;
    }
}
