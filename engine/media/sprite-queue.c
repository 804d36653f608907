#include "media/sprite-queue.h"

#include "world/memory.h"

typedef struct {
    rp_draw_order order;
    size_t sprite;
} sort_entry;

struct rp_sprite_queue {
    rp_queued_sprite *sprites;
    sort_entry *entries;
    size_t count;
    size_t capacity;
    bool in_order;
};

rp_sprite_queue *rp_sprite_queue_new(void) {
    return rp_allocate(1, sizeof(rp_sprite_queue));
}

void rp_sprite_queue_free(rp_sprite_queue *queue) {
    free(queue->sprites);
    free(queue->entries);
    free(queue);
}

void rp_sprite_queue_clear(rp_sprite_queue *queue) {
    queue->count = 0;
    queue->in_order = true;
}

static int compare(const void *first, const void *second) {
    const sort_entry *a = first;
    const sort_entry *b = second;
    if (a->order.layer != b->order.layer)
        return a->order.layer < b->order.layer ? -1 : 1;
    if (a->order.sort_y != b->order.sort_y)
        return a->order.sort_y < b->order.sort_y ? -1 : 1;
    if (a->order.nearness != b->order.nearness)
        return a->order.nearness < b->order.nearness ? -1 : 1;
    if (a->order.tie != b->order.tie)
        return a->order.tie < b->order.tie ? -1 : 1;
    if (a->order.rank != b->order.rank)
        return a->order.rank < b->order.rank ? -1 : 1;
    return a->sprite < b->sprite ? -1 : 1;
}

void rp_sprite_queue_add(rp_sprite_queue *queue, rp_draw_order order,
                         rp_queued_sprite sprite) {
    const size_t index = queue->count++;
    if (index == queue->capacity) {
        queue->sprites =
            rp_reserve(queue->sprites, &queue->capacity, index + 1, sizeof sprite);
        queue->entries = rp_resize(queue->entries, queue->capacity, sizeof(sort_entry));
    }
    queue->sprites[index] = sprite;
    queue->entries[index] = (sort_entry){order, index};
    if (index > 0 && compare(&queue->entries[index - 1], &queue->entries[index]) > 0)
        queue->in_order = false;
}

void rp_sprite_queue_draw(rp_sprite_queue *queue, rp_batch *batch) {
    if (!queue->in_order)
        qsort(queue->entries, queue->count, sizeof(sort_entry), compare);
    for (size_t i = 0; i < queue->count; i++) {
        const rp_queued_sprite *sprite = &queue->sprites[queue->entries[i].sprite];
        rp_draw_patch(batch, sprite->patch, sprite->transform, sprite->z, sprite->tint);
    }
}
