#include "guile/script-runtime.h"

#include "guile/datum.h"
#include "guile/primitives.h"
#include "sim/tweens.h"
#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

/* Deeper calls are left to bytecode, whose stack grows. */
enum { DEEPEST_SCRIPT = 200, NO_POINT = -1 };

_Static_assert(RP_DEADLINE_WORD == (RP_DEADLINE << 2 | 2), "native code has other marks");

static rp_turn *turn_of(rp_context *cx) { return (rp_turn *)cx; }

static const rp_script_cell *mark_at(rp_word address) {
    return (const rp_script_cell *)rp_slots(rp_fixnum_value(address));
}

static rp_script_cell cell_of(rp_any value) {
    return (rp_script_cell){value.tag, value.x, value.y, NULL};
}

/* A field at a time, since reading a whole cell that was just put together would stall. */
static inline void set_cell(rp_script_cell *cell, rp_word word, double x, double y,
                            rp_atom *atom) {
    cell->word = word;
    cell->x = x;
    cell->y = y;
    cell->atom = atom;
}

static SCM value_of(const rp_script_cell *cell) {
    return cell->word == RP_UNDEFINED ? rp_from_scalar_atom(cell->atom)
                                      : rp_from_any((rp_any){cell->word, cell->x, cell->y});
}

void rp_hold_atom(rp_turn *turn, rp_atom *atom) {
    if (!atom)
        return;
    turn->held = rp_reserve(turn->held, &turn->held_capacity, turn->held_count + 1,
                            sizeof(rp_atom *));
    turn->held[turn->held_count++] = rp_atom_retain(atom);
}

/* The stack. */

static rp_script_cell *write_at(rp_turn *turn, size_t start, size_t count) {
    turn->same = start < turn->same ? start : turn->same;
    return rp_cells_at(&turn->out, start, count);
}

static void grow_calls(rp_turn *turn) {
    rp_open_call *calls = scm_gc_malloc(2 * turn->call_capacity * sizeof *calls, "calls");
    memcpy(calls, turn->calls, turn->call_capacity * sizeof *calls);
    turn->calls = calls;
    turn->call_capacity *= 2;
}

static inline long open_call(rp_turn *turn, long stack, const rp_point *point,
                             size_t length) {
    if ((size_t)stack + 1 == turn->call_capacity)
        grow_calls(turn);
    rp_open_call *call = &turn->calls[stack + 1];
    call->point = point;
    call->start = turn->calls[stack].end;
    call->end = call->start + length;
    return stack + 1;
}

static inline rp_point *point_at(const rp_turn *turn, rp_word point) {
    return rp_point_in_round(SCM_POINTER_VALUE(rp_from_word(point)), &turn->round);
}

static inline void write_frame(rp_script_cell *cells, const rp_point *point,
                               const rp_any *locals) {
    set_cell(cells, rp_mark(RP_FRAME, point->count, NULL).word, 0, 0, point->atom);
    for (long i = 0; i < point->count; i++)
        set_cell(&cells[1 + i], locals[i].tag, locals[i].x, locals[i].y, NULL);
}

/* These return STACK with a caller's frame: the old one, before INNER; or either kind. */

static inline long push_again(rp_turn *turn, long stack, const rp_point *point,
                              const rp_script_cell *inner) {
    const size_t start = turn->calls[stack].end, length = 1 + point->count;
    const rp_script_cell *frame = inner - length;
    if (frame == turn->sleeper.suspension->cells + start && turn->same >= start)
        turn->same = start + length;
    else
        memcpy(write_at(turn, start, length), frame, length * sizeof *frame);
    return open_call(turn, stack, point, length);
}

static long push(rp_turn *turn, const rp_caller *caller) {
    const rp_point *point = point_at(turn, caller->point);
    if (caller->inner != RP_FALSE)
        return push_again(turn, caller->stack, point, mark_at(caller->inner));
    write_frame(write_at(turn, turn->calls[caller->stack].end, 1 + point->count), point,
                caller->locals);
    return open_call(turn, caller->stack, point, 1 + point->count);
}

