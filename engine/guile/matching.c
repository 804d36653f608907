/* All the primitives here but the first and the last two are
 * about the innermost turn of this thread. */
#include "guile/matching.h"

#include "guile/datum.h"
#include "guile/entities.h"
#include "guile/init.h"
#include "guile/networks.h"
#include "guile/primitives.h"
#include "guile/symbols.h"
#include "guile/values.h"
#include "guile/world.h"
#include "rules/intervals.h"
#include "rules/joins.h"
#include "rules/recall.h"
#include "rules/streaks.h"
#include "rules/waiting.h"
#include "world/hash.h"

#include <math.h>

static _Thread_local rp_rule_turn *innermost __attribute__((tls_model("initial-exec")));

static SCM questions[RP_TELL_WAITING + 1];

static rp_rule_turn *this_turn(void) {
    if (!innermost)
        rp_raise("a rule's variables cannot be used after its turn", SCM_EOL);
    return innermost;
}

static rp_matcher *this_matcher(void) { return &this_turn()->matcher; }

static int to_slot(SCM slot) {
    return (int)rp_to_index(slot, this_matcher()->network->pattern_count);
}

static rp_slot_state *slot_state(SCM slot) { return &this_matcher()->slots[to_slot(slot)]; }

/* Keys. */

static int64_t index_key(SCM value) {
    const int64_t most = RP_GREATEST_OWN_KEY;
    uint64_t hash = 0;
    if (SCM_I_INUMP(value) && SCM_I_INUM(value) >= -most && SCM_I_INUM(value) <= most)
        return SCM_I_INUM(value);
    if (SCM_REALP(value) && isfinite(SCM_REAL_VALUE(value)))
        return index_key(scm_inexact_to_exact(value));
    if (SCM_COMPLEXP(value) && SCM_COMPLEX_IMAG(value) == 0)
        return index_key(scm_real_part(value));
    if (SCM_COMPLEXP(value)) /* without a -0.0 */
        value = scm_sum(value, scm_from_double(0));
    rp_try_hash(value, &hash);
    return (int64_t)(hash >> 4);
}

static int64_t key_of(rp_datum value) {
    if (rp_datum_is(value, RP_TAG_SYMBOL))
        return (int64_t)(XXH3_64bits(value.bytes, RP_COUNT_SIZE + rp_datum_count(value)) >>
                         4);
    return index_key(rp_resolve(rp_from_datum(value)));
}

static int64_t key_of_vector(rp_datum x, rp_datum y) {
    SCM real = rp_resolve(rp_from_datum(x)), imaginary = rp_resolve(rp_from_datum(y));
    if (!scm_is_real(real) || !scm_is_real(imaginary))
        return index_key(SCM_BOOL_F);
    return index_key(scm_c_make_rectangular(scm_to_double(real), scm_to_double(imaginary)));
}

/* Turns. */

static double ask(rp_matcher *matcher, rp_question question, int slot, double number) {
    if (question == RP_POLL) {
        scm_async_tick();
        return 0;
    }
    SCM answer = scm_call_3(((const rp_rule_turn *)matcher)->ask, questions[question],
                            SCM_I_MAKINUM(slot), rp_from_time(number));
    return scm_is_real(answer) ? scm_to_double(answer) : scm_is_true(answer);
}

static void end_turn(void *data) {
    rp_rule_turn *ended = data;
    innermost = ended->outer;
    rp_matcher_close(&ended->matcher);
}

void rp_dynwind_rule_turn(rp_rule_turn *turn, bool real_time, bool tracing) {
    turn->client =
        (rp_matcher_client){ask, key_of, key_of_vector, rp_root_allocator(), tracing};
    turn->state = SCM_BOOL_F;
    turn->outer = innermost;
    rp_matcher_open(&turn->matcher, rp_to_network(turn->network), &turn->client,
                    rp_thread_world_to_read(), real_time);
    scm_dynwind_unwind_handler(end_turn, turn, SCM_F_WIND_EXPLICITLY);
    innermost = turn;
}

/* Calls THUNK in a turn of NETWORK, for which `%turn' gives what MAKE-STATE does. ANSWER is
 * given the name of a question, a slot and a number. */
