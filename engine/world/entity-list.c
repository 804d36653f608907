#include "world/entity-list.h"

#include <stdlib.h>

static int compare(const void *first, const void *second) {
    const rp_entity a = *(const rp_entity *)first, b = *(const rp_entity *)second;
    return (a > b) - (a < b);
}

void rp_entity_list_sort(rp_entity_list *list, size_t start) {
    const size_t end = list->count;
    if (end - start < 2)
        return;
    qsort(list->items + start, end - start, sizeof(rp_entity), compare);
    list->count = start + 1;
    for (size_t i = start + 1; i < end; i++)
        if (list->items[i] != list->items[list->count - 1])
            list->items[list->count++] = list->items[i];
}
