#include "media/particles.h"

#include "world/random.h"

enum { MAX_BURSTS = 4096 };

static const rp_burst *burst_in(rp_entry entry) {
    return (const rp_burst *)entry.value->bytes;
}

static double age_of(const rp_burst *burst, const rp_world *world, bool real_time) {
    return rp_world_elapsed(world, (double)burst->tick, real_time || burst->real_time);
}

static bool is_over(const rp_burst *burst, const rp_world *world) {
    return age_of(burst, world, false) > (double)(burst->last_tick - burst->tick);
}

void rp_add_burst(rp_world *world, rp_atoms *atoms, rp_atom *style, rp_burst burst) {
    rp_ledger **bursts = rp_world_ledger(world, RP_PARTICLES);
    const size_t count = rp_ledger_count(*bursts);
    const bool first_of_tick =
        count && burst_in(rp_ledger_entry(*bursts, count - 1))->tick != burst.tick;
    for (size_t i = count; first_of_tick && i-- > 0;)
        if (is_over(burst_in(rp_ledger_entry(*bursts, i)), world))
            rp_ledger_remove(bursts, i);
    if (rp_ledger_count(*bursts) == MAX_BURSTS)
        rp_ledger_remove(bursts, 0);
    rp_ledger_append(bursts,
                     (rp_entry){style, rp_atom_uninterned(atoms, &burst, sizeof burst)});
}

static double lerp(rp_interval interval, double fraction) {
    return interval.from + (interval.to - interval.from) * fraction;
}

static rp_color color_at(const rp_particle_style *style, double fraction) {
    const double position = fraction * (double)(style->color_count - 1);
    const size_t index = (size_t)position;
    const uint32_t from = style->colors[index];
    const uint32_t to = style->colors[SDL_min(index + 1, style->color_count - 1)];
    uint32_t rgb = 0;
    for (int shift = 0; shift < 24; shift += 8)
        rgb |= (uint32_t)(lerp((rp_interval){from >> shift & 0xff, to >> shift & 0xff},
                               position - (double)index) +
                          0.5)
               << shift;
    return rp_color_of(rgb, lerp(style->alpha, fraction));
}

static void draw_shape(rp_batch *batch, const rp_particle_style *style, rp_transform pose,
                       double fraction) {
    rp_sheet *sheet = style->sheet;
    if (sheet) {
        const rp_frame *frame =
            rp_sheet_still(sheet, (int64_t)(fraction * (double)sheet->frame_count));
        const rp_point size = frame->size;
        const rp_rectangle box = {-size.x / 2, -size.y / 2, size.x, size.y};
        rp_draw_patch(batch, rp_frame_patch(sheet, frame, rp_batch_atlas(batch)),
                      rp_compose(pose, rp_box_transform(box)), 0,
                      color_at(style, fraction));
        return;
    }
    static const rp_point square[] = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}};
    rp_point3 corners[4];
    for (int i = 0; i < 4; i++) {
        const rp_point corner = rp_apply(pose, square[i]);
        corners[i] = (rp_point3){corner.x, corner.y, 0};
    }
    rp_draw_quad(batch, corners, color_at(style, fraction));
}

/* How far a unit of speed, and one of acceleration, have taken a particle of some age. */
typedef struct {
    double age, coasted, fallen;
} flight;

static flight flight_against(double drag, double age) {
    if (!(drag > 1e-6))
        return (flight){age, age, age * age / 2};
    const double coasted = -expm1(-drag * age) / drag;
    return (flight){age, coasted, (age - coasted) / drag};
}

static void draw_particle(rp_batch *batch, const rp_particle_style *style,
                          const rp_burst *burst, flight flown, rp_random random) {
    const double age = flown.age;
    const double life = lerp(style->life, rp_random_unit(&random));
    if (!(age < life))
        return;
    const double heading =
        burst->direction + style->spread * (rp_random_unit(&random) - 0.5);
    const double speed = lerp(style->speed, rp_random_unit(&random));
    const double spin = lerp(style->spin, rp_random_unit(&random));
    rp_point at = {burst->at.x + speed * cos(heading) * flown.coasted,
                   burst->at.y + speed * sin(heading) * flown.coasted +
                       style->gravity * flown.fallen};
    if (style->radius != 0) {
        const double bearing = 2 * M_PI * rp_random_unit(&random);
        const double distance = style->radius * sqrt(rp_random_unit(&random));
        at = (rp_point){at.x + distance * cos(bearing), at.y + distance * sin(bearing)};
    }
    const double size = lerp(style->size, age / life);
    draw_shape(batch, style, rp_pose(at, spin * age, (rp_point){size, size}), age / life);
}

static bool are_coeval(const rp_burst *a, const rp_burst *b) {
    return a->tick == b->tick && a->last_tick == b->last_tick &&
           a->real_time == b->real_time;
}

void rp_draw_particles(rp_batch *batch, rp_world *world, const rp_atom *name,
                       const rp_particle_style *style, double tick_length, bool real_time,
                       double lag) {
    const rp_ledger *bursts = *rp_world_ledger(world, RP_PARTICLES);
    const rp_burst *last = NULL; /* that the next two are of */
    flight flown = {0};
    bool over = false;
    for (size_t i = 0; i < rp_ledger_count(bursts); i++) {
        const rp_entry entry = rp_ledger_entry(bursts, i);
        const rp_burst *burst = burst_in(entry);
        if (entry.key != name)
            continue;
        if (!last || !are_coeval(burst, last)) {
            const double scale =
                real_time || burst->real_time ? 1 : rp_world_clock(world)->scale;
            const double age = fmax(age_of(burst, world, real_time) - lag * scale, 0);
            flown = flight_against(style->drag, age * tick_length);
            over = is_over(burst, world);
            last = burst;
        }
        if (over)
            continue;
        rp_random seeds = {rp_atom_any_hash(entry.value) ^ name->hash};
        for (uint32_t j = 0; j < burst->count; j++)
            draw_particle(batch, style, burst, flown, (rp_random){rp_random_bits(&seeds)});
    }
}
