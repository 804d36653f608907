/* The calling convention of routines, and what they call. A routine is any of the user's
 * code, compiled through C. It runs on the game's thread, and may call Guile anywhere.
 *
 * The compiler puts this text in each. Here are the common cases of its operations, and the
 * rest are in the runtime: runtime.c for Scheme's and runtime-world.c for the engine's.
 *
 * A SITE is the number of a place in the user's code, and a COMPONENT that of one of the
 * components and resources that the routine names. */
#ifndef RP_GUILE_ROUTINE_H
#define RP_GUILE_ROUTINE_H

#include "guile/words.h"
#include "world/random.h"
#include "world/view.h"

typedef struct rp_context rp_context;

/* Where an entity is. An open query keeps that true. */
typedef struct {
    rp_word entity;
    uint32_t archetype; /* or one of the two below */
    uint32_t row;
    const uint16_t *columns; /* the first of each component's, or 0 to ask the runtime */
} rp_cursor;

enum { RP_NOT_ALIVE = -1, RP_BEING_MOVED = -2 };

/* Some rows that a loop visits. The last has no columns. */
typedef struct {
    uint32_t archetype, first, end;
    const uint16_t *columns;
} rp_segment;

typedef struct {
    const rp_segment *segment;
    rp_cursor at;
    rp_word *before, *after; /* the top of the scratch area, around its segments */
} rp_loop;

/* One field. It is BOUND if a term gave it, which sees what the open query has removed. */
typedef struct {
    int component, index;
    bool bound;
} rp_field_number;

typedef struct {
    rp_word (*call)(rp_context *, rp_word procedure, long count, const rp_word *arguments);
    rp_word (*box)(rp_any);
    rp_word (*cons)(rp_word, rp_word); /* when there is no free pair */
    rp_word (*variable)(rp_word);
    rp_word (*vector)(long count, const rp_word *items);
    rp_word (*record)(long count, const rp_word *vtable_and_fields);
    rp_word (*values)(long count, const rp_word *items);
    rp_word (*first_value)(rp_word values);
    rp_word (*unpack)(rp_word values, long count, bool more);
    rp_word (*copy_list)(const rp_context *, rp_word);
    bool (*is_mutable)(rp_word pair);
    void (*push_fluid)(rp_word fluid, rp_word value);
    void (*wind)(rp_word after);
    void (*unwind)(void);
    void (*poll)(void);
    void (*refresh)(rp_context *, rp_word *memo, rp_word stamp);
    void (*mistaken)(rp_word);
} rp_runtime;

typedef struct {
    rp_cursor (*locate)(rp_context *, rp_word entity);
    bool (*has)(const rp_context *, rp_word entity, int component);
    uint64_t (*read)(const rp_context *, rp_word entity, rp_field_number);
    void (*write)(const rp_context *, rp_word entity, rp_field_number, uint64_t cell);
    uint64_t (*previous)(const rp_context *, rp_word entity, rp_field_number);
    rp_word (*object)(const rp_context *, rp_field_number, uint64_t cell);
    const rp_segment *(*segments)(rp_context *, rp_word query);
    void (*close_queries)(const rp_context *, long left);
    rp_word (*spawn)(rp_word spawn_site, long count, const rp_any *values);
    rp_word (*attach)(rp_word spawn_site, rp_word entity, long count, const rp_any *values);
    void (*detach)(const rp_context *, rp_word entity, int component);
    void (*despawn)(const rp_context *, rp_word entity);
    void (*emit)(const rp_context *, rp_word emit_site, long count, const rp_any *values);
    rp_word (*search)(rp_context *, rp_word filter, bool round, const double *area,
                      bool in_scratch);
    rp_word (*tile)(long grid, long column, long row);
} rp_world_runtime;

/* A trace is a Scheme vector, for errors. It has the depth of the innermost native
 * function, or -1, and then two words for each depth, round and round: the sites of that
 * function's routine, and the number of the one that it is at. */
enum { RP_TRACED = 16, RP_DEEPEST = 1000 };

