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
static const rp_tile_coord steps[ALL_STEPS] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                               {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

static int step_count(const rp_terrain *terrain) {
    return terrain->diagonal ? ALL_STEPS : STRAIGHT_STEPS;
}

/* OPEN says which of the straight steps from the same tile can be taken. */
static bool cuts_corner(int step, const bool *open) {
    return step >= STRAIGHT_STEPS &&
           !(open[step - STRAIGHT_STEPS] && open[(step + 1) % STRAIGHT_STEPS]);
}

static double step_length(int step) { return step < STRAIGHT_STEPS ? 1 : M_SQRT2; }

static rp_tile_coord after_step(rp_tile_coord coord, int step) {
    return (rp_tile_coord){coord.column + steps[step].column, coord.row + steps[step].row};
}

static bool is_inside(rp_tile_region bounds, rp_tile_coord coord) {
    return coord.column >= bounds.left && coord.column < bounds.right &&
           coord.row >= bounds.top && coord.row < bounds.bottom;
}

static double cost_at(const rp_terrain *terrain, rp_tile_coord coord) {
    const int32_t frame = rp_tile_frame(rp_grid_get(terrain->grid, coord));
    const rp_tile_cost *cost =
        bsearch(&frame, terrain->costs, terrain->cost_count, sizeof *cost, compare_frames);
    return cost ? cost->cost : INFINITY;
}

/* The open list: a heap of the tiles that are to be expanded. */

typedef struct {
    uint64_t estimate;
    double tie;
    rp_tile_coord coord;
} open_node;

typedef struct {
    open_node *nodes;
    size_t count, capacity;
} open_list;

static bool precedes(const open_node *a, const open_node *b) {
    return a->estimate != b->estimate ? a->estimate < b->estimate : a->tie < b->tie;
}

static void push(open_list *list, open_node added) {
    list->nodes = rp_reserve(list->nodes, &list->capacity, list->count + 1, sizeof added);
    size_t at = list->count++;
    for (; at > 0 && precedes(&added, &list->nodes[(at - 1) / 2]); at = (at - 1) / 2)
        list->nodes[at] = list->nodes[(at - 1) / 2];
    list->nodes[at] = added;
}

static rp_tile_coord pop(open_list *list) {
    open_node *nodes = list->nodes;
    const rp_tile_coord best = nodes[0].coord;
    const open_node last = nodes[--list->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < list->count; at = child) {
        child += child + 1 < list->count && precedes(&nodes[child + 1], &nodes[child]);
        if (!precedes(&nodes[child], &last))
            break;
        nodes[at] = nodes[child];
    }
    nodes[at] = last;
    return best;
}

/* A positive NUMBER to eleven digits, so that sums in another order come out equal. */
static uint64_t rounded(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return (bits + (1 << 14)) >> 15;
}

/* A*. */

/* Zero is one that has not been looked at. */
typedef struct {
    double cost;  /* of entering it; infinite if it cannot be */
    double total; /* of the best way here so far, if it is reached */
    uint8_t step; /* the last of that way */
    bool reached, closed;
} node;

typedef struct {
    rp_tile_coord corner;
    node nodes[RP_BLOCK_SIDE][RP_BLOCK_SIDE];
} page;

enum { PAGE_SLOTS = 2 * RP_MAX_SEARCHED_BLOCKS };

typedef struct {
    rp_path_request request;
    rp_tile_region bounds;
    double cheapest;
    page *pages[PAGE_SLOTS]; /* hashed by corner */
    page *latest;
    uint32_t page_count;
    open_list open;
} search;

static bool is_at(const page *square, rp_tile_coord corner) {
    return square && square->corner.column == corner.column &&
           square->corner.row == corner.row;
}

static page *page_at(search *work, rp_tile_coord corner) {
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

static node *node_at(search *work, rp_tile_coord coord) {
    const rp_tile_coord corner = {coord.column & -RP_BLOCK_SIDE,
                                  coord.row & -RP_BLOCK_SIDE};
    node *found =
        &page_at(work, corner)->nodes[coord.row - corner.row][coord.column - corner.column];
    if (found->cost == 0)
        found->cost = is_inside(work->bounds, coord)
                          ? cost_at(&work->request.terrain, coord)
                          : INFINITY;
    return found;
}

/* Among equals, the fewest steps from the goal is first, and then the nearest the line. */
static open_node open_node_at(const search *work, rp_tile_coord coord, double total) {
    const rp_tile_coord from = work->request.from, to = work->request.to;
    const double x = to.column - coord.column, y = to.row - coord.row;
    const double shorter = fabs(x) < fabs(y) ? fabs(x) : fabs(y);
    const double diagonals = work->request.terrain.diagonal ? shorter : 0;
    const double count = fabs(x) + fabs(y) - diagonals;
    const double off_line = fabs(x * (to.row - from.row) - y * (to.column - from.column));
    return (open_node){
        rounded(total + work->cheapest * (count + (M_SQRT2 - 1) * diagonals)),
        count + off_line / (off_line + 1), coord};
}

static void expand(search *work, rp_tile_coord coord, double total) {
    bool open[ALL_STEPS];
    for (int i = 0; i < step_count(&work->request.terrain); i++) {
        if (cuts_corner(i, open))
            continue;
        const rp_tile_coord beside = after_step(coord, i);
        node *next = node_at(work, beside);
        open[i] = next->cost < INFINITY;
        if (!open[i] || next->closed)
            continue;
        const double way = total + next->cost * step_length(i);
        if (!next->reached || rounded(way) < rounded(next->total)) {
            *next = (node){next->cost, way, i, .reached = true};
            push(&work->open, open_node_at(work, beside, way));
        }
    }
}

static rp_path_status explore(search *work) {
    const node *goal = node_at(work, work->request.to);
    const node *start = node_at(work, work->request.from);
    if (!is_inside(work->bounds, work->request.from) ||
        (goal != start && goal->cost == INFINITY))
        return RP_NO_PATH;
    push(&work->open, open_node_at(work, work->request.from, 0));
    while (work->open.count) {
        if (work->page_count > RP_MAX_SEARCHED_BLOCKS)
            return RP_SEARCH_TOO_WIDE;
        const rp_tile_coord coord = pop(&work->open);
        node *at = node_at(work, coord);
        if (at == goal)
            return RP_PATH_FOUND;
        if (!at->closed) {
            at->closed = true;
            expand(work, coord, at->total);
        }
    }
    return RP_NO_PATH;
}

static rp_path trace(search *work) {
    rp_path path = {0};
    size_t capacity = 0;
    rp_tile_coord coord = work->request.to;
    for (const node *at; (at = node_at(work, coord))->reached;) {
        path.steps = rp_reserve(path.steps, &capacity, path.count + 1, sizeof coord);
        path.steps[path.count++] = coord;
        coord.column -= steps[at->step].column;
        coord.row -= steps[at->step].row;
    }
    for (size_t i = 0; i < path.count / 2; i++) {
        coord = path.steps[i];
        path.steps[i] = path.steps[path.count - 1 - i];
        path.steps[path.count - 1 - i] = coord;
    }
    return path;
}

rp_path_status rp_find_path(rp_path_request request, rp_path *path) {
    search work = {request, rp_grid_bounds(request.terrain.grid), .cheapest = INFINITY};
    for (size_t i = 0; i < request.terrain.cost_count; i++)
        work.cheapest = fmin(work.cheapest, request.terrain.costs[i].cost);
    const rp_path_status status = explore(&work);
    *path = status == RP_PATH_FOUND ? trace(&work) : (rp_path){0};
    for (int i = 0; i < PAGE_SLOTS; i++)
        free(work.pages[i]);
    free(work.open.nodes);
    return status;
}

/* Flow fields: the search spreads backward, from the goals. */

typedef struct {
    const rp_terrain *terrain;
    const rp_tile_coord *goals;
    rp_tile_region bounds;
    double *costs; /* of entering each tile */
    bool *closed;
    rp_flow *flows;
    open_list open;
} flood;

static size_t index_of(rp_tile_region bounds, rp_tile_coord coord) {
    return (size_t)(coord.row - bounds.top) * (bounds.right - bounds.left) +
           (coord.column - bounds.left);
}

/* The square of the distance to its goal, after the first step of FLOW from COORD. */
static double square_left(const flood *work, rp_tile_coord coord, rp_flow flow) {
    const rp_tile_coord goal = work->goals[flow.goal];
    const double x = goal.column - coord.column - flow.right;
    const double y = goal.row - coord.row - flow.down;
    return x * x + y * y;
}

static void offer_flow(flood *work, rp_tile_coord coord, rp_flow flow) {
    const size_t index = index_of(work->bounds, coord);
    rp_flow *best = &work->flows[index];
    const uint64_t cost = rounded(flow.cost), least = rounded(best->cost);
    if (cost < least && work->costs[index] < INFINITY)
        push(&work->open, (open_node){.estimate = cost, .coord = coord});
    if (cost < least ||
        (cost == least && square_left(work, coord, flow) < square_left(work, coord, *best)))
        *best = flow;
}

/* A tile that cannot be entered gets a way out, but passes none on. */
static void spread(flood *work, rp_tile_coord coord) {
    const size_t here = index_of(work->bounds, coord);
    if (work->closed[here])
        return;
    work->closed[here] = true;
    const rp_flow onward = work->flows[here];
    bool open[ALL_STEPS] = {0};
    for (int i = 0; i < step_count(work->terrain); i++) {
        const rp_tile_coord beside = after_step(coord, i);
        if (!is_inside(work->bounds, beside) || cuts_corner(i, open))
            continue;
        const size_t there = index_of(work->bounds, beside);
        open[i] = work->costs[there] < INFINITY;
        if (!work->closed[there])
            offer_flow(work, beside,
                       (rp_flow){onward.cost + work->costs[here] * step_length(i),
                                 onward.goal, (int16_t)-steps[i].column,
                                 (int16_t)-steps[i].row});
    }
}

void rp_find_flows(rp_terrain terrain, const rp_tile_coord *goals, uint32_t count,
                   rp_flow *flows) {
    const rp_tile_region bounds = rp_grid_bounds(terrain.grid);
    const size_t area = (size_t)(bounds.right - bounds.left) * (bounds.bottom - bounds.top);
    flood work = {&terrain,
                  goals,
                  bounds,
                  rp_allocate(area, sizeof(double)),
                  rp_allocate(area, sizeof(bool)),
                  .flows = flows};
    for (rp_tile_coord at = {.row = bounds.top}; at.row < bounds.bottom; at.row++)
        for (at.column = bounds.left; at.column < bounds.right; at.column++) {
            work.costs[index_of(bounds, at)] = cost_at(&terrain, at);
            flows[index_of(bounds, at)] = (rp_flow){.cost = INFINITY};
        }
    for (uint32_t i = 0; i < count; i++)
        if (is_inside(bounds, goals[i]))
            offer_flow(&work, goals[i], (rp_flow){.goal = i});
    while (work.open.count)
        spread(&work, pop(&work.open));
    free(work.costs);
    free(work.closed);
    free(work.open.nodes);
}
