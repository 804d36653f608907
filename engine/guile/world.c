#include "guile/world.h"

#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/watchpoint.h"
#include "world/hash.h"
#include "world/query.h"

#include <gc/gc.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    rp_store *store;
    rp_world *world;
} context;

static struct {
    _Atomic pthread_t thread;
    context context;
    rp_world *stand_in, *real; /* see rp_dynwind_stand_in() */
    rp_undo_log undo_log;
    size_t copies_and_swaps;
    SCM changes;            /* see rp_count_change() */
    SCM read_only_reason;   /* a fluid: #f, or why the world is read-only */
    rp_random spare_random; /* what `random' draws from while it is read-only */
    atomic_size_t bytes;
} game;

/* Of a thread that runs rules outside the tick. */
static _Thread_local context rule_thread;

static scm_t_bits world_tag;

bool rp_is_game_thread(void) { return pthread_equal(pthread_self(), game.thread); }

static SCM is_game_thread(void) { return scm_from_bool(rp_is_game_thread()); }

static context *game_context(void) {
    if (!rp_is_game_thread())
        rp_raise(rule_thread.store ? "the world cannot be read outside the tick"
                                   : "only the thread that runs the game may use the world",
                 SCM_EOL);
    return &game.context;
}

static context *thread_context(void) {
    return !rp_is_game_thread() && rule_thread.store ? &rule_thread : game_context();
}

static void update_bytes(const context *current) {
    if (current == &game.context)
        atomic_store_explicit(&game.bytes, rp_store_bytes(current->store),
                              memory_order_relaxed);
}

static rp_world *to_write(const context *current) {
    if (scm_is_true(scm_fluid_ref(game.read_only_reason)))
        rp_raise("~a", scm_list_1(scm_fluid_ref(game.read_only_reason)));
    if (current == &game.context)
        rp_before_write();
    /* Primitives ask for the world before they intern, so none is using an unreferenced
     * atom. */
    rp_atoms_collect(rp_store_atoms(current->store));
    update_bytes(current);
    if (current == &game.context)
        rp_count_change();
    return current->world;
}

void rp_check_game_thread(void) { game_context(); }

rp_store *rp_the_store(void) { return game_context()->store; }
rp_world *rp_world_to_read(void) { return game_context()->world; }

const SCM *rp_count_change(void) {
    game.changes = SCM_PACK(SCM_UNPACK(game.changes) + 4);
    return &game.changes;
}

rp_world *rp_world_to_write(void) { return to_write(game_context()); }

rp_undo_log *rp_the_undo_log(void) { return &game.undo_log; }

rp_store *rp_thread_store(void) { return thread_context()->store; }
rp_world *rp_thread_world_to_read(void) { return thread_context()->world; }
rp_world *rp_thread_world_to_write(void) { return to_write(thread_context()); }

static SCM open_rule_store(void) {
    rule_thread.store = rp_store_new();
    rule_thread.world = rp_world_new(rule_thread.store, 0, 0);
    return SCM_UNSPECIFIED;
}

/* The handles on its other worlds must have been released. */
static SCM close_rule_store(void) {
    rp_world_free(rule_thread.world);
    rp_store_free(rule_thread.store);
    rule_thread = (context){0};
    return SCM_UNSPECIFIED;
}

/* Any thread may ask. The answer is as of the last change. */
static SCM store_bytes(void) { return scm_from_size_t(atomic_load(&game.bytes)); }

SCM rp_from_world(rp_world *world) { return scm_new_smob(world_tag, (scm_t_bits)world); }

rp_world *rp_to_world(SCM handle) {
    rp_world *current = rp_thread_world_to_read();
    if (scm_is_false(handle))
        return current;
    scm_assert_smob_type(world_tag, handle);
    if (!SCM_SMOB_DATA(handle))
        rp_raise("that world has been released", SCM_EOL);
    return (rp_world *)SCM_SMOB_DATA(handle);
}

rp_world *rp_take_world(SCM handle) {
    scm_assert_smob_type(world_tag, handle);
    rp_world *world = rp_to_world(handle);
    SCM_SET_SMOB_DATA(handle, 0);
    return world;
}

/* The real world takes the stand-in's version, since Scheme's objects are as that has them.
 */
