/* Primitives for random numbers, and random states of Guile's that use SplitMix64.
 *
 * One such state stands for the world's generator, and has no bits of its own. A copy of it
 * has, and gives the numbers that the world's generator would have given next. */
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/world.h"

typedef struct {
    scm_t_rstate base;
    rp_random random;
} splitmix;

static uint32_t next_bits(scm_t_rstate *state);
static scm_t_rstate *copy_state(scm_t_rstate *state);
static SCM state_to_datum(scm_t_rstate *state);

/* Guile seeds and reads only states of its own kind, so two functions are left out. */
static scm_t_rng splitmix_rng = {.rstate_size = sizeof(splitmix),
                                 .random_bits = next_bits,
                                 .copy_rstate = copy_state,
                                 .to_datum = state_to_datum};

static splitmix world_state = {.base.rng = &splitmix_rng};

static rp_random *generator_of(scm_t_rstate *state) {
    return state == &world_state.base ? rp_current_generator()
                                      : &((splitmix *)state)->random;
}

static scm_t_rstate *new_state(uint64_t word) {
    splitmix *state = scm_gc_malloc_pointerless(sizeof *state, "random-state");
    *state = (splitmix){.base.rng = &splitmix_rng, .random.state = word};
    return &state->base;
}

static uint32_t next_bits(scm_t_rstate *state) {
    return rp_random_bits(generator_of(state)) >> 32;
}

static scm_t_rstate *copy_state(scm_t_rstate *state) {
    return new_state(generator_of(state)->state);
}

static SCM state_to_datum(scm_t_rstate *state) {
    return scm_list_2(scm_from_latin1_symbol("splitmix64"),
                      scm_from_uint64(generator_of(state)->state));
}

static SCM from_state(scm_t_rstate *state) {
    return scm_new_smob(scm_tc16_rstate, (scm_t_bits)state);
}

static SCM make_splitmix(SCM word) { return from_state(new_state(scm_to_uint64(word))); }

static SCM is_splitmix(SCM object) {
    return scm_from_bool(SCM_RSTATEP(object) && SCM_RSTATE(object)->rng == &splitmix_rng);
}

static rp_random *to_generator(SCM state) {
    if (scm_is_false(is_splitmix(state)))
        scm_wrong_type_arg_msg(NULL, 0, state, "SplitMix64 state");
    return generator_of(SCM_RSTATE(state));
}

static SCM random_below(SCM bound, SCM state) {
    const uint64_t limit = scm_to_unsigned_integer(bound, 1, UINT64_MAX);
    return scm_from_uint64(rp_random_below(to_generator(state), limit));
}

static SCM random_unit(SCM state) {
    return scm_from_double(rp_random_unit(to_generator(state)));
}

/* A new state, whose seed is drawn from STATE. */
static SCM split(SCM state) {
    return from_state(new_state(rp_random_bits(to_generator(state))));
}

/* Gives WORD to the generator that this code draws from, and returns the one it had. */
static SCM swap_generator(SCM word) {
    rp_random *generator = rp_current_generator();
    const uint64_t old = generator->state;
    generator->state = scm_to_uint64(word);
    return scm_from_uint64(old);
}

static SCM generator_state(void) {
    return scm_from_uint64(rp_world_random(rp_world_to_read())->state);
}

static SCM set_generator_state(SCM word) {
    rp_world_random(rp_world_to_write())->state = scm_to_uint64(word);
    return SCM_UNSPECIFIED;
}

void rp_init_random(void) {
    scm_c_define("%world-random-state", from_state(&world_state.base));
    scm_c_export("%world-random-state", NULL);
    rp_define_primitives((const rp_primitive[]){{"%make-splitmix", 1, make_splitmix},
                                                {"%splitmix?", 1, is_splitmix},
                                                {"%random-below", 2, random_below},
                                                {"%random-unit", 1, random_unit},
                                                {"%random-split", 1, split},
                                                {"%swap-generator!", 1, swap_generator},
                                                {"%generator", 0, generator_state},
                                                {"%set-generator!", 1, set_generator_state},
                                                {0}});
}
