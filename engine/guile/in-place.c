/* Primitives by which an object takes on another's contents and keeps its own identity, for
 * the kinds of object where Scheme cannot do that. */
#include "guile/init.h"
#include "guile/primitives.h"

#include <string.h>

/* Exchanges the contents of A and B, unless one of them is weak. Returns true if it has. */
static SCM swap_hash_tables(SCM a, SCM b) {
    if (!SCM_HASHTABLE_P(a) || !SCM_HASHTABLE_P(b)) {
        return SCM_BOOL_F;
    }
    SCM buckets = SCM_HASHTABLE_VECTOR(a);
    const scm_t_hashtable counts = *SCM_HASHTABLE(a);
    SCM_SET_HASHTABLE_VECTOR(a, SCM_HASHTABLE_VECTOR(b));
    *SCM_HASHTABLE(a) = *SCM_HASHTABLE(b);
    SCM_SET_HASHTABLE_VECTOR(b, buckets);
    *SCM_HASHTABLE(b) = counts;
    return SCM_BOOL_T;
}

static bool is_closed(SCM procedure) {
    return SCM_PROGRAM_P(procedure) && !SCM_PROGRAM_NUM_FREE_VARIABLES(procedure) &&
           !SCM_PRIMITIVE_P(procedure);
}

/* Exchanges the code of the procedures A and B, unless one of them has free variables.
 * Returns true if it has. */
static SCM swap_code(SCM a, SCM b) {
    if (!is_closed(a) || !is_closed(b))
        return SCM_BOOL_F;
    const scm_t_bits code = SCM_CELL_WORD_1(a);
    SCM_SET_CELL_WORD_1(a, SCM_CELL_WORD_1(b));
    SCM_SET_CELL_WORD_1(b, code);
    return SCM_BOOL_T;
}

static SCM copy_random_state(SCM from, SCM to) {
    SCM_ASSERT(SCM_RSTATEP(from) && SCM_RSTATEP(to) &&
                   SCM_RSTATE(from)->rng == SCM_RSTATE(to)->rng,
               to, 2, "%copy-random-state!");
    memcpy(SCM_RSTATE(to), SCM_RSTATE(from), SCM_RSTATE(to)->rng->rstate_size);
    return SCM_UNSPECIFIED;
}

/* As set-car!, which refuses a pair that is a literal. One with a symbol in it is in memory
 * that can be written, and that the collector scans. */
static SCM fill_cell(SCM cell, SCM value) {
    SCM_ASSERT(scm_is_pair(cell), cell, 1, "%fill-cell!");
    SCM_SETCAR(cell, value);
    return SCM_UNSPECIFIED;
}

/* Returns a pair of whether PROMISE has been forced, and its value or else its thunk. */
static SCM promise_state(SCM promise) {
    scm_assert_smob_type(scm_tc16_promise, promise);
    return scm_cons(scm_from_bool(SCM_PROMISE_COMPUTED_P(promise)),
                    SCM_PROMISE_DATA(promise));
}

static SCM set_promise_state(SCM promise, SCM forced, SCM value_or_thunk) {
    scm_assert_smob_type(scm_tc16_promise, promise);
    SCM_SET_SMOB_FLAGS(promise, scm_is_true(forced) ? SCM_F_PROMISE_COMPUTED : 0);
    SCM_SET_PROMISE_DATA(promise, value_or_thunk);
    return SCM_UNSPECIFIED;
}

static SCM is_random_state(SCM object) { return scm_from_bool(SCM_RSTATEP(object)); }

void rp_init_in_place(void) {
    rp_define_primitives(
        (const rp_primitive[]){{"%swap-hash-tables!", 2, swap_hash_tables},
                               {"%random-state?", 1, is_random_state},
                               {"%fill-cell!", 2, fill_cell},
                               {"%promise-state", 1, promise_state},
                               {"%set-promise-state!", 3, set_promise_state},
                               {"%swap-code!", 2, swap_code},
                               {"%copy-random-state!", 2, copy_random_state},
                               {0}});
}
