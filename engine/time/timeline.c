#include "time/timeline.h"

#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    OLD_SHARE = 16,   /* thinned ticks may take this fraction of the budget */
    MIN_TICKS = 1024, /* with room for fewer than this many, not every tick is kept */
    FREED_AT_ONCE = 4
};

typedef struct {
    rp_world *world;
    size_t bytes; /* that it does not share with the next, at most */
    size_t slack; /* by how much that may be an overestimate */
} snapshot;

/* Snapshots FIRST to END, in order. */
typedef struct {
    snapshot *snapshots;
    size_t first;
    size_t end;
    size_t capacity;
    size_t bytes;
} snapshot_list;

struct rp_timeline {
    snapshot_list old; /* the first tick kept, then those that STRIDE divides */
    snapshot_list recent;
    snapshot_list dropped; /* freeing minutes of them at once would take several frames */
    uint64_t stride;
};

static size_t length(const snapshot_list *list) { return list->end - list->first; }

static uint64_t tick_of(const snapshot *kept) { return rp_world_tick(kept->world); }

static snapshot *last_of(const snapshot_list *list) {
    return length(list) ? &list->snapshots[list->end - 1] : NULL;
}

static void push(snapshot_list *list, snapshot added) {
    list->snapshots =
        rp_reserve(list->snapshots, &list->capacity, list->end + 1, sizeof added);
    if (list->first > length(list)) {
        memmove(list->snapshots, list->snapshots + list->first,
                length(list) * sizeof added);
        list->end -= list->first;
        list->first = 0;
    }
    list->snapshots[list->end++] = added;
    list->bytes += added.bytes;
}

/* Charges LIST's last snapshot for what it does not share with NEXT. */
static void remeasure_last(snapshot_list *list, const rp_world *next) {
    snapshot *last = last_of(list);
    if (!last)
        return;
    list->bytes -= last->bytes;
    last->bytes = rp_world_bytes(last->world, next) + sizeof *last;
    last->slack = 0;
    list->bytes += last->bytes;
}

static snapshot pop(snapshot_list *list) {
    const snapshot last = list->snapshots[--list->end];
    list->bytes -= last.bytes;
    return last;
}

static bool drop_from(snapshot_list *list, uint64_t tick, snapshot_list *dropped) {
    const size_t end = list->end;
    while (length(list) && tick_of(last_of(list)) >= tick)
        push(dropped, pop(list));
    return list->end != end;
}

static void free_some(snapshot_list *list, size_t count) {
    for (; count > 0 && length(list); count--)
        rp_world_free(pop(list).world);
}

rp_timeline *rp_timeline_new(void) {
    rp_timeline *timeline = rp_allocate(1, sizeof *timeline);
    timeline->stride = 1;
    return timeline;
}

void rp_timeline_free(rp_timeline *timeline) {
    rp_timeline_drop(timeline, 0);
    free_some(&timeline->dropped, SIZE_MAX);
    free(timeline->dropped.snapshots);
    free(timeline->old.snapshots);
    free(timeline->recent.snapshots);
    free(timeline);
}

bool rp_timeline_drop(rp_timeline *timeline, uint64_t tick) {
    const bool recent = drop_from(&timeline->recent, tick, &timeline->dropped);
    const bool old = drop_from(&timeline->old, tick, &timeline->dropped);
    free_some(&timeline->dropped, FREED_AT_ONCE);
    if (old && length(&timeline->old) <= 1)
        timeline->stride = 1;
    return recent || old;
}

size_t rp_timeline_bytes(const rp_timeline *timeline) {
    return timeline->old.bytes + timeline->recent.bytes;
}

/* Puts AGED among the old snapshots, or frees it. The last of them may have shared all that
 * AGED was charged for, and takes that over. */
static void retire(rp_timeline *timeline, snapshot aged) {
    snapshot *last = last_of(&timeline->old);
    if (last && tick_of(&aged) % timeline->stride) {
        last->bytes += aged.bytes;
        last->slack += aged.bytes;
        timeline->old.bytes += aged.bytes;
        rp_world_free(aged.world);
        return;
    }
    remeasure_last(&timeline->old, aged.world);
    push(&timeline->old, aged);
}

