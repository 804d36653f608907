#include "native/worker-pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

/* More would only wait for memory. */
enum { MOST_THREADS = 8 };

typedef struct {
    void (*work)(void *data, uint32_t item);
    void *data;
    uint32_t count;
    atomic_uint next;
    atomic_uint helpers;
} task;

static struct {
    pthread_mutex_t mutex;
    pthread_cond_t posted;
    task *open;      /* or NULL */
    uint64_t serial; /* of the last task */
    uint32_t size;
} crew = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL, 0, 0};

static void take_items(task *shared) {
    for (uint32_t item; (item = atomic_fetch_add(&shared->next, 1)) < shared->count;)
        shared->work(shared->data, item);
}

static void *help(void *unused) {
    for (uint64_t seen = 0;;) {
        pthread_mutex_lock(&crew.mutex);
        while (!crew.open || crew.serial == seen)
            pthread_cond_wait(&crew.posted, &crew.mutex);
        task *shared = crew.open;
        seen = crew.serial;
        atomic_fetch_add(&shared->helpers, 1);
        pthread_mutex_unlock(&crew.mutex);
        take_items(shared);
        atomic_fetch_sub(&shared->helpers, 1);
    }
    return unused;
}

static void hire(void) {
    cpu_set_t cores;
    const int wanted = sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
    sigset_t all, before; /* signals are for the threads that have handlers to run */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    crew.size = 1;
    for (pthread_t thread; crew.size < MOST_THREADS && (int)crew.size < wanted &&
                           pthread_create(&thread, NULL, help, NULL) == 0;
         crew.size++)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

uint32_t rp_crew_size(void) {
    if (!crew.size)
        hire();
    return crew.size;
}

static void post(task *shared) {
    pthread_mutex_lock(&crew.mutex);
    crew.open = shared;
    crew.serial++;
    pthread_mutex_unlock(&crew.mutex);
}

void rp_crew_share(uint32_t count, void (*work)(void *data, uint32_t item), void *data) {
    task shared = {.work = work, .data = data, .count = count};
    post(&shared);
    if (rp_crew_size() > 1)
        pthread_cond_broadcast(&crew.posted);
    take_items(&shared);
    post(NULL);
    while (atomic_load(&shared.helpers))
        sched_yield();
}
