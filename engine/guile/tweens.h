/* Stepping the world's tweens, between the turns of scripts. */
#ifndef RP_GUILE_TWEENS_H
#define RP_GUILE_TWEENS_H

#include "sim/tweens.h"

#include <libguile.h>

/* Has the next function go by the world's tweens as they are now, and returns whether there
 * are any. SCHEMAS lists those of all components and resources, and is the same object
 * while they stay the same. */
bool rp_load_tweens(SCM schemas);

/* As rp_step_tweens(). */
rp_script rp_step_loaded_tweens(int64_t first, int64_t end);

#endif
