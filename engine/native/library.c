#include "native/library.h"

#include "world/hash.h"
#include "world/memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct rp_library {
    void *handle;
    rp_kernel *kernel;
};

/* A kernel must compute what Guile would, bit for bit: no fused multiply-add, no folding
 * of sin() and its like by anything but the C library, and, which -frounding-math sees
 * to, no rewriting of 0.0 - i as -i. */
#define FLAGS                                                                              \
    "-O3", "-ffp-contract=off", "-fno-trapping-math", "-fno-math-errno", "-fno-builtin",   \
        "-frounding-math", "-fPIC", "-shared", "-pipe", "-w"

/* The kernels of a packed game must run on any processor of the family. */
static bool is_portable(void) { return getenv("REPRISE_PACK"); }

static uint64_t hash_text(uint64_t hash, const char *text) {
    return XXH3_64bits_withSeed(text, strlen(text), hash);
}

/* Home folders are shared between machines, and -march=native code is not. */
static uint64_t hash_processor(uint64_t hash) {
    FILE *info = fopen("/proc/cpuinfo", "re");
    if (!info)
        return hash;
    char line[4096];
    while (fgets(line, sizeof line, info) && line[0] != '\n')
        if (strstr(line, "flags") == line || strstr(line, "Features") == line)
            hash = hash_text(hash, line);
    fclose(info);
    return hash;
}

static uint64_t cache_key(const char *source) {
    static const char *const flags[] = {FLAGS};
    uint64_t hash = hash_text(is_portable() ? 0 : hash_processor(0), source);
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        hash = hash_text(hash, flags[i]);
    return hash;
}

static bool report(rp_build_error *error, const char *what, const char *why) {
    snprintf(error->text, sizeof error->text, "%.100s: %.900s", what, why);
    return false;
}

/* Runs cc with the file INPUT as its standard input, and LOG for what it says. */
static bool run_compiler(int input, int log, const char *object, rp_build_error *error) {
    const char *target = is_portable() ? "-mtune=generic" : "-march=native";
    const char *const command[] = {"cc", FLAGS,  target, "-xc", "-",
                                   "-o", object, "-lm",  NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
    pid_t child;
    const int failure =
        posix_spawnp(&child, command[0], &actions, NULL, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return report(error, "cannot run the C compiler `cc'", strerror(failure));

    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (status == 0)
        return true;
    char said[sizeof error->text];
    const ssize_t size = pread(log, said, sizeof said - 1, 0);
    said[size > 0 ? size : 0] = '\0';
    return report(error, "the C compiler failed", said);
}

/* Other games may share the cache, so OBJECT appears whole or not at all. */
static bool build(const char *source, const char *object, rp_build_error *error) {
    char draft[PATH_MAX + 32];
    snprintf(draft, sizeof draft, "%s.%d", object, gettid());
    const int input = memfd_create("source", MFD_CLOEXEC);
    const int log = memfd_create("log", MFD_CLOEXEC);
    bool built;
    if (input < 0 || log < 0 || pwrite(input, source, strlen(source), 0) < 0)
        built = report(error, "cannot prepare the C source", strerror(errno));
    else
        built = run_compiler(input, log, draft, error) &&
                (rename(draft, object) == 0 ||
                 report(error, "cannot write to the cache", strerror(errno)));
    close(input);
    close(log);
    return built;
}

static rp_library *load(const char *object) {
    void *handle = dlopen(object, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        return NULL;
    rp_kernel *kernel = (rp_kernel *)dlsym(handle, "kernel");
    if (!kernel) {
        dlclose(handle);
        return NULL;
    }
    rp_library *library = rp_allocate(1, sizeof *library);
    *library = (rp_library){handle, kernel};
    return library;
}

rp_library *rp_library_open(const char *source, const char *cache, rp_build_error *error) {
    char object[PATH_MAX];
    snprintf(object, sizeof object, "%s/%016" PRIx64 ".so", cache, cache_key(source));
    rp_library *library = load(object);
    if (!library && build(source, object, error) && !(library = load(object))) {
        const char *why = dlerror();
        report(error, "cannot load the compiled system", why ? why : "it has no kernel");
    }
    return library;
}

void rp_library_close(rp_library *library) {
    dlclose(library->handle);
    free(library);
}

rp_kernel *rp_library_kernel(const rp_library *library) { return library->kernel; }
