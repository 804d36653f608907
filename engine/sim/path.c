#include "sim/path.h"

#include "world/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int compare_frames(const void *first, const void *second) {
    return *(const int32_t *)first - *(const int32_t *)second;
}

int32_t *rp_grid_frames(const rp_grid *grid, size_t *count) {
    enum { REMEMBERED = 1024 };
    int32_t recent[REMEMBERED] = {0}; /* frames plus one: spares the sort most repeats */
    size_t capacity = 0, listed = 0;
    int32_t *frames = rp_reserve(NULL, &capacity, 1, sizeof *frames);
    frames[listed++] = -1;
    for (uint32_t i = 0; i < rp_grid_block_count(grid); i++) {
        const rp_block block = rp_grid_block(grid, i);
        for (int y = 0; y < RP_BLOCK_SIDE; y++)
            for (int x = 0; x < RP_BLOCK_SIDE; x++) {
                const uint32_t key = rp_tile_frame(block.rows[y][x]) + 1;
                if (recent[key % REMEMBERED] == (int32_t)key)
                    continue;
                recent[key % REMEMBERED] = (int32_t)key;
                frames = rp_reserve(frames, &capacity, listed + 1, sizeof *frames);
                frames[listed++] = (int32_t)key - 1;
            }
    }
    qsort(frames, listed, sizeof *frames, compare_frames);
    *count = 1;
    for (size_t i = 1; i < listed; i++)
        if (frames[i] != frames[*count - 1])
            frames[(*count)++] = frames[i];
    return frames;
}

