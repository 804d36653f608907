/* Orientation: the number from 1 to 8 by which EXIF and TIFF say how a stored image is to
 * be mirrored and turned. Any other number leaves it as it is. */
#ifndef RP_ORIENTATION_H
#define RP_ORIENTATION_H

#include "media/image-format.h"

int rp_png_orientation(rp_bytes file);
int rp_webp_orientation(rp_bytes file);

/* Takes IMAGE, which may be NULL, and returns it upright; or NULL. */
SDL_Surface *rp_turn_upright(SDL_Surface *image, int orientation);

#endif
