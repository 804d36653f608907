/* Giving scripts their turns, the oldest first, and keeping the suspensions that native
 * code leaves. The tweens of those that have no turn are stepped in the same order. */
#include "guile/datum.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/references.h"
#include "guile/script-runtime.h"
#include "guile/tweens.h"
#include "guile/values.h"
#include "guile/world.h"
#include "world/entity.h"
#include "world/memory.h"

#include <stdlib.h>

static rp_world *world_of(const rp_turn *turn) {
    return (rp_world *)turn->script.context.world;
}

/* Keeping a suspension. */

/* Whether CELL, which may be a mark, has WORD and an atom for it. */
static bool holds(const rp_script_cell *cell, rp_word word) {
    return cell->atom && (cell->word == RP_UNDEFINED
                              ? rp_kind_of_atom(cell->atom) == RP_ATOM_SCALAR &&
                                    rp_to_word(rp_from_scalar_atom(cell->atom)) == word
                              : cell->word == word);
}

static bool was_kept(const rp_suspension *old, rp_word word) {
    for (uint32_t i = 0; i < old->count; i++)
        if (holds(&old->cells[i], word))
            return true;
    return false;
}

static bool is_intrinsic(const rp_turn *turn, SCM value) {
    return SCM_STRUCTP(value) &&
           scm_is_eq(SCM_STRUCT_VTABLE(value),
                     SCM_STRUCT_VTABLE(rp_service_of(turn, RP_WAIT_INTRINSIC)));
}

/* Gives an atom to the value in SLOT of MARK, as `store-value' of
 * coroutines/suspensions.scm would. */
static void store_value(rp_turn *turn, rp_script_cell *mark, long slot) {
    const rp_suspension *old = turn->sleeper.suspension;
    rp_script_cell *cell = mark + slot;
    const size_t index = cell - turn->out.cells;
    if (index < old->count && holds(&old->cells[index], cell->word)) {
        *cell = old->cells[index];
        return;
    }
    SCM value = rp_from_any((rp_any){cell->word, cell->x, cell->y});
    if (is_intrinsic(turn, value)) {
        *cell = rp_to_script_cell(
            scm_list_2(scm_from_utf8_symbol("intrinsic"), SCM_STRUCT_SLOT_REF(value, 1)));
        if (rp_is_frame(mark))
            *mark = rp_mark(RP_BYTECODE_FRAME, rp_count_in_mark(mark), mark->atom);
    } else if (rp_is_scalar(value)) {
        *cell = rp_to_script_cell(value);
    } else {
        SCM part = rp_unsavable_part(value);
        if (scm_is_true(part) && !was_kept(old, cell->word))
            scm_call_3(rp_service_of(turn, RP_REFUSE_VALUE),
                       rp_is_frame(mark) ? rp_point_of_frame(mark, &turn->round)->header
                                         : SCM_BOOL_F,
                       scm_from_long(slot), part);
        *cell = rp_to_script_cell(rp_reference(RP_SHARED, value));
    }
    rp_hold_atom(turn, cell->atom);
}

static void store_values(rp_turn *turn) {
    const rp_script_cell *end = turn->out.cells + turn->out.count;
    for (rp_script_cell *mark = turn->out.cells + turn->same; mark < end;
         mark += rp_mark_length(mark))
        for (long slot = rp_mark_length(mark) - 1; slot > 0; slot--)
            if (!mark[slot].atom && rp_needs_atom(mark[slot].word))
                store_value(turn, mark, slot);
}

/* The first mark from MARK on that an agenda lists, or END. */
static const rp_script_cell *next_listed(const rp_script_cell *mark,
                                         const rp_script_cell *end) {
    while (mark < end && rp_kind_of_mark(mark) < RP_EVENT)
        mark += rp_mark_length(mark);
    return mark;
}

static bool is_listed_alike(const rp_suspension *a, const rp_suspension *b, size_t same) {
    const rp_script_cell *a_end = a->cells + a->count, *b_end = b->cells + b->count;
    const rp_script_cell *in_a = next_listed(a->cells + same, a_end);
    const rp_script_cell *in_b = next_listed(b->cells + same, b_end);
    while (in_a < a_end && in_b < b_end && in_a->atom == in_b->atom) {
        in_a = next_listed(in_a + 1, a_end);
        in_b = next_listed(in_b + 1, b_end);
    }
    return in_a == a_end && in_b == b_end;
}

/* Whether the world has the stack maps for all the frames of NEXT. */
static bool has_maps(rp_turn *turn, const rp_suspension *next) {
    const rp_suspension *old = turn->sleeper.suspension;
    for (size_t i = turn->same; i < next->count; i += rp_mark_length(&next->cells[i]))
        if (rp_is_frame(&next->cells[i]) &&
            (i >= old->count || old->cells[i].atom != next->cells[i].atom) &&
            !rp_ledger_get(*rp_world_ledger(world_of(turn), RP_STACK_MAPS),
                           rp_point_of_frame(&next->cells[i], &turn->round)->program))
            return false;
    return true;
}

