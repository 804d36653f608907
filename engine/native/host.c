#include "native/host.h"

#include "world/entity.h"

#include <string.h>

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

static void learn_table(const rp_routine *routine, const rp_table *table,
                        rp_known_table *known) {
    known->has = rp_routine_has(routine, table);
    known->count = 0;
    for (uint32_t i = 0; i < routine->field_count; i++) {
        const rp_field_id field = routine->fields[i].field;
        const uint32_t first = routine->sighted[i] ? rp_table_find(table, field.schema) : 0;
        if (first) {
            known->fields[known->count] = i;
            known->columns[known->count++] = first + field.index;
        }
    }
}

rp_component_set rp_host_sight(void *data, rp_entity entity, rp_cell *fields) {
    rp_host *host = data;
    rp_place place;
    if (!rp_directory_find(*rp_world_directory(host->world), entity, &place))
        return 0;
    const rp_table *table = rp_world_table(host->world, place.archetype);
    if (!table)
        return sight_slowly(host, entity, fields);

    rp_known_table *known = &host->tables[place.archetype % RP_KNOWN_TABLES];
    if (!known->has || known->archetype != place.archetype) {
        known->archetype = place.archetype;
        learn_table(host->routine, table, known);
    }
    for (uint32_t i = 0; i < known->count; i++)
        fields[known->fields[i]] =
            rp_column_get(&table->columns[known->columns[i]], place.row);
    return known->has;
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