/* Turns of a loop, or calls, until the watchdog is next heard. */
enum { RP_FUEL = 4096 };

/* A cache of the pages of vectors that this tick has logged: see logged.h. Each is known by
 * the address of the word before it. */
enum { RP_PAGE_WORDS = 32, RP_LOGGED_PAGES = 1024 };

RP_INLINE size_t rp_page_slot(rp_word page) {
    return (uintptr_t)page / (RP_PAGE_WORDS * sizeof page) % RP_LOGGED_PAGES;
}

/* A cache of the values of atoms that hold no objects, by their hashes: see datum.h. */
enum { RP_KNOWN_SCALARS = 256 };

typedef struct {
    uint64_t hash;
    rp_word datum;
} rp_known_scalar;

/* What a routine has been linked to. */
typedef struct {
    rp_word *constants;
    const rp_word *inputs;
    const rp_cursor *resources; /* by component */
    rp_word sites;
} rp_linkage;

struct rp_context {
    const rp_runtime *runtime;
    const rp_world_runtime *engine;
    const rp_linkage *linkage; /* of the routine that is running */
    rp_world_view *world;
    rp_random *random;
    double dt;
    long tick;
    const rp_word *changes; /* a fixnum that counts those of the world's structure */
    rp_word *scratch;       /* the top of an area for lists that nothing keeps */
    rp_word *trace, *site;  /* the second is in the first */
    long depth;
    int fuel; /* for calls of functions */
    const rp_word *logged_pages;
    const rp_known_scalar *scalars;
    rp_word *free_pairs; /* a list of them, linked by their first words and ending in 0 */
};

typedef rp_any rp_routine(rp_context *cx, const rp_word *arguments);

#define RP_RARELY(test) __builtin_expect(!!(test), 0)

RP_INLINE rp_context *rp_at(rp_context *cx, int site) {
    *cx->site = rp_fixnum(site);
    return cx;
}

RP_INLINE void rp_set_depth(rp_context *cx, long depth) {
    cx->depth = depth;
    cx->trace[0] = rp_fixnum(depth);
    cx->site = &cx->trace[2 + 2 * (depth & (RP_TRACED - 1))];
}

RP_INLINE double rp_dt(const rp_context *cx) { return cx->dt; }
RP_INLINE long rp_tick(const rp_context *cx) { return cx->tick; }
RP_INLINE rp_word rp_argument(const rp_word *arguments, int i) { return arguments[i]; }

/* Calls and objects. */

RP_INLINE rp_word rp_call(rp_context *cx, int site, rp_word procedure, long count,
                          const rp_word *arguments) {
    return cx->runtime->call(rp_at(cx, site), procedure, count, arguments);
}

RP_INLINE void rp_poll(rp_context *cx, int site, int *fuel) {
    if (RP_RARELY(--*fuel < 0)) {
        *fuel = RP_FUEL;
        rp_at(cx, site)->runtime->poll();
    }
}

RP_INLINE bool rp_enter(rp_context *cx, int site) {
    if (rp_at(cx, site)->depth >= RP_DEEPEST)
        return false;
    rp_set_depth(cx, cx->depth + 1);
    cx->site[-1] = cx->linkage->sites;
    rp_poll(cx, site, &cx->fuel);
    return true;
}

RP_INLINE void rp_leave(rp_context *cx) { rp_set_depth(cx, cx->depth - 1); }

RP_INLINE bool rp_is_logged(const rp_context *cx, rp_word vector, long index) {
    const rp_word page = vector + (index & -RP_PAGE_WORDS) * (long)sizeof vector;
    return cx->logged_pages[rp_page_slot(page)] == page;
}

RP_INLINE _Noreturn void rp_mistaken(rp_context *cx, int site, rp_word value) {
    rp_at(cx, site)->runtime->mistaken(value);
    __builtin_unreachable();
}

RP_INLINE rp_word rp_boxed(const rp_context *cx, rp_any any) {
    return rp_holds_flonum(any) || rp_holds_complex(any) || rp_holds_ratio(any)
               ? cx->runtime->box(any)
               : any.tag;
}

