/* The store: what a world has in common with its copies.
 *
 * It owns their memory, atoms and schemas, and numbers their archetypes, the sets of
 * components that entities have. Those numbers depend on the store's past, so nothing that
 * a game can observe may depend on them. A store and its worlds belong to one thread at a
 * time, and the store outlives them. */
#ifndef RP_STORE_H
#define RP_STORE_H

#include "world/chunk.h"
#include "world/schema.h"

typedef struct rp_store rp_store;

/* Components that an entity must have, and components that it must lack. */
typedef struct {
    const rp_schema *with[RP_MAX_COMPONENTS];
    const rp_schema *without[RP_MAX_COMPONENTS];
    uint32_t with_count;
    uint32_t without_count;
} rp_query;

/* Archetypes, in the order of their components' names. */
typedef struct {
    const uint32_t *numbers;
    uint32_t count;
} rp_archetypes;

rp_store *rp_store_new(void);
void rp_store_free(rp_store *store);

rp_atoms *rp_store_atoms(rp_store *store);
rp_heap *rp_store_heap(rp_store *store);

/* The memory that the cells and atoms of all its worlds take. */
size_t rp_store_bytes(const rp_store *store);

typedef struct {
    rp_atom *name;
    bool resource;
    const rp_schema *previous; /* the version that this one replaces, or NULL */
    const rp_field *fields;
    uint32_t field_count;
} rp_schema_spec;

const rp_schema *rp_store_define(rp_store *store, rp_schema_spec spec);

/* The archetype of COUNT distinct SCHEMAS, in any order. */
uint32_t rp_store_archetype(rp_store *store, const rp_schema *const *schemas,
                            uint32_t count);

/* Puts SCHEMAS in the order of their names, which is that of a table. */
void rp_sort_schemas(const rp_schema **schemas, uint32_t count);

uint32_t rp_store_archetype_count(const rp_store *store);

/* These lists are cached, and valid until the store's next new archetype. Queries
 * never match resources. */
rp_archetypes rp_store_all_archetypes(const rp_store *store);
rp_archetypes rp_store_matches(rp_store *store, const rp_query *query);

/* Whether the archetype of NUMBER is among the matches of QUERY. */
bool rp_store_satisfies(const rp_store *store, uint32_t number, const rp_query *query);

#endif
