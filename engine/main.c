/* The reprise command: sets the process up for a long life, and boots Guile. */
#include "collector.h"
#include "guile/extension.h"
#include "media/window.h"
#include "world/math-choice.h"

#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static bool will_open_window;

/* A wrong guess only wastes some time. */
static bool asks_for_window(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (!strcmp(argv[i], "--headless") || !strcmp(argv[i], "--compile"))
            return false;
    return getenv("REPRISE_PACK") || (argc > 1 && !strcmp(argv[1], "run"));
}

/* Booting Guile needs the dynamic loader, which loading a driver would hold. */
static void prepare(void) {
    rp_tune_memory();
    if (will_open_window)
        rp_window_prepare();
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "C.UTF-8");
    signal(SIGPIPE, SIG_IGN); /* a client may hang up at any time */
    signal(SIGTTIN, SIG_IGN); /* a game in the background runs on without its terminal */
    rp_has_portable_math = true;
    will_open_window = asks_for_window(argc, argv);
    rp_run_command(argc, argv, prepare);
}