RP_INLINE rp_word rp_cons(const rp_context *cx, rp_word head, rp_word tail) {
    const rp_word pair = *cx->free_pairs;
    if (RP_RARELY(!pair))
        return cx->runtime->cons(head, tail);
    *cx->free_pairs = rp_slot(pair, 0);
    rp_set_slot(pair, 0, head);
    rp_set_slot(pair, 1, tail);
    return pair;
}

RP_INLINE rp_word rp_variable(const rp_context *cx, rp_word value) {
    return cx->runtime->variable(value);
}

RP_INLINE rp_word rp_new_vector(rp_context *cx, int site, long count,
                                const rp_word *items) {
    return rp_at(cx, site)->runtime->vector(count, items);
}

RP_INLINE rp_word rp_struct(rp_context *cx, int site, long count, const rp_word *items) {
    return rp_at(cx, site)->runtime->record(count, items);
}

RP_INLINE rp_word rp_values(const rp_context *cx, long count, const rp_word *items) {
    return cx->runtime->values(count, items);
}

/* A list of VALUES, which must be COUNT, or with MORE at least that. */
RP_INLINE rp_word rp_unpack(rp_context *cx, int site, rp_word values, long count,
                            bool more) {
    return rp_at(cx, site)->runtime->unpack(values, count, more);
}

RP_INLINE rp_word rp_single(rp_context *cx, int site, rp_word values) {
    return RP_RARELY(rp_has_tag(values, 0x7f, RP_VALUES_TAG))
               ? rp_at(cx, site)->runtime->first_value(values)
               : values;
}

RP_INLINE rp_word rp_copy_list(const rp_context *cx, rp_word list) {
    return cx->runtime->copy_list(cx, list);
}

RP_INLINE bool rp_is_mutable(const rp_context *cx, rp_word pair) {
    return cx->runtime->is_mutable(pair);
}

RP_INLINE void rp_push_fluid(rp_context *cx, int site, rp_word fluid, rp_word value) {
    rp_at(cx, site)->runtime->push_fluid(fluid, value);
}

RP_INLINE void rp_wind(rp_context *cx, int site, rp_word before, rp_word after) {
    (void)before; /* nothing can come back into C */
    rp_at(cx, site)->runtime->wind(after);
}

RP_INLINE void rp_unwind(rp_context *cx, int site) { rp_at(cx, site)->runtime->unwind(); }

/* A memo is three constants: a value, the count of changes that it is of, and a thunk. */
RP_INLINE rp_word rp_memo(rp_context *cx, int site, int first, bool lasting) {
    rp_word *memo = &cx->linkage->constants[first];
    const rp_word stamp = lasting ? RP_TRUE : *cx->changes;
    if (RP_RARELY(memo[1] != stamp))
        cx->runtime->refresh(rp_at(cx, site), memo, stamp);
    return memo[0];
}

RP_INLINE long rp_random_integer(const rp_context *cx, long limit) {
    return (long)rp_random_below(cx->random, limit);
}

RP_INLINE double rp_random_flonum(const rp_context *cx, double limit) {
    return limit * rp_random_unit(cx->random);
}

/* Entities and fields. */

RP_INLINE rp_cursor rp_locate(rp_context *cx, int site, rp_word entity) {
    return cx->engine->locate(rp_at(cx, site), entity);
}

RP_INLINE rp_cursor rp_relocate(rp_context *cx, rp_cursor at) {
    return cx->world->deferred_count ? cx->engine->locate(cx, at.entity) : at;
}

RP_INLINE rp_cursor rp_resource(const rp_context *cx, int component) {
    return cx->linkage->resources[component];
}

RP_INLINE long rp_cursor_entity(rp_cursor at) { return rp_fixnum_value(at.entity); }
RP_INLINE bool rp_is_alive(rp_cursor at) { return at.archetype != (uint32_t)RP_NOT_ALIVE; }

