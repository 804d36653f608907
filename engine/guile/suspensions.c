#include "guile/suspensions.h"

#include "guile/datum.h"
#include "guile/entities.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/references.h"
#include "guile/symbols.h"
#include "guile/world.h"

#include <string.h>

/* A recording has room for a suspension within these. */
enum { MOST_CELLS = 1 << 19, DEEPEST_FORK = 300 };

static const char *const spellings[] = {[RP_DONE] = "done",
                                        [RP_RACE] = "race",
                                        [RP_TOGETHER] = "together",
                                        [RP_START] = "start",
                                        [RP_NEXT_TICK] = "wait-until",
                                        [RP_DEADLINE] = "wait",
                                        [RP_APPLY] = "apply",
                                        [RP_EVENT] = "wait-for",
                                        [RP_TWEEN] = "tween!"};

static SCM names[RP_TWEEN + 1];

const rp_script_cell *rp_after_branch(const rp_script_cell *mark) {
    for (long left = 1; left > 0; mark += rp_mark_length(mark))
        left += rp_is_frame(mark) ? 0 : rp_is_fork(mark) ? rp_count_in_mark(mark) - 1 : -1;
    return mark;
}

double rp_take_due(rp_script_cell *first, const rp_script_cell *end) {
    double due = INFINITY;
    for (const rp_script_cell *mark = first; mark < end; mark += rp_mark_length(mark)) {
        const rp_mark_kind kind = rp_kind_of_mark(mark);
        const double time = kind == RP_DEADLINE    ? mark->x
                            : kind == RP_NEXT_TICK ? RP_DUE_NEXT_TICK
                            : kind == RP_UNSTARTED || kind == RP_START || kind == RP_APPLY
                                ? RP_DUE_AT_ONCE
                                : INFINITY;
        due = time < due ? time : due;
    }
    for (rp_script_cell *mark = first; mark < end; mark += rp_mark_length(mark))
        if (rp_kind_of_mark(mark) == RP_DEADLINE && mark->x == due)
            mark->x = 0;
    return due;
}

/* From plain data. */

static _Noreturn void refuse_depth(void) {
    rp_raise("this script waits too deep in its calls for the world to keep it", SCM_EOL);
}

void rp_grow_cell_buffer(rp_cell_buffer *buffer, size_t needed) {
    if (needed > MOST_CELLS)
        refuse_depth();
    rp_script_cell *cells = scm_gc_malloc(2 * needed * sizeof *cells, "cells");
    if (buffer->capacity)
        memcpy(cells, buffer->cells, buffer->capacity * sizeof *cells);
    buffer->cells = cells;
    buffer->capacity = 2 * needed;
}

static void append(rp_cell_buffer *buffer, rp_script_cell cell) {
    *rp_cells_at(buffer, buffer->count, 1) = cell;
}

rp_script_cell rp_to_script_cell(SCM stored) {
    const rp_any any = rp_unbox((rp_word)SCM_UNPACK(stored));
    if (!rp_needs_atom(any.tag) || scm_is_false(stored))
        return (rp_script_cell){scm_is_false(stored) ? RP_FALSE : any.tag, any.x, any.y,
                                NULL};
    return (rp_script_cell){.word = rp_is_reference(stored)
                                        ? (rp_word)SCM_UNPACK(rp_referent(stored))
                                        : RP_UNDEFINED,
                            .atom = rp_to_atom(stored)};
}

static void append_frame(rp_cell_buffer *buffer, SCM frame) {
    const size_t start = buffer->count;
    rp_mark_kind kind = RP_FRAME;
    append(buffer, (rp_script_cell){0});
    for (SCM rest = scm_cddr(frame); !scm_is_null(rest); rest = scm_cdr(rest)) {
        kind = scm_is_pair(scm_car(rest)) ? RP_BYTECODE_FRAME : kind;
        append(buffer, rp_to_script_cell(scm_car(rest)));
    }
    buffer->cells[start] = rp_mark(kind, (long)(buffer->count - start - 1),
                                   rp_to_atom(scm_list_2(scm_car(frame), scm_cadr(frame))));
}

static rp_mark_kind kind_named(SCM name) {
    for (rp_mark_kind kind = RP_RACE; kind <= RP_TWEEN; kind++)
        if (spellings[kind] && scm_is_eq(name, names[kind]))
            return kind;
    rp_raise("a script cannot await ~s", scm_list_1(name));
}

static void append_branch(rp_cell_buffer *buffer, SCM branch, int depth);

static void append_suspension(rp_cell_buffer *buffer, SCM stored, int depth) {
    for (SCM rest = scm_car(stored); !scm_is_null(rest); rest = scm_cdr(rest))
        append_frame(buffer, scm_car(rest));
    SCM awaited = scm_cadr(stored);
    const rp_mark_kind kind = kind_named(scm_car(awaited));
    const bool fork = kind == RP_RACE || kind == RP_TOGETHER;
    rp_script_cell mark =
        rp_mark(kind, fork ? scm_to_long(scm_length(scm_cdr(awaited))) : 0,
                kind >= RP_APPLY ? rp_to_atom(awaited) : NULL);
    if (kind == RP_DEADLINE)
        mark.x = scm_to_double(scm_cadr(awaited));
    append(buffer, mark);
    for (SCM rest = SCM_CDR(awaited); fork && scm_is_pair(rest); rest = SCM_CDR(rest))
        append_branch(buffer, SCM_CAR(rest), depth + 1);
}

static void append_branch(rp_cell_buffer *buffer, SCM branch, int depth) {
    if (depth > DEEPEST_FORK)
        refuse_depth();
    if (scm_is_false(branch)) {
        append(buffer, rp_mark(RP_UNSTARTED, 0, NULL));
    } else if (scm_is_eq(scm_car(branch), names[RP_DONE])) {
        append(buffer, rp_mark(RP_DONE, 1, NULL));
        append(buffer, rp_to_script_cell(scm_cadr(branch)));
    } else {
        append_suspension(buffer, branch, depth);
    }
}

