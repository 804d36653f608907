/* A world's tables, for native code to read and write their cells without a call.
 *
 * The compiler puts this text in the C that it writes, which can include nothing of the
 * engine's. So these structs repeat the start of the real ones, and view.c checks that they
 * agree. */
#ifndef RP_VIEW_H
#define RP_VIEW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RP_VIEW_ROWS = 1024 };

typedef struct {
    void *heap;
    uint64_t hash;
    uint32_t refcount;
    uint16_t count, capacity;
    uint8_t type;
    uint8_t known;
    _Alignas(16) unsigned char cells[];
} rp_chunk_view;

typedef struct {
    uint32_t refcount, count;
    rp_chunk_view *chunks[];
} rp_chunk_list_view;

typedef struct {
    void *heap;
    rp_chunk_list_view *list;
    uint32_t length, type;
} rp_column_view;

typedef struct {
    uint32_t refcount, schema_count, column_count;
    void *schemas;
    rp_column_view columns[];
} rp_table_view;

typedef struct {
    void *store;
    rp_table_view **tables;
    uint32_t table_count, open_queries;
    void *entity_index, *dependents, *deferred_records;
    size_t deferred_count;
} rp_world_view;

static inline __attribute__((always_inline)) void *
rp_view_cell(const rp_table_view *table, uint32_t column, uint32_t row, size_t size) {
    return table->columns[column].list->chunks[row / RP_VIEW_ROWS]->cells +
           row % RP_VIEW_ROWS * size;
}

/* Whether that cell can be written in place. If so, it is taken to have been. */
static inline __attribute__((always_inline)) bool
rp_view_claim(const rp_table_view *table, uint32_t column, uint32_t row) {
    const rp_chunk_list_view *list = table->columns[column].list;
    rp_chunk_view *chunk = list->chunks[row / RP_VIEW_ROWS];
    if ((table->refcount | list->refcount | chunk->refcount) != 1)
        return false;
    chunk->known = 0;
    return true;
}

#endif
