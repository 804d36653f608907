/* Parsing Aseprite's files, as its docs/ase-file-specs.md describes them. The pixels stay
 * as they are in the file, for aseprite.h to draw. User data and colour profiles are
 * passed over. */
#ifndef RP_ASEPRITE_FILE_H
#define RP_ASEPRITE_FILE_H

#include "media/blend-modes.h"
#include "media/image-format.h"

#include <glib.h>

enum { RP_ASE_INDEXED = 1, RP_ASE_GREY = 2, RP_ASE_RGBA = 4 }; /* bytes in a pixel */

typedef struct {
    bool group, tiled, background;
    bool shown;       /* it is visible, as are its groups, and is not a reference layer */
    uint32_t depth;   /* how many groups it is in */
    uint32_t tileset; /* an id, if TILED */
    rp_layer_mode mode;
    int opacity;
} rp_ase_layer;

/* The bits of a tile in a tile map. */
typedef struct {
    uint32_t index, flip_x, flip_y, transpose;
} rp_ase_tile_masks;

/* What one layer has in one frame. */
typedef struct {
    rp_area area; /* the size is in tiles on a tiled layer, and is zero for no cel */
    int opacity, z;
    bool compressed;
    rp_bytes data;
    rp_ase_tile_masks masks;
} rp_ase_cel;

typedef struct {
    uint32_t milliseconds;
    rp_color palette[UINT8_MAX + 1];
    rp_ase_cel *cels; /* one for each layer */
} rp_ase_frame;

typedef struct {
    uint32_t id, count;
    rp_size tile;
    bool external;
    bool draws_first; /* whether tile 0 is a tile, rather than none */
    rp_bytes data;    /* a column of all the tiles, compressed */
} rp_ase_tileset;

typedef struct {
    rp_bytes name;
    uint32_t first, last; /* frames that exist */
    bool reverse, ping_pong;
    uint32_t passes; /* zero for no end */
} rp_ase_tag;

/* Where the slice NAME is from FRAME on. CENTER and PIVOT are from its corner. */
typedef struct {
    rp_bytes name;
    uint32_t frame;
    rp_area area, center;
    int pivot_x, pivot_y;
    bool has_center, has_pivot;
} rp_ase_slice_key;

typedef struct {
    rp_size size;
    uint32_t pixel_size;
    uint8_t clear_index;  /* of the colour that is transparent, if RP_ASE_INDEXED */
    bool isolates_groups; /* whether a group is drawn alone first, and then blended */
    GArray *frames, *layers, *tilesets, *tags, *slice_keys; /* layers are from the back */
} rp_aseprite;

bool rp_is_aseprite(rp_bytes file);

/* Fills in SPRITE, which then points into FILE; or sets SDL's error and returns false.
 * Either way it has to be closed. */
bool rp_aseprite_open(rp_aseprite *sprite, rp_bytes file);
void rp_aseprite_close(rp_aseprite *sprite);

#endif
