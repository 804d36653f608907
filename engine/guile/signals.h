/* What happens on the signals that code causes itself. Only the reprise command asks for
 * this; under plain Guile no handler is installed.
 *
 * preemption.c gets a thread out of one of Guile's own C procedures, where that is safe:
 * when it has run for too long, has overflowed the C stack, or has made GMP abort.
 * crashes.c deals with the rest, by having another thread save what it can. */
#ifndef RP_SIGNALS_H
#define RP_SIGNALS_H

#include <signal.h>

/* Ignored by default, and sent by nothing else. */
#define RP_PREEMPT SIGURG

/* Installs the handlers of preemption.c, which pass what they cannot mend to rp_crash(). */
void rp_catch_faults(void);

/* From the handler of SIGNAL: reports it, and waits for the process to be ended. */
_Noreturn void rp_crash(int signal);

#endif
