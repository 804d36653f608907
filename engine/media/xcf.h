/* GIMP's XCF files. SDL_image darkens their translucent pixels, and heeds neither a layer's
 * opacity nor its mask. */
#ifndef RP_XCF_H
#define RP_XCF_H

#include "media/image-format.h"

/* A new image of the visible layers, or NULL. */
SDL_Surface *rp_xcf_read(rp_bytes file);

#endif
