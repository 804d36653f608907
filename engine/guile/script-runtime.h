/* One turn of a script in native code: the runtime of script-routine.h.
 *
 * A turn reads the sleeper's old suspension, and writes a new one as it goes, a frame for
 * each call. The frames that it only passes through on its way back to the wait are not
 * copied, and the code of those that are in no query is not run until the call returns.
 * What native code cannot do, such as a tween or a script that has not been compiled,
 * Scheme does in place. */
#ifndef RP_GUILE_SCRIPT_RUNTIME_H
#define RP_GUILE_SCRIPT_RUNTIME_H

#include "guile/script-points.h"
#include "guile/script-routine.h"
#include "guile/suspensions.h"

/* The procedures of scripts/native.scm and stage.scm, in the order of their vector. */
typedef enum {
    RP_WAIT_INTRINSIC,
    RP_NEXT_TICK_INTRINSIC,
    RP_DESCRIBE_POINT,
    RP_FIRST_FRAME,
    RP_GO_ON_IN_BYTECODE,
    RP_REFUSE_VALUE,
    RP_TURN_IN_BYTECODE,
    RP_END_SCRIPT,
    RP_NOTE_CHANGE,
    RP_SERVICE_COUNT
} rp_service;

/* A call that is under way; or if it has no POINT, a fork, or the bottom of the stack. */
typedef struct {
    const rp_point *point;
    uint32_t start, end;          /* of its cells so far */
    const rp_script_cell *branch; /* a fork's next in the old suspension, or NULL */
    bool waits;                   /* whether any of its branches does */
} rp_open_call;

/* The collector has it, since an error tells of it afterwards. */
typedef struct {
    rp_script_context script;
    SCM services;
    rp_round round;
    double now;
    rp_sleeper sleeper;
    bool heard; /* whether an event that it awaits may have come */
    rp_cell_buffer out, arguments;
    size_t same; /* cells at the start of OUT that are the old ones, and not written */
    bool begun;  /* whether it holds the old suspension, and these */
    rp_atom **held;
    size_t held_count, held_capacity;
    rp_open_call *calls;
    size_t call_capacity;
    const rp_point *running; /* in the innermost script */
    long running_stack;      /* that it was called with */
    long running_queries;    /* that were open then */
    rp_any result;           /* of a call that was resumed before its caller; or zero */
} rp_turn;

static inline SCM rp_service_of(const rp_turn *turn, rp_service service) {
    return SCM_SIMPLE_VECTOR_REF(turn->services, service);
}

rp_turn *rp_turn_new(void);

typedef enum { RP_NOT_NATIVE, RP_ENDED, RP_SUSPENDED } rp_turn_result;

/* Goes on with TURN's sleeper. If it is suspended again, OUT has that from SAME on, though
 * without the atoms of new values, and without rp_take_due(). */
rp_turn_result rp_run_turn(rp_turn *turn);

/* The first keeps ATOM, which may be NULL, until the second. That must follow each run,
 * however it is left. */
void rp_hold_atom(rp_turn *turn, rp_atom *atom);
void rp_end_turn(rp_turn *turn);

/* A list of the headers of the calls up to STACK, the innermost first, with #f for a fork.
 */
SCM rp_open_calls(const rp_turn *turn, long stack);

#endif