static void keep_new(rp_turn *turn, double due) {
    const rp_sleeper *old = &turn->sleeper;
    rp_suspension *made =
        rp_suspension_new(old->suspension, turn->same, turn->out.cells, turn->out.count);
    rp_sleepers_renew(rp_world_sleepers(world_of(turn)), old->serial, made, due);
    if (!is_listed_alike(old->suspension, made, turn->same) || !has_maps(turn, made))
        scm_call_3(rp_service_of(turn, RP_NOTE_CHANGE), scm_from_uint64(old->entity),
                   rp_from_sleeper(old),
                   rp_from_sleeper(
                       &(rp_sleeper){old->serial, old->entity, made, due, old->real_time}));
}

static uint64_t bits_of(double number) { return (rp_cell){.f64 = number}.entity; }

/* How the suspension that has been written differs from the old one. */
typedef enum { ALIKE, IN_NUMBERS, IN_MORE } difference;

/* If it is not IN_MORE, its values are given their atoms. */
static difference compare(rp_turn *turn) {
    const rp_suspension *old = turn->sleeper.suspension;
    if (turn->out.count != old->count)
        return IN_MORE;
    bool changed = false;
    for (size_t i = turn->same, next_mark = i; i < old->count; i++) {
        rp_script_cell *cell = &turn->out.cells[i];
        const rp_script_cell *was = &old->cells[i];
        if (i == next_mark) {
            if (cell->word != was->word || cell->atom != was->atom)
                return IN_MORE;
            next_mark += rp_mark_length(cell);
        } else if (cell->atom != was->atom) {
            if (cell->atom || !holds(was, cell->word))
                return IN_MORE;
            *cell = *was;
        } else if (!cell->atom && rp_needs_atom(cell->word)) {
            return IN_MORE;
        }
        changed |= cell->word != was->word || bits_of(cell->x) != bits_of(was->x) ||
                   bits_of(cell->y) != bits_of(was->y);
    }
    return changed ? IN_NUMBERS : ALIKE;
}

/* Returns false if the script has been ended meanwhile. CHANGES is the count of those
 * before its turn. */
static bool keep(rp_turn *turn, rp_word changes) {
    const rp_sleeper *old = &turn->sleeper;
    const double due =
        rp_take_due(turn->out.cells + turn->same, turn->out.cells + turn->out.count);
    const difference change = compare(turn);
    if (change == IN_MORE)
        store_values(turn);
    if (*turn->script.context.changes != changes && !rp_alive(world_of(turn), old->entity))
        return false;
    if (change == IN_MORE)
        keep_new(turn, due);
    else if (change == IN_NUMBERS || due != old->due)
        rp_sleepers_renew(rp_world_sleepers(world_of(turn)), old->serial,
                          change == ALIKE
                              ? NULL
                              : rp_suspension_new(old->suspension, turn->same,
                                                  turn->out.cells, turn->out.count),
                          due);
    return true;
}

/* One turn. */

typedef struct {
    uint64_t serial;
    const rp_suspension *suspension; /* only to prefetch: it may be gone */
} due_script;

typedef struct {
    rp_turn *turn;
    bool native, real_time;
    double times[2];
    due_script *due;
    size_t due_count, due_capacity;
} round_of_turns;

static rp_turn_result try_natively(round_of_turns *round) {
    rp_turn *turn = round->turn;
    rp_context *cx = &turn->script.context;
    if (turn->sleeper.real_time != round->real_time) {
        round->real_time = turn->sleeper.real_time;
        rp_set_time(cx, round->real_time);
    }
    turn->now = round->times[round->real_time];
    const rp_word changes = *cx->changes;
    rp_word *scratch = cx->scratch;
    rp_turn_result result = rp_run_turn(turn);
    cx->scratch = scratch;
    if (result == RP_SUSPENDED && !keep(turn, changes))
        result = RP_ENDED;
    rp_end_turn(turn);
    return result;
}

static void take_turn(round_of_turns *round, uint64_t serial, bool heard) {
    rp_turn *turn = round->turn;
    rp_sleepers_find(*rp_world_sleepers(world_of(turn)), serial, &turn->sleeper);
    turn->heard = heard;
    if (!turn->sleeper.suspension)
        return;
    const rp_turn_result result =
        round->native && rp_alive(world_of(turn), turn->sleeper.entity)
            ? try_natively(round)
            : RP_NOT_NATIVE;
    if (result != RP_SUSPENDED)
        scm_call_1(
            rp_service_of(turn, result == RP_ENDED ? RP_END_SCRIPT : RP_TURN_IN_BYTECODE),
            scm_from_uint64(turn->sleeper.entity));
}

/* Rounds. */

static void add_due(const rp_sleeper *sleeper, void *context) {
    round_of_turns *round = context;
    round->due = rp_reserve(round->due, &round->due_capacity, round->due_count + 1,
                            sizeof *round->due);
    round->due[round->due_count++] = (due_script){sleeper->serial, sleeper->suspension};
}

