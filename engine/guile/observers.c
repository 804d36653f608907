/* Primitives for observers (see learn/observer.h). They have no finalizer, so Scheme must
 * free them. */
#include "guile/cells.h"
#include "guile/datum.h"
#include "guile/entities.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/schemas.h"
#include "guile/world.h"
#include "learn/observer.h"

static rp_observer *to_observer(SCM pointer) {
    rp_check_game_thread();
    return scm_to_pointer(pointer);
}

static SCM make_observer(void) { return scm_from_pointer(rp_observer_new(), NULL); }

static SCM free_observer(SCM observer) {
    rp_observer_free(to_observer(observer));
    return SCM_UNSPECIFIED;
}

static SCM start(SCM observer, SCM time) {
    rp_observer_start(to_observer(observer), rp_world_to_read(), scm_to_double(time));
    return SCM_UNSPECIFIED;
}

static SCM observe(SCM observer, SCM time) {
    rp_observe(to_observer(observer), rp_world_to_read(), scm_to_double(time));
    return SCM_UNSPECIFIED;
}

/* Whether NUMBER is an entity of this world, or of the last that OBSERVER was given. */
static SCM is_recent_entity(SCM observer, SCM number) {
    rp_cell cell = {0};
    rp_location location;
    return scm_from_bool(
        rp_try_cell(number, RP_ENTITY, &cell) && cell.entity &&
        (rp_world_find(rp_world_to_read(), cell.entity, &location) ||
         rp_world_find(rp_observed_world(to_observer(observer)), cell.entity, &location)));
}

/* Returns #f if ENTITY lacks the field, or has only just been given it. */
static SCM observed_change(SCM observer, SCM entity, SCM schema, SCM name) {
    double change = 0;
    return rp_observed_change(to_observer(observer), rp_world_to_read(),
                              rp_to_entity(entity), rp_to_field(schema, name), &change)
               ? scm_from_double(change)
               : SCM_BOOL_F;
}

static void add_sample(SCM *samples, SCM archetype, const char *measure, SCM about,
                       rp_spread spread) {
    if (spread.low <= spread.high)
        *samples = scm_cons(
            scm_list_n(archetype, scm_cons(scm_from_latin1_symbol(measure), about),
                       scm_from_double(spread.low), scm_from_double(spread.high),
                       scm_from_uint64(spread.low_tick), scm_from_uint64(spread.high_tick),
                       scm_from_uint64(spread.count), SCM_UNDEFINED),
            *samples);
}

/* The state of a number is #t, as is that of the symbols that there was no room for. */
static SCM state_name(const rp_field_tally *tally, uint32_t state) {
    const rp_cell cell = tally->states[state].cell;
    switch (rp_field_type(tally->field)) {
    case RP_SYMBOL:
        return state < RP_MOST_STATES ? rp_from_cell(cell, RP_SYMBOL) : SCM_BOOL_T;
    case RP_BOOL:
    case RP_ENTITY:
        return scm_from_bool(cell.entity);
    default:
        return SCM_BOOL_T;
    }
}

static rp_spread roots_of(rp_spread squares) {
    if (squares.low <= squares.high) {
        squares.low = sqrt(fmax(squares.low, 0));
        squares.high = sqrt(squares.high);
    }
    return squares;
}

static void add_field(SCM *samples, SCM archetype, const rp_field_tally *tally) {
    const rp_schema *schema = tally->field.schema;
    SCM owner = rp_from_atom(schema->name);
    SCM field = rp_from_atom(schema->fields[tally->field.index].name);
    add_sample(samples, archetype, "value", scm_list_2(owner, field), tally->values);
    add_sample(samples, archetype, "fresh", scm_list_2(owner, field), tally->fresh);
    add_sample(samples, archetype, "step", scm_list_2(owner, field), tally->steps);
    if (rp_is_number(rp_field_type(tally->field))) {
        add_sample(samples, archetype, "size", scm_list_2(owner, field), tally->sizes);
        add_sample(samples, archetype, "pause", scm_list_2(owner, field), tally->pauses);
        add_sample(samples, archetype, "rest", scm_list_2(owner, field), tally->rests);
    }
    if (tally->partner) {
        SCM pair = scm_list_3(
            owner, field,
            rp_from_atom((schema->fields + tally->field.index)[tally->partner].name));
        add_sample(samples, archetype, "length", pair, roots_of(tally->lengths));
        add_sample(samples, archetype, "stride", pair, roots_of(tally->strides));
    }
    for (uint32_t state = 0; state < tally->state_count; state++)
        add_sample(samples, archetype, "stays",
                   scm_list_3(owner, field, state_name(tally, state)),
                   tally->states[state].streaks.lengths);
}

static void add_tally(const rp_archetype_tally *tally, void *samples) {
    SCM archetype = SCM_EOL;
    for (uint32_t i = 0; i < tally->component_count; i++)
        archetype = scm_cons(rp_from_atom(tally->components[i].schema->name), archetype);
    add_sample(samples, archetype, "rows", SCM_EOL, tally->rows);
    add_sample(samples, archetype, "arrivals", SCM_EOL, tally->arrivals);
    for (uint32_t i = 0; i < tally->component_count; i++)
        add_sample(samples, archetype, "lasts",
                   scm_list_1(rp_from_atom(tally->components[i].schema->name)),
                   tally->components[i].streaks.lengths);
    for (uint32_t i = 0; i < tally->field_count; i++)
        add_field(samples, archetype, &tally->fields[i]);
}

static void add_population(const rp_schema *schema, rp_spread spread, void *samples) {
    add_sample(samples, SCM_EOL, "population", scm_list_1(rp_from_atom(schema->name)),
               spread);
}

/* Returns a list of (ARCHETYPE MEASURE LOW HIGH LOW-TICK HIGH-TICK COUNT). */
static SCM drain(SCM observer) {
    SCM samples = SCM_EOL;
    rp_observer_drain(to_observer(observer), (rp_tally_visitor){add_tally, add_population},
                      &samples);
    return scm_reverse_x(samples, SCM_EOL);
}

void rp_init_observers(void) {
    rp_define_primitives((const rp_primitive[]){{"%make-observer", 0, make_observer},
                                                {"%free-observer!", 1, free_observer},
                                                {"%start-observing!", 2, start},
                                                {"%observe!", 2, observe},
                                                {"%recent-entity?", 2, is_recent_entity},
                                                {"%observed-change", 4, observed_change},
                                                {"%drain-observer!", 1, drain},
                                                {0}});
}