void rp_append_suspension(rp_cell_buffer *buffer, SCM stored) {
    append_suspension(buffer, stored, 0);
}

/* To plain data. */

static SCM from_cell(const rp_script_cell *cell) {
    return cell->atom                      ? rp_from_atom(cell->atom)
           : cell->word == RP_FLONUM_MARK  ? scm_from_double(cell->x)
           : cell->word == RP_COMPLEX_MARK ? scm_c_make_rectangular(cell->x, cell->y)
                                           : SCM_PACK(cell->word);
}

static SCM from_frame(const rp_script_cell *mark) {
    SCM values = SCM_EOL, point = rp_from_atom(mark->atom);
    for (long i = rp_count_in_mark(mark); i > 0; i--)
        values = scm_cons(from_cell(mark + i), values);
    return scm_cons2(SCM_CAR(point), SCM_CADR(point), values);
}

static SCM from_branch(const rp_script_cell *mark, double due) {
    switch (rp_kind_of_mark(mark)) {
    case RP_UNSTARTED:
        return SCM_BOOL_F;
    case RP_DONE:
        return scm_list_2(names[RP_DONE], from_cell(mark + 1));
    default:
        return rp_from_suspension(mark, due);
    }
}

static SCM from_awaited(const rp_script_cell *mark, double due) {
    if (mark->atom)
        return rp_from_atom(mark->atom);
    SCM items = SCM_EOL;
    if (rp_kind_of_mark(mark) == RP_DEADLINE)
        items = scm_list_1(rp_from_time(mark->x != 0 ? mark->x : due));
    const rp_script_cell *branch = mark + 1;
    for (long i = 0; i < rp_count_in_mark(mark); i++, branch = rp_after_branch(branch))
        items = scm_cons(from_branch(branch, due), items);
    return scm_cons(names[rp_kind_of_mark(mark)], scm_reverse_x(items, SCM_EOL));
}

SCM rp_from_suspension(const rp_script_cell *mark, double due) {
    SCM frames = SCM_EOL;
    for (; rp_is_frame(mark); mark += rp_mark_length(mark))
        frames = scm_cons(from_frame(mark), frames);
    return scm_list_2(scm_reverse_x(frames, SCM_EOL), from_awaited(mark, due));
}

SCM rp_from_sleeper(const rp_sleeper *sleeper) {
    return scm_list_3(scm_from_uint64(sleeper->serial), scm_from_bool(sleeper->real_time),
                      rp_from_suspension(sleeper->suspension->cells, sleeper->due));
}

/* Primitives. */

static rp_sleepers **sleepers(void) { return rp_world_sleepers(rp_world_to_read()); }

static uint64_t to_serial(SCM number) { return rp_to_index(number, RP_SERIAL_LIMIT); }

static SCM sleeper_ref(SCM serial) {
    rp_sleeper found;
    rp_sleepers_find(*sleepers(), to_serial(serial), &found);
    return found.suspension ? rp_from_sleeper(&found) : SCM_BOOL_F;
}

static SCM put_sleeper(SCM entity, SCM serial, SCM real_time, SCM stored) {
    rp_cell_buffer buffer = {0};
    rp_sleeper sleeper = {.serial = to_serial(serial),
                          .entity = rp_to_entity(entity),
                          .real_time = scm_is_true(real_time)};
    rp_append_suspension(&buffer, stored);
    sleeper.due = rp_take_due(buffer.cells, buffer.cells + buffer.count);
    sleeper.suspension = rp_suspension_new(NULL, 0, buffer.cells, buffer.count);
    rp_sleepers_put(sleepers(), sleeper);
    rp_suspension_release(sleeper.suspension);
    return SCM_UNSPECIFIED;
}

static SCM remove_sleeper(SCM serial) {
    rp_sleepers_put(sleepers(), (rp_sleeper){.serial = to_serial(serial)});
    return SCM_UNSPECIFIED;
}

static void add_sleeper(const rp_sleeper *sleeper, void *alist) {
    *(SCM *)alist = scm_acons(scm_from_uint64(sleeper->entity), rp_from_sleeper(sleeper),
                              *(SCM *)alist);
}

/* Returns an alist from their entities. */
static SCM all_sleepers(void) {
    SCM alist = SCM_EOL;
    rp_sleepers_visit(*sleepers(), (double[]){INFINITY, INFINITY}, add_sleeper, &alist);
    return scm_reverse_x(alist, SCM_EOL);
}

static void note_found(const rp_sleeper *sleeper, void *found) {
    (void)sleeper;
    *(bool *)found = true;
}

/* Whether any is yet to have a turn. */
static SCM has_new_sleepers(void) {
    bool found = false;
    rp_sleepers_visit(*sleepers(), (double[]){RP_DUE_AT_ONCE, RP_DUE_AT_ONCE}, note_found,
                      &found);
    return scm_from_bool(found);
}

void rp_init_sleepers(void) {
    for (int kind = RP_DONE; kind <= RP_TWEEN; kind++)
        names[kind] = spellings[kind] ? rp_symbol(spellings[kind]) : SCM_BOOL_F;
    rp_define_primitives((const rp_primitive[]){{"%sleeper-ref", 1, sleeper_ref},
                                                {"%put-sleeper!", 4, put_sleeper},
                                                {"%remove-sleeper!", 1, remove_sleeper},
                                                {"%sleepers", 0, all_sleepers},
                                                {"%new-sleepers?", 0, has_new_sleepers},
                                                {0}});
}
