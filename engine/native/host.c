#include "native/host.h"

#include "sim/packed-index.h"
#include "world/entity.h"
#include "world/memory.h"
#include "world/query.h"

#include <stdlib.h>
#include <string.h>

enum {
    KNOWN_TABLES = 8,
    MOST_CENSUSES = 4,
    FEWEST_ASKING = 32,  /* rows, for a census to be of use */
    COUNTED_FOR_EACH = 8 /* colliders that a row pays for the counting of */
};

/* Where a table keeps the fields that are sighted. */
typedef struct {
    uint32_t archetype;
    const rp_table *table; /* NULL if this is not in use */
    rp_component_set has;
    uint32_t count;
    uint8_t fields[RP_MOST_SWEPT_FIELDS];
    const rp_column *columns[RP_MOST_SWEPT_FIELDS];
} known_table;

struct rp_host {
    rp_world *world;
    const rp_routine *routine;
    known_table tables[KNOWN_TABLES];
    rp_survey *survey;
    bool surveyed;    /* since colliders last changed */
    size_t allowance; /* for censuses */
    uint32_t census_count;
    const rp_inquiry *inquiries[MOST_CENSUSES];
    rp_census *censuses[MOST_CENSUSES]; /* for each of those, or NULL */
    const rp_resident *next, *end; /* what a census last found, and is yet to be sighted */
};

rp_host *rp_host_new(rp_world *world, const rp_routine *routine, rp_survey *survey) {
    rp_host *host = rp_allocate(1, sizeof *host);
    host->world = world;
    host->routine = routine;
    host->survey = survey;
    const size_t rows =
        routine->searches && !routine->moves ? rp_query_count(world, &routine->query) : 0;
    host->allowance = rows < FEWEST_ASKING ? 0 : COUNTED_FOR_EACH * rows;
    return host;
}

void rp_host_forget_tables(rp_host *host) {
    for (int i = 0; host && i < KNOWN_TABLES; i++)
        host->tables[i].table = NULL;
}

void rp_host_forget(rp_host *host) {
    if (!host)
        return;
    host->surveyed = false;
    host->next = host->end = NULL;
    rp_host_forget_tables(host);
    while (host->census_count)
        rp_census_free(host->censuses[--host->census_count]);
}

void rp_host_free(rp_host *host) {
    rp_host_forget(host);
    free(host);
}

/* Sightings. */

/* For an entity that has lost its life or changed its components in this query. */
static rp_component_set sight_slowly(const rp_host *host, rp_entity entity,
                                     rp_cell *fields) {
    const rp_routine *routine = host->routine;
    rp_component_set has = rp_alive(host->world, entity);
    for (uint32_t i = 0; i < routine->component_count; i++)
        if (rp_has(host->world, entity, routine->components[i]))
            has |= UINT64_C(2) << i;
    for (uint32_t i = 0; i < routine->field_count; i++)
        if (routine->sighted[i])
            rp_get(host->world, entity, routine->fields[i].field, RP_PRESENT, &fields[i]);
    return has;
}

static void learn_table(const rp_routine *routine, known_table *known) {
    known->has = rp_routine_has(routine, known->table);
    known->count = 0;
    for (uint32_t i = 0; i < routine->field_count; i++) {
        const rp_field_id field = routine->fields[i].field;
        const uint32_t first = rp_table_find(known->table, field.schema);
        if (first && routine->sighted[i]) {
            known->fields[known->count] = i;
            known->columns[known->count++] = &known->table->columns[first + field.index];
        }
    }
}

/* NULL if PLACE is in no table. */
static inline const known_table *table_at(rp_host *host, rp_place place) {
    known_table *known = &host->tables[place.archetype % KNOWN_TABLES];
    if (!known->table || known->archetype != place.archetype) {
        known->archetype = place.archetype;
        known->table = rp_world_table(host->world, place.archetype);
        if (!known->table)
            return NULL;
        learn_table(host->routine, known);
    }
    return known;
}

/* What a search has found is mostly sighted next, in that order. */
static bool locate(rp_host *host, rp_entity entity, rp_place *place) {
    while (host->next != host->end && host->next->entity < entity)
        host->next++;
    if (host->next == host->end || host->next->entity != entity)
        return rp_world_find(host->world, entity, place);
    *place = host->next->place;
    return true;
}

rp_component_set rp_host_sight(void *data, rp_entity entity, rp_cell *fields) {
    rp_host *host = data;
    rp_place place;
    if (!locate(host, entity, &place))
        return 0;
    const known_table *known = table_at(host, place);
    if (!known)
        return sight_slowly(host, entity, fields);
    for (uint32_t i = 0, count = known->count; i < count; i++)
        fields[known->fields[i]] = rp_column_get(known->columns[i], place.row);
    return known->has;
}

/* Searches. */

static rp_census *census_for(rp_host *host, const rp_inquiry *inquiry, rp_question question,
                             double radius) {
    for (uint32_t i = 0; i < host->census_count; i++)
        if (host->inquiries[i] == inquiry)
            return host->censuses[i];
    if (!host->allowance || host->census_count == MOST_CENSUSES)
        return NULL;
    host->inquiries[host->census_count] = inquiry;
    return host->censuses[host->census_count++] =
               rp_census_take(question, radius, &host->allowance);
}

static bool within(double number, double least) {
    return number >= least && number <= RP_FARTHEST;
}

long rp_host_search(void *data, const void *inquiry, int round, const double *area,
                    rp_entity *found, long room) {
    rp_host *host = data;
    const rp_inquiry *among = inquiry;
    if (!within(area[0], -RP_FARTHEST) || !within(area[1], -RP_FARTHEST) ||
        !within(area[2], 0) || !(round || within(area[3], 0)))
        return -1;

    const rp_question question = {host->world, &among->stock, &among->filter,
                                  .again = host->surveyed};
    const rp_vector point = {{area[0], area[1]}};
    rp_census *census = round ? census_for(host, among, question, area[2]) : NULL;
    const rp_resident *residents;
    const long count = census ? rp_census_circle(census, point, area[2], &residents) : -1;
    if (count >= 0) {
        host->next = residents;
        host->end = residents + count;
        for (long i = 0; i < count && i < room; i++)
            found[i] = residents[i].entity;
        return count <= room ? count : -1;
    }

    const rp_answer answer =
        round ? rp_survey_circle(host->survey, question, point, area[2])
              : rp_survey_area(
                    host->survey, question,
                    (rp_box){point, rp_plus(point, (rp_vector){{area[2], area[3]}})});
    host->surveyed = !host->routine->moves;
    if (answer.flaw.kind || (long)answer.count > room)
        return -1;
    memcpy(found, answer.entities, answer.count * sizeof *found);
    return (long)answer.count;
}