/* As `without-loop' of coroutines/stacks.scm. */
static long without_loop(const rp_turn *turn, long stack, const rp_atom *program,
                         long entry) {
    for (long i = stack; turn->calls[i].point && turn->calls[i].point->tail; i--)
        if (turn->calls[i].point->program == program &&
            turn->calls[i].point->procedure == entry)
            return i - 1;
    return stack;
}

SCM rp_open_calls(const rp_turn *turn, long stack) {
    SCM headers = SCM_EOL;
    for (long i = 1; i <= stack; i++)
        headers = scm_cons(turn->calls[i].point ? turn->calls[i].point->header : SCM_BOOL_F,
                           headers);
    return headers;
}

static rp_any await(rp_turn *turn, long stack, rp_script_cell mark) {
    *write_at(turn, turn->calls[stack].end, 1) = mark;
    return rp_waiting();
}

static rp_any await_time(rp_turn *turn, long stack, double deadline) {
    set_cell(write_at(turn, turn->calls[stack].end, 1), rp_mark(RP_DEADLINE, 0, NULL).word,
             deadline, 0, NULL);
    return rp_waiting();
}

/* Entering procedures. */

static void set_arguments(rp_word *arguments, long stack, long at,
                          const rp_script_cell *frame, const rp_script_cell *inner) {
    arguments[0] = rp_fixnum(stack);
    arguments[1] = rp_fixnum(at);
    arguments[2] = rp_fixnum((long)frame);
    arguments[3] =
        inner && rp_kind_of_mark(inner) != RP_START ? rp_fixnum((long)inner) : RP_FALSE;
}

static void set_resuming(rp_word *arguments, long stack, const rp_point *point,
                         const rp_script_cell *frame) {
    set_arguments(arguments, stack, point->number, frame, frame + 1 + point->count);
}

/* It lasts until the procedure has read it, which is the first thing that it does. */
static const rp_script_cell *first_frame(rp_turn *turn, long count,
                                         const rp_any *arguments) {
    rp_script_cell *frame = rp_cells_at(&turn->arguments, 0, 1 + count);
    for (long i = 0; i < count; i++)
        frame[1 + i] = cell_of(arguments[i]);
    return frame;
}

static inline rp_any run_script(rp_turn *turn, const rp_point *point,
                                const rp_word *arguments) {
    const rp_point *outer = turn->running;
    const long outer_stack = turn->running_stack;
    turn->running = point;
    turn->running_stack = rp_fixnum_value(arguments[0]);
    turn->running_queries = rp_open_queries(&turn->script.context);
    const rp_any result = rp_run_routine(&turn->script.context, point->code, arguments);
    if (!rp_is_waiting(result)) {
        turn->running = outer;
        turn->running_stack = outer_stack;
    }
    return result;
}

static bool has_code(const rp_turn *turn, const rp_point *point) {
    return point->code && turn->script.context.depth < DEEPEST_SCRIPT;
}

static bool can_resume_locals(rp_turn *turn, const rp_point *point,
                              const rp_script_cell *inner);

/* Whether POINT's code can go on from FRAME, and from those of its local procedures. */
static inline bool can_resume(rp_turn *turn, const rp_point *point,
                              const rp_script_cell *frame) {
    if (!point->code || frame->word != rp_mark(RP_FRAME, point->count, NULL).word)
        return false;
    const rp_script_cell *inner = frame + 1 + point->count;
    if (rp_kind_of_mark(inner) == RP_START)
        return point->resumable || point->number == point->procedure;
    return point->resumable &&
           (scm_is_null(point->targets) ? !rp_is_fork(inner)
                                        : turn->script.context.depth < DEEPEST_SCRIPT &&
                                              can_resume_locals(turn, point, inner));
}

static bool can_resume_local(rp_turn *turn, const rp_point *caller, SCM entry,
                             const rp_script_cell *frame) {
    if (!rp_is_frame(frame))
        return false;
    const rp_point *point = rp_point_of_frame(frame, &turn->round);
    turn->script.context.depth++;
    const bool can = point->code == caller->code && point->procedure == SCM_I_INUM(entry) &&
                     can_resume(turn, point, frame);
    turn->script.context.depth--;
    return can;
}

