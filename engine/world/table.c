#include "world/table.h"

#include "world/hash.h"
#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

/* A table whose columns are yet to be set. */
static rp_table *lay_out(const rp_schema *const *schemas, uint32_t count,
                         uint32_t columns) {
    rp_table *table = rp_resize(
        NULL, 1, sizeof *table + columns * sizeof(rp_column) + count * sizeof(rp_schema *));
    *table = (rp_table){.refcount = 1,
                        .schema_count = count,
                        .column_count = columns,
                        .schemas = (const rp_schema **)&table->columns[columns]};
    memcpy(table->schemas, schemas, count * sizeof(rp_schema *));
    return table;
}

rp_table *rp_table_new(rp_heap *heap, const rp_schema *const *schemas, uint32_t count) {
    uint32_t columns = RP_FIRST_FIELD_COLUMN;
    for (uint32_t i = 0; i < count; i++)
        columns += schemas[i]->field_count;

    rp_table *table = lay_out(schemas, count, columns);
    table->columns[RP_ENTITY_COLUMN] = rp_column_empty(heap, RP_ENTITY);
    rp_column *column = &table->columns[RP_FIRST_FIELD_COLUMN];
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < schemas[i]->field_count; j++)
            *column++ = rp_column_empty(heap, schemas[i]->fields[j].type);
    return table;
}

rp_table *rp_table_copy(const rp_table *table) {
    rp_table *copy = lay_out(table->schemas, table->schema_count, table->column_count);
    for (uint32_t i = 0; i < table->column_count; i++)
        copy->columns[i] = rp_column_share(&table->columns[i]);
    return copy;
}

void rp_table_release(rp_table *table) {
    if (!table || --table->refcount)
        return;
    for (uint32_t i = 0; i < table->column_count; i++)
        rp_column_clear(&table->columns[i]);
    free(table);
}

uint32_t rp_table_add(rp_table *table, rp_entity entity) {
    rp_column_push(&table->columns[RP_ENTITY_COLUMN], (rp_cell){.entity = entity});
    rp_column *column = &table->columns[RP_FIRST_FIELD_COLUMN];
    for (uint32_t i = 0; i < table->schema_count; i++)
        for (uint32_t j = 0; j < table->schemas[i]->field_count; j++)
            rp_column_push(column++, table->schemas[i]->fields[j].initial);
    return rp_table_rows(table) - 1;
}

uint64_t rp_table_hash(const rp_table *table) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < table->schema_count; i++)
        hash = rp_hash_add(hash, table->schemas[i]->hash);
    for (uint32_t i = 0; i < table->column_count; i++)
        hash = rp_hash_add(hash, rp_column_hash(&table->columns[i]));
    return hash;
}

size_t rp_table_bytes(const rp_table *table, const rp_table *other) {
    if (!table || table == other)
        return 0;
    size_t bytes = sizeof *table + table->column_count * sizeof(rp_column) +
                   table->schema_count * sizeof(rp_schema *) + RP_BLOCK_OVERHEAD;
    for (uint32_t i = 0; i < table->column_count; i++)
        bytes +=
            rp_column_bytes(&table->columns[i],
                            other && i < other->column_count ? &other->columns[i] : NULL);
    return bytes;
}