/* Measuring a snapshot takes time in proportion to its bytes, which may be a whole world's.
 * So the last old one is measured again only when that could win back a good part of them,
 * or of the BUDGET. */
static bool worth_remeasuring(const snapshot *last, size_t budget) {
    return last && last->slack &&
           (last->slack > last->bytes / 2 || last->slack > budget / OLD_SHARE);
}

void rp_timeline_thin(rp_timeline *timeline, size_t budget) {
    snapshot_list *recent = &timeline->recent;
    while (rp_timeline_bytes(timeline) + timeline->dropped.bytes > budget) {
        if (length(&timeline->dropped)) {
            free_some(&timeline->dropped, 1);
        } else if (length(&timeline->old) > 1 &&
                   (timeline->old.bytes > budget / OLD_SHARE || !length(recent))) {
            const snapshot_list crowded = timeline->old;
            timeline->old = (snapshot_list){0};
            timeline->stride *= 2;
            for (size_t i = crowded.first; i < crowded.end; i++)
                retire(timeline, crowded.snapshots[i]);
            free(crowded.snapshots);
        } else if (length(recent)) {
            const snapshot oldest = recent->snapshots[recent->first++];
            recent->bytes -= oldest.bytes;
            retire(timeline, oldest);
        } else {
            rp_timeline_drop(timeline, 0); /* not even one fits */
        }
        if (length(recent) && worth_remeasuring(last_of(&timeline->old), budget))
            remeasure_last(&timeline->old, recent->snapshots[recent->first].world);
    }
}

static snapshot_list *latest_list(rp_timeline *timeline) {
    return length(&timeline->recent) ? &timeline->recent : &timeline->old;
}

static void keep(rp_timeline *timeline, rp_world *world, size_t bytes) {
    push(&timeline->recent, (snapshot){.world = world, .bytes = bytes});
}

/* Measuring is a good part of a small tick. So if the tick before was kept, this one is
 * taken to have changed as much, until the next one is recorded. */
void rp_timeline_record(rp_timeline *timeline, rp_world *before, const rp_world *present,
                        size_t budget) {
    const uint64_t tick = rp_world_tick(before);
    rp_timeline_drop(timeline, tick);
    snapshot_list *latest = latest_list(timeline);
    const bool follows = last_of(latest) && tick_of(last_of(latest)) + 1 == tick;
    if (follows)
        remeasure_last(latest, before);
    const size_t bytes = follows ? last_of(latest)->bytes
                                 : rp_world_bytes(before, present) + sizeof(snapshot);
    uint64_t every = 1;
    while (bytes / every > budget / MIN_TICKS)
        every *= 2;
    if (tick % every == 0 || !last_of(latest)) {
        if (!follows)
            remeasure_last(latest, before);
        keep(timeline, before, bytes);
    } else {
        rp_world_free(before);
    }
    rp_timeline_thin(timeline, budget);
}

void rp_timeline_keep_present(rp_timeline *timeline, const rp_world *present) {
    const snapshot *last = last_of(latest_list(timeline));
    if (last && tick_of(last) >= rp_world_tick(present))
        return;
    rp_world *copy = rp_world_copy(present);
    remeasure_last(latest_list(timeline), copy);
    keep(timeline, copy, 0);
}

static const snapshot *snapshot_at(const rp_timeline *timeline, size_t index) {
    const size_t old = length(&timeline->old);
    return index < old ? &timeline->old.snapshots[timeline->old.first + index]
                       : &timeline->recent.snapshots[timeline->recent.first + index - old];
}

const rp_world *rp_timeline_nearest(const rp_timeline *timeline, uint64_t tick) {
    const size_t count = length(&timeline->old) + length(&timeline->recent);
    if (!count)
        return NULL;
    size_t low = 0; /* ends at the first snapshot not before TICK, or else the last */
    for (size_t high = count - 1; low < high;) {
        const size_t middle = (low + high) / 2;
        if (tick_of(snapshot_at(timeline, middle)) < tick)
            low = middle + 1;
        else
            high = middle;
    }
    const snapshot *later = snapshot_at(timeline, low);
    if (low == 0 || tick_of(later) <= tick)
        return later->world;
    const snapshot *earlier = snapshot_at(timeline, low - 1);
    return (tick - tick_of(earlier) <= tick_of(later) - tick ? earlier : later)->world;
}
