/* The undo log: it makes memory that is outside a world, the objects of Scheme, part of it.
 *
 * The objects stay where they are, and each world has a version of them. The versions form
 * a tree. Memory is as one of them has it, the live one, and every other has the contents
 * in which it differs from its neighbour on the way there. Entering a version swaps those
 * along the path, and so costs what was changed, not what exists.
 *
 * A version that no world has any more is merged into its neighbour. The version NULL is
 * the initial one, in which each region is as it was before it was first written to.
 *
 * The idea is that of Allain, Clément, Moine and Scherer, "Snapshottable Stores", 2024. */
#ifndef RP_UNDO_LOG_H
#define RP_UNDO_LOG_H

#include "world/regions.h"

typedef struct rp_version rp_version;

/* With the allocator of its regions set, a zeroed one is empty. */
typedef struct {
    rp_regions regions;
    rp_version *live;
    uint64_t stamp;         /* changes whenever regions have to be logged again */
    void (*on_stamp)(void); /* is called then, unless it is NULL */
    uint64_t compactions;
    size_t bytes;         /* in all versions */
    size_t scanned_bytes; /* those of them that the collector has to look at */
} rp_undo_log;

rp_version *rp_version_retain(rp_version *version);
void rp_version_release(rp_version *version);

/* The memory of the versions from VERSION up to OTHER, which is nearer to the live one. */
size_t rp_version_bytes(const rp_version *version, const rp_version *other);

/* Makes memory as VERSION has it. This and the next may replace VERSION with another. */
void rp_undo_log_enter(rp_undo_log *log, rp_version **version);

/* Call before writing to REGION, with the live VERSION, unless it has been logged. */
void rp_undo_log_add(rp_undo_log *log, rp_version **version, rp_region *region);

static inline bool rp_undo_log_has(const rp_undo_log *log, const rp_region *region) {
    return region->logged == log->stamp + 1;
}

/* Visits the contents that versions have kept. */
void rp_undo_log_for_each(const rp_undo_log *log,
                          void (*visit)(const rp_region *region, const void *contents,
                                        void *context),
                          void *context);

/* Drops the regions that are marked as forgotten, and all contents of theirs. */
void rp_undo_log_sweep(rp_undo_log *log);

#endif
