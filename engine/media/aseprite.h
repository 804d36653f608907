/* Drawing the frames of an Aseprite file as its editor shows them: the visible layers,
 * blended from the back. */
#ifndef RP_ASEPRITE_H
#define RP_ASEPRITE_H

#include "media/aseprite-file.h"

/* Puts in IMAGES a new surface for each of the first COUNT frames of SPRITE, showing the
 * one of AREAS that has its index; what is outside the canvas is clear. If that fails, or
 * would take too long, this sets SDL's error and makes none. */
bool rp_aseprite_draw(const rp_aseprite *sprite, const rp_area *areas, size_t count,
                      SDL_Surface **images);

/* The first frame of FILE, as for rp_read_image(). */
SDL_Surface *rp_aseprite_read(rp_bytes file);

#endif
