/* Primitives that draw what is in the world: entities with stock components, and
 * particles. */
#include "guile/datum.h"
#include "guile/geometry.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/queries.h"
#include "guile/schemas.h"
#include "guile/sheets.h"
#include "guile/window.h"
#include "guile/world.h"
#include "media/entity-renderer.h"
#include "media/particles.h"
#include "sim/parents.h"

typedef struct {
    rp_entity_pass pass;
    SCM sheet_named;
    SCM miss_animation;
    SCM *statuses;
} request;

static rp_sheet *sheet_named(const rp_entity_pass *pass, const rp_atom *image) {
    return rp_to_sheet(
        scm_call_1(((const request *)pass)->sheet_named, rp_from_atom(image)));
}

static void miss_animation(const rp_entity_pass *pass, const rp_atom *image,
                           const rp_atom *animation) {
    scm_call_2(((const request *)pass)->miss_animation, rp_from_atom(image),
               rp_from_atom(animation));
}

static void note_status(const rp_entity_pass *pass, rp_entity entity,
                        rp_draw_status status) {
    static const char *const names[] = {[RP_DRAWN] = "drawn",
                                        [RP_MISSING_IMAGE] = "missing-image",
                                        [RP_MISSING_FRAME] = "missing-frame"};
    SCM *statuses = ((const request *)pass)->statuses;
    *statuses = scm_acons(scm_from_uint64(entity), scm_from_latin1_symbol(names[status]),
                          *statuses);
}

static rp_layers to_layers(SCM range) {
    return (rp_layers){scm_to_int32(scm_car(range)), scm_to_int32(scm_cadr(range))};
}

/* STOCK is the schemas (position sprite tilemap parallax tile-stagger offset), and WITH
 * includes the first. TIMING is the length of a tick, paired with whether to ignore game
 * time. If WANTS_STATUSES, returns an alist from entities to their rp_draw_status, as a
 * symbol. */
static SCM draw_entities(SCM stock, SCM with, SCM without, SCM drawn, SCM sorted,
                         SCM timing, SCM sheet_procedure, SCM miss_procedure,
                         SCM wants_statuses) {
    SCM statuses = SCM_EOL;
    rp_batch *batch = rp_the_batch();
    rp_query query;
    rp_to_query(with, without, &query);
    request wanted = {
        {.world = rp_world_to_read(),
         .archetypes = rp_store_matches(rp_the_store(), &query),
         .position = rp_to_stock_schema(scm_car(stock), RP_POSITION_FIELDS),
         .sprite = rp_to_stock_schema(scm_cadr(stock), RP_SPRITE_FIELDS),
         .tilemap = rp_to_stock_schema(scm_caddr(stock), RP_TILEMAP_FIELDS),
         .parallax = rp_to_stock_schema(scm_cadddr(stock), RP_PARALLAX_FIELDS),
         .stagger = rp_to_stock_schema(scm_car(scm_cddddr(stock)), RP_STAGGER_FIELDS),
         .offset = rp_to_stock_schema(scm_cadr(scm_cddddr(stock)), RP_OFFSET_FIELDS),
         .drawn = to_layers(drawn),
         .sorted = to_layers(sorted),
         .tick_length = scm_to_double(scm_car(timing)),
         .real_time = scm_is_true(scm_cdr(timing)),
         .sheet_named = sheet_named,
         .miss_animation = miss_animation,
         .note_status = scm_is_true(wants_statuses) ? note_status : NULL},
        sheet_procedure,
        miss_procedure,
        &statuses};
    scm_dynwind_begin(0);
    rp_find_inheritance(&wanted.pass, rp_world_to_read());
    scm_dynwind_free(wanted.pass.inheritance.members);
    rp_draw_entities(batch, rp_the_sprite_queue(), &wanted.pass);
    scm_dynwind_end();
    return scm_reverse_x(statuses, SCM_EOL);
}

static SCM add_burst(SCM style, SCM x, SCM y, SCM direction, SCM count, SCM ticks,
                     SCM real_time) {
    rp_world *world = rp_world_to_write();
    const uint64_t tick = rp_world_tick(world);
    const rp_burst burst = {.tick = tick,
                            .last_tick = tick + scm_to_uint32(ticks),
                            .at = rp_to_point(x, y),
                            .direction = rp_to_real(direction),
                            .count = scm_to_uint32(count),
                            .real_time = scm_is_true(real_time)};
    rp_add_burst(world, rp_store_atoms(rp_the_store()), rp_to_atom(style), burst);
    return SCM_UNSPECIFIED;
}

static rp_interval take_interval(SCM *list) {
    const rp_point ends = rp_to_pair(scm_car(*list));
    *list = scm_cdr(*list);
    return (rp_interval){ends.x, ends.y};
}

/* INTERVALS is (life speed spin size alpha), and NUMBERS (spread radius gravity drag). */
static SCM draw_particles(SCM name, SCM intervals, SCM numbers, SCM colors, SCM sheet,
                          SCM tick_length, SCM real_time, SCM lag) {
    rp_particle_style style = {.spread = rp_to_real(scm_car(numbers)),
                               .radius = rp_to_real(scm_cadr(numbers)),
                               .gravity = rp_to_real(scm_caddr(numbers)),
                               .drag = rp_to_real(scm_cadddr(numbers)),
                               .sheet = scm_is_true(sheet) ? rp_to_sheet(sheet) : NULL};
    style.life = take_interval(&intervals);
    style.speed = take_interval(&intervals);
    style.spin = take_interval(&intervals);
    style.size = take_interval(&intervals);
    style.alpha = take_interval(&intervals);
    for (; scm_is_pair(colors) && style.color_count < RP_MAX_PARTICLE_COLORS;
         colors = SCM_CDR(colors))
        style.colors[style.color_count++] = scm_to_uint32(SCM_CAR(colors));
    rp_draw_particles(rp_the_batch(), rp_world_to_read(), rp_to_atom(name), &style,
                      scm_to_double(tick_length), scm_is_true(real_time),
                      scm_to_double(lag));
    return SCM_UNSPECIFIED;
}

void rp_init_rendering(void) {
    rp_define_constant("%real-time-mark", RP_REAL_TIME_MARK);
    rp_define_constant("%most-particle-colors", RP_MAX_PARTICLE_COLORS);
    rp_define_primitives((const rp_primitive[]){{"%draw-entities", 9, draw_entities},
                                                {"%add-burst!", 7, add_burst},
                                                {"%draw-particles", 8, draw_particles},
                                                {0}});
}