static SCM call_matching(SCM network, SCM real_time, SCM tracing, SCM answer,
                         SCM make_state, SCM thunk) {
    rp_rule_turn own = {.network = network, .ask = answer, .make_state = make_state};
    scm_dynwind_begin(0);
    rp_dynwind_rule_turn(&own, scm_is_true(real_time), scm_is_true(tracing));
    SCM result = scm_call_0(thunk);
    scm_dynwind_end();
    return result;
}

static SCM turn_state(void) {
    rp_rule_turn *own = this_turn();
    if (scm_is_false(own->state))
        own->state = scm_call_0(own->make_state);
    return own->state;
}

/* Slots. */

static SCM slot_field(SCM slot, SCM name) {
    const rp_event *event = &slot_state(slot)->event;
    if (!event->serial)
        return SCM_BOOL_F;
    return rp_resolve(rp_from_datum(rp_datum_lookup(event->fields, rp_name_of(name))));
}

static SCM slot_serial(SCM slot) { return SCM_I_MAKINUM(slot_state(slot)->event.serial); }

static SCM slot_cause(SCM slot) {
    const rp_event *event = &slot_state(slot)->event;
    return event->serial ? rp_from_datum(rp_event_cause(event)) : SCM_EOL;
}

/* Returns the event in SLOT as a memory has it, or #f. */
static SCM slot_content(SCM slot) {
    const rp_event *event = &slot_state(slot)->event;
    if (!event->serial)
        return SCM_BOOL_F;
    SCM content = rp_from_datum(event->content);
    return rp_event_is_timed(event)
               ? scm_cons(scm_c_make_vector(1, rp_from_time(event->game_time)), content)
               : content;
}

static SCM choose(SCM slot, SCM entity) {
    slot_state(slot)->chosen = true;
    slot_state(slot)->entity = rp_to_entity(entity);
    return SCM_UNSPECIFIED;
}

/* Returns a list of the entity that has been chosen for SLOT, which may be #f; or #f. */
static SCM slot_entity(SCM slot) {
    const rp_slot_state *state = slot_state(slot);
    if (!state->chosen)
        return SCM_BOOL_F;
    return scm_list_1(state->entity ? scm_from_uint64(state->entity) : SCM_BOOL_F);
}

/* Returns by how many ticks the point X is after Y. */
static SCM point_distance(SCM x, SCM y) {
    const rp_matcher *matcher = this_matcher();
    const size_t points = 2 * (size_t)matcher->network->pattern_count;
    return SCM_I_MAKINUM(rp_distance(rp_point(matcher, (int)rp_to_index(x, points)),
                                     rp_point(matcher, (int)rp_to_index(y, points))));
}

/* Joining and waiting. */

static SCM next_match(void) { return scm_from_bool(rp_next_match(this_matcher())); }

static SCM first_match(void) {
    rp_begin_joining(this_matcher());
    return next_match();
}

static SCM has_waited(void) { return scm_from_bool(this_matcher()->waited); }

static SCM any_consumed(void) { return scm_from_bool(rp_any_consumed(this_matcher())); }

/* BOUNDS is a vector with a list for each slot. Returns false if the deadline has come. */
static SCM start_waiting(SCM bounds) {
    rp_matcher *matcher = this_matcher();
    const int count = matcher->network->pattern_count;
    rp_bounds *all = scm_gc_malloc(count * sizeof *all, "bounds");
    for (int slot = 0; slot < count; slot++)
        all[slot] = rp_to_bounds(scm_c_vector_ref(bounds, slot));
    return scm_from_bool(rp_wait(matcher, all));
}

static SCM first_end(SCM bounds) {
    return scm_from_double(rp_first_end(this_matcher(), rp_to_bounds(bounds)));
}

/* Absences and aggregates. */

static SCM recall(SCM slot, SCM key) {
    rp_matcher *matcher = this_matcher();
    const int number = to_slot(slot);
    rp_event_search *search = rp_search_events(matcher, number, 0, index_key(key));
    if (matcher->waited && rp_pattern_at(matcher, number)->awaited)
        search->deferred = rp_datum_cdr(matcher->slots[number].wait);
    return SCM_UNSPECIFIED;
}

static double to_limit(SCM number) {
    return scm_is_true(number) ? scm_to_double(number) : INFINITY;
}

