/* Growable lists of entities. One that is all zero is empty; free() its items. */
#ifndef RP_ENTITY_LIST_H
#define RP_ENTITY_LIST_H

#include "world/cell.h"
#include "world/memory.h"

typedef struct {
    rp_entity *items;
    size_t count, capacity;
} rp_entity_list;

static inline void rp_entity_list_add(rp_entity_list *list, rp_entity entity) {
    list->items = rp_reserve(list->items, &list->capacity, list->count + 1, sizeof entity);
    list->items[list->count++] = entity;
}

/* Puts the items from START on in rising order, and drops repeats among them. */
void rp_entity_list_sort(rp_entity_list *list, size_t start);

#endif
