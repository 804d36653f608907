/* Sprite sheets: numbered frames, cut from pictures, and animations of them. Only drawing
 * one needs a window. */
#ifndef RP_SHEET_H
#define RP_SHEET_H

#include "media/atlas.h"
#include "media/canvas.h"
#include "world/grid.h"

typedef struct {
    int32_t frame;
    double end; /* in seconds from the start */
} rp_keyframe;

typedef struct {
    uint64_t name; /* the hash of its atom */
    bool loop;
    rp_keyframe *keyframes;
    size_t keyframe_count; /* at least one */
} rp_animation;

typedef struct {
    rp_picture picture; /* no pixels for a frame that does not exist */
    uint64_t key;       /* in the atlas */
    rp_point size;      /* as it is drawn */
    rp_point origin;    /* the point of it that is at a sprite's position */
    rp_point offset;    /* of its bottom left corner from that of a cell, as a tile */
    rp_color average;
    const rp_animation *animation; /* which is played in its place, or NULL */
} rp_frame;

/* It owns all that it points to, but for a canvas. */
typedef struct rp_sheet {
    rp_picture *pictures;
    size_t picture_count;
    rp_frame *frames;
    size_t frame_count;
    rp_animation *animations;
    size_t animation_count;
    rp_frame placeholder;
    bool smooth;
    double reach; /* how far any tile may be drawn from the corner of its cell */
    uint64_t serial;
    int64_t missed_frame; /* if MISSED, the first missing frame that was asked for */
    bool missed;
    const rp_canvas *canvas; /* which, unless BLANK, is shown for its one frame; or NULL */
    bool blank;
} rp_sheet;

/* A sheet with room for these counts, none of them filled in. Its placeholder has the
 * size and origin of LIKE. */
rp_sheet *rp_sheet_new(size_t frames, size_t animations, rp_frame like, bool smooth);
void rp_sheet_free(rp_sheet *sheet);

/* Gives SHEET a PICTURE, to free with itself. */
void rp_sheet_add_picture(rp_sheet *sheet, rp_picture picture);

/* FRAME has a picture, which may be the placeholder, a size, an origin and an offset. */
void rp_sheet_set(rp_sheet *sheet, size_t index, rp_frame frame);

/* The frame INDEX; or else the placeholder, and the sheet remembers the miss. */
const rp_frame *rp_sheet_still(rp_sheet *sheet, int64_t index);

/* The same, or what its own animation shows SECONDS into the game. */
const rp_frame *rp_sheet_frame(rp_sheet *sheet, int64_t index, double seconds);

/* The animation with the hashed NAME, or NULL. */
const rp_animation *rp_sheet_animation(const rp_sheet *sheet, uint64_t name);

/* The frame that ANIMATION shows, SECONDS after its start. */
int32_t rp_animation_frame(const rp_animation *animation, double seconds);

rp_patch rp_frame_patch(const rp_sheet *sheet, const rp_frame *frame, rp_atlas *atlas);

/* The same, as a whole texture. Beyond its edges a picture REPEATS if asked to. */
rp_patch rp_frame_texture(const rp_sheet *sheet, const rp_frame *frame, rp_atlas *atlas,
                          bool repeats);

/* Takes the unit square to FRAME as a sprite: mirrored within its own bounds by the
 * flags of a tile in FLIPS, and then put about the origin of POSE. */
rp_transform rp_frame_transform(const rp_frame *frame, rp_transform pose, rp_tile flips);

/* What the flags of TILE do to the unit square. */
rp_transform rp_flipping(rp_tile tile);

#endif
