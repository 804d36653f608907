/* The host: what answers a kernel's questions about the rest of the world. */
#ifndef RP_HOST_H
#define RP_HOST_H

#include "native/routine.h"
#include "sim/survey.h"

/* What a search is among. */
typedef struct {
    rp_stock stock;
    rp_query filter;
} rp_inquiry;

/* Where the tables of an archetype keep the fields that are sighted. */
typedef struct {
    uint32_t archetype;
    rp_component_set has; /* zero if this is not in use */
    uint32_t count;
    uint8_t fields[RP_MOST_SWEPT_FIELDS];
    uint16_t columns[RP_MOST_SWEPT_FIELDS];
} rp_known_table;

enum { RP_KNOWN_TABLES = 8 };

/* All that follows SURVEY starts as zero. */
typedef struct {
    rp_world *world;
    const rp_routine *routine;
    rp_survey *survey;
    bool surveyed; /* clear this whenever colliders may have changed */
    rp_known_table tables[RP_KNOWN_TABLES];
} rp_host;

/* As in rp_call. */
rp_component_set rp_host_sight(void *host, rp_entity entity, rp_cell *fields);
long rp_host_search(void *host, const void *inquiry, int round, const double *area,
                    rp_entity *found, long room);

#endif