static void drop_stand_in(void *unused) {
    (void)unused;
    rp_version *version = *rp_world_version(game.real);
    *rp_world_version(game.real) = *rp_world_version(game.stand_in);
    *rp_world_version(game.stand_in) = version;
    rp_world_free(game.stand_in);
    game.context.world = game.real;
    game.stand_in = game.real = NULL;
    rp_count_change();
}

rp_world *rp_dynwind_stand_in(void) {
    rp_world *real = rp_world_to_read();
    if (game.stand_in)
        rp_raise("the world already has a stand-in", SCM_EOL);
    game.real = real;
    game.context.world = game.stand_in = rp_world_copy(real);
    rp_count_change();
    scm_dynwind_unwind_handler(drop_stand_in, NULL, SCM_F_WIND_EXPLICITLY);
    return game.stand_in;
}

static const rp_world *to_real_world(SCM handle) {
    const rp_world *world = rp_to_world(handle);
    return rp_is_game_thread() && world == game.stand_in ? game.real : world;
}

static SCM new_world(SCM seed, SCM tick) {
    return rp_from_world(rp_world_new(rp_thread_store(), scm_to_uint64(seed),
                                      scm_to_unsigned_integer(tick, 0, INT64_MAX)));
}

static SCM copy_world(SCM handle) {
    game.copies_and_swaps += rp_is_game_thread();

    return rp_from_world(rp_world_copy(to_real_world(handle)));
}

/* Handles have no finalizer, which would run on another thread. */
static SCM release_world(SCM handle) {
    rp_world_free(rp_take_world(handle));
    update_bytes(thread_context());
    return SCM_UNSPECIFIED;
}

/* The game moves into HANDLE's world, and HANDLE gets the one that it leaves. */
static SCM swap_world(SCM handle) {
    rp_world *other = rp_to_world(handle);
    context *current = thread_context();
    SCM_SET_SMOB_DATA(handle, current->world);
    current->world = other;
    if (current == &game.context) {
        rp_undo_log_enter(&game.undo_log, rp_world_version(other));
        game.copies_and_swaps++;
        rp_count_change();
    }
    return SCM_UNSPECIFIED;
}

size_t rp_moment(void) { return game.copies_and_swaps; }

static SCM moment(void) { return scm_from_size_t(rp_moment()); }

/* Gives HANDLE's world the Scheme objects of the present, so that it is quick to look into
 * however far away it is. */
static SCM share_objects(SCM handle) {
    rp_version **version = rp_world_version(rp_to_world(handle)), *old = *version;
    *version = rp_version_retain(*rp_world_version(rp_world_to_read()));
    rp_version_release(old);
    return SCM_UNSPECIFIED;
}

/* Makes this the game's thread, in a copy of HANDLE's world. The one that was has crashed
 * or is stuck, and what it had is left as it is. */
static SCM take_over(SCM handle) {
    game.thread = pthread_self();
    game.context.world = rp_world_copy(to_real_world(handle));
    rp_undo_log_enter(&game.undo_log, rp_world_version(game.context.world));
    return SCM_UNSPECIFIED;
}

static SCM world_hash(SCM handle) {
    return scm_from_uint64(rp_world_hash(to_real_world(handle)));
}

static SCM world_tick(SCM handle) {
    return scm_from_uint64(rp_world_tick(rp_to_world(handle)));
}

static SCM advance(void) {
    rp_world *world = rp_thread_world_to_write();
    rp_world_advance(world);
    /* Rules draw from this one too, so it has to follow from the world. */
    if (rp_is_game_thread())
        game.spare_random.state =
            rp_hash_add(rp_world_random(world)->state, rp_world_tick(world));
    return SCM_UNSPECIFIED;
}

SCM rp_from_time(double number) {
    return number == floor(number) && fabs(number) < 0x1p53
               ? scm_from_int64((int64_t)number)
               : scm_from_double(number);
}

static SCM game_time(void) {
    rp_world *world = rp_thread_world_to_read();
    return rp_from_time(rp_clock_time(*rp_world_clock(world), rp_world_tick(world)));
}

/* Any thread may ask. For one that has no world it is 1. */
static SCM tick_scale(void) {
    rp_world *world = rp_is_game_thread() ? game.context.world : rule_thread.world;
    return rp_from_time(world ? rp_world_clock(world)->scale : 1);
}