RP_INLINE bool rp_has_component(const rp_context *cx, rp_cursor at, int component) {
    return at.columns[component] || (RP_RARELY(at.archetype == (uint32_t)RP_BEING_MOVED) &&
                                     cx->engine->has(cx, at.entity, component));
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
/* A write of what is there already leaves the chunk shared. */
#define RP_FIELDS(name, type, bits, wide)                                                  \
    typedef union {                                                                        \
        uint64_t cell;                                                                     \
        type value;                                                                        \
        bits pattern;                                                                      \
    } rp_cell_##name;                                                                      \
    RP_INLINE wide rp_read_##name(rp_context *cx, int site, rp_cursor at, int component,   \
                                  int index, bool bound) {                                 \
        if (RP_RARELY(!at.columns[component]))                                             \
            return (rp_cell_##name){                                                       \
                cx->engine->read(rp_at(cx, site), at.entity,                               \
                                 (rp_field_number){component, index, bound})}              \
                .value;                                                                    \
        return *(type *)rp_view_cell(cx->world->tables[at.archetype],                      \
                                     at.columns[component] + index, at.row, sizeof(type)); \
    }                                                                                      \
    RP_INLINE wide rp_previous_##name(rp_context *cx, int site, rp_cursor at,              \
                                      int component, int index, bool bound) {              \
        return (rp_cell_##name){                                                           \
            cx->engine->previous(rp_at(cx, site), at.entity,                               \
                                 (rp_field_number){component, index, bound})}              \
            .value;                                                                        \
    }                                                                                      \
    RP_INLINE void rp_write_##name(rp_context *cx, int site, rp_cursor at, int component,  \
                                   int index, bool bound, wide value) {                    \
        rp_cell_##name new = {0}, old = {0};                                               \
        new.value = (type)value;                                                           \
        if (!RP_RARELY(!at.columns[component])) {                                          \
            const rp_table_view *table = cx->world->tables[at.archetype];                  \
            const uint32_t column = at.columns[component] + index;                         \
            type *cell = rp_view_cell(table, column, at.row, sizeof(type));                \
            if (!RP_RARELY(!rp_view_claim(table, column, at.row))) {                       \
                *cell = new.value;                                                         \
                return;                                                                    \
            }                                                                              \
            old.value = *cell;                                                             \
            if (old.pattern == new.pattern)                                                \
                return;                                                                    \
        }                                                                                  \
        cx->engine->write(rp_at(cx, site), at.entity,                                      \
                          (rp_field_number){component, index, bound}, new.cell);           \
    }

RP_FIELDS(f64, double, uint64_t, double)
RP_FIELDS(f32, float, uint32_t, double)
RP_FIELDS(i32, int32_t, uint32_t, long)
RP_FIELDS(bool, bool, uint8_t, bool)
RP_FIELDS(entity_cell, long long, uint64_t, long)
/* NOLINTEND(bugprone-macro-parentheses) */

/* For a field of atoms. */
RP_INLINE rp_word rp_read_object(rp_context *cx, int site, rp_cursor at, int component,
                                 int index, bool bound) {
    const long cell = rp_read_entity_cell(cx, site, at, component, index, bound);
    return cx->engine->object(rp_at(cx, site), (rp_field_number){component, index, bound},
                              cell);
}

/* The words of an atom that is just a shared reference; and the tag in its first byte. */
enum { RP_ATOM_HASH = 0, RP_ATOM_BYTES = 4, RP_ATOM_OBJECT = 5, RP_SHARED_TAG = 14 };

/* A quicker way for symbols and values. */
RP_INLINE rp_word rp_read_value(rp_context *cx, int site, rp_cursor at, int component,
                                int index, bool bound) {
    const long cell = rp_read_entity_cell(cx, site, at, component, index, bound);
    if (!cell)
        return RP_FALSE;
    if (*(const uint8_t *)&rp_slots(cell)[RP_ATOM_BYTES] == RP_SHARED_TAG)
        return rp_slot(cell, RP_ATOM_OBJECT);
    const uint64_t hash = (uint64_t)rp_slot(cell, RP_ATOM_HASH);
    const rp_known_scalar *known = &cx->scalars[hash % RP_KNOWN_SCALARS];
    return RP_RARELY(known->hash != hash)
               ? cx->engine->object(rp_at(cx, site),
                                    (rp_field_number){component, index, bound}, cell)
               : known->datum;
}

