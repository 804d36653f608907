/* The objects that the running tick has lately had logged whole. Each is in a variable,
 * from %logged-0 on, so that the user's code can skip the write barrier by one comparison.
 */
#ifndef RP_GUILE_LOGGED_H
#define RP_GUILE_LOGGED_H

#include "guile/routine.h"

#include <libguile.h>
#include <stdbool.h>

/* Puts OBJECT in the variable with NUMBER, until the tick's writer or its world changes. */
void rp_note_logged(SCM number, SCM object);

/* Notes that the writer is a tick, for as long. */
void rp_note_ticking(void);

/* Whether a tick is known to be writing, and has logged the region at ADDRESS. */
bool rp_tick_has_logged(const void *address);

/* Native code skips the barrier for these pages: see routine.h. */
const rp_word *rp_logged_pages(void);

/* Adds to them the page of element INDEX of VECTOR, if the tick has logged it. */
void rp_note_logged_page(SCM vector, size_t index);

#endif
