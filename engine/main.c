/* The reprise command: sets the process up for a long life, and boots Guile. */
#include "collector.h"
#include "guile/extension.h"
#include "world/math-choice.h"

#include <locale.h>
#include <signal.h>

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "C.UTF-8");
    signal(SIGPIPE, SIG_IGN); /* a client may hang up at any time */
    signal(SIGTTIN, SIG_IGN); /* a game in the background runs on without its terminal */
    rp_has_portable_math = true;
    rp_run_command(argc, argv, rp_tune_memory);
}
