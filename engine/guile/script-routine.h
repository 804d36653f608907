/* What the routine of a script calls, beyond routine.h. The compiler puts this text in
 * each.
 *
 * Such a routine takes the four arguments of coroutines/stacks.scm, but its STACK is a
 * depth in the turn's own, and its FRAME and INNER are the addresses of marks
 * (suspensions.h). A POINT is what `%script-point' gives. To wait is to return
 * rp_waiting(), and each caller then does the same, once the runtime has the suspension. */
#ifndef RP_GUILE_SCRIPT_ROUTINE_H
#define RP_GUILE_SCRIPT_ROUTINE_H

#include "guile/routine.h"
#include "world/script-cell.h"

/* A caller's frame. If INNER is not #f, that call is being resumed, and LOCALS are not
 * read. */
typedef struct {
    long stack;
    rp_word point, inner;
    const rp_any *locals;
} rp_caller;

typedef struct {
    rp_any (*call)(rp_context *, const rp_caller *, rp_word callee, long count,
                   const rp_any *arguments);
    rp_any (*resume)(rp_context *, long stack, rp_word point, rp_word inner);
    void (*wait)(rp_context *, long stack, rp_word point, const rp_any *locals,
                 double ticks);
    void (*enter_local)(rp_context *, const rp_caller *, long entry, long count,
                        const rp_any *arguments);
    long (*fork)(rp_context *, const rp_caller *, bool race, long count);
    bool (*enter_branch)(rp_context *, long fork);
    void (*end_branch)(rp_context *, long fork, rp_any value);
    rp_word (*join)(rp_context *, long fork);
    rp_word (*decode)(const struct rp_atom *);
} rp_script_runtime;

typedef struct {
    rp_context context;
    const rp_script_runtime *runtime;
    bool due;           /* whether the time has come that the sleeper was due at */
    rp_word entered[4]; /* the arguments for the procedure or the branch that is next */
} rp_script_context;

enum { RP_WAITING_MARK = 0x4304, RP_DEADLINE_WORD = 8 << 2 | 2 };

RP_INLINE rp_any rp_waiting(void) { return rp_any_word(RP_WAITING_MARK); }
RP_INLINE bool rp_is_waiting(rp_any result) { return result.tag == RP_WAITING_MARK; }

RP_INLINE const rp_script_runtime *rp_scripts(const rp_context *cx) {
    return ((const rp_script_context *)cx)->runtime;
}

RP_INLINE rp_word rp_entered(const rp_context *cx, int index) {
    return ((const rp_script_context *)cx)->entered[index];
}

/* As it is pure, a local that is only on the way to a wait is not read. */
static __attribute__((pure, noinline, unused)) rp_word
rp_decoded(const rp_context *cx, const rp_script_cell *cell) {
    return rp_scripts(cx)->decode(cell->atom);
}

RP_INLINE rp_any rp_local(const rp_context *cx, long frame, int slot) {
    const rp_script_cell *cell = (const rp_script_cell *)rp_slots(frame) + slot;
    return (rp_any){cell->word == RP_UNDEFINED ? rp_decoded(cx, cell) : cell->word, cell->x,
                    cell->y};
}

RP_INLINE rp_caller rp_make_caller(long stack, rp_word point, rp_word inner,
                                   const rp_any *locals) {
    return (rp_caller){stack, point, inner, locals};
}

RP_INLINE rp_any rp_call_script(rp_context *cx, int site, rp_caller caller, rp_word callee,
                                long count, const rp_any *arguments) {
    return rp_scripts(cx)->call(rp_at(cx, site), &caller, callee, count, arguments);
}

/* Goes on with the call at POINT, whose suspension is INNER. Most often that is a `wait'
 * that is over. */
RP_INLINE rp_any rp_resume_call(rp_context *cx, int site, long stack, rp_word point,
                                rp_word inner) {
    const rp_script_cell *mark = (const rp_script_cell *)rp_slots(rp_fixnum_value(inner));
    return mark->word == RP_DEADLINE_WORD && mark->x == 0 &&
                   ((const rp_script_context *)cx)->due
               ? rp_any_word(RP_UNSPECIFIED)
               : rp_scripts(cx)->resume(rp_at(cx, site), stack, point, inner);
}

/* A call of `wait', with TICKS above zero. */
RP_INLINE void rp_wait(rp_context *cx, long stack, rp_word point, const rp_any *locals,
                       double ticks) {
    rp_scripts(cx)->wait(cx, stack, point, locals, ticks);
}

/* These two leave the arguments for rp_entered(). The second returns false instead for a
 * branch that is done. */

RP_INLINE void rp_enter_local(rp_context *cx, rp_caller caller, long entry, long count,
                              const rp_any *arguments) {
    rp_scripts(cx)->enter_local(cx, &caller, entry, count, arguments);
}

RP_INLINE bool rp_enter_branch(rp_context *cx, long fork) {
    return rp_scripts(cx)->enter_branch(cx, fork);
}

/* Begins a `race' or a `together' of COUNT branches. */
RP_INLINE long rp_fork(rp_context *cx, rp_caller caller, bool race, long count) {
    return rp_scripts(cx)->fork(cx, &caller, race, count);
}

/* VALUE may be rp_waiting(). */
RP_INLINE void rp_end_branch(rp_context *cx, long fork, rp_any value) {
    rp_scripts(cx)->end_branch(cx, fork, value);
}

/* A list of the values of the branches, or #f if any waits. */
RP_INLINE rp_word rp_join(rp_context *cx, long fork) {
    return rp_scripts(cx)->join(cx, fork);
}

#endif
