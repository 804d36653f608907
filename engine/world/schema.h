/* Schemas: the fields of one version of a component.
 *
 * A schema never changes. Redefining a component makes a new one with the same id,
 * which remembers the one before it, so that a world of any age can be migrated. */
#ifndef RP_SCHEMA_H
#define RP_SCHEMA_H

#include "world/cell.h"

enum { RP_MAX_FIELDS = 64, RP_MAX_COMPONENTS = 64 /* on one entity */ };

typedef struct {
    rp_atom *name;
    rp_atom *was; /* its name in earlier versions, or NULL */
    rp_type type;
    bool owning; /* it names an entity, at first none, with which its own is despawned */
    rp_cell initial;
} rp_field;

typedef struct rp_schema {
    const struct rp_schema *previous;
    rp_atom *name;
    uint64_t hash; /* of the name, and the fields' names and types */
    uint32_t id;   /* shared by all versions; has no meaning outside its store */
    bool resource;
    uint32_t archetype; /* for a resource, the archetype of its one-row table */
    uint32_t field_count;
    rp_field fields[];
} rp_schema;

/* One field of a component. */
typedef struct {
    const rp_schema *schema;
    uint32_t index;
} rp_field_id;

static inline rp_type rp_field_type(rp_field_id field) {
    return field.schema->fields[field.index].type;
}

static inline bool rp_field_is_owning(rp_field_id field) {
    return field.schema->fields[field.index].owning;
}

#endif