static void find_due(round_of_turns *round, rp_world *world, bool only_new) {
    double limits[2];
    round->times[false] = rp_clock_time(*rp_world_clock(world), rp_world_tick(world));
    round->times[true] = (double)rp_world_tick(world);
    for (int i = 0; i < 2; i++)
        limits[i] = only_new ? RP_DUE_AT_ONCE : round->times[i] + RP_TIME_TOLERANCE;
    if (rp_world_clock(world)->scale == 0)
        limits[false] = -INFINITY;
    rp_sleepers_visit(*rp_world_sleepers(world), limits, add_due, round);
}

static void end_round(void *data) {
    const round_of_turns *round = data;
    free(round->due);
    rp_end_turn(round->turn);
}

/* Scripts that take turns together are mostly alike, so the last says how long the next is.
 */
static void prefetch(const round_of_turns *round, size_t index) {
    enum { LINE_BYTES = 64, MOST_CELLS = 32 };
    const size_t cells =
        round->turn->out.count < MOST_CELLS ? round->turn->out.count : MOST_CELLS;
    for (size_t at = 0;
         index < round->due_count && at <= (cells + 1) * sizeof(rp_script_cell);
         at += LINE_BYTES)
        __builtin_prefetch((const char *)round->due[index].suspension + at);
}

static void give_turns(round_of_turns *round, SCM listeners, SCM schemas) {
    const uint64_t none = RP_SERIAL_LIMIT;
    size_t moment = rp_moment() - 1, next_due = 0;
    bool tweens = false;
    for (uint64_t from = 0;;) {
        /* A fork in a turn has had its own tweens loaded. */
        if (scm_is_true(schemas) && moment != rp_moment()) {
            moment = rp_moment();
            tweens = rp_load_tweens(schemas);
        }
        while (next_due < round->due_count && round->due[next_due].serial < from)
            next_due++;
        while (scm_is_pair(listeners) && scm_to_uint64(SCM_CAR(listeners)) < from)
            listeners = SCM_CDR(listeners);
        const uint64_t due =
            next_due < round->due_count ? round->due[next_due].serial : none;
        const uint64_t listener =
            scm_is_pair(listeners) ? scm_to_uint64(SCM_CAR(listeners)) : none;
        uint64_t serial = due < listener ? due : listener;
        const rp_script over =
            tweens ? rp_step_loaded_tweens((int64_t)from, (int64_t)serial) : (rp_script){0};
        serial = over.entity ? (uint64_t)over.serial : serial;
        if (serial >= none)
            return;
        prefetch(round, next_due + 2);
        take_turn(round, serial, serial == listener || scm_is_false(schemas));
        from = serial + 1;
    }
}

/* Gives a turn to each script that is due, is in the sorted list of serials LISTENERS, or
 * has a tween that is over, and steps the other tweens, of components among SCHEMAS. If
 * that is #f, only new scripts are due. EDITION is that of the programs, or #f to run no
 * native code. Returns whether any script was due. */
static SCM take_turns(SCM trace, SCM turn, SCM services, SCM edition, SCM listeners,
                      SCM schemas) {
    static uint64_t rounds;
    round_of_turns round = {.turn = scm_to_pointer(turn), .native = scm_is_true(edition)};
    if (scm_c_vector_length(services) != RP_SERVICE_COUNT)
        rp_raise("those are not the services of scripts", SCM_EOL);
    round.turn->services = services;
    round.turn->round =
        (rp_round){++rounds, edition, rp_service_of(round.turn, RP_DESCRIBE_POINT)};
    scm_dynwind_begin(0);
    scm_dynwind_unwind_handler(end_round, &round, SCM_F_WIND_EXPLICITLY);
    find_due(&round, rp_world_to_read(), scm_is_false(schemas));
    if (round.due_count || scm_is_true(schemas)) {
        rp_dynwind_context(&round.turn->script.context, trace);
        rp_set_time(&round.turn->script.context, round.real_time);
        give_turns(&round, listeners, schemas);
    }
    scm_dynwind_end();
    return scm_from_bool(round.due_count);
}

static SCM make_turn(void) { return scm_from_pointer(rp_turn_new(), NULL); }

static SCM turn_entity(SCM turn) {
    return scm_from_uint64(((const rp_turn *)scm_to_pointer(turn))->sleeper.entity);
}

/* Returns a list of the header of the script that TURN is in, and those of its callers. */
static SCM turn_calls(SCM pointer) {
    const rp_turn *turn = scm_to_pointer(pointer);
    return turn->running
               ? scm_cons(turn->running->header, rp_open_calls(turn, turn->running_stack))
               : SCM_EOL;
}

void rp_init_turns(void) {
    rp_define_primitives((const rp_primitive[]){{"%take-turns!", 6, take_turns},
                                                {"%make-turn", 0, make_turn},
                                                {"%turn-entity", 1, turn_entity},
                                                {"%turn-calls", 1, turn_calls},
                                                {0}});
}
