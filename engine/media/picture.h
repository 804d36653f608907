/* Pictures: pixels in memory, with premultiplied alpha. */
#ifndef RP_PICTURE_H
#define RP_PICTURE_H

#include "media/geometry.h"
#include "media/viewport.h"

#include <SDL_surface.h>

enum { RP_LARGEST_PICTURE = 8192, RP_NO_COLOR_KEY = -1 };

/* A picture, or a part of one. */
typedef struct {
    const rp_color *pixels;
    rp_size size;
    int stride; /* in pixels */
} rp_picture;

rp_color rp_premultiplied(rp_color pixel);

/* Takes the alpha out of the colours of one RGBA pixel. */
void rp_divide_by_alpha(uint8_t pixel[4]);

/* Fails for a size that no picture can have. */
bool rp_picture_fits(int64_t width, int64_t height);

/* Makes PICTURE of SURFACE, which is freed. If that is NULL, this fails. Pixels whose
 * #xRRGGBB is KEY become transparent. */
bool rp_picture_take(rp_picture *picture, SDL_Surface *surface, int32_t key);

void rp_picture_free(rp_picture picture);

/* PART must be within PICTURE. */
rp_picture rp_picture_region(rp_picture picture, rp_area part);

/* The colour of what is drawn in PICTURE, transparent only if nothing is. */
rp_color rp_picture_average(rp_picture picture);

/* What stands in for a picture that is missing. */
rp_picture rp_placeholder(void);

#endif
