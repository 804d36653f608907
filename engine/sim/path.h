/* Pathfinding over the tiles within a grid's bounds: A* for one path, and Dijkstra's search
 * for a flow field, which has the way from every tile.
 *
 * Of the cheapest paths A* takes one that keeps near the straight line. It has memory only
 * for the squares of the plane that it has reached. */
#ifndef RP_PATH_H
#define RP_PATH_H

#include "world/grid.h"

/* Twice what a grid can fill. */
enum { RP_MAX_SEARCHED_BLOCKS = 2 * RP_MAX_BLOCKS };

/* Minus one, for no tile, and then the frames of GRID, rising. Release them with free(). */
int32_t *rp_grid_frames(const rp_grid *grid, size_t *count);

/* The cost of entering a tile of FRAME is positive and finite. */
typedef struct {
    int32_t frame;
    double cost;
} rp_tile_cost;

typedef struct {
    const rp_grid *grid;
    const rp_tile_cost *costs; /* by rising frame; one that is left out cannot be entered */
    size_t cost_count;
    bool diagonal; /* such a step costs sqrt(2) times as much, and cuts no corner */
} rp_terrain;

typedef struct {
    rp_terrain terrain;
    rp_tile_coord from, to; /* anywhere */
} rp_path_request;

typedef enum { RP_PATH_FOUND, RP_NO_PATH, RP_SEARCH_TOO_WIDE } rp_path_status;

/* From the first step to the goal. Release the steps with free(). */
typedef struct {
    rp_tile_coord *steps;
    size_t count;
} rp_path;

/* *PATH is empty unless one is found. */
rp_path_status rp_find_path(rp_path_request request, rp_path *path);

/* The cheapest way from one tile to a goal. It has no padding, as its bytes are hashed. */
typedef struct {
    double cost;         /* zero at a goal, and infinite if there is no way */
    uint32_t goal;       /* the index of the one that it leads to */
    int16_t right, down; /* its first step */
} rp_flow;

/* Fills FLOWS with one for each tile in the bounds of the grid, row by row. The COUNT GOALS
 * may be anywhere. Of the cheapest steps it takes the one that ends nearest to its goal. */
void rp_find_flows(rp_terrain terrain, const rp_tile_coord *goals, uint32_t count,
                   rp_flow *flows);

#endif
