/* Primitives that drop from the undo log what no world can reach, and that look after the
 * collector.
 *
 * The search takes several frames, so a child process can make it while the game goes on.
 * That sees the memory as it was at the fork, and what was out of reach then stays so. */
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/reachability.h"
#include "guile/world.h"

#include <gc/gc.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Both processes have this, and an rp_unreachable after it. */
typedef struct {
    size_t size;
    atomic_bool done;
} outcome;

static outcome *awaited; /* or NULL */
static pid_t searcher;   /* or zero, if that was this process */

static rp_unreachable *findings(void) { return (rp_unreachable *)(awaited + 1); }

static void search(SCM roots) {
    rp_find_unreachable(roots, findings());
    awaited->done = true;
}

static pid_t search_in_child(SCM roots) {
    enum { NICENESS = 10 };
    GC_atfork_prepare();
    const pid_t child = fork();
    if (child) {
        GC_atfork_parent();
        return child > 0 ? child : 0;
    }
    GC_atfork_child();
    closefrom(0);
    setpriority(PRIO_PROCESS, 0, NICENESS);
    search(roots);
    _exit(0);
}

/* Begins a search from ROOTS, unless one is under way. */
static SCM start_pruning(SCM roots, SCM in_background) {
    rp_check_game_thread();
    if (awaited)
        return SCM_UNSPECIFIED;
    rp_atoms_collect_now(rp_store_atoms(rp_the_store()));
    const size_t size = sizeof(outcome) + sizeof(rp_unreachable) +
                        rp_the_undo_log()->regions.count * sizeof(rp_region *);
    void *shared =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        scm_syserror("start-pruning");
    awaited = shared;
    awaited->size = size;
    searcher = scm_is_true(in_background) ? search_in_child(roots) : 0;
    if (!searcher)
        search(roots);
    return SCM_UNSPECIFIED;
}

/* If the search has ended, or once it has if WAIT, drops what it has found and returns the
 * bytes of old objects. Otherwise, and if its process was killed, returns #f. */
static SCM finish_pruning(SCM wait) {
    rp_check_game_thread();
    if (!awaited || (searcher && !waitpid(searcher, NULL, scm_is_true(wait) ? 0 : WNOHANG)))
        return SCM_BOOL_F;
    SCM old_bytes = SCM_BOOL_F;
    if (awaited->done) {
        const rp_unreachable *found = findings();
        for (size_t i = 0; i < found->count; i++)
            found->regions[i]->forgotten = true;
        if (found->count)
            rp_undo_log_sweep(rp_the_undo_log());
        old_bytes = scm_from_size_t(found->old_bytes);
    }
    munmap(awaited, awaited->size);
    awaited = NULL;
    return old_bytes;
}

static SCM region_count(void) { return scm_from_size_t(rp_the_undo_log()->regions.count); }

static SCM holding_count(void) {
    return scm_from_size_t(rp_atoms_holding(rp_store_atoms(rp_the_store())));
}

static SCM log_bytes(void) { return scm_from_size_t(rp_the_undo_log()->scanned_bytes); }

static SCM collection_count(void) { return scm_from_size_t(GC_get_gc_no()); }

/* Collects garbage if the collector would soon do so by itself. */
static SCM collect_early(void) {
    const size_t least = GC_get_min_bytes_allocd(), by_heap = GC_get_heap_size() / 4;
    const size_t made = GC_get_bytes_since_gc();
    if (made > least / 4 * 3 && made > by_heap)
        GC_gcollect();
    return SCM_UNSPECIFIED;
}

void rp_init_pruning(void) {
    rp_define_primitives((const rp_primitive[]){{"%start-pruning!", 2, start_pruning},
                                                {"%finish-pruning!", 1, finish_pruning},
                                                {"%region-count", 0, region_count},
                                                {"%holding-count", 0, holding_count},
                                                {"%undo-log-bytes", 0, log_bytes},
                                                {"%collection-count", 0, collection_count},
                                                {"%collect-early!", 0, collect_early},
                                                {0}});
}
