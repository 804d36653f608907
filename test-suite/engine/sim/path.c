/* A* against Dijkstra's search, and flow fields against A*, on random maps. */
#include "sim/path.h"
#include "support/stock.h"

/* The map lies across the corners of four blocks. */
enum { SIDE = 18, FIRST = -9, FRAMES = 5 };

static double costs[SIDE][SIDE];

static double cost_at(int x, int y) {
    return x < 0 || y < 0 || x >= SIDE || y >= SIDE ? INFINITY : costs[y][x];
}

static double step_cost(int x, int y, int right, int down, bool diagonal) {
    if (abs(right) + abs(down) == 1)
        return cost_at(x + right, y + down);
    const bool open = isfinite(cost_at(x + right, y) + cost_at(x, y + down));
    return diagonal && open && abs(right * down) == 1
               ? M_SQRT2 * cost_at(x + right, y + down)
               : INFINITY;
}

static double dijkstra(rp_path_request request) {
    double totals[SIDE * SIDE];
    bool settled[SIDE * SIDE] = {0};
    for (int i = 0; i < SIDE * SIDE; i++)
        totals[i] = INFINITY;
    totals[(request.from.row - FIRST) * SIDE + request.from.column - FIRST] = 0;
    for (int round = 0; round < SIDE * SIDE; round++) {
        int best = -1;
        for (int i = 0; i < SIDE * SIDE; i++)
            if (!settled[i] && (best < 0 || totals[i] < totals[best]))
                best = i;
        settled[best] = true;
        for (int down = -1; down <= 1; down++)
            for (int right = -1; right <= 1; right++) {
                const double cost = step_cost(best % SIDE, best / SIDE, right, down,
                                              request.terrain.diagonal);
                const int next = best + down * SIDE + right;
                if (isfinite(cost))
                    totals[next] = fmin(totals[next], totals[best] + cost);
            }
    }
    return totals[(request.to.row - FIRST) * SIDE + request.to.column - FIRST];
}

static double cost_of(rp_path_request request, rp_path path) {
    double total = 0;
    rp_tile_coord at = request.from;
    for (size_t i = 0; i < path.count; at = path.steps[i++])
        total +=
            step_cost(at.column - FIRST, at.row - FIRST, path.steps[i].column - at.column,
                      path.steps[i].row - at.row, request.terrain.diagonal);
    assert_memory_equal(&at, &request.to, sizeof at);
    return total;
}

static rp_tile_coord any_tile(void) {
    return (rp_tile_coord){FIRST + below(SIDE), FIRST + below(SIDE)};
}

/* It lasts until the next. */
static rp_terrain any_terrain(int round) {
    /* The last frame cannot be entered, nor at times where there is no tile. */
    static rp_tile_cost by_frame[FRAMES];
    for (int i = 0; i < FRAMES; i++)
        by_frame[i] = (rp_tile_cost){i - 1, between(0.1, 1 + round % 9, 1)};
    const int first = below(2);
    rp_placement tiles[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int tile = i == 0 || i == SIDE * SIDE - 1 ? 1 : below(FRAMES + 1);
        tiles[i] = (rp_placement){{FIRST + i % SIDE, FIRST + i / SIDE}, tile};
        costs[i / SIDE][i % SIDE] =
            tile < first || tile == FRAMES ? INFINITY : by_frame[tile].cost;
    }
    rp_grid *grid = NULL;
    assert_true(rp_grid_place(rp_store_atoms(store), &grid, tiles, (size_t)SIDE * SIDE));
    return (rp_terrain){grid, by_frame + first, FRAMES - first, below(2)};
}

static void costs_equal_dijkstras(void **state) {
    int found = 0, missed = 0;
    for (int round = 0; round < 400; round++) {
        rp_path_request request = {.terrain = any_terrain(round)};
        request.from = any_tile();
        request.to = any_tile();

        rp_path path;
        const double least = dijkstra(request);
        assert_int_equal(rp_find_path(request, &path),
                         isfinite(least) ? RP_PATH_FOUND : RP_NO_PATH);
        if (isfinite(least))
            assert_true(fabs(cost_of(request, path) - least) < 1e-9);
        ++*(isfinite(least) ? &found : &missed);
        free(path.steps);
    }
    assert_true(found > 100 && missed > 50);
}

static double cost_by_a_star(rp_path_request request) {
    rp_path path;
    const double cost =
        rp_find_path(request, &path) == RP_PATH_FOUND ? cost_of(request, path) : INFINITY;
    free(path.steps);
    return cost;
}

static rp_flow flow_at(const rp_flow *flows, rp_tile_coord at) {
    return flows[(at.row - FIRST) * SIDE + at.column - FIRST];
}

/* The cost of following FLOWS from AT, which must end at the goal that they name. */
static double cost_by_flows(rp_terrain terrain, const rp_flow *flows,
                            const rp_tile_coord *goals, rp_tile_coord at) {
    const rp_tile_coord goal = goals[flow_at(flows, at).goal];
    double total = 0;
    for (int steps = 0; flow_at(flows, at).cost > 0; steps++) {
        const rp_flow flow = flow_at(flows, at);
        total += step_cost(at.column - FIRST, at.row - FIRST, flow.right, flow.down,
                           terrain.diagonal);
        assert_true(isfinite(total) && steps < SIDE * SIDE);
        at = (rp_tile_coord){at.column + flow.right, at.row + flow.down};
    }
    assert_memory_equal(&at, &goal, sizeof at);
    return total;
}

static void flows_cost_what_paths_do(void **state) {
    int found = 0, missed = 0;
    for (int round = 0; round < 150; round++) {
        const rp_terrain terrain = any_terrain(round);
        rp_tile_coord goals[4] = {{FIRST + SIDE, 0}};
        const int count = 1 + below(4);
        for (int i = 1; i < count; i++)
            goals[i] = any_tile();
        rp_flow flows[SIDE * SIDE];
        rp_find_flows(terrain, goals, count, flows);
        for (int tries = 0; tries < 12; tries++) {
            const rp_tile_coord from = tries ? any_tile() : goals[count - 1];
            if (from.column == FIRST + SIDE)
                continue;
            double least = INFINITY;
            for (int i = 0; i < count; i++)
                least =
                    fmin(least, cost_by_a_star((rp_path_request){terrain, from, goals[i]}));
            if (isfinite(least)) {
                assert_true(fabs(flow_at(flows, from).cost - least) < 1e-9);
                assert_true(fabs(cost_by_flows(terrain, flows, goals, from) - least) <
                            1e-9);
            } else {
                assert_true(isinf(flow_at(flows, from).cost));
            }
            ++*(isfinite(least) ? &found : &missed);
        }
    }
    assert_true(found > 500 && missed > 500);
}

static void frames_are_listed_once(void **state) {
    const rp_placement tiles[] = {{{0, 0}, 1025},
                                  {{1, 0}, 1 | RP_TILE_FLIP_X},
                                  {{2, 0}, 1025},
                                  {{3, 0}, 1024},
                                  {{99, 99}, 1}};
    rp_grid *grid = NULL;
    assert_true(rp_grid_place(rp_store_atoms(store), &grid, tiles, 5));
    size_t count;
    int32_t *frames = rp_grid_frames(grid, &count);
    assert_int_equal(count, 4);
    assert_memory_equal(frames, ((int32_t[]){-1, 0, 1023, 1024}), count * sizeof *frames);
    free(frames);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(costs_equal_dijkstras),
                                       TEST(flows_cost_what_paths_do),
                                       TEST(frames_are_listed_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
