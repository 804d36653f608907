/* Rules' networks, from the descriptions that rules/networks.scm gives. */
#ifndef RP_GUILE_NETWORKS_H
#define RP_GUILE_NETWORKS_H

#include "rules/network.h"

#include <libguile.h>

static inline const rp_network *rp_to_network(SCM pointer) {
    return SCM_POINTER_VALUE(pointer);
}

/* LIST has (END? POINT LEAST MOST) for each. The collector has the result. */
rp_bounds rp_to_bounds(SCM list);

#endif