/* Each diagonal lies between the straight steps of its number less four, and the next. */
enum { STRAIGHT_STEPS = 4, ALL_STEPS = 8 };
static const rp_spot steps[ALL_STEPS] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                         {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

/* Zero is one that has not been looked at. */
typedef struct {
    double cost;  /* of entering it; infinite if it cannot be */
    double total; /* of the best way here so far, if it is reached */
    uint8_t step; /* the last of that way */
    bool reached, settled;
} node;

typedef struct {
    rp_spot corner;
    node nodes[RP_BLOCK_SIDE][RP_BLOCK_SIDE];
} page;

typedef struct {
    uint64_t estimate;
    double tie;
    rp_spot spot;
} lead;

enum { PAGE_SLOTS = 2 * RP_MOST_SEARCHED_BLOCKS };

typedef struct {
    rp_journey journey;
    rp_region bounds;
    double cheapest;
    page *pages[PAGE_SLOTS]; /* hashed by corner */
    page *latest;
    uint32_t page_count;
    lead *leads; /* a heap */
    size_t lead_count, lead_capacity;
} search;

static bool is_inside(rp_region bounds, rp_spot spot) {
    return spot.column >= bounds.left && spot.column < bounds.right &&
           spot.row >= bounds.top && spot.row < bounds.bottom;
}

static double cost_at(const search *work, rp_spot spot) {
    if (!is_inside(work->bounds, spot))
        return INFINITY;
    const rp_journey *journey = &work->journey;
    const int32_t frame = rp_tile_frame(rp_grid_get(journey->grid, spot));
    const rp_toll *toll =
        bsearch(&frame, journey->tolls, journey->toll_count, sizeof *toll, compare_frames);
    return toll ? toll->cost : INFINITY;
}

static bool is_at(const page *square, rp_spot corner) {
    return square && square->corner.column == corner.column &&
           square->corner.row == corner.row;
}

static page *page_at(search *work, rp_spot corner) {
    if (is_at(work->latest, corner))
        return work->latest;
    const uint32_t hash =
        (uint32_t)corner.column * 0x9e3779b1 + (uint32_t)corner.row * 0x85ebca77;
    for (uint32_t slot = hash >> 16;; slot++) {
        page **found = &work->pages[slot % PAGE_SLOTS];
        if (!*found) {
            *found = rp_allocate(1, sizeof(page));
            (*found)->corner = corner;
            work->page_count++;
        }
        if (is_at(*found, corner))
            return work->latest = *found;
    }
}

static node *node_at(search *work, rp_spot spot) {
    const rp_spot corner = {spot.column & -RP_BLOCK_SIDE, spot.row & -RP_BLOCK_SIDE};
    node *found =
        &page_at(work, corner)->nodes[spot.row - corner.row][spot.column - corner.column];
    if (found->cost == 0)
        found->cost = cost_at(work, spot);
    return found;
}

static bool precedes(const lead *a, const lead *b) {
    return a->estimate != b->estimate ? a->estimate < b->estimate : a->tie < b->tie;
}

static void push(search *work, lead added) {
    work->leads =
        rp_reserve(work->leads, &work->lead_capacity, work->lead_count + 1, sizeof added);
    size_t at = work->lead_count++;
    for (; at > 0 && precedes(&added, &work->leads[(at - 1) / 2]); at = (at - 1) / 2)
        work->leads[at] = work->leads[(at - 1) / 2];
    work->leads[at] = added;
}

static rp_spot pop(search *work) {
    lead *leads = work->leads;
    const rp_spot best = leads[0].spot;
    const lead last = leads[--work->lead_count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < work->lead_count; at = child) {
        child += child + 1 < work->lead_count && precedes(&leads[child + 1], &leads[child]);
        if (!precedes(&leads[child], &last))
            break;
        leads[at] = leads[child];
    }
    leads[at] = last;
    return best;
}

/* A positive NUMBER to eleven digits, so that sums in another order come out equal. */
static uint64_t rounded(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return (bits + (1 << 14)) >> 15;
}

/* Among equals, the fewest steps from the goal is first, and then the nearest the line. */
static lead lead_to(const search *work, rp_spot spot, double total) {
    const rp_spot from = work->journey.from, to = work->journey.to;
    const double x = to.column - spot.column, y = to.row - spot.row;
    const double shorter = fabs(x) < fabs(y) ? fabs(x) : fabs(y);
    const double diagonals = work->journey.diagonal ? shorter : 0;
    const double count = fabs(x) + fabs(y) - diagonals;
    const double astray = fabs(x * (to.row - from.row) - y * (to.column - from.column));
    return (lead){rounded(total + work->cheapest * (count + (M_SQRT2 - 1) * diagonals)),
                  count + astray / (astray + 1), spot};
}

static void expand(search *work, rp_spot spot, double total) {
    bool open[ALL_STEPS];
    for (int i = 0; i < (work->journey.diagonal ? ALL_STEPS : STRAIGHT_STEPS); i++) {
        const bool diagonal = i >= STRAIGHT_STEPS;
        if (diagonal && !(open[i - STRAIGHT_STEPS] && open[(i + 1) % STRAIGHT_STEPS]))
            continue;
        const rp_spot beside = {spot.column + steps[i].column, spot.row + steps[i].row};
        node *next = node_at(work, beside);
        open[i] = next->cost < INFINITY;
        if (!open[i] || next->settled)
            continue;
        const double way = total + next->cost * (diagonal ? M_SQRT2 : 1);
        if (!next->reached || rounded(way) < rounded(next->total)) {
            *next = (node){next->cost, way, i, .reached = true};
            push(work, lead_to(work, beside, way));
        }
    }
}

static rp_path_status explore(search *work) {
    const node *goal = node_at(work, work->journey.to);
    const node *start = node_at(work, work->journey.from);
    if (!is_inside(work->bounds, work->journey.from) ||
        (goal != start && goal->cost == INFINITY))
        return RP_NO_PATH;
    push(work, lead_to(work, work->journey.from, 0));
    while (work->lead_count) {
        if (work->page_count > RP_MOST_SEARCHED_BLOCKS)
            return RP_SEARCH_TOO_WIDE;
        const rp_spot spot = pop(work);
        node *at = node_at(work, spot);
        if (at == goal)
            return RP_PATH_FOUND;
        if (!at->settled) {
            at->settled = true;
            expand(work, spot, at->total);
        }
    }
    return RP_NO_PATH;
}

static rp_path trace(search *work) {
    rp_path path = {0};
    size_t capacity = 0;
    rp_spot spot = work->journey.to;
    for (const node *at; (at = node_at(work, spot))->reached;) {
        path.steps = rp_reserve(path.steps, &capacity, path.count + 1, sizeof spot);
        path.steps[path.count++] = spot;
        spot.column -= steps[at->step].column;
        spot.row -= steps[at->step].row;
    }
    for (size_t i = 0; i < path.count / 2; i++) {
        spot = path.steps[i];
        path.steps[i] = path.steps[path.count - 1 - i];
        path.steps[path.count - 1 - i] = spot;
    }
    return path;
}

rp_path_status rp_find_path(rp_journey journey, rp_path *path) {
    search work = {journey, rp_grid_bounds(journey.grid), .cheapest = INFINITY};
    for (size_t i = 0; i < journey.toll_count; i++)
        work.cheapest = fmin(work.cheapest, journey.tolls[i].cost);
    const rp_path_status status = explore(&work);
    *path = status == RP_PATH_FOUND ? trace(&work) : (rp_path){0};
    for (int i = 0; i < PAGE_SLOTS; i++)
        free(work.pages[i]);
    free(work.leads);
    return status;
}
