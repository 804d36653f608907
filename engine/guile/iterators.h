/* Iterators from Scheme. iterators.c has the primitive that hands whole columns, as
 * bytevectors, to a system that is compiled to unboxed bytecode. */
#ifndef RP_GUILE_ITERATORS_H
#define RP_GUILE_ITERATORS_H

#include "world/iterator.h"

#include <libguile.h>

/* Fills ACCESSES from FIELDS, a list of (schema name written? ...). Returns their
 * number. */
uint32_t rp_to_accesses(SCM fields, rp_access *accesses);

#endif
