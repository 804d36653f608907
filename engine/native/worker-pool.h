/* The worker pool: a parallel for loop, on the machine's other cores.
 *
 * The caller starts at once, and the workers join in as they wake. So on a busy machine it
 * waits for no thread but one that is in the middle of an item. */
#ifndef RP_WORKER_POOL_H
#define RP_WORKER_POOL_H

#include <stdint.h>

/* How many threads there may be at work, with the caller. */
uint32_t rp_worker_pool_size(void);

/* Calls WORK on each item below COUNT, starting them in order, and returns when all are
 * done. Only one thread may call this. */
void rp_worker_pool_run(uint32_t count, void (*work)(void *data, uint32_t item),
                        void *data);

#endif
