/* TIFF files, through libtiff. Its own conversion to RGBA loses alpha in many of them, so
 * that is used only for YCbCr and the like. */
#ifndef RP_TIFF_H
#define RP_TIFF_H

#include "media/image-format.h"

bool rp_is_tiff(rp_bytes file);

/* A new image of the first in FILE, upright; or NULL. */
SDL_Surface *rp_tiff_read(const char *file);

#endif
