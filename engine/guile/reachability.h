/* Finding the objects in the undo log that no world can reach any more, such as those that
 * a tick made, changed and threw away.
 *
 * The collector cannot do that, since the log itself holds them. What the log has kept of
 * an object counts only if the object can be reached in some other way, so this marks the
 * heap once more, as conservatively as the collector does. */
#ifndef RP_GUILE_REACHABILITY_H
#define RP_GUILE_REACHABILITY_H

#include "world/regions.h"

#include <libguile.h>

typedef struct {
    size_t old_bytes; /* of what only other worlds than the present lead to */
    size_t count;
    rp_region *regions[]; /* of the objects that none does */
} rp_unreachable;

/* Starts from ROOTS and the atoms. FOUND is zeroed, and has room for all the regions. */
void rp_find_unreachable(SCM roots, rp_unreachable *found);

#endif
