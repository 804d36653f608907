/* Primitives for the profiler: the clock, the time spent collecting garbage, and the bytes
 * allocated. These totals only grow, and take no allocation to read. */
#include "guile/init.h"
#include "guile/primitives.h"

#include <gc/gc.h>
#include <stdatomic.h>
#include <time.h>

static struct {
    uint64_t began; /* guarded by the collector's lock */
    atomic_uint_least64_t total;
} collections;

static uint64_t read_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Guile's own figure is processor time, summed over all the threads that mark. */
static void time_collection(GC_EventType event) {
    if (event == GC_EVENT_START)
        collections.began = read_clock();
    else if (event == GC_EVENT_END)
        atomic_fetch_add(&collections.total, read_clock() - collections.began);
}

static SCM nanoseconds(void) { return scm_from_uint64(read_clock()); }

static SCM collection_nanoseconds(void) {
    return scm_from_uint64(atomic_load(&collections.total));
}

/* By all threads, each of which takes small objects a few kilobytes at a time. */
static SCM bytes_allocated(void) { return scm_from_size_t(GC_get_total_bytes()); }

void rp_init_counters(void) {
    GC_set_on_collection_event(time_collection);
    rp_define_primitives(
        (const rp_primitive[]){{"%nanoseconds", 0, nanoseconds},
                               {"%collection-nanoseconds", 0, collection_nanoseconds},
                               {"%bytes-allocated", 0, bytes_allocated},
                               {0}});
}
