#include "media/sprite-queue.h"

#include "world/memory.h"

typedef struct {
    rp_rank rank;
    size_t prop;
} ticket;

struct rp_stage {
    rp_prop *props;
    ticket *tickets;
    size_t count;
    size_t capacity;
    bool in_order;
};

rp_stage *rp_stage_new(void) { return rp_allocate(1, sizeof(rp_stage)); }

void rp_stage_free(rp_stage *stage) {
    free(stage->props);
    free(stage->tickets);
    free(stage);
}

void rp_stage_clear(rp_stage *stage) {
    stage->count = 0;
    stage->in_order = true;
}

static int compare(const void *first, const void *second) {
    const ticket *a = first;
    const ticket *b = second;
    if (a->rank.layer != b->rank.layer)
        return a->rank.layer < b->rank.layer ? -1 : 1;
    if (a->rank.foot != b->rank.foot)
        return a->rank.foot < b->rank.foot ? -1 : 1;
    if (a->rank.nearness != b->rank.nearness)
        return a->rank.nearness < b->rank.nearness ? -1 : 1;
    if (a->rank.tie != b->rank.tie)
        return a->rank.tie < b->rank.tie ? -1 : 1;
    return a->prop < b->prop ? -1 : 1;
}

void rp_stage_add(rp_stage *stage, rp_rank rank, rp_prop prop) {
    const size_t index = stage->count++;
    if (index == stage->capacity) {
        stage->props = rp_reserve(stage->props, &stage->capacity, index + 1, sizeof prop);
        stage->tickets = rp_resize(stage->tickets, stage->capacity, sizeof(ticket));
    }
    stage->props[index] = prop;
    stage->tickets[index] = (ticket){rank, index};
    if (index > 0 && compare(&stage->tickets[index - 1], &stage->tickets[index]) > 0)
        stage->in_order = false;
}

void rp_stage_draw(rp_stage *stage, rp_batch *batch) {
    if (!stage->in_order)
        qsort(stage->tickets, stage->count, sizeof(ticket), compare);
    for (size_t i = 0; i < stage->count; i++) {
        const rp_prop *prop = &stage->props[stage->tickets[i].prop];
        rp_draw_patch(batch, prop->patch, prop->place, prop->z, prop->tint);
    }
}
