/* Pathfinding: A* over the tiles within a grid's bounds.
 *
 * Of the cheapest paths it takes one that keeps near the straight line. It has memory only
 * for the squares of the plane that the search has reached. */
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
    rp_tile_coord from, to; /* anywhere */
    bool diagonal; /* such a step costs sqrt(2) times as much, and cuts no corner */
} rp_path_request;

typedef enum { RP_PATH_FOUND, RP_NO_PATH, RP_SEARCH_TOO_WIDE } rp_path_status;

/* From the first step to the goal. Release the steps with free(). */
typedef struct {
    rp_tile_coord *steps;
    size_t count;
} rp_path;

/* *PATH is empty unless one is found. */
rp_path_status rp_find_path(rp_path_request request, rp_path *path);

#endif
