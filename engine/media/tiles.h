/* Drawing a tile map: adds the tiles of a grid that can be seen to the sprite queue.
 *
 * A frame stands on the bottom left corner of the box around its cell. Where tiles are only
 * a few dots across, each is drawn as its average colour, a block at a time. */
#ifndef RP_TILES_H
#define RP_TILES_H

#include "media/sheet.h"
#include "media/sprite-queue.h"

/* Every other row, or column, is shifted by half a cell, and fits between its neighbours.
 */
typedef struct {
    bool columns, even; /* which are shifted */
    double side;        /* of a hexagon, where it touches the next in its row or column */
} rp_stagger;

typedef struct {
    const rp_grid *grid;
    rp_sheet *sheet;
    rp_point origin; /* the top left corner of cell 0, 0; or its top corner */
    rp_point cell;
    bool isometric;
    const rp_stagger *stagger; /* or NULL; it overrides ISOMETRIC */
    bool leftward, upward;     /* the order of drawing, of square cells */
    bool sorted; /* whether tiles are sorted by the y of their cell's middle */
    rp_draw_order order;
    float z;
    rp_color tint;
} rp_tile_layer;

void rp_queue_tiles(rp_sprite_queue *queue, const rp_batch *batch,
                    const rp_tile_layer *layer, double seconds);

#endif
