/* Signal handlers that get a thread out of one of Guile's own C procedures: when it has run
 * for too long, has overflowed the C stack, or has made GMP abort. Those procedures check
 * neither for interrupts nor, in the printer, for the end of the stack.
 *
 * A handler does what such a check would have done. It may do so only if all the frames
 * back to Scheme code are Guile's or GMP's: the C library, the collector and the engine may
 * be holding locks, or be half way through a change.
 *
 * Only the reprise command installs the handlers; under plain Guile there are none. */
#ifndef RP_GUILE_PREEMPTION_H
#define RP_GUILE_PREEMPTION_H

#include <signal.h>

/* Ignored by default, and sent by nothing else. */
#define RP_PREEMPT SIGURG

/* Installs the handlers. They pass a signal that they cannot recover from to ON_CRASH,
 * which must not return. */
void rp_install_signal_handlers(void (*on_crash)(int signal));

#endif
