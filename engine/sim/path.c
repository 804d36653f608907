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

typedef struct {
    uint64_t estimate;
    double tie;
    rp_tile_coord coord;
} open_node;

enum { PAGE_SLOTS = 2 * RP_MAX_SEARCHED_BLOCKS };

typedef struct {
    rp_path_request request;
    rp_tile_region bounds;
    double cheapest;
    page *pages[PAGE_SLOTS]; /* hashed by corner */
    page *latest;
    uint32_t page_count;
    open_node *open_nodes; /* a heap */
    size_t open_count, open_capacity;
} search;

static bool is_inside(rp_tile_region bounds, rp_tile_coord coord) {
    return coord.column >= bounds.left && coord.column < bounds.right &&
           coord.row >= bounds.top && coord.row < bounds.bottom;
}

static double cost_at(const search *work, rp_tile_coord coord) {
    if (!is_inside(work->bounds, coord))
        return INFINITY;
    const rp_path_request *request = &work->request;
    const int32_t frame = rp_tile_frame(rp_grid_get(request->grid, coord));
    const rp_tile_cost *cost =
        bsearch(&frame, request->costs, request->cost_count, sizeof *cost, compare_frames);
    return cost ? cost->cost : INFINITY;
}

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
        found->cost = cost_at(work, coord);
    return found;
}

static bool precedes(const open_node *a, const open_node *b) {
    return a->estimate != b->estimate ? a->estimate < b->estimate : a->tie < b->tie;
}

static void push(search *work, open_node added) {
    work->open_nodes = rp_reserve(work->open_nodes, &work->open_capacity,
                                  work->open_count + 1, sizeof added);
    size_t at = work->open_count++;
    for (; at > 0 && precedes(&added, &work->open_nodes[(at - 1) / 2]); at = (at - 1) / 2)
        work->open_nodes[at] = work->open_nodes[(at - 1) / 2];
    work->open_nodes[at] = added;
}

static rp_tile_coord pop(search *work) {
    open_node *open_nodes = work->open_nodes;
    const rp_tile_coord best = open_nodes[0].coord;
    const open_node last = open_nodes[--work->open_count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < work->open_count; at = child) {
        child += child + 1 < work->open_count &&
                 precedes(&open_nodes[child + 1], &open_nodes[child]);
        if (!precedes(&open_nodes[child], &last))
            break;
        open_nodes[at] = open_nodes[child];
    }
    open_nodes[at] = last;
    return best;
}

/* A positive NUMBER to eleven digits, so that sums in another order come out equal. */
static uint64_t rounded(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return (bits + (1 << 14)) >> 15;
}

/* Among equals, the fewest steps from the goal is first, and then the nearest the line. */
static open_node open_node_at(const search *work, rp_tile_coord coord, double total) {
    const rp_tile_coord from = work->request.from, to = work->request.to;
    const double x = to.column - coord.column, y = to.row - coord.row;
    const double shorter = fabs(x) < fabs(y) ? fabs(x) : fabs(y);
    const double diagonals = work->request.diagonal ? shorter : 0;
    const double count = fabs(x) + fabs(y) - diagonals;
    const double off_line = fabs(x * (to.row - from.row) - y * (to.column - from.column));
    return (open_node){
        rounded(total + work->cheapest * (count + (M_SQRT2 - 1) * diagonals)),
        count + off_line / (off_line + 1), coord};
}

static void expand(search *work, rp_tile_coord coord, double total) {
    bool open[ALL_STEPS];
    for (int i = 0; i < (work->request.diagonal ? ALL_STEPS : STRAIGHT_STEPS); i++) {
        const bool diagonal = i >= STRAIGHT_STEPS;
        if (diagonal && !(open[i - STRAIGHT_STEPS] && open[(i + 1) % STRAIGHT_STEPS]))
            continue;
        const rp_tile_coord beside = {coord.column + steps[i].column,
                                      coord.row + steps[i].row};
        node *next = node_at(work, beside);
        open[i] = next->cost < INFINITY;
        if (!open[i] || next->closed)
            continue;
        const double way = total + next->cost * (diagonal ? M_SQRT2 : 1);
        if (!next->reached || rounded(way) < rounded(next->total)) {
            *next = (node){next->cost, way, i, .reached = true};
            push(work, open_node_at(work, beside, way));
        }
    }
}

static rp_path_status explore(search *work) {
    const node *goal = node_at(work, work->request.to);
    const node *start = node_at(work, work->request.from);
    if (!is_inside(work->bounds, work->request.from) ||
        (goal != start && goal->cost == INFINITY))
        return RP_NO_PATH;
    push(work, open_node_at(work, work->request.from, 0));
    while (work->open_count) {
        if (work->page_count > RP_MAX_SEARCHED_BLOCKS)
            return RP_SEARCH_TOO_WIDE;
        const rp_tile_coord coord = pop(work);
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
    search work = {request, rp_grid_bounds(request.grid), .cheapest = INFINITY};
    for (size_t i = 0; i < request.cost_count; i++)
        work.cheapest = fmin(work.cheapest, request.costs[i].cost);
    const rp_path_status status = explore(&work);
    *path = status == RP_PATH_FOUND ? trace(&work) : (rp_path){0};
    for (int i = 0; i < PAGE_SLOTS; i++)
        free(work.pages[i]);
    free(work.open_nodes);
    return status;
}
