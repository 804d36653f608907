/* Runs: a native system going through the rows of its query, in order.
 *
 * Open a run, call rp_run_compute() while it has rows, and close it. When the kernel bails
 * out of a row, that row is untouched and is left to the caller, who runs the system in
 * Scheme for it, and may do anything to the world before going on. The outcome is that of
 * one row after another, though rows that cannot affect each other are computed together,
 * or on several cores. */
#ifndef RP_RUN_H
#define RP_RUN_H

#include "native/system.h"

typedef struct rp_run rp_run;

/* A run is an open query. SYSTEM must outlive it, and write no field of atoms. */
rp_run *rp_run_open(rp_world *world, const rp_native_system *system);
void rp_run_close(rp_run *run);

/* Whether there are rows to come. The next two need there to be. */
bool rp_run_has_rows(rp_run *run);

/* Computes some rows: no more than take a few milliseconds, or a span for each core.
 * Returns the entity of the next row if that is left to the caller, or zero. */
rp_entity rp_run_compute(rp_run *run, const rp_arguments *arguments);

/* Leaves one row to the caller. Returns its entity, or zero if that is dead. */
rp_entity rp_run_skip(rp_run *run);

/* How many rows it has been through. */
uint64_t rp_run_rows(const rp_run *run);

#endif
