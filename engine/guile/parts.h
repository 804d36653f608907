/* Parts: a component with values for some of its fields, such as (position #:x 3), which
 * `spawn!' and `attach!' take.
 *
 * A game makes them by the thousand, so each is one small object. They know fields by name,
 * and so outlast a migration. */
#ifndef RP_GUILE_PARTS_H
#define RP_GUILE_PARTS_H

#include <libguile.h>

typedef struct {
    SCM name;
    SCM value;
} rp_part_field;

typedef struct {
    scm_t_bits tag : 16; /* the first word of a smob, which has its flags above its type */
    scm_t_bits count : 48;
    SCM owner; /* the component's handle */
    rp_part_field fields[];
} rp_part;

/* NULL if OBJECT is no part. */
const rp_part *rp_as_part(SCM object);

#endif
