/* What the bindings share. They define the primitives of (reprise internal base primitives).
 *
 * Primitives check their arguments and raise; the folders that they wrap do neither.
 * Raising unwinds the C stack, so whatever needs releasing is in a dynwind. */
#ifndef RP_BINDINGS_H
#define RP_BINDINGS_H

#include "sim/spatial-cache.h"
#include "world/entity.h"
#include "world/grid.h"
#include "world/iterator.h"

#include <libguile.h>

typedef struct {
    const char *name;
    int arity;
    scm_t_subr procedure;
} rp_primitive;

/* Defines and exports PRIMITIVES, up to one with no name. */
void rp_define_primitives(const rp_primitive *primitives);
void rp_define_constant(const char *name, int value);

/* Raises a &reprise-error. FORMAT and ARGUMENTS are as for simple-format. */
_Noreturn void rp_raise(const char *format, SCM arguments);

/* NUMBER, which must be from zero to below COUNT. */
static inline size_t rp_to_index(SCM number, size_t count) {
    return SCM_I_INUMP(number) && (size_t)SCM_I_INUM(number) < count
               ? (size_t)SCM_I_INUM(number)
               : scm_to_unsigned_integer(number, 0, count - 1);
}

/* A symbol that is never collected. */
SCM rp_symbol(const char *name);

/* STRING in UTF-8, until the current dynwind ends. */
const char *rp_dynwind_text(SCM string);

bool rp_is_game_thread(void);

/* world.c: the one store, and the world that the game is in. These raise on any thread
 * but the game's, and rp_world_to_write() also where the world may not change. */
rp_store *rp_the_store(void);
rp_world *rp_world_to_read(void);
rp_world *rp_world_to_write(void);

/* The same, but a thread that runs rules outside the tick gets its annex: a store of its
 * own, whose worlds are only for their books, the ledgers and agendas. */
rp_store *rp_own_store(void);
rp_world *rp_own_world_to_read(void);
rp_world *rp_own_world_to_write(void);

/* Handles own worlds. Taking a handle's world uses the handle up. */
SCM rp_from_world(rp_world *world);
rp_world *rp_to_world(SCM handle);
rp_world *rp_take_world(SCM handle);

/* symbols.c: a name that rp_name_of() gives ends with a zero, and lasts for as long as the
 * stack points to it. */
typedef struct {
    const char *text;
    size_t size;
} rp_name;

rp_name rp_name_of(SCM symbol);
SCM rp_symbol_named(rp_name name);

/* datum.c: readable data as canonical bytes. #f is NULL. */
bool rp_try_atom(SCM datum, rp_atom **atom);
bool rp_try_hash(SCM datum, uint64_t *hash);
rp_atom *rp_to_atom(SCM datum);
rp_atom *rp_to_uninterned_atom(SCM datum);
SCM rp_from_atom(const rp_atom *atom);

/* DATUM's bytes until the current dynwind ends, or NULL if it has none within LIMIT. */
const unsigned char *rp_dynwind_encode(SCM datum, size_t limit, size_t *size);

/* Raises if BYTES, which may be anything, are not a datum's. */
SCM rp_decode(const unsigned char *bytes, size_t size);

/* cells.c */
bool rp_try_cell(SCM value, rp_type type, rp_cell *cell);
rp_cell rp_to_cell(SCM value, const rp_atom *component, const rp_field *field);
SCM rp_from_cell(rp_cell cell, rp_type type);
rp_type rp_to_type(SCM name);
SCM rp_from_type(rp_type type);

/* schemas.c */
const rp_schema *rp_to_schema(SCM schema);
rp_field_id rp_to_field(SCM schema, SCM name);

/* VALUE as the field NAME would give it back. */
SCM rp_coerce(SCM schema, SCM name, SCM value);

/* The schema of a stock component, or NULL for #f. It must begin with FIELDS, which are
 * names and types with a space between each two. */
const rp_schema *rp_to_stock_schema(SCM schema, const char *fields);

/* parts.c */
typedef struct {
    SCM name;
    SCM value;
} rp_part_field;

typedef struct {
    scm_t_bits tag : 16; /* the first word of a smob, which has its flags above its type */
    scm_t_bits count : 48;
    SCM owner; /* a handle */
    rp_part_field fields[];
} rp_part;

/* NULL if OBJECT is no part. */
const rp_part *rp_as_part(SCM object);

/* spawn-layouts.c: adds SCHEMA to COUNT SCHEMAS, unless it is among them. */
void rp_add_component(const rp_schema **schemas, uint32_t *count, SCM schema);

/* The mould of RECIPE, a list of (schema (field . value) ...), until the dynwind ends. */
const rp_spawn_layout *rp_dynwind_spawn_layout(SCM recipe, SCM origin);

/* The mould of OBJECTS, a list of parts, components and templates, until the next call.
 * EDITION is the registry's. */
const rp_spawn_layout *rp_to_spawn_layout(SCM objects, SCM edition);

/* entities.c: #f is no entity. rp_check() raises on RP_DEAD and RP_FULL. */
void rp_check(rp_status status, SCM entity);
SCM rp_label(SCM entity); /* for a message: with its name in the level, if it has one */
rp_entity rp_to_entity(SCM entity);
SCM rp_from_entities(const rp_entity *entities, size_t count);
rp_cell rp_read_field(SCM entity, rp_field_id field, rp_visibility visibility);

/* grids.c: RUNS, which may be anything, are placed on *GRID. */
bool rp_try_runs(SCM runs, rp_grid **grid);
void rp_blame_tile(SCM runs); /* Raises an error if it finds what is no tile. */
SCM rp_from_grid(const rp_grid *grid);

/* The field `grid' of ENTITY's component SCHEMA. */
rp_grid *rp_to_grid(SCM entity, SCM schema);

/* queries.c: WITH and WITHOUT are lists of schemas. */
void rp_to_query(SCM with, SCM without, rp_query *query);

/* iterators.c: FIELDS is a list of (schema name written? ...). Returns their number. */
uint32_t rp_to_accesses(SCM fields, rp_access *accesses);

/* physics.c */
rp_spatial_cache *rp_the_spatial_cache(void);

void rp_init_world(void);
void rp_init_schemas(void);
void rp_init_parts(void);
void rp_init_entities(void);
void rp_init_grids(void);
void rp_init_paths(void);
void rp_init_physics(void);
void rp_init_queries(void);
void rp_init_ledgers(void);
void rp_init_agendas(void);
void rp_init_contents(void);
void rp_init_facts(void);
void rp_init_timeline(void);
void rp_init_iterators(void);
void rp_init_link(void);
void rp_init_kernels(void);
void rp_init_processes(void);
void rp_init_window(void);
void rp_init_input(void);
void rp_init_sound(void);
void rp_init_unpacking(void);
void rp_init_digests(void);
void rp_init_preemption(void);
void rp_init_crashes(void);
void rp_init_ui(void);
void rp_init_counters(void);
void rp_init_picking(void);
void rp_init_draw_states(void);
void rp_init_shapes(void);
void rp_init_sheets(void);
void rp_init_rendering(void);
void rp_init_text(void);

#endif
