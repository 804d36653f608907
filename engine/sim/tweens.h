/* Tweens: number fields of one component that go from some values to others over time.
 *
 * A tween never changes, since its fields follow from the time. A world holds it as bytes,
 * which name the fields by hashes. To be stepped, it is put in a batch, which has them
 * looked up. Each belongs to a script, and a batch steps them in the order of the scripts'
 * serials, until one needs its script to take a turn. */
#ifndef RP_TWEENS_H
#define RP_TWEENS_H

#include "world/world.h"

/* Game time has reached a deadline if it falls short by no more than this. */
#define RP_TIME_TOLERANCE 1e-7

typedef struct {
    uint64_t name;
    double from, to;
    uint64_t is_color;
} rp_tweened_field;

typedef struct {
    rp_entity target; /* or none, for a resource */
    uint64_t component;
    double start, ticks;
    uint16_t ease; /* see easing.h */
    uint16_t real_time;
    uint32_t field_count;
    rp_tweened_field fields[];
} rp_tween;

static inline size_t rp_tween_size(uint32_t field_count) {
    return sizeof(rp_tween) + field_count * sizeof(rp_tweened_field);
}

typedef struct {
    int64_t serial; /* how many scripts were started before it */
    rp_entity entity;
} rp_script;

typedef struct rp_tween_batch rp_tween_batch;

rp_tween_batch *rp_tween_batch_new(void);

/* Empties BATCH, which will look fields up among COUNT SCHEMAS. Those must outlast the
 * adding. */
void rp_tween_batch_reset(rp_tween_batch *batch, const rp_schema *const *schemas,
                          size_t count);

/* Adds the tween in SIZE BYTES, which may be anything. None so far is of a younger SCRIPT.
 */
void rp_tween_batch_add(rp_tween_batch *batch, rp_script script, const void *bytes,
                        size_t size);

/* Steps the tweens of the scripts whose serials are from FIRST to before END, less those in
 * game time if it is frozen. It stops at one that is over: it has reached its end, or its
 * script, its target or a field is gone. Returns that one's script, or one with no entity.
 * WORLD has no open query. */
rp_script rp_step_tweens(const rp_tween_batch *batch, rp_world *world, int64_t first,
                         int64_t end);

/* Steps the one tween of BATCH, whatever its script, and returns false if it is over. */
bool rp_step_tween(const rp_tween_batch *batch, rp_world *world);

#endif
