#include "guile/preemption.h"

#include "guile/init.h"
#include "guile/primitives.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

static struct {
    void (*on_crash)(int signal);   /* NULL until the handlers are installed */
    const void *guile, *gmp, *libc; /* where each is loaded */
    const void *calls_scheme;       /* scm_call_n(), below which is Scheme code */
} process;

/* The low end of each protected stack is a reserve of guard pages, in several bands. The
 * lowest are the signal stack. The others are closed, and a fault opens them one at a
 * time. */
enum { BANDS = 32, SIGNAL_BANDS = 2, BANDS_FOR_A_CRASH = 6, BAND_BYTES = 32 << 10 };

static _Thread_local struct {
    pid_t id;       /* or 0, until the thread first calls protect_stack() */
    char *stack;    /* its low end, or NULL until that has been found */
    size_t size;    /* of that */
    char *reserve;  /* or NULL */
    bool opened;    /* whether any band is open */
    int fatal;      /* a signal that is waiting to be handled on the usual stack */
    bool overflow;  /* or an overflow that is */
    double asked;   /* when RP_PREEMPT last came */
    double started; /* the thread's own clock, when the present run of those began */
} self;

/* Finding out what code a signal has interrupted. */

static const void *library_of(const char *function) {
    Dl_info found;
    return dladdr(dlsym(RTLD_DEFAULT, function), &found) ? found.dli_fbase : NULL;
}

/* Returns whether the code that a handler has interrupted can be left. The handler returns
 * to TRAMPOLINE. If ABORTING, that code has to be the C library's, as called by GMP. */
static bool can_leave(const void *trampoline, bool aborting) {
    void *frames[64];
    const int count = backtrace(frames, sizeof frames / sizeof *frames);
    int next = 0;
    while (next < count && frames[next++] != trampoline)
        continue;
    const int first = next;
    for (; next < count; next++) {
        Dl_info frame;
        if (!dladdr(frames[next], &frame) || frame.dli_saddr == process.calls_scheme)
            break; /* Scheme code, compiled just in time or not */
        if (aborting && frame.dli_fbase == process.libc)
            continue;
        if (frame.dli_fbase != process.gmp &&
            (aborting || frame.dli_fbase != process.guile))
            return false;
        aborting = false;
    }
    return next > first && !aborting;
}

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Returns whether this thread has been running, and not waiting for a processor, for a
 * while since it was first asked to stop. Scheme code would have stopped by then. */
static bool is_stuck(void) {
    const double now = seconds_on(CLOCK_MONOTONIC),
                 own = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    if (now - self.asked > 1)
        self.started = own;
    self.asked = now;
    return own - self.started > 0.02;
}

/* The handlers. */

static _Noreturn void crash(int signal) {
    process.on_crash(signal);
    __builtin_unreachable();
}

static void on_preempt(int signal) {
    (void)signal;
    const int error = errno;
    const void *trampoline = __builtin_return_address(0);
    if (self.fatal)
        crash(self.fatal);
    if (self.overflow) {
        self.overflow = false;
        if (can_leave(trampoline, false))
            scm_report_stack_overflow();
    } else if (is_stuck() && can_leave(trampoline, false)) {
        self.asked = 0;
        scm_async_tick();
    }
    errno = error;
}

static void on_abort(int signal) {
    if (self.id && can_leave(__builtin_return_address(0), true))
        rp_raise("a number has become too large", SCM_EOL);
    crash(signal);
}

static char *band(size_t number) { return self.reserve + number * BAND_BYTES; }

static void open_reserve_from(size_t number) {
    (void)*(volatile char *)band(BANDS); /* the first thread's stack grows when touched */
    mprotect(band(number), (BANDS - number) * BAND_BYTES, PROT_READ | PROT_WRITE);
    self.opened = true;
}

/* Runs on the signal stack, where neither Guile nor the collector can. The rest is done by
 * on_preempt(), as soon as this has returned. */
static void on_fault(int signal, siginfo_t *fault, void *context) {
    (void)context;
    const char *address = fault->si_addr;
    if (self.fatal || !self.reserve)
        crash(signal);
    self.overflow = address >= band(BANDS_FOR_A_CRASH + 1) && address < band(BANDS);
    self.fatal = self.overflow ? 0 : signal;
    open_reserve_from(self.overflow ? (size_t)(address - self.reserve) / BAND_BYTES - 1
                                    : SIGNAL_BANDS);
    raise(RP_PREEMPT);
}

void rp_install_signal_handlers(void (*on_crash)(int signal)) {
    process.on_crash = on_crash;
    process.guile = library_of("scm_call_n");
    process.gmp = library_of("__gmpz_init");
    process.libc = library_of("gnu_get_libc_version");
    process.calls_scheme = dlsym(RTLD_DEFAULT, "scm_call_n");
    backtrace((void *[1]){NULL}, 1); /* which loads a library the first time */

    /* These handlers may never return. Without SA_RESTART, a blocked read is woken. */
    struct sigaction action = {.sa_handler = on_preempt, .sa_flags = SA_NODEFER};
    sigaction(RP_PREEMPT, &action, NULL);
    action.sa_handler = on_abort;
    sigaction(SIGABRT, &action, NULL);
    sigaction(SIGFPE, &action, NULL); /* what GMP raises since 6.3 */

    action =
        (struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    sigaction(SIGILL, &action, NULL);
}

/* The primitives. */

static void close_reserve(void) {
    mprotect(band(SIGNAL_BANDS), (size_t)(BANDS - SIGNAL_BANDS) * BAND_BYTES, PROT_NONE);
    self.opened = false;
}

static void find_stack(void) {
    pthread_attr_t attributes;
    if (self.stack || pthread_getattr_np(pthread_self(), &attributes))
        return;
    pthread_attr_getstack(&attributes, (void **)&self.stack, &self.size);
    pthread_attr_destroy(&attributes);
}

static void make_reserve(void) {
    const size_t bytes = (size_t)BANDS * BAND_BYTES, most = (size_t)64 << 20;
    find_stack();
    if (self.size < 6 * bytes) /* Guile's own checks allow four fifths of a stack */
        return;
    char *start = self.stack + self.size - MIN(self.size, most);
    start += -(uintptr_t)start % (64 << 10);
    if (mmap(start, bytes, PROT_READ | PROT_WRITE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS,
             -1, 0) == MAP_FAILED)
        return;
    self.reserve = start;
    close_reserve();
    sigaltstack(&(stack_t){.ss_sp = start, .ss_size = (size_t)SIGNAL_BANDS * BAND_BYTES},
                NULL);
}

/* Sees that an overflow of this thread's C stack is caught, and returns the thread's id. */
static SCM protect_stack(void) {
    if (!self.id) {
        self.id = gettid();
        if (process.on_crash)
            make_reserve();
    } else if (self.opened && (char *)__builtin_frame_address(0) > band(BANDS + 1)) {
        close_reserve();
    }
    return scm_from_int(self.id);
}

/* Has the thread ID run its pending asyncs, if it is in C code that can be left. */
static SCM preempt(SCM id) {
    tgkill(getpid(), scm_to_int(id), RP_PREEMPT);
    return SCM_UNSPECIFIED;
}

void rp_init_preemption(void) {
    find_stack(); /* now, since for the first thread that takes longer with each module */
    rp_define_primitives((const rp_primitive[]){
        {"%protect-stack!", 0, protect_stack}, {"%preempt!", 1, preempt}, {0}});
}
