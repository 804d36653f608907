/* The watchpoint: a thunk that is called before each write to the game's world, and each
 * assignment of a top-level variable, while a debugger runs a tick again in bytecode. */
#ifndef RP_GUILE_WATCHPOINT_H
#define RP_GUILE_WATCHPOINT_H

#include <stdbool.h>

/* Only the game's thread may use these. */
extern bool rp_has_watchpoint;

void rp_call_watchpoint(void);

static inline void rp_before_write(void) {
    if (rp_has_watchpoint)
        rp_call_watchpoint();
}

#endif
