/* The engine's two entry points: as an extension that plain Guile loads, and as the reprise
 * command. */
#ifndef RP_EXTENSION_H
#define RP_EXTENSION_H

/* Defines the primitives in the current module. This is what load-extension calls. */
void rp_init_extension(void);

/* Boots Guile, calls PREPARE, and runs the reprise command. */
_Noreturn void rp_run_command(int argc, char **argv, void (*prepare)(void));

#endif
