/* Pictures: pixels in memory, with colours multiplied by their alpha. */
#ifndef RP_PICTURE_H
#define RP_PICTURE_H

#include "media/framing.h"
#include "media/plane.h"

#include <SDL_surface.h>

enum { RP_LARGEST_PICTURE = 8192, RP_NO_COLOR_KEY = -1 };

/* A picture, or a part of one. */
typedef struct {
    const rp_color *pixels;
    rp_size size;
    int stride; /* in pixels */
} rp_picture;

/* Reads a file of any format that SDL_image knows. Pixels whose #xRRGGBB is KEY become
 * transparent. */
bool rp_picture_load(rp_picture *picture, const char *file, int32_t key);

/* The same from SURFACE, which is freed. If that is NULL, this fails. */
bool rp_picture_take(rp_picture *picture, SDL_Surface *surface, int32_t key);

void rp_picture_free(rp_picture picture);

/* PART must be within PICTURE. */
rp_picture rp_picture_part(rp_picture picture, rp_area part);

/* The colour of what is drawn in PICTURE, transparent only if nothing is. */
rp_color rp_picture_average(rp_picture picture);

/* What stands in for a picture that is missing. */
rp_picture rp_placeholder(void);

#endif