static bool can_resume_locals(rp_turn *turn, const rp_point *point,
                              const rp_script_cell *inner) {
    if (!point->fork)
        return can_resume_local(turn, point, SCM_CAR(point->targets), inner);
    if (!rp_is_fork(inner) || rp_count_in_mark(inner) != scm_ilength(point->targets))
        return false;
    const rp_script_cell *branch = inner + 1;
    for (SCM rest = point->targets; scm_is_pair(rest);
         rest = SCM_CDR(rest), branch = rp_after_branch(branch))
        if (rp_kind_of_mark(branch) == RP_DONE
                ? rp_kind_of_mark(inner) == RP_RACE ||
                      (branch[1].word == RP_UNDEFINED &&
                       rp_kind_of_atom(branch[1].atom) != RP_ATOM_SCALAR)
                : !can_resume_local(turn, point, SCM_CAR(rest), branch))
            return false;
    return true;
}

/* Calls. */

/* Has Scheme resume the plain SUSPENSION; or if that is #f, make CALL, a list. */
static rp_any go_on_in_bytecode(rp_turn *turn, long stack, SCM suspension, SCM call) {
    SCM result = scm_call_3(rp_service_of(turn, RP_GO_ON_IN_BYTECODE),
                            rp_open_calls(turn, stack), suspension, call);
    if (scm_is_vector(result))
        return rp_unbox(rp_to_word(scm_values(scm_vector_to_list(result))));
    while (turn->calls[stack].point)
        stack--;
    const size_t start = turn->calls[stack + scm_to_long(scm_car(result))].end;
    write_at(turn, start, 0);
    rp_append_suspension(&turn->out, scm_cdr(result));
    for (size_t i = start; i < turn->out.count; i++)
        rp_hold_atom(turn, turn->out.cells[i].atom);
    return rp_waiting();
}

static SCM list_of(long count, const rp_any *values) {
    SCM list = SCM_EOL;
    while (count > 0)
        list = scm_cons(rp_from_any(values[--count]), list);
    return list;
}

/* For a script with optional or keyword arguments. */
static const rp_script_cell *parsed_frame(rp_turn *turn, long stack, SCM call) {
    SCM parsed =
        scm_call_2(rp_service_of(turn, RP_FIRST_FRAME), rp_open_calls(turn, stack), call);
    const size_t length = scm_c_vector_length(parsed);
    rp_script_cell *frame = rp_cells_at(&turn->arguments, 0, length);
    for (size_t i = 1; i < length; i++)
        frame[i] = cell_of(rp_unbox(rp_to_word(SCM_SIMPLE_VECTOR_REF(parsed, i))));
    return frame;
}

static rp_any start_script(rp_turn *turn, long stack, SCM callee, long count,
                           const rp_any *values) {
    if (scm_is_eq(callee, rp_service_of(turn, RP_NEXT_TICK_INTRINSIC)))
        return await(turn, stack, rp_mark(RP_NEXT_TICK, 0, NULL));
    const rp_point *entry = rp_point_of(callee, &turn->round);
    if (!has_code(turn, entry))
        return go_on_in_bytecode(turn, stack, SCM_BOOL_F,
                                 scm_cons(callee, list_of(count, values)));
    const rp_script_cell *frame =
        count == entry->arity
            ? first_frame(turn, count, values)
            : parsed_frame(turn, stack, scm_cons(callee, list_of(count, values)));
    rp_word arguments[4];
    set_arguments(arguments, without_loop(turn, stack, entry->program, entry->procedure),
                  NO_POINT, frame, NULL);
    return run_script(turn, entry, arguments);
}

static rp_any resume(rp_turn *turn, long stack, const rp_script_cell *mark);

/* Resumes INNER, which is called at POINT, as the code of that would. */
static inline rp_any pass_through(rp_turn *turn, long stack, const rp_point *point,
                                  const rp_script_cell *inner) {
    rp_context *cx = &turn->script.context;
    const rp_point *outer = turn->running;
    const long outer_stack = turn->running_stack;
    turn->running = point;
    turn->running_stack = stack;
    rp_set_depth(cx, cx->depth + 1);
    cx->site[-1] = point->code->linkage.sites;
    cx->site[0] = point->plain_site;
    const rp_any result = resume(turn, push_again(turn, stack, point, inner), inner);
    rp_leave(cx);
    if (!rp_is_waiting(result)) {
        turn->running = outer;
        turn->running_stack = outer_stack;
    }
    return result;
}

