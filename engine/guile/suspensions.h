/* A script's suspension as cells (world/sleepers.h), and as the plain data of
 * coroutines/suspensions.scm.
 *
 * The cells are a sequence of marks, each followed by the values that it has:
 *
 *   suspension   a FRAME with its locals, any number of times; and then what is awaited
 *   awaited      a FORK and its branches, or one mark of another kind
 *   branch       a suspension; DONE with a value; or UNSTARTED
 *
 * A value is as an rp_any has it. Unless it is a fixnum, a float, a complex number, a
 * boolean or the empty list, it also has an atom. Its word is RP_UNDEFINED if only that can
 * tell. */
#ifndef RP_GUILE_SUSPENSIONS_H
#define RP_GUILE_SUSPENSIONS_H

#include "guile/words.h"
#include "world/sleepers.h"

#include <libguile.h>

typedef enum {
    RP_FRAME,          /* its atom is (KEY LABEL) */
    RP_BYTECODE_FRAME, /* the same, with a local that is no plain value, such as (unset) */
    RP_DONE,
    RP_RACE, /* these two are forks */
    RP_TOGETHER,
    RP_UNSTARTED,
    RP_START,
    RP_NEXT_TICK,
    RP_DEADLINE, /* in X; or zero there, for when its sleeper is due */
    RP_APPLY,    /* these three have the plain data in an atom */
    RP_EVENT,
    RP_TWEEN
} rp_mark_kind;

/* When a sleeper is due that has had no turn, and one that looks in every tick. */
enum { RP_DUE_AT_ONCE = -2, RP_DUE_NEXT_TICK = -1 };

/* COUNT is of its values, or of a fork's branches. */
static inline rp_script_cell rp_mark(rp_mark_kind kind, long count, rp_atom *atom) {
    return (rp_script_cell){.word = rp_fixnum(count << 4 | kind), .atom = atom};
}

static inline rp_mark_kind rp_kind_of_mark(const rp_script_cell *mark) {
    return (rp_mark_kind)(rp_fixnum_value(mark->word) & 15);
}

static inline long rp_count_in_mark(const rp_script_cell *mark) {
    return rp_fixnum_value(mark->word) >> 4;
}

static inline bool rp_is_frame(const rp_script_cell *mark) {
    return rp_kind_of_mark(mark) <= RP_BYTECODE_FRAME;
}

static inline bool rp_is_fork(const rp_script_cell *mark) {
    return rp_kind_of_mark(mark) == RP_RACE || rp_kind_of_mark(mark) == RP_TOGETHER;
}

/* How many cells there are from MARK to the next. */
static inline long rp_mark_length(const rp_script_cell *mark) {
    return rp_kind_of_mark(mark) <= RP_DONE ? 1 + rp_count_in_mark(mark) : 1;
}

/* What follows the suspension or the branch that starts at MARK. */
const rp_script_cell *rp_after_branch(const rp_script_cell *mark);

static inline bool rp_needs_atom(rp_word word) {
    return !rp_is_fixnum(word) && word != RP_FLONUM_MARK && word != RP_COMPLEX_MARK &&
           word != RP_FALSE && word != RP_TRUE && word != RP_NULL;
}

/* STORED is a value as plain data has it. */
rp_script_cell rp_to_script_cell(SCM stored);

/* Cells that the collector sees. Their atoms are not held, until they are sealed. */
typedef struct {
    rp_script_cell *cells;
    size_t count, capacity;
} rp_cell_buffer;

void rp_grow_cell_buffer(rp_cell_buffer *buffer, size_t needed);

/* Has BUFFER end in COUNT cells from START, and returns those. */
static inline rp_script_cell *rp_cells_at(rp_cell_buffer *buffer, size_t start,
                                          size_t count) {
    if (start + count > buffer->capacity)
        rp_grow_cell_buffer(buffer, start + count);
    buffer->count = start + count;
    return buffer->cells + start;
}

void rp_append_suspension(rp_cell_buffer *buffer, SCM stored);

/* The suspension that starts at MARK, in a sleeper that is DUE then. */
SCM rp_from_suspension(const rp_script_cell *mark, double due);

/* Returns when a sleeper is due whose last marks are from FIRST to END, and takes that time
 * out of its deadlines. */
double rp_take_due(rp_script_cell *first, const rp_script_cell *end);

/* Returns (SERIAL REAL-TIME? SUSPENSION). */
SCM rp_from_sleeper(const rp_sleeper *sleeper);

#endif