/* Returns the arguments that would set the clock; or #f if it has never been scaled. */
static SCM get_clock(void) {
    const rp_clock clock = *rp_world_clock(rp_thread_world_to_read());
    return rp_clock_is_unscaled(clock)
               ? SCM_BOOL_F
               : scm_list_3(scm_from_uint64(clock.tick), rp_from_time(clock.time),
                            rp_from_time(clock.scale));
}

static SCM set_clock(SCM tick, SCM time, SCM scale) {
    const rp_clock clock = {scm_to_uint64(tick), scm_to_double(time), scm_to_double(scale)};
    rp_world *world = rp_thread_world_to_write();
    if (!(clock.tick <= rp_world_tick(world) && clock.time >= 0 && clock.time < 0x1p53 &&
          clock.scale >= 0 && clock.scale < 0x1p16))
        rp_raise("game time cannot be ~s at tick ~s, with a scale of ~s",
                 scm_list_3(time, tick, scale));
    *rp_world_clock(world) = clock;
    return SCM_UNSPECIFIED;
}

static SCM rescale(SCM scale) {
    rp_world *world = rp_world_to_write();
    rp_clock_rescale(rp_world_clock(world), rp_world_agenda(world, RP_CLOCK_HISTORY),
                     rp_world_tick(world), scm_to_double(scale));
    return SCM_UNSPECIFIED;
}

static SCM elapsed(SCM tick, SCM real_time) {
    return rp_from_time(
        rp_world_elapsed(rp_world_to_read(), scm_to_double(tick), scm_is_true(real_time)));
}

static SCM is_query_open(void) {
    return scm_from_bool(rp_query_is_open(rp_world_to_read()));
}

static rp_random *thread_generator(void) {
    static _Thread_local rp_random random;
    static _Thread_local bool seeded;
    if (!seeded)
        random.state =
            scm_c_random64(SCM_RSTATE(scm_random_state_from_platform()), UINT64_MAX);
    seeded = true;
    return &random;
}

rp_random *rp_current_generator(void) {
    if (!rp_is_game_thread() && !rule_thread.store)
        return thread_generator();
    rp_world *world = rp_world_to_read();
    return scm_is_true(scm_fluid_ref(game.read_only_reason)) ? &game.spare_random
                                                             : rp_world_random(world);
}

static void *allocate_root(size_t size) {
    void *block = GC_MALLOC_UNCOLLECTABLE(size);
    if (!block)
        abort();
    return block;
}

rp_allocator rp_root_allocator(void) { return (rp_allocator){allocate_root, GC_free}; }

void rp_init_world(void) {
    game.undo_log.regions.allocator = rp_root_allocator();
    game.thread = pthread_self();
    game.changes = SCM_INUM0;
    game.context.store = rp_store_new();
    game.context.world = rp_world_new(game.context.store, 0, 0);
    game.read_only_reason = scm_gc_protect_object(scm_make_fluid());
    scm_c_define("%read-only-reason", game.read_only_reason);
    scm_c_export("%read-only-reason", NULL);
    world_tag = scm_make_smob_type("world", 0);
    rp_define_primitives((const rp_primitive[]){{"%game-thread?", 0, is_game_thread},
                                                {"%open-rule-store!", 0, open_rule_store},
                                                {"%close-rule-store!", 0, close_rule_store},
                                                {"%store-bytes", 0, store_bytes},
                                                {"%new-world", 2, new_world},
                                                {"%copy-world", 1, copy_world},
                                                {"%release-world!", 1, release_world},
                                                {"%swap-world!", 1, swap_world},
                                                {"%moment", 0, moment},
                                                {"%share-objects!", 1, share_objects},
                                                {"%take-over!", 1, take_over},
                                                {"%world-hash", 1, world_hash},
                                                {"%world-tick", 1, world_tick},
                                                {"%advance!", 0, advance},
                                                {"%game-time", 0, game_time},
                                                {"%tick-scale", 0, tick_scale},
                                                {"%clock", 0, get_clock},
                                                {"%set-clock!", 3, set_clock},
                                                {"%rescale!", 1, rescale},
                                                {"%elapsed", 2, elapsed},
                                                {"%query-open?", 0, is_query_open},
                                                {0}});
}
