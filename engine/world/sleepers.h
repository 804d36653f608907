/* Sleepers: the scripts that are waiting, in the order of their serials.
 *
 * They are in a radix tree that is copied on write. Each node knows the earliest time that
 * is due below it, so finding those whose turn it is costs nothing for those that sleep on.
 * A leaf keeps the times apart from the rest, which most turns leave as it was. NULL is the
 * empty tree. */
#ifndef RP_SLEEPERS_H
#define RP_SLEEPERS_H

#include "world/cell.h"
#include "world/script-cell.h"

/* All that one script has kept. It never changes. */
typedef struct {
    uint32_t refcount, count;
    uint64_t hash; /* or zero, until it is asked for */
    size_t bytes;  /* of it, and of the atoms that the one before it lacked */
    rp_script_cell cells[];
} rp_suspension;

/* It has COUNT cells: the SAME first ones as BEFORE, which may be NULL, and the rest of
 * CELLS. The caller has the one reference to it. */
rp_suspension *rp_suspension_new(const rp_suspension *before, size_t same,
                                 const rp_script_cell *cells, size_t count);
void rp_suspension_release(rp_suspension *suspension);

typedef struct rp_sleepers rp_sleepers;

typedef struct {
    uint64_t serial; /* below RP_SERIAL_LIMIT */
    rp_entity entity;
    rp_suspension *suspension; /* NULL where there is no sleeper */
    double due;                /* infinite for one that no time wakes */
    bool real_time;
} rp_sleeper;

#define RP_SERIAL_LIMIT (UINT64_C(1) << 50)

rp_sleepers *rp_sleepers_retain(rp_sleepers *sleepers);
void rp_sleepers_release(rp_sleepers *sleepers);

void rp_sleepers_find(const rp_sleepers *sleepers, uint64_t serial, rp_sleeper *found);

/* Adds, replaces or removes the one with SLEEPER's serial, and first copies what *SLEEPERS
 * shares. It takes a reference of its own to the suspension. If that is the one that is
 * there, only the time changes. */
void rp_sleepers_put(rp_sleepers **sleepers, rp_sleeper sleeper);

/* A quicker way for one that is there, and keeps its entity. It takes over the caller's
 * reference to SUSPENSION; or if that is NULL, only the time changes. */
void rp_sleepers_renew(rp_sleepers **sleepers, uint64_t serial, rp_suspension *suspension,
                       double due);

typedef void rp_sleeper_visitor(const rp_sleeper *sleeper, void *context);

/* Visits, in order, those that are due by TIMES: the game time and the real time. */
void rp_sleepers_visit(rp_sleepers *sleepers, const double times[2],
                       rp_sleeper_visitor *visit, void *context);

uint64_t rp_sleepers_hash(rp_sleepers *sleepers);

/* The memory that SLEEPERS does not share with OTHER. */
size_t rp_sleepers_bytes(const rp_sleepers *sleepers, const rp_sleepers *other);

#endif
