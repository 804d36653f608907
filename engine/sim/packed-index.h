/* A census: the colliders that match one filter, packed for many questions of about one
 * size while none of them changes.
 *
 * It gives the answers that a survey would, several times as fast, but cannot follow the
 * world. So it is worth taking only where most of what it counts is about to ask. */
#ifndef RP_PACKED_INDEX_H
#define RP_PACKED_INDEX_H

#include "sim/spatial-cache.h"

typedef struct rp_census rp_census;

typedef struct {
    rp_entity entity;
    rp_place place; /* as the directory has it */
} rp_resident;

/* For circles of about RADIUS. The colliders that it looks at come off *ALLOWANCE. Returns
 * NULL if there are more, or any that has a flaw, has tiles, or is much larger than such a
 * circle. */
rp_census *rp_census_take(rp_question question, double radius, size_t *allowance);

/* CENSUS may be NULL. */
void rp_census_free(rp_census *census);

/* Sets *FOUND, until the next question, to those that rp_survey_circle() would give, and
 * returns their number; or returns -1 if the circle is not one that the census is good for.
 */
long rp_census_circle(rp_census *census, rp_vector centre, double radius,
                      const rp_resident **found);

#endif