/* Queries. One that an error leaves open is closed when the routine is left. */

RP_INLINE long rp_open_queries(const rp_context *cx) { return cx->world->open_queries; }
RP_INLINE void rp_open_query(const rp_context *cx) { cx->world->open_queries++; }

RP_INLINE void rp_close_queries(const rp_context *cx, long left) {
    if (RP_RARELY(!left && cx->world->deferred_count))
        cx->engine->close_queries(cx, 0);
    cx->world->open_queries = (uint32_t)left;
}

RP_INLINE void rp_close_query(const rp_context *cx) {
    rp_close_queries(cx, rp_open_queries(cx) - 1);
}

RP_INLINE rp_loop rp_open_loop(rp_context *cx, rp_word query) {
    rp_loop loop = {.before = cx->scratch};
    loop.segment = cx->engine->segments(cx, query); /* of which the first is empty */
    loop.after = cx->scratch;
    rp_open_query(cx);
    return loop;
}

/* Moves LOOP to its next row whose entity is alive. Returns false at the end. */
RP_INLINE bool rp_next(rp_context *cx, rp_loop *loop) {
    cx->scratch = loop->after;
    for (;;) {
        if (RP_RARELY(++loop->at.row >= loop->segment->end)) {
            const rp_segment *next = ++loop->segment;
            if (!next->columns)
                return false;
            loop->at = (rp_cursor){0, next->archetype, next->first, next->columns};
        }
        const long entity = *(const long long *)rp_view_cell(
            cx->world->tables[loop->at.archetype], 0, loop->at.row, sizeof entity);
        loop->at.entity = rp_fixnum(entity);
        if (!RP_RARELY(entity < 0)) /* as one that has been despawned is */
            return true;
    }
}

RP_INLINE rp_cursor rp_loop_cursor(rp_loop loop) { return loop.at; }

RP_INLINE void rp_close_loop(rp_context *cx, rp_loop loop) {
    cx->scratch = loop.before;
    rp_close_query(cx);
}

RP_INLINE long rp_spawn_entity(rp_context *cx, int site, rp_word spawn_site, long count,
                               const rp_any *values) {
    return rp_fixnum_value(rp_at(cx, site)->engine->spawn(spawn_site, count, values));
}

RP_INLINE rp_word rp_attach_parts(rp_context *cx, int site, rp_word spawn_site,
                                  rp_word entity, long count, const rp_any *values) {
    return rp_at(cx, site)->engine->attach(spawn_site, entity, count, values);
}

RP_INLINE void rp_detach_component(rp_context *cx, int site, rp_word entity,
                                   int component) {
    cx->engine->detach(rp_at(cx, site), entity, component);
}

RP_INLINE void rp_despawn_entity(rp_context *cx, int site, rp_word entity) {
    cx->engine->despawn(rp_at(cx, site), entity);
}

RP_INLINE void rp_emit_event(rp_context *cx, int site, rp_word emit_site, long count,
                             const rp_any *values) {
    rp_at(cx, site)->engine->emit(cx, emit_site, count, values);
}

/* The frame of a tile of GRID, which is a cell; or #f. */
RP_INLINE rp_word rp_tile_at(const rp_context *cx, long grid, long column, long row) {
    return cx->engine->tile(grid, column, row);
}

RP_INLINE rp_word rp_search(rp_context *cx, int site, rp_word filter, bool round, double x,
                            double y, double width, double height, bool in_scratch) {
    return cx->engine->search(rp_at(cx, site), filter, round,
                              (const double[]){x, y, width, height}, in_scratch);
}

#endif
