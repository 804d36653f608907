/* Tunes the garbage collector for a game that runs all day.
 *
 * Guile adds a root set for every piece of compiled code that it loads, and libgc aborts at
 * about two thousand: an afternoon at the REPL. Linking collector.c into the executable
 * puts its GC_add_roots(), which keeps any number, in the place of libgc's. */
#ifndef RP_COLLECTOR_H
#define RP_COLLECTOR_H

/* Call once Guile has started. */
void rp_tune_memory(void);

#endif
