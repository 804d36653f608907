#include "native/worker-pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

/* More would only wait for memory. */
enum { MAX_THREADS = 8 };

typedef struct {
    void (*work)(void *data, uint32_t item);
    void *data;
    uint32_t count;
    atomic_uint next;
    atomic_uint workers;
} task;

static struct {
    pthread_mutex_t mutex;
    pthread_cond_t posted;
    task *open;      /* or NULL */
    uint64_t serial; /* of the last task */
    uint32_t size;
} pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL, 0, 0};

static void take_items(task *shared) {
    for (uint32_t item; (item = atomic_fetch_add(&shared->next, 1)) < shared->count;)
        shared->work(shared->data, item);
}

static void *work_forever(void *unused) {
    for (uint64_t seen = 0;;) {
        pthread_mutex_lock(&pool.mutex);
        while (!pool.open || pool.serial == seen)
            pthread_cond_wait(&pool.posted, &pool.mutex);
        task *shared = pool.open;
        seen = pool.serial;
        atomic_fetch_add(&shared->workers, 1);
        pthread_mutex_unlock(&pool.mutex);
        take_items(shared);
        atomic_fetch_sub(&shared->workers, 1);
    }
    return unused;
}

static void start_workers(void) {
    cpu_set_t cores;
    const int wanted = sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
    sigset_t all, before; /* signals are for the threads that have handlers to run */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pool.size = 1;
    for (pthread_t thread; pool.size < MAX_THREADS && (int)pool.size < wanted &&
                           pthread_create(&thread, NULL, work_forever, NULL) == 0;
         pool.size++)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

uint32_t rp_worker_pool_size(void) {
    if (!pool.size)
        start_workers();
    return pool.size;
}

static void post(task *shared) {
    pthread_mutex_lock(&pool.mutex);
    pool.open = shared;
    pool.serial++;
    pthread_mutex_unlock(&pool.mutex);
}

void rp_worker_pool_run(uint32_t count, void (*work)(void *data, uint32_t item),
                        void *data) {
    task shared = {.work = work, .data = data, .count = count};
    post(&shared);
    if (rp_worker_pool_size() > 1)
        pthread_cond_broadcast(&pool.posted);
    take_items(&shared);
    post(NULL);
    while (atomic_load(&shared.workers))
        sched_yield();
}
