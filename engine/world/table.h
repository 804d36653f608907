/* Tables: the entities of one archetype, a row each, and a column for every field.
 *
 * Worlds share whole tables as well as chunks, so a snapshot costs a pointer a table. */
#ifndef RP_TABLE_H
#define RP_TABLE_H

#include "world/column.h"
#include "world/schema.h"

/* The first column names each row's entity. The fields follow, schema by schema. */
enum { RP_ENTITY_COLUMN, RP_FIRST_FIELD_COLUMN };

typedef struct {
    uint32_t refcount;
    uint32_t schema_count;
    uint32_t column_count;
    const rp_schema **schemas; /* sorted by name */
    rp_column columns[];
} rp_table;

rp_table *rp_table_new(rp_heap *heap, const rp_schema *const *schemas, uint32_t count);

/* An unshared table with the same rows, which shares TABLE's chunks. */
rp_table *rp_table_copy(const rp_table *table);

/* TABLE may be NULL. */
void rp_table_release(rp_table *table);

static inline uint32_t rp_table_rows(const rp_table *table) {
    return table ? table->columns[RP_ENTITY_COLUMN].length : 0;
}

/* The column of SCHEMA's first field, or zero if the table lacks SCHEMA. */
static inline uint32_t rp_table_find(const rp_table *table, const rp_schema *schema) {
    uint32_t column = RP_FIRST_FIELD_COLUMN;
    for (uint32_t i = 0; i < table->schema_count; i++) {
        if (table->schemas[i] == schema)
            return column;
        column += table->schemas[i]->field_count;
    }
    return 0;
}

/* Adds a row of initial values, and returns its number. */
uint32_t rp_table_add(rp_table *table, rp_entity entity);

uint64_t rp_table_hash(const rp_table *table);

/* The memory that TABLE does not share with OTHER. Either may be NULL. */
size_t rp_table_bytes(const rp_table *table, const rp_table *other);

#endif
