/* The world that the game is in, which primitives read and write; and handles, by which
 * Scheme holds other worlds. */
#ifndef RP_GUILE_WORLD_H
#define RP_GUILE_WORLD_H

#include "world/world.h"

#include <libguile.h>

bool rp_is_game_thread(void);

/* Raises unless this is the thread that runs the game. */
void rp_check_game_thread(void);

/* The game's store and its current world. These raise on any thread but the game's.
 * rp_world_to_write() also raises where the world is read-only, and may free atoms that
 * nothing holds, so call it before interning any. */
rp_store *rp_the_store(void);
rp_world *rp_world_to_read(void);
rp_world *rp_world_to_write(void);

/* The same, but a thread that runs rules outside the tick gets a store of its own. The
 * worlds in that have no entities, and are only for their ledgers and agendas. */
rp_store *rp_thread_store(void);
rp_world *rp_thread_world_to_read(void);
rp_world *rp_thread_world_to_write(void);

/* Adds to a fixnum, and returns where that is. So does each call above that is to write to
 * the game's world, and each change of world. */
const SCM *rp_count_change(void);

/* What `random' draws from: the world's generator, or a spare one where the world is
 * read-only. Any other thread has its own, but on a rule thread this raises. */
rp_random *rp_current_generator(void);

/* A number that changes with every tick, jump, fork and snapshot. */
size_t rp_moment(void);

/* A number of ticks, which is exact if it is whole. */
SCM rp_from_time(double number);

/* Only the game's thread may use this. */
rp_undo_log *rp_the_undo_log(void);

/* A handle that owns WORLD. It has no finalizer, so Scheme must release it. */
SCM rp_from_world(rp_world *world);

/* HANDLE's world; or for #f, the current one. */
rp_world *rp_to_world(SCM handle);

/* Takes over HANDLE's world. The handle cannot be used again. */
rp_world *rp_take_world(SCM handle);

/* Until the current dynwind ends, has primitives use a copy of the game's world, which is
 * returned, and is then thrown away. A copy or a hash of that stand-in is of the real
 * world, so it never reaches a snapshot or a fork. */
rp_world *rp_dynwind_stand_in(void);

/* For blocks that keep Scheme objects alive. */
rp_allocator rp_root_allocator(void);

#endif
