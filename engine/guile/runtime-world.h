/* The part of the runtime of routines (routine.h) that reads and changes the world. */
#ifndef RP_GUILE_RUNTIME_WORLD_H
#define RP_GUILE_RUNTIME_WORLD_H

#include "guile/runtime.h"

extern const rp_world_runtime rp_engine_runtime;

/* Sets the cursors of ROUTINE's resources, for a run in WORLD. */
void rp_find_resources(rp_linked *routine, const rp_world *world);

#endif
