/* ICO and CUR files. SDL_image reads no PNG in them. Before 2.8 it reads no translucent
 * pixel, and from then on it takes a bitmap whose alpha is all zero for a clear one. */
#ifndef RP_ICON_H
#define RP_ICON_H

#include "media/image-format.h"

/* The bitmap or PNG in FILE that SDL_image takes: the first of those with most colours. */
rp_bytes rp_icon_choice(rp_bytes file);

/* Gives SURFACE, which SDL_image has made of BITMAP, the alpha that is there. */
void rp_icon_restore_alpha(const SDL_Surface *surface, rp_bytes bitmap);

#endif
