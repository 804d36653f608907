/* Loans: the places that a fork changes although they are code, and no part of the world.
 * Their contents are put back when the fork ends, and they stay code. */
#ifndef RP_GUILE_LOANS_H
#define RP_GUILE_LOANS_H

#include "world/regions.h"

#include <libguile.h>

/* Whether a fork is open that has to put back its changes to OBJECT, which may be a
 * TOP_LEVEL variable. This calls Scheme. */
bool rp_is_lendable(SCM object, bool top_level);

/* Call before writing to EXTENT, which is in the lendable OBJECT or belongs to it. Returns
 * whether its contents have been kept just now. */
bool rp_lend(SCM object, rp_extent extent);

/* Call before a write that no fork may undo. If EXTENT is on loan, it will not be put back,
 * and nor will the rest of a hash table that it is part of. */
void rp_cancel_loans(rp_extent extent);

#endif