static inline rp_any resume_script(rp_turn *turn, long stack, const rp_point *point,
                                   const rp_script_cell *frame) {
    const rp_script_cell *inner = frame + 1 + point->count;
    if (point->plain_site && rp_kind_of_mark(inner) == RP_FRAME) {
        const rp_any result = pass_through(turn, stack, point, inner);
        if (rp_is_waiting(result))
            return rp_waiting();
        turn->result = result;
    }
    rp_word arguments[4];
    set_resuming(arguments, stack, point, frame);
    return run_script(turn, point, arguments);
}

static rp_any resume(rp_turn *turn, long stack, const rp_script_cell *mark) {
    const rp_mark_kind kind = rp_kind_of_mark(mark);
    if (kind == RP_FRAME) {
        const rp_point *point = rp_point_of_frame(mark, &turn->round);
        if (has_code(turn, point) && !point->local && can_resume(turn, point, mark))
            return resume_script(turn, stack, point, mark);
    } else if (kind == RP_DEADLINE) {
        const double deadline = mark->x != 0 ? mark->x : turn->sleeper.due;
        return turn->now + RP_TIME_TOLERANCE < deadline ? await_time(turn, stack, deadline)
                                                        : rp_any_word(RP_UNSPECIFIED);
    } else if (kind == RP_NEXT_TICK) {
        return rp_any_word(RP_UNSPECIFIED);
    } else if (kind == RP_EVENT && !turn->heard) {
        return await(turn, stack, *mark);
    }
    return go_on_in_bytecode(turn, stack, rp_from_suspension(mark, turn->sleeper.due),
                             SCM_BOOL_F);
}

static rp_any call(rp_context *cx, const rp_caller *caller, rp_word callee, long count,
                   const rp_any *arguments) {
    rp_turn *turn = turn_of(cx);
    return start_script(turn, push(turn, caller), rp_from_word(callee), count, arguments);
}

static rp_any resume_call(rp_context *cx, long stack, rp_word at, rp_word inner) {
    rp_turn *turn = turn_of(cx);
    if (turn->result.tag) {
        const rp_any result = turn->result;
        turn->result.tag = 0;
        return result;
    }
    rp_point *point = point_at(turn, at);
    if (rp_open_queries(cx) == turn->running_queries && point->code == rp_routine_of(cx))
        point->plain_site = *cx->site;
    return resume(turn, push_again(turn, stack, point, mark_at(inner)), mark_at(inner));
}

static void wait_for_time(rp_context *cx, long stack, rp_word at, const rp_any *locals,
                          double ticks) {
    rp_turn *turn = turn_of(cx);
    const rp_point *point = point_at(turn, at);
    rp_script_cell *cells = write_at(turn, turn->calls[stack].end, 2 + point->count);
    write_frame(cells, point, locals);
    set_cell(cells + 1 + point->count, RP_DEADLINE_WORD, turn->now + ticks, 0, NULL);
}

static void resume_local(rp_turn *turn, long stack, const rp_script_cell *frame) {
    set_resuming(turn->script.entered, stack, rp_point_of_frame(frame, &turn->round),
                 frame);
}

static void enter_local(rp_context *cx, const rp_caller *caller, long entry, long count,
                        const rp_any *arguments) {
    rp_turn *turn = turn_of(cx);
    const long stack = push(turn, caller);
    if (caller->inner == RP_FALSE)
        set_arguments(turn->script.entered,
                      without_loop(turn, stack, turn->calls[stack].point->program, entry),
                      NO_POINT, first_frame(turn, count, arguments), NULL);
    else
        resume_local(turn, stack, mark_at(caller->inner));
}

/* Forks. */

