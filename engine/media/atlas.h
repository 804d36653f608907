/* The texture atlas: a cache of pictures, packed into a few large textures so that drawing
 * one after another takes no new draw call.
 *
 * Each picture's edge is repeated around it, so that no sample strays into a neighbour. The
 * corner of each of those is white, for shapes. It needs the window's context. */
#ifndef RP_ATLAS_H
#define RP_ATLAS_H

#include "media/picture.h"

typedef struct rp_atlas rp_atlas;

/* A patch: the region of a texture that has one picture. */
typedef struct {
    unsigned texture;
    float u, v, width, height; /* as fractions of the texture */
    bool smooth;
    bool whole;     /* whether it is all of the texture, which then has no white corner */
    rp_size texels; /* of a canvas; or else zero */
} rp_patch;

static inline rp_patch rp_whole_patch(unsigned texture, bool smooth) {
    return (rp_patch){texture, 0, 0, 1, 1, smooth, true, {0, 0}};
}

typedef struct {
    rp_patch patch;
    rp_rectangle box; /* whatever its owner wants remembered */
} rp_atlas_entry;

rp_atlas *rp_atlas_new(void);
void rp_atlas_free(rp_atlas *atlas);

/* Call between frames. Starts again if the atlas has outgrown its first, small pages, or
 * what a frame uses. */
void rp_atlas_trim(rp_atlas *atlas);

/* A number that no other call returns, for building keys. */
uint64_t rp_atlas_serial(void);

/* Keys are hashes, and not zero. What these return is valid until the next call. */
const rp_atlas_entry *rp_atlas_find(const rp_atlas *atlas, uint64_t key);
const rp_atlas_entry *rp_atlas_add(rp_atlas *atlas, uint64_t key, rp_picture picture,
                                   bool smooth, rp_rectangle box);

/* The same, but PICTURE gets a whole texture. Beyond its edges it REPEATS, or else they are
 * stretched. */
const rp_atlas_entry *rp_atlas_add_whole(rp_atlas *atlas, uint64_t key, rp_picture picture,
                                         bool smooth, bool repeats);

/* A texture whose corner is white. */
unsigned rp_atlas_any_texture(rp_atlas *atlas);

#endif
