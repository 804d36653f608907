/* Saving the user's work on a crash, or on a call of exit() from C. The thread that it
 * happens to announces it through a pipe, and waits. Another thread, in Scheme, saves the
 * work and ends the process. */
#include "guile/init.h"
#include "guile/preemption.h"
#include "guile/primitives.h"
#include "guile/world.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* The thread may have held a lock that the other needs, so it does not wait for ever. */
enum { SECONDS_FOR_SAVING = 15 };

static atomic_int listener = -1;
static pid_t process; /* a child has the handlers too, until it runs its program */

/* Sends the signal or 0, the status for exit(), and whether this is the game's thread. */
static void announce(int signal, int status) {
    const unsigned char message[] = {signal, status, rp_is_game_thread()};
    if (getpid() != process || write(listener, message, sizeof message) < 0)
        return;
    sigset_t blocked; /* and no more: the collector stops threads with signals */
    sigemptyset(&blocked);
    sigaddset(&blocked, RP_PREEMPT);
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    for (int waits = 0; waits < SECONDS_FOR_SAVING * 10; waits++)
        usleep(100000);
}

static _Noreturn void die(int number) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    _exit(128 + number);
}

/* Called from the handler of SIGNAL. */
static void on_crash(int signal) {
    announce(signal, 0);
    die(signal);
}

static void on_exiting(int status, void *unused) {
    (void)unused;
    announce(0, status);
}

/* From now on, announces crashes to DESCRIPTOR; or if that is -1, to nobody. */
static SCM watch_crashes(SCM descriptor) {
    listener = scm_to_int(descriptor);
    if (!process) {
        process = getpid();
        on_exit(on_exiting, NULL);
        rp_install_signal_handlers(on_crash);
    }
    return SCM_UNSPECIFIED;
}

static SCM die_by(SCM signal) { die(scm_to_int(signal)); }

void rp_init_crashes(void) {
    rp_define_primitives((const rp_primitive[]){
        {"%watch-crashes!", 1, watch_crashes}, {"%die!", 1, die_by}, {0}});
}
