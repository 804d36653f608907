/* Particles. The world remembers only each burst; where its particles are follows from
 * its age, so they rewind with it and cost a tick nothing. */
#ifndef RP_PARTICLES_H
#define RP_PARTICLES_H

#include "media/batch.h"
#include "media/sheet.h"
#include "world/world.h"

enum { RP_MAX_PARTICLE_COLORS = 8 };

typedef struct {
    uint64_t tick;
    uint64_t last_tick; /* in which any of it would be seen, were time not scaled */
    rp_point at;
    double direction;
    uint32_t count;
    uint32_t real_time; /* whether it ignores game time */
} rp_burst;

typedef struct {
    double from, to;
} rp_interval;

/* A particle takes its life, speed and spin at random from their intervals; it goes through
 * the sizes, alphas, colours and frames as it ages. */
typedef struct {
    rp_interval life, speed, spin, size, alpha;
    double spread; /* the angle that directions fill */
    double radius; /* of the circle that they start in */
    double gravity;
    double drag;
    uint32_t colors[RP_MAX_PARTICLE_COLORS];
    size_t color_count; /* at least one */
    rp_sheet *sheet;    /* or NULL for squares */
} rp_particle_style;

/* Adds BURST of the STYLE so named to WORLD, and drops those that are over. */
void rp_add_burst(rp_world *world, rp_atoms *atoms, rp_atom *style, rp_burst burst);

/* Draws WORLD's bursts that have the NAME of STYLE; with REAL_TIME, ignoring game time.
 * They are as they were LAG of a tick ago. */
void rp_draw_particles(rp_batch *batch, rp_world *world, const rp_atom *name,
                       const rp_particle_style *style, double tick_length, bool real_time,
                       double lag);

#endif
