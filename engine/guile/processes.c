/* Primitives that start child processes that cannot outlive this one. Any thread may call
 * these. */
#include "guile/init.h"
#include "guile/primitives.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STREAMS = 3, LIFELINE = STREAMS };

/* The child gets DESCRIPTORS as its first few, and no others. Returns 0 or an errno. */
static int spawn(pid_t *child, char *const *command, const int descriptors[LIFELINE + 1],
                 bool own_group) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i <= LIFELINE; i++)
        posix_spawn_file_actions_adddup2(&actions, descriptors[i], i);
    posix_spawn_file_actions_addclosefrom_np(&actions, LIFELINE + 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, own_group ? POSIX_SPAWN_SETPGROUP : 0);
    const int failure =
        posix_spawnp(child, command[0], &actions, &attributes, command, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* Has the kernel kill OWNER, a process or a negated group, when the pipe that READER reads
 * loses its last writer. That holds for as long as any process has READER open. */
static void kill_on_hangup(int reader, pid_t owner) {
    fcntl(reader, F_SETOWN, owner);
    fcntl(reader, F_SETSIG, SIGKILL);
    fcntl(reader, F_SETFL, O_ASYNC);
}

/* Starts COMMAND, a list of a program and its arguments, with the three STREAMS, which are
 * descriptors. Returns its id and its lifeline, a descriptor. When that is closed, as it is
 * however this process ends, the child is killed, and so is its OWN_GROUP if it has one. */
static SCM start_process(SCM command, SCM streams, SCM own_group) {
    scm_dynwind_begin(0);
    char **words = scm_calloc((scm_to_size_t(scm_length(command)) + 1) * sizeof *words);
    scm_dynwind_free(words);
    for (char **word = words; scm_is_pair(command); command = scm_cdr(command))
        scm_dynwind_free(*word++ = scm_to_locale_string(scm_car(command)));
    int descriptors[LIFELINE + 1], lifeline[2];
    for (int i = 0; i < STREAMS; i++, streams = scm_cdr(streams))
        descriptors[i] = scm_to_int(scm_car(streams));
    if (pipe2(lifeline, O_CLOEXEC) != 0)
        scm_syserror("start-process");
    descriptors[LIFELINE] = lifeline[0];
    pid_t child;
    const int failure = spawn(&child, words, descriptors, scm_is_true(own_group));
    if (failure)
        close(lifeline[1]);
    else
        kill_on_hangup(lifeline[0], scm_is_true(own_group) ? -child : child);
    close(lifeline[0]);
    if ((errno = failure))
        scm_syserror("start-process");
    scm_dynwind_end();
    return scm_c_values((SCM[]){scm_from_int(child), scm_from_int(lifeline[1])}, 2);
}

/* Returns a port to a new file that is in no folder. */
static SCM open_memory_file(void) {
    const int file = memfd_create("reprise", MFD_CLOEXEC);
    if (file < 0)
        scm_syserror("open-memory-file");
    return scm_fdopen(scm_from_int(file), scm_from_latin1_string("r+"));
}

void rp_init_processes(void) {
    rp_define_primitives((const rp_primitive[]){{"%start-process", 3, start_process},
                                                {"%open-memory-file", 0, open_memory_file},
                                                {0}});
}