static SCM limit_window(SCM slot, SCM within, SCM last) {
    return scm_from_bool(
        rp_limit_window(this_matcher(), to_slot(slot), to_limit(within), to_limit(last)));
}

static SCM next_event(SCM slot) {
    rp_rule_turn *own = this_turn();
    const int number = to_slot(slot);
    if (!rp_next_event(&own->matcher, number))
        return SCM_BOOL_F;
    own->met_cause |=
        rp_pattern_at(&own->matcher, number)->kind == RP_AGGREGATE &&
        rp_datum_is(rp_event_cause(&own->matcher.slots[number].event), RP_TAG_PAIR);
    return SCM_BOOL_T;
}

static SCM has_met_cause(void) { return scm_from_bool(this_turn()->met_cause); }

/* Conditions. */

static SCM remember(void) {
    rp_remember(this_matcher());
    return SCM_UNSPECIFIED;
}

/* DELAY is #f to be told of every match, and PERIOD is #f for none. */
static SCM follow_streaks(SCM delay, SCM period) {
    this_turn()->delay = scm_is_true(delay) ? scm_to_double(delay) : NAN;
    this_turn()->period = to_limit(period);
    return SCM_UNSPECIFIED;
}

/* Notes that the condition holds of the chosen entities, and returns whether that is news.
 */
static SCM note_streak(void) {
    rp_rule_turn *own = this_turn();
    return scm_from_bool(rp_note_streak(&own->matcher, own->delay, own->period) ||
                         isnan(own->delay));
}

SCM rp_unnoted_streaks(const rp_matcher *matcher) {
    SCM keys = SCM_EOL;
    for (rp_log_place at = 0; (at = rp_next_unnoted_streak(matcher, at));)
        keys =
            scm_cons(scm_from_int64(rp_keyed_log_item(rp_streaks(matcher), at)->key), keys);
    return keys;
}

static SCM unnoted_streaks(void) { return rp_unnoted_streaks(this_matcher()); }

/* For events that are in no slot. */

static SCM get_index_key(SCM value) { return SCM_I_MAKINUM(index_key(value)); }

static rp_instant to_instant(SCM tick, SCM time, SCM earlier) {
    return (rp_instant){scm_to_int64(tick), scm_to_double(time), scm_to_int64(earlier)};
}

static SCM distance(SCM tick, SCM time, SCM earlier, SCM other_tick, SCM other_time,
                    SCM other_earlier) {
    return scm_from_int64(rp_distance(to_instant(tick, time, earlier),
                                      to_instant(other_tick, other_time, other_earlier)));
}

void rp_init_matching(void) {
    questions[RP_ASK_GUARDS] = rp_symbol("guards");
    questions[RP_ASK_RETENTION] = rp_symbol("retention");
    questions[RP_TELL_JOINING] = rp_symbol("joining");
    questions[RP_TELL_CANCELLED] = rp_symbol("cancelled");
    questions[RP_TELL_WAITING] = rp_symbol("waiting");
    rp_define_primitives((const rp_primitive[]){{"%call-matching", 6, call_matching},
                                                {"%turn", 0, turn_state},
                                                {"%slot-field", 2, slot_field},
                                                {"%slot-serial", 1, slot_serial},
                                                {"%slot-cause", 1, slot_cause},
                                                {"%slot-content", 1, slot_content},
                                                {"%choose!", 2, choose},
                                                {"%slot-entity", 1, slot_entity},
                                                {"%point-distance", 2, point_distance},
                                                {"%first-match!", 0, first_match},
                                                {"%next-match!", 0, next_match},
                                                {"%waited?", 0, has_waited},
                                                {"%any-consumed?", 0, any_consumed},
                                                {"%start-waiting!", 1, start_waiting},
                                                {"%first-end", 1, first_end},
                                                {"%recall!", 2, recall},
                                                {"%limit-window!", 3, limit_window},
                                                {"%next-event!", 1, next_event},
                                                {"%met-cause?", 0, has_met_cause},
                                                {"%remember!", 0, remember},
                                                {"%follow-streaks!", 2, follow_streaks},
                                                {"%note-streak!", 0, note_streak},
                                                {"%unnoted-streaks", 0, unnoted_streaks},
                                                {"%index-key", 1, get_index_key},
                                                {"%distance", 6, distance},
                                                {0}});
}