static long begin_fork(rp_context *cx, const rp_caller *caller, bool race, long count) {
    rp_turn *turn = turn_of(cx);
    const long stack = open_call(turn, push(turn, caller), NULL, 1);
    rp_open_call *fork = &turn->calls[stack];
    *write_at(turn, fork->start, 1) = rp_mark(race ? RP_RACE : RP_TOGETHER, count, NULL);
    fork->branch = caller->inner == RP_FALSE ? NULL : mark_at(caller->inner) + 1;
    fork->waits = false;
    return stack;
}

static void add_done(rp_turn *turn, rp_open_call *fork, rp_script_cell value) {
    rp_script_cell *cells = write_at(turn, fork->end, 2);
    cells[0] = rp_mark(RP_DONE, 1, NULL);
    cells[1] = value;
    fork->end += 2;
}

static bool enter_branch(rp_context *cx, long stack) {
    rp_turn *turn = turn_of(cx);
    rp_open_call *fork = &turn->calls[stack];
    const rp_script_cell *branch = fork->branch;
    if (!branch) {
        set_arguments(turn->script.entered, stack, NO_POINT, NULL, NULL);
        return true;
    }
    fork->branch = rp_after_branch(branch);
    if (rp_kind_of_mark(branch) == RP_DONE) {
        add_done(turn, fork, branch[1]);
        return false;
    }
    resume_local(turn, stack, branch);
    return true;
}

static void end_branch(rp_context *cx, long stack, rp_any value) {
    rp_turn *turn = turn_of(cx);
    rp_open_call *fork = &turn->calls[stack];
    if (rp_is_waiting(value)) {
        fork->end = turn->out.count;
        fork->waits = true;
    } else {
        add_done(turn, fork, cell_of(value));
    }
}

static rp_word join(rp_context *cx, long stack) {
    const rp_turn *turn = turn_of(cx);
    const rp_open_call *fork = &turn->calls[stack];
    if (fork->waits)
        return RP_FALSE;
    SCM values = SCM_EOL;
    for (uint32_t end = fork->end; end > fork->start + 1; end -= 2)
        values = scm_cons(value_of(&turn->out.cells[end - 1]), values);
    return rp_to_word(values);
}

/* Turns. */

static rp_word decode(const rp_atom *atom) { return rp_to_word(rp_from_scalar_atom(atom)); }

static const rp_script_runtime runtime = {.call = call,
                                          .resume = resume_call,
                                          .wait = wait_for_time,
                                          .enter_local = enter_local,
                                          .fork = begin_fork,
                                          .enter_branch = enter_branch,
                                          .end_branch = end_branch,
                                          .join = join,
                                          .decode = decode};

rp_turn *rp_turn_new(void) {
    enum { FIRST_CALLS = 16 };
    rp_turn *turn = scm_gc_malloc(sizeof *turn, "turn");
    *turn = (rp_turn){.script = {.runtime = &runtime},
                      .calls = scm_gc_calloc(FIRST_CALLS * sizeof(rp_open_call), "calls"),
                      .call_capacity = FIRST_CALLS};
    return turn;
}

rp_turn_result rp_run_turn(rp_turn *turn) {
    const rp_script_cell *frame = turn->sleeper.suspension->cells;
    if (!rp_is_frame(frame))
        return RP_NOT_NATIVE;
    const rp_point *point = rp_point_of_frame(frame, &turn->round);
    if (!point->code || point->local || !can_resume(turn, point, frame))
        return RP_NOT_NATIVE;
    turn->result.tag = 0;
    turn->script.due = turn->now + RP_TIME_TOLERANCE >= turn->sleeper.due;
    turn->same = 0;
    turn->running = NULL;
    turn->sleeper.suspension->refcount++;
    turn->begun = true;
    return rp_is_waiting(resume_script(turn, 0, point, frame)) ? RP_SUSPENDED : RP_ENDED;
}

void rp_end_turn(rp_turn *turn) {
    if (!turn->begun)
        return;
    turn->begun = false;
    rp_suspension_release(turn->sleeper.suspension);
    if (!turn->held)
        return;
    while (turn->held_count > 0)
        rp_atom_release(turn->held[--turn->held_count]);
    free(turn->held);
    turn->held = NULL;
    turn->held_capacity = 0;
}
